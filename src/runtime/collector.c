/* The cycle collector. It needs no roots, and scripts run between its steps.
 *
 * A round is a series of passes over the chunks that hold cyclic objects:
 *   TALLY     makes each object a suspect, and notes its count of references.
 *   DISCOUNT  makes each suspect a candidate, and takes its references off the tallies of the others.
 *   MARK      acquits the candidates with references left over, and all that they reach.
 *   DESTRUCT  runs the destructors of the rest, which are still whole. They may bring any of them back, so if there are
 *             some, the first three passes are repeated among these objects.
 *   HOLD, BREAK, RELEASE  retain the garbage, clear its handles, and let it go.
 *
 * Running code cannot get at a reference in the heap without chb_retain or chb_note_move, which end suspicion. MARK
 * repeats until a whole pass finds every candidate still a suspect: then, when that pass began, all references to
 * candidates lay in candidates, and nothing can have reached them since. */
#include "internal.h"

#include <cherub/array.h>

enum {
    STEP_BYTES = 2048, /* of growth between two steps */
    WORK_PER_BYTE = 2, /* enough to end a round before the heap has grown by about a quarter */
    WORK_PER_DESTRUCTOR = 4,
    TALLY_ONE = 1 << CHB_STATE_TALLY_SHIFT,
    UNDER_SUSPICION = CHB_STATE_SUSPECT | CHB_STATE_CANDIDATE
};

/* In segments, so that growing it takes no longer than any other unit of work. */
typedef struct chb_mark_stack {
    struct chb_mark_stack *below;
    size_t count;
    chb_object *objects[254];
} chb_mark_stack;

static chb_collector *collector_of(chb_context *cx) { return &chb_runtime_of(cx)->collector; }

static bool push(chb_context *cx, chb_object *object) {
    chb_collector *collector = collector_of(cx);
    if (!collector->stack || collector->stack->count == CHB_COUNT(collector->stack->objects)) {
        chb_mark_stack *segment = chb_host_reallocate(cx, NULL, 0, sizeof *segment);
        if (!segment) return false;
        segment->below = collector->stack;
        segment->count = 0;
        collector->stack = segment;
    }
    collector->stack->objects[collector->stack->count++] = object;
    object->state |= CHB_STATE_QUEUED;
    return true;
}

static void drop_segment(chb_context *cx) {
    chb_mark_stack *segment = collector_of(cx)->stack;
    collector_of(cx)->stack = segment->below;
    chb_host_reallocate(cx, segment, sizeof *segment, 0);
}

static chb_object *pop(chb_context *cx) {
    chb_collector *collector = collector_of(cx);
    if (collector->stack && !collector->stack->count && collector->stack->below) drop_segment(cx);
    return collector->stack && collector->stack->count ? collector->stack->objects[--collector->stack->count] : NULL;
}

static void discount(chb_context *cx, chb_object **reference) {
    chb_object *object = *reference;
    collector_of(cx)->work++;
    if (!(object->state & CHB_STATE_SUSPECT)) return;
    if (object->state >= TALLY_ONE)
        object->state -= TALLY_ONE;
    else
        chb_note_move(object);
}

/* With no memory for the stack it stays a candidate, and the next pass acquits it. */
static void acquit(chb_context *cx, chb_object **reference) {
    chb_object *object = *reference;
    collector_of(cx)->work++;
    chb_note_move(object);
    if (object->state & CHB_STATE_CANDIDATE && push(cx, object)) object->state &= ~(uint32_t)CHB_STATE_CANDIDATE;
}

static void clear(chb_context *cx, chb_object **reference) {
    chb_object *object = *reference;
    collector_of(cx)->work++;
    *reference = NULL;
    chb_release(cx, object);
}

static void end_scan(chb_context *cx) {
    chb_object *object = cx->scanning;
    const chb_type *type = object->type;
    cx->scanning = NULL;
    object->state &= ~(uint32_t)CHB_STATE_QUEUED;
    if (!object->references)
        chb_object_free_memory(cx, object);
    else if (collector_of(cx)->phase == CHB_COLLECTOR_BREAK && type->kind == CHB_KIND_ARRAY &&
             type->element_flags & CHB_HANDLE)
        ((chb_array *)object)->length = 0;
}

static bool visit_part(chb_context *cx, chb_object *object, size_t part) {
    chb_collector *collector = collector_of(cx);
    collector->work++;
    if (!object->references) return false;
    if (collector->phase == CHB_COLLECTOR_BREAK) return chb_object_visit_handles(cx, object, part, clear);
    return chb_object_visit(cx, object, part, collector->phase == CHB_COLLECTOR_MARK ? acquit : discount);
}

static void scan_part(chb_context *cx) {
    if (!visit_part(cx, cx->scanning, collector_of(cx)->part++)) end_scan(cx);
}

/* A container may take several steps. */
static void scan(chb_context *cx, chb_object *object) {
    if (object->references && object->type->kind == CHB_KIND_CLASS) {
        object->state &= ~(uint32_t)CHB_STATE_QUEUED;
        visit_part(cx, object, 0);
    } else {
        object->state |= CHB_STATE_QUEUED;
        cx->scanning = object;
        collector_of(cx)->part = 0;
    }
}

void chb_finish_scan(chb_context *cx) {
    /* References that are never discounted only keep their objects for another round. */
    if (collector_of(cx)->phase == CHB_COLLECTOR_DISCOUNT) end_scan(cx);
    while (cx->scanning) scan_part(cx);
}

void chb_shift_scan(chb_context *cx, size_t part, ptrdiff_t distance) {
    if (part < collector_of(cx)->part) collector_of(cx)->part += (size_t)distance;
}

static void tally(chb_object *object) {
    object->state &= CHB_STATE_DESTRUCTED | CHB_STATE_WEAK | CHB_STATE_OWNER | CHB_STATE_RETIRED;
    if (object->references <= UINT32_MAX >> CHB_STATE_TALLY_SHIFT)
        object->state |= object->references << CHB_STATE_TALLY_SHIFT | CHB_STATE_SUSPECT;
}

static void examine(chb_context *cx, chb_object *object) {
    chb_collector *collector = collector_of(cx);
    switch (collector->phase) {
    case CHB_COLLECTOR_TALLY: tally(object); break;
    case CHB_COLLECTOR_DISCOUNT:
        object->state |= CHB_STATE_CANDIDATE;
        scan(cx, object);
        break;
    case CHB_COLLECTOR_MARK:
        if (object->state & CHB_STATE_SUSPECT && object->state < TALLY_ONE) {
            collector->has_candidates = true;
        } else {
            object->state &= ~(uint32_t)UNDER_SUSPICION;
            collector->is_unsettled = true;
            scan(cx, object);
        }
        break;
    case CHB_COLLECTOR_DESTRUCT:
        if (object->state & CHB_STATE_WEAK) chb_weak_forget(cx, object);
        if (!chb_object_destruct(cx, object)) break;
        collector->has_destructed = true;
        collector->work += WORK_PER_DESTRUCTOR;
        break;
    case CHB_COLLECTOR_HOLD:
        object->references++;
        if (object->state & CHB_STATE_WEAK) chb_weak_forget(cx, object);
        break;
    case CHB_COLLECTOR_BREAK: scan(cx, object); break;
    default: object->state &= ~(uint32_t)UNDER_SUSPICION; chb_release(cx, object);
    }
}

static chb_collector_phase next_phase(const chb_collector *collector) {
    switch (collector->phase) {
    case CHB_COLLECTOR_MARK:
        if (collector->is_unsettled) return CHB_COLLECTOR_MARK;
        if (!collector->has_candidates) return CHB_COLLECTOR_IDLE;
        return collector->has_destructed ? CHB_COLLECTOR_HOLD : CHB_COLLECTOR_DESTRUCT;
    case CHB_COLLECTOR_DESTRUCT: return collector->has_destructed ? CHB_COLLECTOR_TALLY : CHB_COLLECTOR_HOLD;
    case CHB_COLLECTOR_RELEASE: return CHB_COLLECTOR_IDLE;
    default: return collector->phase + 1;
    }
}

static void begin_next_pass(chb_context *cx) {
    chb_collector *collector = collector_of(cx);
    collector->phase = next_phase(collector);
    if (collector->stack) drop_segment(cx);
    collector->is_unsettled = collector->has_candidates = false;
    collector->chunk = chb_runtime_of(cx)->chunks[true].next;
    collector->slot = 0;
}

/* The bit that an object needs to be of any interest to this pass, if there is one. */
static uint32_t bit_of_interest(const chb_collector *collector) {
    if (collector->phase == CHB_COLLECTOR_TALLY && !collector->has_destructed) return 0;
    return collector->phase == CHB_COLLECTOR_DISCOUNT ? CHB_STATE_SUSPECT : CHB_STATE_CANDIDATE;
}

/* Moves on to the chunk's next object of interest, or else to the next chunk. */
static chb_object *next_object(chb_collector *collector) {
    chb_chunk *chunk = collector->chunk;
    uint32_t bit = bit_of_interest(collector), slot = collector->slot;
    chb_object *found = NULL;
    while (!found && slot < chunk->slot_count) {
        chb_object *object = chb_chunk_slot(chunk, slot++);
        if (object->references && (object->state & bit) == bit) found = object;
    }
    collector->work += slot - collector->slot;
    collector->slot = slot;
    if (slot == chunk->slot_count) {
        collector->chunk = chunk->next;
        collector->slot = 0;
    }
    return found;
}

static void advance(chb_context *cx) {
    chb_collector *collector = collector_of(cx);
    chb_object *object;
    if (cx->scanning) {
        scan_part(cx);
    } else if ((object = pop(cx))) {
        scan(cx, object);
    } else if (collector->chunk == &chb_runtime_of(cx)->chunks[true]) {
        begin_next_pass(cx);
    } else if ((object = next_object(collector))) {
        examine(cx, object);
    }
}

void chb_collector_rest(chb_context *cx, size_t allowance) {
    size_t survivors = collector_of(cx)->surviving_bytes;
    if (allowance < CHB_COLLECTOR_ALLOWANCE) allowance = CHB_COLLECTOR_ALLOWANCE;
    /* Near the memory limit, a round must start while there is still room for it to end. */
    size_t room = (cx->host.memory_limit - survivors) / 4;
    cx->collect_at = survivors + (allowance < room ? allowance : room);
}

/* A program that makes no cycles is looked at only when its heap has tripled, and one that does when it has doubled. */
static void end_round(chb_context *cx) {
    chb_collector *collector = collector_of(cx);
    if (collector->surviving_bytes > cx->live_bytes) collector->surviving_bytes = cx->live_bytes;
    size_t survivors = collector->surviving_bytes;
    chb_collector_rest(cx, collector->has_freed || survivors > SIZE_MAX / 2 ? survivors : 2 * survivors);
}

bool chb_collect_step(chb_context *cx, size_t work) {
    chb_collector *collector = collector_of(cx);
    /* An object that is half destroyed is in no state to be examined. */
    if (collector->is_running || chb_runtime_of(cx)->destroy_depth) return false;
    if (collector->phase == CHB_COLLECTOR_IDLE) {
        collector->surviving_bytes = cx->live_bytes;
        collector->has_freed = collector->has_destructed = false;
        begin_next_pass(cx);
    }
    size_t live_before = cx->live_bytes;
    collector->is_running = true;
    for (uint64_t start = collector->work; collector->work - start < work && collector->phase != CHB_COLLECTOR_IDLE;)
        advance(cx);
    collector->is_running = false;
    if (cx->live_bytes < live_before) {
        size_t freed = live_before - cx->live_bytes;
        collector->surviving_bytes -= freed < collector->surviving_bytes ? freed : collector->surviving_bytes;
        collector->has_freed = true;
    }
    if (collector->phase == CHB_COLLECTOR_IDLE)
        end_round(cx);
    else
        cx->collect_at = cx->live_bytes + STEP_BYTES;
    return collector->phase == CHB_COLLECTOR_IDLE;
}

void chb_collector_keep_up(chb_context *cx) {
    size_t growth = cx->live_bytes - cx->collect_at + STEP_BYTES;
    size_t work =
        growth < CHB_COLLECTOR_LONGEST_STEP / WORK_PER_BYTE ? growth * WORK_PER_BYTE : CHB_COLLECTOR_LONGEST_STEP;
    if (CHB_USES(CYCLES))
        chb_collect_step(cx, work);
    else
        cx->collect_at = SIZE_MAX;
}

void chb_collect(chb_context *cx) {
    if (!CHB_USES(CYCLES)) return;
    if (chb_guest_of(cx)) cx->guest->collect(cx);
    /* A round that is under way may already have acquitted what is garbage now. */
    if (collector_of(cx)->phase != CHB_COLLECTOR_IDLE) chb_collect_step(cx, SIZE_MAX);
    chb_collect_step(cx, SIZE_MAX);
    if (chb_guest_of(cx) && collector_of(cx)->has_freed) cx->guest->collect(cx);
}

bool chb_collector_revive(chb_context *cx) {
    collector_of(cx)->is_unsettled = true;
    return collector_of(cx)->phase < CHB_COLLECTOR_DESTRUCT;
}
