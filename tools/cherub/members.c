#include "members.h"

#include "build/project_c.h"

#include <cherub/plain_members.h>

#include <string.h>

static const chb_plain_member *list_of(chb_program *program) {
    void *library = chb_program_project_c(program)->library;
    return library ? chb_library_find(library, CHB_PROJECT_MODULE_SYMBOL "_plain_members") : NULL;
}

#define EACH_MEMBER(member, list) for (const chb_plain_member *member = (list); member && member->owner; member++)

static const chb_plain_member *find_heir(const chb_plain_member *list, const chb_plain_member *old) {
    EACH_MEMBER(each, list)
    if (!strcmp(each->owner->name, old->owner->name) && !strcmp(each->name, old->name))
        return each->size == old->size && !strcmp(each->type, old->type) ? each : NULL;
    return NULL;
}

static bool any_is_displaced(const chb_plain_member *list, const chb_type *class, const chb_plain_member *others) {
    EACH_MEMBER(member, list) {
        if (!chb_type_is_a(class, member->owner)) continue;
        const chb_plain_member *other = find_heir(others, member);
        if (!other || other->offset != member->offset) return true;
    }
    return false;
}

bool cli_members_differ(chb_program *old, chb_program *fresh, const chb_type *old_class, const chb_type *fresh_class) {
    const chb_plain_member *before = list_of(old), *after = list_of(fresh);
    return any_is_displaced(before, old_class, after) || any_is_displaced(after, fresh_class, before);
}

void cli_members_carry(chb_program *old, chb_program *fresh, const chb_object *from, chb_object *to) {
    const chb_plain_member *before = list_of(old), *after = list_of(fresh);
    EACH_MEMBER(member, before == after ? NULL : before) {
        const chb_plain_member *heir = chb_type_is_a(from->type, member->owner) ? find_heir(after, member) : NULL;
        if (heir && chb_type_is_a(to->type, heir->owner))
            memcpy((char *)to + heir->offset, (const char *)from + member->offset, heir->size);
    }
}

void cli_members_report(chb_program *old, chb_program *fresh, chb_diagnostics *diagnostics) {
    const chb_plain_member *after = list_of(fresh);
    EACH_MEMBER(member, list_of(old))
    if (!find_heir(after, member))
        chb_diagnose(diagnostics, CHB_SEVERITY_WARNING, (chb_location){0},
                     "the member '%s::%s' is gone or has a new type, so its value is not kept", member->owner->name,
                     member->name);
}
