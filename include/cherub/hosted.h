/* A context's services, made of the C library's. A freestanding build has none of these. */
#ifndef CHERUB_HOSTED_H
#define CHERUB_HOSTED_H

#include <cherub/context.h>

CHB_API void *chb_hosted_reallocate(void *unused, void *block, size_t old_size, size_t new_size);
/* To standard output. */
CHB_API void chb_hosted_print(void *unused, const char *text, size_t size);
/* To standard error, after all that was printed. */
CHB_API void chb_hosted_report(void *unused, const char *text, size_t size);
/* In microseconds. */
CHB_API uint64_t chb_hosted_clock(void *unused);

#endif
