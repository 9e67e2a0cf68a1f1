/* From IR to code. A function is translated into instructions over registers, these are fused, the checks are merged
 * into them, the registers get their slots, and the result is encoded. Each step takes linear time. */
#ifndef CHERUB_VM_COMPILER_H
#define CHERUB_VM_COMPILER_H

#include "ir/ir.h"
#include "vm/code.h"

#define VM_POINTER_SIZE ((uint32_t)sizeof(void *))
#define VM_MOVE_POINTER (VM_POINTER_SIZE == 8 ? VM_MOVE_8 : VM_MOVE_4)

/* These come first, then the IR's variables, then temporaries. A callee's arguments are at offsets from VM_FRAME. */
enum { VM_FRAME, VM_GLOBALS, VM_CONSTANTS, VM_FIRST_VARIABLE };

typedef struct vm_register {
    uint32_t size, alignment;
    int32_t slot;
    bool has_slot;
    bool is_owner;
    bool is_seen_by_handler; /* or by any code that can run after one */
    bool is_addressed;       /* so a pointer may reach it */
    bool is_pinned;          /* a mark names it, so it keeps its slot and all its writes */
    bool is_temporary;       /* written and read within one block, and not addressed */
    uint32_t mentions;       /* before fusing */
    uint32_t last;           /* the last instruction that mentions it */
} vm_register;

typedef struct vm_operand {
    uint8_t mode;     /* a vm_mode, but never S, which only the encoder knows */
    bool is_indirect; /* `base` holds a pointer, to which `offset` is added; otherwise the place is inside `base` */
    bool is_address;  /* P: passes the place's address, and not the pointer that is in it */
    uint32_t base;
    int32_t offset;
    uint32_t step; /* E, F: is added to the index */
    union {
        uint64_t bits; /* K */
        struct {
            uint32_t index, stride; /* E, F: a register; C: a number; D: the offset */
        };
        int32_t argument; /* P, W: its offset from VM_FRAME */
    };
} vm_operand;

typedef enum vm_effect {
    VM_REMOVED,
    VM_PURE,    /* writes its first operand, and does nothing else */
    VM_CHECK,   /* a check that has not been merged */
    VM_CONTROL, /* jumps or returns */
    VM_IMPURE
} vm_effect;

enum { VM_CALL_RESULT = VM_SHAPE_SIZE, VM_OPERAND_COUNT };

typedef struct vm_instruction {
    vm_opcode operation;
    vm_effect effect;
    uint8_t first_value; /* the operands from here on are only read, so that a copy will do */
    uint8_t commutes;    /* if not zero, this operand and the next may be swapped */
    uint8_t word_count;
    bool is_move;
    uint32_t size; /* of a pure one's result; of a call's arguments */
    vm_operand operands[VM_OPERAND_COUNT];
    vm_word words[2];
    ir_block *const *targets;
    uint32_t target_count;
    uint32_t first_check, check_count; /* in the compiler's `checks` */
    const ir_instruction *source;      /* with the site and the handler, if it may fail by itself */
    const chb_site *site;
    const vm_operand *places; /* of a mark's variables */
} vm_instruction;

typedef struct vm_check {
    vm_operand operand; /* the object that must not be null, or the element that must exist */
    const ir_instruction *source;
} vm_check;

/* A direct call, to be completed when its callee has been encoded. */
typedef struct vm_link {
    uint32_t position; /* of its two last words */
    ir_id callee;
    bool may_fail;
} vm_link;

/* What lasts while a module is loaded. */
typedef struct vm_loader {
    ir_module *module;
    vm_program *program;
    chb_arena arena;
    LIST(uint64_t) constants;
    LIST(vm_link) links;
    chb_map intrinsics; /* by `c_name` */
    int32_t zeros;      /* the offset of the longest run of them among the constants */
    uint32_t zeros_size;
    bool has_destructors;
} vm_loader;

/* What lasts while a function is compiled. */
typedef struct vm_compiler {
    vm_loader *loader;
    chb_arena *arena;
    const ir_function *function;
    LIST(vm_register) registers;
    LIST(vm_instruction) instructions;
    LIST(vm_check) checks;
    uint32_t *block_starts; /* the first instruction of each block, and then their count; a prologue may come before */
    uint32_t *parameters;   /* the register in which each arrives */
    uint32_t frame_size, passed_size;
    uint32_t stack_checks;
    const chb_site *site; /* of what is being translated */
} vm_compiler;

static inline vm_operand vm_in_register(uint32_t base) { return (vm_operand){.mode = VM_MODE_R, .base = base}; }
static inline vm_operand vm_constant(uint64_t bits) { return (vm_operand){.mode = VM_MODE_K, .bits = bits}; }
static inline vm_operand vm_in_memory(uint32_t base, int32_t offset) {
    return (vm_operand){.mode = VM_MODE_M, .is_indirect = true, .base = base, .offset = offset};
}
static inline bool vm_is_element(const vm_operand *operand) {
    return operand->mode >= VM_MODE_E && operand->mode <= VM_MODE_C;
}
/* Whether `base` and `offset` name a pointer, and the place is in what that points to. */
static inline bool vm_is_nested(const vm_operand *operand) {
    return vm_is_element(operand) || operand->mode == VM_MODE_D;
}
static inline bool vm_has_base(const vm_operand *operand) {
    return operand->mode != VM_MODE_N && operand->mode != VM_MODE_K && operand->mode != VM_MODE_T;
}
static inline bool vm_has_index(const vm_operand *operand) {
    return operand->mode == VM_MODE_E || operand->mode == VM_MODE_F;
}
static inline bool vm_mentions(const vm_operand *operand, uint32_t id) {
    return (vm_has_base(operand) && operand->base == id) || (vm_has_index(operand) && operand->index == id);
}
/* Of nested places, whether they are in the same object. */
static inline bool vm_same_start(const vm_operand *a, const vm_operand *b) {
    return a->base == b->base && a->offset == b->offset && a->is_indirect == b->is_indirect;
}
static inline bool vm_same_place(const vm_operand *a, const vm_operand *b) {
    return a->mode == b->mode && vm_has_base(a) && vm_same_start(a, b) &&
           (!vm_is_nested(a) || (a->index == b->index && a->step == b->step));
}
static inline bool vm_is_call(const vm_instruction *instruction) {
    return instruction->operation >= VM_CALL && instruction->operation <= VM_CALL_DELEGATE;
}

/* Whether it makes no difference if the register is written before a check fails, or after. */
static inline bool vm_is_unseen(const vm_compiler *compiler, uint32_t id) {
    const vm_register *written = &compiler->registers.items[id];
    return id == VM_FRAME || written->is_temporary ||
           (!written->is_seen_by_handler && !written->is_addressed && !written->is_pinned);
}

/* operands.c */
uint32_t vm_size_of(const chb_type *type);
uint32_t vm_result_size(const chb_function *function);
uint32_t vm_add_register(vm_compiler *compiler, uint32_t size, uint32_t alignment);
vm_operand vm_temporary(vm_compiler *compiler, const chb_type *type);
vm_operand vm_pointer_temporary(vm_compiler *compiler);
vm_operand vm_pool(vm_loader *loader, const void *bytes, size_t size);
vm_operand vm_zero(vm_compiler *compiler, const chb_type *type);
vm_operand vm_element(vm_operand array, const vm_operand *index, uint32_t stride);
/* These may add instructions. The second extends an integer that is narrower than `type`. */
vm_operand vm_operand_of(vm_compiler *compiler, const ir_operand *operand);
vm_operand vm_value_of(vm_compiler *compiler, const ir_operand *operand, const chb_type *type);
vm_operand vm_register_with(vm_compiler *compiler, const ir_operand *operand, const chb_type *type);
/* Appends an instruction, after the addresses of any elements that it has no shape for. */
void vm_add(vm_compiler *compiler, vm_instruction instruction);
void vm_add_unary(vm_compiler *compiler, vm_opcode operation, uint32_t size, vm_operand result, vm_operand operand);

/* moves.c */
void vm_move(vm_compiler *compiler, const chb_type *type, vm_operand to, vm_operand from);
void vm_move_pointer(vm_compiler *compiler, vm_operand to, vm_operand from);
void vm_move_address(vm_compiler *compiler, vm_operand to, vm_operand place);
void vm_move_integer(vm_compiler *compiler, const chb_type *to_type, vm_operand to, const chb_type *from_type,
                     vm_operand from);
/* What IR_MOVE does, to a place of `type`. */
void vm_transfer(vm_compiler *compiler, const chb_type *type, vm_operand to, const ir_operand *from);
void vm_translate_move(vm_compiler *compiler, const ir_instruction *instruction);

/* arithmetic.c */
void vm_translate_arithmetic(vm_compiler *compiler, const ir_instruction *instruction);
void vm_translate_conversion(vm_compiler *compiler, const ir_instruction *instruction);
void vm_translate_comparison(vm_compiler *compiler, const ir_instruction *instruction);
void vm_translate_test(vm_compiler *compiler, const ir_instruction *instruction, bool opposite, ir_block **target);

/* calls.c and intrinsics.c */
void vm_translate_call(vm_compiler *compiler, const ir_instruction *instruction);
void vm_translate_return(vm_compiler *compiler, const ir_instruction *instruction);
void vm_index_intrinsics(vm_loader *loader);
bool vm_translate_intrinsic(vm_compiler *compiler, const ir_instruction *call);

/* marks.c */
static inline bool vm_is_mark(const vm_instruction *instruction) { return instruction->operation == VM_TRAP; }
void vm_translate_mark(vm_compiler *compiler, const ir_instruction *source);
/* Lets a debugger find this frame from a destructor or hook that the instruction runs. */
void vm_note_position(vm_compiler *compiler, const ir_instruction *source);
vm_mark vm_encode_mark(const vm_compiler *compiler, const vm_instruction *instruction, uint32_t position);
/* Gives the code its passages, from the position and the first mark of each block. */
void vm_link_marks(const vm_compiler *compiler, vm_code *code, const uint32_t *positions, const uint32_t *first_marks);

/* select.c: the opcode whose shape is closest to the operands, which it may swap; VM_OPCODE_COUNT if none fits. */
vm_opcode vm_select(vm_instruction *instruction);
const uint8_t *vm_shape_of(vm_opcode opcode);

/* The steps, in order. */
void vm_translate(vm_compiler *compiler);
void vm_find_temporaries(vm_compiler *compiler);
void vm_find_what_handlers_see(vm_compiler *compiler);
void vm_fuse(vm_compiler *compiler);
void vm_merge_checks(vm_compiler *compiler);
void vm_lay_out_frame(vm_compiler *compiler);
vm_code *vm_encode(vm_compiler *compiler);

#endif
