/* What the registry knows, for people and for programs. */
#ifndef CHERUB_STATE_CATALOGUE_H
#define CHERUB_STATE_CATALOGUE_H

#include "state/json.h"

#include <cherub/registry.h>

/* As a script writes them: "const Enemy@", and "void Damage(int amount = 1)". */
const char *chb_spell_type(chb_arena *arena, const chb_type *type, uint32_t flags);
const char *chb_spell_function(chb_arena *arena, const chb_function *function);
/* "class", "interface", "enum", "value", "funcdef", ... */
const char *chb_spell_kind(const chb_type *type);

/* The parameters that a script writes. */
bool chb_parameter_is_written(const chb_function *function, uint32_t index);

/* False if the default is computed, or has no JSON form. */
bool chb_field_default(const chb_registry *registry, const chb_field *field, json_object **json);

/* Every declaration of the modules. docs/cli.md gives the form. */
json_object *chb_catalogue_json(const chb_registry *registry, const chb_module *const *modules, uint32_t module_count);

#endif
