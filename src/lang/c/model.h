/* The descriptors of one module of annotated C, and of what it imports, while they are being built. */
#ifndef CHERUB_LANG_C_MODEL_H
#define CHERUB_LANG_C_MODEL_H

#include "lang/c/provider.h"
#include "support/map.h"

typedef struct c_function {
    chb_function descriptor;
    const c_declaration *declaration; /* none for a hook that is generated */
    c_declarations parameters;        /* as C declares those of the descriptor */
    bool declares_context, adapter_may_fail;
    bool is_user_first; /* the user data of its callbacks comes before them */
    bool has_adapter;   /* `c_name` is a generated function that converts strings and results */
    bool lends_result;  /* of an event, whose overrides in scripts give theirs */
} c_function;

typedef LIST(const chb_function *) c_function_list;

typedef struct c_type {
    chb_type descriptor;
    const c_declaration *declaration;
    struct c_type *parent;        /* none for a child of chb_base */
    struct c_type *target;        /* the struct that has the fields, if this type only names an object of the host's */
    const char *retain, *release; /* the host's functions that count a Host class */
    bool is_target, holds_handles;
    LIST(chb_field) fields;
    c_function_list functions, vtable;
} c_type;

typedef struct c_model {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    const c_options *options;
    LIST(c_type *) types;         /* parents first */
    LIST(c_function *) functions; /* methods and hooks too */
    c_function_list globals;
    chb_map types_by_declaration;
    chb_map resolvers; /* from the declarations of an id and of its target to their Resolver */
    LIST(const chb_type *) arrays;
    chb_map claims; /* from a name or an id to the declaration that has it */
} c_model;

static inline const c_function *c_function_of(const chb_function *descriptor) { return (const c_function *)descriptor; }

static inline const c_type *c_type_from(const chb_type *descriptor) { return (const c_type *)descriptor; }

/* Always false. */
#define c_error(model, declaration, ...) chb_diagnose_error((model)->diagnostics, (declaration)->location, __VA_ARGS__)

/* names.c */

/* The descriptor of the C name; `kind` is "type" or "function". */
const char *c_symbol(c_model *model, const char *name, const char *kind);
/* What scripts call it: `usual`, unless its attributes say otherwise. Only a global name can have a namespace. */
const char *c_script_name(c_model *model, const c_declaration *declaration, const char *usual, bool is_global);
/* Writes the lines that keep a header's lower-case macros, such as `#define name`, out of the generated C after it. */
void c_undefine_macros(chb_text *out, const char *const *macros, uint32_t count);
bool c_is_reserved(const char *name);
/* The name, with an underscore after it if scripts reserve it. */
const char *c_unreserved(chb_arena *arena, const char *name);
/* Null if the declaration lacks the attribute. Reports one that is not a single string. */
const char *c_text_attribute(c_model *model, const c_declaration *declaration, const char *name);
/* Reports if another declaration has claimed `key`. `what` describes it: "the name 'Turret'". */
void c_claim(c_model *model, const c_declaration *declaration, const char *key, const char *what);
/* Ids must differ within a `scope`. */
const chb_metadata *c_metadata(c_model *model, const c_declaration *declaration, const char *scope);
/* Gives `flag` if the declaration has the attribute. */
static inline uint32_t c_flag(const c_declaration *declaration, const char *attribute, uint32_t flag) {
    return c_attribute(declaration, attribute) ? flag : 0;
}

/* types.c */

/* The descriptor of an annotated struct or of any enum, made when first asked for. Null for a plain struct. */
c_type *c_type_of(c_model *model, const c_declaration *declaration);
void c_add_members(c_model *model, c_type *type);
/* What the use names, whatever the pointers before it. Null after reporting why `user`, a "field", cannot have it. */
const chb_type *c_resolve(c_model *model, const c_declaration *user, const char *role);
/* Reports that the type of `user` is unsupported. `reason` follows "because". Always false. */
bool c_refuse_type(c_model *model, const c_declaration *user, const char *role, const char *reason);
static inline bool c_is_text(const c_use *use) { return use->is_char && use->is_const && use->pointer_count == 1; }

static inline bool c_is_callback(const c_use *use) { return use->named && use->named->annotation == C_CALLBACK; }
static inline bool c_is_user_data(const c_use *use) {
    return use->pointer_count == 1 && use->primitive == &chb_void_type;
}
bool c_is_context(const c_use *use);

/* instances.c */

/* Null after reporting an error. */
const chb_type *c_array_of(c_model *model, const c_declaration *user, const char *role);
const chb_type *c_callback_of(c_model *model, const c_declaration *declaration);

/* hosted.c */

/* Before any type is made. */
void c_note_resolver(c_model *model, const c_declaration *function);
void c_add_target(c_model *model, c_type *type, const c_declaration *declaration);
void c_finish_hosted(c_model *model, c_type *type);
void c_write_hosted(const c_model *model, chb_text *out, const c_type *type);

/* The type that scripts have where C has a pointer to an object of the host's, or null. */
static inline const c_type *c_hosted_type(const chb_parameter *parameter, const c_use *use) {
    const bool is_annotated = use->named && use->named->annotation != C_PLAIN;
    const c_type *type = is_annotated ? c_type_from(parameter->type) : NULL;
    return type && type->target && type->target->declaration == use->named ? type : NULL;
}

/* defaults.c */

/* The bytes of the field's Default, or null if it has none or after reporting an error. */
const void *c_default_value(c_model *model, const c_declaration *field, const chb_type *type);

/* functions.c */

void c_add_function(c_model *model, const c_declaration *declaration);
const chb_function *c_add_signature(c_model *model, const c_declaration *callback);
/* The parameter as C declares it, for an index into the descriptor's. */
const c_declaration *c_parameter(const c_function *function, uint32_t index);
/* The same text for two functions exactly if scripts could not tell them apart as members of `owner`. */
const char *c_signature_key(c_model *model, const chb_type *owner, const chb_function *function);

/* classes.c */

/* Once all functions are known, and for parents first: settles the vtable, the hooks and the flags. */
void c_finish_type(c_model *model, c_type *type);

/* A generated function of the type, whose C name is chb_<verb>_<type>. */
chb_function *c_add_hook(c_model *model, c_type *type, const char *verb);

/* adapters.c */

void c_write_adapter(chb_text *out, const c_function *function);

/* glue.c */

const char *c_argument_name(chb_arena *arena, const chb_function *function, uint32_t index);
void c_write_hook_prototypes(chb_text *out, const chb_type *type);
void c_write_hooks(chb_text *out, const c_type *class_type);
/* See <cherub/plain_members.h>. */
void c_write_plain_members(chb_text *out, const c_model *model);
/* Writes the types through which saves hold members that are not annotated, and makes them the module's unlisted ones.
 */
void c_write_saved_data(chb_text *out, const c_model *model, chb_module *module);
/* An operand for sizeof. */
const char *c_any_member(chb_arena *arena, const c_declaration *owner, const c_declaration *member);
/* Stops a compiler for which the numbers that scripts reach by address are narrower than they were read as. */
void c_write_width_checks(chb_text *out, c_declarations declarations);
/* The retain and release functions of a struct that holds references. */
void c_write_counting(chb_text *out, const chb_type *type);

/* dispatchers.c */

void c_write_callback(chb_text *out, const c_function *signature);
void c_write_dispatch_macro(chb_text *out, const c_type *type, uint32_t slot);
void c_write_dispatcher(chb_text *out, const c_function *event);

#endif
