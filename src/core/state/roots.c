/* The parts that every game has: globals, what the host holds, and the attic. */
#include "core/state/image.h"

#include <cherub/binding.h>

static void write_globals(chb_context *cx, chb_image_writer *writer) {
    const image_program *program = &writer->program;
    for (uint32_t i = 0; i < program->module_count; i++) {
        const chb_module *module = program->modules[i];
        const image_written *kind = module->globals_size ? chb_image_globals_kind(writer, module) : NULL;
        if (!kind) continue;
        chb_image_put_number(writer, 1);
        chb_image_put_number(writer, kind->number);
        chb_image_put_fields(writer, kind, chb_module_globals(cx, module));
    }
    chb_image_put_number(writer, 0);
}

static image_globals *stage_globals(chb_image_reader *reader, const char *name) {
    for (image_globals *staged = reader->globals; staged; staged = staged->next)
        if (chb_same_text(staged->module->name, name)) return staged;
    for (uint32_t i = 0; i < reader->program.module_count; i++) {
        const chb_module *module = reader->program.modules[i];
        if (!chb_same_text(module->name, name)) continue;
        image_globals *staged = IMAGE_NEW(reader, image_globals, 1);
        const image_fields fields = chb_image_globals(reader->cx, &reader->arena, module);
        char *values = IMAGE_NEW(reader, char, module->globals_size);
        if (!values) return NULL;
        memcpy(values, chb_module_globals(reader->cx, module), module->globals_size);
        for (uint32_t n = 0; n < fields.count; n++)
            chb_value_retain(fields.items[n]->type, values + fields.items[n]->offset);
        *staged = (image_globals){reader->globals, module, fields, values};
        return reader->globals = staged;
    }
    return NULL;
}

char *chb_image_stage_globals(chb_image_reader *reader, const char *module, image_fields *fields) {
    const image_globals *staged = stage_globals(reader, module);
    *fields = staged ? staged->fields : (image_fields){0};
    return staged ? staged->values : NULL;
}

static void read_globals(chb_context *cx, chb_image_reader *reader, void *staged) {
    *(chb_image_reader **)staged = reader;
    for (image_kind *kind; chb_image_get_number(reader, 1);) {
        if (!(kind = chb_image_get_kind(reader, IMAGE_GLOBALS, IMAGE_GLOBALS))) return;
        if (!chb_image_require(reader, !kind->is_surveyed)) return;
        kind->is_surveyed = true;
        const image_globals *globals = stage_globals(reader, kind->module);
        if (globals) chb_image_match_members(reader, kind, globals->fields);
        if (!globals) IMAGE_NOTE(reader, "the module '", kind->module, "' is not loaded, so its globals are left out");
        if (reader->is_live) kind->module = chb_image_copy_text(cx, &reader->attic.arena, kind->module);
        kind->stored = reader->at;
        chb_image_read_members(reader, kind, NULL, globals ? globals->values : NULL);
    }
}

static void commit_globals(chb_context *cx, chb_image_reader *reader, void *staged) {
    (void)staged;
    for (const image_globals *each = reader->globals; each; each = each->next) {
        char *real = (char *)chb_module_globals(cx, each->module);
        for (uint32_t i = 0; i < each->fields.count; i++) {
            const chb_field *field = each->fields.items[i];
            chb_image_swap(real + field->offset, each->values + field->offset, chb_type_stored_size(field->type));
        }
    }
}

static void discard_globals(chb_context *cx, void *staged) {
    const chb_image_reader *reader = *(chb_image_reader **)staged;
    for (const image_globals *each = reader ? reader->globals : NULL; each; each = each->next)
        for (uint32_t i = 0; i < each->fields.count; i++)
            chb_value_release(cx, each->fields.items[i]->type, each->values + each->fields.items[i]->offset);
}

const chb_state_part chb_globals_part = {.name = "globals",
                                         .staged_size = sizeof(chb_image_reader *),
                                         .write = write_globals,
                                         .read = read_globals,
                                         .commit = commit_globals,
                                         .discard = discard_globals};

typedef struct holdings {
    struct holding {
        chb_instance instance;
        chb_arrival *arrival;
    } * items;
    uint32_t count;
} holdings;

static void replace(chb_context *cx, chb_object **place, chb_object *object) {
    chb_object *replaced = *place;
    chb_retain(*place = object);
    chb_release(cx, replaced);
}

static void write_instances(chb_context *cx, chb_image_writer *writer) {
    const chb_engine *engine = cx->engine;
    chb_image_put_number(writer, engine ? engine->slot_count : 0);
    for (uint32_t i = 0; engine && i < engine->slot_count; i++) {
        const chb_instance_slot *slot = &engine->slots[i];
        chb_image_put_number(writer, 2 * (uint64_t)slot->generation + (slot->object && slot->owns_tasks));
        chb_image_put_object(writer, slot->object);
    }
}

/* An instance whose handle the host has given up since the save ends as it did then, with its tasks. */
static void read_instances(chb_context *cx, chb_image_reader *reader, void *staged) {
    holdings *held = staged;
    const uint32_t count = chb_image_get_count(reader);
    held->items = IMAGE_NEW(reader, struct holding, count);
    for (uint32_t i = 0; i < count && !cx->failed; i++) {
        const uint64_t tag = chb_image_get_number(reader, 2 * (uint64_t)UINT32_MAX + 1);
        const struct holding each = {{i, (uint32_t)(tag / 2)}, chb_image_get_object(reader)};
        if (!each.arrival) continue;
        if (cx->engine && chb_engine_object(cx->engine, each.instance))
            held->items[held->count++] = each;
        else if (tag & 1)
            each.arrival->state |= CHB_STATE_RETIRED;
    }
}

static void commit_instances(chb_context *cx, chb_image_reader *reader, void *staged) {
    (void)reader;
    const holdings *held = staged;
    for (uint32_t i = 0; i < held->count; i++) {
        const struct holding *each = &held->items[i];
        if (!each->arrival->object)
            chb_instance_destroy(cx->engine, each->instance);
        else if (chb_engine_object(cx->engine, each->instance))
            replace(cx, &cx->engine->slots[each->instance.index].object, each->arrival->object);
    }
}

const chb_state_part chb_instances_part = {.name = "instances",
                                           .staged_size = sizeof(holdings),
                                           .write = write_instances,
                                           .read = read_instances,
                                           .commit = commit_instances};

/* A callback is known only by its address, so no file has any. */
static void write_callbacks(chb_context *cx, chb_image_writer *writer) {
    for (const chb_callback *each = writer->is_live ? chb_runtime_of(cx)->callbacks : NULL; each; each = each->next)
        if (each->delegate) chb_image_put_object(writer, each->delegate);
    chb_image_put_object(writer, NULL);
}

static void read_callbacks(chb_context *cx, chb_image_reader *reader, void *staged) {
    (void)cx, (void)staged;
    while (chb_image_get_object(reader)) chb_image_require(reader, reader->is_live);
}

/* One that the rehearsal registered is new already. */
static void commit_callbacks(chb_context *cx, chb_image_reader *reader, void *staged) {
    (void)staged;
    if (!reader->is_live || !chb_runtime_of(cx)->callbacks) return;
    image_table numbers = reader->old_delegates;
    for (chb_callback *each = chb_runtime_of(cx)->callbacks; each; each = each->next)
        for (const image_link *link = numbers.buckets[chb_image_hash_address(each->delegate) & numbers.mask]; link;
             link = link->next) {
            if (link->key != each->delegate) continue;
            replace(cx, &each->delegate, ((const chb_arrival *)link->item)->object);
            break;
        }
}

static void check_callbacks(chb_context *cx, chb_image_reader *reader, void *staged) {
    (void)staged;
    if (!reader->is_live || !chb_runtime_of(cx)->callbacks ||
        !chb_image_make_table(cx, &reader->arena, &reader->old_delegates, reader->arrival_count))
        return;
    for (uint32_t i = 0; i < reader->arrival_count; i++) {
        const chb_object *old = reader->departures[i].object;
        if (old->type->kind == CHB_KIND_DELEGATE)
            chb_image_link(cx, &reader->arena, &reader->old_delegates,
                           (image_link){NULL, old, &reader->arrivals[i], NULL, chb_image_hash_address(old)});
    }
}

const chb_state_part chb_callbacks_part = {.name = "callbacks",
                                           .write = write_callbacks,
                                           .read = read_callbacks,
                                           .check = check_callbacks,
                                           .commit = commit_callbacks};

enum { NO_MORE, LEFT_OVER, DISPLACED };

static void write_attic(chb_context *cx, chb_image_writer *writer) {
    const image_leftover *each = writer->is_live ? chb_runtime_of(cx)->keeping->attic.leftovers : NULL;
    for (; each; each = each->next) {
        const chb_object *holder = each->holder.cell ? each->holder.cell->target : NULL;
        if (!holder && !each->module) continue;
        chb_image_put_number(writer, each->is_displaced ? DISPLACED : LEFT_OVER);
        chb_image_put_object(writer, holder);
        chb_image_add_text(cx, &writer->body, each->module);
        chb_image_add_text(cx, &writer->body, each->name);
        chb_image_add_text(cx, &writer->body, each->id);
        chb_image_put_number(writer, each->index);
        chb_image_put_number(writer, each->length);
        chb_image_put_any(writer, &each->value);
    }
    chb_image_put_number(writer, NO_MORE);
}

static const chb_field *find_field(image_fields fields, const image_leftover *leftover) {
    const chb_field *best = NULL;
    int best_likeness = 0;
    for (uint32_t i = 0; i < fields.count; i++) {
        const chb_field *field = fields.items[i];
        const int likeness = chb_image_likeness(field->name, field->metadata, leftover->name, leftover->id);
        if (likeness > best_likeness) best = field, best_likeness = likeness;
    }
    return best;
}

static bool give_element_back(chb_image_reader *reader, const chb_arrival *array, const image_leftover *leftover) {
    const chb_arrival *element = chb_image_get_object(reader);
    if (!element || !array->object || !chb_image_fits(element, array->type->element, CHB_HANDLE)) return false;
    image_returning *added = IMAGE_NEW(reader, image_returning, 1);
    if (!added) return false;
    *added = (image_returning){reader->returning, array, element, leftover->index, leftover->length};
    reader->returning = added;
    return true;
}

static bool give_back(chb_image_reader *reader, image_kind *kind, const chb_arrival *holder,
                      const image_leftover *leftover) {
    if (leftover->length) return give_element_back(reader, holder, leftover);
    const image_globals *globals = holder ? NULL : stage_globals(reader, leftover->module);
    char *values = holder ? (char *)holder->content : globals ? globals->values : NULL;
    const chb_field *field = values ? find_field(holder ? holder->kind->fields : globals->fields, leftover) : NULL;
    if (!field || !chb_image_suits(kind, field->type)) return false;
    void *place = values + field->offset;
    /* The game has given the global another object since. */
    if (leftover->is_displaced && !holder && field->flags & CHB_HANDLE && *(chb_object **)place)
        return !chb_image_read_value(reader, kind, NULL, 0, NULL);
    return chb_image_read_value(reader, kind, field->type, field->flags, place);
}

static void read_attic(chb_context *cx, chb_image_reader *reader, void *staged) {
    (void)staged;
    for (uint64_t tag; (tag = chb_image_get_number(reader, reader->is_live ? DISPLACED : NO_MORE));) {
        const chb_arrival *holder = chb_image_get_object(reader);
        image_leftover leftover = {.module = chb_image_get_text(reader), .is_displaced = tag == DISPLACED};
        leftover.name = chb_image_get_text(reader);
        leftover.id = chb_image_get_text(reader);
        leftover.index = (uint32_t)chb_image_get_number(reader, UINT32_MAX);
        leftover.length = (uint32_t)chb_image_get_number(reader, UINT32_MAX);
        uint32_t flags;
        image_kind *kind = chb_image_get_any_kind(reader, &flags);
        const uint8_t *start = reader->at;
        if (!kind || give_back(reader, kind, holder, &leftover)) continue;
        reader->at = start;
        leftover.module = holder ? NULL : chb_image_copy_text(cx, &reader->attic.arena, leftover.module);
        leftover.name = chb_image_copy_text(cx, &reader->attic.arena, leftover.name);
        leftover.id = chb_image_copy_text(cx, &reader->attic.arena, leftover.id);
        chb_image_set_aside(reader, kind, holder, leftover);
    }
}

static void clear_attic(chb_context *cx) { chb_image_empty_attic(cx, &chb_runtime_of(cx)->keeping->attic); }

const chb_state_part chb_attic_part = {.name = "attic", .write = write_attic, .read = read_attic, .clear = clear_attic};
