/* Finds the nodes of the Lua VM's part, with no liblua. */
#include "core/state/lua_nodes.h"

static vm_value get_text(chb_image_reader *reader) {
    const uint32_t size = chb_image_get_count(reader);
    const uint8_t *text = chb_image_get_bytes(reader, size);
    return (vm_value){.kind = text ? KIND_STRING : KIND_NIL, .bits = size, .text = text};
}

const char *chb_image_lua_name(chb_image_reader *reader, vm_value value) {
    const size_t size = (size_t)value.bits;
    char *name = value.kind == KIND_STRING && !memchr(value.text, 0, size) ? IMAGE_NEW(reader, char, size + 1) : NULL;
    return name ? memcpy(name, value.text, size) : "";
}

static lua_kind kind_of(const vm_node *node) {
    if (node->kind != GUEST_NODE_BOX) return node->kind == GUEST_NODE_TABLE ? KIND_TABLE : KIND_SYMBOL;
    if (node->bytes) return KIND_VALUE;
    return node->arrival && node->arrival->object ? KIND_OBJECT : KIND_NIL;
}

vm_value chb_image_get_lua_value(const vm_state *state) {
    chb_image_reader *reader = state->reader;
    const uint64_t tag = chb_image_get_number(reader, GUEST_FIRST_NODE + (uint64_t)state->node_count - 1);
    if (tag == GUEST_STRING) return get_text(reader);
    if (tag >= GUEST_FIRST_NODE) {
        vm_node *node = &state->nodes[tag - GUEST_FIRST_NODE];
        return (vm_value){.kind = kind_of(node), .node = node};
    }
    if (tag < GUEST_INTEGER) return (vm_value){.kind = !tag ? KIND_NIL : tag == GUEST_TRUE ? KIND_TRUE : KIND_FALSE};
    const uint64_t bits = chb_image_get_number(reader, UINT64_MAX);
    if (tag == GUEST_FLOAT) return (vm_value){.kind = KIND_FLOAT, .bits = bits};
    return (vm_value){.kind = KIND_INTEGER, .bits = bits >> 1 ^ (0 - (bits & 1))};
}

vm_value chb_image_get_lua_content(const vm_state *state) {
    const uint64_t change = chb_image_get_number(state->reader, GUEST_UNCHANGED);
    vm_value value = chb_image_get_lua_value(state);
    value.is_changed = change == GUEST_CHANGED;
    return value;
}

bool chb_image_get_lua_entry(const vm_state *state, vm_value *key, vm_value *value) {
    const uint64_t change = chb_image_get_number(state->reader, GUEST_UNCHANGED);
    if (!change) return false;
    *key = chb_image_get_lua_value(state);
    *value = chb_image_get_lua_value(state);
    value->is_changed = change == GUEST_CHANGED;
    return !state->reader->cx->failed;
}

/* Gives a list of them, through `next_to_fill`. */
static vm_node *read_boxes(chb_image_reader *reader) {
    vm_node *first = NULL, **end = &first;
    for (uint64_t tag; (tag = chb_image_get_number(reader, GUEST_A_STRUCT)); end = &(*end)->next_to_fill) {
        vm_node *box = *end = IMAGE_NEW(reader, vm_node, 1);
        if (!box) break;
        if (tag == GUEST_AN_OBJECT) {
            box->arrival = chb_image_get_object(reader);
            if (box->arrival && chb_same_text(box->arrival->kind->name, "Lua value"))
                chb_image_refuse_lua(reader->cx, NULL, "vm");
            continue;
        }
        const chb_type *type = box->type = chb_image_get_type(reader);
        /* The arena could not release what such a struct holds. */
        const bool is_plain = type && type->kind == CHB_KIND_VALUE && !chb_type_is_counted(type);
        void *bytes = is_plain ? chb_image_allocate(reader, 1, type->size) : NULL;
        if (chb_image_get_value(reader, bytes ? type : &chb_bool_type, bytes ? bytes : &(bool){false}))
            box->bytes = bytes;
    }
    return first;
}

static void read_head(chb_image_reader *reader, vm_node *node, vm_node **boxes) {
    enum { IDENTITY_NUMBERS = 5 };
    const guest_node_kind kind = (guest_node_kind)chb_image_get_number(reader, GUEST_NODE_DEAD_THREAD);
    if (kind == GUEST_NODE_BOX && chb_image_require(reader, *boxes)) *node = **boxes, *boxes = node->next_to_fill;
    node->kind = kind;
    if (kind == GUEST_NODE_DEAD_THREAD)
        get_text(reader);
    else if (kind != GUEST_NODE_BOX)
        node->is_of_files = chb_image_get_number(reader, UINT64_MAX);
    if (kind == GUEST_NODE_TABLE || kind == GUEST_NODE_BOX)
        node->serial = (uint32_t)chb_image_get_number(reader, UINT64_MAX);
    if (kind != GUEST_NODE_CLOSURE) return;
    for (int i = 0; i < IDENTITY_NUMBERS; i++) chb_image_get_number(reader, UINT64_MAX);
    node->file = chb_image_lua_name(reader, get_text(reader));
    get_text(reader);
    get_text(reader);
}

/* Only the closures that share a variable tell its name. */
static void name_variables(const vm_state *state, const vm_node *closure) {
    chb_image_reader *reader = state->reader;
    for (vm_value name; (name = get_text(reader)).bits;) {
        vm_node *cell = &state->nodes[chb_image_get_number(reader, state->node_count - 1)];
        if (cell->kind != GUEST_NODE_CELL || cell->file) continue;
        cell->file = closure->file;
        cell->name = chb_image_lua_name(reader, name);
    }
}

static void pass_over_contents(const vm_state *state, vm_node *node) {
    node->contents = state->reader->at;
    for (vm_value key, value; node->kind == GUEST_NODE_TABLE && chb_image_get_lua_entry(state, &key, &value);) {
        if (value.is_changed && node->is_of_files && !node->is_changed)
            node->name = chb_image_lua_name(state->reader, key);
        node->is_changed |= value.is_changed;
    }
    if (node->kind == GUEST_NODE_TABLE) chb_image_get_lua_content(state);
    if (node->kind == GUEST_NODE_CELL) node->is_changed = chb_image_get_lua_content(state).is_changed;
    if (node->kind == GUEST_NODE_CLOSURE) name_variables(state, node);
    if (node->kind == GUEST_NODE_BOX) chb_image_get_lua_value(state);
}

void chb_image_read_lua_vm(chb_image_reader *reader) {
    chb_image_get_number(reader, 0);
    while (chb_image_get_number(reader, 1)) {
        vm_state *state = IMAGE_NEW(reader, vm_state, 1);
        if (!state) return;
        *state = (vm_state){reader->lua_states, reader, .module = chb_image_get_text(reader)};
        vm_node *boxes = read_boxes(reader);
        state->node_count = chb_image_get_count(reader);
        state->serial = (uint32_t)chb_image_get_number(reader, UINT32_MAX);
        chb_image_get_count(reader);
        state->nodes = IMAGE_NEW(reader, vm_node, state->node_count);
        for (uint32_t i = 0; i < state->node_count && !reader->cx->failed; i++)
            read_head(reader, &state->nodes[i], &boxes);
        for (uint32_t i = 0; i < state->node_count && !reader->cx->failed; i++)
            pass_over_contents(state, &state->nodes[i]);
        state->random = get_text(reader);
        if (chb_image_require(reader, state->node_count && state->nodes->kind == GUEST_NODE_TABLE))
            reader->lua_states = state;
    }
}
