/* Values as text. */
#include "debug/values.h"
#include "state/numbers.h"

#include <cherub/runtime.h>
#include <cherub/standard.h>

#include <string.h>

enum { SHOWN_BYTES = 4096, SHOWN_MEMBERS = 4 };

/* Zero unless a character of several bytes starts there. */
static size_t sequence_length(const uint8_t *bytes, size_t size) {
    const uint8_t first = bytes[0];
    const size_t length = first < 0xC2 || first > 0xF4 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    if (!length || length > size) return 0;
    for (size_t i = 1; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80) return 0;
    const uint8_t least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    const uint8_t most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    return bytes[1] >= least && bytes[1] <= most ? length : 0;
}

static void add_escaped(chb_text *text, const char *bytes, size_t size, bool is_quoted) {
    static const char special[] = "\"\\\n\r\t", escapes[] = "\"\\nrt";
    for (size_t at = 0; at < size && at < SHOWN_BYTES;) {
        const uint8_t byte = (uint8_t)bytes[at];
        const size_t length = sequence_length((const uint8_t *)bytes + at, size - at);
        const char *found = byte ? strchr(special, byte) : NULL;
        if (found && is_quoted)
            chb_text_format(text, "\\%c", escapes[found - special]);
        else if (length || found || (byte >= ' ' && byte < 0x7F))
            chb_text_add_bytes(text, bytes + at, length ? length : 1);
        else
            chb_text_format(text, "\\x%02X", byte);
        at += length ? length : 1;
    }
    if (size > SHOWN_BYTES) chb_text_format(text, "... (%zu bytes)", size);
}

const char *debug_clean_text(debug_view *view, const char *bytes, size_t size) {
    chb_text text = {.arena = &view->arena};
    add_escaped(&text, bytes, size, false);
    return text.size ? text.data : "";
}

static void add_number(chb_text *text, debug_value value) {
    for (uint32_t i = 0; i < value.type->enumerator_count; i++) {
        if (value.type->enumerators[i].value != *(const int32_t *)value.storage) continue;
        chb_text_add(text, value.type->enumerators[i].name);
        return;
    }
    if (value.type == &chb_bool_type)
        chb_text_add(text, *(const uint8_t *)value.storage ? "true" : "false");
    else
        chb_text_add(text, chb_number_to_text(value.type, value.storage).text);
}

static bool is_all_zero(debug_value value) {
    for (uint32_t i = 0; i < chb_type_stored_size(value.type); i++)
        if (((const char *)value.storage)[i]) return false;
    return true;
}

static bool is_simple(const chb_type *type) { return chb_type_is_numeric(type) || type == &chb_string_type; }

static void add_members(debug_view *view, chb_text *text, debug_value value) {
    debug_values members = {0};
    debug_list_members(view, value, &members);
    const bool is_vector = chb_type_is_vector(value.type);
    uint32_t shown = 0;
    if (!is_vector) chb_text_add(text, debug_type_of(value)->name);
    FOR_EACH (i, members) {
        if (!is_simple(members.items[i].type) || shown == (is_vector ? value.type->field_count : SHOWN_MEMBERS))
            continue;
        chb_text_add(text, shown++ ? ", " : is_vector ? "(" : " {");
        if (!is_vector) chb_text_format(text, "%s = ", members.items[i].name);
        chb_text_add(text, debug_describe(view, members.items[i]));
    }
    if (shown) chb_text_add(text, is_vector ? ")" : shown < members.count ? ", ...}" : "}");
}

const char *debug_describe(debug_view *view, debug_value value) {
    const chb_type *type = debug_type_of(value);
    if (type == &chb_void_type || (chb_type_is_object(type) && !debug_object_of(value)))
        return value.flags & DEBUG_LUA ? "nil" : "null";
    if (value.foreign && value.foreign->description) return value.foreign->description;
    chb_text text = {.arena = &view->arena};
    if (chb_type_is_numeric(type)) {
        add_number(&text, value);
    } else if (type == &chb_string_type) {
        chb_text_add(&text, "\"");
        add_escaped(&text, chb_string_text(value.storage), chb_string_length(value.storage), true);
        chb_text_add(&text, "\"");
    } else if (type->kind == CHB_KIND_ARRAY || type->kind == CHB_KIND_DICTIONARY) {
        chb_text_format(&text, "%s[%u]", type->name, debug_element_count(value));
    } else if (type->kind == CHB_KIND_DELEGATE) {
        chb_text_format(&text, "%s {%s}", type->name, ((const chb_delegate *)debug_object_of(value))->function->name);
    } else if (debug_is_typed_table(value)) {
        const long long length = debug_typed_length(view, value);
        if (length) return chb_arena_format(&view->arena, "table[%lld]", length);
        return "table";
    } else if (debug_is_typed_closure(value)) {
        return "function";
    } else if (debug_is_destroyed(view, value)) {
        chb_text_format(&text, "%s (%s)", type->name, is_all_zero(value) ? "none" : "destroyed");
    } else {
        add_members(view, &text, value);
    }
    return text.size ? text.data : type->name;
}

const char *debug_display(debug_view *view, debug_value value) {
    if (value.type != &chb_string_type) return debug_describe(view, value);
    return debug_clean_text(view, chb_string_text(value.storage), chb_string_length(value.storage));
}
