/* Finds each file's class, fields and functions, from the statements at its top level. */
#include "lang/lua/constants.h"
#include "lang/lua/provider.h"

#include <string.h>

typedef struct reader {
    lua_program *program;
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    lua_file *file;
} reader;

static bool is(const char *a, const char *b) { return a && strcmp(a, b) == 0; }

static bool has_tag(const lua_comment *comment, const char *tag) {
    const char *text = comment->text + strspn(comment->text, "- \t");
    return comment->text[0] == '-' && strncmp(text, tag, strlen(tag)) == 0;
}

static void declare_named_hints(lua_program *program, const lua_chunk *chunk) {
    const lua_comment *comments = chunk->comments.items;
    FOR_EACH (i, chunk->comments) {
        if (!has_tag(&comments[i], "@class") && !has_tag(&comments[i], "@alias")) continue;
        uint32_t end = i + 1;
        while (end < chunk->comments.count && comments[end].line == comments[end - 1].line + 1 &&
               !has_tag(&comments[end], "@class") && !has_tag(&comments[end], "@alias"))
            end++;
        const lua_annotations found = lua_read_annotations(program->arena, chunk->path, comments + i, end - i);
        if (found.class_name)
            chb_map_set_text(program->arena, &program->records, found.class_name,
                             chb_arena_copy(program->arena, &found, sizeof found));
        FOR_EACH (n, found.aliases)
            chb_map_set_text(program->arena, &program->aliases, found.aliases.items[n].name,
                             found.aliases.items[n].hint);
    }
}

lua_file *lua_find_file(const lua_program *program, const char *name) {
    char *dotted = chb_arena_text(program->arena, name, strlen(name));
    for (char *slash = dotted; (slash = strchr(slash, '/'));) *slash = '.';
    lua_file *file = chb_map_get_text(&program->files_by_name, dotted);
    if (file && is(file->name, dotted)) return file;
    const char *in_folder = chb_arena_format(program->arena, "%s.init", dotted);
    lua_file *first = chb_map_get_text(&program->files_by_name, in_folder);
    return first ? first : file;
}

/* The `Parent` of a statement whose one value is `Parent:extend()`, or null. */
static const lua_node *extended_by(const lua_node *statement) {
    const bool has_one_name = statement->variables.count + statement->targets.count == 1;
    const lua_node *value = has_one_name && statement->values.count == 1 ? statement->values.items[0] : NULL;
    return value && value->kind == LUA_NODE_METHOD_CALL && is(value->text.data, "extend") ? value->left : NULL;
}

static lua_file *required_by(const lua_program *program, const lua_node *call) {
    if (call->kind != LUA_NODE_CALL || !is(lua_global_path(program->arena, call->left), "require")) return NULL;
    const lua_node *name = call->values.count == 1 ? lua_fold(program->arena, call->values.items[0]) : call;
    return name->kind == LUA_NODE_STRING ? lua_find_file(program, name->text.data) : NULL;
}

static void find_class(reader *r);

/* Null if it is no class of the registry's, as when a file has a class library of its own. */
static const char *name_of_parent(const reader *r, const lua_node *parent) {
    parent = lua_fold(r->arena, parent);
    if (r->file->class && parent == r->file->class->variable->value) return r->file->class->name;
    lua_file *required = required_by(r->program, parent);
    if (!required) return lua_global_path(r->arena, parent);
    reader other = *r;
    other.file = required;
    find_class(&other);
    return required->class ? required->class->name : NULL;
}

static void add_class(reader *r, const lua_node *statement, const char *parent) {
    const lua_chunk *chunk = r->file->chunk;
    lua_class *class = r->file->class = NEW(r->arena, lua_class);
    *class = (lua_class){.parent_name = is(parent, "Object") ? NULL : parent,
                         .file = r->file,
                         .statement = statement,
                         .variable = statement->variables.items[0],
                         .annotations = lua_annotations_of(r->arena, chunk, statement)};
    const char *annotated = class->annotations.class_name;
    class->name = annotated && lua_is_name(annotated) ? annotated : class->variable->name;
    const lua_class *twin = chb_map_get_text(&r->program->classes_by_name, class->name);
    if (twin)
        chb_diagnose_error(r->diagnostics, lua_locate(chunk, statement), "the class %s is already declared at %s:%u",
                           class->name, twin->file->chunk->path, twin->statement->line);
    chb_map_set_text(r->arena, &r->program->classes_by_name, class->name, class);
    chb_map_set_text(r->arena, &r->program->records, class->name, NULL);
}

static void find_class(reader *r) {
    const lua_chunk *chunk = r->file->chunk;
    if (r->file->is_declared) return;
    r->file->is_declared = true;
    FOR_EACH (i, chunk->function->body->values) {
        const lua_node *statement = chunk->function->body->values.items[i], *extended = extended_by(statement);
        const char *parent = extended ? name_of_parent(r, extended) : NULL;
        if (!parent) continue;
        if (statement->kind != LUA_NODE_LOCAL)
            chb_diagnose_error(r->diagnostics, lua_locate(chunk, statement),
                               "write `local` before a class: every file can use it by its name all the same");
        else if (r->file->class)
            chb_diagnose_error(r->diagnostics, lua_locate(chunk, statement),
                               "a file holds one class, and this one has %s; move %s to a file of its own",
                               r->file->class->name, statement->variables.items[0]->name);
        else
            add_class(r, statement, parent);
    }
}

static lua_function *describe_function(const reader *r, const lua_node *statement, const char *name, lua_class *owner) {
    lua_function *function = NEW(r->arena, lua_function);
    const lua_node *node = statement->values.items[0];
    const bool is_method = owner && node->variables.count && is(node->variables.items[0]->name, "self");
    *function = (lua_function){
        .name = name,
        .title = owner ? chb_arena_format(r->arena, "%s%c%s", owner->name, is_method ? ':' : '.', name) : name,
        .file = r->file,
        .owner = owner,
        .statement = statement,
        .node = node,
        .annotations = lua_annotations_of(r->arena, r->file->chunk, statement),
        .is_method = is_method};
    return function;
}

static lua_field *field_named(const reader *r, const char *name, chb_location location) {
    lua_class *class = r->file->class;
    lua_field *field = chb_map_get_text(&class->fields_by_name, name);
    if (field) return field;
    field = NEW(r->arena, lua_field);
    *field = (lua_field){.name = name, .location = location, .is_private = name[0] == '_'};
    APPEND(r->arena, class->fields, field);
    chb_map_set_text(r->arena, &class->fields_by_name, name, field);
    return field;
}

static void describe_field(const reader *r, lua_field *field, lua_member_hint said) {
    if (said.hint) field->hint = field->annotated = said.hint;
    if (said.documentation) field->documentation = said.documentation;
    if (said.attributes && field->attributes)
        said.attributes = chb_arena_format(r->arena, "%s, %s", field->attributes, said.attributes);
    if (said.attributes) field->attributes = said.attributes;
    field->is_private |= said.is_private;
}

static void add_default(const reader *r, const lua_node *statement, const char *name) {
    const lua_chunk *chunk = r->file->chunk;
    lua_field *field = field_named(r, name, lua_locate(chunk, statement));
    if (field->statement) return;
    const lua_annotations said = lua_annotations_of(r->arena, chunk, statement);
    field->location = lua_locate(chunk, statement);
    field->statement = statement;
    field->value = statement->values.items[0];
    describe_field(r, field,
                   (lua_member_hint){.hint = said.types.count ? said.types.items[0].hint : NULL,
                                     .is_private = said.is_private,
                                     .documentation = said.documentation,
                                     .attributes = said.attributes});
}

/* Null unless the target is `Class.name`. */
static const char *member_name(const lua_class *class, const lua_node *target) {
    if (!class || target->kind != LUA_NODE_INDEX || target->right->kind != LUA_NODE_STRING) return NULL;
    const bool is_own = target->left->kind == LUA_NODE_NAME && target->left->variable == class->variable;
    return is_own && lua_is_name(target->right->text.data) ? target->right->text.data : NULL;
}

bool lua_only_declares(const lua_file *file, const lua_node *statement) {
    const bool defines = statement->kind == LUA_NODE_LOCAL || statement->kind == LUA_NODE_LOCAL_FUNCTION ||
                         statement->kind == LUA_NODE_ASSIGN;
    if (!defines || statement->values.count != 1) return false;
    if (statement->values.items[0]->kind == LUA_NODE_FUNCTION || (file->class && statement == file->class->statement))
        return true;
    const char *name = statement->targets.count ? member_name(file->class, statement->targets.items[0]) : NULL;
    const lua_field *field = name ? chb_map_get_text(&file->class->fields_by_name, name) : NULL;
    return field && field->statement == statement && field->descriptor;
}

static void read_assignment(const reader *r, const lua_node *statement) {
    lua_class *class = r->file->class;
    const lua_node *target = statement->targets.items[0];
    const char *member = member_name(class, target);
    if (statement->targets.count != 1 || statement->values.count != 1) {
        if (member)
            chb_diagnose_error(r->diagnostics, lua_locate(r->file->chunk, statement),
                               "give each field of %s a statement of its own", class->name);
    } else if (statement->values.items[0]->kind != LUA_NODE_FUNCTION) {
        if (member) add_default(r, statement, member);
    } else if (member) {
        lua_function *function = describe_function(r, statement, member, class);
        APPEND(r->arena, class->functions, function);
        chb_map_set_text(r->arena, &class->functions_by_name, member, function);
    } else if (target->kind == LUA_NODE_NAME && !target->variable) {
        lua_function *function = describe_function(r, statement, target->text.data, NULL);
        APPEND(r->arena, r->file->globals, function);
    }
}

static void refuse_local_test(const reader *r, const lua_node *statement) {
    if (is(lua_annotations_of(r->arena, r->file->chunk, statement).attributes, "Test"))
        chb_diagnose_error(r->diagnostics, lua_locate(r->file->chunk, statement),
                           "a [Test] must be a global function, so leave out `local`");
}

static void find_members(const reader *r) {
    const lua_class *class = r->file->class;
    for (uint32_t i = 0; class && i < class->annotations.fields.count; i++) {
        const lua_member_hint said = class->annotations.fields.items[i];
        if (lua_is_name(said.name) && !is(said.name, "super"))
            describe_field(r, field_named(r, said.name, said.location), said);
    }
    const lua_nodes statements = r->file->chunk->function->body->values;
    FOR_EACH (i, statements) {
        if (statements.items[i]->kind == LUA_NODE_ASSIGN) read_assignment(r, statements.items[i]);
        if (statements.items[i]->kind == LUA_NODE_LOCAL_FUNCTION) refuse_local_test(r, statements.items[i]);
    }
}

/* A file is also known by the last part of its name, unless another has that too. */
static void name_files(lua_program *program) {
    chb_map seen = {0};
    FOR_EACH (i, program->files) {
        const char *last = strrchr(program->files.items[i]->name, '.');
        if (!last) continue;
        const bool is_shared = chb_map_get_text(&seen, last + 1);
        chb_map_set_text(program->arena, &program->files_by_name, last + 1, is_shared ? NULL : program->files.items[i]);
        chb_map_set_text(program->arena, &seen, last + 1, last);
    }
    FOR_EACH (i, program->files)
        chb_map_set_text(program->arena, &program->files_by_name, program->files.items[i]->name,
                         program->files.items[i]);
}

static void add_file(lua_program *program, const lua_source *source, chb_diagnostics *diagnostics) {
    const lua_chunk *chunk = lua_parse(program->arena, source->path, source->content, diagnostics);
    if (!chunk) return;
    declare_named_hints(program, chunk);
    if (chunk->comments.count && has_tag(chunk->comments.items, "@meta")) return;
    lua_file *file = NEW(program->arena, lua_file);
    *file = (lua_file){.name = source->name, .chunk = chunk};
    APPEND(program->arena, program->files, file);
}

lua_program *lua_declare(chb_arena *arena, const lua_source *sources, uint32_t count, chb_diagnostics *diagnostics) {
    const uint32_t errors_before = diagnostics->error_count;
    lua_program *program = NEW(arena, lua_program);
    program->arena = arena;
    for (uint32_t i = 0; i < count; i++) add_file(program, &sources[i], diagnostics);
    name_files(program);
    FOR_EACH (i, program->files) {
        reader r = {program, arena, diagnostics, program->files.items[i]};
        find_class(&r);
        find_members(&r);
        if (r.file->class) lua_pass_receivers(arena, r.file->class);
    }
    return diagnostics->error_count == errors_before ? program : NULL;
}
