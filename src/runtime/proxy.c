/* Proxies for the host's objects, in a hash table by address. */
#include "internal.h"

#include <cherub/binding.h>

enum { FIRST_BUCKET_COUNT = 16 };

static chb_proxy **bucket_of(chb_runtime *runtime, const void *target) {
    const uint64_t hash = (uint64_t)(uintptr_t)target * UINT64_C(0x9E3779B97F4A7C15);
    return &runtime->proxy_buckets[(size_t)(hash >> 32) & (runtime->proxy_bucket_count - 1)];
}

static void link_proxy(chb_runtime *runtime, chb_proxy *proxy) {
    chb_proxy **bucket = bucket_of(runtime, proxy->target);
    proxy->next = *bucket;
    *bucket = proxy;
}

static bool make_room(chb_context *cx) {
    chb_runtime *runtime = chb_runtime_of(cx);
    const size_t old_count = runtime->proxy_bucket_count, count = old_count ? 2 * old_count : FIRST_BUCKET_COUNT;
    if (runtime->proxy_count < old_count) return true;
    chb_proxy **old = runtime->proxy_buckets, **buckets = chb_allocate(cx, count * sizeof *buckets);
    if (!buckets) return false;
    runtime->proxy_buckets = memset(buckets, 0, count * sizeof *buckets);
    runtime->proxy_bucket_count = count;
    for (size_t i = 0; i < old_count; i++)
        for (chb_proxy *proxy; (proxy = old[i]); link_proxy(runtime, proxy)) old[i] = proxy->next;
    chb_free(cx, old, old_count * sizeof *old);
    return true;
}

static chb_proxy *find_or_create(chb_context *cx, const chb_type *type, void *target) {
    chb_runtime *runtime = chb_runtime_of(cx);
    for (chb_proxy *proxy = runtime->proxy_count ? *bucket_of(runtime, target) : NULL; proxy; proxy = proxy->next) {
        if (proxy->target != target || proxy->object.type != type) continue;
        chb_retain(&proxy->object);
        return proxy;
    }
    chb_proxy *proxy = make_room(cx) ? (chb_proxy *)chb_object_take_memory(cx, type) : NULL;
    if (!proxy) return NULL;
    proxy->object.state |= CHB_STATE_PROXY;
    proxy->target = target;
    link_proxy(runtime, proxy);
    runtime->proxy_count++;
    return proxy;
}

chb_object *chb_proxy_of(chb_context *cx, const chb_type *type, const void *target, void (*release)(void *)) {
    if (!target) return NULL;
    chb_proxy *proxy = find_or_create(cx, type, (void *)target);
    if (proxy && !proxy->release)
        proxy->release = release;
    else if (release)
        release((void *)target);
    return (chb_object *)proxy;
}

static void unlink_proxy(chb_runtime *runtime, chb_proxy **link) {
    chb_proxy *proxy = *link;
    *link = proxy->next;
    runtime->proxy_count--;
    proxy->object.state &= ~(uint32_t)CHB_STATE_PROXY;
    proxy->target = NULL;
}

void chb_revoke(chb_context *cx, const void *target) {
    chb_runtime *runtime = chb_runtime_of(cx);
    if (!runtime->proxy_count) return;
    for (chb_proxy **link = bucket_of(runtime, target); *link;) {
        if ((*link)->target == target)
            unlink_proxy(runtime, link);
        else
            link = &(*link)->next;
    }
}

void chb_proxy_end(chb_context *cx, chb_object *object) {
    chb_proxy *proxy = (chb_proxy *)object, **link = bucket_of(chb_runtime_of(cx), proxy->target);
    void *target = proxy->target;
    while (*link != proxy) link = &(*link)->next;
    unlink_proxy(chb_runtime_of(cx), link);
    if (proxy->release) proxy->release(target);
}

void chb_proxy_free_table(chb_context *cx) {
    chb_runtime *runtime = chb_runtime_of(cx);
    chb_free(cx, runtime->proxy_buckets, runtime->proxy_bucket_count * sizeof *runtime->proxy_buckets);
}

void *chb_raise_gone(chb_context *cx, const chb_type *type) {
    chb_raise_joined(cx, (const char *const[]){"The ", type->name, " no longer exists", NULL});
    return NULL;
}
