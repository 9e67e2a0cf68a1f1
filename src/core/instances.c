/* The table of the objects that the host holds. */
#include "core/engine_state.h"

#include <cherub/dictionary.h>
#include <cherub/tasks.h>

static CHB_COLD bool add_slot(chb_engine *engine) {
    if (engine->slot_count == engine->slot_capacity) {
        chb_instance_slot *grown = chb_engine_grow(engine, engine->slots, &engine->slot_capacity, sizeof *grown);
        if (!grown) return false;
        engine->slots = grown;
    }
    engine->slots[engine->slot_count++] = (chb_instance_slot){.generation = 1};
    engine->first_free = engine->slot_count;
    return true;
}

static void release(chb_context *cx, chb_object *object) {
    chb_enter(cx);
    chb_release(cx, object);
    chb_leave(cx);
}

chb_status chb_engine_publish(chb_engine *engine, chb_object *object, chb_instance *out) {
    *out = (chb_instance){0};
    if (!object) return CHB_OK;
    if (!engine->first_free && !add_slot(engine)) {
        release(engine->context, object);
        return chb_engine_lacks_memory(engine);
    }
    chb_instance_slot *slot = &engine->slots[engine->first_free - 1];
    *out = (chb_instance){engine->first_free - 1, slot->generation};
    engine->first_free = slot->next_free;
    slot->object = object;
    slot->owns_tasks = false;
    return CHB_OK;
}

chb_status chb_instance_hold(chb_engine *engine, chb_object *object, chb_instance *out) {
    chb_retain(object);
    return chb_engine_publish(engine, object, out);
}

void chb_instance_destroy(chb_engine *engine, chb_instance instance) {
    chb_object *object = chb_engine_object(engine, instance);
    if (!object) return;
    chb_instance_slot *slot = &engine->slots[instance.index];
    const bool owned_tasks = slot->owns_tasks;
    slot->object = NULL;
    /* A slot whose generations have run out is never used again. */
    if (++slot->generation != UINT32_MAX) {
        slot->next_free = engine->first_free;
        engine->first_free = instance.index + 1;
    }
    if (owned_tasks) {
        chb_tasks_retire(engine->context, object);
        chb_tasks_release_ended(engine->context);
    }
    if (object == engine->borrowed)
        engine->borrowed = NULL;
    else
        release(engine->context, object);
}

chb_object *chb_instance_object(const chb_engine *engine, chb_instance instance) {
    return chb_engine_object(engine, instance);
}

bool chb_instance_is_valid(const chb_engine *engine, chb_instance instance) {
    return chb_engine_object(engine, instance) != NULL;
}

const chb_type *chb_instance_class(const chb_engine *engine, chb_instance instance) {
    const chb_object *object = chb_engine_object(engine, instance);
    return object ? object->type : NULL;
}

static chb_status construct(chb_engine *engine, const chb_type *type, const chb_instance_desc *desc,
                            chb_instance *out) {
    const chb_function *best = NULL;
    uint32_t best_score = 0;
    for (uint32_t i = 0; i < type->function_count; i++) {
        const chb_function *function = type->functions[i];
        if (!(function->flags & CHB_FUNCTION_CONSTRUCTOR)) continue;
        const uint32_t score = chb_arguments_score(engine, function, desc->arguments, desc->argument_count);
        if (score > best_score) best = function, best_score = score;
    }
    if (!best)
        return chb_engine_fail(engine, CHB_ERROR_TYPE, "no constructor of '%s' takes these arguments", type->name);
    chb_value made;
    const chb_status status = chb_engine_invoke(engine, best, NULL, desc->arguments, desc->argument_count, &made);
    if (status == CHB_OK) *out = made.as.instance;
    return status;
}

static chb_status create(chb_engine *engine, const chb_instance_desc *desc, chb_instance *out) {
    *out = (chb_instance){0};
    const chb_type *type = desc->type;
    if (!type && !desc->class_name)
        return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "chb_instance_desc needs a class_name or a type");
    const chb_status status = type ? CHB_OK : chb_engine_require_type(engine, desc->module, desc->class_name, &type);
    if (status != CHB_OK) return status;
    if (desc->argument_count && type->kind == CHB_KIND_CLASS && !chb_class_is_abstract(type))
        return construct(engine, type, desc, out);
    const bool is_container =
        !desc->argument_count && (type == &chb_dictionary_type || (type->kind == CHB_KIND_ARRAY && type->instance_of));
    const char *obstacle = is_container ? NULL : chb_class_obstacle(type);
    if (obstacle) return chb_engine_fail(engine, CHB_ERROR_TYPE, "'%s' %s", type->name, obstacle);

    chb_context *cx = engine->context;
    if (cx->failed) return CHB_ERROR_EXCEPTION;
    chb_slot made = {.object = NULL};
    /* The handle comes last, so that none ever names a half-built object. */
    if (is_container ? (made.object = chb_object_create(cx, type)) != NULL : chb_call(cx, type->create, NULL, &made))
        return chb_engine_publish(engine, made.object, out);
    release(cx, made.object);
    return chb_engine_settle(engine);
}

/* What the constructor starts must not belong to a script that asked the host for the instance. */
chb_status chb_instance_create(chb_engine *engine, const chb_instance_desc *desc, chb_instance *out) {
    chb_object *outer_owner = engine->context->owner;
    engine->context->owner = NULL;
    const chb_status status = create(engine, desc, out);
    engine->context->owner = outer_owner;
    chb_object *object = chb_engine_object(engine, *out);
    if (object && object->type->kind == CHB_KIND_CLASS) {
        chb_tasks_adopt(object);
        engine->slots[out->index].owns_tasks = true;
    }
    return status;
}
