#include "editor_link.h"

#include "editor/game.h"

#include <cherub/debugger.h>

#include <stdio.h>
#include <string.h>

/* A build without the editor has none of its functions to call. */
#ifdef CHERUB_EDITOR
#define WITH_GAME(link, call, otherwise) ((link)->game ? (call) : (otherwise))
#else
#define WITH_GAME(link, call, otherwise) ((void)(link), (void)sizeof((void)(call), 0), (otherwise))
#endif

bool cli_editor_open(cli_editor_link *self, cli_host *host, const cli_arguments *arguments) {
    const char *purpose = cli_value(arguments, "editor");
    *self = (cli_editor_link){.host = host};
#ifdef CHERUB_EDITOR
    if (purpose) self->game = chb_edited_game_open(arguments->operand, !strcmp(purpose, "call"));
#endif
    return !purpose || self->game ||
           chb_diagnose_error(&host->diagnostics, (chb_location){0}, "--editor is only for `cherub edit`");
}

void cli_editor_close(cli_editor_link *self) {
    WITH_GAME(self, chb_edited_game_close(self->game), (void)0);
    self->game = NULL;
}

static void tell(const cli_editor_link *self, const char *news) {
    WITH_GAME(self, chb_edited_game_tell(self->game, news), (void)0);
}

void cli_editor_offer_debugger(const cli_editor_link *self) {
    const uint16_t port = chb_debugger_port(self->host->engine);
    if (port) tell(self, chb_arena_format(&self->host->arena, "debugger %u", port));
}

bool cli_editor_load(const cli_editor_link *self, const chb_scene_data *scene) {
    return WITH_GAME(self, (chb_edited_game_load(self->game, self->host->context, scene), true), false);
}

bool cli_editor_answer(const cli_editor_link *self, int wait_ms) {
    return WITH_GAME(
        self, chb_edited_game_answer(self->game, self->host->registry, &self->host->program->config, wait_ms), true);
}

bool cli_editor_allows_frame(const cli_editor_link *self) {
    return WITH_GAME(self, chb_edited_game_allows_frame(self->game), true);
}
bool cli_editor_has_paused(const cli_editor_link *self) {
    return WITH_GAME(self, chb_edited_game_is_paused(self->game), false);
}

void cli_editor_tell_of_reload(const cli_editor_link *self, cli_reload_outcome outcome) {
    if (outcome != CLI_NO_RELOAD) tell(self, outcome == CLI_RELOADED ? "reloaded" : "reload failed");
}
