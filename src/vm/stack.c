#include "vm/stack.h"

enum { FIRST_SEGMENT_SIZE = 4 << 10, USUAL_SEGMENT_SIZE_MAX = 512 << 10 };

static char *limit_of(vm_segment *segment) { return (char *)(segment + 1); }

static char *top_of(vm_segment *segment) {
    char *end = (char *)segment + segment->size;
    return end - (uintptr_t)end % VM_ALIGNMENT;
}

static void free_segments(chb_context *cx, vm_segment *segment) {
    while (segment) {
        vm_segment *spare = segment->spare;
        chb_host_reallocate(cx, segment, segment->size, 0);
        segment = spare;
    }
}

static vm_segment *allocate_segment(chb_context *cx, vm_segment *previous, size_t size) {
    size_t depth = size + (previous ? previous->depth : 0);
    vm_segment *segment = depth <= VM_STACK_MAX ? chb_host_reallocate(cx, NULL, 0, size) : NULL;
    if (!segment) return NULL;
    *segment = (vm_segment){.previous = previous, .size = size, .depth = depth};
    segment->leave[1] = vm_handler_word(VM_LEAVE_SEGMENT);
    return segment;
}

static void use_segment(chb_vm *vm, vm_segment *segment) {
    vm->top = top_of(segment);
    vm->limit = limit_of(segment);
    vm->segment = segment;
}

static void destroy(chb_context *cx) {
    free_segments(cx, cx->vm->segment);
    chb_host_reallocate(cx, cx->vm, sizeof *cx->vm, 0);
    cx->vm = NULL;
}

bool vm_stack_create(chb_context *cx) {
    vm_segment *segment = allocate_segment(cx, NULL, FIRST_SEGMENT_SIZE);
    chb_vm *vm = segment ? chb_host_reallocate(cx, NULL, 0, sizeof *vm) : NULL;
    if (!vm) {
        free_segments(cx, segment);
        return chb_fail(cx, CHB_FAULT_MEMORY);
    }
    *vm = (chb_vm){0};
    use_segment(vm, segment);
    cx->vm = vm;
    cx->destroy_vm = destroy;
    return true;
}

bool vm_stack_push(chb_context *cx, size_t size) {
    vm_segment *current = cx->vm->segment;
    size_t needed = sizeof(vm_segment) + size + VM_ALIGNMENT;
    if (!current->spare || current->spare->size < needed) {
        size_t usual = current->size < USUAL_SEGMENT_SIZE_MAX / 2 ? 2 * current->size : USUAL_SEGMENT_SIZE_MAX;
        free_segments(cx, current->spare);
        current->spare = allocate_segment(cx, current, usual + needed);
        if (!current->spare) return chb_fail(cx, CHB_FAULT_STACK);
    }
    use_segment(cx->vm, current->spare);
    return true;
}

const vm_word *vm_stack_pop(chb_context *cx) {
    chb_vm *vm = cx->vm;
    vm_segment *left = vm->segment;
    /* Small spares stay, for the next deep call. What a runaway recursion took goes back to the host. */
    if (left->depth > USUAL_SEGMENT_SIZE_MAX) {
        free_segments(cx, left->spare);
        left->spare = NULL;
    }
    vm->segment = left->previous;
    vm->limit = limit_of(left->previous);
    return left->return_to;
}
