/* A list of [method, parameters], sent to a real editor in this process. It starts no game, export or compilation. */
#include "game.h"

#include "editor/editor.h"
#include "state/json_build.h"

#include <civetweb.h>
#include <signal.h>
#include <uv.h>

static uv_sem_t is_listening;
static int port;
static char prefix[256];

static void note_url(const char *url) {
    char *path;
    port = (int)strtol(strrchr(url, ':') + 1, &path, 10);
    snprintf(prefix, sizeof prefix, "%s", path);
    uv_sem_post(&is_listening);
}

static void serve(void *unused) {
    (void)unused;
    chb_diagnostics diagnostics = {0};
    fuzz_require(chb_editor_run(&(chb_editor_desc){fuzz_describe_project(&diagnostics), 0, note_url}), "it starts");
}

/* The fuzzer's alarm goes to the editor's thread, since civetweb's client gives up if a signal interrupts it. */
void fuzz_start(chb_arena *arena) {
    uv_sem_init(&is_listening, 0);
    uv_thread_create(NEW(arena, uv_thread_t), serve, NULL);
    uv_sem_wait(&is_listening);
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
}

static json_object *call(chb_arena *arena, const char *method, json_object *parameters) {
    const char *body = chb_arena_format(arena, "{\"client\": \"fuzz\", \"method\": \"%s\", \"params\": %s}", method,
                                        json_object_to_json_string(parameters));
    char part[4096];
    struct mg_connection *connection =
        mg_download("127.0.0.1", port, 0, part, sizeof part,
                    "POST %sapi HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n%s",
                    prefix, port, strlen(body), body);
    fuzz_require(connection, "each request is answered");
    chb_text reply = {.arena = arena};
    for (int size; (size = mg_read(connection, part, sizeof part)) > 0;) chb_text_format(&reply, "%.*s", size, part);
    mg_close_connection(connection);
    return reply.data ? json_tokener_parse(reply.data) : NULL;
}

static void call_on_scene(chb_arena *arena, const char *method, json_object *parameters) {
    if (!json_object_is_type(parameters, json_type_object)) return;
    chb_json_add_text(parameters, "scene", "scenes/main.json");
    json_object *opened = call(arena, "scene.open", parameters);
    json_object_object_add(parameters, "revision",
                           json_object_get(chb_json_get(chb_json_get(opened, "result"), "revision")));
    json_object_put(opened);
    json_object_put(call(arena, method, parameters));
}

static bool is_harmless(const char *method) {
    static const char *const starts[] = {"entity.",    "field.",     "part.attach", "part.detach", "orphan.",
                                         "scene.undo", "scene.redo", "hierarchy.",  "view.",       "file.read"};
    for (size_t i = 0; method && i < CHB_COUNT(starts); i++)
        if (!strncmp(method, starts[i], strlen(starts[i]))) return !strpbrk(method, "\"\\");
    return false;
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)diagnostics;
    json_object *calls = json_tokener_parse(input.data), *nothing = json_object_new_object();
    for (uint32_t i = 0; i < chb_json_length(calls); i++) {
        json_object *each = json_object_array_get_idx(calls, i);
        const char *method =
            chb_json_length(each) == 2 ? json_object_get_string(json_object_array_get_idx(each, 0)) : NULL;
        if (is_harmless(method)) call_on_scene(arena, method, json_object_array_get_idx(each, 1));
    }
    if (calls) call_on_scene(arena, "scene.revert", nothing);
    json_object_put(calls);
    json_object_put(nothing);
}
