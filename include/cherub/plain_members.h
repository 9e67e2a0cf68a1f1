/* What cherub-extract writes of the members that are not annotated, for hot reload. Hosts have no need of it. */
#ifndef CHERUB_PLAIN_MEMBERS_H
#define CHERUB_PLAIN_MEMBERS_H

#include <cherub/descriptors.h>

/* A list of them ends with one that has no owner. */
typedef struct chb_plain_member {
    const chb_type *owner;
    const char *name, *type;
    uint32_t offset, size;
} chb_plain_member;

#endif
