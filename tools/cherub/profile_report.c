/* A profile as tables, and as a trace. */
#include "profiler.h"
#include "state/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 20 };

typedef LIST(cli_hot_spot *) hot_spots;

static void add_cost(cli_hot_spot *spot, const cli_sample *sample, uint32_t number, bool is_own) {
    for (int i = 0; is_own && i < CLI_MEASURE_COUNT; i++) spot->own.of[i] += sample->cost.of[i];
    if (spot->last_sample != number) spot->total_nanoseconds += sample->cost.of[CLI_NANOSECONDS];
    spot->last_sample = number;
}

/* From "Class::Method" or "Class:Method", or a phrase such as "the creation of Class". */
static const chb_type *find_class(chb_arena *arena, const chb_registry *registry, const char *function) {
    const char *space = strrchr(function, ' '), *colon = strrchr(function, ':');
    if (space) return chb_registry_find_type(registry, space + 1);
    if (!colon || colon == function) return NULL;
    return chb_registry_find_type(registry,
                                  chb_arena_text(arena, function, (size_t)(colon - (colon[-1] == ':') - function)));
}

/* For each function, its class or null. */
static cli_hot_spot **find_classes(cli_profile *profile, const chb_registry *registry, hot_spots *classes) {
    chb_arena *arena = &profile->arena;
    cli_hot_spot **class_of = NEW_ARRAY(arena, cli_hot_spot *, profile->functions.count);
    chb_map by_type = {0};
    FOR_EACH (i, profile->functions) {
        const chb_type *type = find_class(arena, registry, profile->functions.items[i]->name);
        if (!type || (class_of[i] = chb_map_get_pointer(&by_type, type))) continue;
        class_of[i] = NEW(arena, cli_hot_spot);
        class_of[i]->name = type->name;
        chb_map_set_pointer(arena, &by_type, type, class_of[i]);
        APPEND(arena, *classes, class_of[i]);
    }
    return class_of;
}

static int compare_heat(const void *left, const void *right) {
    const cli_hot_spot *a = *(cli_hot_spot *const *)left, *b = *(cli_hot_spot *const *)right;
    for (int i = 0; i < CLI_MEASURE_COUNT; i++)
        if (a->own.of[i] != b->own.of[i]) return a->own.of[i] > b->own.of[i] ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void add_table(chb_text *text, const char *heading, hot_spots spots, uint64_t whole) {
    if (!spots.count) return;
    qsort(spots.items, spots.count, sizeof(cli_hot_spot *), compare_heat);
    chb_text_format(text, "\n%6s %9s %9s %12s %14s  %s\n", "own", "own ms", "total ms", "allocations", "bytes",
                    heading);
    for (uint32_t i = 0; i < spots.count && i < MOST_ROWS; i++) {
        const cli_hot_spot *spot = spots.items[i];
        const uint64_t *own = spot->own.of, share = whole ? own[CLI_NANOSECONDS] * 1000 / whole : 0;
        chb_text_format(text, "%3" PRIu64 ".%" PRIu64 "%% %9" PRIu64 " %9" PRIu64 " %12" PRIu64 " %14" PRIu64 "  %s",
                        share / 10, share % 10, own[CLI_NANOSECONDS] / 1000000, spot->total_nanoseconds / 1000000,
                        own[CLI_ALLOCATIONS], own[CLI_BYTES], spot->name);
        if (spot->line) chb_text_format(text, " (%s:%" PRIu32 ")", spot->file, spot->line);
        chb_text_add(text, "\n");
    }
}

void cli_profile_summarise(cli_profile *profile, const chb_registry *registry, chb_text *text) {
    hot_spots functions = {0}, classes = {0};
    cli_hot_spot **class_of = find_classes(profile, registry, &classes);
    uint64_t whole = 0;
    FOR_EACH (i, profile->samples) {
        const cli_sample *sample = &profile->samples.items[i];
        whole += sample->cost.of[CLI_NANOSECONDS];
        for (const cli_call_path *path = sample->path; path; path = path->caller) {
            add_cost(path->function, sample, i + 1, path == sample->path);
            if (class_of[path->function->index])
                add_cost(class_of[path->function->index], sample, i + 1, path == sample->path);
        }
    }
    FOR_EACH (i, profile->functions) APPEND(&profile->arena, functions, profile->functions.items[i]);
    chb_text_format(text, "profile: %" PRIu64 " ms of processor time\n", whole / 1000000);
    add_table(text, "function", functions, whole);
    add_table(text, "class", classes, whole);
}

static void add_json_text(chb_text *text, const char *before, const char *value) {
    json_object *string = json_object_new_string(value);
    chb_text_add(text, before);
    chb_text_add(text, json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(string);
}

static void add_stack(chb_text *text, const cli_call_path *path) {
    if (path->caller) add_stack(text, path->caller);
    chb_text_format(text, "%s%" PRIu32, path->caller ? "," : "[", path->function->index);
}

static void add_view(chb_text *text, const cli_profile *profile, cli_measure measure, const char *name,
                     const char *unit) {
    chb_text weights = {.arena = text->arena};
    uint64_t whole = 0;
    chb_text_format(text, "%s\n{\"type\":\"sampled\",\"name\":\"%s\",\"unit\":\"%s\",\"samples\":[", measure ? "," : "",
                    name, unit);
    FOR_EACH (i, profile->samples) {
        const cli_sample *sample = &profile->samples.items[i];
        if (!sample->cost.of[measure]) continue;
        if (whole) chb_text_add(text, ",");
        add_stack(text, sample->path);
        chb_text_add(text, "]");
        chb_text_format(&weights, "%s%" PRIu64, whole ? "," : "", sample->cost.of[measure]);
        whole += sample->cost.of[measure];
    }
    chb_text_format(text, "],\"weights\":[%s],\"startValue\":0,\"endValue\":%" PRIu64 "}", whole ? weights.data : "",
                    whole);
}

/* As text, since a long run has millions of numbers, and json-c would make an object of each. */
void cli_profile_format(const cli_profile *profile, chb_text *text) {
    chb_text_add(text, "{\"$schema\":\"https://www.speedscope.app/"
                       "file-format-schema.json\",\"exporter\":\"cherub\",\"shared\":{\"frames\":[");
    FOR_EACH (i, profile->functions) {
        const cli_hot_spot *function = profile->functions.items[i];
        add_json_text(text, i ? ",\n{\"name\":" : "\n{\"name\":", function->name);
        if (function->line) {
            add_json_text(text, ",\"file\":", function->file);
            chb_text_format(text, ",\"line\":%" PRIu32, function->line);
        }
        chb_text_add(text, "}");
    }
    chb_text_add(text, "]},\"profiles\":[");
    add_view(text, profile, CLI_NANOSECONDS, "Processor time", "nanoseconds");
    add_view(text, profile, CLI_ALLOCATIONS, "Allocations", "none");
    add_view(text, profile, CLI_BYTES, "Allocated bytes", "bytes");
    chb_text_add(text, "]}\n");
}
