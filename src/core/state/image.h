/* What the writer and the reader of a game's image share. docs/saves.md gives the format.
 *
 * An image is "live" if it goes straight from one version of a program to the next. It may then lean on the old
 * objects, which are still there, for what no descriptor describes. */
#ifndef CHERUB_CORE_STATE_IMAGE_H
#define CHERUB_CORE_STATE_IMAGE_H

#include "core/engine_state.h"
#include "runtime/internal.h"

#include <cherub/dictionary.h>
#include <cherub/state_part.h>

/* These numbers are in files. The forms up to IMAGE_REFERENCE are of stored values, and the rest of what holds them. */
typedef enum image_form {
    IMAGE_BOOL,
    IMAGE_SIGNED,
    IMAGE_UNSIGNED,
    IMAGE_FLOAT,
    IMAGE_DOUBLE,
    IMAGE_ENUM,
    IMAGE_STRING,
    IMAGE_WEAK,
    IMAGE_ANY,
    IMAGE_STRUCT,
    IMAGE_REFERENCE,
    IMAGE_CLASS,
    IMAGE_ARRAY,
    IMAGE_DICTIONARY,
    IMAGE_DELEGATE,
    IMAGE_GLOBALS
} image_form;

/* A kind's flags. The first two are those of its element. */
enum { IMAGE_HANDLE = 1, IMAGE_CONST = 2, IMAGE_FRAME = 4, IMAGE_BOUND = 8 };
/* An object's. */
enum { IMAGE_DESTRUCTED = 1, IMAGE_OWNER = 2, IMAGE_RETIRED = 4 };

enum { IMAGE_MOST_PARTS = 8, IMAGE_OWN_PARTS = 7, IMAGE_DEEPEST_KIND = 64, IMAGE_DEEPEST_ANY = 4 };

typedef struct image_bytes {
    uint8_t *data;
    size_t size, capacity;
} image_bytes;

typedef struct image_arena {
    struct image_block *last;
    size_t room;
} image_arena;

/* The value of a field that the program no longer has, in case it comes back. */
typedef struct image_leftover {
    chb_weakref holder;
    const char *module; /* of a global */
    const char *name, *id;
    bool is_displaced;      /* the field is still there, but what it referred to does not fit it */
    uint32_t index, length; /* of an element, and of its array */
    chb_dictionary_value value;
    struct image_leftover *next;
} image_leftover;

/* Stands in for a function that is gone, with just enough to be written under its old name. */
typedef struct image_lost_function {
    chb_function function;
    chb_module module;
    chb_metadata metadata;
    uint32_t signature;
} image_lost_function;

typedef struct image_attic {
    image_arena arena; /* holds the leftovers, and the stand-ins for types that are gone */
    image_leftover *leftovers;
} image_attic;

/* What a context keeps between images. */
typedef struct chb_keeping {
    const chb_state_part *parts[IMAGE_MOST_PARTS];
    uint32_t part_count;
    image_attic attic;
    image_arena retired; /* stand-ins that stranded objects may still use */
    bool is_busy;
} chb_keeping;

typedef struct image_link {
    struct image_link *next;
    const void *key, *item;
    const chb_module *module;
    uint32_t hash;
} image_link;

typedef struct image_table {
    image_link **buckets;
    uint32_t mask;
} image_table;

/* One version of the program: its modules, and what they declare under each name that it has or had. */
typedef struct image_program {
    const chb_module **modules;
    uint32_t module_count;
    const chb_state_part *parts[IMAGE_OWN_PARTS + IMAGE_MOST_PARTS];
    uint32_t part_count;
    image_table types, functions;
    bool is_live;
} image_program;

typedef struct image_fields {
    const chb_field **items;
    uint32_t count;
} image_fields;

/* While an image is written, an object's `state` holds its number. */
typedef struct image_departure {
    chb_object *object;
    const struct image_written *kind;
    uint32_t state;
} image_departure;

typedef struct image_written {
    const void *second_key, *third_key;
    uint32_t number;
    image_form form;
    image_fields fields;
    bool has_raw_bytes;
} image_written;

struct chb_image_writer {
    chb_context *cx;
    bool is_live;
    bool drops_part; /* set by an optional part that has written nothing worth keeping, and mentioned no object */
    image_arena arena;
    image_program program;
    image_table written;
    image_bytes kinds, body, departures;
    uint32_t kind_count, object_count;
};

typedef struct image_member {
    const char *name, *id;
    struct chb_image_kind *kind;
    const chb_field *field; /* that gets its value */
    const chb_field *tag;   /* of a variant, if that must be set */
    int32_t value;          /* of an enumerator */
    uint32_t place;         /* of that field */
    bool has_default, is_retyped, is_noted, has_new_tag;
} image_member;

/* A type as the image describes it, and what becomes of it. */
typedef struct chb_image_kind {
    image_form form;
    uint32_t flags, depth;
    uint32_t fingerprint; /* of a frame's code, a struct's layout or a function's parameters */
    const char *name, *id, *module;
    struct chb_image_kind *element; /* for a delegate, its target's class */
    struct chb_image_kind *funcdef, *next_bound;
    image_member *members;
    uint32_t member_count;

    const chb_type *type;
    bool is_gone; /* so `type` is null or a stand-in */
    bool is_noted, is_surveyed, keeps_address;
    image_fields fields, fresh;   /* all that `type` has, and those that no member fills */
    const chb_type *native;       /* the part of a class that is written in C */
    const chb_type *unchanged;    /* the part of that whose bytes mean what they did */
    const chb_function *function; /* a delegate's, or the method of a class that is told when all is over */
    const uint8_t *stored;        /* where the image has the globals */
} image_kind;

/* A place that needs running code for its first value. */
typedef struct image_blank {
    struct image_blank *next;
    const chb_arrival *holder;
    const chb_field *field; /* none for an element */
    chb_object **element;
} image_blank;

/* An object that goes back from the attic into an array, if its place is still there and empty. */
typedef struct image_returning {
    struct image_returning *next;
    const chb_arrival *array, *element;
    uint32_t index, length;
} image_returning;

/* The globals of one module, which start as a copy of what its initialisers gave them. */
typedef struct image_globals {
    struct image_globals *next;
    const chb_module *module;
    image_fields fields;
    char *values;
} image_globals;

struct chb_image_reader {
    chb_context *cx;
    const uint8_t *at, *end;
    const image_departure *departures; /* of a live image */
    const chb_transfer_desc *desc;
    image_arena arena;
    image_program program;
    image_kind *kinds;
    image_kind *bound_kinds; /* the classes whose objects are the host's, and so are not in a save */
    chb_arrival *arrivals;
    uint32_t kind_count, arrival_count, object_count;
    uint32_t nesting; /* of dictionary values */
    struct image_globals *globals;
    image_blank *blanks, **last_blank, *untouched_arrays;
    image_returning *returning;
    struct image_renewal *renewal;
    struct image_recoding *recodings;
    image_table old_delegates;
    image_attic attic;
    image_bytes notes;
    const chb_attribute *lua_directory; /* of a save that typed Lua wrote */
    struct vm_state *lua_states;        /* of one that it reads */
    bool has_typed_lua;                 /* and the VM reads it */
    bool is_live;
};

#define IMAGE_NOTE(reader, ...) chb_image_note(reader, (const char *const[]){__VA_ARGS__, NULL})
#define IMAGE_NEW(reader, T, count) ((T *)chb_image_allocate(reader, count, sizeof(T)))

/* memory.c: each raises an exception if there is no memory, and does nothing once one is pending. */

bool chb_image_grow(chb_context *cx, image_bytes *bytes, size_t more);
void chb_image_add(chb_context *cx, image_bytes *bytes, const void *data, size_t size);
void chb_image_add_number(chb_context *cx, image_bytes *bytes, uint64_t number);
void chb_image_add_text(chb_context *cx, image_bytes *bytes, const char *text);
void chb_image_free_bytes(chb_context *cx, image_bytes *bytes);
void *chb_image_take(chb_context *cx, image_arena *arena, size_t count, size_t size);
const char *chb_image_copy_text(chb_context *cx, image_arena *arena, const char *text);
void chb_image_join_arenas(image_arena *arena, image_arena *other);
void chb_image_free_arena(chb_context *cx, image_arena *arena);
bool chb_image_make_table(chb_context *cx, image_arena *arena, image_table *table, size_t count);
void chb_image_link(chb_context *cx, image_arena *arena, image_table *table, image_link link);
static inline uint32_t chb_image_hash_address(const void *key) {
    return (uint32_t)((uintptr_t)key >> 3) * UINT32_C(2654435761) >> 8;
}
chb_keeping *chb_image_keeping(chb_context *cx);
void chb_image_empty_attic(chb_context *cx, image_attic *attic);

/* program.c */

void chb_image_list_parts(chb_context *cx, image_program *program);
/* The compiler keeps the one delegate of each plain function in a global that no script declares. */
static inline bool chb_image_is_function_handle(const chb_field *global) { return global->flags & CHB_HIDDEN; }
/* A lambda's id is a hash of its text, and its name gives its place. */
static inline bool chb_image_is_lambda(const char *id) { return id && *id == '#'; }
/* Whether its objects stand for something of the host's, which no file can hold. */
static inline bool chb_image_is_bound(const chb_type *class) {
    return class->flags & CHB_TYPE_OPAQUE || class->release;
}
/* The attached modules, but for those that `desc` removes. */
bool chb_image_survey(chb_context *cx, image_arena *arena, image_program *program, const chb_transfer_desc *desc);
/* How well a declaration answers to an id and a name: zero if not at all. */
enum { IMAGE_BY_FORMER_NAME = 1, IMAGE_BY_NAME, IMAGE_BY_ID };
int chb_image_likeness(const char *own_name, const chb_metadata *metadata, const char *name, const char *id);
/* The first link that may be for the name. */
const image_link *chb_image_links(const image_table *table, const char *name);
const chb_module *chb_image_module_of(const image_program *program, const chb_type *type);
image_fields chb_image_fields(chb_context *cx, image_arena *arena, const image_program *program, const chb_type *type);
image_fields chb_image_globals(chb_context *cx, image_arena *arena, const chb_module *module);
image_form chb_image_form(const chb_type *type);
uint32_t chb_image_fingerprint(const chb_type *type);
uint32_t chb_image_signature(const chb_function *function);

/* defaults.c */

/* Whether each value of the field comes with a note of whether it is still the default. */
static inline bool chb_image_tracks_default(image_form holder, const chb_field *field) {
    if (holder == IMAGE_STRUCT || !field->metadata || field->flags & CHB_COMPUTED) return false;
    return field->default_value || chb_type_is_number(field->type) || field->type == &chb_string_type;
}
bool chb_image_is_at_default(const chb_field *field, const void *value);
/* Only if it is a constant. */
void chb_image_give_default(chb_context *cx, const chb_field *field, void *value);
/* Moves a value over a valid one. */
void chb_image_store(chb_context *cx, const chb_type *type, void *place, const void *value);
void chb_image_add_blank(chb_image_reader *reader, image_blank blank);
void chb_image_fill_blanks(chb_image_reader *reader);

/* write_kinds.c: each is null after a failure. */

const image_written *chb_image_value_kind(chb_image_writer *writer, const chb_type *type);
const image_written *chb_image_object_kind(chb_image_writer *writer, const chb_object *object, uint32_t state);
const image_written *chb_image_globals_kind(chb_image_writer *writer, const chb_module *module);

/* write.c */

/* Adds to `image`, and fills `departures`. */
bool chb_image_write(chb_image_writer *writer, image_bytes *image);
void chb_image_free_writer(chb_image_writer *writer);
void chb_image_put_fields(chb_image_writer *writer, const image_written *kind, const void *holder);
void chb_image_put_any(chb_image_writer *writer, const chb_dictionary_value *value);
/* Turns the words of a struct that has no fields between this machine's order and the image's. */
void chb_image_order_words(const chb_type *type, uint8_t *bytes);

/* read_kinds.c and matching.c */

const char *chb_image_get_text(chb_image_reader *reader);
const uint8_t *chb_image_get_bytes(chb_image_reader *reader, size_t size);
/* Null after a failure, or if it is not of a form in that range. */
image_kind *chb_image_get_kind(chb_image_reader *reader, image_form first, image_form last);
void chb_image_read_kinds(chb_image_reader *reader);
void chb_image_match_kind(chb_image_reader *reader, image_kind *kind);
/* Gives a delegate's kind a `type` and a `function` that fit no funcdef, so that it can wait in the attic. */
void chb_image_stand_in_function(chb_image_reader *reader, image_kind *kind);
void chb_image_match_members(chb_image_reader *reader, image_kind *kind, image_fields fields);
bool chb_image_suits(const image_kind *kind, const chb_type *type);
bool chb_image_function_fits(const chb_function *function, const chb_type *funcdef);
const chb_function *chb_image_find_function(const chb_image_reader *reader, const image_kind *kind,
                                            const chb_type *funcdef);

/* read_values.c */

/* As chb_image_get_value. With no type, it passes over the value. */
bool chb_image_read_value(chb_image_reader *reader, image_kind *kind, const chb_type *type, uint32_t flags,
                          void *place);
bool chb_image_fits(const chb_arrival *arrival, const chb_type *type, uint32_t flags);
bool chb_image_read_any(chb_image_reader *reader, image_kind *kind, uint32_t flags, chb_dictionary_value *value);
bool chb_image_read_string(chb_image_reader *reader, chb_string *place);
bool chb_image_read_dictionary_value(chb_image_reader *reader, chb_dictionary_value *place);
/* Null if the dictionary value holds nothing. */
image_kind *chb_image_get_any_kind(chb_image_reader *reader, uint32_t *flags);

/* read_members.c */

void chb_image_follow_array_defaults(chb_image_reader *reader);
/* `holder` is null for a struct or globals, and `fields` if the values have nowhere to go. */
void chb_image_read_members(chb_image_reader *reader, image_kind *kind, const chb_arrival *holder, char *fields);
/* Reads the value into the attic, if the image is live. The names in `leftover` must last as long as that. */
void chb_image_set_aside(chb_image_reader *reader, image_kind *kind, const chb_arrival *holder,
                         image_leftover leftover);

/* read_objects.c */

/* An array or a delegate that is new takes the `wanted` type if it can. */
chb_arrival *chb_image_read_reference(chb_image_reader *reader, const chb_type *wanted);
void chb_image_read_objects(chb_image_reader *reader);
/* Releases and zeroes the counted fields. */
void chb_image_clear_fields(chb_context *cx, const chb_type *type, void *holder);

/* variants.c */

void chb_image_match_tags(image_kind *kind);
void chb_image_set_tags(const image_kind *kind, char *fields);
/* Once the objects are whole. It cannot fail. */
void chb_image_complete_columns(chb_image_reader *reader);

/* settled.c */

void chb_image_prepare_renewal(chb_image_reader *reader);
/* Once the columns are whole. It cannot fail. */
void chb_image_renew(chb_image_reader *reader);

/* roots.c, and the scheduler's state.c */

extern const chb_state_part chb_globals_part, chb_instances_part, chb_callbacks_part, chb_attic_part, chb_tasks_part;

/* Gives the values that a module's globals will have, or null. */
char *chb_image_stage_globals(chb_image_reader *reader, const char *module, image_fields *fields);

/* restore.c */

/* False, with an exception pending, if a script is running. */
bool chb_image_check_idle(chb_context *cx);
/* Frees all garbage, so that the collector is at rest. */
void chb_image_settle(chb_context *cx);
void chb_image_swap(void *a, void *b, size_t size);
/* Reads the image from `at` to `end` into the game, and frees the reader. */
bool chb_image_restore(chb_image_reader *reader);

#endif
