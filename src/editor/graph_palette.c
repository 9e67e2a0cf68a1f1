/* The nodes that can be added to a graph. Each candidate is tried as a real node, so this file knows no rule of its
 * own. */
#include "editor/graph_view.h"
#include "state/catalogue.h"
#include "state/json_build.h"

typedef struct palette {
    graph_class *graph;
    graph_library *library;
    graph_body *body;
    const graph_pin *from;
    json_object *entries;
    const char *category;
} palette;

static json_object *with(json_object *node, const char *key, const char *text) {
    chb_json_add_optional_text(node, key, text);
    return node;
}

static json_object *node_of(const graph_kind *kind) { return with(json_object_new_object(), "kind", kind->name); }

static json_object *typed_node(const graph_kind *kind, const chb_type *type) {
    return with(with(node_of(kind), "type", type->name), "ofId", graph_id_of(type->metadata));
}

static json_object *member_node(const graph_kind *kind, const chb_type *owner, const char *name,
                                const chb_metadata *metadata) {
    json_object *node = with(with(node_of(kind), "name", name), "memberId", graph_id_of(metadata));
    return owner ? with(with(node, "of", owner->name), "ofId", graph_id_of(owner->metadata)) : node;
}

static const graph_pin *find_fitting_pin(const palette *self, const graph_node *node) {
    const graph_pin *from = self->from;
    const graph_pins pins = from->is_output ? node->is.inputs : node->is.outputs;
    FOR_EACH (i, pins) {
        const graph_pin *pin = pins.items[i];
        if (!(from->is_output ? editor_graph_try_link(node, pin->name, from)
                              : editor_graph_try_link(from->node, from->name, pin)))
            return pin;
    }
    return NULL;
}

/* Any value may be wanted as text, as to print it. */
static const graph_pin *find_text_pin(const palette *self, const graph_node *node) {
    FOR_EACH (i, node->is.inputs) {
        const graph_pin *pin = node->is.inputs.items[i];
        if (editor_graph_can_convert(self->from, pin) && pin->type == &chb_string_type) return pin;
    }
    return NULL;
}

/* "Scene::Find" gives "find", and "For Each" gives "forEach". */
static const char *stem_of(chb_arena *arena, const char *title) {
    const char *last = strrchr(title, ':');
    char *stem = chb_arena_format(arena, "%.40s", last ? last + 1 : title), *end = stem;
    for (const char *at = stem; *at; at++)
        if (strchr(GRAPH_NAME_CHARACTERS, *at)) *end++ = *at;
    *end = 0;
    if (*stem >= 'A' && *stem <= 'Z') *stem += 'a' - 'A';
    return stem;
}

/* Takes `json`. With no title, it has the node's own. */
static void offer(const palette *self, json_object *json, const char *title, const char *detail) {
    graph_node node = {.graph = self->graph,
                       .body = self->body,
                       .json = json,
                       .id = "new",
                       .subject = "",
                       .kind = graph_find_kind(chb_json_text(json, "kind"))};
    graph_resolve(&node);
    const bool is_sound =
        node.kind == &graph_custom_event_kind ? !self->body->json && !self->from : !graph_has_error(&node);
    const graph_pin *pin = is_sound && self->from ? find_fitting_pin(self, &node) : NULL;
    const bool converts = is_sound && self->from && self->from->is_output && !pin && node.kind == &graph_call_kind;
    if (converts) pin = find_text_pin(self, &node);
    if (!is_sound || (self->from && !pin)) {
        json_object_put(json);
        return;
    }
    if (!title) title = node.is.title;
    json_object *entry =
        with(with(with(json_object_new_object(), "title", title), "category", self->category), "detail", detail);
    with(with(entry, "tooltip", node.is.tooltip), "pin", pin ? pin->name : NULL);
    with(entry, "stem", stem_of(self->graph->arena, node.is.operator ? node.is.operator->title : node.kind->style == GRAPH_EVENT || node.kind == &graph_get_kind ? node.is.title : title));
    if (converts) editor_graph_put_conversion(entry, self->from, pin);
    json_object_object_add(entry, "node", json);
    json_object_array_add(self->entries, entry);
}

static const char *titled(const palette *self, const char *verb, const char *name) {
    return chb_arena_format(self->graph->arena, "%s %s", verb, name);
}

/* Such overloads are one node, whose links choose among them. */
static bool differ_only_in_types(const palette *self, const graph_overloads *overloads, const chb_type *owner) {
    const graph_parameters first = graph_parameters_of(self->library, overloads->items[0], owner);
    FOR_EACH (i, *overloads) {
        const graph_parameters other = graph_parameters_of(self->library, overloads->items[i], owner);
        if (other.count != first.count || graph_id_of(overloads->items[i]->metadata)) return false;
        FOR_EACH (j, other)
            if (!graph_same_text(other.items[j].name, first.items[j].name)) return false;
    }
    return true;
}

static json_object *call_node(const palette *self, const chb_type *owner, const graph_member *member,
                              const chb_function *function, bool is_exact) {
    json_object *node = member_node(&graph_call_kind, owner, member->name, function->metadata);
    /* An empty `of` asks for the global, where a member of the class would hide it. */
    if (!function->owner && graph_find_member(graph_scope_of(self->library, self->graph->type), member->name))
        with(node, "of", "");
    return is_exact ? with(node, "signature", graph_signature_of(self->library, function, owner)) : node;
}

static void offer_calls(const palette *self, const chb_type *owner, const graph_member *member,
                        const chb_type *declarer) {
    const graph_overloads *overloads = &member->functions;
    const bool is_one_node = overloads->count == 1 || (overloads->count && (!self->from || self->from->is_output) &&
                                                       differ_only_in_types(self, overloads, owner));
    for (uint32_t i = 0; i < (is_one_node ? 1 : overloads->count); i++) {
        const chb_function *function = overloads->items[i];
        if (declarer && !graph_same_type(self->library, function->owner, declarer)) continue;
        const char *detail = function->flags & CHB_FUNCTION_CONSTRUCTOR
                                 ? graph_signature_of(self->library, function, owner)
                                 : chb_spell_function(self->graph->arena, function);
        offer(self, call_node(self, owner, member, function, !is_one_node), NULL, detail);
        for (uint32_t j = 0; graph_function_is_generic(function) && j < self->library->types.count; j++)
            if (self->library->types.items[j]->parent)
                offer(self,
                      with(call_node(self, owner, member, function, !is_one_node), "type",
                           self->library->types.items[j]->name),
                      NULL, detail);
    }
}

/* With a `declarer`, only what that itself declares. */
static void offer_members(const palette *self, const chb_type *type, bool names_type, const chb_type *declarer) {
    const graph_scope *scope = graph_scope_of(self->library, type);
    const chb_type *owner = names_type ? type : NULL;
    palette inner = *self;
    FOR_EACH (i, scope->members) {
        const graph_member *member = scope->members.items[i];
        const graph_property *property = member->property;
        const char *space_end = strrchr(member->name, ':');
        if (!type)
            inner.category =
                space_end ? chb_arena_text(self->graph->arena, member->name, (size_t)(space_end - member->name) - 1)
                          : self->category;
        offer_calls(&inner, owner, member, declarer);
        if (!property || (declarer && !graph_same_type(self->library, property->owner, type))) continue;
        offer(&inner, member_node(&graph_get_kind, owner, member->name, property->metadata),
              titled(self, "Get", member->name), property->type->name);
        offer(&inner, member_node(&graph_set_kind, owner, member->name, property->metadata), NULL,
              property->type->name);
    }
}

static void offer_events(palette self) {
    const graph_scope *inherited =
        self.graph->type->parent ? graph_scope_of(self.library, self.graph->type->parent) : &(graph_scope){0};
    self.category = "Events";
    FOR_EACH (i, inherited->members) {
        const graph_overloads overloads = inherited->members.items[i]->functions;
        FOR_EACH (j, overloads) {
            const chb_function *event = overloads.items[j];
            if (!(event->flags & CHB_FUNCTION_EVENT)) continue;
            const char *signature = overloads.count > 1 ? graph_signature_of(self.library, event, NULL) : NULL,
                       *detail = chb_spell_function(self.graph->arena, event);
            offer(&self,
                  with(member_node(&graph_event_kind, NULL, event->name, event->metadata), "signature", signature),
                  titled(&self, "Event", event->name), detail);
            offer(
                &self,
                with(member_node(&graph_call_parent_kind, NULL, event->name, event->metadata), "signature", signature),
                titled(&self, "Call Parent", event->name), detail);
        }
    }
    const chb_map *names = &graph_scope_of(self.library, self.graph->type)->names;
    const char *name = "CustomEvent";
    for (uint32_t number = 2; chb_map_get_text(names, name); number++)
        name = chb_arena_format(self.graph->arena, "CustomEvent%u", number);
    offer(&self, with(node_of(&graph_custom_event_kind), "name", name), NULL, NULL);
}

static void offer_own(palette self) {
    self.category = "Variables";
    FOR_EACH (i, self.body->locals) {
        const graph_slot *local = self.body->locals.items[i];
        offer(&self, with(node_of(&graph_get_kind), "name", local->wish), titled(&self, "Get", local->wish),
              local->type->name);
        offer(&self, with(node_of(&graph_set_kind), "name", local->wish), NULL, local->type->name);
    }
    self.category = "Timelines";
    GRAPH_EACH(timeline, self.graph->json, "timelines") {
        const char *name = chb_json_text(timeline, "name");
        if (name)
            offer(&self, with(node_of(&graph_timeline_kind), "name", name), titled(&self, "Timeline", name), NULL);
    }
    self.category = "Self";
    offer_members(&self, self.graph->type, false, NULL);
}

/* Those that need no setting. The others break, and so are left out. */
static void offer_plain_kinds(palette self) {
    const graph_kind *kind;
    for (uint32_t i = 0; (kind = graph_kind_at(i)); i++) {
        self.category = kind->style == GRAPH_FLOW || kind->style == GRAPH_LATENT ? "Flow" : "Values";
        json_object *node = node_of(kind);
        if (kind == &graph_format_kind) with(node, "text", "{value}");
        if (kind == &graph_custom_event_kind || kind == &graph_call_parent_kind || kind == &graph_entry_kind)
            json_object_put(node);
        else
            offer(&self, node, NULL, NULL);
    }
    if (!self.body->entry) offer(&self, node_of(&graph_entry_kind), graph_entry_kind.title, NULL);
    json_object *pure = node_of(&graph_is_valid_kind);
    chb_json_add_flag(pure, "pure", true);
    offer(&self, pure, NULL, "pure");
}

/* With no type, those whose links tell it. */
static void offer_operators(const palette *self, const chb_type *type) {
    const graph_operator *operator;
    for (uint32_t i = 0; (operator= graph_operator_at(i)); i++) {
        const char *title = chb_arena_format(self->graph->arena, "%s (%s)", operator->title,
                                             graph_same_text(operator->symbol, "negate") ? "-" : operator->symbol);
        graph_operations operations = {0};
        if (type)
            graph_list_operations(self->library, type, operator, & operations);
        else
            offer(self, with(node_of(&graph_operator_kind), "name", operator->symbol), title, NULL);
        FOR_EACH (j, operations) {
            const chb_type *const *operands = operations.items[j].operands;
            const char *signature =
                operands[1] ? chb_arena_format(self->graph->arena, "%s, %s", operands[0]->name, operands[1]->name)
                            : operands[0]->name;
            offer(self, with(with(node_of(&graph_operator_kind), "name", operator->symbol), "signature", signature),
                  title, signature);
        }
    }
}

static bool is_companion(const palette *self, const chb_type *type) {
    const graph_companions companions = graph_companions_of(self->library, self->graph->type);
    FOR_EACH (i, companions)
        if (companions.items[i].type == type) return true;
    return false;
}

static void offer_type(palette self, const chb_type *type) {
    const bool is_dragged_output = self.from && self.from->is_output;
    self.category =
        is_companion(&self, type) ? chb_arena_format(self.graph->arena, "Self: %s", type->name) : type->name;
    if (!graph_is_a(self.library, self.graph->type, type))
        offer_members(&self, type, true, type->instance_of ? type->instance_of : type);
    /* What a link's type tells needs no entry for each type. */
    if (!is_dragged_output) offer_operators(&self, type);
    if (type->parent || type->kind == CHB_KIND_INTERFACE) offer(&self, typed_node(&graph_cast_kind, type), NULL, NULL);
    if (type->kind == CHB_KIND_VALUE && type->field_count > 1)
        offer(&self, typed_node(&graph_make_kind, type), NULL, NULL);
    if (type->kind == CHB_KIND_VALUE && type->field_count > 1 && !is_dragged_output)
        offer(&self, typed_node(&graph_break_kind, type), NULL, NULL);
    if (!graph_converts(&chb_int32_type, type) && !type->signature) return;
    if (!type->signature) offer(&self, typed_node(&graph_convert_kind, type), NULL, NULL);
    if (!is_dragged_output)
        offer(&self, typed_node(&graph_literal_kind, type), titled(&self, "Value of", type->name), NULL);
}

static void offer_arrays(palette self) {
    const chb_type *dragged = self.from ? self.from->type : NULL;
    if (dragged && dragged->instance_of) offer_type(self, dragged);
    self.category = "Arrays";
    if (dragged && dragged->kind == CHB_KIND_ARRAY && !self.from->is_output)
        offer(&self, typed_node(&graph_make_array_kind, dragged->element), NULL, dragged->name);
    if (!dragged) offer_members(&self, chb_map_get_text(&self.library->types_by_name, "array"), true, NULL);
}

void editor_graph_palette(graph_class *graph, graph_body *body, const graph_pin *from, json_object *result) {
    palette self = {graph, graph->library, body, from, chb_json_add_list(result, "entries"), "Operators"};
    offer_plain_kinds(self);
    offer_events(self);
    offer_own(self);
    offer_operators(&self, NULL);
    offer_arrays(self);
    self.category = "Functions";
    offer_members(&self, NULL, false, NULL);
    FOR_EACH (i, self.library->types) offer_type(self, self.library->types.items[i]);
}
