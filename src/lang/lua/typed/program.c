/* The rounds of inference, and how the files are run. */
#include "lang/lua/typed/lowering.h"
#include "lang/lua/typed/typed.h"

/* Each round carries a type at least one step further, and real programs need about ten. */
enum { MOST_ROUNDS = 2000 };

enum { FILE_UNREAD, FILE_RUNNING, FILE_DONE };

typedef struct file_state {
    slot stage, result;
} file_state;

static closure *closure_of_file(inference *whole, const lua_file *file) {
    return typed_closure_of(whole, file, file->chunk->function, file->name);
}

static void run_file(lowering *l, const lua_file *file, file_state *state) {
    typed_store(l, NULL, &state->stage, typed_scalar(l, typed_whole(FILE_RUNNING)));
    const values results = typed_call_closure(l, closure_of_file(l->whole, file), (ir_operand){0},
                                              typed_one(l, typed_name(l, file->name)), false);
    const value *result = typed_at(l, results, 0);
    ir_block *done = typed_block(l), *is_nil = typed_if_kind(l, result, ~MAY(NIL));
    if (l->block) typed_store(l, NULL, &state->result, typed_narrow(l, result, ~MAY(NIL)));
    typed_jump(l, done);
    typed_open(l, is_nil);
    if (l->block) typed_store(l, NULL, &state->result, typed_of_kind(l, KIND_TRUE));
    typed_open(l, done);
    typed_store(l, NULL, &state->stage, typed_scalar(l, typed_whole(FILE_DONE)));
}

const value *typed_require(lowering *l, const lua_file *file) {
    file_state *state = NOTE(l, file, NULL, file_state);
    if (!state->stage.name) {
        state->stage = (slot){.name = "[stage]", .prefix = file->name, .type.kinds = MAY(INTEGER)};
        state->result = (slot){.name = "[result]", .prefix = file->name, .is_result = true};
    }
    const ir_operand stage = typed_load(l, NULL, &state->stage)->parts[PART_INTEGER];
    ir_block *has_run = typed_if(l, stage, IR_NOT_EQUAL, typed_whole(FILE_DONE));
    if (l->declared != l->whole->program->start)
        typed_raise_if(l, stage, IR_EQUAL, typed_whole(FILE_RUNNING),
                       chb_arena_format(l->arena, "'%s' requires itself", file->name));
    run_file(l, file, state);
    typed_open(l, has_run);
    return typed_load(l, NULL, &state->result);
}

static void lower_start(inference *whole) {
    const lua_program *program = whole->program;
    const lua_file *first = program->files.items[0];
    closure context = {.node = first->chunk->function,
                       .file = first,
                       .site = {"the start", first->chunk->path, 1, NULL},
                       .title = "the start",
                       .names = {"the start", "the start", "the start"},
                       .is_library = true};
    chb_arena scratch = {0};
    lowering l = typed_begin(whole, &scratch, &context, program->start);
    l.declared = program->start;
    FOR_EACH (i, program->files) {
        /* A stack passes over a site with no name. */
        const chb_site site = {"", program->files.items[i]->chunk->path, 1, NULL};
        l.site = chb_arena_copy(whole->is_final ? whole->module->arena : &scratch, &site, sizeof site);
        typed_require(&l, program->files.items[i]);
    }
    typed_return(&l, (values){0});
    typed_end(&l);
}

static void run_round(inference *whole) {
    whole->round++;
    whole->has_changed = false;
    lower_start(whole);
    for (uint32_t closures = 0, callbacks = 0;
         closures < whole->closures.count || callbacks < whole->callbacks.count;) {
        if (closures < whole->closures.count)
            typed_lower_closure(whole, whole->closures.items[closures++]);
        else
            typed_lower_callback(whole, whole->callbacks.items[callbacks++]);
        while (whole->pending.count) typed_lower_closure(whole, whole->pending.items[--whole->pending.count]);
    }
}

static const char *global_named_by(const lua_node *node) {
    if (node->kind == LUA_NODE_NAME) return node->variable ? NULL : node->text.data;
    const bool is_in_table = node->left->kind == LUA_NODE_NAME && !node->left->variable &&
                             typed_same(node->left->text.data, "_G") && node->right->kind == LUA_NODE_STRING;
    return is_in_table ? node->right->text.data : NULL;
}

/* A global that the program assigns hides the registry's, unless that is a variable. */
static void find_globals(inference *whole, const lua_node *node) {
    if (!node) return;
    FOR_EACH (i, node->targets) {
        const lua_node *target = node->targets.items[i];
        find_globals(whole, target);
        const char *name = global_named_by(target);
        if (!name || typed_same(name, "_ENV")) continue;
        const symbol *known = chb_map_get_text(&whole->symbols, name);
        const slot global = {.name = name, .prefix = "_G", .type.kinds = MAY(NIL)};
        if (!(known && typed_is_variable(known)) && !chb_map_get_text(&whole->globals, name))
            chb_map_set_text(whole->arena, &whole->globals, name, chb_arena_copy(whole->arena, &global, sizeof global));
    }
    FOR_EACH (i, node->values) find_globals(whole, node->values.items[i]);
    find_globals(whole, node->left);
    find_globals(whole, node->right);
    find_globals(whole, node->body);
}

static void declare_function(inference *whole, const lua_function *function) {
    closure *declared = typed_closure_of(whole, function->file, function->node, function->title);
    declared->declared = function;
    declared->runs_late = function->descriptor != NULL;
    if (function->owner && function->is_method && !typed_same(function->name, "new") && declared->parameters.count &&
        !function->descriptor)
        declared->parameters.items[0]->type = (inferred){.kinds = MAY(OBJECT), .object = function->owner->type};
}

static void survey(inference *whole) {
    typed_list_symbols(whole);
    FOR_EACH (i, whole->program->files) {
        const lua_file *file = whole->program->files.items[i];
        closure_of_file(whole, file);
        find_globals(whole, file->chunk->function);
        typed_find_places(whole, file);
    }
    FOR_EACH (i, whole->program->files) {
        const lua_file *file = whole->program->files.items[i];
        FOR_EACH (at, file->globals) declare_function(whole, file->globals.items[at]);
        for (uint32_t at = 0; file->class && at < file->class->functions.count; at++)
            declare_function(whole, file->class->functions.items[at]);
    }
    whole->last_serial = (slot){.name = CHB_LUA_LAST_SERIAL, .type.kinds = MAY(INTEGER), .is_set_late = true};
    whole->thrown = (slot){.name = "[error]", .type.kinds = MAY(ABSENT)};
    whole->thrown_level = (slot){.name = "[error level]", .type.kinds = MAY(INTEGER)};
}

bool lua_lower(lua_program *program, chb_diagnostics *diagnostics) {
    chb_arena arena = {0};
    inference whole = {.program = program,
                       .module = program->module,
                       .diagnostics = diagnostics,
                       .arena = &arena,
                       .observed = ir_find_observed(program->module, &arena)};
    survey(&whole);
    do {
        run_round(&whole);
        if (!whole.has_changed) typed_merge_kindred(&whole);
    } while (whole.has_changed && whole.round < MOST_ROUNDS);
    if (!whole.has_changed) {
        whole.is_final = true;
        run_round(&whole);
    }
    if (whole.has_changed && !whole.has_failed)
        whole.has_failed = !chb_diagnose_error(diagnostics, (chb_location){program->files.items[0]->chunk->path, 1, 1},
                                               "the types of this program do not settle; choose \"lua\": \"vm\"");
    typed_publish_directory(&whole);
    if (!whole.has_failed) ir_add_fields(whole.module, whole.added_fields, &arena);
    chb_arena_free(&arena);
    return !whole.has_failed;
}
