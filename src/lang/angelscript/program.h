/* A compiled AngelScript program: its bytecode, with every name resolved to a descriptor. Binding makes it from the
 * compiler's saved stream, and lowering turns it into IR. Stubs of C declarations have been replaced by the real ones.
 */
#ifndef CHERUB_ANGELSCRIPT_PROGRAM_H
#define CHERUB_ANGELSCRIPT_PROGRAM_H

#include "ir/ir.h"
#include "lang/angelscript/opcodes.h"
#include "support/diagnostics.h"

/* A type as the compiler saw it in one place. */
typedef struct as_type {
    const chb_type *type; /* chb_any_type for `?`; chb_void_type for void and for the null handle */
    bool is_handle;
    bool is_const; /* of a handle: the object is */
    bool is_reference;
    bool is_list; /* the buffer of an initialiser list for `type` */
} as_type;

typedef enum as_direction { AS_BY_VALUE, AS_IN, AS_OUT, AS_INOUT } as_direction;

typedef struct as_parameter {
    as_type type;
    as_direction direction;
} as_parameter;

/* A method that stands for a CHB_FUNCTION_OPERATOR, and has that flag too. No IR names it. */
typedef struct as_operator {
    chb_function method;
    const chb_function *function;
    bool is_swapped;  /* the receiver is the function's second operand */
    bool is_compound; /* the result replaces the receiver */
} as_operator;

typedef enum as_callee_kind {
    AS_CALL_FUNCTION,   /* `function`. A value type's constructor is called as a method, but returns the value in C */
    AS_CALL_NOTHING,    /* the constructor of a stub whose class has no `initialise` */
    AS_CALL_ZERO,       /* derived from the value type `owner`: its default constructor, */
    AS_CALL_COPY,       /* its copy constructor, */
    AS_CALL_ASSIGN,     /* its opAssign, */
    AS_CALL_DESTROY,    /* and its destructor */
    AS_CALL_MEMBERWISE, /* the opAssign of a script class that declares none */
    AS_CALL_LIST,       /* the list factory of `result`, an array or the dictionary */
    AS_CALL_DELEGATE,   /* makes a delegate of a method and an object */
    AS_CALL_UNBOUND     /* an import */
} as_callee_kind;

/* What a call instruction names. The signature is the compiler's, and so says what lies on the stack. */
typedef struct as_callee {
    as_callee_kind kind;
    const char *name;
    /* For a virtual method, the declaration that the compiler named: CHB_FUNCTION_EVENT says that it has a slot. */
    const chb_function *function;
    const chb_type *owner; /* the receiver's type, if there is a receiver */
    /* For a template's function, the instance. For a copy of its own, the compiler names the opAssign of the template
     * itself: there is then none, and the receiver's type says it. */
    const chb_type *instance;
    bool takes_type; /* the compiler pushes OBJTYPE as the first parameter; `parameters` leaves it out */
    bool is_stub;    /* declared as script, so that the callee owns its by-value arguments */
    as_type result;
    const as_parameter *parameters;
    uint32_t parameter_count;
} as_callee;

typedef struct as_instruction {
    as_opcode op;
    int32_t a, b, c; /* its 16-bit arguments in order: mostly slots */
    int64_t value;   /* its constant; a jump's target as an instruction's index; a list element's number */
    uint32_t count;  /* SetListSize */
    bool starts_statement;
    const chb_site *site;
    as_type type;            /* ALLOC, FREE, REFCPY, RefCpyV, OBJTYPE, TYPEID, Cast, COPY, SetListType */
    const as_callee *callee; /* CALL, CALLSYS, CALLINTF, CALLBND, Thiscall1, FuncPtr, and ALLOC if it has one */
    /* ADDSi, LoadThisR, LoadRObjR, LoadVObjR; or a global. LoadRObjR on a list has none, and its element in `value`. */
    const chb_field *field;
    const chb_function *locate; /* for a global of the host's, what gives its address */
    const chb_bytes *text;      /* PGA or PshGPtr of a string constant */
} as_instruction;

/* A slot that holds an object, a handle, a value type or a list. */
typedef struct as_object_slot {
    int32_t slot;
    as_type type;
    bool is_on_heap; /* the compiler thinks that the slot holds a pointer, even to a value type */
} as_object_slot;

/* It is in scope from instruction `first` to just before `end`, the end of its block. */
typedef struct as_variable {
    const char *name;
    int32_t slot;
    as_type type;
    uint32_t first, end;
    uint32_t loop_end; /* if a `for` declares it, the end of that, which the compiler does not count as a block */
} as_variable;

/* Instructions from `first` to just before `handler` are protected. An outer range comes before those inside it. */
typedef struct as_try {
    uint32_t first, handler;
} as_try;

typedef struct as_function {
    /* Complete but for CHB_OWNED on parameters, which lowering decides. Numbers, value types and handles that the
     * script takes by reference are CHB_BY_ADDRESS; an object that it takes by reference is the object. A result is
     * CHB_OWNED if it is an object and no reference. A constructor's body is a void method, apart from its factory. */
    chb_function *descriptor;
    as_callee signature;
    const chb_site *site;
    LIST(as_instruction) instructions;
    LIST(as_object_slot) object_slots; /* in the compiler's order, which is the order of unwinding */
    LIST(as_variable) variables;       /* without the parameters */
    LIST(as_try) tries;
    uint64_t shape;  /* see ir_function */
    bool is_foreign; /* its code only stands in for what another provider supplies */
} as_function;

/* With the name of a global, the title of the function that gives it its first value. */
#define AS_INITIALISER_TITLE "the initialiser of "

typedef struct as_program {
    /* With all its descriptors and types, laid out for this machine, but no bodies and no `initialise`. Lowering may
     * add globals, for which `globals` has `spare_globals` free entries: one for each function that FuncPtr names. */
    ir_module *module;
    chb_field *globals;
    uint32_t spare_globals;
    LIST(as_function *) functions;    /* all that have bytecode: methods, factories, lambdas and initialisers too */
    LIST(as_function *) initialisers; /* of the globals, in running order */
    chb_map signatures;               /* from a delegate's chb_type to its as_callee; `function` is its `signature` */
} as_program;

/* The part of as_translate that comes before lowering. Null after reporting errors. The instructions go into
 * `code`, which nothing needs after lowering. */
struct as_job;
as_program *as_read_reply(const struct as_job *job, chb_bytes reply, chb_arena *code, chb_diagnostics *diagnostics);

/* Gives each function of the program its body in `program->module`. */
bool as_lower(as_program *program, chb_diagnostics *diagnostics);

#endif
