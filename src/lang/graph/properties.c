/* Nodes that get and set variables and fields. */
#include "lang/angelscript/imports.h"
#include "lang/graph/kinds.h"

/* Adds the target, if there is one. Null if it broke the node. */
static const chb_type *find_variable(graph_node *node, bool sets) {
    const char *name = chb_json_text(node->json, "name");
    const bool may_be_local = name && !chb_json_get(node->json, "of") && !chb_json_get(node->json, "memberId") &&
                              !graph_source_of(node, "target");
    node->is.title = name;
    if (may_be_local && (node->is.local = chb_map_get_text(&node->body->locals_by_name, name)))
        return node->is.local->type;
    graph_found found;
    if (!graph_find_named(node, false, &found)) return NULL;
    const graph_property *property = node->is.property = found.member->property;
    node->is.title = property->name;
    node->is.tooltip = property->metadata ? property->metadata->documentation : NULL;
    if (!(sets ? property->is_writable : property->is_readable))
        graph_blame(node, NULL, "'%s' cannot be %s", property->name, sets ? "set: it is read-only" : "read");
    if (property->is_protected && !graph_is_a(node->graph->library, node->graph->type, property->owner))
        graph_blame(node, NULL, "'%s' is protected in %s", property->name, property->owner->name);
    if (!found.owner) return property->type;
    graph_add_target(node, property->owner)->is_changed = sets && property->changes_owner;
    node->is.subtitle = property->owner->name;
    return property->type;
}

static graph_pin *add_value(graph_node *node, const chb_type *type, bool is_output) {
    graph_pin *pin = (is_output ? graph_add_output : graph_add_input)(node, "value", type);
    pin->extends = graph_required_class(node->graph->library, node->is.property, "Extends");
    return pin;
}

/* The class's own fields and a function's variables are read where they are used. */
static void resolve_get(graph_node *node) {
    const chb_type *type = find_variable(node, false);
    if (!type) return;
    graph_pin *output = add_value(node, type, true);
    const graph_property *property = node->is.property;
    const graph_pin *target = graph_find_pin(&node->is.inputs, "target");
    output->slot = node->is.local;
    output->is_const = property && property->is_const;
    if (property && property->never_fails && target && graph_same_text(target->text, "this") &&
        !graph_source_of(node, "target"))
        output->text =
            chb_arena_format(node->graph->arena, "this.%s", as_spell_name(node->graph->arena, property->name));
}

static const graph_pin *write_get(graph_writer *writer, graph_node *node, const graph_pin *input) {
    graph_slot *slot = graph_output(node, "value");
    if (slot && !node->is.local) graph_store(writer, slot, "%s", graph_property_place(writer, node, false));
    return input;
}

static void resolve_set(graph_node *node) {
    graph_add_execution(node);
    const chb_type *type = find_variable(node, true);
    if (!type) return;
    add_value(node, type, false);
    add_value(node, type, true);
    node->is.title = chb_arena_format(node->graph->arena, "Set %s", node->is.title);
}

/* Which classes an entity has, and which class a wire carries, are known only when it runs. */
static void check_reference(graph_writer *writer, const graph_node *node, const char *value) {
    const graph_pin *input = graph_find_pin(&node->is.inputs, "value");
    const chb_type *part = graph_required_class(writer->library, node->is.property, "Has");
    const char *raise = graph_global_name(writer, "throw");
    if (input->link && part && graph_is_entity(input->type)) {
        graph_say(writer, "if (%s.valid && %s.GetScript(\"%s\") is null && %s.Get(\"%s\") is null)", value, value,
                  part->name, value, part->name);
        graph_glue(writer, "    %s(\"The entity '\" + %s.name + \"' has no %s\");", raise, value, part->name);
    } else if (input->link && input->extends && graph_refers_to_class(input->type)) {
        graph_say(writer, "if (%s.valid && !%s.IsA(%s(\"%s\")))", value, value,
                  graph_spell_type(writer->library, input->type), input->extends->name);
        graph_glue(writer, "    %s(%s.name + \" does not extend %s\");", raise, value, input->extends->name);
    }
}

static const graph_pin *write_set(graph_writer *writer, graph_node *node, const graph_pin *input) {
    (void)input;
    const graph_slot *local = node->is.local;
    graph_slot *output = graph_output(node, "value");
    const char *value = graph_input(writer, node, "value");
    const bool is_handle = local ? chb_type_is_object(local->type) && !local->owns : node->is.property->is_handle;
    check_reference(writer, node, value);
    graph_assign(writer, graph_property_place(writer, node, true), is_handle, value);
    if (output->readers.evaluator) graph_store(writer, output, "%s", value);
    return graph_first_pin(&node->is.outputs, true);
}

/* A pin for each public field that the type itself has: what accessors give is no part of it. */
static void add_fields(graph_node *node, bool are_outputs) {
    const graph_scope *scope = graph_scope_of(node->graph->library, node->is.type);
    FOR_EACH (i, scope->members) {
        const graph_property *property = scope->members.items[i]->property;
        if (!property || !property->is_field || property->is_protected || !(are_outputs || property->is_writable))
            continue;
        graph_pin *pin = (are_outputs ? graph_add_output : graph_add_input)(node, property->name, property->type);
        pin->is_const = property->is_const;
    }
    node->is.title = chb_arena_format(node->graph->arena, "%s %s", node->is.title, node->is.type->name);
}

static void resolve_make(graph_node *node) {
    if (!(node->is.type = graph_required_type(node))) return;
    if (node->is.type->kind != CHB_KIND_VALUE) graph_break(node, "%s is no struct", node->is.type->name);
    add_fields(node, false);
    graph_add_output(node, "result", node->is.type);
}

static const graph_pin *write_make(graph_writer *writer, graph_node *node, const graph_pin *input) {
    graph_slot *result = graph_output(node, "result");
    const graph_scope *scope = graph_scope_of(writer->library, node->is.type);
    graph_store(writer, result, "%s", graph_spell_zero(writer->library, node->is.type));
    FOR_EACH (i, node->is.inputs) {
        const graph_pin *field = node->is.inputs.items[i];
        if (field->is_unset) continue;
        graph_assign(
            writer, chb_arena_format(writer->arena, "%s.%s", result->name, as_spell_name(writer->arena, field->name)),
            graph_find_member(scope, field->name)->property->is_handle, graph_expression(writer->library, field));
    }
    return input;
}

static void resolve_break(graph_node *node) {
    const chb_type *type = graph_own_type(node);
    if (!type) type = graph_given_type(node, "value");
    const bool fits = type && (type->kind == CHB_KIND_VALUE || type->kind == CHB_KIND_CLASS) &&
                      (type->parent || chb_type_field_holder(type)->field_count);
    graph_pin *value = graph_add_input(node, "value", fits ? type : &chb_any_type);
    value->is_required = true;
    value->wants = fits ? NULL : "a struct";
    node->is.type = type;
    if (fits) add_fields(node, true);
}

static const graph_pin *write_break(graph_writer *writer, graph_node *node, const graph_pin *input) {
    FOR_EACH (i, node->is.outputs) {
        const graph_pin *field = node->is.outputs.items[i];
        if (field->slot->readers.evaluator)
            graph_store(writer, field->slot, "%s.%s", graph_input(writer, node, "value"),
                        as_spell_name(writer->arena, field->name));
    }
    return input;
}

static bool has_validity(graph_library *library, const chb_type *type) {
    const graph_member *member = graph_find_member(graph_scope_of(library, type), "valid");
    return graph_same_text(type->provider, "c") && member && member->property &&
           member->property->type == &chb_bool_type;
}

static void resolve_is_valid(graph_node *node) {
    const chb_type *type = graph_linked_type(node, "object");
    const bool fits = type && (chb_type_is_object(type) || has_validity(node->graph->library, type));
    if (!graph_flag(node->json, "pure")) graph_add_input(node, "exec", NULL);
    graph_add_input(node, "object", fits ? type : &chb_any_type)->wants = fits ? NULL : "an object or an entity";
    if (graph_flag(node->json, "pure")) {
        graph_add_output(node, "result", &chb_bool_type);
    } else {
        graph_add_output(node, "valid", NULL);
        graph_add_output(node, "invalid", NULL);
    }
}

/* A behaviour is no longer valid once its entity is destroyed, though its handle is not null. */
static const char *spell_validity(graph_writer *writer, const graph_pin *object) {
    const char *value = graph_expression(writer->library, object);
    if (!chb_type_is_object(object->type)) return chb_arena_format(writer->arena, "%s.valid", value);
    const graph_companions companions = graph_companions_of(writer->library, object->type);
    FOR_EACH (i, companions)
        if (companions.items[i].property && has_validity(writer->library, companions.items[i].type))
            return chb_arena_format(writer->arena, "%s !is null && %s.%s.valid", value, value,
                                    companions.items[i].property->name);
    return chb_arena_format(writer->arena, "%s !is null", value);
}

static const graph_pin *write_is_valid(graph_writer *writer, graph_node *node, const graph_pin *input) {
    const char *validity = spell_validity(writer, graph_find_pin(&node->is.inputs, "object"));
    if (input) return graph_write_choice(writer, node, validity, "valid", "invalid");
    graph_store(writer, graph_output(node, "result"), "%s", validity);
    return NULL;
}

const graph_kind graph_get_kind = {"get", "Get", NULL, GRAPH_VARIABLE, NULL, resolve_get, write_get};
const graph_kind graph_set_kind = {"set", "Set", NULL, GRAPH_VARIABLE, NULL, resolve_set, write_set};
const graph_kind graph_make_kind = {"make",       "Make",    "Makes a struct from its fields.", GRAPH_PURE, "type",
                                    resolve_make, write_make};
const graph_kind graph_break_kind = {"break",       "Break",    "Gives the fields of a struct.", GRAPH_PURE, NULL,
                                     resolve_break, write_break};
const graph_kind graph_is_valid_kind = {
    "isValid",        "Is Valid",    "Whether an object or an entity is there, and not destroyed.", GRAPH_FLOW, NULL,
    resolve_is_valid, write_is_valid};
