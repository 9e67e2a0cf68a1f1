/* A graph class as the provider and the editor see it. schemas/graph.schema.json describes the JSON that it points
 * into. */
#ifndef CHERUB_GRAPH_MODEL_H
#define CHERUB_GRAPH_MODEL_H

#include "lang/graph/library.h"
#include "state/json.h"

typedef struct graph_node graph_node;
typedef struct graph_body graph_body;
typedef struct graph_pin graph_pin;
typedef struct graph_slot graph_slot;
typedef struct graph_step graph_step;
typedef struct graph_writer graph_writer;

typedef struct graph_fault {
    chb_severity severity;
    chb_location location;
    const char *message;
    const char *pin;         /* of a node's fault; may be null */
    const char *declaration; /* of another, as "variables/speed"; null for the class itself */
    bool matters_only_if_run;
} graph_fault;

typedef LIST(graph_fault) graph_faults;

/* What follows an execution output. */
typedef enum graph_flow {
    GRAPH_GOES_ON,     /* it is the last that the node does */
    GRAPH_COMES_BACK,  /* the node goes on when it ends, as after a loop's body */
    GRAPH_STARTS_LATER /* in a call of its own */
} graph_flow;

struct graph_pin {
    const char *name;
    graph_node *node;
    const chb_type *type; /* null for execution; chb_any_type while only a link could tell */
    bool is_output, is_const;
    bool is_missing;         /* only the file has it */
    bool is_required;        /* it has no value without a link */
    bool is_changed;         /* the node changes the value in its place */
    bool is_lazy;            /* the node has it worked out when it needs it */
    bool is_constant;        /* it cannot be linked */
    bool is_unset;           /* it has neither a link nor a value */
    const char *wants;       /* of an input that has refused the type of its link: what it takes, as "an array" */
    bool is_read;            /* of a data output: by a node that runs */
    const chb_type *extends; /* of a ClassRef: what its class must be or extend. May be null */
    graph_flow flow;
    graph_pin *link;   /* of a data input, its source; of an execution output, its target */
    graph_pin *reader; /* of a data input: the execution input that uses it. Default: the first */
    /* AngelScript for an input that has no link, or for an output that needs no variable. */
    const char *text;
    graph_slot *slot; /* of any other data output */
    graph_step *step; /* of an execution pin that is reached: its own, or the one that leads to it */
};

typedef LIST(graph_pin *) graph_pins;

typedef enum graph_style { GRAPH_EVENT, GRAPH_FLOW, GRAPH_CALL, GRAPH_PURE, GRAPH_VARIABLE, GRAPH_LATENT } graph_style;

typedef struct graph_kind {
    const char *name, *title, *tooltip;
    graph_style style;
    const char *settings; /* the keys that a user may edit, with spaces between */
    /* Adds the pins. It may ask for the types that its inputs are linked to. */
    void (*resolve)(graph_node *node);
    /* Writes what happens at an execution input, or for a pure node at none. Gives the output to go on from, if any. */
    const graph_pin *(*write)(graph_writer *writer, graph_node *node, const graph_pin *input);
} graph_kind;

/* What graph_check makes of a node. */
typedef struct graph_meaning {
    const char *title, *subtitle, *tooltip;
    graph_pins inputs, outputs;
    graph_faults faults;
    graph_pins missing; /* those that only the file has; one may be here twice */
    bool is_broken;     /* its pins are unknown */
    bool is_in_cycle;
    bool may_block; /* it may lead to none of its outputs */
    bool is_led_to; /* by an execution wire */
    const chb_function *function;
    const graph_property *property;
    const chb_type *type;
    const struct graph_operator *operator;
    graph_slot *local;       /* a function's variable that it gets or sets */
    graph_slot *state;       /* what it remembers */
    const graph_pin *breaks; /* of a loop, whose state is only whether this was reached */
    graph_pins arguments;    /* of a call, in order */
} graph_meaning;

struct graph_node {
    graph_class *graph;
    graph_body *body;
    json_object *json;
    const char *id, *subject; /* the second is how messages name it */
    chb_location location;
    const graph_kind *kind; /* null if there is no such kind */
    graph_meaning is;
    /* For asking what would be: the input of that name counts as linked to `source`. */
    struct {
        const char *input;
        graph_pin *source;
    } trial;
    struct graph_node_plan *plan;
    uint32_t visit; /* for whoever is walking the graph: see graph_start_walk */
};

typedef LIST(graph_node *) graph_nodes;

/* The event graph, or a function. */
struct graph_body {
    json_object *json; /* null for the event graph */
    graph_nodes nodes;
    graph_nodes order; /* a pure node comes after those that feed it */
    const chb_function *function;
    graph_node *entry;
    LIST(graph_slot *) locals, results;
    chb_map locals_by_name;
    struct graph_plan *plan;
};

struct graph_class {
    chb_arena *arena;
    const char *path, *name;
    json_object *json;
    chb_map places;            /* from each JSON object to its chb_location */
    LIST(graph_body *) bodies; /* the event graph first */
    chb_map nodes_by_id;
    graph_library *library;
    chb_type *type;
    chb_map declarations; /* from the JSON of a variable or function to its descriptor, unless it has a fault */
    chb_map claims;       /* from an overridden function, or a timeline's JSON, to the node or body that has it */
    chb_map timelines;    /* by name, their JSON */
    graph_faults faults;  /* those of no node */
    uint32_t walk;
};

/* document.c */
/* Takes a reference to `json`. Without `text`, no place in it has a line. */
graph_class *graph_from_json(chb_arena *arena, const char *path, json_object *json, const chb_bytes *text,
                             chb_diagnostics *diagnostics);
chb_location graph_place_of(const graph_class *graph, json_object *object);
bool graph_flag(json_object *object, const char *key);
json_object *graph_item(json_object *object, const char *key, uint32_t index);
#define GRAPH_EACH(item, object, key)                                                                          \
    for (uint32_t item##_index = 0; item##_index < chb_json_length(chb_json_get(object, key)); item##_index++) \
        for (json_object *item = graph_item(object, key, item##_index); item; item = NULL)

/* faults.c */
void graph_blame(graph_node *node, const char *pin, const char *format, ...) CHB_PRINTF(3, 4);
/* The same for a fault that leaves the node's pins unknown. */
void graph_break(graph_node *node, const char *format, ...) CHB_PRINTF(2, 3);
/* Always false. `list` is the key that the declaration is under, or null for the class. */
bool graph_blame_declaration(graph_class *graph, const char *list, json_object *json, const char *format, ...)
    CHB_PRINTF(4, 5);
bool graph_has_error(const graph_node *node);

/* describe.c: the first makes the graph's type, and the others fill it in once all types are known. */
void graph_describe_class(graph_library *library, graph_class *graph);
void graph_describe_parent(graph_class *graph);
void graph_describe_members(graph_class *graph);
/* Why the class cannot extend it, as the end of a sentence, or null. */
const char *graph_parent_obstacle(const graph_class *graph, const chb_type *parent);
/* Null if it has no name or type. A variable, parameter, result or local, with its default as `default_text`. It joins
 * the set `taken`. */
const chb_parameter *graph_describe_value(graph_class *graph, const char *list, json_object *owner, json_object *json,
                                          chb_map *taken);
/* Its attributes and Id as AngelScript, with a space after them; null if they are faulty. */
const char *graph_spell_attributes(chb_arena *arena, json_object *json, const char **fault);

/* literals.c */
bool graph_is_json_number(json_object *value);
/* AngelScript for a value, or null with `*fault` set. */
const char *graph_spell_value(const graph_class *graph, const chb_type *type, json_object *value, const char **fault);
const char *graph_spell_zero(graph_library *library, const chb_type *type);
const char *graph_spell_string(chb_arena *arena, chb_bytes text);
/* The type that a value has when nothing else tells, or null. */
const chb_type *graph_type_of_value(graph_library *library, json_object *value);
/* Whether its values are written as the names of classes. */
static inline bool graph_refers_to_class(const chb_type *type) {
    return graph_same_text(type->c_name, "chb_class_ref");
}
static inline bool graph_is_entity(const chb_type *type) { return graph_same_text(type->c_name, "chb_entity"); }
/* What its attribute Extends or Has names, or null. Takes a null property. */
const chb_type *graph_required_class(graph_library *library, const graph_property *property, const char *attribute);
/* Why a class that the value names, perhaps in an array, cannot stand for `required`, which may be null. Else null. */
const char *graph_class_misfit(graph_library *library, json_object *value, const chb_type *required);
/* How many numbers make a value of the type, or zero if it is not written as a list of them. */
uint32_t graph_vector_size(const chb_type *type);

/* pins.c */
graph_pin *graph_add_input(graph_node *node, const char *name, const chb_type *type);
graph_pin *graph_add_output(graph_node *node, const char *name, const chb_type *type);
/* The plain pair, `exec` and `then`. */
void graph_add_execution(graph_node *node);
graph_pin *graph_find_pin(const graph_pins *pins, const char *name);
graph_pin *graph_first_pin(const graph_pins *pins, bool is_execution);
bool graph_is_pure(const graph_node *node);
/* The node that "node.pin" names, and in `*pin` the rest of it or null. */
graph_node *graph_find_node(const graph_class *graph, const char *reference, const char **pin);
/* What the file links an input to; null if nothing, or nothing yet known. */
graph_pin *graph_source_of(const graph_node *node, const char *input);
const chb_type *graph_linked_type(const graph_node *node, const char *input);
/* Its link's type, or else its value's, or else null. */
const chb_type *graph_given_type(const graph_node *node, const char *input);
json_object *graph_value_of(const graph_node *node, const char *input);
/* The node's own `type`. Null if it has none, or if that is unknown, which breaks the node. */
const chb_type *graph_own_type(graph_node *node);
/* The same, but having none breaks it too. */
const chb_type *graph_required_type(graph_node *node);
/* Its `count`, if that is within the limit. */
uint32_t graph_count_of(graph_node *node, uint32_t otherwise);
/* No node has the number that it gives as its `visit`. */
static inline uint32_t graph_start_walk(graph_class *graph) { return ++graph->walk; }

/* check.c */
/* Gives the node its pins anew. */
void graph_resolve(graph_node *node);
/* Why `source` cannot feed `input`, or null if it can. Cycles are not looked for. */
const char *graph_link_refusal(const graph_pin *source, const graph_pin *input);

/* For a field of a value: the output that gives the value which holds it. Otherwise null. */
const graph_pin *graph_place_within(const graph_pin *output);

/* kinds.c */
const graph_kind *graph_find_kind(const char *name);
const graph_kind *graph_kind_at(uint32_t index); /* null past the last */

/* operators.c */
typedef struct graph_operator {
    const char *symbol, *title;
    uint32_t operand_count;
    enum { GRAPH_ARITHMETIC, GRAPH_BITWISE, GRAPH_EQUALITY, GRAPH_ORDER, GRAPH_LOGIC } family;
} graph_operator;

typedef struct graph_operation {
    const chb_type *operands[2], *result;
} graph_operation;

typedef LIST(graph_operation) graph_operations;

const graph_operator *graph_operator_at(uint32_t index); /* null past the last */
/* Appends the forms of the operator that the type's own functions give. */
void graph_list_operations(graph_library *library, const chb_type *type, const graph_operator *wanted,
                           graph_operations *operations);

#endif
