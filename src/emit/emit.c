/* Divides a module among C files.
 *
 * A large one gets, for each script file or run of its functions, a file of code and a file of descriptors and sites.
 * Where a run ends depends only on names, and outside #line only the second file holds line numbers. So an edit
 * changes the code of the one run that it is in, and of those that inlined from it. */
#include "emit/body.h"
#include "emit/dispatch.h"
#include "support/paths.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    DEFAULT_SINGLE_FILE_LIMIT = 12000,
    LONGEST_WHOLE_SCRIPT = 200, /* in functions */
    MEAN_RUN = 96,
    LONGEST_FILE_STEM = 80
};

typedef struct script {
    uint32_t function_count;
    emit_unit *code, *data; /* of its latest run */
} script;

typedef struct layout {
    emit_program *program;
    emit_unit *main;
    LIST(emit_unit *) units;
    emit_scope file_names;
    chb_map scripts; /* by path */
} layout;

static size_t instruction_count(const ir_module *module) {
    size_t count = 0;
    FOR_EACH (i, module->functions)
        IR_EACH_BLOCK (block, module->functions.items[i]) count += block->instructions.count;
    return count;
}

/* In lower case, for file systems that know no other. */
static emit_unit *add_unit(layout *self, const char *title, const char *subject) {
    chb_arena *arena = self->program->arena;
    size_t length = strlen(title);
    char *stem = emit_words(arena, title + (length > LONGEST_FILE_STEM ? length - LONGEST_FILE_STEM : 0));
    for (char *at = stem; *at; at++)
        if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
    const char *name = chb_arena_format(arena, "%s.c", emit_claim_name(&self->file_names, *stem ? stem : "script"));
    emit_unit *unit = emit_unit_create(self->program, name, subject);
    APPEND(arena, self->units, unit);
    return unit;
}

static const char *path_of(const ir_function *function) {
    return function->site && function->site->file && *function->site->file ? function->site->file : "generated";
}

static script *script_of(layout *self, const ir_function *function) {
    script *found = chb_map_get_text(&self->scripts, path_of(function));
    if (found) return found;
    found = NEW(self->program->arena, script);
    chb_map_set_text(self->program->arena, &self->scripts, path_of(function), found);
    return found;
}

static void begin_run(layout *self, script *source, const char *path, const char *first_function) {
    chb_arena *arena = self->program->arena;
    const char *title = chb_path_name(path);
    if (source->code) title = chb_arena_format(arena, "%s %s", title, first_function + strlen("script"));
    const char *share = source->function_count > LONGEST_WHOLE_SCRIPT ? "a part of " : "";
    source->code = add_unit(self, title, chb_arena_format(arena, "the code of %s%s", share, path));
    source->data = add_unit(self, chb_arena_format(arena, "%s data", title),
                            chb_arena_format(arena, "the descriptors of %s%s", share, path));
}

static void house_function(emit_unit *unit, const chb_function *function) {
    if (!function || function->symbol) return;
    emit_symbol *symbol = emit_function_symbol(unit->program, function);
    if (!symbol->data_home) symbol->data_home = unit;
}

/* An instance of a template has no home: with a copy in each file, the C compiler knows the size of its elements. */
static void house_type(emit_unit *unit, const chb_type *type) {
    if (!type || type->symbol || type->instance_of) return;
    emit_symbol *symbol = emit_type_symbol(unit->program, type);
    if (!symbol->data_home) symbol->data_home = unit;
}

static void house_body(layout *self, const ir_function *function) {
    script *source = script_of(self, function);
    emit_symbol *symbol = emit_function_symbol(self->program, function->descriptor);
    bool is_boundary = source->function_count > LONGEST_WHOLE_SCRIPT &&
                       XXH3_64bits(symbol->name, strlen(symbol->name)) % MEAN_RUN == 0;
    if (!source->code || is_boundary) begin_run(self, source, path_of(function), symbol->name);
    symbol->code_home = source->code;
    symbol->data_home = source->data;
    house_type(source->data, function->descriptor->owner);
}

static void split(layout *self) {
    emit_program *program = self->program;
    const ir_module *module = program->module;
    FOR_EACH (i, module->functions) script_of(self, module->functions.items[i])->function_count++;
    FOR_EACH (i, module->functions) house_body(self, module->functions.items[i]);
    FOR_EACH (i, module->types) {
        const chb_type *type = module->types.items[i];
        house_type(self->main, type);
        emit_unit *home = emit_type_symbol(program, type)->data_home;
        if (!home) continue;
        house_function(home, type->signature);
        for (uint32_t j = 0; j < type->function_count; j++) house_function(home, type->functions[j]);
        emit_use_type(home, type);
    }
    FOR_EACH (i, module->functions) {
        const ir_function *function = module->functions.items[i];
        const emit_symbol *symbol = emit_function_symbol(program, function->descriptor);
        emit_use_body(symbol->code_home, function);
        emit_use_function(symbol->data_home, function->descriptor);
        chb_arena_reset(&program->scratch);
    }
}

static int compare_functions(const void *a, const void *b) {
    ir_id first = (*(const ir_function *const *)a)->id, second = (*(const ir_function *const *)b)->id;
    return (first > second) - (first < second);
}

/* A body can ask for descriptors, and a descriptor for a body. */
static void fill(emit_unit *unit) {
    emit_define_pending(unit);
    FOR_EACH (i, unit->bodies) {
        emit_function(unit, unit->bodies.items[i]);
        emit_define_pending(unit);
    }
    if (unit->bodies.count) qsort(unit->bodies.items, unit->bodies.count, sizeof(ir_function *), compare_functions);
}

emit_files emit_module(ir_module *module, const emit_options *options) {
    uint32_t limit = options && options->single_file_limit ? options->single_file_limit : DEFAULT_SINGLE_FILE_LIMIT;
    emit_program program = {.module = module, .arena = module->arena, .is_split = instruction_count(module) > limit};
    program.observed = ir_find_observed(module, program.arena);
    emit_name_module(&program);
    emit_find_receivers(&program);

    layout self = {.program = &program, .file_names = {.arena = program.arena}};
    self.main = add_unit(&self, EMIT_MODULE_SYMBOL,
                         program.is_split ? "the list of what the scripts declare" : "all the scripts");
    if (program.is_split) split(&self);
    emit_define_module(self.main);
    if (options && options->add_data) emit_define_data(self.main, options);

    /* A file of code adds sites to its file of data, which comes after it. */
    emit_files files = {0};
    FOR_EACH (i, self.units) {
        fill(self.units.items[i]);
        APPEND(program.arena, files, emit_unit_file(self.units.items[i]));
    }
    if (program.is_split && module->descriptor->global_count)
        APPEND(program.arena, files, emit_globals_header(&program));
    chb_arena_free(&program.scratch);
    return files;
}
