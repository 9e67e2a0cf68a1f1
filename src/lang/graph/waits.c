/* Nodes whose outputs run later: Delay and Timeline. What reaches them goes on at once, as after the end of a wire. */
#include "lang/graph/kinds.h"

#include <cherub/timeline.h>

#include <xxhash.h>

const char *const graph_curves[3] = {"linear", "smooth", "constant"};

static const chb_type *require_task_type(graph_node *node, const char *name) {
    graph_library *library = node->graph->library;
    if (node->body->json) graph_break(node, "a function cannot wait: use a custom event");
    FOR_EACH (i, library->types)
        if (!library->types.items[i]->provider && graph_same_text(library->types.items[i]->name, name))
            return library->types.items[i];
    graph_break(node, "the host gives scripts no %s", name);
    return NULL;
}

static graph_pin *add_later(graph_node *node, const char *name) {
    graph_pin *output = graph_add_output(node, name, NULL);
    output->flow = GRAPH_STARTS_LATER;
    return output;
}

static const char *spell_routine(graph_writer *writer, const graph_pin *output) {
    return chb_arena_format(writer->arena, "Tasks::Routine(this.%s)", output->step->name);
}

static void resolve_delay(graph_node *node) {
    const chb_type *task = require_task_type(node, "TaskHandle");
    graph_add_input(node, "exec", NULL);
    graph_add_input(node, "seconds", node->graph->library->scalar);
    add_later(node, "completed");
    node->is.state = graph_new_slot(node->graph, chb_arena_format(node->graph->arena, "%s_wait", node->id), task);
    if (graph_flag(node->json, "retriggerable")) node->is.title = "Retriggerable Delay";
}

static const graph_pin *write_delay(graph_writer *writer, graph_node *node, const graph_pin *input) {
    (void)input;
    const char *wait = node->is.state->name;
    const bool restarts = graph_flag(node->json, "retriggerable");
    if (restarts)
        graph_say(writer, "if (%s !is null) %s.Stop();", wait, wait);
    else
        graph_open(writer, "if (%s is null || !%s.running)", wait, wait);
    graph_store(writer, node->is.state, "Timer::After(%s, %s)", graph_input(writer, node, "seconds"),
                spell_routine(writer, node->is.outputs.items[0]));
    if (!restarts) graph_end(writer, "");
    return NULL;
}

/* Null for a track of events, and chb_any_type for an unknown kind. */
static const chb_type *type_of_track(const graph_library *library, json_object *track) {
    const char *type = chb_json_text(track, "type");
    if (!type || graph_same_text(type, "number")) return library->scalar;
    return graph_same_text(type, "vector") ? library->vector : graph_same_text(type, "event") ? NULL : &chb_any_type;
}

static const char *spell_curve(json_object *key) {
    static const char *const spellings[] = {"Keys::Linear", "Keys::Smooth", "Keys::Constant"};
    const char *curve = chb_json_text(key, "curve");
    for (size_t i = 0; i < CHB_COUNT(graph_curves); i++)
        if (!curve || graph_same_text(curve, graph_curves[i])) return spellings[i];
    return NULL;
}

static const char *spell_seconds(const graph_class *graph, json_object *seconds) {
    const char *fault;
    const double number = seconds ? json_object_get_double(seconds) : -1;
    return number >= 0 && number <= CHB_TIMELINE_MAX_SECONDS
               ? graph_spell_value(graph, graph->library->scalar, seconds, &fault)
               : NULL;
}

static const char *fault_of_track(const graph_class *graph, json_object *track) {
    const chb_type *type = type_of_track(graph->library, track);
    const char *fault = NULL;
    if (!graph_is_name(chb_json_text(track, "name"))) return "it needs a name of letters, digits and _";
    if (type == &chb_any_type) return "its type must be number, vector or event";
    GRAPH_EACH(key, track, "keys") {
        if (!spell_seconds(graph, chb_json_get(key, "time"))) return "a key needs a time from 0 to 3600";
        if (!spell_curve(key)) return "a key's curve must be linear, smooth or constant";
        if (type && !chb_json_get(key, "value")) return "a key needs a value";
        if (type && !graph_spell_value(graph, type, chb_json_get(key, "value"), &fault)) return fault;
    }
    return NULL;
}

static bool check_timeline(graph_class *graph, json_object *timeline) {
    const char *name = chb_json_text(timeline, "name");
    json_object *length = chb_json_get(timeline, "length");
    if (!graph_is_name(name) || chb_map_get_text(&graph->timelines, name))
        return graph_blame_declaration(graph, "timelines", timeline,
                                       "a timeline needs a name of its own, of letters, digits and _");
    if (length && !spell_seconds(graph, length))
        return graph_blame_declaration(graph, "timelines", timeline, "the length of '%s' must be from 0 to 3600", name);
    if (chb_json_length(chb_json_get(timeline, "tracks")) > GRAPH_MAX_PINS)
        return graph_blame_declaration(graph, "timelines", timeline, "'%s' may have at most %d tracks", name,
                                       GRAPH_MAX_PINS);
    chb_map names = {0};
    GRAPH_EACH(track, timeline, "tracks") {
        const char *fault = fault_of_track(graph, track), *track_name = chb_json_text(track, "name");
        if (!fault && chb_map_get_text(&names, track_name)) fault = "another has its name";
        if (fault)
            return graph_blame_declaration(graph, "timelines", timeline, "the track '%s' of '%s': %s",
                                           track_name ? track_name : "", name, fault);
        chb_map_set_text(graph->arena, &names, track_name, track);
    }
    return true;
}

void graph_check_timelines(graph_class *graph) {
    GRAPH_EACH(timeline, graph->json, "timelines")
    if (check_timeline(graph, timeline))
        chb_map_set_text(graph->arena, &graph->timelines, chb_json_text(timeline, "name"), timeline);
}

static json_object *timeline_of(const graph_node *node) {
    const char *name = chb_json_text(node->json, "name");
    return name ? chb_map_get_text(&node->graph->timelines, name) : NULL;
}

/* The outputs before those of the tracks. */
enum { UPDATE, FINISHED, TIME, REVERSED, FIRST_TRACK };

static void resolve_timeline(graph_node *node) {
    static const char *const inputs[] = {"play", "playFromStart", "stop", "reverse", "reverseFromEnd"};
    const char *name = chb_json_text(node->json, "name");
    const chb_type *type = require_task_type(node, "Timeline"), *scalar = node->graph->library->scalar;
    json_object *timeline = timeline_of(node);
    const char *other = timeline ? graph_claim(node->graph, timeline, node->subject) : NULL;
    if (!timeline) graph_break(node, "there is no timeline '%s', or it has a fault", name ? name : "");
    if (other) graph_break(node, "%s already plays '%s'", other, name);
    if (node->is.is_broken) return;
    node->is.title = name;
    node->is.subtitle = "Timeline";
    for (size_t i = 0; i < CHB_COUNT(inputs); i++) graph_add_input(node, inputs[i], NULL);
    graph_pin *set_time = graph_add_input(node, "setTime", NULL);
    graph_add_input(node, "newTime", scalar)->reader = set_time;
    add_later(node, "update");
    add_later(node, "finished");
    /* graph_name_timeline gives these their text. */
    graph_add_output(node, "time", scalar)->text = "";
    graph_add_output(node, "reversed", &chb_bool_type)->text = "";
    GRAPH_EACH(track, timeline, "tracks") {
        const chb_type *value = type_of_track(node->graph->library, track);
        (value ? graph_add_output(node, chb_json_text(track, "name"), value)
               : add_later(node, chb_json_text(track, "name")))
            ->text = "";
    }
    node->is.state = graph_new_slot(node->graph, name, type);
    node->is.state->owns = true;
}

void graph_name_timeline(graph_writer *writer, graph_node *node) {
    graph_pin *const *outputs = node->is.outputs.items;
    const char *object = node->is.state->name;
    if (!object) object = node->is.state->wish;
    outputs[TIME]->text = chb_arena_format(writer->arena, "%s.time", object);
    outputs[REVERSED]->text = chb_arena_format(writer->arena, "%s.reversed", object);
    GRAPH_EACH(track, timeline_of(node), "tracks") {
        graph_pin *output = outputs[FIRST_TRACK + track_index];
        output->text = chb_arena_format(writer->arena, "%s.%s(\"%s\")", object,
                                        output->type == writer->library->vector ? "Vector" : "Number",
                                        chb_json_text(track, "name"));
    }
    if (node->plan->step)
        node->plan->method =
            graph_fresh_name(writer, chb_arena_format(writer->arena, "%s_build", node->is.state->wish), true);
}

static void write_keys(graph_writer *writer, const char *object, json_object *track, const graph_pin *output) {
    GRAPH_EACH(key, track, "keys") {
        const char *time = spell_seconds(writer->graph, chb_json_get(key, "time")), *fault;
        if (output->type)
            graph_glue(writer, "%s.AddKey(\"%s\", %s, %s, %s);", object, chb_json_text(track, "name"), time,
                       graph_spell_value(writer->graph, output->type, chb_json_get(key, "value"), &fault),
                       spell_curve(key));
        else if (output->link)
            graph_glue(writer, "%s.AddEvent(%s, %s);", object, time, spell_routine(writer, output));
    }
}

/* Unlinked tracks of events count too, so that linking one changes nothing else. */
static json_object *length_of(json_object *timeline) {
    json_object *length = chb_json_get(timeline, "length"), *latest = NULL;
    GRAPH_EACH(track, timeline, "tracks")
    GRAPH_EACH(key, track, "keys")
    if (!latest || json_object_get_double(chb_json_get(key, "time")) > json_object_get_double(latest))
        latest = chb_json_get(key, "time");
    return length ? length : latest;
}

static void write_contents(graph_writer *writer, const graph_node *node) {
    json_object *timeline = timeline_of(node), *length = length_of(timeline);
    graph_pin *const *outputs = node->is.outputs.items;
    const char *object = node->is.state->name;
    graph_glue(writer, "%s.Clear();", object);
    GRAPH_EACH(track, timeline, "tracks") write_keys(writer, object, track, outputs[FIRST_TRACK + track_index]);
    if (length) graph_glue(writer, "%s.length = %s;", object, spell_seconds(writer->graph, length));
    graph_glue(writer, "%s.looping = %s;", object, graph_flag(timeline, "loop") ? "true" : "false");
    if (outputs[UPDATE]->link) graph_glue(writer, "%s.OnUpdate(%s);", object, spell_routine(writer, outputs[UPDATE]));
    if (outputs[FINISHED]->link)
        graph_glue(writer, "%s.OnFinished(%s);", object, spell_routine(writer, outputs[FINISHED]));
}

/* A hash of the contents tells when a reload has changed them, even while it plays. */
void graph_write_timeline(graph_writer *writer, graph_node *node) {
    const char *edition =
        graph_fresh_name(writer, chb_arena_format(writer->arena, "%s_edition", node->is.state->wish), true);
    graph_writer trial = {
        .graph = writer->graph, .library = writer->library, .arena = writer->arena, .text = {.arena = writer->arena}};
    write_contents(&trial, node);
    const uint32_t hash = XXH32(trial.text.data, trial.text.size, 0) >> 1 | 1;
    graph_glue(writer, "if (%s == %u) return;", edition, hash);
    graph_glue(writer, "%s = %u;", edition, hash);
    write_contents(writer, node);
    graph_end(writer, "");
    graph_glue(writer, "private int %s;", edition);
}

static const graph_pin *write_timeline(graph_writer *writer, graph_node *node, const graph_pin *input) {
    const char *object = node->is.state->name;
    graph_say(writer, "%s();", node->plan->method);
    if (graph_same_text(input->name, "setTime"))
        graph_glue(writer, "%s.time = %s;", object, graph_input(writer, node, "newTime"));
    else
        graph_glue(writer, "%s.%c%s();", object, input->name[0] - 'a' + 'A', input->name + 1);
    return NULL;
}

const graph_kind graph_delay_kind = {
    "delay",      "Delay",         "Goes on after a time. While it waits, reaching it again does nothing.",
    GRAPH_LATENT, "retriggerable", resolve_delay,
    write_delay};
const graph_kind graph_timeline_kind = {
    "timeline", "Timeline", "Plays tracks of keys over time.", GRAPH_LATENT, "name", resolve_timeline, write_timeline};
