/* Reading the fields of an object, a struct or a module, and what becomes of a value that has lost its place. */
#include "core/state/lua.h"

#include <cherub/frame.h>
#include <cherub/tasks.h>

void chb_image_set_aside(chb_image_reader *reader, image_kind *kind, const chb_arrival *holder,
                         image_leftover leftover) {
    chb_context *cx = reader->cx;
    const bool is_kept = reader->is_live && (leftover.module || (holder && holder->object));
    /* An object may no longer be what its field was declared as. */
    image_kind any_object = {.form = IMAGE_REFERENCE, .type = &chb_object_type};
    if (kind->form == IMAGE_REFERENCE && !kind->element) kind = &any_object;
    if (!chb_image_read_any(reader, kind, CHB_HANDLE, is_kept ? &leftover.value : NULL)) return;
    image_leftover *added = chb_image_take(cx, &reader->attic.arena, 1, sizeof leftover);
    if (!added) {
        chb_dictionary_value_release(cx, &leftover.value);
        return;
    }
    leftover.holder = chb_weakref_create(cx, holder ? holder->object : NULL);
    leftover.next = reader->attic.leftovers;
    *added = leftover;
    reader->attic.leftovers = added;
}

static void note_loss(chb_image_reader *reader, const image_kind *kind, image_member *member) {
    member->is_noted = true;
    if (reader->is_live) {
        member->name = chb_image_copy_text(reader->cx, &reader->attic.arena, member->name);
        member->id = chb_image_copy_text(reader->cx, &reader->attic.arena, member->id);
    }
    /* A class that is gone has a note of its own, and so has a coroutine. A frame can lose only what is spare. */
    if (kind->is_gone || (!member->field && kind->flags & IMAGE_FRAME) ||
        (member->field && (member->field->owner == &chb_task_type || member->field->owner == &chb_frame_type)))
        return;
    const char *reason = member->is_retyped ? "' has a new type, so it starts from its default"
                         : member->field    ? "' had a value that it can no longer hold, so it starts from its default"
                                            : "' no longer exists";
    const bool is_global = kind->form == IMAGE_GLOBALS;
    IMAGE_NOTE(reader, is_global ? "the global '" : "the field '", kind->name, is_global ? "" : "::", member->name,
               reason);
}

static void follow_default(chb_image_reader *reader, const chb_arrival *holder, const chb_field *field, void *place) {
    if (!field->default_value || chb_image_is_at_default(field, place)) return;
    const chb_transfer_desc *desc = reader->desc;
    if (holder && reader->is_live && desc->is_overridden &&
        desc->is_overridden(desc->user, reader->departures[holder - reader->arrivals].object, field))
        return;
    chb_image_give_default(reader->cx, field, place);
}

/* An array's elements come later, so it is compared with its default then. */
static void keep_default(chb_image_reader *reader, const chb_arrival *holder, const chb_field *field, void *place) {
    if (!chb_type_is_object(field->type)) {
        follow_default(reader, holder, field, place);
        return;
    }
    image_blank *added = IMAGE_NEW(reader, image_blank, 1);
    if (!added) return;
    *added = (image_blank){reader->untouched_arrays, holder, field, place};
    reader->untouched_arrays = added;
}

void chb_image_follow_array_defaults(chb_image_reader *reader) {
    for (const image_blank *each = reader->untouched_arrays; each && !reader->cx->failed; each = each->next) {
        chb_object *array = *each->element;
        if (!array) continue;
        /* Without the reader's own reference, it is seen to be unshared. */
        const uint32_t references = array->references;
        array->references = 1;
        const bool is_current = chb_image_is_at_default(each->field, each->element);
        array->references = references;
        if (!is_current) follow_default(reader, each->holder, each->field, each->element);
    }
}

static void lose(chb_image_reader *reader, image_kind *kind, image_member *member, const chb_arrival *holder,
                 char *fields) {
    if (!member->is_noted) note_loss(reader, kind, member);
    if (member->field && kind->form != IMAGE_GLOBALS) {
        chb_image_give_default(reader->cx, member->field, fields + member->field->offset);
        if (holder && chb_is_embedded(member->field->type, member->field->flags))
            chb_image_add_blank(reader, (image_blank){.holder = holder, .field = member->field});
    }
    const bool is_global = kind->form == IMAGE_GLOBALS;
    chb_image_set_aside(reader, member->kind, holder,
                        (image_leftover){.module = is_global ? kind->module : NULL,
                                         .name = member->name,
                                         .id = member->id,
                                         .is_displaced = member->field != NULL});
}

/* A null in the image must not undo what the attic has just given back. */
static bool skip_null(chb_image_reader *reader, const image_member *member, const char *fields) {
    const chb_field *field = member->field;
    if (member->kind->form != IMAGE_REFERENCE || !(field->flags & CHB_HANDLE) || reader->at == reader->end ||
        *reader->at || field->default_value || !*(chb_object *const *)(const void *)(fields + field->offset))
        return false;
    reader->at++;
    return true;
}

void chb_image_read_members(chb_image_reader *reader, image_kind *kind, const chb_arrival *holder, char *fields) {
    for (uint32_t i = 0; i < kind->member_count && !reader->cx->failed; i++) {
        image_member *member = &kind->members[i];
        const chb_field *field = member->field;
        const bool was_at_default = member->has_default && chb_image_get_number(reader, 1);
        const uint8_t *start = reader->at;
        if (!fields) {
            chb_image_read_value(reader, member->kind, NULL, 0, NULL);
        } else if (field && holder && reader->is_live && skip_null(reader, member, fields)) {
            continue;
        } else if (field &&
                   chb_image_read_value(reader, member->kind, field->type, field->flags, fields + field->offset)) {
            if (was_at_default) keep_default(reader, holder, field, fields + field->offset);
            chb_image_recode_member(reader, member, fields);
        } else {
            reader->at = start;
            lose(reader, kind, member, holder, fields);
        }
    }
    if (fields) chb_image_set_tags(kind, fields);
}
