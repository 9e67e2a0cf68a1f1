/* Instances to and from JSON. Link Cherub::json. */
#ifndef CHERUB_JSON_H
#define CHERUB_JSON_H

#include <cherub/engine.h>

/* `{"class": "Door", "fields": {...}}`, with the fields that are marked Serialize or EditAnywhere, or in a class that
 * marks none, all the public ones. The text lasts as that of a call's result does. */
CHB_API chb_status chb_instance_to_json(chb_engine *engine, chb_instance instance, const char **json);

/* A new instance from that text. A field that the class no longer has is a warning. `module` may be null. */
CHB_API chb_status chb_instance_from_json(chb_engine *engine, const char *module, const char *json, chb_instance *out);

/* Sets the fields that the text has, on an instance that exists. If any value is wrong, it sets none. */
CHB_API chb_status chb_instance_apply_json(chb_engine *engine, chb_instance instance, const char *json);

#endif
