/* What a game takes from the C library. */
#ifndef CHERUB_PLATFORM_SERVICES_H
#define CHERUB_PLATFORM_SERVICES_H

#include "game.h"

#include <cherub/hosted.h>

/* Any report sets `*has_failed`. */
chb_context_desc chb_hosted_services(bool *has_failed, size_t stack_size);

#endif
