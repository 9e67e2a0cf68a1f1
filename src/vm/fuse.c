/* Makes one instruction of several, since the jump from one handler to the next costs more than most handlers do. */
#include "vm/compiler.h"

/* How far an instruction is moved toward the one that uses its result. */
enum { REACH = 8 };

typedef struct block {
    vm_compiler *compiler;
    vm_instruction *start, *end;
} block;

static vm_register *register_of(const block *within, const vm_operand *operand) {
    return &within->compiler->registers.items[operand->base];
}

static uint32_t count_mentions(const vm_instruction *instruction, uint32_t id) {
    uint32_t count = 0;
    for (const vm_operand *operand = instruction->operands; operand < instruction->operands + VM_OPERAND_COUNT;
         operand++)
        count += (vm_has_base(operand) && operand->base == id) + (vm_has_index(operand) && operand->index == id);
    return instruction->effect == VM_REMOVED ? 0 : count;
}

static bool fits(vm_instruction instruction) { return vm_select(&instruction) != VM_OPCODE_COUNT; }

/* Whether the pure instruction `moved` computes the same after `passed`. */
static bool may_pass(const block *within, const vm_instruction *moved, const vm_instruction *passed) {
    const vm_operand *written = &passed->operands[0];
    if (passed->effect == VM_REMOVED || passed->effect == VM_CHECK) return true;
    if (passed->effect != VM_PURE || written->mode != VM_MODE_R || register_of(within, written)->is_addressed)
        return false;
    for (int i = 1; i < VM_SHAPE_SIZE; i++)
        if (vm_mentions(&moved->operands[i], written->base)) return false;
    return true;
}

/* The last instruction to mention the temporary that `definition` writes, if `definition` could wait until then. */
static vm_instruction *last_user(const block *within, vm_instruction *definition) {
    const vm_operand *result = &definition->operands[0];
    if (definition->effect != VM_PURE || result->mode != VM_MODE_R || result->offset != 0) return NULL;
    const vm_register *temporary = register_of(within, result);
    if (!temporary->is_temporary || temporary->size != definition->size) return NULL;
    uint32_t unseen = temporary->mentions - 1;
    for (vm_instruction *at = definition + 1; unseen && at < within->end && at <= definition + REACH; at++) {
        unseen -= count_mentions(at, result->base);
        if (unseen == 0) return at;
        if (!may_pass(within, definition, at)) break;
    }
    return NULL;
}

/* `t = i + 1; x = a[t]` becomes `x = a[i + 1]`. */
static bool substitute_index(vm_operand *element, const vm_instruction *definition) {
    const vm_operand *source = &definition->operands[1];
    if (source->mode != VM_MODE_R || source->offset != 0) return false;
    element->index = source->base;
    if (!definition->is_move) element->step += (uint32_t)definition->operands[2].bits;
    return true;
}

static bool substitute_base(vm_operand *operand, const vm_operand *source, bool is_value) {
    vm_operand replacement = *source;
    bool is_simple = source->mode == VM_MODE_R || source->mode == VM_MODE_M;
    if (operand->mode == VM_MODE_R && is_value && (is_simple || operand->offset == 0)) {
        replacement.offset += operand->offset;
    } else if (vm_is_element(operand) && !operand->is_indirect && is_simple) {
        vm_operand index = operand->mode == VM_MODE_C ? vm_constant(operand->index) : vm_in_register(operand->index);
        replacement = vm_element(*source, &index, operand->stride);
        replacement.step = operand->step;
    } else if (operand->mode == VM_MODE_M && source->mode == VM_MODE_M) {
        replacement.mode = VM_MODE_D;
        replacement.index = (uint32_t)operand->offset;
    } else {
        return false;
    }
    *operand = replacement;
    return true;
}

/* Makes `user` read from the source of `definition`, and not from its result. */
static bool substitute(vm_instruction *user, const vm_instruction *definition) {
    uint32_t temporary = definition->operands[0].base;
    for (int i = 0; i < VM_OPERAND_COUNT; i++) {
        vm_operand *operand = &user->operands[i];
        if (!vm_mentions(operand, temporary)) continue;
        bool succeeds =
            operand->base != temporary
                ? substitute_index(operand, definition)
                : definition->is_move && substitute_base(operand, &definition->operands[1], i >= user->first_value);
        if (!succeeds) return false;
    }
    return fits(*user);
}

/* `t = this.items; x = t[i]` becomes `x = this.items[i]`. */
static bool forward(const block *within, const vm_instruction *move, vm_instruction *last) {
    if (!move->is_move && (move->operation != VM_ADD_I32 || move->operands[2].mode != VM_MODE_K)) return false;
    vm_instruction changed[REACH];
    vm_instruction *first = within->start + (move - within->start) + 1;
    uint32_t temporary = move->operands[0].base;
    for (vm_instruction *user = first; user <= last; user++) {
        changed[user - first] = *user;
        if (count_mentions(user, temporary) && !substitute(&changed[user - first], move)) return false;
    }
    for (vm_instruction *user = first; user <= last; user++) *user = changed[user - first];
    return true;
}

static bool is_result_of(const vm_operand *operand, const vm_instruction *definition) {
    return vm_same_place(operand, &definition->operands[0]);
}

static bool replace(vm_instruction *instruction, vm_instruction replacement) {
    if (!fits(replacement)) return false;
    *instruction = replacement;
    return true;
}

/* `t = a + b; x = t` becomes `x = a + b`. */
static bool write_directly(const vm_instruction *definition, vm_instruction *move) {
    if (!move->is_move || move->size != definition->size || !is_result_of(&move->operands[1], definition)) return false;
    vm_instruction direct = *definition;
    direct.operands[0] = move->operands[0];
    return replace(move, direct);
}

/* `t = a * b; x = c + t`. The product is still rounded before it is added. */
static bool fuse_product(const vm_instruction *product, vm_instruction *sum) {
#define FAMILY(T) \
    { VM_MULTIPLY_##T, VM_ADD_##T, VM_SUBTRACT_##T, VM_ADD_PRODUCT_##T, VM_SUBTRACT_PRODUCT_##T }
    static const struct {
        vm_opcode multiply, add, subtract, add_product, subtract_product;
    } families[] = {FAMILY(I32), FAMILY(I64), FAMILY(F32), FAMILY(F64), FAMILY(VEC2), FAMILY(VEC3)};
#undef FAMILY
    for (size_t i = 0; i < CHB_COUNT(families); i++) {
        bool adds = sum->operation == families[i].add;
        if (product->operation != families[i].multiply || (!adds && sum->operation != families[i].subtract)) continue;
        int other = is_result_of(&sum->operands[2], product) ? 1 : 2;
        if (other == 2 && (!adds || !is_result_of(&sum->operands[1], product))) return false;
        vm_instruction fused = *sum;
        fused.operation = adds ? families[i].add_product : families[i].subtract_product;
        fused.commutes = product->commutes ? 2 : 0;
        fused.operands[1] = sum->operands[other];
        fused.operands[2] = product->operands[1];
        fused.operands[3] = product->operands[2];
        return replace(sum, fused);
    }
    return false;
}

/* A bool is tested where it is, without being extended first. */
static bool fuse_flag_test(const vm_instruction *extension, vm_instruction *test) {
    const vm_operand *right = &test->operands[1];
    bool if_zero = test->operation == VM_IF_EQUAL_I32;
    if (extension->operation != VM_U8_TO_I32 || (!if_zero && test->operation != VM_IF_NOT_EQUAL_I32)) return false;
    if (!is_result_of(&test->operands[0], extension) || right->mode != VM_MODE_K || (uint32_t)right->bits) return false;
    vm_instruction fused = *test;
    fused.operation = if_zero ? VM_IF_ZERO_U8 : VM_IF_NOT_ZERO_U8;
    fused.operands[0] = extension->operands[1];
    fused.operands[1] = (vm_operand){0};
    return replace(test, fused);
}

static bool fuse_returned_sum(const vm_instruction *sum, vm_instruction *leave) {
    if (sum->operation != VM_ADD_I32 || leave->operation != VM_RETURN_4) return false;
    return is_result_of(&leave->operands[0], sum) &&
           replace(leave,
                   (vm_instruction){VM_RETURN_SUM, VM_CONTROL, .operands = {sum->operands[1], sum->operands[2]}});
}

static void sink(const block *within, vm_instruction *definition) {
    vm_instruction *user = last_user(within, definition);
    if (!user) return;
    bool is_used_once = register_of(within, &definition->operands[0])->mentions == 2;
    if (forward(within, definition, user) ||
        (is_used_once && (write_directly(definition, user) || fuse_product(definition, user) ||
                          fuse_flag_test(definition, user) || fuse_returned_sum(definition, user))))
        definition->effect = VM_REMOVED;
}

/* `p = &text[i]; x = *p` */
static void fuse_byte_load(const block *within, vm_instruction *at) {
    vm_instruction *load = at + 1;
    if (at->operation != VM_STRING_AT || load == within->end || load->operands[0].mode != VM_MODE_R) return;
    const vm_register *pointer = register_of(within, &at->operands[0]), *byte = register_of(within, &load->operands[0]);
    vm_operand pointed = vm_in_memory(at->operands[0].base, 0);
    /* A whole byte variable has the rest of its slot to spare. */
    bool has_room = load->operation == VM_U8_TO_I32 || (load->operation == VM_MOVE_1 && byte->size == 1);
    if (!has_room || pointer->mentions != 2 || !vm_same_place(&load->operands[1], &pointed)) return;
    at->operation = VM_STRING_BYTE;
    at->operands[0] = load->operands[0];
    load->effect = VM_REMOVED;
}

/* A temporary that is not mentioned again need not be made zero. */
static void simplify_take(const block *within, vm_instruction *take) {
    const vm_operand *source = &take->operands[1];
    if ((take->operation != VM_TAKE_OBJECT && take->operation != VM_TAKE_STRING) || source->mode != VM_MODE_R) return;
    const vm_register *taken = register_of(within, source);
    if (!taken->is_temporary || taken->last != (uint32_t)(take - within->compiler->instructions.items)) return;
    vm_instruction move = {take->operation == VM_TAKE_OBJECT ? VM_MOVE_POINTER : VM_MOVE_STRING, VM_PURE,
                           .first_value = 1, .is_move = true, .size = taken->size};
    move.operands[0] = take->operands[0];
    move.operands[1] = *source;
    if (source->offset == 0) replace(take, move);
}

/* The operand with which a call does what `move` does, or none. */
static vm_operand as_passing(vm_loader *loader, const vm_instruction *move) {
    vm_operand source = move->operands[1];
    bool is_pointer = move->operation == VM_ADDRESS || move->operation == VM_MOVE_POINTER;
    if (vm_is_nested(&source) || (!is_pointer && move->operation != VM_MOVE_4)) return (vm_operand){0};
    if (source.mode == VM_MODE_K) source = vm_pool(loader, &source.bits, sizeof source.bits);
    source.mode = is_pointer ? VM_MODE_P : VM_MODE_W;
    source.is_address = move->operation == VM_ADDRESS;
    source.argument = move->operands[0].offset;
    return source;
}

/* Adds the operand if a shape allows it. Those of the mode P come first. */
static bool absorb(vm_instruction *call, vm_operand passing) {
    vm_instruction grown = *call;
    int position = 0;
    while (position < VM_SHAPE_SIZE && grown.operands[position].mode != VM_MODE_N) position++;
    if (position == VM_SHAPE_SIZE) return false;
    for (; position > 0 && passing.mode == VM_MODE_P && grown.operands[position - 1].mode == VM_MODE_W; position--)
        grown.operands[position] = grown.operands[position - 1];
    grown.operands[position] = passing;
    return replace(call, grown);
}

static bool writes_argument(const vm_instruction *instruction) {
    const vm_operand *result = &instruction->operands[0];
    return instruction->effect == VM_PURE && result->mode == VM_MODE_R && result->base == VM_FRAME;
}

static void absorb_arguments(const block *within, vm_instruction *call) {
    vm_instruction *first = call;
    while (first > within->start && (first[-1].effect == VM_REMOVED || writes_argument(&first[-1]))) first--;
    for (vm_instruction *move = first; move < call; move++) {
        if (move->effect == VM_REMOVED) continue;
        vm_operand passing = as_passing(within->compiler->loader, move);
        if (passing.mode != VM_MODE_N && absorb(call, passing)) move->effect = VM_REMOVED;
    }
}

static vm_opcode polling_form_of(vm_opcode operation) {
#define FORMS(T)                                          \
    case VM_IF_LESS_##T: return VM_LOOP_LESS_##T;         \
    case VM_IF_NOT_LESS_##T: return VM_LOOP_NOT_LESS_##T; \
    case VM_IF_AT_MOST_##T: return VM_LOOP_AT_MOST_##T;   \
    case VM_IF_NOT_AT_MOST_##T: return VM_LOOP_NOT_AT_MOST_##T
    switch (operation) {
        FORMS(I32);
        FORMS(U32);
    case VM_IF_NOT_EQUAL_I32: return VM_LOOP_NOT_EQUAL_I32;
    case VM_JUMP: return VM_LOOP;
    default: return VM_OPCODE_COUNT;
    }
#undef FORMS
}

/* Moves `i = i + k` into the end of its loop. */
static void absorb_step(const block *within, vm_instruction *loop) {
    const vm_operand *counter = &loop->operands[0];
    if (register_of(within, counter)->is_addressed) return;
    for (vm_instruction *step = loop; step-- > within->start;) {
        if (step->effect == VM_REMOVED) continue;
        if (count_mentions(step, counter->base)) {
            const vm_operand *operands = step->operands;
            if (step->operation != VM_ADD_I32 || operands[2].mode != VM_MODE_K ||
                !vm_same_place(&operands[0], counter) || !vm_same_place(&operands[1], counter))
                return;
            loop->words[0].bits = operands[2].bits;
            step->effect = VM_REMOVED;
            return;
        }
        if (step->effect != VM_PURE && (step->effect != VM_CHECK || !vm_is_unseen(within->compiler, counter->base)))
            return;
    }
}

/* Takes the block's last poll out of the way, if nothing after it changes what its handler releases. */
static vm_instruction *find_movable_poll(const block *within) {
    for (vm_instruction *at = within->end; at-- > within->start;) {
        if (at->operation == VM_POLL) return at;
        const vm_operand *result = &at->operands[0];
        bool writes_owner = at->effect == VM_PURE && result->mode == VM_MODE_R && register_of(within, result)->is_owner;
        if ((at->effect == VM_IMPURE && !vm_is_mark(at)) || writes_owner) break;
    }
    return NULL;
}

static bool poll_at_end(const block *within, const vm_instruction *poll) {
    vm_instruction *end = within->start;
    while (end < within->end && end->effect != VM_CONTROL) end++;
    if (end == within->end) return false;
    vm_instruction loop = *end, test = *end;
    loop.source = test.source = poll->source;
    loop.operation = polling_form_of(end->operation);
    loop.word_count = loop.operation != VM_LOOP;
    test.operands[2].mode = VM_MODE_T;
    if (loop.operation == VM_OPCODE_COUNT || !replace(end, loop)) return replace(end, test);
    if (loop.word_count) absorb_step(within, end);
    return true;
}

static void fuse_block(const block *within) {
    for (vm_instruction *at = within->start; at < within->end; at++) {
        simplify_take(within, at);
        fuse_byte_load(within, at);
    }
    vm_instruction *poll = find_movable_poll(within);
    /* For now the poll counts as a check, which other instructions may pass. */
    if (poll) poll->effect = VM_CHECK;
    for (vm_instruction *at = within->start; at < within->end; at++) {
        if (vm_is_call(at))
            absorb_arguments(within, at);
        else
            sink(within, at);
    }
    if (!poll) return;
    poll->effect = VM_REMOVED;
    if (!poll_at_end(within, poll)) poll->effect = VM_IMPURE;
}

void vm_fuse(vm_compiler *compiler) {
    vm_instruction *instructions = compiler->instructions.items;
    FOR_EACH (i, compiler->function->blocks) {
        const uint32_t *starts = &compiler->block_starts[i];
        fuse_block(&(block){compiler, instructions + starts[0], instructions + starts[1]});
    }
}
