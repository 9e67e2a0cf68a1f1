/* New files that a project gets together or not at all. While they are on trial, a journal in the project lists them,
 * so that the next tool can take them back if this one is killed. */
#ifndef CHERUB_AUTHORING_TRANSACTION_H
#define CHERUB_AUTHORING_TRANSACTION_H

#include "build/files.h"
#include "state/json.h"

/* Waits until no other tool is changing the project, and takes back a transaction that was cut short. Negative after
 * an error; otherwise give it to chb_path_unlock. */
int chb_project_lock(const char *project, chb_diagnostics *diagnostics);

typedef struct chb_new_file {
    const char *name; /* from the project's folder. If an earlier one has it, this replaces that */
    const char *text;
} chb_new_file;

typedef LIST(chb_new_file) chb_new_files;

/* Set the first three members, and hold the project's lock. */
typedef struct chb_transaction {
    chb_arena *arena;
    const char *project;
    chb_diagnostics *diagnostics;
    json_object *journal;
} chb_transaction;

/* Writes the files in order, with their folders. It refuses a name that is taken, in any case of letters. */
bool chb_transaction_begin(chb_transaction *transaction, chb_new_files files);
/* From here on, a kill leaves the files in place. */
bool chb_transaction_commit(chb_transaction *transaction);
/* Always call it. Unless `keeps`, it removes the new files that nobody has edited, and the new folders that are empty.
 */
void chb_transaction_end(chb_transaction *transaction, bool keeps);

#endif
