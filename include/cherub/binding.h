/* What the code between scripts and a host's C needs, whether macros or a tool wrote it: proxies for the host's
 * objects, and script closures behind C callbacks. docs/registration.md is the guide. */
#ifndef CHERUB_BINDING_H
#define CHERUB_BINDING_H

#include <cherub/delegate.h>

/* The counted object behind a script's handle to something that the host owns. A context has one for each address and
 * type, so handles compare as the pointers do. */
typedef struct chb_proxy {
    chb_object object;
    void *target;                  /* null once the host has revoked it */
    void (*release)(void *target); /* set if the proxy owns the target, or a reference to it */
    struct chb_proxy *next;        /* private to the runtime */
} chb_proxy;

/* The proxy of `target`, with a reference for the caller. Null for a null target, or with an exception pending. With a
 * `release` it takes over one of the host's references, even if it fails, and gives that back when it ends. */
CHB_API chb_object *chb_proxy_of(chb_context *cx, const chb_type *type, const void *target, void (*release)(void *));

/* The host calls this before it destroys or moves an object that scripts may have seen. Each later use of a handle to
 * it is an exception, whatever comes to have that address. It runs no script code. */
CHB_API void chb_revoke(chb_context *cx, const void *target);

/* Raises "The Body no longer exists". Always null. */
CHB_API CHB_COLD void *chb_raise_gone(chb_context *cx, const chb_type *type);

/* Null for a null proxy, and with an exception pending for a revoked one. */
static inline void *chb_proxy_target(chb_context *cx, const chb_object *proxy) {
    if (!proxy) return NULL;
    void *target = ((const chb_proxy *)proxy)->target;
    return CHB_LIKELY(target) ? target : chb_raise_gone(cx, proxy->type);
}

/* The user data of a C callback that runs a script's function. */
typedef struct chb_callback {
    chb_context *context;
    chb_object *delegate;
    struct chb_callback *next, **link; /* private to the runtime */
} chb_callback;

/* Keeps the delegate, and so its object, until chb_callback_release or the context's end. Null with an exception
 * pending if there is no memory, or no delegate. */
CHB_API chb_callback *chb_callback_keep(chb_context *cx, chb_object *delegate);

/* Takes the user data, or null, so it can be a library's `destroy` hook. A callback may release itself as it runs. */
CHB_API void chb_callback_release(void *callback);

/* As chb_delegate_call. An exception goes on to the script that called the host, or with none, is reported. */
CHB_API bool chb_callback_call(const chb_callback *callback, chb_slot *arguments, void *result);

/* Runs the object's override of an event or of an interface's method, with exceptions as above. */
CHB_API bool chb_dispatch(chb_context *cx, const chb_function *method, const chb_slot *arguments, void *result);

/* Gives a C class's own zeroed fields their defaults, and an empty array to each that is one and no handle. */
CHB_API void chb_initialise_fields(chb_context *cx, const chb_type *type, chb_object *self);

/* Where a slot has its argument, for one that is passed by value. */
static inline const void *chb_slot_content(const chb_slot *slot, const chb_type *type) {
    return type->kind == CHB_KIND_VALUE ? slot->address : slot;
}

static inline chb_slot chb_slot_holding(const void *value, const chb_type *type) {
    chb_slot slot;
    slot.address = (void *)(uintptr_t)value;
    if (type->kind != CHB_KIND_VALUE) chb_copy_bytes(&slot, value, type->size);
    return slot;
}

static inline bool chb_same_bytes(const void *a, const void *b, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (((const unsigned char *)a)[i] != ((const unsigned char *)b)[i]) return false;
    return true;
}

#endif
