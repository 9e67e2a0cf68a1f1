/* Descriptors as AngelScript sees and writes them. */
#include "lang/angelscript/imports.h"
#include "support/reserved_words.h"

static as_type type_seen(const chb_type *type, uint32_t flags) {
    return (as_type){.type = type, .is_handle = flags & CHB_HANDLE, .is_const = flags & CHB_CONST};
}

as_parameter as_parameter_seen(const chb_parameter *parameter, bool is_exact) {
    as_parameter seen = {type_seen(parameter->type, parameter->flags), AS_BY_VALUE};
    if (parameter->flags & CHB_OUT) {
        seen.direction = AS_OUT;
    } else if (parameter->flags & CHB_IN_OUT) {
        seen = (as_parameter){{.type = &chb_any_type}, AS_INOUT};
    } else if (chb_type_is_object(parameter->type) && !seen.type.is_handle) {
        seen.direction = seen.type.is_const ? AS_IN : AS_INOUT;
    } else if (parameter->flags & CHB_BY_ADDRESS) {
        seen.direction = AS_IN;
    } else if (parameter->type->kind == CHB_KIND_VALUE && !is_exact) {
        seen.direction = AS_IN;
        seen.type.is_const = true;
    }
    seen.type.is_reference = seen.direction != AS_BY_VALUE;
    return seen;
}

/* The compiler lets nothing assign to a field of a returned value, as `entity.Get<Health>().points = 1` must. */
static bool returns_id(const chb_function *function) {
    const chb_type *type = function->result.type;
    const bool is_written_in_c = !(function->flags & CHB_FUNCTION_EVENT) && (function->invoke || function->c_name);
    return is_written_in_c && type && type->kind == CHB_KIND_VALUE && type->resolve;
}

as_type as_result_seen(const chb_function *function) {
    if (function->flags & CHB_FUNCTION_RETURNS_SELF) return (as_type){.type = function->owner, .is_reference = true};
    const chb_parameter *result = &function->result;
    as_type seen = type_seen(result->type ? result->type : &chb_void_type, result->flags);
    bool is_object = chb_type_is_object(seen.type);
    seen.is_handle |= is_object && (result->flags & CHB_OWNED);
    seen.is_reference = (result->flags & CHB_BY_ADDRESS) || (is_object && !seen.is_handle) || returns_id(function);
    return seen;
}

bool as_method_is_const(const chb_function *function) {
    if (!(function->flags & CHB_FUNCTION_METHOD)) return false;
    const chb_parameter *receiver = &function->parameters[0];
    bool is_copy = receiver->type->kind == CHB_KIND_VALUE && !(receiver->flags & CHB_BY_ADDRESS);
    return is_copy || (receiver->flags & CHB_CONST);
}

const char *as_spell_name(chb_arena *arena, const char *name) {
    const char *bare = as_bare_name(name), *bracket = strchr(bare, '<');
    if (bracket) {
        char *word = chb_arena_format(arena, "%.*s" AS_SPECIALISED "%.*s", (int)(bracket - name), name,
                                      (int)strcspn(bracket + 1, ">"), bracket + 1);
        for (char *colon = word + (bracket - name); (colon = strchr(colon, ':'));) *colon = '_';
        return word;
    }
    return chb_is_reserved_word(bare, strlen(bare)) ? chb_arena_format(arena, "%s_", name) : name;
}

void as_spell_source(as_speller *speller, const char *source) {
    static const char name_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";
    const chb_map *moved = speller->imports ? &speller->imports->moved : NULL;
    while (moved && moved->count && *source && *source != '"') {
        const size_t size = strspn(source, name_characters);
        if (size && chb_map_get(moved, source, size)) chb_text_add(&speller->text, AS_MOVED_SPACE "::");
        chb_text_add_bytes(&speller->text, source, size ? size : 1);
        source += size ? size : 1;
    }
    chb_text_add(&speller->text, source);
}

void as_spell_type(as_speller *speller, as_type seen) {
    chb_text *text = &speller->text;
    const chb_type *type = seen.type == &chb_instance_type ? speller->owner : seen.type;
    if (seen.is_const) chb_text_add(text, "const ");
    if (type->instance_of || (type->flags & CHB_TYPE_TEMPLATE)) {
        chb_text_add_bytes(text, type->name, strcspn(type->name, "<"));
        chb_text_add(text, "<");
        as_spell_type(speller, type_seen(type->instance_of ? type->element : &chb_element_type, type->element_flags));
        chb_text_add(text, ">");
    } else {
        const bool has_moved = speller->imports && chb_map_get_text(&speller->imports->moved, type->name) == type;
        chb_text_format(text, "%s%s", has_moved ? AS_MOVED_SPACE "::" : "", type->name);
    }
    if (seen.is_handle) chb_text_add(text, "@");
    if (seen.is_reference) chb_text_add(text, " &");
}

void as_spell_parameters(as_speller *speller, const chb_function *function) {
    static const char *const directions[] = {"", "in", "out", "inout"};
    chb_text *text = &speller->text;
    bool is_exact = (function->flags & CHB_FUNCTION_EVENT) || (speller->owner && speller->owner->signature == function);
    const bool is_cherubs_own = as_is_cherubs(function->c_name);
    const bool is_setter = !is_exact && (function->flags & CHB_FUNCTION_ACCESSOR) && !speller->is_for_editors;
    const char *separator = "";
    chb_text_add(text, "(");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (!as_parameter_is_written(function, i)) continue;
        const chb_parameter *parameter = &function->parameters[i];
        as_parameter seen = as_parameter_seen(parameter, is_exact);
        if (speller->is_for_editors && (parameter->flags & CHB_IN_OUT)) seen.type.type = parameter->type;
        /* `auto` takes a property's type from its setter, and would keep the `const`. */
        if (is_setter && seen.type.type->kind == CHB_KIND_VALUE) seen.type.is_const = false;
        chb_text_add(text, separator);
        as_spell_type(speller, seen.type);
        chb_text_add(text, directions[seen.direction]);
        if (parameter->name && *parameter->name)
            chb_text_format(text, " %s", as_spell_name(text->arena, parameter->name));
        if (parameter->default_text) {
            chb_text_add(text, " = ");
            if (is_cherubs_own)
                as_spell_source(speller, parameter->default_text);
            else
                chb_text_add(text, parameter->default_text);
        }
        separator = ", ";
    }
    chb_text_add(text, ")");
}

/* The compiler fails on a property of a temporary as an &out argument, as in `Aim(entity.transform.position)`. So it is
 * shown a getter that lends a handle as one that gives a reference to the handle, which is no temporary. */
static void spell_got_type(as_speller *speller, as_type type) {
    as_spell_type(speller, type);
    if (type.is_handle && !type.is_reference && !speller->is_for_editors) chb_text_add(&speller->text, " const &");
}

void as_spell_function(as_speller *speller, const chb_function *function, const char *name) {
    chb_text *text = &speller->text;
    if (function->declaration) {
        as_spell_source(speller, function->declaration);
        return;
    }
    const bool is_accessor = (function->flags & CHB_FUNCTION_ACCESSOR) && !(function->flags & CHB_FUNCTION_EVENT);
    if (is_accessor && !(function->result.flags & CHB_OWNED))
        spell_got_type(speller, as_result_seen(function));
    else
        as_spell_type(speller, as_result_seen(function));
    chb_text_format(text, " %s", as_spell_name(text->arena, name));
    as_spell_parameters(speller, function);
    if (as_method_is_const(function)) chb_text_add(text, " const");
    if (function->flags & CHB_FUNCTION_ACCESSOR) chb_text_add(text, " property");
}

static as_type field_seen(const chb_field *field) {
    return type_seen(field->type, field->flags & CHB_HANDLE ? field->flags : 0);
}

void as_spell_field(as_speller *speller, const chb_field *field, const char *suffix) {
    as_spell_type(speller, field_seen(field));
    chb_text_format(&speller->text, " %s%s", as_spell_name(speller->text.arena, field->name), suffix);
}

/* A getter gives a value type by reference, so that `object.field.x = 1` changes the field or does not compile. */
void as_spell_getter(as_speller *speller, const chb_field *field) {
    as_type result = field_seen(field);
    result.is_reference = !chb_type_is_number(field->type) && !result.is_handle;
    result.is_const |= result.is_reference && (field->flags & CHB_READ_ONLY);
    spell_got_type(speller, result);
    chb_text_format(&speller->text, " get_%s()%s", as_spell_name(speller->text.arena, field->name),
                    result.is_reference && !result.is_const ? "" : " const");
}

void as_spell_setter(as_speller *speller, const chb_field *field) {
    as_type value = field_seen(field);
    value.is_reference = !chb_type_is_number(field->type) && !value.is_handle;
    value.is_const |= value.is_reference && field->type->kind != CHB_KIND_VALUE;
    chb_text_format(&speller->text, "void set_%s(", as_spell_name(speller->text.arena, field->name));
    as_spell_type(speller, value);
    chb_text_add(&speller->text, value.is_reference ? "in value)" : " value)");
}
