/* Which class a saved behaviour is, and which field a saved value belongs to. Playing, checking and editing all ask
 * here. docs/scenes.md gives the rules. */
#ifndef CHERUB_STATE_IDENTITY_H
#define CHERUB_STATE_IDENTITY_H

#include "state/values.h"

/* All but the first and the last two are orphans. */
typedef enum chb_standing {
    CHB_BOUND,
    CHB_UNCLAIMED,    /* no saved field has its id or name */
    CHB_REIDENTIFIED, /* the field of its name has another Id */
    CHB_RETYPED,
    CHB_UNFIT,      /* the field's type cannot hold it */
    CHB_REPEATED,   /* an earlier value has the field */
    CHB_DANGLING,   /* it refers to an entity that the scene does not have */
    CHB_MISDIRECTED /* it refers to a missing class, or to what the field's Has or Extends rules out */
} chb_standing;

/* Such a value is still its field's override, and setting or resetting the field repairs it. */
static inline bool chb_standing_is_bad_reference(chb_standing standing) { return standing >= CHB_DANGLING; }

/* Null, with the codec's problem set, unless the class can be put on an entity. `namesake` gets the class that only
 * its Id keeps from being the one, or null. The codec need have no registry. */
const chb_type *chb_identify_class(chb_codec *codec, json_object *behaviour, const chb_type **namesake);
const chb_type *chb_identify_component(chb_codec *codec, json_object *component, const chb_type **namesake);

/* Whether `type` can be put on an entity. If not, the problem lists what it has left to implement. */
bool chb_check_attachable(chb_codec *codec, const chb_type *type, bool as_component);

/* Looks at the names, ids and types in one of a behaviour's "fields", but not at its value. `*field` is null only for
 * CHB_UNCLAIMED. For an orphan, the codec's problem is set. */
chb_standing chb_identify_field(chb_codec *codec, const chb_type *type, json_object *entry, const chb_field **field);

/* These make the JSON name the declaration as it is now. They are true if a name or id changed. */
bool chb_stamp_class(json_object *behaviour, const chb_type *type);
bool chb_stamp_field(json_object *entry, const chb_field *field);

#endif
