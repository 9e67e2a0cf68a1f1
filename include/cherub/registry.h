/* The registry: every declaration of a list of modules, in whatever language, found by name or id in constant time.
 *
 * Nothing here runs a script, except chb_class_create. A search that finds nothing gives null. */
#ifndef CHERUB_REGISTRY_H
#define CHERUB_REGISTRY_H

#include <cherub/descriptors.h>

typedef struct chb_registry chb_registry;

/* The modules need not be attached, and must outlive the registry. Where two declare one name, the later hides the
 * earlier. Null if the context has no memory left. */
CHB_API chb_registry *chb_registry_create(chb_context *cx, const chb_module *const *modules, uint32_t module_count);
CHB_API void chb_registry_destroy(chb_registry *registry);

/* Types are numbered in the order of their modules. */
CHB_API uint32_t chb_registry_type_count(const chb_registry *registry);
CHB_API const chb_type *chb_registry_type_at(const chb_registry *registry, uint32_t index);

/* Names include their namespace: "ui::Button". */
CHB_API const chb_type *chb_registry_find_type(const chb_registry *registry, const char *name);
CHB_API const chb_type *chb_registry_find_type_by_id(const chb_registry *registry, const char *id);
/* As chb_registry_find_type, but the name may also leave out namespaces from the left, if only one type then fits. */
CHB_API const chb_type *chb_registry_resolve_type(const chb_registry *registry, const char *name, size_t length);
/* The first whose FormerName is that. It looks at every type. */
CHB_API const chb_type *chb_registry_find_renamed_type(const chb_registry *registry, const char *name);

/* The members of `owner` and then of its parents, or with no owner, the globals. Of overloads, the first is found. */
CHB_API const chb_field *chb_registry_find_field(const chb_registry *registry, const chb_type *owner, const char *name);
CHB_API const chb_field *chb_registry_find_field_by_id(const chb_registry *registry, const chb_type *owner,
                                                       const char *id);
CHB_API const chb_function *chb_registry_find_function(const chb_registry *registry, const chb_type *owner,
                                                       const char *name);
CHB_API const chb_function *chb_registry_find_function_by_id(const chb_registry *registry, const chb_type *owner,
                                                             const char *id);

/* The direct children of a class, in the registry's order. */
CHB_API const chb_type *chb_registry_first_child(const chb_registry *registry, const chb_type *parent);
CHB_API const chb_type *chb_registry_next_sibling(const chb_registry *registry, const chb_type *child);

/* All the fields of a type, inherited ones first. */
CHB_API uint32_t chb_type_total_field_count(const chb_type *type);
CHB_API const chb_field *chb_type_field_at(const chb_type *type, uint32_t index);

/* These take a null `metadata` too. */
CHB_API const char *chb_metadata_id(const chb_metadata *metadata);
CHB_API const chb_attribute *chb_metadata_find_attribute(const chb_metadata *metadata, const char *name);
CHB_API bool chb_metadata_was_named(const chb_metadata *metadata, const char *former_name);
/* The argument written as `name = value`. */
CHB_API const chb_argument *chb_attribute_find_argument(const chb_attribute *attribute, const char *name);

/* Serialize or EditAnywhere. */
CHB_API bool chb_field_is_saved(const chb_field *field);
/* ShowInInspector or EditAnywhere. */
CHB_API bool chb_field_is_shown(const chb_field *field);

/* The first abstract event that the class leaves without a body. */
CHB_API const chb_function *chb_class_missing_event(const chb_type *type);
/* Whether it is declared abstract, or has a missing event. */
CHB_API bool chb_class_is_abstract(const chb_type *type);
/* Why chb_class_create would refuse the type, as the end of a sentence ("is abstract"), or null if it would not. */
CHB_API const char *chb_class_obstacle(const chb_type *type);

/* Runs the default constructor, and gives an object with one reference. On failure, null with an exception pending. */
CHB_API chb_object *chb_class_create(chb_context *cx, const chb_type *type);

#endif
