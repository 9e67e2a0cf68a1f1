/* The typed IR that every language lowers to, and that both back ends read.
 *
 * A function is a graph of blocks over typed variables. An operand is a constant or a place, such as `body.position.x`
 * or `cells[i]`, named through descriptors and never by offset. Reading or writing a place checks nothing: null checks,
 * bounds checks and reference counting are instructions of their own, so that passes can remove them. */
#ifndef CHERUB_IR_H
#define CHERUB_IR_H

#include "support/map.h"
#include "support/text.h"

#include <cherub/descriptors.h>

typedef uint32_t ir_id;
#define IR_NO_ID UINT32_MAX

/* A variable starts undefined: the finished IR writes each one before it reads it. */
typedef struct ir_variable {
    const char *name;     /* as the script wrote it, and not unique; none for a temporary */
    const chb_type *type; /* for a pointer, what it points to */
    bool is_pointer;
    bool is_owner; /* holds a reference whenever it is not zero */
    bool is_inlined;
    int32_t rank; /* an exception releases owners in the order of their ranks */
} ir_variable;

typedef enum ir_operand_kind {
    IR_NOTHING,
    /* `bits`: an integer extended to 64 bits as its type says, or the bits of a float or double; or, cut to its size,
     * those of the one number that makes up a value type such as `fixed`. */
    IR_NUMBER,
    IR_ZERO,     /* null, or the all-zero value of a value type */
    IR_TEXT,     /* the string `text`; it has an address, and needs no counting */
    IR_TYPE,     /* the descriptor `described_type` */
    IR_FUNCTION, /* the descriptor `function` */
    /* The rest are places: a root, and then the fields of `path`. */
    IR_LOCAL,   /* `variable`; of a pointer, the pointer itself */
    IR_GLOBAL,  /* the module's globals; the path starts with one of them */
    IR_MEMBER,  /* the object in `variable`; the path starts with a field of its class, or of a parent or child */
    IR_POINTED, /* what the pointer `variable` points to */
    IR_ELEMENT  /* in the array in `variable`: element `index`, a 32-bit variable, or if that is IR_NO_ID, `bits` */
} ir_operand_kind;

/* A chain of fields, last first. Only a root is ever reached through a pointer: the rest are stored in place. */
typedef struct ir_path {
    const struct ir_path *outer;
    const chb_field *field;
} ir_path;

typedef struct ir_operand {
    ir_operand_kind kind;
    bool take; /* the place gives its reference away and becomes zero */
    ir_id variable, index;
    const chb_type *type; /* of the whole operand */
    const ir_path *path;
    union {
        uint64_t bits;
        const chb_bytes *text;
        const chb_type *described_type;
        const chb_function *function;
    };
} ir_operand;

/* Below, `a` and `b` are the first two operands and `r` is the result. Operands are read before the result is written.
 *
 * An instruction works in its `type`. An integer operand or result has that type's width, 32 or 64 bits, but may differ
 * in sign or be an enum. Narrower integers and bool appear only in MOVE, CONVERT, calls and RETURN. Objects of all
 * types share one representation, so a variable may be given an object whose static type is wider than its own. */
typedef enum ir_op {
    IR_MOVE,   /* r = a, with no counting. Between integer types it wraps or extends, as a's type says; a bool is 0 or 1
                */
    IR_INIT,   /* r = a, where r holds no reference. Retains a unless it is taken */
    IR_ASSIGN, /* r = a: retains a unless it is taken, stores it, and then releases what r held */
    IR_DROP,   /* makes r zero, and then releases what it held. It never fails, and keeps a pending exception */

    /* Arithmetic means what the functions of <cherub/arithmetic.h> do. A shift's b has 32 bits. */
    IR_ADD,
    IR_SUBTRACT,
    IR_MULTIPLY,
    IR_DIVIDE, /* these three leave r alone when they fail; with no handler, b is known to be harmless */
    IR_MODULO,
    IR_POWER,
    IR_AND,
    IR_OR,
    IR_XOR,
    IR_SHIFT_LEFT,
    IR_SHIFT_RIGHT, /* copies the sign bit if `type` is signed */
    IR_NEGATE,
    IR_COMPLEMENT,
    IR_CONVERT, /* reads a as `type`, cutting an integer to that width, and converts the number to r's type */
    IR_COMPARE, /* r = a `condition` b, as a 32-bit 0 or 1. If `type` is an object, it compares addresses */

    IR_LENGTH, /* r = the 32-bit length of the array a, which is not null */
    IR_NEW,    /* r = a zeroed object of the class `type`, with one reference; null when it fails */
    IR_CAST,   /* r = a if it is a `type`, or else null; with no counting */

    IR_CHECK_NULL,  /* fails if the object a is null; with CHB_FAULT_UNBOUND if `type` is a delegate */
    IR_CHECK_INDEX, /* fails unless the 32-bit b, unsigned, is below the length of the array a, which is not null */
    IR_CHECK_STACK, /* before a call that may recurse: fails if the stack is nearly full, and then acts as POLL */
    IR_POLL,        /* counts down toward the time-out, and fails when it has come */
    IR_KEEP,        /* does nothing, but its operands are alive up to here; the passes remove it */
    /* A statement starts, and does nothing. The operands are the variables that `mark` describes: a debugger may read
     * them, and change those that are not CHB_READ_ONLY. Only the interpreter accepts it. */
    IR_MARK,

    /* There is one operand for each parameter of `callee`: a place or IR_TEXT where the parameter is CHB_BY_ADDRESS,
     * one that is taken, or IR_ZERO, where it is CHB_OWNED, and otherwise anything that MOVE could copy to it. The
     * result is nothing, or a whole variable that holds no reference: of the callee's type, sign and enums aside, or a
     * pointer if the result is CHB_BY_ADDRESS. It is written even when the call fails. For a template's function,
     * `type` is the instance. */
    IR_CALL,
    IR_CALL_VIRTUAL,  /* runs the override of `callee` for the object a, which is not null */
    IR_CALL_DELEGATE, /* `callee` is the signature; one more operand, the last, is the delegate, which is not null */

    /* Each block ends with one of these. */
    IR_JUMP,
    IR_BRANCH, /* to target 0 if a `condition` b, as in COMPARE, or else to target 1 */
    IR_SWITCH, /* to target a, if that 32-bit number, unsigned, is below the last target's, or else to the last */
    IR_CATCH,  /* if chb_catch ends the pending exception, to target 0, or else to target 1 */
    IR_RETURN, /* a, if any: a place if the result is CHB_BY_ADDRESS; taken, or IR_ZERO, if the caller will own it */
    IR_UNWIND  /* returns zero, with the exception still pending */
} ir_op;

/* Each odd one is the exact opposite of the one before it, also for NaN. */
typedef enum ir_condition { IR_EQUAL, IR_NOT_EQUAL, IR_LESS, IR_NOT_LESS, IR_AT_MOST, IR_NOT_AT_MOST } ir_condition;

/* More than any function that a provider accepts can need. */
enum { IR_MAX_OPERANDS = 256 };

typedef struct ir_block ir_block;

enum {
    IR_MARK_LINE = 1 << 0,      /* a breakpoint or a step stops here */
    IR_MARK_ENTRY = 1 << 1,     /* each call of the function passes here once */
    IR_MARK_ONLY_HOLDS = 1 << 2 /* no statement: it keeps its operands alive */
};

/* More flags of a mark's variables. */
enum {
    IR_SPARE = 1 << 27,    /* in a coroutine's frame: it has a value only if the frame's last field is not zero */
    IR_LENT = 1 << 28,     /* a parameter that counts on its caller to keep its object alive */
    IR_DISSOLVED = 1 << 29 /* its object has been replaced by its fields, which are the variables that follow */
};

typedef struct ir_mark {
    uint32_t flags;
    const chb_parameter *variables; /* as the script declared them */
} ir_mark;

typedef struct ir_instruction {
    ir_op op;
    ir_condition condition;
    uint32_t operand_count, target_count;
    const chb_type *type;
    ir_operand result;
    ir_operand *operands;
    ir_block **targets;
    const chb_function *callee;
    const ir_mark *mark;
    const char *name; /* of the script's variable that the result is; the passes move it to the variable */
    const chb_site *site;
    /* Set exactly if the instruction can fail. When it does, it calls chb_trace with `site` and goes here. */
    ir_block *handler;
} ir_instruction;

struct ir_block {
    ir_id id; /* its place in the function's list */
    bool is_cold;
    LIST(ir_instruction) instructions;
    /* Of a `catch`, for the first pass: the owners that were in scope before its `try`. It releases all others. */
    LIST(ir_id) kept;
};

typedef struct ir_function {
    chb_function *descriptor; /* the back end fills in `invoke`, `entry` and `code` */
    const chb_site *site;     /* its first line */
    /* The first are the parameters, in order: a pointer for each that is CHB_BY_ADDRESS. A value type that is passed by
     * value is a lent copy, which the function only reads. */
    LIST(ir_variable) variables;
    LIST(ir_block *) blocks; /* the entry first, then in the order in which to lay them out */
    ir_id id;                /* its place in the module's list */
    /* A hash of the words of its source, without its constants and inner functions. A coroutine that waits in it goes
     * on while that stays the same. It does not come from the IR, so that a save outlasts a change to a pass. */
    uint64_t shape;
    bool has_tags; /* much of its code tests and copies tags, and goes once it has been inlined */
} ir_function;

/* A place to stop in code that another virtual machine runs. */
typedef struct ir_guest_statement {
    chb_site site;
    uint32_t flags;         /* IR_MARK_LINE, and perhaps IR_MARK_ENTRY */
    uint32_t last_line;     /* of the statement, without any block of its own */
    uint32_t function_line; /* where its function starts; zero at a file's top level */
} ir_guest_statement;

/* What a debugger must know of such code. */
typedef struct ir_guest_code {
    LIST(ir_guest_statement) statements;
    LIST(const char *) globals; /* the names that it assigns */
} ir_guest_code;

/* One whole program: no other module can extend its classes or implement its interfaces. */
typedef struct ir_module {
    chb_arena *arena; /* holds the IR and the descriptors */
    chb_module *descriptor;
    const chb_module *const *imports; /* the modules whose declarations it may use */
    uint32_t import_count;
    /* Every type that it defines: its classes, parents first, its enums, interfaces and delegates, and the instances of
     * templates that it uses. Each has a null `symbol`, as each of its functions does. */
    LIST(chb_type *) types;
    LIST(ir_function *) functions;
    chb_map bodies;      /* from a descriptor to its ir_function */
    bool is_marked;      /* its statements have IR_MARK */
    const char *folder;  /* where the relative paths of its sites start; default: the working directory */
    ir_guest_code guest; /* if it is marked */
} ir_module;

/* Null for a function that is written in C, abstract, or only a signature. */
static inline ir_function *ir_body_of(const ir_module *module, const chb_function *function) {
    return chb_map_get_pointer(&module->bodies, function);
}

static inline bool ir_is_place(const ir_operand *operand) { return operand->kind >= IR_LOCAL; }
static inline bool ir_is_variable(const ir_operand *operand) { return operand->kind == IR_LOCAL && !operand->path; }
static inline bool ir_is_call(const ir_instruction *instruction) {
    return instruction->op >= IR_CALL && instruction->op <= IR_CALL_DELEGATE;
}
static inline ir_instruction *ir_terminator(const ir_block *block) {
    return &block->instructions.items[block->instructions.count - 1];
}

#define IR_EACH_BLOCK(block, function)                             \
    for (ir_block **block##_at = (function)->blocks.items, *block; \
         block##_at < (function)->blocks.items + (function)->blocks.count && (block = *block##_at); block##_at++)

#define IR_EACH_INSTRUCTION(instruction, block)                     \
    for (ir_instruction *instruction = (block)->instructions.items; \
         instruction < (block)->instructions.items + (block)->instructions.count; instruction++)

typedef struct ir_options {
    bool is_interpreted; /* otherwise the IR is shaped for a C compiler */
} ir_options;

/* Runs the passes. A back end accepts only a module that has been through them. */
void ir_finish(ir_module *module, const ir_options *options);

/* Null if the function keeps the rules of this file, or else the first rule that it breaks. */
const char *ir_verify(const ir_function *function, chb_arena *arena);

void ir_print(const ir_function *function, chb_text *text);

#endif
