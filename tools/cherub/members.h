/* The members of a project's C classes that are not annotated. They have no descriptors, so a reload that changes a
 * layout carries them by a list that the extractor writes. */
#ifndef CHERUB_TOOL_MEMBERS_H
#define CHERUB_TOOL_MEMBERS_H

#include "build/program.h"

/* Whether any member of the class, or of a parent, is new, gone, retyped or at another place. */
bool cli_members_differ(chb_program *old, chb_program *fresh, const chb_type *old_class, const chb_type *fresh_class);
/* Copies those that still have their name, type and size. */
void cli_members_carry(chb_program *old, chb_program *fresh, const chb_object *from, chb_object *to);
/* Warns of the others. */
void cli_members_report(chb_program *old, chb_program *fresh, chb_diagnostics *diagnostics);

#endif
