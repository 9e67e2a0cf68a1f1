/* Scripts' handles to a library's objects: proxies that may have an owner, or storage of their own. */
#include "table.h"

enum {
    STORAGE_ALIGNMENT = 64, /* enough for any vector register */
    LONGEST_OWNER_CHAIN = 4 /* each use of a handle walks it */
};

void chb_foreign_refuse(chb_context *cx, const char *what, const char *problem) {
    chb_raise_joined(cx, (const char *const[]){what, problem, NULL});
}

static bool is_alive(const chb_foreign *self) {
    while (self && self->proxy.target) self = self->owner;
    return !self;
}

static uint32_t chain_length(const chb_foreign *self) {
    uint32_t length = 0;
    for (; self; self = self->owner) length++;
    return length;
}

static void set_owner(chb_object *handle, chb_object *owner) {
    ((chb_foreign *)handle)->owner = (chb_foreign *)owner;
    chb_retain(owner);
}

static void end(chb_context *cx, chb_object *handle) {
    ((chb_proxy *)handle)->release = NULL;
    if (handle->state & CHB_STATE_PROXY) chb_proxy_end(cx, handle);
}

chb_object *chb_foreign_wrap(chb_context *cx, const chb_type *type, const void *pointer, chb_object *owner) {
    chb_object *handle = chb_proxy_of(cx, type, pointer, NULL);
    if (handle && !is_alive((chb_foreign *)handle)) {
        /* It died with its owner, and a new object has its address. */
        end(cx, handle);
        chb_release(cx, handle);
        handle = chb_proxy_of(cx, type, pointer, NULL);
    }
    const bool is_new = handle && handle->references == 1;
    if (is_new && chain_length((chb_foreign *)owner) < LONGEST_OWNER_CHAIN) set_owner(handle, owner);
    return handle;
}

chb_object *chb_foreign_view(chb_context *cx, const chb_type *type, const void *pointer, chb_object *holder) {
    chb_object *handle = chb_object_new(cx, type);
    if (!handle) return NULL;
    ((chb_proxy *)handle)->target = (void *)pointer;
    set_owner(handle, holder);
    return handle;
}

static void *aligned(void *storage) { return (char *)storage + (0 - (uintptr_t)storage) % STORAGE_ALIGNMENT; }

chb_object *chb_foreign_create(chb_context *cx, const chb_type *type, const void *content, size_t size) {
    if (size > INT32_MAX) return chb_raise_fault(cx, CHB_FAULT_ARRAY_SIZE), NULL;
    void *storage = chb_allocate(cx, size + STORAGE_ALIGNMENT);
    if (!storage) return NULL;
    /* The library may have freed something here without saying so. */
    chb_revoke(cx, aligned(storage));
    chb_foreign *self = (chb_foreign *)chb_proxy_of(cx, type, aligned(storage), NULL);
    if (!self) return chb_free(cx, storage, size + STORAGE_ALIGNMENT), NULL;
    self->storage = storage;
    self->size = size;
    if (content)
        memcpy(self->proxy.target, content, size);
    else
        memset(self->proxy.target, 0, size);
    return &self->proxy.object;
}

void chb_foreign_release(chb_context *cx, void *object) {
    const chb_foreign *self = object;
    if (self->storage) {
        chb_revoke(cx, aligned(self->storage));
        chb_free(cx, self->storage, self->size + STORAGE_ALIGNMENT);
    }
    chb_release(cx, (chb_object *)self->owner);
}

/* A view is in no table, and lies within its owner. */
static bool is_librarys(const chb_object *handle) {
    return (handle->state & CHB_STATE_PROXY) && !((const chb_foreign *)handle)->storage;
}

void chb_foreign_check_freeable(chb_context *cx, const chb_object *handle, const char *what) {
    if (handle && !is_librarys(handle)) chb_foreign_refuse(cx, what, " was not allocated by the library");
}

void chb_foreign_forget(chb_context *cx, chb_object *handle) {
    if (handle && is_librarys(handle)) chb_revoke(cx, ((chb_proxy *)handle)->target);
}

void chb_foreign_end_loan(chb_context *cx, chb_object *handle, bool was_known) {
    if (handle && !was_known) end(cx, handle);
    chb_release(cx, handle);
}
