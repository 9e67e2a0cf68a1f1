/* A new class keeps all that its parent does. Only Behaviour does nothing, so only its children get an Update. */
#include "authoring/languages.h"

#include "lang/graph/files.h"
#include "lang/lua/provider.h"
#include "state/catalogue.h"

#include <cherub/world.h>

#include <string.h>

static bool is_c(const chb_type *type) { return type->provider && !strcmp(type->provider, "c"); }

static bool has_fixed_numbers(void) { return chb_vector_type == &chb_fixed3_type; }

static void add_file(const chb_class_draft *draft, chb_new_files *files, const char *ending, const char *text) {
    APPEND(draft->arena, *files, (chb_new_file){chb_arena_format(draft->arena, "%s%s", draft->stem, ending), text});
}

/* A comment for each event that the class must have before it can be attached. */
static void add_missing_events(const chb_class_draft *draft, chb_text *text, const char *before, const char *after) {
    for (uint32_t slot = 0; slot < draft->parent->vtable_count; slot++) {
        const chb_function *event = draft->parent->vtable[slot];
        if (event && event->flags & CHB_FUNCTION_ABSTRACT)
            chb_text_format(text, "%sTo implement: %s%s\n", before, chb_spell_function(draft->arena, event), after);
    }
}

static void write_angelscript(const chb_class_draft *draft, chb_new_files *files) {
    chb_text text = {.arena = draft->arena};
    chb_text_format(&text, "[Id(\"%s\")]\n%sclass %s : %s {\n", draft->id,
                    chb_class_missing_event(draft->parent) ? "abstract " : "", draft->name, draft->parent->name);
    if (draft->parent == &chb_behaviour_type)
        chb_text_format(&text, "    void Update(%s dt) {\n    }\n", has_fixed_numbers() ? "fixed" : "float");
    add_missing_events(draft, &text, "    // ", "");
    chb_text_add(&text, "}\n");
    add_file(draft, files, ".as", text.data);
}

static void write_lua(const chb_class_draft *draft, chb_new_files *files) {
    const char *name = draft->name, *parent = lua_dotted_name(draft->arena, draft->parent->name);
    chb_text text = {.arena = draft->arena};
    chb_text_format(&text, "---[Id(\"%s\")%s]\n---@class %s : %s\nlocal %s = %s:extend()\n\n", draft->id,
                    chb_class_missing_event(draft->parent) ? ", Abstract" : "", name, parent, name, parent);
    if (draft->parent == &chb_behaviour_type)
        chb_text_format(&text, "---@param dt %s\nfunction %s:Update(dt)\nend\n\n",
                        has_fixed_numbers() ? "fixed" : "number", name);
    add_missing_events(draft, &text, "-- ", "\n");
    chb_text_format(&text, "return %s\n", name);
    add_file(draft, files, ".lua", text.data);
}

static void write_graph(const chb_class_draft *draft, chb_new_files *files) {
    json_object *graph =
        graph_new_document(draft->name, draft->id, draft->parent, draft->parent == &chb_behaviour_type);
    chb_text text = {.arena = draft->arena};
    chb_json_format(graph, &text);
    json_object_put(graph);
    add_file(draft, files, GRAPH_ENDING, text.data);
}

static const char *c_obstacle(const chb_type *parent) {
    return is_c(parent) ? NULL : "is not written in C, and a class in C can extend only one that is";
}

static const char *c_header(const chb_class_draft *draft, const char *events) {
    chb_text text = {.arena = draft->arena};
    chb_text_add(&text, "#pragma once\n\n");
    if (draft->parent_file)
        chb_text_format(&text, "#include \"%s\"\n\n", draft->parent_file);
    else
        chb_text_add(&text, "#include <cherub/cherub.h>\n\n");
    chb_text_format(&text, "typedef struct CHB_CLASS(Blueprintable, Id = \"%s\") %s {\n    %s base;\n} %s;\n%s",
                    draft->id, draft->name, draft->parent->c_name, draft->name, events);
    add_missing_events(draft, &text, "\n/* ", " */");
    return text.data;
}

/* The source needs the header, and the header's event needs the source. So the event is declared last. */
static void write_c(const chb_class_draft *draft, chb_new_files *files) {
    chb_text source = {.arena = draft->arena};
    chb_text_format(&source, "#include \"%s.h\"\n", draft->name);
    add_file(draft, files, ".h", c_header(draft, ""));
    if (draft->parent != &chb_behaviour_type) {
        add_file(draft, files, ".c", source.data);
        return;
    }
    const char *update = chb_arena_format(draft->arena, "void %s_Update(%s *self, %s dt)", draft->name, draft->name,
                                          has_fixed_numbers() ? "chb_fixed" : "float");
    chb_text_format(&source, "\n%s {\n}\n", update);
    add_file(draft, files, ".c", source.data);
    add_file(draft, files, ".h",
             c_header(draft, chb_arena_format(draft->arena, "\nCHB_EVENT(Override) %s;\n", update)));
}

static const chb_language languages[] = {{"as", NULL, write_angelscript},
                                         {"c", c_obstacle, write_c},
                                         {"lua", NULL, write_lua},
                                         {"graph", NULL, write_graph}};

const chb_language *chb_language_at(uint32_t index) { return index < CHB_COUNT(languages) ? &languages[index] : NULL; }

const chb_language *chb_language_find(const char *name, chb_diagnostics *diagnostics) {
    for (size_t i = 0; i < CHB_COUNT(languages); i++)
        if (!name || !strcmp(name, languages[i].name)) return &languages[i];
    chb_arena arena = {0};
    chb_text known = {.arena = &arena};
    for (size_t i = 0; i < CHB_COUNT(languages); i++) chb_text_format(&known, "%s%s", i ? ", " : "", languages[i].name);
    chb_diagnose_error(diagnostics, (chb_location){0}, "this version of Cherub has no language '%s'; it has %s", name,
                       known.data);
    chb_arena_free(&arena);
    return NULL;
}

const char *chb_parent_obstacle(const chb_language *language, const chb_type *parent) {
    if (parent->kind != CHB_KIND_CLASS) return "is not a class";
    if (!(parent->flags & CHB_TYPE_FINAL)) return language->obstacle ? language->obstacle(parent) : NULL;
    if (chb_metadata_find_attribute(parent->metadata, "Sidecar"))
        return "is described by a sidecar, and is not annotated";
    return is_c(parent) ? "is not Blueprintable" : "is final";
}
