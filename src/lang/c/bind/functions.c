/* Puts together the wrapper of a library's function. */
#include "lang/c/bind/binder.h"

enum { MOST_ALTERNATIVES = 3, MOST_MIXED = 3, MOST_PARAMETERS = 64 };

static bool is_release_function(const bind_type *type) {
    const bind_type *signature = bind_signature_of(type);
    return signature && bind_is_void(signature->inner) && signature->parameters.count == 1 &&
           bind_is_void_pointer(signature->parameters.items[0]->type);
}

/* A `void (*)(void *)` frees the user data or the constant data before it, unless it has user data of its own. */
static int find_released(const bind_call *call, const bind_argument *release) {
    const bind_items parameters = call->function->type->parameters;
    const char *name = release->item->name;
    if (!is_release_function(release->item->type)) return -1;
    if (*name &&
        !bind_has_word(call->b->arena, name, "free destroy destructor del delete release dispose notify cleanup"))
        return -1;
    FOR_EACH (i, parameters)
        if (call->arguments[i].role == BIND_USER) return (int)i;
    FOR_EACH (i, parameters)
        if (bind_is_void_pointer(parameters.items[i]->type) && !parameters.items[i]->type->inner->is_const) return -1;
    for (uint32_t i = release->index; i--;) {
        const bind_type *pointee = bind_pointee(parameters.items[i]->type);
        if (pointee && pointee->form == BIND_NUMBER) return (int)i;
    }
    return -1;
}

static int find_user(const bind_call *call, const bind_argument *callback) {
    const bind_items parameters = call->function->type->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        const bind_argument *other = &call->arguments[(callback->index + i) % parameters.count];
        if (bind_has(other->hints, "User") && bind_is_void_pointer(other->item->type)) return (int)other->index;
    }
    return bind_guess_user(call->b, parameters, callback->index);
}

static const char *assign_role(const bind_call *call, bind_argument *argument) {
    if (argument->role != BIND_PASSED || !bind_signature_of(argument->item->type)) return NULL;
    const int released = find_released(call, argument), partner = released >= 0 ? released : find_user(call, argument);
    if (partner < 0) return NULL;
    bind_argument *other = &call->arguments[partner];
    argument->partner = (uint32_t)partner;
    argument->role = released >= 0 ? BIND_RELEASE : BIND_CALLBACK;
    if (released >= 0) return other->has_release = true, NULL;
    if (other->role != BIND_PASSED) return "shares its `void *` with another callback; mark one of them Null";
    other->role = BIND_USER;
    return NULL;
}

static const char *title_of(binder *b, const bind_item *parameter, uint32_t index) {
    return *parameter->name ? bind_format(b, "'%s'", parameter->name) : bind_format(b, "%u", index + 1);
}

/* A library that never mentions a pointer to a function can call back only through another's objects. */
static bool may_call_back(const binder *b, const bind_item *function) {
    bool takes_pointer = false;
    FOR_EACH (i, function->type->parameters)
        takes_pointer |= bind_pointed_record(function->type->parameters.items[i]->type) != NULL;
    return chb_map_get_pointer(&b->calling_back, function->entry) || (takes_pointer && b->calling_back.count);
}

static bind_call begin_call(binder *b, const bind_item *function) {
    const bind_items parameters = function->type->parameters;
    bind_call call = {.b = b, .function = function, .may_call_back = may_call_back(b, function)};
    call.wrapper =
        bind_begin(b, function->name, CHB_FUNCTION_ADDITION | (call.may_call_back ? 0 : CHB_FUNCTION_CONTAINED));
    chb_text *const texts[] = {&call.before, &call.after, &call.outputs, &call.cleanup};
    for (size_t i = 0; i < CHB_COUNT(texts); i++) {
        texts[i]->arena = b->arena;
        chb_text_add(texts[i], "");
    }
    call.arguments = NEW_ARRAY(b->arena, bind_argument, parameters.count + 1);
    FOR_EACH (i, parameters) {
        const bind_item *item = parameters.items[i];
        const bind_hints hints = bind_parameter_hints(b, function->name, parameters, i);
        const bool is_null = bind_has(hints, "Null");
        if (hints.count && !item->type->inner && item->type->form != BIND_RECORD)
            bind_refuse_hint(b, hints, "the parameter is not a pointer");
        call.arguments[i] = (bind_argument){
            .item = item,
            .hints = hints,
            .role = is_null ? BIND_NULL : BIND_PASSED,
            .index = i,
            .variable = bind_format(b, "argument_%u", i + 1),
            .what =
                emit_quoted(b->arena, bind_format(b, "The argument %s of %s", title_of(b, item, i), function->name))};
    }
    return call;
}

static const char *pass_arguments(bind_call *call) {
    const bind_items parameters = call->function->type->parameters;
    for (int step = 0; step < 2; step++)
        FOR_EACH (i, parameters) {
            bind_argument *argument = &call->arguments[i];
            const char *problem = step ? bind_pass(call, argument) : assign_role(call, argument);
            if (problem)
                return bind_format(call->b, "its parameter %s %s", title_of(call->b, argument->item, i), problem);
        }
    return NULL;
}

static const char *read_result(const bind_call *call, bind_reading *reading) {
    binder *b = call->b;
    const bind_item *function = call->function;
    const bind_items parameters = function->type->parameters;
    const bind_hints hints = bind_hints_of(b, function->name, "return", BIND_ON_RESULT);
    bind_source source = {function->type->inner, function->entry, "returned", .name = function->name, .hints = hints};
    *reading = (bind_reading){.held.type = &chb_void_type};
    if (hints.count && source.type->form != BIND_POINTER) bind_refuse_hint(b, hints, "the result is not a pointer");
    if (bind_is_void(source.type)) return NULL;
    source.count = bind_has(hints, "Count") ? bind_hinted_count(b, hints, parameters, NULL)
                   : source.type->form == BIND_POINTER && !source.type->inner->is_char
                       ? bind_reported_count(b, parameters, parameters.count - 1)
                       : NULL;
    const char *owner = bind_hint_text(hints, "Owner");
    const int index = owner ? bind_hinted_member(b, hints, owner, parameters) : -1;
    const bind_item *record = index >= 0 ? bind_pointed_record(parameters.items[index]->type) : NULL;
    if (record && !bind_record_is_value(b, record) && call->arguments[index].role == BIND_PASSED)
        source.holder = call->arguments[index].variable;
    else if (index >= 0)
        bind_refuse_hint(b, hints, "the Owner must be a handle");
    const char *problem = bind_read(b, &source, reading);
    return problem ? bind_format(b, "its result %s", problem) : NULL;
}

static const char *call_expression(const bind_call *call) {
    const bind_item *function = call->function;
    chb_text text = {.arena = call->b->arena};
    /* The brackets keep out a macro of the same name. */
    chb_text_format(&text, function->is_macro ? "%s(" : "(%s)(", function->name);
    FOR_EACH (i, function->type->parameters)
        chb_text_format(&text, "%s%s", i ? ", " : "", call->arguments[i].expression);
    chb_text_add(&text, ")");
    return text.data;
}

static void write_body(const bind_call *call, const bind_reading *reading) {
    binder *b = call->b;
    bind_wrapper *wrapper = call->wrapper;
    const bind_type *returned = call->function->type->inner;
    const char *invocation = call_expression(call);
    const bool has_result = !bind_is_void(returned), has_checks = strstr(wrapper->body.data, "(cx,");
    const bool is_direct = !has_checks && !call->before.size && !call->after.size && !call->outputs.size;
    if (is_direct && (!has_result || (returned->primitive && !call->cleanup.size))) {
        bind_line(wrapper, "%s%s;", has_result ? "return " : "", invocation);
        return;
    }
    if (has_result)
        bind_line(wrapper, "%s = %s;", emit_declaration(b->arena, emit_c_type(reading->held.type), "result"),
                  bind_zero(b, &reading->held));
    chb_text_format(&wrapper->body, "    %s{\n%s", has_checks ? "if (!cx->failed) " : "", call->before.data);
    const char *spelling =
        returned->form == BIND_POINTER && returned->inner->form == BIND_ARRAY ? "const void *" : returned->spelling;
    if (has_result)
        bind_line(wrapper, "    %s = %s;", emit_declaration(b->arena, spelling, "returned"), invocation);
    else
        bind_line(wrapper, "    %s;", invocation);
    chb_text_format(&wrapper->body, "%s%s", call->after.data, call->outputs.data);
    if (has_result) bind_line(wrapper, "    result = %s;", reading->expression);
    if (reading->cleanup) bind_line(wrapper, "    %s", reading->cleanup);
    chb_text_format(&wrapper->body, "    }\n%s", call->cleanup.data);
    if (has_result) bind_line(wrapper, "return result;");
}

static const char *obstacle(binder *b, const bind_item *function) {
    if (bind_has(bind_hints_of(b, function->name, NULL, BIND_ON_NAME), "Skip")) return "it is skipped by a hint";
    if (function->type->is_variadic) return "it is variadic, and scripts need the type of every argument";
    return function->type->parameters.count > MOST_PARAMETERS ? "it has too many parameters" : NULL;
}

static bool is_all(const chb_function *function, const chb_type *type) {
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (function->parameters[i].type != type || (function->parameters[i].flags & CHB_BY_ADDRESS)) return false;
    return function->result.type == type;
}

static bool rivals_floats(const binder *b, const chb_function *function) {
    const bound_functions *overloads = chb_map_get_text(&b->standard_names, function->name);
    for (uint32_t i = 0; overloads && i < overloads->count; i++)
        if (overloads->items[i]->parameter_count == function->parameter_count &&
            is_all(overloads->items[i], &chb_float_type))
            return is_all(function, &chb_double_type) && function->parameter_count <= MOST_MIXED;
    return false;
}

/* Between the standard `pow(float, float)` and C's `pow(double, double)`, the compiler cannot choose for `pow(2, 3)`
 * or `pow(x, 0.5)`. So every mix gets an overload, whose result is a float only if its reals all are. */
static void add_mixed_overloads(binder *b, const chb_function *original) {
    static const chb_type *const types[] = {&chb_float_type, &chb_double_type, &chb_int64_type};
    uint32_t mix_count = 1;
    for (uint32_t i = 0; i < original->parameter_count; i++) mix_count *= CHB_COUNT(types);
    for (uint32_t mix = 0; mix < mix_count; mix++) {
        bind_wrapper *wrapper = bind_begin(b, original->name, original->flags & ~(uint32_t)CHB_FUNCTION_NEVER_FAILS);
        chb_text arguments = {.arena = b->arena};
        uint32_t floats = 0, doubles = 0, count = original->parameter_count;
        for (uint32_t i = 0, rest = mix; i < count; i++, rest /= CHB_COUNT(types)) {
            const chb_type *type = types[rest % CHB_COUNT(types)];
            floats += type == &chb_float_type;
            doubles += type == &chb_double_type;
            bind_parameter(wrapper, bind_format(b, "argument_%u", i + 1),
                           (chb_parameter){original->parameters[i].name, type, 0, NULL});
            chb_text_format(&arguments, "%s(double)argument_%u", i ? ", " : "", i + 1);
        }
        if (floats == count || doubles == count) continue;
        const chb_type *result = floats && !doubles ? &chb_float_type : &chb_double_type;
        wrapper->descriptor.metadata = original->metadata;
        bind_line(wrapper, "return (%s)%s(%s);", emit_c_type(result), original->c_name, arguments.data);
        bind_finish(wrapper, NULL, (chb_parameter){.type = result});
    }
}

void bind_add_function(binder *b, const bind_item *function) {
    LIST(uint32_t) alternatives = {0};
    const char *name = NULL;
    for (uint32_t overload = 0; overload < 1U << alternatives.count; overload++) {
        bind_call call = begin_call(b, function);
        FOR_EACH (i, alternatives) call.arguments[alternatives.items[i]].is_alternative = overload >> i & 1;
        bind_reading reading;
        const char *result_problem = read_result(&call, &reading), *problem = obstacle(b, function);
        if (!problem) problem = result_problem ? result_problem : pass_arguments(&call);
        if (problem) {
            bind_skip(b, function, function->name, problem);
            return;
        }
        for (uint32_t i = 0; !overload && i < function->type->parameters.count; i++)
            if (call.arguments[i].has_alternative && alternatives.count < MOST_ALTERNATIVES)
                APPEND(b->arena, alternatives, i);
        chb_function *descriptor = &call.wrapper->descriptor;
        descriptor->name = name = name ? name : bind_function_name(b, function, descriptor);
        descriptor->metadata = bind_metadata(b, function);
        write_body(&call, &reading);
        bind_finish(call.wrapper, NULL, reading.held);
        if (rivals_floats(b, descriptor)) add_mixed_overloads(b, descriptor);
    }
}
