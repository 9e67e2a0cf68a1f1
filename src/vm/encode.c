/* The last step: words, and the table of what can fail. */
#include "vm/compiler.h"
#include "vm/inspect.h"

#include <assert.h>

typedef struct jump {
    uint32_t instruction, position;
    ir_id target;
} jump;

typedef struct encoder {
    vm_compiler *compiler;
    LIST(vm_word) words;
    LIST(jump) jumps;
    LIST(vm_failure) failures; /* until the end, with blocks as their handlers */
    LIST(vm_line) lines;
    LIST(vm_mark) marks;
    uint32_t *positions, *first_marks; /* of each block */
    bool lacks_instruction;            /* for a trap to replace */
} encoder;

static void add_word(encoder *out, vm_word word) { APPEND(out->compiler->arena, out->words, word); }

static vm_word pair(int32_t first, int32_t second) { return (vm_word){.at = {first, second}}; }

static int32_t slot_of(const encoder *out, uint32_t id) { return out->compiler->registers.items[id].slot; }

static vm_word memory_word(const encoder *out, vm_operand operand) {
    if (operand.mode == VM_MODE_K) operand = vm_pool(out->compiler->loader, &operand.bits, sizeof operand.bits);
    if (operand.is_indirect) return pair(slot_of(out, operand.base), operand.offset);
    return pair(offsetof(vm_frame, self), slot_of(out, operand.base) + operand.offset);
}

static int32_t index_of(const encoder *out, const vm_operand *element) {
    return vm_has_index(element) ? slot_of(out, element->index) : (int32_t)element->index;
}

static bool checks_for_null(const encoder *out, const vm_instruction *instruction, const vm_operand *pointer) {
    for (uint32_t i = 0; i < instruction->check_count; i++) {
        const vm_operand *checked = &out->compiler->checks.items[instruction->first_check + i].operand;
        if (!vm_is_element(checked) && vm_same_start(checked, pointer)) return true;
    }
    return false;
}

/* An address is passed as the pointer that an operand of the mode M would start from, plus its offset. */
static void encode_passing(encoder *out, const vm_instruction *call, vm_operand source) {
    vm_word passing = {.passing.slot = (int16_t)source.argument};
    if (source.is_address) {
        passing.passing.offset = memory_word(out, source).at.offset;
        vm_operand self = {.mode = VM_MODE_R, .base = VM_FRAME, .offset = offsetof(vm_frame, self)};
        source = source.is_indirect ? vm_in_register(source.base) : self;
    }
    passing.passing.may_be_null = !checks_for_null(out, call, &source);
    add_word(out, memory_word(out, source));
    add_word(out, passing);
}

static void encode_operand(encoder *out, const vm_instruction *instruction, const vm_operand *operand, vm_mode mode) {
    int32_t step = (int32_t)operand->step;
    switch (mode) {
    case VM_MODE_N:
    case VM_MODE_S:
    case VM_MODE_T: return;
    case VM_MODE_P:
    case VM_MODE_W: encode_passing(out, instruction, *operand); return;
    case VM_MODE_K: add_word(out, (vm_word){.bits = operand->bits}); return;
    case VM_MODE_R:
    case VM_MODE_E: add_word(out, pair(slot_of(out, operand->base) + operand->offset, step)); break;
    default: add_word(out, memory_word(out, *operand)); break;
    }
    if (vm_is_element(operand)) add_word(out, pair(index_of(out, operand), (int32_t)operand->stride));
    if (mode == VM_MODE_F) add_word(out, pair(0, step));
    if (mode == VM_MODE_D) add_word(out, pair(0, (int32_t)operand->index));
}

static void end_call(encoder *out, const vm_instruction *call) {
    vm_loader *loader = out->compiler->loader;
    const vm_operand *result = &call->operands[VM_CALL_RESULT];
    add_word(out, pair(slot_of(out, result->base), (int32_t)call->size));
    if (call->operation != VM_CALL) return;
    ir_id callee = ir_body_of(loader->module, call->source->callee)->id;
    APPEND(&loader->arena, loader->links, (vm_link){out->words.count - 2, callee, call->source->handler != NULL});
}

static vm_failure_kind kind_of(const vm_check *check) {
    const chb_type *type = check->source->type;
    if (vm_is_element(&check->operand))
        return vm_has_index(&check->operand) ? VM_FAILS_IF_OUTSIDE : VM_FAILS_IF_OUTSIDE_CONSTANT;
    return type && type->kind == CHB_KIND_DELEGATE ? VM_FAILS_IF_UNBOUND : VM_FAILS_IF_NULL;
}

static vm_failure *add_failure(encoder *out, uint32_t start, const ir_instruction *source) {
    APPEND(out->compiler->arena, out->failures,
           (vm_failure){start, out->words.count, source->handler->id, VM_FAILS_ITSELF, .site = source->site,
                        .is_caught = ir_terminator(source->handler)->op == IR_CATCH});
    return &out->failures.items[out->failures.count - 1];
}

static void list_failures(encoder *out, const vm_instruction *instruction, uint32_t start) {
    for (uint32_t i = 0; i < instruction->check_count; i++) {
        const vm_check *check = &out->compiler->checks.items[instruction->first_check + i];
        vm_failure *failure = add_failure(out, start, check->source);
        failure->kind = kind_of(check);
        failure->object = memory_word(out, check->operand);
        failure->index = index_of(out, &check->operand);
        failure->step = (int32_t)check->operand.step;
    }
    if (instruction->effect != VM_CHECK && instruction->source && instruction->source->handler)
        add_failure(out, start, instruction->source);
}

static void encode_instruction(encoder *out, vm_instruction *instruction) {
    uint32_t start = out->words.count;
    if (vm_is_mark(instruction)) {
        APPEND(out->compiler->arena, out->marks, vm_encode_mark(out->compiler, instruction, start));
        out->lacks_instruction |= instruction->effect != VM_REMOVED;
        return;
    }
    if (instruction->effect == VM_REMOVED) return;
    out->lacks_instruction = false;
    const chb_site *last = out->lines.count ? out->lines.items[out->lines.count - 1].site : NULL;
    const chb_site *site = instruction->site ? instruction->site : last;
    if (site && (site != last || out->compiler->loader->module->is_marked))
        APPEND(out->compiler->arena, out->lines, (vm_line){start, site});
    vm_opcode opcode = vm_select(instruction);
    assert(opcode != VM_OPCODE_COUNT);
    add_word(out, vm_handler_word(opcode));
    for (int i = 0; i < VM_SHAPE_SIZE; i++)
        encode_operand(out, instruction, &instruction->operands[i], vm_shape_of(opcode)[i]);
    for (uint32_t i = 0; i < instruction->word_count; i++) add_word(out, instruction->words[i]);
    for (uint32_t i = 0; i < instruction->target_count; i++) {
        APPEND(out->compiler->arena, out->jumps, (jump){start, out->words.count, instruction->targets[i]->id});
        add_word(out, (vm_word){0});
    }
    if (vm_is_call(instruction)) end_call(out, instruction);
    list_failures(out, instruction, start);
}

/* A trap at the end of a block must not catch those who jump to the next. */
static void end_block(encoder *out) {
    if (!out->lacks_instruction) return;
    add_word(out, vm_handler_word(VM_JUMP));
    add_word(out, (vm_word){.jump = 2 * sizeof(vm_word)});
    out->lacks_instruction = false;
}

static void encode_blocks(encoder *out) {
    vm_compiler *compiler = out->compiler;
    uint32_t *positions = out->positions = NEW_ARRAY(compiler->arena, uint32_t, compiler->function->blocks.count);
    out->first_marks = NEW_ARRAY(compiler->arena, uint32_t, compiler->function->blocks.count + 1);
    uint32_t block = 0;
    FOR_EACH (at, compiler->instructions) {
        if (compiler->block_starts[block] == at) end_block(out);
        for (; compiler->block_starts[block] == at; block++) {
            positions[block] = out->words.count;
            out->first_marks[block] = out->marks.count;
        }
        encode_instruction(out, &compiler->instructions.items[at]);
    }
    out->first_marks[block] = out->marks.count;
    FOR_EACH (i, out->jumps) {
        const jump *from = &out->jumps.items[i];
        int32_t distance = (int32_t)positions[from->target] - (int32_t)from->instruction;
        out->words.items[from->position].jump = distance * (int32_t)sizeof(vm_word);
    }
    FOR_EACH (i, out->failures) out->failures.items[i].handler = positions[out->failures.items[i].handler];
}

static uint32_t narrow_parameters_of(const vm_compiler *compiler) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < compiler->function->descriptor->parameter_count && i < 32; i++)
        bits |= (uint32_t)(compiler->registers.items[compiler->parameters[i]].size <= 4) << i;
    return bits;
}

vm_code *vm_encode(vm_compiler *compiler) {
    encoder out = {.compiler = compiler};
    encode_blocks(&out);

    chb_arena *arena = compiler->loader->module->arena;
    const chb_function *function = compiler->function->descriptor;
    vm_code *code = chb_arena_allocate(arena, sizeof *code + out.words.count * sizeof(vm_word));
    *code = (vm_code){
        .frame_size = compiler->frame_size,
        .stack_size = compiler->frame_size + compiler->passed_size + VM_ALIGNMENT,
        .fuel_cost = compiler->stack_checks > 0,
        .result_size = vm_result_size(function),
        .narrow_parameters = narrow_parameters_of(compiler),
        .is_marked = compiler->loader->module->is_marked,
        .failure_count = out.failures.count,
        .line_count = out.lines.count,
        .mark_count = out.marks.count,
        .word_count = out.words.count,
        .function = function,
        .site = compiler->function->site,
        .program = compiler->loader->program,
    };
    FOR_EACH (i, out.words) code->words[i] = out.words.items[i];
    if (out.failures.count)
        code->failures = chb_arena_copy(arena, out.failures.items, out.failures.count * sizeof(vm_failure));
    if (out.lines.count) code->lines = chb_arena_copy(arena, out.lines.items, out.lines.count * sizeof(vm_line));
    code->marks = NEW_ARRAY(arena, vm_mark, out.marks.count);
    FOR_EACH (i, out.marks) {
        code->marks[i] = out.marks.items[i];
        code->marks[i].original = code->words[code->marks[i].position];
    }
    if (code->mark_count) vm_link_marks(compiler, code, out.positions, out.first_marks);
    return code;
}
