/* `cherub-extract --bind`, which only `cherub` runs. Each of its options has one value:
 *   --out STEM          where to write STEM.c, STEM.h, STEM.skipped, STEM.symbols and STEM.d
 *   --name NAME         of a host's module, NAME_module; it also gets a registry dump, STEM.json
 *   --entry NAMESPACE   starts an entry; the namespace may be empty
 *   --header "LINE HEADER"   of that entry
 *   --config FILE       where the entries are written
 *   --hint "LINE TARGET TEXT"
 *   --taken NAME        a global name that another module has
 *   --missing SYMBOL    one that the linker did not find
 *   --flag OPTION       for the C parser */
#include "library.h"
#include "support/paths.h"

#include <stdlib.h>
#include <string.h>

typedef struct command {
    library_reader reader;
    const char *out, *config;
    bool has_dump;
} command;

static bool add_hint(command *self, const char *value) {
    chb_arena *arena = self->reader.unit->arena;
    char *target;
    const chb_location location = {self->config, (uint32_t)strtoul(value, &target, 10), 1};
    const char *text = *target ? strchr(++target, ' ') : NULL;
    if (!text) return false;
    APPEND(arena, self->reader.library->hints,
           (bind_hint){chb_arena_text(arena, target, (size_t)(text - target)), text + 1, location});
    return true;
}

static bool read_option(command *self, const char *option, const char *value) {
    library_reader *reader = &self->reader;
    extract_unit *unit = reader->unit;
    if (strcmp(option, "--out") == 0) {
        self->out = value;
    } else if (strcmp(option, "--name") == 0) {
        reader->library->name = value;
        self->has_dump = true;
    } else if (strcmp(option, "--config") == 0) {
        self->config = value;
    } else if (strcmp(option, "--entry") == 0) {
        const bind_entry entry = {.space = *value ? value : NULL};
        APPEND(unit->arena, reader->entries, chb_arena_copy(unit->arena, &entry, sizeof entry));
    } else if (strcmp(option, "--header") == 0 && reader->entries.count) {
        char *header;
        APPEND(unit->arena, unit->header_origins,
               (chb_location){self->config, (uint32_t)strtoul(value, &header, 10), 1});
        header += *header == ' ';
        APPEND(unit->arena, reader->entries.items[reader->entries.count - 1]->headers, header);
        APPEND(unit->arena, unit->headers, header);
    } else if (strcmp(option, "--taken") == 0) {
        APPEND(unit->arena, reader->library->taken, value);
    } else if (strcmp(option, "--missing") == 0) {
        chb_map_set_text(unit->arena, &reader->library->missing, value, value);
    } else if (strcmp(option, "--flag") == 0) {
        APPEND(unit->arena, unit->flags, value);
    } else {
        return strcmp(option, "--hint") == 0 && add_hint(self, value);
    }
    return true;
}

bool library_run(extract_unit *unit, char **arguments) {
    bind_library library = {.name = "chb_bindings"};
    command self = {.reader = {.unit = unit, .library = &library}};
    while (arguments[0] && arguments[1] && read_option(&self, arguments[0], arguments[1])) arguments += 2;
    if (*arguments || !self.out || !unit->headers.count)
        return chb_diagnose_error(unit->diagnostics, (chb_location){0}, "use `cherub bind` in place of --bind");
    APPEND(unit->arena, unit->flags, "-fretain-comments-from-system-headers");
    APPEND(unit->arena, unit->imports, "cherub/foreign.h");
    if (!extract_parse(unit)) return false;
    library.includes = unit->includes.data;
    library.stem = chb_path_name(self.out);
    library_find_own_files(&self.reader);
    library_read_declarations(&self.reader);
    bind_files files;
    if (!library_read_macros(&self.reader) || unit->diagnostics->error_count) return false;
    return bind_generate(unit->arena, &library, &files, unit->diagnostics) &&
           extract_write(unit, self.out, ".h", files.header) && extract_write(unit, self.out, ".c", files.source) &&
           extract_write(unit, self.out, ".skipped", files.skipped) &&
           extract_write(unit, self.out, ".symbols", files.symbols) && extract_write_dependencies(unit, self.out) &&
           (!self.has_dump ||
            extract_write_dump(unit, chb_arena_format(unit->arena, "%s.json", self.out), &files.module));
}
