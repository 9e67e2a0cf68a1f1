/* Scripts' functions behind a callback's `void *user`. */
#include "table.h"

static chb_closure *create(chb_context *cx, uint32_t count, const void *thread) {
    chb_foreign_table *table = chb_runtime_of(cx)->foreign;
    chb_closure *self = count == 1 && table ? (chb_closure *)table->idle_closures : NULL;
    if (self)
        table->idle_closures = self->link.next;
    else if (!(self = chb_allocate(cx, chb_closure_size(count))))
        return NULL;
    *self = (chb_closure){.cx = cx, .thread = thread, .count = count, .delegates = (chb_object **)(self + 1)};
    memset(self->delegates, 0, count * sizeof *self->delegates);
    return self;
}

static chb_closure *publish(chb_closure *self, uint32_t kind, uintptr_t key) {
    if (!self || chb_foreign_table_add(self->cx, &self->link, kind, key)) return self;
    chb_free(self->cx, self, chb_closure_size(self->count));
    return NULL;
}

static bool are_equal(const chb_delegate *a, const chb_delegate *b) {
    return a && a->object.type == b->object.type && a->function == b->function && a->target == b->target;
}

chb_closure *chb_closure_acquire(chb_context *cx, chb_object *delegate, const void *thread) {
    const chb_delegate *wanted = (const chb_delegate *)delegate;
    if (!wanted) return NULL;
    const uintptr_t key = (uintptr_t)wanted->function + (uintptr_t)wanted->target;
    chb_closure *self = NULL;
    do self = (chb_closure *)chb_foreign_table_find(cx, (chb_foreign_link *)self, CHB_LINK_CLOSURE, key);
    while (self && !are_equal((const chb_delegate *)self->delegates[0], wanted));
    if (!self) {
        if (!(self = publish(create(cx, 1, thread), CHB_LINK_CLOSURE, key))) return NULL;
        chb_retain(self->delegates[0] = delegate);
    }
    self->thread = thread;
    self->uses += self->uses < UINT32_MAX;
    return self;
}

void chb_closure_release(void *closure) {
    chb_closure *self = closure;
    if (!self || !self->uses || self->uses == UINT32_MAX || --self->uses) return;
    chb_foreign_table *table = chb_runtime_of(self->cx)->foreign;
    chb_object *delegate = self->delegates[0];
    self->delegates[0] = NULL;
    chb_foreign_table_remove(self->cx, &self->link);
    self->link.next = table->idle_closures;
    table->idle_closures = &self->link;
    chb_release(self->cx, delegate);
}

void *chb_closure_store(chb_context *cx, void *user, uint32_t count, uint32_t index, chb_object *delegate,
                        const void *thread) {
    chb_closure *self = (chb_closure *)chb_foreign_table_find(cx, NULL, CHB_LINK_CLOSURE_SET, (uintptr_t)user);
    if (!self || self->count != count) {
        self = create(cx, count, thread);
        if (!publish(self, CHB_LINK_CLOSURE_SET, (uintptr_t)self)) return user;
    }
    chb_object *replaced = self->delegates[index];
    chb_retain(self->delegates[index] = delegate);
    chb_release_later(cx, replaced);
    return self;
}

chb_object *chb_closure_delegate(const void *user, uint32_t index, const chb_type *type, const void *thread) {
    const chb_closure *self = user;
    if (!self || self->thread != thread || self->cx->failed || index >= self->count) return NULL;
    chb_object *delegate = self->delegates[index];
    return delegate && chb_type_same(delegate->type, type) ? delegate : NULL;
}

void chb_closure_call(chb_context *cx, chb_object *delegate, chb_slot *arguments, void *result) {
    if (!cx->failed) chb_callback_call(&(chb_callback){.context = cx, .delegate = delegate}, arguments, result);
}

/* It is held as a delegate would be, by a closure that nothing calls. */
void chb_foreign_keep(chb_context *cx, chb_object *handle) {
    chb_foreign *self = (chb_foreign *)handle;
    while (self && !(self->proxy.object.state & CHB_STATE_PROXY)) self = self->owner;
    if (!self || self->is_kept || (!self->storage && !self->proxy.release)) return;
    self->is_kept = chb_closure_store(cx, NULL, 1, 0, &self->proxy.object, NULL) != NULL;
}
