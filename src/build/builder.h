/* Builds a program beside one that is running: now, or on a thread of its own, and again whenever its files change. */
#ifndef CHERUB_BUILD_BUILDER_H
#define CHERUB_BUILD_BUILDER_H

#include "build/program.h"

/* One attempt. Its messages wait until the thread that owns the host's diagnostics asks for them. */
typedef struct chb_build {
    chb_program *program; /* null if it failed */
    uint64_t started_at;  /* as of uv_hrtime */

    chb_arena arena;
    chb_diagnostics diagnostics;
    LIST(chb_diagnostic) messages;
    chb_watch_list inputs;
} chb_build;

chb_diagnostic chb_diagnostic_copy(chb_arena *arena, const chb_diagnostic *diagnostic);

/* The desc's `diagnostics` and `inputs` are not used. */
chb_build *chb_build_run(const chb_program_desc *desc);
void chb_build_report(const chb_build *build, chb_diagnostics *diagnostics);
/* A chb_build, with its program. Takes null. */
void chb_build_free(void *build);

typedef struct chb_builder chb_builder;

/* Starts the first build. If it `watches`, a change to anything that a build depends on starts another. All that the
 * desc points to must outlive the builder. Null after reporting why. */
chb_builder *chb_builder_start(const chb_program_desc *desc, bool watches, chb_diagnostics *diagnostics);
/* The latest build that has ended, which is now the caller's, or null if none does within the time. */
chb_build *chb_builder_take(chb_builder *builder, uint32_t wait_ms);
/* Waits for a build that is under way. Takes null. */
void chb_builder_stop(chb_builder *builder);

#endif
