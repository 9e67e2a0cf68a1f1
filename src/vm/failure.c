#include "vm/failure.h"

#include "vm/access.h"
#include "vm/inspect.h"

#include <assert.h>

static const vm_failure *first_failure(const vm_code *code, const vm_word *word) {
    uint32_t position = (uint32_t)(word - code->words), low = 0, high = code->failure_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (code->failures[middle].end <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < code->failure_count && code->failures[low].start <= position ? &code->failures[low] : NULL;
}

static const vm_word *take_handler(chb_context *cx, const vm_code *code, const vm_failure *failure) {
    vm_observer *observer = code->is_marked && !cx->exception.depth ? vm_observer_of(cx) : NULL;
    if (observer && observer->raised)
        observer->raised(observer, &(vm_activation){code, cx->vm->top, code->words + failure->start, cx->vm->entry},
                         failure->site);
    chb_trace(cx, failure->site);
    return code->words + failure->handler;
}

const vm_word *vm_fail(chb_context *cx, const vm_program *program, const vm_word *word, const vm_word *next) {
    const vm_code *code = vm_code_at(program, word);
    const vm_failure *first = first_failure(code, word), *end = code->failures + code->failure_count;
    for (const vm_failure *each = first; each && each < end && each->start == first->start; each++)
        if (each->kind == VM_FAILS_ITSELF) return take_handler(cx, code, each);
    return next;
}

static bool check_fails(const vm_failure *check, const char *frame) {
    if (check->kind == VM_FAILS_ITSELF) return false;
    const char *place = get_address(frame + check->object.at.slot) + check->object.at.offset;
    if (check->kind == VM_FAILS_IF_NULL || check->kind == VM_FAILS_IF_UNBOUND) return !get_object(place);
    uint32_t index = check->kind == VM_FAILS_IF_OUTSIDE ? get_u32(frame + check->index) + (uint32_t)check->step
                                                        : (uint32_t)check->index;
    return index >= get_array(place)->length;
}

const vm_word *vm_fail_check(chb_context *cx, const vm_program *program, const vm_word *word, const char *frame) {
    const vm_code *code = vm_code_at(program, word);
    const vm_failure *check = first_failure(code, word);
    while (!check_fails(check, frame)) {
        check++;
        assert(check < code->failures + code->failure_count && check->start == check[-1].start);
    }
    chb_raise_fault(cx, check->kind == VM_FAILS_IF_NULL      ? CHB_FAULT_NULL
                        : check->kind == VM_FAILS_IF_UNBOUND ? CHB_FAULT_UNBOUND
                                                             : CHB_FAULT_INDEX);
    return take_handler(cx, code, check);
}

void vm_refuse_call(chb_context *cx, const vm_code *code, const chb_slot *arguments, void *result) {
    const chb_function *function = code->function;
    for (uint32_t i = function->parameter_count; i-- > 0;)
        if (function->parameters[i].flags & CHB_OWNED) chb_release(cx, arguments[i].object);
    if (code->result_size) memset(result, 0, code->result_size);
}
