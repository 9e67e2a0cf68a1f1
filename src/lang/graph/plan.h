/* How a graph becomes structured code.
 *
 * A *step* is an execution input that is reached. A *routine* is a method: one starts at each event, after each wait,
 * and at each step that several reach. A *region* is a thread within it, such as a loop's body, which ends where its
 * wires end. Where a region's wires join, the step starts a *block*, which the others jump to. So each is written once.
 *
 * A *slot* keeps a value. It is a local where that gives the same result, and otherwise a private field. */
#ifndef CHERUB_GRAPH_PLAN_H
#define CHERUB_GRAPH_PLAN_H

#include "lang/graph/model.h"

typedef LIST(graph_step *) graph_steps;

struct graph_step {
    graph_node *node;
    graph_pin *input;   /* null for an event or an entry, and for an output that starts later */
    graph_pins outputs; /* those with a link that it leads to at once */
    graph_pins sources; /* the outputs that lead to it */
    uint32_t order;     /* a step comes before those that it leads to, except along a wire that loops back */
    uint32_t depth;     /* of braces */
    graph_step *routine, *region, *block; /* their first steps */
    bool is_shared;                       /* it starts a routine, since several regions lead to it */
    bool is_join, is_loop;                /* it starts a block; and one that a later step leads back to */
    LIST(graph_slot *) slots;             /* that its routine declares at its top */
    graph_steps joins;                    /* of a region's first step, in order */
    uint32_t run;                         /* how many steps of its block precede it */
    /* Of a block: whether its region can end in it, and the order of the last block that it leads to. */
    bool may_end;
    uint32_t farthest;
    bool is_certain;       /* of a block: every way leads to it, so it needs no test */
    graph_step *dominator; /* the nearest that is on every way to it */
    uint32_t first, size;  /* the numbers of the steps that it dominates */
    const char *name;      /* of its routine's method */
    const char *selector;  /* of its region's variable, which says what block is next */
    uint32_t number;       /* of its block */
};

/* All who read a value. A pointer is GRAPH_SEVERAL where they differ. */
typedef struct graph_readers {
    const void *evaluator; /* a step, or a pure node that has a method; null if there is no reader */
    const void *routine, *block;
    uint32_t first, last; /* among the numbers of the steps */
} graph_readers;

typedef enum graph_storage { GRAPH_WHERE_SET, GRAPH_AT_TOP, GRAPH_IN_FIELD } graph_storage;

struct graph_slot {
    const char *wish, *name; /* the second is unique */
    const chb_type *type;
    const char *initial;   /* default: zero */
    const char *parameter; /* the one that gives it its value, or takes its value out */
    bool is_const;
    bool owns; /* its object is its own, and setting it copies */
    graph_storage storage;
    graph_readers readers;
    graph_node *node; /* may be null */
    bool is_in_scope;
};

typedef struct graph_node_plan {
    graph_step *step;      /* its first */
    graph_readers readers; /* of a pure node */
    uint32_t cost;
    bool is_place; /* something is changed through it */
    /* A large pure node that several read has a method, and remembers in which evaluation that last ran. */
    graph_slot *stamp;
    const char *method;
} graph_node_plan;

typedef struct graph_plan {
    graph_steps steps;  /* in order */
    graph_steps starts; /* the events, and then what starts later */
    LIST(graph_slot *) slots;
    /* A function that has several methods keeps its variables in fields, and puts those back when it returns. */
    bool is_spread;
    graph_slot *has_returned;
    bool is_reentrant; /* a wire leads back to a shared routine, which may then run within itself */
    /* Where shared routines lead round in a loop, each names the next here in place of calling it, and one method,
     * the relay, calls them in turn. */
    graph_slot *baton;
    const char *relay;
} graph_plan;

/* Whether nothing is left of a shared routine once it has followed the output. */
static inline bool graph_ends_shared_routine(const graph_pin *output) {
    return output->flow == GRAPH_GOES_ON && output->step->region->is_shared;
}

/* steps.c: for a body whose links are made. */
void graph_plan_steps(graph_class *graph, graph_body *body);
/* slots.c */
graph_slot *graph_new_slot(graph_class *graph, const char *wish, const chb_type *type);
void graph_plan_slots(graph_class *graph, graph_body *body);

#endif
