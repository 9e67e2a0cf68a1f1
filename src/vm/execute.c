/* The interpreter's loop, and the way into it from C. */
#include "runtime/internal.h"
#include "vm/access.h"
#include "vm/failure.h"
#include "vm/inspect.h"

#include <stdlib.h>

#ifdef VM_COMPUTED_GOTO
#define HANDLER(opcode) do_##opcode:
#define DISPATCH() goto * pc->label
#define DISPATCH_AS(word) goto *(word).label
#else
#define HANDLER(opcode) case opcode:
#define DISPATCH() DISPATCH_AS(*pc)
#define DISPATCH_AS(word)   \
    opcode = (word).opcode; \
    goto dispatch
#endif

#define CHECK(condition) \
    if (CHB_UNLIKELY(!(condition))) goto check_failed
#define REQUIRE(condition) \
    if (CHB_UNLIKELY(!(condition))) goto failed
#define TICK() REQUIRE(chb_poll(cx))

/* Each declares `operand` as the address of an operand in one mode, and moves `next` past its words. */
#define DECODE_N(operand)
#define DECODE_R(operand) char *operand = frame + next++->at.slot;
#define DECODE_K(operand) const char *operand = (const char *)next++;
#define DECODE_S(operand) const char *operand = a;
#define DECODE_M(operand)                               \
    char *operand = get_address(frame + next->at.slot); \
    CHECK(operand);                                     \
    operand += next++->at.offset;
#define DECODE_ELEMENT(operand, index, word_count)                                     \
    {                                                                                  \
        const chb_array *array = get_array(operand);                                   \
        CHECK(array);                                                                  \
        uint32_t position = (index);                                                   \
        CHECK(position < array->length);                                               \
        operand = (char *)array->items + (size_t)position * (uint32_t)next->at.offset; \
        next += word_count;                                                            \
    }
#define INDEX(step) (get_u32(frame + next->at.slot) + (uint32_t)(step).at.offset)
#define DECODE_E(operand) DECODE_R(operand) DECODE_ELEMENT(operand, INDEX(next[-1]), 1)
#define DECODE_F(operand) DECODE_M(operand) DECODE_ELEMENT(operand, INDEX(next[1]), 2)
#define DECODE_C(operand) DECODE_M(operand) DECODE_ELEMENT(operand, (uint32_t)next->at.slot, 1)
#define DECODE_D(operand)                             \
    DECODE_M(operand) operand = get_address(operand); \
    CHECK(operand);                                   \
    operand += next++->at.offset;
#define DECODE_P(operand)                                                                            \
    DECODE_M(operand)                                                                                \
    CHECK(get_uintptr(operand) | next->passing.may_be_null);                                         \
    put_uintptr(frame + next->passing.slot, get_uintptr(operand) + (uintptr_t)next->passing.offset); \
    next++;
#define DECODE_W(operand) DECODE_M(operand) put_u32(frame + next++->passing.slot, get_u32(operand));
#define DECODE_T(operand) TICK();

#define GO_TO(word)                                          \
    pc = (const vm_word *)((const char *)pc + (word)->jump); \
    DISPATCH()
#define JUMP_IF(condition) \
    if (condition) {       \
        GO_TO(next);       \
    }                      \
    next++

/* Runs `callee`, whose arguments lie below `frame`, and comes back to `next`. */
#define ENTER(frame_size)                                                                  \
    if (CHB_UNLIKELY((cx->fuel -= callee->fuel_cost) < 0)) goto enter_slowly;              \
    if (CHB_UNLIKELY((size_t)(frame - vm->limit) < callee->stack_size)) goto enter_slowly; \
    frame = vm->top = open_frame(frame - (frame_size), frame, next);                       \
    pc = callee->words;                                                                    \
    DISPATCH()

#define NOTE_POSITION() (vm->noted.word = pc, vm->noted.frame = frame)

#define INVOKE(passed)                                               \
    NOTE_POSITION();                                                 \
    vm->top = (char *)(passed) - (uintptr_t)(passed) % VM_ALIGNMENT; \
    target->invoke(cx, target, passed, result_of(frame, next));      \
    vm->top = frame;                                                 \
    REQUIRE(!cx->failed)

/* The result may overwrite this frame, so its header is read first. */
#define LEAVE(write_result)                  \
    char *caller = header_of(frame)->caller; \
    pc = header_of(frame)->return_to;        \
    write_result;                            \
    frame = vm->top = caller;                \
    DISPATCH()
#define LEAVE_WITH(T, value) LEAVE(put_##T(result_of(caller, pc), value))

VM_INLINE char *open_frame(char *frame, char *caller, const vm_word *return_to) {
    vm_frame *header = header_of(frame);
    header->return_to = return_to;
    header->caller = caller;
    header->self = frame;
    header->globals = header_of(caller)->globals;
    header->constants = header_of(caller)->constants;
    return frame;
}

/* A call that has run out of fuel or of stack. Gives the callee's frame, or null if the call has failed. */
static CHB_COLD char *enter_slowly(chb_context *cx, const vm_code *callee, char *caller, const vm_word *return_to) {
    chb_vm *vm = cx->vm;
    size_t passed = callee->function->parameter_count * sizeof(chb_slot);
    bool fits = (size_t)(caller - vm->limit) >= callee->stack_size;
    if ((callee->fuel_cost && cx->fuel < 0 && !chb_refuel(cx)) || (!fits && !vm_stack_push(cx, callee->stack_size))) {
        vm->top = caller - passed - passed % VM_ALIGNMENT;
        vm_refuse_call(cx, callee, below(caller, passed), result_of(caller, return_to));
        vm->top = caller;
        return NULL;
    }
    if (!fits) {
        memcpy(below(vm->top, passed), below(caller, passed), passed);
        vm->segment->return_to = return_to;
        vm->segment->leave[0] = return_to[-1];
        return_to = &vm->segment->leave[1];
    }
    return vm->top = open_frame(vm->top - callee->frame_size, caller, return_to);
}

VM_INLINE uint32_t first_slot_of(const chb_type *type, const chb_type *interface_type) {
    const chb_implementation *implementation = type->interfaces;
    while (implementation->interface_type != interface_type) implementation++;
    return implementation->first_slot;
}

/* Runs until `frame` returns. Labels have addresses only inside their function, so with no context it gives those. */
static VM_FLATTEN const void *const *execute(chb_context *cx, char *frame, const vm_code *entry) {
#ifdef VM_COMPUTED_GOTO
    static const void *const labels[] = {
#define VARIANT(m0, m1, m2, m3, name) &&do_VM_##name##_##m0##m1##m2##m3,
#define OPERATION(name, shapes, ...) shapes(VARIANT, name)
#include "vm/operations.h"
#undef OPERATION
#undef VARIANT
    };
    if (!cx) return labels;
#endif
    chb_vm *const vm = cx->vm;
    const vm_word *pc = entry->words, *next;
    const vm_code *callee;
    const chb_function *target;
    chb_slot *arguments;

#ifdef VM_COMPUTED_GOTO
    DISPATCH();
#else
    vm_opcode opcode = pc->opcode;
dispatch:
    switch (opcode)
#endif
    {
#define VARIANT(m0, m1, m2, m3, name, ...)                                       \
    HANDLER(VM_##name##_##m0##m1##m2##m3) {                                      \
        next = pc + 1;                                                           \
        DECODE_##m0(a) DECODE_##m1(b) DECODE_##m2(c) DECODE_##m3(d) __VA_ARGS__; \
        pc = next;                                                               \
        DISPATCH();                                                              \
    }
#define OPERATION(name, shapes, ...) shapes(VARIANT, name, __VA_ARGS__)
#include "vm/operations.h"
#undef OPERATION
#undef VARIANT
#ifndef VM_COMPUTED_GOTO
    default: abort();
#endif
    }

#define CALL_TARGET()                                                                                 \
    if (CHB_UNLIKELY(target->invoke != vm_invoke || target->module != cx->module)) goto call_outside; \
    callee = target->code;                                                                            \
    ENTER(callee->frame_size)

call_virtual:
    next += 2;
    arguments = below(frame, next[-1].at.offset);
    target = get_object(arguments)->type->vtable[next[-2].bits];
    CALL_TARGET();

call_interface : {
    next += 3;
    arguments = below(frame, next[-1].at.offset);
    const chb_type *type = get_object(arguments)->type;
    target = type->vtable[first_slot_of(type, next[-3].type) + next[-2].bits];
    CALL_TARGET();
}

call_delegate : {
    /* The delegate is passed before the arguments, where its target will be the receiver. */
    next += 1;
    arguments = below(frame, next[-1].at.offset);
    const chb_delegate *delegate = (const chb_delegate *)get_object(arguments);
    put_object(arguments, delegate->target);
    arguments += !delegate->target;
    target = delegate->function;
    CALL_TARGET();
}

call_outside:
    INVOKE(arguments);
    pc = next;
    DISPATCH();

enter_slowly : {
    char *entered = enter_slowly(cx, callee, frame, next);
    REQUIRE(entered);
    frame = entered;
    pc = callee->words;
    DISPATCH();
}

trap:
    DISPATCH_AS(vm_trap(cx, pc, frame));

unwind : {
    char *caller = header_of(frame)->caller;
    size_t result_size = (size_t)next->bits;
    pc = header_of(frame)->return_to;
    if (result_size) memset(result_of(caller, pc), 0, result_size);
    if (pc == &entry->program->exit[1]) return NULL;
    if (pc == &vm->segment->leave[1]) pc = vm_stack_pop(cx);
    frame = vm->top = caller;
    pc--;
}
failed:
    pc = vm_fail(cx, entry->program, pc, next);
    DISPATCH();

check_failed:
    pc = vm_fail_check(cx, entry->program, pc, frame);
    DISPATCH();
}

vm_word vm_handler_word(vm_opcode opcode) {
#ifdef VM_COMPUTED_GOTO
    return (vm_word){.label = execute(NULL, NULL, NULL)[opcode]};
#else
    return (vm_word){.opcode = opcode};
#endif
}

/* Each argument is read at the width at which it was written, so that the processor can forward it. */
VM_INLINE void pass_arguments(const vm_code *code, uint32_t count, const chb_slot *arguments, chb_slot *passed) {
    uint32_t narrow = code->narrow_parameters;
    for (uint32_t i = 0; i < count; i++, narrow >>= 1)
        put_u64(&passed[i], narrow & 1 ? get_u32(&arguments[i]) : get_u64(&arguments[i]));
}

VM_INLINE void run(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result) {
    const vm_code *code = function->code;
    const chb_module *outer_module = cx->module;
    struct chb_globals *outer_globals = cx->globals;
    if (function->module != outer_module) {
        cx->globals = chb_module_globals(cx, function->module);
        cx->module = function->module;
        cx->call_depth++;
    }
    chb_vm *vm = cx->vm;
    char *top = vm->top, *frame = top - code->frame_size;
    pass_arguments(code, function->parameter_count, arguments,
                   below(top, function->parameter_count * sizeof(chb_slot)));
    *header_of(frame) = (vm_frame){&code->program->exit[1], result, frame, cx->globals, code->program->constants};
    vm->top = frame;
    execute(cx, frame, code);
    vm->top = top;
    if (cx->module == outer_module) return;
    cx->call_depth--;
    cx->module = outer_module;
    cx->globals = outer_globals;
}

static CHB_COLD void refuse(chb_context *cx, const vm_code *code, const chb_slot *arguments, void *result) {
    if (code->site) chb_trace(cx, code->site);
    vm_refuse_call(cx, code, arguments, result);
}

static CHB_COLD void run_on_new_segment(chb_context *cx, const chb_function *function, const chb_slot *arguments,
                                        void *result) {
    const vm_code *code = function->code;
    char *top = cx->vm->top;
    if (!vm_stack_push(cx, code->stack_size)) {
        refuse(cx, code, arguments, result);
        return;
    }
    run(cx, function, arguments, result);
    vm_stack_pop(cx);
    cx->vm->top = top;
}

VM_INLINE bool has_room(const chb_vm *vm, const vm_code *code) {
    return (size_t)(vm->top - vm->limit) >= code->stack_size;
}

static CHB_COLD void run_marked(chb_context *cx, const chb_function *function, const chb_slot *arguments,
                                void *result) {
    const vm_code *code = function->code;
    chb_vm *vm = cx->vm;
    const vm_entry entry = {vm->entry, code->program, vm->noted, vm->top, cx->call_depth};
    vm->entry = &entry;
    vm_observer *observer = vm_observer_of(cx);
    if (observer && observer->entering) observer->entering(observer, (vm_program *)code->program);
    if (has_room(vm, code))
        run(cx, function, arguments, result);
    else
        run_on_new_segment(cx, function, arguments, result);
    vm->entry = entry.outer;
    vm->noted = entry.from;
}

void vm_invoke(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result) {
    const vm_code *code = function->code;
    if (CHB_UNLIKELY((!cx->vm && !vm_stack_create(cx)) || (code->fuel_cost && !chb_check_stack(cx))))
        refuse(cx, code, arguments, result);
    else if (CHB_UNLIKELY(code->is_marked))
        run_marked(cx, function, arguments, result);
    else if (CHB_UNLIKELY(!has_room(cx->vm, code)))
        run_on_new_segment(cx, function, arguments, result);
    else
        run(cx, function, arguments, result);
}
