/* Which lines of one source have run lately, so that a client can light the path through a graph. */
#include "debug/session.h"

#include <stdlib.h>
#include <string.h>

bool debug_is_traced(debug_session *session, const debug_point *point) {
    debug_client *client = &session->client;
    return client->traced && point->starts_line && debug_source_of(client, point) == client->traced;
}

void debug_trace(debug_session *session, const debug_point *point) {
    debug_client *client = &session->client;
    if (!debug_is_traced(session, point)) return;
    const uint32_t line = point->site->line;
    debug_passage *passage = chb_map_get(&client->passages_by_line, &line, sizeof line);
    if (!passage)
        chb_map_set(&client->arena, &client->passages_by_line, &line, sizeof line,
                    passage = NEW(&client->arena, debug_passage));
    if (!passage->turn) APPEND(&client->arena, client->passages, passage);
    *passage = (debug_passage){line, ++client->last_turn};
}

static int compare_turns(const void *left, const void *right) {
    const debug_passage *a = *(debug_passage *const *)left, *b = *(debug_passage *const *)right;
    return (a->turn > b->turn) - (a->turn < b->turn);
}

json_object *debug_take_trace(debug_session *session, json_object *arguments) {
    debug_client *client = &session->client;
    const char *path = debug_get_text(debug_get(arguments, "source", json_type_object), "path");
    /* A client asks many times a second, and finding a source takes memory. */
    const bool is_same = path && client->traced && !strcmp(path, client->traced_path);
    json_object *lines = json_object_new_array();
    if (client->passages.count)
        qsort(client->passages.items, client->passages.count, sizeof(debug_passage *), compare_turns);
    FOR_EACH (i, client->passages) {
        if (is_same)
            json_object_array_add(lines, json_object_new_int64(client->passages.items[i]->line - client->line_shift));
        client->passages.items[i]->turn = 0;
    }
    client->passages.count = 0;
    if (!is_same) {
        client->traced_path = path ? chb_arena_format(&client->arena, "%s", path) : NULL;
        client->traced = path ? debug_source_at(client, client->traced_path) : NULL;
        debug_arm(session);
    }
    return debug_with(NULL, "lines", lines);
}
