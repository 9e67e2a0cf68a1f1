/* Lowering runs a function's bytecode symbolically. The stack and registers of AngelScript's machine exist only here,
 * as descriptions of what they would hold, and an instruction of IR is made when such a description is used. */
#ifndef CHERUB_ANGELSCRIPT_LOWER_H
#define CHERUB_ANGELSCRIPT_LOWER_H

#include "ir/build.h"
#include "ir/observed.h"
#include "lang/angelscript/program.h"

/* The bytecode does not say whether a constant or a copy is an integer or a real number. Such a store is made for both,
 * and the passes remove the one that nothing reads. */
typedef enum number_class { CLASS_INT32, CLASS_FLOAT, CLASS_INT64, CLASS_DOUBLE, CLASS_COUNT } number_class;

typedef struct slot {
    ir_id variable; /* of an object, value type or pointer; none in a slot of numbers */
    ir_id numbers[CLASS_COUNT];
    LIST(const as_variable *) names;
    struct open_list *list; /* the entries of a dictionary's initialiser list */

    /* What `known_in` has stored here so far: a number of class `known`, or the constant `bits`. */
    const ir_block *known_in;
    number_class known;
    bool is_constant, is_unwritten;
    uint64_t bits;
} slot;

typedef enum entry_kind {
    ENTRY_NOTHING,
    ENTRY_BITS,            /* an untyped constant, in `operand.bits` */
    ENTRY_NUMBER,          /* the number in `slot` */
    ENTRY_NUMBER_ADDRESS,  /* the address of that number */
    ENTRY_VALUE,           /* `operand`: a variable that holds a number or an object, or null */
    ENTRY_PLACE,           /* the address of `operand` */
    ENTRY_POINTER_ADDRESS, /* the address of a pointer to `operand` */
    ENTRY_GIVEN,           /* the variable `operand`, which the callee is meant to own */
    ENTRY_SLOT,            /* a placeholder for `slot`, which a later instruction fills in */
    ENTRY_CONSTANT         /* the type or function that `source` names */
} entry_kind;

typedef struct entry {
    entry_kind kind;
    bool is_wide;   /* takes two places on the stack */
    bool is_stable; /* no later instruction can change what it refers to */
    bool is_copy;   /* it stands for a returned address that had to wait, so a change to it would be lost */
    slot *slot;
    const as_instruction *source;
    ir_operand operand;
} entry;

typedef struct postponed_drop {
    ir_id variable;
    bool only_keeps; /* the variable owns nothing yet, or has its own release */
    const struct postponed_drop *earlier;
} postponed_drop;

typedef struct machine {
    LIST(entry) stack;
    entry value;  /* the value register */
    ir_id object; /* the object register: an owner, or none for null */
    /* Releases that wait until a reference that a function returned has been used. */
    const postponed_drop *postponed;
} machine;

/* Paths that reach an instruction with different addresses in hand, as after `(c ? a : b)`, each get their own block.
 * They join again as soon as their machines agree. */
typedef struct version {
    machine machine;
    ir_block *block;
    struct version *next;
} version;

typedef struct landmark {
    version *versions;
    ir_block *handler;
    LIST(const as_variable *) declared; /* the number variables that start here */
    bool is_label, is_loop, reads_register;
    bool follows_other_line; /* some jump comes from one */
} landmark;

typedef struct program_lowering {
    as_program *program;
    chb_diagnostics *diagnostics;
    chb_arena *arena;
    ir_observed observed;
    const chb_function *read_character;           /* the const opIndex of string */
    chb_map parents;                              /* the classes that some class extends */
    chb_map guards;                               /* from an interface to the guard_list of its implementers */
    chb_map wrappers;                             /* from a function written in C to its script function */
    chb_map function_handles;                     /* from a function to the global that holds its delegate */
    LIST(const chb_function *) handled_functions; /* in the order of those globals */
} program_lowering;

typedef LIST(const chb_function *) guard_list;

/* An address that a getter with the attribute Validated has returned. */
typedef struct validated_address {
    const chb_function *setter;
    ir_operand receiver, place, before;
} validated_address;

typedef struct lowering {
    program_lowering *whole;
    const as_function *source;
    ir_function *function;
    chb_arena *arena; /* lasts for this function only */
    bool failed;

    LIST(slot *) locals;
    LIST(slot *) parameters; /* slots 0, -1, -2 and so on */
    ir_id result;            /* of a function that returns an object or a value type */
    landmark *landmarks;
    ir_block **catches; /* one for each try */
    uint32_t version_count;

    uint32_t at;
    ir_block *block; /* none after a terminator */
    machine machine;
    chb_map constant_pointers; /* the set of the variables that got the address of something read-only */
    LIST(slot *) unwritten;
    chb_map validated;                /* from a pointer variable to its validated_address */
    const validated_address *written; /* one that the current instruction has written through */
    /* Versions of one instruction share their temporaries, so that their machines can come to agree. */
    bool is_versioned;
    uint32_t temporaries_here;
    chb_map shared_temporaries;
} lowering;

static inline const as_instruction *as_current(const lowering *l) { return &l->source->instructions.items[l->at]; }
static inline entry as_entry(entry_kind kind, ir_operand operand) { return (entry){.kind = kind, .operand = operand}; }
static inline bool as_returns_on_stack(const as_callee *callee) {
    return callee->result.type->kind == CHB_KIND_VALUE && !callee->result.is_reference;
}
static inline bool as_is_wide(const as_type *type) {
    return !type->is_reference && chb_type_is_number(type->type) && type->type->size == 8;
}

/* machine.c: the stack, the slots, and making instructions. */
void as_refuse(lowering *l, const char *reason);
/* The same for a mistake of the script's. */
void as_report(lowering *l, const char *message);
slot *as_new_slot(lowering *l);
slot *as_slot(lowering *l, int32_t number);
ir_operand as_temporary(lowering *l, const chb_type *type, bool is_owner);
ir_instruction *as_emit(lowering *l, ir_instruction instruction);
ir_instruction *as_emit_failing(lowering *l, ir_instruction instruction);
const as_variable *as_variable_in(const lowering *l, const slot *named);
void as_push(lowering *l, entry pushed);
entry as_pop(lowering *l);
entry *as_peek(lowering *l, int32_t offset);
/* Copies out whatever the machine still needs of a variable that is about to change. */
void as_before_write(lowering *l, ir_id variable);
/* These two go around anything that may run script code or move the contents of a container. */
void as_before_barrier(lowering *l);
void as_after_barrier(lowering *l);
bool as_holds_returned_address(const lowering *l, const entry *held);
void as_stabilise(lowering *l);
void as_postpone(lowering *l, ir_id variable, bool only_keeps);
void as_release_postponed(lowering *l, bool at_once);

/* numbers.c */
bool as_lower_number(lowering *l);
/* An operand of exactly this width that holds the entry's number. */
ir_operand as_number_of(lowering *l, const entry *number, const chb_type *type);
ir_operand as_read_number(lowering *l, slot *from, const chb_type *type);
void as_store_number(lowering *l, slot *to, ir_operand number);
void as_bind_parameter(lowering *l, slot *holder, ir_id parameter);
void as_flush_constants(lowering *l);
/* The variable that holds the slot's number, which may be changed from outside. */
ir_operand as_expose_number(lowering *l, slot *holder, const chb_type *type);
void as_detach_number(lowering *l, entry *number);

/* objects.c */
bool as_lower_object(lowering *l);
/* The place of the global that the current instruction names. */
entry as_global(lowering *l);
entry as_content_of(lowering *l, slot *holder);
ir_operand as_object_of(lowering *l, const entry *object, const chb_type *expected);
ir_operand as_object_in(lowering *l, slot *holder);
void as_check_null(lowering *l, ir_operand object, const chb_type *type);
/* `is_new` says that the compiler takes the place to be empty. */
void as_store(lowering *l, ir_operand place, ir_operand source, bool is_new);
void as_drop(lowering *l, ir_operand place);

/* calls.c */
bool as_lower_call(lowering *l);
ir_operand as_call_primitive(lowering *l, const chb_function *primitive, const chb_type *result_type,
                             const ir_operand *arguments);
ir_operand as_type_flags(const as_type *type);

/* builtins.c: the calls that are not calls in the IR. They take their arguments off the stack. */
bool as_lower_builtin(lowering *l, const as_callee *callee, const entry *receiver);
void as_guard(lowering *l, ir_operand object, const chb_type *type);

/* validation.c: what a script writes through a Validated getter's result goes to the property's setter. */
void as_watch_address(lowering *l, const chb_function *getter, ir_operand receiver, ir_operand pointer);
void as_note_writes(lowering *l, const ir_instruction *instruction);
void as_validate_write(lowering *l);

/* lists.c */
bool as_lower_list(lowering *l);
entry as_list_element(lowering *l, slot *list, int64_t number);
void as_finish_list(lowering *l, const chb_type *type);

/* control.c */
bool as_lower_control(lowering *l);
void as_lower_comparison(lowering *l, const chb_type *type, ir_operand a, ir_operand b);
void as_open_block(lowering *l, ir_block *block);
/* Goes on in a block that runs only if the object is not null. Returns the block, not yet opened, that follows it. */
ir_block *as_branch_around(lowering *l, ir_operand object);
/* The same, if it is not `other`. */
ir_block *as_branch_unless_same(lowering *l, ir_operand object, ir_operand other);
void as_lower_body(lowering *l);

/* marks.c: these do nothing unless the module is to be marked. */
void as_mark_entry(lowering *l);
void as_mark_statement(lowering *l);

/* function.c */
bool as_lower_function(program_lowering *whole, const as_function *source, chb_arena *scratch);

/* defaults.c */
void as_fold_defaults(lowering *l);

/* delegates.c */
const chb_function *as_delegate_target(lowering *l, const as_callee *callee, const chb_type *delegate);
ir_operand as_function_handle(lowering *l, const as_callee *callee, const chb_type *delegate);

/* in_out.c */

/* A copy that C gets in place of an argument, and that is stored there after the call. */
typedef struct as_change {
    entry argument;
    const chb_type *type; /* the argument's */
    ir_operand copy;
} as_change;

typedef LIST(as_change) as_changes;

/* `is_exposed` says that the callee could free or move the argument's place. */
ir_operand as_pass_in_out(lowering *l, as_changes *changes, const chb_function *callee, uint32_t index,
                          const entry *argument, const chb_type *actual, bool is_exposed);
void as_before_changes(lowering *l, as_changes changes);
void as_after_changes(lowering *l, as_changes changes);

#endif
