#include "lang/lua/annotations.h"

#include "lang/lua/tokens.h"
#include "support/characters.h"

#include <string.h>

enum { MAX_HINT_DEPTH = 16 };

typedef struct reader {
    chb_arena *arena;
    const char *at;
    chb_location location;
    uint32_t depth;
    lua_annotations result;
    chb_text documentation, attributes; /* since the last ---@class or ---@field */
} reader;

static char peek(reader *r) {
    r->at += strspn(r->at, " \t");
    return *r->at;
}

static bool accept(reader *r, char c) {
    if (peek(r) != c) return false;
    r->at++;
    return true;
}

/* Empty if there is none. */
static const char *read_name(reader *r) {
    peek(r);
    const char *start = r->at;
    while (chb_is_name_character(*r->at) || *r->at == '.' || (*r->at & 0x80)) r->at++;
    return chb_arena_text(r->arena, start, (size_t)(r->at - start));
}

static bool is(const char *a, const char *b) { return strcmp(a, b) == 0; }

static lua_hint *new_hint(reader *r, lua_hint_kind kind) {
    lua_hint *hint = NEW(r->arena, lua_hint);
    hint->kind = kind;
    return hint;
}

static lua_hint *read_hint(reader *r);

/* `name: T` between brackets, or `name T` after a tag. */
static lua_member_hint read_member(reader *r, bool has_colon) {
    lua_member_hint member = {.name = read_name(r), .location = r->location};
    const bool is_optional = accept(r, '?');
    lua_hint *hint = has_colon && !accept(r, ':') ? new_hint(r, LUA_HINT_OTHER) : read_hint(r);
    hint->is_optional |= is_optional;
    member.hint = hint;
    return member;
}

static void read_members(reader *r, lua_hint *hint, char closing) {
    while (peek(r) != closing) {
        const lua_member_hint member = read_member(r, true);
        APPEND(r->arena, hint->members, member);
        if (!accept(r, ',')) break;
    }
    if (!accept(r, closing)) hint->kind = LUA_HINT_OTHER;
}

/* `T, U`. After ---@return each may have a name. */
static void read_hints(reader *r, lua_member_hints *hints, bool may_be_named) {
    do {
        const lua_member_hint member = {.hint = read_hint(r), .location = r->location};
        APPEND(r->arena, *hints, member);
        if (may_be_named) read_name(r);
    } while (r->depth <= 1 && accept(r, ','));
}

static lua_hint *read_map(reader *r, char separator, char closing) {
    lua_hint *map = new_hint(r, LUA_HINT_MAP);
    map->key = read_hint(r);
    const bool is_separated = accept(r, separator) && (separator == ',' || accept(r, ':'));
    map->element = read_hint(r);
    if (!is_separated || !accept(r, closing)) map->kind = LUA_HINT_OTHER;
    return map;
}

/* A literal, a tuple or a generic type. */
static lua_hint *skip_other(reader *r, char closing) {
    const char *end = strchr(r->at, closing);
    r->at = end ? end + 1 : r->at + strlen(r->at);
    return new_hint(r, LUA_HINT_OTHER);
}

static lua_hint *read_simple_hint(reader *r) {
    if (accept(r, '(')) {
        lua_hint *inner = read_hint(r);
        return accept(r, ')') ? inner : new_hint(r, LUA_HINT_OTHER);
    }
    if (accept(r, '{')) {
        if (accept(r, '[')) return read_map(r, ']', '}');
        lua_hint *record = new_hint(r, LUA_HINT_RECORD);
        read_members(r, record, '}');
        return record;
    }
    if (accept(r, '"') || accept(r, '\'') || accept(r, '`')) return skip_other(r, r->at[-1]);
    if (accept(r, '[')) return skip_other(r, ']');
    lua_hint *hint = new_hint(r, chb_is_name_start(peek(r)) ? LUA_HINT_NAME : LUA_HINT_OTHER);
    hint->name = read_name(r);
    if (*r->at == '<' && accept(r, '<')) return is(hint->name, "table") ? read_map(r, ',', '>') : skip_other(r, '>');
    if (is(hint->name, "fun") && accept(r, '(')) {
        hint->kind = LUA_HINT_FUNCTION;
        read_members(r, hint, ')');
        if (accept(r, ':')) read_hints(r, &hint->results, false);
    }
    return hint;
}

static lua_hint *read_suffixed_hint(reader *r) {
    lua_hint *hint = read_simple_hint(r);
    for (uint32_t depth = r->depth; depth < MAX_HINT_DEPTH; depth++) {
        hint->is_optional |= *r->at == '?' && accept(r, '?');
        if (strncmp(r->at, "[]", 2) != 0) return hint;
        r->at += 2;
        lua_hint *array = new_hint(r, LUA_HINT_ARRAY);
        array->element = hint;
        hint = array;
    }
    return new_hint(r, LUA_HINT_OTHER);
}

static bool is_nil(const lua_hint *hint) { return hint->kind == LUA_HINT_NAME && is(hint->name, "nil"); }

static lua_hint *read_hint(reader *r) {
    if (r->depth == MAX_HINT_DEPTH) return skip_other(r, '\n');
    r->depth++;
    lua_hint *hint = read_suffixed_hint(r);
    while (accept(r, '|')) {
        lua_hint *other = read_suffixed_hint(r);
        const bool is_optional = is_nil(hint) || is_nil(other);
        hint = is_nil(hint) ? other : is_optional ? hint : new_hint(r, LUA_HINT_OTHER);
        hint->is_optional |= is_optional;
    }
    r->depth--;
    return hint;
}

/* Just past the bracket that closes the one at `at`, or null. */
static const char *group_end(const char *at) {
    char quote = 0;
    for (uint32_t depth = 0; *at; at++) {
        if (quote && *at == '\\' && at[1]) {
            at++;
        } else if (quote) {
            if (*at == quote) quote = 0;
        } else if (*at == '"' || *at == '\'') {
            quote = *at;
        } else if (*at == '[') {
            depth++;
        } else if (*at == ']' && !--depth) {
            return at + 1;
        }
    }
    return NULL;
}

static bool is_only_groups(const char *at) {
    while (at && *at == '[' && chb_is_name_start(at[1]))
        if ((at = group_end(at))) at += strspn(at, " \t");
    return at && !*at;
}

static void read_remark(reader *r) {
    if (!peek(r)) return;
    if (!is_only_groups(r->at)) {
        chb_text_format(&r->documentation, "%s%s", r->documentation.size ? "\n" : "", r->at);
        return;
    }
    while (peek(r)) {
        const char *end = group_end(r->at);
        chb_text_format(&r->attributes, "%s%.*s", r->attributes.size ? ", " : "", (int)(end - r->at - 2), r->at + 1);
        r->at = end;
    }
}

/* Moves a text to the end of what `target` holds. */
static void hand_over(chb_text *text, const char **target, const char *separator) {
    if (text->size)
        *target = *target ? chb_arena_format(text->arena, "%s%s%s", *target, separator, text->data) : text->data;
    *text = (chb_text){.arena = text->arena};
}

static void hand_over_remarks(reader *r, const char **documentation, const char **attributes) {
    hand_over(&r->documentation, documentation, "\n");
    hand_over(&r->attributes, attributes, ", ");
}

static bool is_private_word(const char *word) {
    return is(word, "private") || is(word, "protected") || is(word, "package");
}

static void read_field(reader *r) {
    const char *start = r->at, *first = read_name(r);
    const bool has_scope = is_private_word(first) || is(first, "public");
    if (!has_scope) r->at = start;
    if (!chb_is_name_start(peek(r))) return;
    lua_member_hint field = read_member(r, false);
    field.is_private = is_private_word(first);
    if (!accept(r, '#')) accept(r, '@');
    read_remark(r);
    hand_over_remarks(r, &field.documentation, &field.attributes);
    APPEND(r->arena, r->result.fields, field);
}

static void read_class(reader *r) {
    if (accept(r, '(')) skip_other(r, ')');
    if (r->result.class_name) r->result = (lua_annotations){0};
    r->result.class_name = read_name(r);
    if (accept(r, ':')) r->result.parent_name = read_name(r);
    if (accept(r, ',')) read_hints(r, &r->result.interfaces, false);
    hand_over_remarks(r, &r->result.documentation, &r->result.attributes);
}

static bool is_attribute(const char *word) {
    static const char *const names[] = {
        "Abstract",        "Button",   "EditAnywhere", "Extends", "Final",    "FormerName",
        "Group",           "Has",      "Header",       "Id",      "Range",    "Serialize",
        "ShowInInspector", "Template", "Test",         "Tooltip", "Transient"};
    for (size_t i = 0; i < CHB_COUNT(names); i++)
        if (is(word, names[i])) return true;
    return false;
}

static void read_tag(reader *r) {
    const char *tag = read_name(r);
    if (is_attribute(tag)) chb_text_format(&r->attributes, "%s%s%s", r->attributes.size ? ", " : "", tag, r->at);
    if (is(tag, "class")) read_class(r);
    if (is(tag, "field")) read_field(r);
    if (is(tag, "return")) read_hints(r, &r->result.results, true);
    if (is(tag, "type")) read_hints(r, &r->result.types, false);
    if (is_private_word(tag)) r->result.is_private = true;
    if (is(tag, "param") || is(tag, "alias")) {
        const lua_member_hint member = read_member(r, false);
        lua_member_hints *hints = is(tag, "param") ? &r->result.parameters : &r->result.aliases;
        APPEND(r->arena, *hints, member);
    }
}

lua_annotations lua_read_annotations(chb_arena *arena, const char *path, const lua_comment *comments, uint32_t count) {
    reader r = {.arena = arena, .documentation.arena = arena, .attributes.arena = arena};
    for (uint32_t i = 0; i < count; i++) {
        if (comments[i].is_long) continue;
        r.location = (chb_location){path, comments[i].line, comments[i].column};
        r.at = comments[i].text + strspn(comments[i].text, "-");
        if (r.at > comments[i].text && accept(&r, '@'))
            read_tag(&r);
        else
            read_remark(&r);
    }
    hand_over_remarks(&r, &r.result.documentation, &r.result.attributes);
    return r.result;
}

const lua_member_hint *lua_find_member_hint(const lua_member_hints *hints, const char *name) {
    FOR_EACH (i, *hints)
        if (hints->items[i].name && is(hints->items[i].name, name)) return &hints->items[i];
    return NULL;
}
