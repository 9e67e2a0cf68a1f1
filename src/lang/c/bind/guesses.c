/* What the names in a header say about counts, user data and ownership. docs/binding.md states these rules. */
#include "lang/c/bind/binder.h"
#include "support/characters.h"

#define PLAIN_DESTROYERS "free destroy delete dispose unload"
#define OTHER_DESTROYERS "close finalize release unref"

static char to_small(char letter) { return (char)(chb_is_capital(letter) ? letter - 'A' + 'a' : letter); }

/* In lower case. */
static bind_names words_of(chb_arena *arena, const char *name) {
    bind_names words = {0};
    for (const char *end; *(name += strspn(name, "_0123456789")); name = end) {
        for (end = name + 1; chb_is_capital(*name) && chb_is_capital(*end) && !chb_is_small_letter(end[1]);) end++;
        while (chb_is_small_letter(*end)) end++;
        char *word = chb_arena_text(arena, name, (size_t)(end - name));
        for (char *letter = word; *letter; letter++) *letter = to_small(*letter);
        APPEND(arena, words, word);
    }
    return words;
}

static const char *joined(chb_arena *arena, const char *name) {
    const bind_names words = words_of(arena, name);
    chb_text text = {.arena = arena};
    chb_text_add(&text, "");
    FOR_EACH (i, words) chb_text_add(&text, words.items[i]);
    return text.data;
}

static bool is_among(const char *word, const char *list, bool as_ending) {
    const size_t length = strlen(word);
    for (size_t size; *list; list += size + (list[size] == ' ')) {
        size = strcspn(list, " ");
        if ((as_ending ? size <= length : size == length) && memcmp(word + length - size, list, size) == 0) return true;
    }
    return false;
}

bool bind_has_word(chb_arena *arena, const char *name, const char *list) {
    const bind_names words = words_of(arena, name);
    FOR_EACH (i, words)
        if (is_among(words.items[i], list, false)) return true;
    return false;
}

static bool is_plural(const char *name) {
    name += strspn(name, "_");
    return strlen(name) > 1 && is_among(name, "s", true) && !is_among(name, "ss us is os", true);
}

bool bind_names_a_buffer(chb_arena *arena, const bind_item *pointer) {
    const char *name = pointer->name;
    if (pointer->type->form == BIND_ARRAY || bind_has_word(arena, name, "buf buffer array arr list table")) return true;
    if (pointer->type->inner->form != BIND_NUMBER) return false;
    if (bind_is_byte(pointer->type->inner))
        return !bind_has_word(arena, name,
                              "r g b a red green blue alpha value flag flags state level mode type status byte");
    return bind_has_word(arena, name, "data values items elements pixels samples vertices indices matrix ramp src");
}

static bool names_a_size(chb_arena *arena, const char *name) {
    return is_among(joined(arena, name), "size sz bytes sizeptr", true);
}

static bool names_a_count(chb_arena *arena, const char *name) {
    const char *whole = joined(arena, name);
    return bind_has_word(arena, name, "n nb num count cnt len length nmemb nitems nelem cap capacity argc cb") ||
           is_among(whole, "len count maxnum max", true) ||
           (!strncmp(whole, "num", 3) && !is_among(whole, "number numbers", false)) || names_a_size(arena, name);
}

static bool is_count(binder *b, bind_items parameters, uint32_t index, bool may_be_pointer) {
    if (index >= parameters.count) return false;
    const bind_type *type = parameters.items[index]->type;
    if (may_be_pointer && type->form == BIND_POINTER && !bind_is_byte(type->inner)) type = type->inner;
    return bind_is_integer(type) && names_a_count(b->arena, parameters.items[index]->name);
}

/* As `frames` is after `float *ptr`, but not after `float *speed`. */
static bool may_be_count(binder *b, bind_items parameters, uint32_t index) {
    return is_count(b, parameters, index, false) ||
           (index < parameters.count && bind_is_integer(parameters.items[index]->type) &&
            bind_has_word(b->arena, parameters.items[index]->name, "items elements frames samples"));
}

const char *bind_argument_count(binder *b, bind_items parameters, uint32_t index) {
    return bind_format(b, "(double)%sargument_%u", parameters.items[index]->type->form == BIND_POINTER ? "*" : "",
                       index + 1);
}

static bool is_unnamed_integer(bind_items parameters, uint32_t index) {
    return index < parameters.count && !*parameters.items[index]->name &&
           bind_is_integer(parameters.items[index]->type);
}

/* A string is often followed by a number that has nothing to do with it, such as a font's size. */
static bool counts_text(binder *b, bind_items parameters, uint32_t index) {
    if (is_unnamed_integer(parameters, index))
        return index + 1 < parameters.count && bind_signature_of(parameters.items[index + 1]->type);
    if (!is_count(b, parameters, index, false)) return false;
    const bind_item *count = parameters.items[index];
    const char *whole = joined(b->arena, count->name);
    if (!strncmp(whole, "max", 3)) return false;
    return is_among(whole, "len length byte bytes", true) ||
           (count->type->size == 8 && is_among(whole, "n size sz", false));
}

static bool is_text(const bind_type *type) { return type->form == BIND_POINTER && type->inner->is_char; }

static bool is_buffer(bind_items parameters, uint32_t index) {
    const bind_type *pointee = index < parameters.count ? bind_pointee(parameters.items[index]->type) : NULL;
    return pointee && (bind_is_void(pointee) || bind_is_byte(pointee));
}

/* Whether `f(source, target, source_size, target_size)` starts there. */
static bool starts_two_pairs(binder *b, bind_items parameters, uint32_t index) {
    return is_buffer(parameters, index) && is_buffer(parameters, index + 1) &&
           is_count(b, parameters, index + 2, true) && is_count(b, parameters, index + 3, true) &&
           parameters.items[index]->type->inner->is_const != parameters.items[index + 1]->type->inner->is_const &&
           names_a_size(b->arena, parameters.items[index + 2]->name) && !is_count(b, parameters, index - 1, false) &&
           (names_a_size(b->arena, parameters.items[index + 3]->name) ||
            bind_has_word(b->arena, parameters.items[index + 3]->name, "cap capacity"));
}

/* In `hash(out, in, inlen)`, the count says nothing of `out`. */
static bool counts_its_neighbour(binder *b, bind_items parameters, uint32_t index) {
    const char *before = joined(b->arena, parameters.items[index - 1]->name);
    return *before && bind_pointee(parameters.items[index - 1]->type) &&
           !strncmp(joined(b->arena, parameters.items[index]->name), before, strlen(before)) &&
           is_among(joined(b->arena, parameters.items[index]->name) + strlen(before), "len length size sz", false);
}

/* One that repeats the pointer's name, then a neighbour, then any that follows. */
static int find_count_of_buffer(binder *b, bind_items parameters, uint32_t index) {
    char *stem = (char *)joined(b->arena, parameters.items[index]->name);
    if (is_plural(stem)) stem[strlen(stem) - 1] = 0;
    FOR_EACH (i, parameters)
        if (i != index && strlen(stem) > 2 && is_count(b, parameters, i, true) &&
            strstr(joined(b->arena, parameters.items[i]->name), stem))
            return (int)i;
    if (starts_two_pairs(b, parameters, index - 1)) return (int)index + 2;
    const bind_type *pointee = parameters.items[index]->type->inner;
    const bool is_typed = !bind_is_void(pointee);
    if (is_count(b, parameters, index + 1, is_typed) || (is_typed && may_be_count(b, parameters, index + 1)))
        return (int)index + 1;
    if (is_unnamed_integer(parameters, index + 1) &&
        (is_typed || (pointee->is_const && !strcmp(parameters.items[index + 1]->type->spelling, "size_t"))))
        return (int)index + 1;
    if (is_count(b, parameters, index - 1, false)) return (int)index - 1;
    for (uint32_t i = index + 2; i < parameters.count && !is_text(parameters.items[i - 1]->type); i++)
        if (is_count(b, parameters, i, false) && !counts_its_neighbour(b, parameters, i)) return (int)i;
    return -1;
}

static int find_count(binder *b, bind_items parameters, uint32_t index) {
    const bind_item *pointer = parameters.items[index];
    const bind_type *pointee = pointer->type->inner;
    if (pointee->is_char && pointee->is_const)
        return starts_two_pairs(b, parameters, index)  ? (int)index + 2
               : counts_text(b, parameters, index + 1) ? (int)index + 1
                                                       : -1;
    if (is_count(b, parameters, index, true)) return -1;
    const bool is_number = pointee->form == BIND_NUMBER;
    if (bind_names_a_buffer(b->arena, pointer) || (is_number && (pointee->is_const || pointee->size <= 1)))
        return find_count_of_buffer(b, parameters, index);
    const bool is_many = is_plural(pointer->name);
    if (!is_many && bind_pointed_record(pointer->type) && !bind_record_is_value(b, pointee->item)) return -1;
    /* `resize(Box *box, int size)` and `add(Counter *counter, int n)` are about one. */
    const bool is_output = bind_has_word(b->arena, pointer->name, "out result dest dst");
    if ((is_many || is_number || is_output) && is_count(b, parameters, index + 1, false)) return (int)index + 1;
    if (is_many && is_count(b, parameters, index - 1, false)) return (int)index - 1;
    return is_many && !is_number && pointee->is_const ? find_count_of_buffer(b, parameters, index) : -1;
}

const char *bind_guess_count(binder *b, bind_items parameters, uint32_t index) {
    const int found = find_count(b, parameters, index);
    if (found < 0) return NULL;
    const uint32_t first = (uint32_t)found;
    const char *count = bind_argument_count(b, parameters, first);
    const bool is_product = bind_is_void(parameters.items[index]->type->inner) &&
                            is_count(b, parameters, first + 1, false) &&
                            names_a_size(b->arena, parameters.items[first]->name) !=
                                names_a_size(b->arena, parameters.items[first + 1]->name);
    return is_product ? bind_format(b, "%s * %s", count, bind_argument_count(b, parameters, first + 1)) : count;
}

const char *bind_possible_count(binder *b, bind_items parameters, uint32_t index) {
    if (is_count(b, parameters, index, true)) return NULL;
    const bool is_number = parameters.items[index]->type->inner->form == BIND_NUMBER;
    if (is_number && may_be_count(b, parameters, index + 1)) return bind_argument_count(b, parameters, index + 1);
    /* A struct such as `error` does not come once for each byte of the input. */
    FOR_EACH (i, parameters)
        if (is_count(b, parameters, i, false) && (is_number || !is_buffer(parameters, i - 1)))
            return bind_argument_count(b, parameters, i);
    return NULL;
}

const char *bind_reported_count(binder *b, bind_items parameters, uint32_t index) {
    const bool is_reported = is_count(b, parameters, index, true) && !is_count(b, parameters, index, false);
    return is_reported ? bind_argument_count(b, parameters, index) : NULL;
}

int bind_guess_user(binder *b, bind_items members, uint32_t first) {
    int best = -1, best_score = 0;
    FOR_EACH (i, members) {
        const bind_item *member = members.items[i];
        if (!bind_is_void_pointer(member->type) || member->type->inner->is_const) continue;
        const char *whole = joined(b->arena, member->name);
        const bool is_plain = strstr(whole, "user") || strstr(whole, "opaque") || is_among(whole, "ud udata", false);
        const bool is_likely = is_among(whole, "data ctx context arg cookie closure state", true);
        if (!is_plain && is_count(b, members, i + 1, false) && !is_among(whole, "ctx context arg", true)) continue;
        const int score = 1 + 2 * (is_plain ? 2 : is_likely) + (i >= first);
        if (score > best_score) best = (int)i, best_score = score;
    }
    return best;
}

bind_usage *bind_usage_of(binder *b, const bind_item *record) {
    bind_usage *usage = chb_map_get_pointer(&b->usages, record);
    if (!usage) chb_map_set_pointer(b->arena, &b->usages, record, usage = NEW(b->arena, bind_usage));
    return usage;
}

/* Whether the function's name has one of the verbs, and after it nothing but the name of the parameter's type:
 * SDL_FreeSurface and gzclose, but not list_delete_item. With several parameters, it must name that type. */
static bool is_named_for(binder *b, const bind_item *function, uint32_t index, const char *verbs) {
    const bind_items parameters = function->type->parameters;
    const bind_type *type = parameters.items[index]->type;
    const bool is_indirect = type->inner->form == BIND_POINTER;
    const bind_item *record = bind_pointed_record(is_indirect ? type->inner : type);
    const char *noun = joined(b->arena, record ? record->name : type->alias ? type->alias : "");
    const bind_names words = words_of(b->arena, function->name);
    uint32_t rest = words.count;
    while (rest && !is_among(words.items[rest - 1], verbs, true)) rest--;
    if (!rest || (parameters.count > 1 && !is_indirect && (!record || index + 1 < parameters.count))) return false;
    if (!record) return true;
    if (parameters.count > 1 && !is_indirect && rest == words.count &&
        !is_among(noun, words.items[rest > 1 ? rest - 2 : 0], true))
        return false;
    const bind_names nouns = words_of(b->arena, record->name);
    const char *last = nouns.count ? nouns.items[nouns.count - 1] : "";
    for (; rest < words.count; rest++) {
        const char *word = words.items[rest];
        const bool is_spelled_out = strlen(last) == strlen("sem") && !strncmp(word, last, strlen(last));
        if (strlen(word) > 1 && !strstr(noun, word) && !is_spelled_out) return false;
    }
    return true;
}

static bool reallocates(binder *b, const bind_item *function) {
    const bind_names words = words_of(b->arena, function->name);
    FOR_EACH (i, words)
        if (strstr(words.items[i], "realloc") && !strstr(words.items[i], "prealloc")) return true;
    return false;
}

bool bind_frees(binder *b, const bind_item *function, uint32_t index) {
    const bind_type *type = function->type->parameters.items[index]->type, *result = function->type->inner;
    const bind_hints hints = bind_parameter_hints(b, function->name, function->type->parameters, index);
    if (type->form != BIND_POINTER || bind_has(hints, "Borrowed")) return false;
    if (bind_has(hints, "Freed")) return true;
    const bind_item *record = bind_pointed_record(type);
    if (!record && !type->inner->is_const && reallocates(b, function)) return true;
    if (!result->primitive || (type->inner->is_const && !record)) return false;
    if (record && bind_record_is_value(b, record) && !bind_usage_of(b, record)->is_handed_out) return false;
    if (is_named_for(b, function, index, PLAIN_DESTROYERS)) return true;
    return record && !bind_usage_of(b, record)->has_plain_destroyer &&
           is_named_for(b, function, index, OTHER_DESTROYERS);
}

static void study_type(binder *b, const bind_item *user, const bind_type *type, bool is_result) {
    const bind_type *given = is_result || type->form != BIND_POINTER ? type : type->inner;
    const bind_item *handed_out = bind_pointed_record(given), *taken = is_result ? NULL : bind_pointed_record(type);
    if (handed_out) bind_usage_of(b, handed_out)->is_handed_out = true;
    if (handed_out && !given->inner->is_const) bind_usage_of(b, handed_out)->is_handed_out_writable = true;
    if (taken && !type->inner->is_const) bind_usage_of(b, taken)->is_filled = true;
    if (type->form == BIND_RECORD) bind_usage_of(b, type->item)->is_copied = true;
    if (bind_signature_of(type)) chb_map_set_pointer(b->arena, &b->calling_back, user->entry, user);
}

static void study_destroyer(binder *b, const bind_item *function, bool is_plain) {
    const bind_items parameters = function->type->parameters;
    FOR_EACH (i, parameters) {
        const bind_item *record = bind_pointed_record(parameters.items[i]->type);
        if (record && is_plain)
            bind_usage_of(b, record)->has_plain_destroyer |= is_named_for(b, function, i, PLAIN_DESTROYERS);
        else if (record)
            bind_usage_of(b, record)->has_destroyer |= bind_frees(b, function, i);
    }
}

void bind_study_usage(binder *b) {
    const bind_items items = b->library->items;
    FOR_EACH (i, items) {
        const bind_item *item = items.items[i];
        if (item->kind == BIND_ITEM_FUNCTION) {
            study_type(b, item, item->type->inner, true);
            FOR_EACH (j, item->type->parameters) study_type(b, item, item->type->parameters.items[j]->type, false);
            study_destroyer(b, item, true);
        }
        FOR_EACH (j, item->members) {
            const bind_type *type = item->members.items[j]->type;
            if (type->form == BIND_RECORD) bind_usage_of(b, type->item)->is_filled = true;
            if (bind_signature_of(type)) chb_map_set_pointer(b->arena, &b->calling_back, item->entry, item);
        }
    }
    FOR_EACH (i, items)
        if (items.items[i]->kind == BIND_ITEM_FUNCTION) study_destroyer(b, items.items[i], false);
}
