/* Memory: the host's allocator within its limit, and pools of small blocks on top of it. */
#include "internal.h"

#if defined(__SANITIZE_ADDRESS__)
#define MEMORY_IS_CHECKED true
#elif defined(__has_feature)
#define MEMORY_IS_CHECKED __has_feature(address_sanitizer)
#else
#define MEMORY_IS_CHECKED false
#endif

enum { CHUNK_SIZE = 4096 };

static void *ask_host(chb_context *cx, void *block, size_t old_size, size_t new_size) {
    chb_runtime *runtime = chb_runtime_of(cx);
    size_t others = runtime->host_bytes - old_size, limit = cx->host.memory_limit;
    if (new_size > old_size && (others > limit || new_size > limit - others)) return NULL;
    void *resized = cx->host.reallocate(cx->host.user, block, old_size, new_size);
    if (resized || !new_size) runtime->host_bytes = others + new_size;
    return resized;
}

static void free_chunk(chb_context *cx, chb_chunk *chunk) {
    chb_collector *collector = &chb_runtime_of(cx)->collector;
    if (collector->chunk == chunk) {
        collector->chunk = chunk->next;
        collector->slot = 0;
    }
    chunk->previous->next = chunk->next;
    chunk->next->previous = chunk->previous;
    ask_host(cx, chunk, CHB_CHUNK_HEADER + (size_t)chunk->slot_size * chunk->slot_count, 0);
}

/* A free block starts with the address of the next one. */
static void *link_of(const void *block) {
    void *link;
    memcpy(&link, block, sizeof link);
    return link;
}

static void set_link(void *block, void *link) { memcpy(block, &link, sizeof link); }

static bool is_pooled(const chb_chunk *chunk) { return chunk->slot_count > 1; }

static uint32_t count_links(chb_chunk *chunk, const void *link) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < chunk->slot_count; i++) count += link_of(chb_chunk_slot(chunk, i)) == link;
    return count;
}

/* Gives wholly free chunks back, so that memory once used for one size can serve another. Pools keep no counts, to stay
 * fast: the free blocks are stamped with the ring's address, after making sure that no data looks like it. */
static void trim_pools(chb_context *cx, bool is_cyclic) {
    chb_chunk *ring = &chb_runtime_of(cx)->chunks[is_cyclic];
    void **pools = cx->free_blocks[is_cyclic];
    for (chb_chunk *chunk = ring->next; chunk != ring; chunk = chunk->next)
        if (is_pooled(chunk) && count_links(chunk, ring)) return;
    for (size_t i = 0; i < CHB_POOL_COUNT; i++)
        for (void *block; (block = pools[i]); set_link(block, ring)) pools[i] = link_of(block);

    for (chb_chunk *chunk = ring->next, *next; chunk != ring; chunk = next) {
        next = chunk->next;
        if (!is_pooled(chunk)) continue;
        if (count_links(chunk, ring) == chunk->slot_count) {
            free_chunk(cx, chunk);
            continue;
        }
        void **pool = &pools[chb_pool_index(chunk->slot_size)];
        for (uint32_t i = 0; i < chunk->slot_count; i++) {
            void *block = chb_chunk_slot(chunk, i);
            if (link_of(block) != ring) continue;
            set_link(block, *pool);
            *pool = block;
        }
    }
}

void *chb_host_reallocate(chb_context *cx, void *block, size_t old_size, size_t new_size) {
    if (!block && !new_size) return NULL;
    void *resized = ask_host(cx, block, old_size, new_size);
    if (resized || !new_size || !cx->largest_pooled) return resized;
    trim_pools(cx, false);
    trim_pools(cx, true);
    chb_charge(cx, chb_runtime_of(cx)->host_bytes / 16);
    return ask_host(cx, block, old_size, new_size);
}

static chb_chunk *add_chunk(chb_context *cx, bool is_cyclic, uint32_t slot_size, uint32_t slot_count) {
    size_t size = CHB_CHUNK_HEADER + (size_t)slot_size * slot_count;
    chb_chunk *chunk = chb_host_reallocate(cx, NULL, 0, size), *ring = &chb_runtime_of(cx)->chunks[is_cyclic];
    if (!chunk) return NULL;
    memset(chunk, 0, size);
    *chunk = (chb_chunk){ring, ring->previous, slot_size, slot_count};
    ring->previous = chunk->previous->next = chunk;
    return chunk;
}

/* Gives its first block, or null. */
static CHB_COLD void *fill_pool(chb_context *cx, bool is_cyclic, size_t index) {
    void **pool = &cx->free_blocks[is_cyclic][index];
    const uint32_t slot_size = (uint32_t)index * CHB_POOL_STEP;
    chb_chunk *chunk = add_chunk(cx, is_cyclic, slot_size, (CHUNK_SIZE - CHB_CHUNK_HEADER) / slot_size);
    if (!chunk) return NULL;
    for (uint32_t i = chunk->slot_count; i--;) {
        set_link(chb_chunk_slot(chunk, i), *pool);
        *pool = chb_chunk_slot(chunk, i);
    }
    return *pool;
}

static inline void *take_pooled(chb_context *cx, bool is_cyclic, size_t size) {
    void **pool = &cx->free_blocks[is_cyclic][chb_pool_index(size)];
    void *block = *pool ? *pool : fill_pool(cx, is_cyclic, chb_pool_index(size));
    if (block) *pool = link_of(block);
    return block;
}

static inline void *account(chb_context *cx, void *block, size_t old_size, size_t new_size) {
    chb_allocation_sampler *sampler = chb_runtime_of(cx)->sampler;
    if (CHB_UNLIKELY(sampler) && !--sampler->countdown) sampler->sample(sampler, new_size);
    if (CHB_LIKELY(block))
        cx->live_bytes += new_size - old_size;
    else
        chb_raise_fault(cx, CHB_FAULT_MEMORY);
    return block;
}

void *chb_allocate_slowly(chb_context *cx, size_t size) {
    if (size <= cx->largest_pooled) return account(cx, take_pooled(cx, false, size), 0, size);
    chb_charge(cx, size / 64);
    return account(cx, chb_host_reallocate(cx, NULL, 0, size), 0, size);
}

void *chb_allocate(chb_context *cx, size_t size) { return chb_allocate_quickly(cx, size + !size); }

void chb_free(chb_context *cx, void *block, size_t size) {
    if (!block) return;
    size += !size;
    if (size <= cx->largest_pooled) {
        chb_pool_put(cx, false, block, size);
    } else {
        cx->live_bytes -= size;
        ask_host(cx, block, size, 0);
    }
}

void *chb_reallocate(chb_context *cx, void *block, size_t old_size, size_t new_size) {
    if (!block) return chb_allocate(cx, new_size);
    size_t kept = old_size < new_size ? old_size : new_size;
    if (kept > cx->largest_pooled) {
        chb_charge(cx, kept / 64);
        return account(cx, chb_host_reallocate(cx, block, old_size, new_size), old_size, new_size);
    }
    void *moved = chb_allocate(cx, new_size);
    if (moved) {
        memcpy(moved, block, kept);
        chb_free(cx, block, old_size);
    }
    return moved;
}

/* Even outside the pools a cyclic object has a chunk, since that is where the collector finds it. */
static void *take_cyclic(chb_context *cx, uint32_t size) {
    if (size <= cx->largest_pooled) return take_pooled(cx, true, size);
    chb_chunk *chunk = add_chunk(cx, true, size, 1);
    return chunk ? chb_chunk_slot(chunk, 0) : NULL;
}

chb_object *chb_object_take_memory(chb_context *cx, const chb_type *type) {
    chb_object *object = type->flags & CHB_TYPE_CYCLIC ? account(cx, take_cyclic(cx, type->size), 0, type->size)
                                                       : chb_allocate(cx, type->size);
    if (!object) return NULL;
    memset(object, 0, type->size);
    *object = (chb_object){.type = type, .references = 1};
    return object;
}

chb_object *chb_object_allocate(chb_context *cx, const chb_type *type) {
    if (type->flags & CHB_TYPE_CYCLIC && cx->live_bytes >= cx->collect_at) chb_collector_keep_up(cx);
    return chb_object_take_memory(cx, type);
}

void chb_object_free_unpooled(chb_context *cx, chb_object *object) {
    const chb_type *type = object->type;
    if (type->flags & CHB_TYPE_CYCLIC) {
        cx->live_bytes -= type->size;
        free_chunk(cx, (chb_chunk *)((char *)object - CHB_CHUNK_HEADER));
    } else {
        chb_free(cx, object, type->size);
    }
}

void chb_memory_start(chb_context *cx) {
    chb_runtime *runtime = chb_runtime_of(cx);
    runtime->host_bytes = sizeof *runtime;
    cx->largest_pooled = cx->host.unpooled || MEMORY_IS_CHECKED ? 0 : CHB_POOL_LARGEST;
    for (chb_chunk *ring = runtime->chunks; ring < runtime->chunks + 2; ring++) ring->next = ring->previous = ring;
}

/* An object outside the pools that someone still holds is left, so that a memory checker shows the leak. */
void chb_memory_end(chb_context *cx) {
    chb_runtime *runtime = chb_runtime_of(cx);
    for (chb_chunk *ring = runtime->chunks; ring < runtime->chunks + 2; ring++)
        for (chb_chunk *chunk = ring->next, *next; chunk != ring; chunk = next) {
            next = chunk->next;
            if (is_pooled(chunk)) free_chunk(cx, chunk);
        }
}
