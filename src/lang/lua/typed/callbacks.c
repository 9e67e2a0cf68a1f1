/* A Lua function as a delegate: a method, with the delegate's signature, of an object that holds the function. */
#include "lang/lua/typed/lowering.h"

#include <cherub/delegate.h>

typedef struct callback {
    closure context;
    row bound;
    chb_type *class;
    chb_function *descriptor;
} callback;

/* It is named after what the call passes, so that adding or removing another leaves a timer with its own function. */
static chb_type *declare_class(lowering *l, const value *function) {
    const lua_node *source = function->source;
    if (source && source->kind == LUA_NODE_FUNCTION)
        return typed_declare_class_of(l, "callback", NOTE(l, source, NULL, closure));
    const char *name = source ? typed_title_of(l->arena, source, false) : NULL;
    return typed_declare_class_of(l, name ? chb_arena_format(l->arena, "callback %s", name) : "callback", l->closure);
}

static void describe(lowering *l, callback *made, const value *function, const chb_function *signature) {
    chb_arena *arena = l->whole->module->arena;
    made->class = declare_class(l, function);
    made->context =
        (closure){.node = l->node, .file = l->closure->file, .site = *l->site, .is_library = true, .runs_late = true};
    const char *title = made->context.title = made->class->name;
    made->context.names = (naming){title, title, title};
    made->context.site.function = "";
    made->context.site.line = l->closure->is_library ? l->site->line : l->node->line;
    chb_parameter *parameters = NEW_ARRAY(arena, chb_parameter, signature->parameter_count + 1);
    parameters[0] = (chb_parameter){"this", made->class, 0, NULL};
    for (uint32_t i = 0; i < signature->parameter_count; i++) parameters[i + 1] = signature->parameters[i];
    made->descriptor = NEW(arena, chb_function);
    *made->descriptor = (chb_function){.name = "callback",
                                       .module = l->whole->module->descriptor,
                                       .parameters = parameters,
                                       .parameter_count = signature->parameter_count + 1,
                                       .result = signature->result,
                                       .flags = CHB_FUNCTION_METHOD};
    APPEND(l->whole->arena, l->whole->callbacks, made);
}

static const chb_type *class_of(lowering *l, callback *made) {
    typed_name_slots(l, &made->bound, "value");
    return typed_define_class(l, made->class, made->bound.slots.items, made->bound.slots.count);
}

ir_operand typed_make_delegate(lowering *l, values bound, const chb_type *type) {
    callback *made = NOTE(l, l->node, type->signature, callback);
    if (!made->class) describe(l, made, typed_at(l, bound, 0), type->signature);
    l->whole->has_changed |= typed_join_row(l, l->whole->arena, &made->bound, bound);
    const ir_operand target = typed_new(l, class_of(l, made));
    typed_store_all(l, &target, &made->bound, bound);
    ir_operand function = ir_constant(IR_FUNCTION, &chb_function_type);
    function.function = made->descriptor;
    return typed_copy(l, type, CALL(l, delegate_create, ir_type_operand(type), function, target));
}

void typed_lower_callback(inference *whole, callback *lowered) {
    chb_arena scratch = {0};
    lowering state = typed_begin(whole, &scratch, &lowered->context, lowered->descriptor), *l = &state;
    l->declared = lowered->descriptor;
    class_of(l, lowered);
    const ir_operand target = ir_local(l->function, 0);
    values all = typed_load_all(l, &target, &lowered->bound);
    const values given = typed_parameters_of(l, 1);
    if (given.list.count && all.rest) typed_refuse(l, "typed Lua must know how many values are bound here" USE_THE_VM);
    if (given.list.count) typed_append_all(l, &all, given);
    typed_return(l, typed_call(l, typed_at(l, all, 0), typed_from(l, all, 1), 1));
    typed_end(l);
}

static const chb_type *delegate_of(lowering *l, const chb_type *message) {
    ir_module *module = l->whole->module;
    chb_type **known = NOTE(l, message, "listener", chb_type *);
    if (*known) return *known;
    return *known = lua_add_listener_type(module, message);
}

/* What a listener hears is the type of the parameter after those that are bound, which only an annotation can tell. */
const chb_type *typed_listener_type(lowering *l, const value *function, uint32_t bound) {
    const symbol *named = typed_only_symbol(function);
    const closure *listener = named ? named->closure : NULL;
    const chb_type *message = NULL;
    if (listener && listener->node->variables.count == bound + 1) {
        const lua_annotations notes = lua_annotations_of(l->arena, listener->file->chunk, listener->node);
        const lua_member_hint *first =
            lua_find_member_hint(&notes.parameters, listener->node->variables.items[bound]->name);
        if (first && first->hint->kind == LUA_HINT_NAME) message = lua_find_type(l->whole->program, first->hint->name);
    }
    if (listener && listener->node->variables.count != bound + 1)
        return typed_refuse(l, "a listener takes one message; pass a method as `Events.Listen(self.OnHit, self)`"),
               NULL;
    if (!message) return typed_refuse(l, "say what this function takes, with `---@param name Type` above it"), NULL;
    return delegate_of(l, message);
}
