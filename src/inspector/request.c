#include "inspector/request.h"

#include "state/json_build.h"
#include "support/paths.h"

#include <string.h>

static void collect(void *user, const chb_diagnostic *diagnostic) {
    chb_request *self = user;
    if (diagnostic->severity != CHB_SEVERITY_ERROR) return;
    if (self->refusal.size) chb_text_add(&self->refusal, "\n");
    const chb_location *at = &diagnostic->location;
    if (at->file && at->line) chb_text_format(&self->refusal, "%s:%u: ", chb_path_name(at->file), at->line);
    chb_text_add(&self->refusal, diagnostic->message);
}

bool chb_request_open(chb_request *self, json_object *call) {
    *self = (chb_request){.call = call,
                          .result = json_object_new_object(),
                          .diagnostics = {.callback = collect, .user = self},
                          .refusal = {.arena = &self->arena},
                          .code = "refused",
                          .client = ""};
    if (json_object_is_type(call, json_type_object)) {
        self->method = chb_json_text(call, "method");
        self->params = chb_json_get(call, "params");
        if (chb_json_text(call, "client")) self->client = chb_json_text(call, "client");
    }
    return (self->method && json_object_is_type(self->params, json_type_object)) ||
           chb_request_refuse(self, "a request is JSON with a \"method\" and an object of \"params\"");
}

json_object *chb_request_close(chb_request *self) {
    json_object *reply = json_object_new_object();
    if (self->diagnostics.error_count) {
        json_object *error = chb_json_add(reply, "error", json_object_new_object());
        chb_json_add_text(error, "code", self->code);
        chb_json_add_text(error, "message", self->refusal.data);
    } else {
        chb_json_add(reply, "result", json_object_get(self->result));
    }
    json_object_put(self->result);
    json_object_put(self->call);
    chb_arena_free(&self->arena);
    return reply;
}

bool chb_request_refuse(chb_request *self, const char *format, ...) {
    chb_text message = {.arena = &self->arena};
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(&message, format, arguments);
    va_end(arguments);
    return chb_diagnose_error(&self->diagnostics, (chb_location){0}, "%s", message.data);
}

void chb_request_give(chb_request *self, json_object *result) {
    json_object_put(self->result);
    self->result = result;
}

const char *chb_request_text(chb_request *self, const char *key) {
    const char *text = chb_json_text(self->params, key);
    if (text && strlen(text) == (size_t)json_object_get_string_len(chb_json_get(self->params, key))) return text;
    chb_request_refuse(self, "the request needs text for \"%s\"", key);
    return NULL;
}

double chb_request_number(const chb_request *self, const char *key) {
    json_object *json = chb_json_get(self->params, key);
    return json_object_is_type(json, json_type_string) ? 0 : json_object_get_double(json);
}

uint32_t chb_request_count(const chb_request *self, const char *key, uint32_t most) {
    const double number = chb_request_number(self, key);
    return number >= most ? most : number > 0 ? (uint32_t)number : 0;
}

bool chb_request_flag(const chb_request *self, const char *key) {
    return json_object_get_boolean(chb_json_get(self->params, key));
}

bool chb_request_is(const chb_request *self, const char *method) { return !strcmp(self->method, method); }
