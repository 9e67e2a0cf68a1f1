/* What a field asks of the entity or class that it refers to: the attributes Has and Extends. */
#ifndef CHERUB_STATE_REQUIREMENTS_H
#define CHERUB_STATE_REQUIREMENTS_H

#include "state/values.h"

/* By its name in C, as for a colour. */
bool chb_type_is_class_reference(const chb_type *type);

/* For a field that holds entities, transforms, behaviours or components, perhaps in arrays: the class that the entity
 * must have, by the attribute Has. For one that holds ClassRefs: what the class must be or extend, by the attribute
 * Extends. Null if it asks nothing. Takes a null field. */
const chb_type *chb_field_requirement(const chb_registry *registry, const chb_field *field);

/* Why a ClassRef with that requirement, which may be null, cannot be to `type`. Null if it can. */
const char *chb_class_misfit(chb_arena *arena, const chb_type *type, const chb_type *requirement);

/* Reports each of the type's own fields whose Has or Extends names no class, or does not suit the field. */
bool chb_check_requirements(const chb_registry *registry, const chb_type *type, chb_diagnostics *diagnostics);

#endif
