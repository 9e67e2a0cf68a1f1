/* All the state that descriptors can reach, saved or not, as lines of text that two runs can be compared by. */
#ifndef CHERUB_STATE_SNAPSHOT_H
#define CHERUB_STATE_SNAPSHOT_H

#include "support/text.h"

#include <cherub/descriptors.h>

/* Each line starts with `prefix`. One that goes on with "entity ", "globals" or "tasks" says what the next ones are
 * about, and each of those is `  path = value`. No address appears, and no script runs. */
void chb_snapshot_write(chb_context *cx, const chb_module *const *modules, uint32_t module_count, const char *prefix,
                        chb_text *text);

#endif
