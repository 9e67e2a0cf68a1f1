/* Keeps a document's unsaved edits on disk, so that they outlast a program that is killed. Each edit appends the
 * entities that it changed. Beside them is a copy of the text that they change, in case the scene's file does not last.
 * There are files only while there are unsaved edits, and two programs that edit one scene each have their own. */
#ifndef CHERUB_AUTHORING_JOURNAL_H
#define CHERUB_AUTHORING_JOURNAL_H

#include "authoring/document.h"

typedef struct chb_journal chb_journal;

/* Opens the scene at `path`, with the edits that were left in files whose names start with `stem`, as one step.
 * Null if the scene cannot be opened. The journal owns the document. */
chb_journal *chb_journal_open(const char *stem, const char *path, const chb_registry *registry,
                              chb_diagnostics *diagnostics);
/* Its files stay, unless it `discards` the edits. Takes null. */
void chb_journal_close(chb_journal *journal, bool discards);
chb_document *chb_journal_document(const chb_journal *journal);
/* Whether chb_journal_open might find edits. */
bool chb_journal_exists(const char *stem);

/* After each edit, undo, redo and save, with what chb_document_take_touched gives. The folder of `stem` must exist if
 * there are unsaved edits. It reports a failure. */
bool chb_journal_record(chb_journal *journal, chb_nodes touched);

#endif
