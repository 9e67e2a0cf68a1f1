#include "vm/inspect.h"

#include "ir/ir.h"

static vm_program *program_of_function(const chb_function *function) {
    if (!function || function->invoke != vm_invoke) return NULL;
    return (vm_program *)((const vm_code *)function->code)->program;
}

vm_program *vm_program_of(const chb_module *module) {
    vm_program *program = program_of_function(module->function_count ? module->functions[0] : module->initialise);
    for (uint32_t i = 0; !program && i < module->type_count; i++)
        for (uint32_t j = 0; !program && j < module->types[i]->function_count; j++)
            program = program_of_function(module->types[i]->functions[j]);
    return program;
}

const vm_code *vm_code_at(const vm_program *program, const vm_word *word) {
    uint32_t low = 0, high = program->function_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if ((uintptr_t)program->functions[middle] <= (uintptr_t)word)
            low = middle;
        else
            high = middle;
    }
    const vm_code *code = program->functions[low];
    return (uintptr_t)word - (uintptr_t)code->words < code->word_count * sizeof(vm_word) ? code : NULL;
}

/* The number of items that start at or before `position`. Each begins with its own. */
static uint32_t count_up_to(const void *items, uint32_t count, size_t size, uint32_t position) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (*(const uint32_t *)(const void *)((const char *)items + middle * size) <= position)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static uint32_t marks_up_to(const vm_code *code, uint32_t position) {
    return count_up_to(code->marks, code->mark_count, sizeof(vm_mark), position);
}

static vm_mark *first_mark_at(const vm_code *code, uint32_t position) {
    return code->marks + (position ? marks_up_to(code, position - 1) : 0);
}

static bool is_at(const vm_code *code, const vm_mark *mark, uint32_t position) {
    return mark < code->marks + code->mark_count && mark->position == position;
}

const chb_site *vm_site_at(const vm_code *code, const vm_word *word) {
    uint32_t count = count_up_to(code->lines, code->line_count, sizeof(vm_line), (uint32_t)(word - code->words));
    return count ? code->lines[count - 1].site : code->site;
}

void vm_arm(const vm_code *code, vm_mark *mark, bool is_armed) {
    if (mark->is_armed == is_armed || !mark->flags) return;
    mark->is_armed = is_armed;
    if (!code) return;
    for (const vm_mark *other = first_mark_at(code, mark->position); is_at(code, other, mark->position); other++)
        is_armed |= other->is_armed;
    ((vm_code *)code)->words[mark->position] = is_armed ? vm_handler_word(VM_TRAP) : mark->original;
}

vm_word vm_trap(chb_context *cx, const vm_word *word, char *frame) {
    const vm_activation at = {vm_code_at(cx->vm->entry->program, word), frame, word, cx->vm->entry};
    const uint32_t position = (uint32_t)(word - at.code->words);
    vm_mark *first = first_mark_at(at.code, position);
    for (vm_mark *mark = first; is_at(at.code, mark, position); mark++)
        if (mark->is_armed && vm_observer_of(cx)) vm_observer_of(cx)->trapped(vm_observer_of(cx), &at, mark);
    return first->original;
}

/* Inlining copies sites, but not the texts in them. */
static bool is_same_site(const chb_site *a, const chb_site *b) {
    for (; a && b; a = a->caller, b = b->caller)
        if (a->line != b->line || a->function != b->function) return false;
    return a == b;
}

const vm_mark *vm_statement_of(const vm_activation *at, const chb_site *site) {
    const vm_code *code = at->code;
    const uint32_t count =
        count_up_to(code->passages, code->passage_count, sizeof(vm_passage), (uint32_t)(at->word - code->words));
    const vm_mark *mark = count ? code->passages[count - 1].latest : NULL;
    while (mark && !is_same_site(mark->site, site)) mark = mark->previous;
    return mark;
}

/* `entry` is a call from C, made or still to come. */
static bool find_caller(const vm_entry *entry, vm_activation *at) {
    const vm_code *code = entry->outer && entry->from.word ? vm_code_at(entry->outer->program, entry->from.word) : NULL;
    /* A note of a frame that has since returned is not near the top. */
    if (!code || (uintptr_t)entry->from.frame - (uintptr_t)entry->top > code->stack_size) return false;
    *at = (vm_activation){code, entry->from.frame, entry->from.word, entry->outer};
    return true;
}

bool vm_caller_of_c(const chb_context *cx, vm_activation *at) {
    return cx->vm && find_caller(&(vm_entry){.outer = cx->vm->entry, .from = cx->vm->noted, .top = cx->vm->top}, at);
}

bool vm_step_out(const chb_context *cx, vm_activation *at) {
    const vm_frame *header = (const vm_frame *)(const void *)at->frame;
    const vm_program *program = at->code->program;
    const vm_word *next = header->return_to;
    if (next == &program->exit[1]) return find_caller(at->entry, at);
    const vm_code *code = vm_code_at(program, next - 1);
    for (const vm_segment *segment = cx->vm->segment; !code && segment; segment = segment->previous)
        if (next == &segment->leave[1]) code = vm_code_at(program, (next = segment->return_to) - 1);
    if (code) *at = (vm_activation){code, header->caller, next - 1, at->entry};
    return code != NULL;
}

bool vm_will_catch(const chb_context *cx, vm_activation at) {
    const vm_entry *entry = at.entry;
    do {
        const vm_code *code = at.code;
        const uint32_t position = (uint32_t)(at.word - code->words);
        const uint32_t count = count_up_to(code->failures, code->failure_count, sizeof(vm_failure), position);
        if (count && code->failures[count - 1].end > position && code->failures[count - 1].is_caught) return true;
    } while (vm_step_out(cx, &at) && at.entry == entry);
    return false;
}
