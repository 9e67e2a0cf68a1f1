/* What the generated bindings of an unannotated C library stand on. Hosts have no need of it.
 *
 * A function here that cannot do its work raises an exception, and gives null. `what` names the argument or field for
 * the message: "the argument 'body' of cpBodyFree". */
#ifndef CHERUB_FOREIGN_H
#define CHERUB_FOREIGN_H

#include <cherub/binding.h>
#include <cherub/runtime.h>

/* A script's array may be seen as a C array of its elements, and the reverse. */
#ifdef __GNUC__
#define CHB_MAY_ALIAS __attribute__((may_alias))
#else
#define CHB_MAY_ALIAS
#endif

/* Something that the context finds by an address or a hash. */
typedef struct chb_foreign_link {
    struct chb_foreign_link *next;
    uintptr_t key;
    uint32_t kind; /* zero if it is in no table */
} chb_foreign_link;

/* A script's handle to a C object. */
typedef struct chb_foreign {
    chb_proxy proxy;
    struct chb_foreign *owner; /* counted: this is freed whenever that is */
    void *storage;             /* holds the target, if a script made it */
    size_t size;               /* of that target */
    bool is_kept;
} chb_foreign;

/* Each gives a reference. */

/* The handle for a library's pointer, or null for null. One that is new dies with `owner`, which may be null. */
CHB_API chb_object *chb_foreign_wrap(chb_context *cx, const chb_type *type, const void *pointer, chb_object *owner);
/* A member that lies within `holder`. */
CHB_API chb_object *chb_foreign_view(chb_context *cx, const chb_type *type, const void *pointer, chb_object *holder);
/* One with storage of its own, which starts as a copy of `content`, or as zeros if that is null. */
CHB_API chb_object *chb_foreign_create(chb_context *cx, const chb_type *type, const void *content, size_t size);

/* The `release` hook of every such type. */
CHB_API void chb_foreign_release(chb_context *cx, void *object);

CHB_API CHB_COLD void chb_foreign_refuse(chb_context *cx, const char *what, const char *problem);

/* The C pointer of a handle that must be neither null nor freed. */
static inline void *chb_foreign_pointer(chb_context *cx, const chb_object *handle, const char *what) {
    const chb_foreign *self = (const chb_foreign *)handle, *link = self;
    while (link && link->proxy.target && link->owner) link = link->owner;
    if (CHB_LIKELY(link && link->proxy.target)) return self->proxy.target;
    chb_foreign_refuse(cx, what, self ? " has been freed" : " is null");
    return NULL;
}

static inline void *chb_foreign_pointer_or_null(chb_context *cx, const chb_object *handle, const char *what) {
    return handle ? chb_foreign_pointer(cx, handle, what) : NULL;
}

/* Fails if the handle is not the library's to free. */
CHB_API void chb_foreign_check_freeable(chb_context *cx, const chb_object *handle, const char *what);
/* Ends every handle to what the library has freed. A script's own storage stays usable. Takes null. */
CHB_API void chb_foreign_forget(chb_context *cx, chb_object *handle);
/* Releases a handle that a callback was given, and ends it if the script had none before. Takes null. */
CHB_API void chb_foreign_end_loan(chb_context *cx, chb_object *handle, bool was_known);
static inline bool chb_foreign_is_shared(const chb_object *handle) { return handle && handle->references > 1; }

/* For what the library may go on pointing to: each lasts until the context is destroyed. Equal texts share a copy. */
CHB_API void chb_foreign_keep(chb_context *cx, chb_object *handle);
CHB_API const char *chb_foreign_keep_text(chb_context *cx, const void *bytes, size_t size);
CHB_API void *chb_foreign_keep_bytes(chb_context *cx, const void *bytes, size_t size);

/* Frees sooner what chb_foreign_keep_bytes gave, for a library that says when it has finished with it. */
CHB_API void chb_foreign_take_back(void *bytes);

/* Fails unless 0 <= count <= length. A count is worked out as a double, so that a product cannot wrap. */
CHB_API CHB_COLD void chb_foreign_refuse_count(chb_context *cx, const char *what, double count, size_t length);
static inline void chb_foreign_check_count(chb_context *cx, double count, size_t length, const char *what) {
    if (CHB_UNLIKELY(!(count >= 0 && count <= (double)length))) chb_foreign_refuse_count(cx, what, count, length);
}

/* The elements of an array, which are not null even if there are none. */
static inline void *chb_foreign_items(chb_object *array) {
    chb_array *self = (chb_array *)array;
    return self->items ? self->items : (void *)&self->items;
}

/* While C has the elements of an array, a callback sees it as empty, and so cannot move them. */
static inline chb_array chb_foreign_detach(chb_object *array) {
    chb_array *self = (chb_array *)array, detached = *self;
    self->items = NULL;
    self->length = self->capacity = self->skipped = 0;
    return detached;
}
CHB_API void chb_foreign_attach(chb_context *cx, chb_object *array, const chb_array *detached);

/* Copies of C's arrays. A null pointer gives an empty one. */
CHB_API chb_object *chb_foreign_array(chb_context *cx, const chb_type *instance, const void *items, double count);
CHB_API chb_object *chb_foreign_texts(chb_context *cx, const chb_type *instance, const char *const *texts,
                                      double count);
/* With a negative count, up to the NUL. */
CHB_API chb_string chb_foreign_text(chb_context *cx, const char *text, double count);
/* Copies an array back to C's, as far as both reach. Takes null. */
CHB_API void chb_foreign_copy_back(void *items, double count, const chb_object *array);

/* Between strings and `char[size]`, which need not end with a NUL when it is read. */
CHB_API chb_string chb_foreign_read_text(chb_context *cx, const char *buffer, size_t size);
CHB_API void chb_foreign_write_text(chb_context *cx, char *buffer, size_t size, const chb_string *text,
                                    const char *what);
/* Zeroed room for C to write in. Closing it, which takes null, stores the text that it holds if `text` is not null. */
CHB_API char *chb_foreign_open_room(chb_context *cx, double size, const char *what);
CHB_API void chb_foreign_close_room(chb_context *cx, chb_string *text, char *buffer, double size);

/* What a callback's `void *user` points to. Its memory lasts as long as the context, so a late call is harmless. */
typedef struct chb_closure {
    chb_foreign_link link;
    chb_context *cx;
    const void *thread; /* stands for the one that registered it */
    uint32_t uses, count;
    chb_object **delegates;
} chb_closure;

/* Adds a use of the closure of a delegate, which equal delegates share. A null delegate gives null. */
CHB_API chb_closure *chb_closure_acquire(chb_context *cx, chb_object *delegate, const void *thread);
/* Ends a use. Takes null. */
CHB_API void chb_closure_release(void *closure);
/* For a struct whose `count` callbacks share one user pointer: gives that pointer's new value. */
CHB_API void *chb_closure_store(chb_context *cx, void *user, uint32_t count, uint32_t index, chb_object *delegate,
                                const void *thread);

/* The delegate to call now, if there is one of that type, this is its thread, and no exception is pending. */
CHB_API chb_object *chb_closure_delegate(const void *user, uint32_t index, const chb_type *type, const void *thread);
/* As chb_callback_call, unless an exception is pending. */
CHB_API void chb_closure_call(chb_context *cx, chb_object *delegate, chb_slot *arguments, void *result);

#endif
