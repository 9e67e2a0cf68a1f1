/* Integers of any of the registry's sizes. */
#ifndef CHERUB_SUPPORT_INTEGERS_H
#define CHERUB_SUPPORT_INTEGERS_H

#include <cherub/descriptors.h>

#include <string.h>

static inline bool chb_type_is_unsigned(const chb_type *type) {
    return type->kind >= CHB_KIND_UINT8 && type->kind <= CHB_KIND_UINT64;
}

/* The bits of a stored number of 1, 2, 4 or 8 bytes, extended with zeros. */
static inline uint64_t chb_stored_bits(const void *stored, uint32_t size) {
    chb_slot held = {0};
    memcpy(&held, stored, size);
    return size == 1 ? held.u8 : size == 2 ? held.u16 : size == 4 ? held.u32 : held.u64;
}

#endif
