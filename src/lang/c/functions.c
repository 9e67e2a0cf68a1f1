/* Functions and methods: their signatures, and where each belongs. */
#include "lang/c/model.h"

#include <cherub/string.h>

#include <string.h>
#include <strings.h>

const c_declaration *c_parameter(const c_function *function, uint32_t index) {
    return function->parameters.items[index];
}

bool c_is_context(const c_use *use) {
    return use->pointer_count == 1 && use->named && strcmp(use->named->name, "chb_context") == 0;
}

/* What follows `Type_` in the function's name, or null. */
static const char *after_prefix(const c_declaration *function, const c_declaration *type) {
    const size_t length = strlen(type->name);
    const char *name = function->name;
    return strncasecmp(name, type->name, length) == 0 && name[length] == '_' && name[length + 1] ? name + length + 1
                                                                                                 : NULL;
}

static c_type *find_receiver(c_model *model, const c_declaration *function, const c_declaration *first) {
    const c_declaration *type = first ? first->type.named : NULL;
    if (!type || (type->annotation != C_CLASS && type->annotation != C_STRUCT)) return NULL;
    if (type->is_imported != function->is_imported) return NULL;
    const bool is_named_for_it =
        after_prefix(function, type) && strncmp(function->name, type->name, strlen(type->name)) == 0;
    return is_named_for_it || strcmp(first->name, "self") == 0 ? c_type_of(model, type) : NULL;
}

static bool is_called_by_c(const c_function *function) {
    return function->declaration->annotation == C_EVENT || function->declaration->annotation == C_CALLBACK;
}

static bool read_callback(c_model *model, c_function *function, const c_declaration *declared,
                          chb_parameter *parameter) {
    const c_declarations all = function->declaration->members, own = declared->type.named->members;
    uint32_t at = 0, user_count = 0;
    while (all.items[at] != declared) at++;
    FOR_EACH (i, own) user_count += c_is_user_data(&own.items[i]->type);
    const uint32_t user = function->is_user_first ? at - 1 : at + 1;
    if (is_called_by_c(function) || user_count != 1 || user >= all.count || !c_is_user_data(&all.items[user]->type))
        return c_refuse_type(model, declared, "parameter",
                             "a callback must take one `void *`, and come next to that user data in a CHB_FUNCTION");
    parameter->type = c_callback_of(model, declared->type.named);
    parameter->flags = CHB_HANDLE;
    function->has_adapter = function->adapter_may_fail = true;
    return true;
}

static bool read_parameter(c_model *model, c_function *function, const c_declaration *declared,
                           chb_parameter *parameter) {
    const c_use *use = &declared->type;
    parameter->name = *declared->name ? c_unreserved(model->arena, declared->name) : NULL;
    if (c_is_text(use)) {
        function->has_adapter = true;
        parameter->type = &chb_string_type;
    } else if (c_is_callback(use)) {
        return read_callback(model, function, declared, parameter);
    } else if (c_is_context(use)) {
        return c_refuse_type(model, declared, "parameter", "the context must come first");
    } else if (!(parameter->type = c_resolve(model, declared, "parameter"))) {
        return false;
    }
    if (chb_type_is_object(parameter->type))
        parameter->flags = CHB_HANDLE | (use->is_const ? CHB_CONST : 0);
    else if (use->pointer_count)
        parameter->flags = CHB_BY_ADDRESS | (use->is_const ? CHB_CONST : CHB_OUT);
    if (!c_hosted_type(parameter, use)) return true;
    function->has_adapter = function->adapter_may_fail = true;
    if (chb_type_is_object(parameter->type)) return true;
    parameter->flags = CHB_BY_ADDRESS | CHB_CONST;
    if (is_called_by_c(function)) return c_refuse_type(model, declared, "parameter", "scripts need its id");
    return true;
}

static bool read_result(c_model *model, c_function *function) {
    static const char role[] = "result of";
    const c_declaration *declaration = function->declaration;
    const c_use *use = &declaration->type;
    const bool is_event = is_called_by_c(function);
    chb_parameter *result = &function->descriptor.result;
    if (c_is_text(use) && !is_event) {
        function->has_adapter = function->adapter_may_fail = true;
        result->type = &chb_string_type;
        return true;
    }
    if (!(result->type = c_resolve(model, declaration, role))) return false;
    const bool is_hosted = c_hosted_type(result, use);
    if (is_hosted && (is_event || !chb_type_is_object(result->type)))
        return c_refuse_type(model, declaration, role,
                             is_event ? "a script cannot return the host's object" : "scripts need its id");
    if (chb_type_is_object(result->type)) {
        result->flags = CHB_HANDLE | (use->is_const ? CHB_CONST : 0) | c_flag(declaration, "Owned", CHB_OWNED);
        function->lends_result = is_event && !(result->flags & CHB_OWNED);
        function->has_adapter = function->lends_result || is_hosted;
        function->adapter_may_fail = is_hosted;
        if (is_event || is_hosted) result->flags |= CHB_OWNED;
        return true;
    }
    if (!use->pointer_count) return true;
    result->flags = CHB_BY_ADDRESS | (use->is_const ? CHB_CONST : 0);
    const bool may_return_reference =
        (function->descriptor.flags & CHB_FUNCTION_ACCESSOR) || strcmp(function->descriptor.name, "opIndex") == 0;
    return (may_return_reference && !is_event) ||
           c_refuse_type(model, declaration, role,
                         "only an Accessor or opIndex that is no event can return a reference");
}

static const char *script_source(c_model *model, const chb_argument *value) {
    if (value->kind != CHB_ARGUMENT_STRING) return value->text;
    chb_text source = {.arena = model->arena};
    chb_text_add(&source, "\"");
    for (const char *at = value->text; *at; at++)
        if (*at == '\n' || *at == '\r')
            chb_text_add(&source, *at == '\n' ? "\\n" : "\\r");
        else
            chb_text_format(&source, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    chb_text_add(&source, "\"");
    return source.data;
}

static void read_default_arguments(c_model *model, const c_function *function, chb_parameter *parameters) {
    const c_declaration *declaration = function->declaration;
    const chb_attribute *defaults = c_attribute(declaration, "Defaults");
    const uint32_t count = function->descriptor.parameter_count;
    const uint32_t first = function->descriptor.flags & CHB_FUNCTION_METHOD ? 1 : 0;
    for (uint32_t i = 0; defaults && i < defaults->argument_count; i++) {
        const chb_argument *value = &defaults->arguments[i];
        uint32_t index = first;
        while (index < count && (!value->name || strcmp(value->name, c_parameter(function, index)->name))) index++;
        if (index < count)
            parameters[index].default_text = script_source(model, value);
        else
            c_error(model, declaration, "each of the Defaults of '%s' must name a parameter: Defaults(amount = 1)",
                    declaration->name);
    }
    for (uint32_t i = 1; i < count; i++)
        if (parameters[i - 1].default_text && !parameters[i].default_text)
            c_error(model, c_parameter(function, i), "this parameter follows one with a default, so it needs one too");
}

static bool read_signature(c_model *model, c_function *function) {
    chb_function *descriptor = &function->descriptor;
    chb_parameter *parameters = NEW_ARRAY(model->arena, chb_parameter, descriptor->parameter_count + 1);
    bool ok = read_result(model, function);
    for (uint32_t i = 0; i < descriptor->parameter_count; i++)
        ok &= read_parameter(model, function, c_parameter(function, i), &parameters[i]);
    if (descriptor->flags & CHB_FUNCTION_METHOD) {
        parameters[0].flags &= ~(uint32_t)(CHB_HANDLE | CHB_OUT);
        if (!c_parameter(function, 0)->type.pointer_count) parameters[0].flags |= CHB_CONST;
    }
    descriptor->parameters = parameters;
    read_default_arguments(model, function, parameters);
    return ok;
}

static uint32_t read_flags(c_model *model, const c_declaration *declaration) {
    const uint32_t event_flags = c_flag(declaration, "Override", CHB_FUNCTION_OVERRIDE) |
                                 c_flag(declaration, "Abstract", CHB_FUNCTION_ABSTRACT) |
                                 c_flag(declaration, "Final", CHB_FUNCTION_FINAL);
    const uint32_t flags = c_flag(declaration, "Accessor", CHB_FUNCTION_ACCESSOR) |
                           c_flag(declaration, "Addition", CHB_FUNCTION_ADDITION) |
                           c_flag(declaration, "Private", CHB_FUNCTION_PRIVATE) |
                           c_flag(declaration, "Protected", CHB_FUNCTION_PROTECTED);
    /* An event promises nothing, since an override need not keep the promise. */
    if (declaration->annotation == C_EVENT) return flags | event_flags | CHB_FUNCTION_EVENT;
    if (event_flags)
        c_error(model, declaration, "Override, Abstract and Final are for events: mark '%s' with CHB_EVENT",
                declaration->name);
    return flags | c_flag(declaration, "Constructor", CHB_FUNCTION_CONSTRUCTOR) |
           c_flag(declaration, "ReturnsSelf", CHB_FUNCTION_RETURNS_SELF) |
           c_flag(declaration, "Pure", CHB_FUNCTION_PURE) | c_flag(declaration, "Guard", CHB_FUNCTION_PURE) |
           c_flag(declaration, "NeverFails", CHB_FUNCTION_NEVER_FAILS) |
           c_flag(declaration, "Contained", CHB_FUNCTION_CONTAINED);
}

static bool has_accessor_shape(const chb_function *function) {
    const char *colon = strrchr(function->name, ':'), *name = colon ? colon + 1 : function->name;
    const uint32_t count = function->parameter_count - !!(function->flags & CHB_FUNCTION_METHOD);
    const bool is_void = function->result.type == &chb_void_type;
    if (strncmp(name, "get_", 4) == 0) return !is_void && count <= 1;
    return strncmp(name, "set_", 4) == 0 && is_void && (count == 1 || count == 2);
}

static void check_shape(c_model *model, const c_function *function) {
    const chb_function *descriptor = &function->descriptor;
    const uint32_t flags = descriptor->flags;
    const char *problem = NULL;
    if ((flags & CHB_FUNCTION_EVENT) &&
        (!descriptor->owner || !chb_type_is_object(descriptor->owner) || c_type_from(descriptor->owner)->target))
        problem = "is an event, so its first parameter must be `self`, a pointer to a CHB_CLASS of this module";
    else if ((flags & CHB_FUNCTION_ABSTRACT) && (flags & CHB_FUNCTION_FINAL))
        problem = "cannot be both Abstract and Final";
    else if ((flags & CHB_FUNCTION_CONSTRUCTOR) && !descriptor->owner)
        problem = "is a Constructor, so it must return a CHB_STRUCT of this module";
    else if ((flags & CHB_FUNCTION_OPERATOR) && (!descriptor->owner || descriptor->parameter_count > 2))
        problem = "is an Operator, so it must have one or two operands, and one of a type of this module";
    else if ((flags & CHB_FUNCTION_ACCESSOR) && !has_accessor_shape(descriptor))
        problem = "is an Accessor, so it must be `T get_x()` or `void set_x(T)`";
    else if ((flags & CHB_FUNCTION_RETURNS_SELF) &&
             (!(flags & CHB_FUNCTION_METHOD) || descriptor->result.type != &chb_void_type))
        problem = "is marked ReturnsSelf, so it must be a method that returns void";
    if (problem) c_error(model, function->declaration, "'%s' %s", function->declaration->name, problem);
}

const char *c_signature_key(c_model *model, const chb_type *owner, const chb_function *function) {
    chb_text key = {.arena = model->arena};
    const bool is_method = function->flags & CHB_FUNCTION_METHOD;
    chb_text_format(&key, "%s.%s(", owner ? owner->symbol : "", function->name);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        chb_text_format(&key, "%s %u,", is_method && !i ? "" : function->parameters[i].type->name,
                        is_method && !i ? function->parameters[i].flags & CHB_CONST : function->parameters[i].flags);
    return key.data;
}

/* False if the function is no such hook. */
static bool set_hook(c_model *model, const c_function *function, c_type *owner, const char *attribute, size_t offset) {
    const c_declaration *declaration = function->declaration;
    const chb_function *descriptor = &function->descriptor;
    if (!c_attribute(declaration, attribute)) return false;
    if (!owner || owner->descriptor.kind != CHB_KIND_CLASS || owner->target || descriptor->parameter_count != 1 ||
        descriptor->result.type != &chb_void_type || (descriptor->flags & CHB_FUNCTION_EVENT)) {
        c_error(model, declaration, "a %s must be a CHB_FUNCTION `void (Type *self)` of a class", attribute);
        return true;
    }
    const char *what = chb_arena_format(model->arena, "the place of %s's %s", owner->descriptor.name, attribute);
    c_claim(model, declaration, what, what);
    *(const chb_function **)((char *)&owner->descriptor + offset) = descriptor;
    return true;
}

static void set_key_hooks(c_model *model, const c_function *function) {
    const c_declaration *declaration = function->declaration;
    const chb_function *descriptor = &function->descriptor;
    const bool gives_key = c_attribute(declaration, "ToKey");
    if (!gives_key && !c_attribute(declaration, "FromKey")) return;
    const c_declaration *named =
        descriptor->parameter_count != 1 ? NULL : (gives_key ? c_parameter(function, 0) : declaration)->type.named;
    c_type *type = named ? c_type_of(model, named) : NULL;
    const chb_type *key = !type ? NULL : gives_key ? descriptor->result.type : descriptor->parameters[0].type;
    if (key && (chb_type_is_number(key) || key == &chb_string_type))
        *(gives_key ? &type->descriptor.to_key : &type->descriptor.from_key) = descriptor;
    else
        c_error(model, declaration,
                "a ToKey takes an annotated type and gives a number or a string, and a FromKey does the reverse");
}

static void place(c_model *model, const c_function *function, c_type *owner) {
    const chb_function *descriptor = &function->descriptor;
    set_key_hooks(model, function);
    if (set_hook(model, function, owner, "Destructor", offsetof(chb_type, destructor)) ||
        set_hook(model, function, owner, "Guard", offsetof(chb_type, guard)))
        return;
    c_claim(model, function->declaration, c_signature_key(model, descriptor->owner, descriptor),
            chb_arena_format(model->arena, "the name '%s', with these parameters,", descriptor->name));
    if (owner)
        APPEND(model->arena, owner->functions, descriptor);
    else if (!function->declaration->is_imported)
        APPEND(model->arena, model->globals, descriptor);
}

static c_type *find_operand(c_model *model, const c_function *function) {
    FOR_EACH (i, function->parameters) {
        const c_declaration *type = c_parameter(function, i)->type.named;
        if (type && (type->annotation == C_CLASS || type->annotation == C_STRUCT) &&
            type->is_imported == function->declaration->is_imported)
            return c_type_of(model, type);
    }
    return NULL;
}

static c_type *name_and_find_owner(c_model *model, c_function *function) {
    const c_declaration *declaration = function->declaration, *made = declaration->type.named;
    chb_function *descriptor = &function->descriptor;
    if (descriptor->flags & CHB_FUNCTION_CONSTRUCTOR) {
        const bool is_own_struct =
            made && made->annotation == C_STRUCT && made->is_imported == declaration->is_imported;
        c_type *owner = is_own_struct ? c_type_of(model, made) : NULL;
        descriptor->name = owner ? owner->descriptor.name : declaration->name;
        return owner;
    }
    if ((descriptor->name = c_text_attribute(model, declaration, "Operator"))) {
        descriptor->flags |= CHB_FUNCTION_OPERATOR;
        return find_operand(model, function);
    }
    c_type *owner = find_receiver(model, declaration, descriptor->parameter_count ? c_parameter(function, 0) : NULL);
    const char *short_name = owner ? after_prefix(declaration, c_parameter(function, 0)->type.named) : NULL;
    descriptor->name = c_script_name(model, declaration, short_name ? short_name : declaration->name, !owner);
    if (owner) descriptor->flags |= CHB_FUNCTION_METHOD;
    return owner;
}

static bool is_user_first(c_declarations parameters) {
    FOR_EACH (i, parameters) {
        const c_use *use = &parameters.items[i]->type;
        if (c_is_callback(use) || c_is_user_data(use)) return c_is_user_data(use);
    }
    return false;
}

/* Scripts see neither the context nor a callback's user data. */
static c_function *begin_function(c_model *model, const c_declaration *declaration) {
    const c_declarations all = declaration->members;
    const bool is_callback = declaration->annotation == C_CALLBACK;
    c_function *function = NEW(model->arena, c_function);
    function->declaration = declaration;
    function->declares_context = !is_callback && all.count && c_is_context(&all.items[0]->type);
    function->is_user_first = is_user_first(all);
    for (uint32_t i = function->declares_context; i < all.count; i++) {
        const uint32_t served = function->is_user_first ? i + 1 : i - 1;
        const bool is_paired = is_callback || (served < all.count && c_is_callback(&all.items[served]->type));
        if (!c_is_user_data(&all.items[i]->type) || !is_paired)
            APPEND(model->arena, function->parameters, all.items[i]);
    }
    function->descriptor.parameter_count = function->parameters.count;
    function->descriptor.symbol = c_symbol(model, declaration->name, "function");
    return function;
}

const chb_function *c_add_signature(c_model *model, const c_declaration *callback) {
    c_function *function = begin_function(model, callback);
    function->descriptor.name = callback->name;
    read_signature(model, function);
    function->has_adapter = false;
    APPEND(model->arena, model->functions, function);
    return &function->descriptor;
}

static void add_variable(c_model *model, const c_declaration *declaration) {
    c_function *function = begin_function(model, declaration);
    chb_function *descriptor = &function->descriptor;
    const bool is_constant = declaration->type.is_const || c_attribute(declaration, "ReadOnly");
    descriptor->name = c_script_name(model, declaration, declaration->name, true);
    descriptor->c_name = chb_arena_format(model->arena, "chb_address_of_%s", declaration->name);
    descriptor->flags = CHB_FUNCTION_VARIABLE | CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED | CHB_FUNCTION_NEVER_FAILS;
    descriptor->metadata = c_metadata(model, declaration, "function");
    descriptor->result = (chb_parameter){.type = c_resolve(model, declaration, "variable"),
                                         .flags = CHB_BY_ADDRESS | (is_constant ? CHB_CONST : 0)};
    if (!descriptor->result.type) return;
    if (declaration->type.pointer_count)
        c_refuse_type(model, declaration, "variable", "a global cannot be a pointer; give scripts an Accessor");
    function->has_adapter = true;
    place(model, function, NULL);
    APPEND(model->arena, model->functions, function);
}

void c_add_function(c_model *model, const c_declaration *declaration) {
    if (declaration->annotation == C_VARIABLE) add_variable(model, declaration);
    if (declaration->annotation == C_VARIABLE || c_attribute(declaration, "Resolver")) return;
    c_function *function = begin_function(model, declaration);
    chb_function *descriptor = &function->descriptor;
    descriptor->flags = read_flags(model, declaration) | (function->declares_context ? CHB_FUNCTION_TAKES_CONTEXT : 0);
    c_type *owner = name_and_find_owner(model, function);
    descriptor->owner = owner ? &owner->descriptor : NULL;
    descriptor->metadata = c_metadata(model, declaration, owner ? owner->descriptor.name : "function");
    if (!read_signature(model, function)) return;
    check_shape(model, function);
    if (descriptor->flags & CHB_FUNCTION_ABSTRACT) {
        function->has_adapter = false;
    } else if (function->has_adapter) {
        descriptor->c_name = chb_arena_format(model->arena, "chb_adapt_%s", declaration->name);
        if (function->adapter_may_fail)
            descriptor->flags = (descriptor->flags | CHB_FUNCTION_TAKES_CONTEXT) & ~(uint32_t)CHB_FUNCTION_NEVER_FAILS;
    } else {
        descriptor->c_name = declaration->name;
    }
    place(model, function, owner);
    APPEND(model->arena, model->functions, function);
}
