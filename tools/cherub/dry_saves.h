/* Save games that last only for one run, so that checking a game never replaces a player's files. */
#ifndef CHERUB_TOOL_DRY_SAVES_H
#define CHERUB_TOOL_DRY_SAVES_H

#include <cherub/state.h>

/* Zero has no saves. */
typedef struct cli_dry_saves {
    chb_storage files; /* optional: is read for a name that this run has not written */
    struct dry_save *first;
} cli_dry_saves;

chb_storage cli_dry_storage(cli_dry_saves *saves);
void cli_dry_saves_free(cli_dry_saves *saves);

#endif
