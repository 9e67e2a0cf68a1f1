/* Writes each file's typed declarations as AngelScript, one to a line, by which lua_bind finds them again. */
#include "lang/lua/provider.h"
#include "lang/lua/shapes.h"
#include "support/attributes.h"

/* The parameters of the constructor that runs no `new`. No call of another can be taken for it. */
#define BLANK_PARAMETERS "(bool, uint8, bool)"
#define BLANK_ARGUMENTS "(false, 0, false)"

/* What a line declares gets these once it has been outlined, so that no text of the author's is compiled. */
typedef struct remarks {
    const char *documentation;
    chb_attribute_list attributes;
} remarks;

typedef struct writer {
    lua_generator *g;
    lua_file *file;
    chb_text text;
    LIST(as_line_origin) origins;
    LIST(remarks) remarks;
    LIST(const lua_field *) changed_fields; /* those of a parent that get another default */
    LIST(const char *) changes;
} writer;

static void end_line(writer *w, chb_location location, remarks said) {
    chb_text_add(&w->text, "\n");
    APPEND(w->g->arena, w->origins, (as_line_origin){location.line, location.column, .is_glue = true});
    APPEND(w->g->arena, w->remarks, said);
}

static remarks read_remarks(writer *w, chb_location location, const char *documentation, const char *attributes) {
    remarks said = {.documentation = documentation};
    const char *fault =
        attributes ? chb_attributes_parse(w->g->arena, (chb_bytes){attributes, strlen(attributes)}, &said.attributes)
                   : NULL;
    if (fault)
        lua_generator_error(w->g, location,
                            "the attributes above this cannot be read: %s; write one as ---[Range(0, 20)]", fault);
    return said;
}

static bool has_attribute(const remarks *said, const char *name) {
    return chb_attributes_find(said->attributes.items, said->attributes.count, name);
}

static bool is_editable(const lua_shape *shape) {
    return (shape->kind == LUA_SHAPE_ARRAY ? shape->element : shape)->kind < LUA_SHAPE_CLASS;
}

static const char *spell_default(writer *w, const lua_field *field, const lua_shape *shape) {
    if (!field->value || field->value->kind == LUA_NODE_NIL) return NULL;
    const char *value = shape ? lua_spell_default(w->g, field->value, shape) : NULL;
    if (!value)
        lua_generator_error(w->g, field->location,
                            "the default of '%s' must be a constant%s%s; give it any other value in Start or new",
                            field->name, shape ? " of the type " : "", shape ? shape->name : "");
    return value;
}

static void write_own_field(writer *w, const lua_field *field, const lua_shape *shape) {
    const char *value = spell_default(w, field, shape);
    remarks said = read_remarks(w, field->location, field->documentation, field->attributes);
    const bool is_decided = has_attribute(&said, "EditAnywhere") || has_attribute(&said, "Serialize") ||
                            has_attribute(&said, "ShowInInspector") || has_attribute(&said, "Transient");
    if (!is_decided && !field->is_private && is_editable(shape))
        APPEND(w->g->arena, said.attributes, (chb_attribute){.name = "EditAnywhere"});
    chb_text_format(&w->text, "%s %s%s%s;",
                    shape->kind >= LUA_SHAPE_ARRAY ? shape->name : lua_spell_shared(w->g, shape),
                    lua_spell_name(w->g, field->name), value ? " = " : "", value ? value : "");
    end_line(w, field->location, said);
}

static void write_field(writer *w, lua_field *field) {
    lua_generator *g = w->g;
    const lua_class *class = w->file->class;
    if (chb_map_get_text(&class->functions_by_name, field->name)) return;
    field->hint = field->annotated || !field->value ? field->annotated : lua_hint_of_default(g, field->value);
    if (field->inferred) field->hint = field->inferred;
    const lua_shape *shape = lua_shape_of_hint(g, field->hint), *inherited = NULL;
    if (lua_inherits_field(g, class, field->name, &inherited)) {
        if (field->attributes)
            lua_generator_error(g, field->location, "'%s' is inherited, so it keeps its attributes", field->name);
        const char *value = spell_default(w, field, inherited ? inherited : shape);
        if (!value) return;
        APPEND(g->arena, w->changed_fields, field);
        APPEND(g->arena, w->changes, chb_arena_format(g->arena, "%s = %s;", lua_spell_name(g, field->name), value));
    } else if (shape) {
        chb_map_set_pointer(g->arena, &g->field_shapes, field, shape);
        write_own_field(w, field, shape);
    } else if (field->attributes) {
        lua_generator_error(
            g, field->location,
            "'%s' has attributes, so it needs a type of the registry's: give it a constant default or a ---@type",
            field->name);
    }
}

static void write_function(writer *w, lua_function *function) {
    const chb_location location = lua_locate(w->file->chunk, function->statement);
    const lua_annotations *said = &function->annotations;
    const lua_signature *signature = lua_find_signature(w->g, function);
    if (!signature && said->attributes)
        lua_generator_error(w->g, location,
                            "%s has attributes, so it needs a ---@param for each parameter, and a ---@return for any "
                            "result, with types of the registry's",
                            function->title);
    if (!(function->is_typed = signature != NULL)) return;
    chb_map_set_pointer(w->g->arena, &w->g->signatures, function, signature);
    const remarks own = read_remarks(w, location, said->documentation, said->attributes);
    const char *result = signature->result;
    chb_text_format(&w->text, "%s %s%s%s { ", result, lua_spell_name(w->g, function->name), signature->parameters,
                    function->owner && has_attribute(&own, "Final") ? " final" : "");
    if (strchr(result, '&'))
        lua_generator_error(w->g, location, "%s returns a reference, so Lua cannot override it", function->name);
    if (!as_same_text(result, "void")) chb_text_format(&w->text, "%s result__; return result__; ", result);
    chb_text_add(&w->text, "}");
    end_line(w, location, own);
    w->origins.items[w->origins.count - 1].is_foreign = true;
}

static void write_constructor(writer *w, const char *heading, const char *ending) {
    const lua_class *class = w->file->class;
    const chb_location location = lua_locate(w->file->chunk, class->statement);
    const bool parent_has_new =
        class->parent && class->parent->constructor && as_same_text(class->parent->name, class->parent_name);
    chb_text_format(&w->text, "%s {%s", heading, parent_has_new ? " super" BLANK_ARGUMENTS ";" : "");
    end_line(w, location, (remarks){0});
    FOR_EACH (i, w->changes) {
        chb_text_add(&w->text, w->changes.items[i]);
        end_line(w, w->changed_fields.items[i]->location, (remarks){0});
    }
    chb_text_format(&w->text, "%s }", ending);
    end_line(w, location, (remarks){0});
}

static void write_constructors(writer *w) {
    chb_arena *arena = w->g->arena;
    const lua_class *class = w->file->class;
    const lua_function *new = class->constructor;
    const lua_signature *signature = chb_map_get_pointer(&w->g->signatures, new);
    write_constructor(w, chb_arena_format(arena, new ? "protected %s" BLANK_PARAMETERS : "%s()", class->name), "");
    if (signature)
        write_constructor(w, chb_arena_format(arena, "%s%s", class->name, signature->parameters),
                          chb_arena_format(arena, "%s::new(%s);", new->owner->name, signature->arguments));
}

static void write_class(writer *w, lua_class *class) {
    lua_generator *g = w->g;
    const chb_location location = lua_locate(w->file->chunk, class->statement);
    const remarks said = read_remarks(w, location, class->annotations.documentation, class->annotations.attributes);
    chb_text_format(&w->text, "%s%sclass %s", has_attribute(&said, "Abstract") ? "abstract " : "",
                    has_attribute(&said, "Final") ? "final " : "", class->name);
    const char *separator = class->parent_name ? ", " : " : ";
    if (class->parent_name) chb_text_format(&w->text, " : %s", lua_shape_named(g, class->parent_name)->name);
    FOR_EACH (i, class->annotations.interfaces) {
        const lua_shape *shape = lua_shape_of_hint(g, class->annotations.interfaces.items[i].hint);
        if (!shape || shape->kind != LUA_SHAPE_INTERFACE) continue;
        chb_text_format(&w->text, "%s%s", separator, shape->name);
        separator = ", ";
    }
    chb_text_add(&w->text, " {");
    end_line(w, location, said);
    FOR_EACH (i, class->fields) write_field(w, class->fields.items[i]);
    FOR_EACH (i, class->functions) write_function(w, class->functions.items[i]);
    write_constructors(w);
    chb_text_add(&w->text, "}");
    end_line(w, location, (remarks){0});
}

static void write_file(lua_generator *g, lua_file *file) {
    writer w = {g, file, .text.arena = g->arena};
    if (file->class) write_class(&w, file->class);
    FOR_EACH (i, file->globals) write_function(&w, file->globals.items[i]);
    end_line(&w, (chb_location){file->chunk->path, 1, 1}, (remarks){0});
    const as_generated generated = {
        file->chunk->path, "lua", {w.text.data, w.text.size}, w.origins.items, w.origins.count};
    const uint32_t first = g->unit->declarations.count;
    if (g->has_failed) return;
    g->has_failed = !as_add_generated(g->unit, chb_arena_copy(g->arena, &generated, sizeof generated));
    for (uint32_t i = first; i < g->unit->declarations.count; i++) {
        as_declaration *declaration = g->unit->declarations.items[i];
        const remarks *said = &w.remarks.items[declaration->name_token->line - 1];
        as_set_attributes(declaration, said->attributes.items, said->attributes.count);
        declaration->metadata.documentation = said->documentation;
    }
}

/* Finds the nearest ancestor that is written in Lua. */
static void check_ancestors(lua_generator *g, lua_class *class) {
    const chb_location location = lua_locate(class->file->chunk, class->statement);
    const lua_shape *shape = class->parent_name ? lua_shape_named(g, class->parent_name) : NULL;
    if (class->parent_name && (!shape || shape->kind != LUA_SHAPE_CLASS))
        lua_generator_error(g, location, "%s cannot extend %s, %s", class->name, class->parent_name,
                            shape ? "which is not a class" : "since there is no class of that name");
    class->parent = NULL;
    for (uint32_t count = 0; shape; shape = lua_parent_shape(g, shape), count++) {
        if (!class->parent) class->parent = shape->class;
        if (count < LUA_MAX_ANCESTORS) continue;
        lua_generator_error(g, location, "the ancestors of %s form a cycle, or are more than %d", class->name,
                            LUA_MAX_ANCESTORS);
        return;
    }
}

static void add_in_order(lua_program *program, chb_map *added, lua_file *file) {
    lua_class *class = file->class;
    if (chb_map_get_pointer(added, file)) return;
    chb_map_set_pointer(program->arena, added, file, file);
    if (class && class->parent) add_in_order(program, added, class->parent->file);
    APPEND(program->arena, program->files, file);
    if (!class) return;
    APPEND(program->arena, program->classes, class);
    class->constructor = chb_map_get_text(&class->functions_by_name, "new");
    if (lua_is_constructor(class->constructor)) return;
    class->constructor =
        class->parent && as_same_text(class->parent->name, class->parent_name) ? class->parent->constructor : NULL;
}

static void put_parents_first(lua_program *program) {
    const uint32_t count = program->files.count;
    lua_file **files = chb_arena_copy(program->arena, program->files.items, count * sizeof(lua_file *));
    chb_map added = {0};
    program->files.count = program->classes.count = 0;
    for (uint32_t i = 0; i < count; i++) add_in_order(program, &added, files[i]);
}

bool lua_generate(void *program, as_unit *unit) {
    lua_generator g = {program, unit, .arena = unit->arena};
    lua_collect_shapes(&g);
    FOR_EACH (i, g.program->files)
        if (g.program->files.items[i]->class) check_ancestors(&g, g.program->files.items[i]->class);
    if (g.has_failed || !g.program->files.count) return !g.has_failed;
    put_parents_first(g.program);
    lua_find_descendants(&g);
    FOR_EACH (i, g.program->classes) lua_find_fractions(&g, g.program->classes.items[i]);
    FOR_EACH (i, g.program->files) write_file(&g, g.program->files.items[i]);
    return !g.has_failed;
}
