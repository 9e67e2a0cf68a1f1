/* The order of a restoration: all that can fail happens beside the running game, and the rest cannot. */
#include "core/state/lua.h"

#include <cherub/array.h>
#include <cherub/delegate.h>
#include <cherub/tasks.h>

enum { CARRIED_STATE = CHB_STATE_DESTRUCTED | CHB_STATE_OWNER | CHB_STATE_RETIRED };

typedef struct restoration {
    chb_context *cx;
    chb_image_reader *reader;
    const chb_state_part *const *parts;
    uint32_t part_count;
    void *staged[IMAGE_OWN_PARTS + IMAGE_MOST_PARTS];
    uint32_t attached_count;
} restoration;

bool chb_image_check_idle(chb_context *cx) {
    const chb_keeping *keeping = chb_image_keeping(cx);
    if (!keeping)
        chb_raise_fault(cx, CHB_FAULT_MEMORY);
    else if (cx->call_depth || keeping->is_busy)
        chb_raise(cx, "A game cannot be saved, loaded or reloaded while a script runs");
    if (!cx->failed) chb_tasks_release_ended(cx);
    return !cx->failed;
}

void chb_image_swap(void *a, void *b, size_t size) {
    char *first = a, *second = b;
    for (uint64_t word; size >= sizeof word; size -= sizeof word, first += sizeof word, second += sizeof word) {
        chb_copy_bytes(&word, first, sizeof word);
        chb_copy_bytes(first, second, sizeof word);
        chb_copy_bytes(second, &word, sizeof word);
    }
    for (; size--; first++, second++) {
        const char byte = *first;
        *first = *second;
        *second = byte;
    }
}

static void attach_modules(restoration *self) {
    const chb_transfer_desc *desc = self->reader->desc;
    while (self->attached_count < desc->added_count && !self->cx->failed) {
        const chb_module *module = desc->added[self->attached_count];
        if (chb_module_globals(self->cx, module)) {
            chb_raise_joined(self->cx,
                             (const char *const[]){"The module '", module->name, "' is attached already", NULL});
            return;
        }
        self->attached_count++;
        chb_module_attach(self->cx, module);
    }
}

/* In a load, constructors get globals of their own, as in a reload, so that one that throws has changed nothing. */
static void fill_blanks_apart(chb_image_reader *reader) {
    chb_context *cx = reader->cx;
    chb_runtime *runtime = chb_runtime_of(cx);
    const chb_attachment *last = runtime->last_attachment;
    for (uint32_t i = reader->program.module_count; !reader->is_live && reader->blanks && !cx->failed && i--;)
        if (reader->program.modules[i]->globals_size) chb_module_attach_anew(cx, reader->program.modules[i]);
    chb_image_fill_blanks(reader);
    while (runtime->last_attachment != last) chb_module_detach(cx, runtime->last_attachment->module);
}

static void read_parts(restoration *self) {
    chb_context *cx = self->cx;
    bool is_read[IMAGE_OWN_PARTS + IMAGE_MOST_PARTS + 1] = {false};
    for (uint32_t count = chb_image_get_count(self->reader); count && !cx->failed; count--) {
        const char *name = chb_image_get_text(self->reader);
        uint32_t i = 0;
        while (i < self->part_count && (is_read[i] || !chb_same_text(name, self->parts[i]->name))) i++;
        is_read[i] = true;
        if (!self->reader->is_live && chb_same_text(name, IMAGE_LUA_PART) &&
            chb_image_lua_directory(&self->reader->program))
            chb_image_read_lua_vm(self->reader);
        else if (i < self->part_count)
            self->parts[i]->read(cx, self->reader, self->staged[i]);
        else
            chb_raise_joined(
                cx, (const char *const[]){"The save is of another kind of game: this one has no '", name, "'", NULL});
    }
    for (uint32_t i = 0; i < self->part_count; i++)
        if (!is_read[i] && !self->parts[i]->is_optional)
            chb_raise(cx, "The save is of another kind of game: its world or its host's parts differ");
}

static void read_image(restoration *self) {
    chb_context *cx = self->cx;
    chb_image_reader *reader = self->reader;
    reader->program.is_live = reader->is_live;
    if (!chb_image_survey(cx, &reader->arena, &reader->program, reader->desc)) return;
    reader->object_count = chb_image_get_count(reader);
    reader->arrivals = IMAGE_NEW(reader, chb_arrival, reader->object_count);
    reader->last_blank = &reader->blanks;
    chb_image_read_kinds(reader);
    if (!cx->failed && cx->guest && !reader->is_live && !chb_image_lua_directory(&reader->program))
        reader->has_typed_lua = chb_image_expect_typed_lua(reader);
    read_parts(self);
    chb_image_read_objects(reader);
    chb_image_store_lua_vm(reader);
    chb_image_follow_array_defaults(reader);
    for (uint32_t i = 0; i < self->part_count && !cx->failed; i++)
        if (self->parts[i]->check) self->parts[i]->check(cx, reader, self->staged[i]);
    fill_blanks_apart(reader);
    if (!cx->failed && !reader->lua_states) chb_image_prepare_renewal(reader);
}

static void rehearse(restoration *self) {
    chb_context *cx = self->cx;
    void (*print)(void *, const char *, size_t) = cx->host.print;
    cx->host.print = NULL;
    uint32_t count = 0;
    for (; count < self->part_count && !cx->failed; count++) {
        self->staged[count] = chb_image_allocate(self->reader, 1, self->parts[count]->staged_size);
        if (!self->staged[count]) break;
        if (self->parts[count]->rehearse) self->parts[count]->rehearse(cx, self->staged[count], true);
    }
    attach_modules(self);
    if (!cx->failed) read_image(self);
    while (count--)
        if (self->parts[count]->rehearse) self->parts[count]->rehearse(cx, self->staged[count], false);
    cx->host.print = print;
}

static bool is_instance(const chb_arrival *arrival) { return arrival->kind->form == IMAGE_CLASS; }

/* Each old object is held until all have been emptied. */
static void announce_moves(const chb_image_reader *reader) {
    const chb_transfer_desc *desc = reader->desc;
    for (uint32_t i = 0; i < reader->arrival_count; i++) chb_retain(reader->departures[i].object);
    for (uint32_t i = 0; desc->moved && i < reader->arrival_count; i++) {
        const chb_arrival *arrival = &reader->arrivals[i];
        chb_object *old = reader->departures[i].object;
        if (is_instance(arrival) && arrival->object != old && !(old->type->flags & CHB_TYPE_STAND_IN) &&
            !(arrival->kind->flags & IMAGE_FRAME))
            desc->moved(desc->user, old, arrival->kind->is_gone ? NULL : arrival->object);
    }
}

static void move_in(const chb_image_reader *reader) {
    for (const chb_arrival *each = reader->arrivals; each < reader->arrivals + reader->arrival_count; each++) {
        chb_object *object = each->object;
        if (!object || !is_instance(each)) continue;
        object->state = (object->state & ~(uint32_t)CARRIED_STATE) | each->state;
        if (object == each->content) continue;
        each->content->type = object->type;
        object->type = each->type;
        chb_image_swap(object + 1, each->content + 1, each->type->size - sizeof *object);
    }
}

/* Breaks every cycle, so that no collection is needed. */
static void empty_object(chb_context *cx, chb_object *object) {
    const chb_type *type = object->type;
    if (type->kind == CHB_KIND_CLASS) {
        object->state |= CHB_STATE_DESTRUCTED;
        chb_image_clear_fields(cx, type, object);
    } else if (type->kind == CHB_KIND_DICTIONARY) {
        chb_dictionary_clear(cx, object);
    } else if (type->kind == CHB_KIND_ARRAY && chb_type_is_counted(type->element)) {
        chb_array *array = (chb_array *)object;
        while (array->length)
            chb_value_release(cx, type->element, (char *)array->items + --array->length * type->element_size);
    }
}

/* The collector takes any block with a count of references for an object. */
static void free_content(chb_context *cx, chb_object *content) {
    content->references = 0;
    chb_object_free_memory(cx, content);
}

/* What the bytes of a second copy own still belongs to the first, so none of the class's hooks runs. */
static void free_spare_contents(const chb_image_reader *reader) {
    for (chb_arrival *each = reader->arrivals; each < reader->arrivals + reader->arrival_count; each++) {
        if (each->content == each->object) continue;
        chb_image_clear_fields(reader->cx, each->content->type, each->content);
        free_content(reader->cx, each->content);
        each->content = each->object;
    }
}

static void empty_old_objects(const chb_image_reader *reader) {
    for (uint32_t i = 0; i < reader->arrival_count; i++) {
        chb_object *old = reader->departures[i].object;
        if (old == reader->arrivals[i].object) continue;
        empty_object(reader->cx, old);
    }
}

/* Delegates go first, since they alone could not be emptied. */
static uint32_t release_old_objects(const chb_image_reader *reader) {
    uint32_t stranded_count = 0;
    for (int is_first = 1; is_first >= 0; is_first--)
        for (uint32_t i = 0; i < reader->arrival_count; i++) {
            if ((reader->departures[i].kind->form == IMAGE_DELEGATE) != is_first) continue;
            chb_object *old = reader->departures[i].object;
            stranded_count += old != reader->arrivals[i].object && old->references > 1;
            chb_release(reader->cx, old);
        }
    return stranded_count;
}

static void discard_parts(const restoration *self) {
    for (uint32_t i = 0; i < self->part_count; i++)
        if (self->staged[i] && self->parts[i]->discard) self->parts[i]->discard(self->cx, self->staged[i]);
}

static void collect(chb_context *cx) {
    chb_runtime_of(cx)->collector.is_running = false;
    chb_collect(cx);
}

static void roll_back(const restoration *self) {
    chb_context *cx = self->cx;
    chb_image_reader *reader = self->reader;
    discard_parts(self);
    chb_image_empty_attic(cx, &reader->attic);
    for (uint32_t i = 0; i < reader->arrival_count; i++)
        if (reader->arrivals[i].content) empty_object(cx, reader->arrivals[i].content);
    for (uint32_t i = 0; i < reader->arrival_count; i++) {
        chb_arrival *each = &reader->arrivals[i];
        if (each->content != each->object) free_content(cx, each->content);
    }
    for (uint32_t i = 0; i < reader->arrival_count; i++) chb_release(cx, reader->arrivals[i].object);
    for (uint32_t i = self->attached_count; i--;) chb_module_detach(cx, reader->desc->added[i]);
    collect(cx);
    chb_image_free_arena(cx, &reader->attic.arena);
}

static uint32_t commit(const restoration *self) {
    chb_context *cx = self->cx;
    chb_image_reader *reader = self->reader;
    const chb_transfer_desc *desc = reader->desc;
    if (reader->is_live) announce_moves(reader);
    for (uint32_t i = self->part_count; i--;)
        if (self->parts[i]->clear) self->parts[i]->clear(cx);
    move_in(reader);
    for (uint32_t i = 0; i < self->part_count; i++)
        if (self->parts[i]->commit) self->parts[i]->commit(cx, reader, self->staged[i]);
    if (desc->commit) desc->commit(desc->user);
    free_spare_contents(reader);
    chb_image_recode_columns(reader);
    chb_image_complete_columns(reader);
    chb_image_renew(reader);
    if (reader->is_live) empty_old_objects(reader);
    discard_parts(self);
    for (uint32_t i = 0; i < desc->removed_count; i++) chb_module_detach(cx, desc->removed[i]);
    cx->exception.depth = 0;
    cx->exception.refused = NULL;
    cx->exception.cause_site = NULL;
    return reader->is_live ? release_old_objects(reader) : 0;
}

/* A load leaves the host's later instances as they are, and those may be stand-ins. */
static void swap_attics(chb_image_reader *reader, bool has_stranded) {
    chb_keeping *keeping = chb_runtime_of(reader->cx)->keeping;
    if (!reader->is_live) chb_image_join_arenas(&reader->attic.arena, &keeping->attic.arena);
    if (has_stranded) chb_image_join_arenas(&keeping->retired, &keeping->attic.arena);
    chb_image_free_arena(reader->cx, &keeping->attic.arena);
    keeping->attic = reader->attic;
}

/* Whether it is an instance that more than the reader holds. */
static bool is_carried(const chb_arrival *arrival) {
    return arrival->object && is_instance(arrival) && !arrival->kind->is_gone && arrival->object->references > 1;
}

static void tell_host(const chb_image_reader *reader) {
    const chb_transfer_desc *desc = reader->desc;
    const char *notes = (const char *)reader->notes.data;
    for (size_t at = 0; desc->note && at < reader->notes.size; at += strlen(notes + at) + 1)
        desc->note(desc->user, notes + at);
    for (uint32_t i = 0; desc->carried && i < reader->arrival_count; i++)
        if (is_carried(&reader->arrivals[i])) desc->carried(desc->user, reader->arrivals[i].object);
}

static void keep_only_those_to_tell(const chb_image_reader *reader) {
    for (chb_arrival *each = reader->arrivals; each < reader->arrivals + reader->arrival_count; each++) {
        if (each->kind->function && is_carried(each)) continue;
        chb_release(reader->cx, each->object);
        each->object = NULL;
    }
}

/* An object that its guard refuses, such as a destroyed behaviour, is not told. */
static void send_event(chb_context *cx, chb_object *object, const chb_function *event) {
    chb_slot receiver = {.object = object}, unused;
    if (object->type->guard && !chb_call(cx, object->type->guard, &receiver, &unused)) {
        chb_catch(cx);
        return;
    }
    cx->owner = object;
    chb_call(cx, event, &receiver, &unused);
    cx->owner = NULL;
    chb_report_exception(cx);
}

static void finish(const restoration *self) {
    chb_context *cx = self->cx;
    chb_image_reader *reader = self->reader;
    const uint32_t stranded_count = commit(self);
    if (reader->desc->stranded_count) *reader->desc->stranded_count = stranded_count;
    if (reader->is_live) collect(cx);
    swap_attics(reader, stranded_count);
    /* In a reload, an object that only a cancelled coroutine held comes to its end as usual. */
    chb_runtime_of(cx)->skips_script_destructors = !reader->is_live;
    tell_host(reader);
    keep_only_those_to_tell(reader);
    if (!reader->is_live) collect(cx);
    chb_runtime_of(cx)->skips_script_destructors = false;
    for (const chb_arrival *each = reader->arrivals; each < reader->arrivals + reader->arrival_count; each++) {
        if (is_carried(each)) send_event(cx, each->object, each->kind->function);
        chb_release(cx, each->object);
    }
}

bool chb_image_restore(chb_image_reader *reader) {
    chb_context *cx = reader->cx;
    chb_runtime *runtime = chb_runtime_of(cx);
    chb_image_list_parts(cx, &reader->program);
    restoration self = {
        .cx = cx, .reader = reader, .parts = reader->program.parts, .part_count = reader->program.part_count};
    runtime->keeping->is_busy = runtime->skips_script_destructors = runtime->collector.is_running = true;
    rehearse(&self);
    const bool succeeded = !cx->failed;
    (succeeded ? finish : roll_back)(&self);
    runtime->keeping->is_busy = runtime->skips_script_destructors = false;
    chb_image_free_bytes(cx, &reader->notes);
    chb_image_free_arena(cx, &reader->arena);
    return succeeded;
}

void chb_image_settle(chb_context *cx) {
    if (cx->engine) chb_engine_forget_results(cx->engine);
    chb_collect(cx);
    chb_tasks_release_ended(cx);
}

bool chb_state_transfer(chb_context *cx, const chb_transfer_desc *desc) {
    if (!chb_image_check_idle(cx)) return false;
    chb_image_settle(cx);
    chb_image_writer writer = {.cx = cx, .is_live = true};
    image_bytes image = {0};
    const bool succeeded =
        chb_image_write(&writer, &image) &&
        chb_image_restore(&(chb_image_reader){.cx = cx,
                                              .at = image.data,
                                              .end = image.data + image.size,
                                              .departures = (const image_departure *)(void *)writer.departures.data,
                                              .desc = desc,
                                              .is_live = true});
    chb_image_free_bytes(cx, &image);
    chb_image_free_writer(&writer);
    return succeeded;
}
