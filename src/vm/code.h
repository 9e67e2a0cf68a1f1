/* What the interpreter runs: threaded code over frames of slots.
 *
 * An instruction is a word that says which handler runs it, then its operands, then whatever else its operation reads.
 * The stack grows downward. A frame is a vm_frame, the variables, and the arguments, which the caller left just below
 * its own frame. */
#ifndef CHERUB_VM_CODE_H
#define CHERUB_VM_CODE_H

#include "vm/shapes.h"

#include <cherub/runtime.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the interpreter reads a narrow integer from the start of a wider one"
#endif

#if defined(__GNUC__) && !defined(VM_PORTABLE_DISPATCH)
#define VM_COMPUTED_GOTO
#endif

#define VM_ALIGNMENT 16u /* of every frame */

/* An operation has the number of its first opcode, and is followed by one opcode for each of its shapes. */
typedef enum vm_opcode {
#define VARIANT(m0, m1, m2, m3, name) VM_##name##_##m0##m1##m2##m3,
#define OPERATION(name, shapes, ...) VM_##name, VM_BEFORE_##name = VM_##name - 1, shapes(VARIANT, name)
#include "vm/operations.h"
#undef OPERATION
#undef VARIANT
    VM_OPCODE_COUNT
} vm_opcode;

typedef struct vm_code vm_code;
typedef struct vm_mark vm_mark;

typedef union vm_word {
    uint64_t bits; /* a constant */
    const void *label;
    vm_opcode opcode;
    struct {
        int32_t slot; /* bytes from the frame */
        int32_t offset;
    } at;
    struct {
        int16_t slot; /* of the argument */
        uint16_t may_be_null;
        int32_t offset; /* is added to a pointer */
    } passing;
    int32_t jump; /* bytes from the start of the instruction */
    const chb_type *type;
    const chb_function *function;
    const vm_code *code;
} vm_word;

/* The last three are bases for operands, so that one mode can name any variable, global or constant. */
typedef struct vm_frame {
    const vm_word *return_to; /* the word before it has the slot, in `caller`, for the result */
    char *caller;
    char *self;
    void *globals;
    const void *constants;
} vm_frame;

typedef enum vm_failure_kind {
    VM_FAILS_ITSELF, /* the operation raised something */
    VM_FAILS_IF_NULL,
    VM_FAILS_IF_UNBOUND,
    VM_FAILS_IF_OUTSIDE,
    VM_FAILS_IF_OUTSIDE_CONSTANT
} vm_failure_kind;

/* One way in which an instruction can fail. Operands check their own pointers and bounds, and so do the work of the
 * IR's checks. When one objects, those checks are repeated in their order, to find which of them failed. */
typedef struct vm_failure {
    uint32_t start, end; /* the instruction's words */
    uint32_t handler;
    vm_failure_kind kind;
    vm_word object; /* as in the mode M */
    int32_t index;  /* a slot, or the constant */
    int32_t step;
    const chb_site *site;
    bool is_caught; /* by a `catch` of this function */
} vm_failure;

/* The instructions from `position` on come from `site`. Code that is marked has one for each instruction. */
typedef struct vm_line {
    uint32_t position;
    const chb_site *site;
} vm_line;

/* In a marked function, code from `position` on has passed `latest`, on one of the paths that lead to it. */
typedef struct vm_passage {
    uint32_t position;
    const vm_mark *latest;
} vm_passage;

typedef struct vm_program {
    const vm_code **functions; /* in the order of their addresses */
    uint32_t function_count;
    const void *constants;
    vm_word exit[2]; /* where a function returns to when C has called it */
    const chb_module *module;
    const char *folder; /* as in ir_module */
    uint64_t stamp;     /* the observer's; zero at first */
    /* One for each statement of `guest`, which is its `position`, in the order of their lines. */
    vm_mark *guest_marks;
    uint32_t guest_mark_count;
    const struct ir_guest_code *guest;
} vm_program;

struct vm_code {
    uint32_t frame_size;
    uint32_t stack_size; /* with what it passes, and with the frames of the calls that must not fail */
    int32_t fuel_cost;   /* 1 if each call of it polls */
    uint32_t result_size;
    uint32_t narrow_parameters; /* a bit for each of the first 32 that has at most four bytes */
    bool is_marked;
    uint32_t failure_count, line_count, mark_count, passage_count, word_count;
    const vm_line *lines;
    vm_mark *marks;
    const vm_passage *passages;
    const vm_failure *failures; /* in the order of their instructions */
    const chb_function *function;
    const chb_site *site; /* to blame when C cannot enter it */
    const vm_program *program;
    vm_word words[];
};

/* The first word of an instruction. */
vm_word vm_handler_word(vm_opcode opcode);

chb_invoke vm_invoke;

#endif
