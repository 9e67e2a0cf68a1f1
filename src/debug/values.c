#include "debug/values.h"

#include "debug/lua_vm.h"
#include "runtime/internal.h"

#include <cherub/runtime.h>
#include <cherub/standard.h>

#include <string.h>

enum { ARGUMENTS_MAX = 16 };

void debug_view_clear(debug_view *view) {
    chb_held *held = view->held;
    view->held = NULL;
    view->problem = NULL;
    chb_release_held(view->context, held);
    chb_arena_reset(&view->arena);
}

debug_value debug_fail(debug_view *view, const char *format, ...) {
    chb_text problem = {.arena = &view->arena};
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(&problem, format, arguments);
    va_end(arguments);
    if (!view->problem) view->problem = debug_clean_text(view, problem.data, problem.size);
    return (debug_value){0};
}

debug_value debug_constant(debug_view *view, const chb_type *type, const void *bytes) {
    return (debug_value){NULL, type, CHB_READ_ONLY, chb_arena_copy(&view->arena, bytes, chb_type_stored_size(type)),
                         NULL, NULL};
}

debug_value debug_string(debug_view *view, const char *text, size_t size) {
    const chb_string string = chb_string_constant(chb_arena_text(&view->arena, size ? text : "", size), size);
    return debug_constant(view, &chb_string_type, &string);
}

chb_object *debug_object_of(debug_value value) {
    return value.type && chb_type_is_object(value.type) ? *(chb_object **)value.storage : NULL;
}

const chb_type *debug_type_of(debug_value value) {
    const chb_object *object = debug_object_of(value);
    return object ? object->type : value.type;
}

static bool is_null(debug_value value) { return chb_type_is_object(value.type) && !debug_object_of(value); }

static bool may_call(const chb_function *function) {
    const chb_type *result = function->result.type;
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (function->parameters[i].flags & (CHB_OUT | CHB_IN_OUT)) return false;
    return (function->flags & (CHB_FUNCTION_PURE | CHB_FUNCTION_VARIABLE)) &&
           !(function->flags & (CHB_FUNCTION_USES_HOOKS | CHB_FUNCTION_EVENT)) && result &&
           result->kind != CHB_KIND_GENERIC && function->parameter_count <= ARGUMENTS_MAX;
}

static bool pass(debug_view *view, const chb_parameter *parameter, debug_value argument, chb_slot *slot) {
    const chb_type *type = parameter->type;
    const bool is_receiver = type == &chb_instance_type || (argument.type && argument.type->instance_of == type);
    const debug_value passed = is_receiver ? argument : debug_convert(view, argument, type);
    if (!passed.type) return false;
    if (is_null(passed)) return debug_fail(view, "Null pointer access"), false;
    if ((parameter->flags & CHB_BY_ADDRESS) || passed.type->kind == CHB_KIND_VALUE)
        slot->address = passed.storage;
    else
        memcpy(slot, passed.storage, chb_type_stored_size(passed.type));
    return true;
}

/* The program may have stopped at an exception of its own, which must still be there afterwards. */
static void *call_aside(debug_view *view, const chb_function *function, const chb_slot *arguments) {
    chb_context *cx = view->context;
    const chb_exception exception = cx->exception;
    const bool had_failed = cx->failed;
    cx->failed = cx->exception.owns_message = false;
    const chb_parameter *declared = &function->result;
    const bool is_owned =
        !(declared->flags & CHB_BY_ADDRESS) && (declared->type->release || (declared->flags & CHB_OWNED));
    void *result = is_owned ? chb_hold(cx, &view->held, declared->type)
                            : chb_arena_allocate(&view->arena, declared->type->size + sizeof(chb_slot));
    if (!result || !chb_call(cx, function, arguments, result)) {
        debug_fail(view, "%s", cx->exception.message);
        result = NULL;
    }
    chb_exception_clear(cx);
    cx->exception = exception;
    cx->failed = had_failed;
    return result;
}

debug_value debug_call(debug_view *view, const chb_function *function, const debug_value *arguments, uint32_t count) {
    if (!may_call(function))
        return debug_fail(view, "'%s' is not called here, since it could change the program", function->name);
    chb_slot slots[ARGUMENTS_MAX] = {0};
    uint32_t used = 0;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_parameter *parameter = &function->parameters[i];
        if (parameter->type == &chb_type_type && count)
            slots[i].type = debug_type_of(arguments[0]);
        else if (used++ < count && !pass(view, parameter, arguments[used - 1], &slots[i]))
            return (debug_value){0};
    }
    if (used != count) return debug_fail(view, "'%s' takes another number of arguments", function->name);
    void *result = call_aside(view, function, slots);
    const uint32_t flags = function->result.flags;
    if (result && (flags & CHB_BY_ADDRESS)) result = *(void **)result;
    const bool is_writable =
        chb_is_writable_address(flags) && !chb_metadata_find_attribute(function->metadata, "Validated");
    return (debug_value){NULL,
                         result ? function->result.type : NULL,
                         (flags & CHB_HANDLE) | (is_writable ? 0 : CHB_READ_ONLY),
                         result,
                         NULL,
                         NULL};
}

/* The methods of a type, its own first. Null after the last. */
static const chb_function *method_at(const chb_type *type, uint32_t index) {
    if (type->instance_of) type = type->instance_of;
    for (; type && index >= type->function_count; type = type->parent) index -= type->function_count;
    return type ? type->functions[index] : NULL;
}

debug_value debug_call_method(debug_view *view, const char *name, const debug_value *arguments, uint32_t count) {
    if (view->problem) return (debug_value){0};
    const chb_type *type = debug_type_of(arguments[0]);
    const chb_function *method;
    for (uint32_t i = 0; (method = method_at(type, i)); i++) {
        if (!(method->flags & CHB_FUNCTION_METHOD) || strcmp(method->name, name) != 0) continue;
        view->problem = NULL;
        const debug_value result = debug_call(view, method, arguments, count);
        if (result.type) return result;
    }
    return debug_fail(view, "%s has no method '%s'", type->name, name);
}

static bool is_getter(const chb_function *function) {
    return (function->flags & CHB_FUNCTION_ACCESSOR) && (function->flags & CHB_FUNCTION_METHOD) &&
           function->parameter_count == 1 && !strncmp(function->name, "get_", 4) && may_call(function);
}

/* None if it fails, which is no problem. */
static debug_value try_call(debug_view *view, const chb_function *function, debug_value receiver) {
    const char *problem = view->problem;
    const debug_value result = debug_call(view, function, &receiver, 1);
    view->problem = problem;
    return result;
}

static bool is_weak(const chb_type *type) {
    return type->instance_of == &chb_weakref_type || type->instance_of == &chb_const_weakref_type;
}

static debug_value object_value(debug_view *view, const char *name, chb_object *object) {
    debug_value value = debug_constant(view, object ? object->type : &chb_object_type, &object);
    value.name = name;
    return value;
}

void debug_list_fields(debug_view *view, debug_value value, debug_values *members) {
    if (debug_type_of(value)->resolve) value = try_call(view, debug_type_of(value)->resolve, value);
    if (!value.type) return;
    if (value.fields) {
        for (uint32_t i = 0; i < chb_type_total_field_count(value.type); i++) {
            APPEND(&view->arena, *members, value.fields[i]);
            members->items[members->count - 1].flags |= debug_part_flag(chb_type_field_at(value.type, i));
        }
        return;
    }
    char *start = chb_type_is_object(value.type) ? (char *)debug_object_of(value) : value.storage;
    const uint32_t inherited = chb_type_is_object(value.type) ? 0 : value.flags & CHB_READ_ONLY;
    const chb_field *field;
    for (uint32_t i = 0; (field = chb_type_field_at(debug_type_of(value), i)); i++)
        APPEND(&view->arena, *members,
               (debug_value){field->name, field->type,
                             (field->flags & (CHB_HANDLE | CHB_READ_ONLY)) | inherited | debug_part_flag(field),
                             start + field->offset, NULL, NULL});
}

/* Calls only the getter of that name, if one is given. */
static void list_members(debug_view *view, debug_value value, const char *name, debug_values *members) {
    if (is_null(value)) return;
    const chb_type *type = debug_type_of(value);
    const chb_weak_cell *cell = is_weak(type) ? ((const chb_weakref *)value.storage)->cell : NULL;
    if (cell && cell->target) APPEND(&view->arena, *members, object_value(view, "target", cell->target));
    const chb_delegate *delegate = type->kind == CHB_KIND_DELEGATE ? (const void *)debug_object_of(value) : NULL;
    if (delegate && delegate->target) APPEND(&view->arena, *members, object_value(view, "target", delegate->target));
    if (type->kind != CHB_KIND_VALUE && type->kind != CHB_KIND_CLASS) return;
    const uint32_t first = members->count;
    debug_list_fields(view, value, members);
    debug_join_parts(view, members, first);
    const chb_function *method;
    for (uint32_t i = 0; (method = method_at(type, i)); i++) {
        if (!is_getter(method) || (name && strcmp(method->name + 4, name) != 0)) continue;
        debug_value property = name ? debug_call(view, method, &value, 1) : try_call(view, method, value);
        property.name = method->name + 4;
        if (property.type) APPEND(&view->arena, *members, property);
    }
}

/* What has the members that the value's type does not describe, or null. */
static const debug_foreign *foreign_holder(debug_view *view, debug_value value) {
    const chb_object *object = debug_object_of(value);
    if (object) return debug_lua_undeclared(view, object);
    return value.foreign && value.foreign->list_members ? value.foreign : NULL;
}

void debug_list_members(debug_view *view, debug_value value, debug_values *members) {
    const uint32_t first = members->count;
    list_members(view, value, NULL, members);
    const debug_foreign *holder = foreign_holder(view, value);
    if (holder) holder->list_members(view, holder, members);
    for (uint32_t i = first; i < members->count; i++) members->items[i].flags |= value.flags & DEBUG_LUA;
}

debug_value debug_member(debug_view *view, debug_value value, const char *name) {
    debug_values members = {0};
    list_members(view, value, name, &members);
    for (uint32_t i = members.count; i-- > 0;)
        if (!strcmp(members.items[i].name, name)) return members.items[i];
    const debug_foreign *holder = debug_object_of(value) ? foreign_holder(view, value) : NULL;
    const debug_value member =
        holder ? holder->find(view, holder, debug_string(view, name, strlen(name))) : debug_null();
    return member.type == &chb_void_type ? (debug_value){0} : member;
}

uint32_t debug_element_count(debug_value value) {
    const chb_object *object = debug_object_of(value);
    if (object && object->type->kind == CHB_KIND_ARRAY) return (uint32_t)((const chb_array *)object)->length;
    return object && object->type->kind == CHB_KIND_DICTIONARY ? chb_dictionary_size(object) : 0;
}

static debug_value array_element(const chb_object *array, size_t index) {
    const chb_type *type = array->type;
    return (debug_value){NULL,
                         type->element,
                         type->element_flags & CHB_HANDLE,
                         (char *)((const chb_array *)array)->items + index * type->element_size,
                         NULL,
                         NULL};
}

static debug_value stored_value(const chb_dictionary_value *value) {
    if (!value->type) return debug_null();
    return (debug_value){NULL,
                         value->type,
                         chb_type_is_number(value->type) || value->type == &chb_string_type ? 0 : CHB_READ_ONLY,
                         (void *)chb_dictionary_value_storage(value),
                         NULL,
                         NULL};
}

static debug_value next_entry(debug_view *view, const chb_object *dictionary, uint32_t *position) {
    chb_dictionary_entry *entry = chb_dictionary_next(dictionary, position);
    debug_value value = stored_value(&entry->value);
    const char *key = debug_describe(view, (debug_value){.type = &chb_string_type, .storage = &entry->key});
    value.name = chb_arena_format(&view->arena, "[%s]", key);
    return value;
}

void debug_list_elements(debug_view *view, debug_value value, uint32_t first, uint32_t count, debug_values *elements) {
    const chb_object *object = debug_object_of(value);
    const uint32_t length = debug_element_count(value);
    if (first >= length) return;
    const bool is_array = object->type->kind == CHB_KIND_ARRAY;
    uint32_t position = 0;
    for (uint32_t i = 0; !is_array && i < first; i++) chb_dictionary_next(object, &position);
    for (uint32_t i = first; i < length && i - first < count; i++) {
        debug_value element = is_array ? array_element(object, i) : next_entry(view, object, &position);
        if (is_array) element.name = chb_arena_format(&view->arena, "[%u]", i + !!(value.flags & DEBUG_LUA));
        element.flags |= value.flags & DEBUG_LUA;
        APPEND(&view->arena, *elements, element);
    }
}

debug_value debug_element(debug_view *view, debug_value value, debug_value key) {
    if (is_null(value)) return debug_fail(view, "Null pointer access");
    debug_number index;
    if (value.type->kind == CHB_KIND_ARRAY && debug_read_number(key, &index) && !index.is_real) {
        if (index.integer < 0 || index.integer >= debug_element_count(value))
            return debug_fail(view, "Index out of bounds");
        return array_element(debug_object_of(value), (size_t)index.integer);
    }
    if (value.type->kind == CHB_KIND_DICTIONARY && key.type == &chb_string_type) {
        const chb_dictionary_value *found = chb_dictionary_find(debug_object_of(value), key.storage);
        return found ? stored_value(found) : debug_fail(view, "there is no key %s", debug_describe(view, key));
    }
    return debug_call_method(view, "opIndex", (debug_value[]){value, key}, 2);
}

bool debug_has_children(debug_view *view, debug_value value) {
    if (debug_element_count(value)) return true;
    if (value.type == &chb_fixed_type || value.type == &chb_string_type) return false;
    debug_values members = {0};
    if (!debug_is_destroyed(view, value)) debug_list_members(view, value, &members);
    return members.count > 0;
}

/* A type says so by its guard, by failing to resolve, or by a property `valid`; or else none of its getters works. */
bool debug_is_destroyed(debug_view *view, debug_value value) {
    if (is_null(value)) return false;
    const chb_type *type = debug_type_of(value);
    if (is_weak(type)) {
        const chb_weak_cell *cell = ((const chb_weakref *)value.storage)->cell;
        return cell && !cell->target;
    }
    if (type->guard || type->resolve) return !try_call(view, type->guard ? type->guard : type->resolve, value).type;
    bool has_getter = false, has_answered = false;
    const chb_function *method;
    for (uint32_t i = 0; (method = method_at(type, i)); i++) {
        if (!is_getter(method)) continue;
        const bool tells = !strcmp(method->name, "get_valid") && method->result.type == &chb_bool_type;
        const debug_value answer = tells || !has_answered ? try_call(view, method, value) : (debug_value){0};
        if (tells && answer.type) return !*(const bool *)answer.storage;
        has_getter = true;
        has_answered |= answer.type != NULL;
    }
    return has_getter && !has_answered;
}

void debug_list_globals(debug_view *view, const chb_module *module, debug_values *globals) {
    char *start = (char *)chb_module_globals(view->context, module);
    const uint32_t first = globals->count;
    for (uint32_t i = 0; i < module->global_count; i++) {
        const chb_field *global = &module->globals[i];
        const bool is_constant = chb_field_is_constant(global);
        const bool is_fixed =
            (global->flags & CHB_READ_ONLY) || (global->flags & (CHB_CONST | CHB_HANDLE)) == CHB_CONST;
        /* A name with a space is the compiler's own. */
        if ((!start && !is_constant) || strchr(global->name, ' ')) continue;
        APPEND(&view->arena, *globals,
               (debug_value){global->name, global->type,
                             (global->flags & CHB_HANDLE) | (is_fixed ? CHB_READ_ONLY : 0) | debug_part_flag(global),
                             is_constant ? (void *)global->default_value : start + global->offset, NULL, NULL});
    }
    debug_join_parts(view, globals, first);
}
