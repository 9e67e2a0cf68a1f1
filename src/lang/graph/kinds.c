#include "lang/graph/kinds.h"

static const graph_kind *const kinds[] = {
    &graph_event_kind,    &graph_custom_event_kind, &graph_entry_kind,    &graph_return_kind,
    &graph_call_kind,     &graph_call_parent_kind,  &graph_get_kind,      &graph_set_kind,
    &graph_operator_kind, &graph_branch_kind,       &graph_sequence_kind, &graph_switch_kind,
    &graph_for_kind,      &graph_for_each_kind,     &graph_while_kind,    &graph_do_once_kind,
    &graph_gate_kind,     &graph_flip_flop_kind,    &graph_delay_kind,    &graph_timeline_kind,
    &graph_is_valid_kind, &graph_cast_kind,         &graph_self_kind,     &graph_literal_kind,
    &graph_convert_kind,  &graph_select_kind,       &graph_format_kind,   &graph_make_kind,
    &graph_break_kind,    &graph_make_array_kind,   &graph_get_item_kind, &graph_set_item_kind};

const graph_kind *graph_kind_at(uint32_t index) { return index < CHB_COUNT(kinds) ? kinds[index] : NULL; }

const graph_kind *graph_find_kind(const char *name) {
    for (size_t i = 0; i < CHB_COUNT(kinds); i++)
        if (graph_same_text(kinds[i]->name, name)) return kinds[i];
    return NULL;
}
