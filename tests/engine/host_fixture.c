#include "host_fixture.h"

#include <stdio.h>
#include <stdlib.h>

int32_t Actor_Power(Actor *self) { return self->level; }

int32_t Reenter(chb_context *cx, int32_t depth) {
    chb_value result;
    if (try_call(chb_engine_user(cx->engine), "Nest", CHB_VALUES(chb_int_value(depth)), &result) != CHB_OK) return 100;
    return (int32_t)result.as.integer;
}

void DestroyCurrent(chb_context *cx) {
    chb_instance_destroy(cx->engine, ((host *)chb_engine_user(cx->engine))->current);
}

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    host *self = user;
    if (new_size && self->allocations_left == 0) return NULL;
    if (new_size && self->allocations_left > 0) self->allocations_left--;
    self->bytes += new_size - old_size;
    if (self->bytes > self->peak_bytes) self->peak_bytes = self->bytes;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void diagnose(void *user, const chb_diagnostic *diagnostic) {
    host *self = user;
    self->diagnostic_count++;
    self->line = diagnostic->location.line;
    snprintf(self->file, sizeof self->file, "%s", diagnostic->location.file ? diagnostic->location.file : "");
    snprintf(self->said, sizeof self->said, "%s", diagnostic->message);
}

static void print(void *user, const char *text, size_t size) {
    host *self = user;
    const size_t used = strlen(self->printed);
    snprintf(self->printed + used, sizeof self->printed - used, "%.*s", (int)size, text);
}

chb_engine_desc host_describe(host *self) {
    static const chb_module *const modules[] = {&by_hand_module, &hidden_module};
    *self = (host){.allocations_left = -1};
    return (chb_engine_desc){.user = self,
                             .modules = modules,
                             .module_count = CHB_COUNT(modules),
                             .diagnose = diagnose,
                             .print = print,
                             .reallocate = reallocate,
                             .unpooled = true};
}

chb_status host_start(host *self, chb_engine_desc desc) {
    self->engine = chb_engine_create(&desc);
    return self->engine ? chb_engine_load(self->engine, &game_scripts) : CHB_ERROR_MEMORY;
}

int host_set_up(void **state) {
    host *self = *state = malloc(sizeof *self);
    if (host_start(self, host_describe(self)) != CHB_OK) fail_msg("%s:%u: %s", self->file, self->line, self->said);
    return 0;
}

int host_tear_down(void **state) {
    host *self = *state;
    chb_engine_destroy(self->engine);
    const size_t left = self->bytes;
    free(self);
    return left != 0;
}

chb_instance create(host *self, const char *class_name) {
    chb_instance made;
    assert_ok(chb_instance_create(self->engine, &(chb_instance_desc){.class_name = class_name}, &made));
    return made;
}

static chb_callable resolve(host *self, chb_callable_desc desc) {
    chb_callable callable;
    if (chb_engine_resolve(self->engine, &desc, &callable) != CHB_OK) fail_msg("%s", self->said);
    return callable;
}

chb_callable function(host *self, const char *declaration) {
    return resolve(self, (chb_callable_desc){.function = declaration});
}

chb_callable method(host *self, const char *declaration) {
    return resolve(self, (chb_callable_desc){.method = declaration});
}

chb_status try_call(host *self, const char *name, const chb_value *arguments, uint32_t count, chb_value *result) {
    chb_callable callable;
    const chb_status status = chb_engine_resolve(self->engine, &(chb_callable_desc){.function = name}, &callable);
    return status ? status : chb_engine_call(self->engine, callable, chb_no_instance(), arguments, count, result);
}

chb_value call(host *self, const char *name, const chb_value *arguments, uint32_t count) {
    chb_value result = {0};
    if (try_call(self, name, arguments, count, &result) != CHB_OK) fail_msg("%s", self->said);
    return result;
}

chb_value get(host *self, chb_instance instance, const char *path) {
    chb_value value;
    if (chb_instance_get(self->engine, instance, path, &value) != CHB_OK) fail_msg("%s", self->said);
    return value;
}

int32_t Actor_Echo(Actor *self) { return Actor_Power(self); }
