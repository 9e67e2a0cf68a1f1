/* What the configuration says that a header cannot. */
#include "lang/c/bind/binder.h"

#include <stdlib.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

typedef struct bind_hint_set {
    const bind_hint *source;
    bind_hints hints;
    bool is_used, is_refused;
} bind_hint_set;

enum {
    NAME = 1 << BIND_ON_NAME,
    STRUCT = 1 << BIND_ON_STRUCT,
    PARAMETER = 1 << BIND_ON_PARAMETER,
    RESULT = 1 << BIND_ON_RESULT,
    FIELD = 1 << BIND_ON_FIELD
};

static const struct {
    const char *name;
    uint32_t argument_count, places;
} vocabulary[] = {{"Name", 1, NAME | STRUCT | FIELD},
                  {"Skip", 0, NAME | FIELD},
                  {"Handle", 0, STRUCT},
                  {"In", 0, PARAMETER},
                  {"Out", 0, PARAMETER},
                  {"InOut", 0, PARAMETER},
                  {"Count", 1, PARAMETER | RESULT | FIELD},
                  {"Text", 0, PARAMETER | RESULT | FIELD},
                  {"Raw", 0, PARAMETER | RESULT | FIELD},
                  {"Nullable", 0, PARAMETER},
                  {"Null", 0, PARAMETER},
                  {"Freed", 0, PARAMETER},
                  {"Borrowed", 0, PARAMETER},
                  {"Kept", 0, PARAMETER},
                  {"FreeWith", 1, PARAMETER | RESULT},
                  {"Owner", 1, RESULT},
                  {"User", 0, PARAMETER | FIELD}};

static size_t find_word(const char *name) {
    size_t index = 0;
    while (index < CHB_COUNT(vocabulary) && strcmp(vocabulary[index].name, name)) index++;
    return index;
}

static void refuse(binder *b, bind_hint_set *set, const char *message) {
    if (!set->is_refused)
        chb_diagnose_error(b->diagnostics, set->source->location, "in the hint for '%s': %s", set->source->target,
                           message);
    set->is_refused = true;
}

void bind_refuse_hint(binder *b, bind_hints hints, const char *message) {
    FOR_EACH (i, b->library->hints) {
        bind_hint_set *set = chb_map_get_text(&b->hints, b->library->hints.items[i].target);
        if (set->hints.items == hints.items) refuse(b, set, message);
    }
}

static bool is_identifier(const char *text) {
    return *text && !strspn(text, DIGITS) && !text[strspn(text, NAME_CHARACTERS)];
}

static const char *check_hint(binder *b, const chb_attribute *hint) {
    const size_t index = find_word(hint->name);
    if (index == CHB_COUNT(vocabulary)) {
        chb_text message = {.arena = b->arena};
        chb_text_format(&message, "'%s' is unknown; the hints are", hint->name);
        for (size_t i = 0; i < CHB_COUNT(vocabulary); i++)
            chb_text_format(&message, "%s %s", i ? "," : "", vocabulary[i].name);
        return message.data;
    }
    if (hint->argument_count != vocabulary[index].argument_count)
        return bind_format(b, "%s takes %s argument", hint->name, vocabulary[index].argument_count ? "one" : "no");
    if ((!strcmp(hint->name, "Name") || !strcmp(hint->name, "FreeWith")) && !is_identifier(hint->arguments->text))
        return bind_format(b, "'%s' is not a name", hint->arguments->text);
    return NULL;
}

void bind_read_hints(binder *b) {
    FOR_EACH (i, b->library->hints) {
        bind_hint_set *set = NEW(b->arena, bind_hint_set);
        const bind_hint *source = set->source = &b->library->hints.items[i];
        chb_map_set_text(b->arena, &b->hints, source->target, set);
        const char *problem =
            chb_attributes_parse(b->arena, (chb_bytes){source->text, strlen(source->text)}, &set->hints);
        for (uint32_t j = 0; !problem && j < set->hints.count; j++) problem = check_hint(b, &set->hints.items[j]);
        if (!problem && bind_has(set->hints, "Owner") && bind_has(set->hints, "FreeWith"))
            problem = "a result is freed by its Owner or with FreeWith, but not both";
        if (problem) refuse(b, set, problem);
    }
}

void bind_report_unused_hints(binder *b) {
    FOR_EACH (i, b->library->hints) {
        bind_hint_set *set = chb_map_get_text(&b->hints, b->library->hints.items[i].target);
        if (!set->is_used) refuse(b, set, "the bound headers declare no such thing");
    }
}

bind_hints bind_hints_of(binder *b, const char *owner, const char *member, bind_place place) {
    static const char *const places[] = {"a function, constant or enum", "a struct", "a parameter", "a result",
                                         "a field"};
    if (!b->hints.count) return (bind_hints){0};
    bind_hint_set *set = chb_map_get_text(&b->hints, member ? bind_format(b, "%s.%s", owner, member) : owner);
    if (!set || set->is_refused) return (bind_hints){0};
    set->is_used = true;
    FOR_EACH (i, set->hints)
        if (!(vocabulary[find_word(set->hints.items[i].name)].places & 1U << place))
            refuse(b, set, bind_format(b, "%s does not apply to %s", set->hints.items[i].name, places[place]));
    return set->hints;
}

bind_hints bind_parameter_hints(binder *b, const char *owner, bind_items parameters, uint32_t index) {
    const bind_hints named = bind_hints_of(b, owner, parameters.items[index]->name, BIND_ON_PARAMETER);
    return named.count || !b->hints.count ? named
                                          : bind_hints_of(b, owner, bind_format(b, "%u", index + 1), BIND_ON_PARAMETER);
}

const char *bind_hint_text(bind_hints hints, const char *name) {
    const chb_attribute *hint = chb_attributes_find(hints.items, hints.count, name);
    return hint ? hint->arguments->text : NULL;
}

int bind_hinted_member(binder *b, bind_hints hints, const char *name, bind_items members) {
    FOR_EACH (i, members)
        if (strcmp(members.items[i]->name, name) == 0 || strcmp(bind_format(b, "_%u", i + 1), name) == 0) return (int)i;
    bind_refuse_hint(b, hints, bind_format(b, "there is no parameter or field '%s' beside it", name));
    return -1;
}

static const char *count_operand(binder *b, bind_hints hints, const char *word, bind_items members,
                                 const char *holder) {
    if (!word[strspn(word, DIGITS)]) return bind_format(b, "%s.0", word);
    const int index = bind_hinted_member(b, hints, word, members);
    if (index < 0) return NULL;
    const bind_type *type = members.items[index]->type;
    if (!bind_is_integer(!holder && type->form == BIND_POINTER ? type->inner : type)) return NULL;
    return holder ? bind_format(b, "(double)%s%s", holder, members.items[index]->name)
                  : bind_argument_count(b, members, (uint32_t)index);
}

const char *bind_hinted_count(binder *b, bind_hints hints, bind_items members, const char *holder) {
    const char *at = bind_hint_text(hints, "Count");
    chb_text expression = {.arena = b->arena};
    while (at) {
        at += strspn(at, " ");
        const size_t length = strspn(at, NAME_CHARACTERS);
        const char *operand =
            length ? count_operand(b, hints, chb_arena_text(b->arena, at, length), members, holder) : NULL;
        at += length + strspn(at + length, " ");
        if (!operand || !strchr("*+", *at)) {
            bind_refuse_hint(b, hints, "a Count is made of whole numbers, the names of integers, * and +");
            return NULL;
        }
        chb_text_add(&expression, operand);
        if (!*at) break;
        chb_text_format(&expression, " %c ", *at++);
    }
    return expression.data;
}
