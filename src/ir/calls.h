/* Who calls whom in the whole program, and what a call may do. */
#ifndef CHERUB_IR_CALLS_H
#define CHERUB_IR_CALLS_H

#include "ir/passes.h"

/* A set of locations that hold references. A location is a field, a global, or the elements of one type of array, and
 * several share each bit. */
typedef uint64_t ir_locations;
#define IR_ALL_LOCATIONS UINT64_MAX

typedef struct ir_effects {
    ir_locations overwritten;
    bool runs_hooks; /* destructors, or the comparisons of a container */
} ir_effects;

/* A function, or a choice among the functions that one virtual call or delegate may run. */
typedef struct ir_node {
    ir_function *function;
    LIST(struct ir_node *) callees;
    const chb_function *only_target; /* of a choice that has one */
    ir_effects effects;              /* with those of its callees */
    uint32_t group;                  /* shared by nodes that can reach each other; a callee's is never higher */
    bool is_recursive;
    bool is_open; /* another module may add to the choice, and so call back into anything */
    bool never_fails;
    bool may_wait;
    uint32_t unchecked_calls; /* the most that one run can make between two looks at the stack and the clock */
    uint32_t visit, lowest_visit;
} ir_node;

struct ir_calls {
    ir_module *module;
    chb_arena *arena;
    ir_node *functions;    /* by their ids */
    LIST(ir_node *) order; /* callees first */
    chb_map choices;
    chb_map descendants;      /* from a class or interface to the list of classes that are one */
    chb_map delegate_targets; /* from the kinds of a signature to the choice among such functions */
    ir_locations overwritten_by_hooks;
    bool containers_copy_objects;
};

/* Also makes direct calls of the virtual ones that have one target. */
ir_calls *ir_find_calls(ir_module *module, chb_arena *arena);
/* Null for a function that is written in C. */
ir_node *ir_callee_of(ir_calls *calls, const ir_instruction *call);
/* Of a class of the module's. */
bool ir_has_no_child(const ir_calls *calls, const chb_type *type);
void ir_devirtualise(ir_calls *calls, const ir_function *function);

ir_locations ir_location_of(const ir_function *function, const ir_operand *place);
void ir_find_effects(ir_calls *calls, const ir_observed *observed);
/* What the instruction may overwrite, through callees and destructors too. */
ir_locations ir_overwritten_by(const ir_pass *pass, const ir_instruction *instruction);

#endif
