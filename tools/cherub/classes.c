#include "authoring/languages.h"
#include "authoring/project.h"
#include "build/project_c.h"
#include "host.h"
#include "state/catalogue.h"
#include "state/json_build.h"

#include <cherub/object.h>
#include <cherub/scalar.h>
#include <cherub/standard.h>
#include <cherub/tasks.h>

#include <stdio.h>
#include <string.h>

enum { INDENT = 4, DEEPEST_INDENT = 10 * INDENT };

static void print_attribute(const chb_attribute *attribute) {
    printf(" [%s", attribute->name);
    for (uint32_t i = 0; i < attribute->argument_count; i++) {
        const chb_argument *argument = &attribute->arguments[i];
        const char *quote = argument->kind == CHB_ARGUMENT_STRING ? "\"" : "";
        printf("%s%s%s%s%s%s", i ? ", " : "(", argument->name ? argument->name : "", argument->name ? " = " : "", quote,
               argument->text, quote);
    }
    fputs(attribute->argument_count ? ")]" : "]", stdout);
}

/* Leaves out those that only tell the extractor what the line already shows. */
static void end_with_attributes(const chb_metadata *metadata) {
    static const char *const shown_otherwise[] = {"Name",       "Namespace", "Default",  "Defaults",
                                                  "Abstract",   "Final",     "Override", "Owned",
                                                  "NeverFails", "Contained", "Private",  "Protected"};
    for (uint32_t i = 0; metadata && i < metadata->attribute_count; i++) {
        size_t known = 0;
        while (known < CHB_COUNT(shown_otherwise) && strcmp(shown_otherwise[known], metadata->attributes[i].name))
            known++;
        if (known == CHB_COUNT(shown_otherwise)) print_attribute(&metadata->attributes[i]);
    }
    putchar('\n');
}

static void print_fields(cli_host *host, const chb_field *fields, uint32_t count, int indent) {
    for (uint32_t i = 0; i < count; i++) {
        const chb_field *field = &fields[i];
        const char *access = field->flags & CHB_PRIVATE ? "private " : field->flags & CHB_PROTECTED ? "protected " : "";
        printf("%*s%s%s %s", indent, "", access, chb_spell_type(&host->arena, field->type, field->flags), field->name);
        json_object *value;
        if (chb_field_default(host->registry, field, &value))
            printf(" = %s", json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
        json_object_put(value);
        end_with_attributes(field->metadata);
    }
}

static void print_functions(cli_host *host, const chb_function *const *functions, uint32_t count, int indent) {
    for (uint32_t i = 0; i < count; i++) {
        const chb_function *function = functions[i];
        const uint32_t flags = function->flags;
        const bool is_c_event =
            flags & CHB_FUNCTION_EVENT && function->owner->provider && !strcmp(function->owner->provider, "c");
        const char *access = flags & CHB_FUNCTION_PRIVATE     ? "private "
                             : flags & CHB_FUNCTION_PROTECTED ? "protected "
                                                              : "";
        printf("%*s%s%s%s%s%s%s", indent, "", access, is_c_event ? "event " : "",
               chb_spell_function(&host->arena, function), flags & CHB_FUNCTION_OVERRIDE ? " override" : "",
               flags & CHB_FUNCTION_FINAL ? " final" : "", flags & CHB_FUNCTION_ABSTRACT ? " abstract" : "");
        end_with_attributes(function->metadata);
    }
}

static bool has_parent(const chb_type *type) { return type->parent && type->parent != &chb_base_type; }

static void print_heading(const chb_type *type, int indent) {
    const bool is_class = type->kind == CHB_KIND_CLASS;
    printf("%*s%s%s%s %s", indent, "", is_class && chb_class_is_abstract(type) ? "abstract " : "",
           is_class && type->flags & CHB_TYPE_FINAL ? "final " : "", chb_spell_kind(type), type->name);
    if (has_parent(type)) printf(" : %s", type->parent->name);
    for (uint32_t i = 0; i < type->interface_count; i++)
        printf("%s%s", i || has_parent(type) ? ", " : " : ", type->interfaces[i].interface_type->name);
    const chb_location at = type->metadata ? type->metadata->location : (chb_location){0};
    if (type->provider && at.file) printf("  (%s, %s:%u)", type->provider, at.file, at.line);
    end_with_attributes(type->metadata);
}

static void print_family(cli_host *host, const chb_type *type, int indent) {
    const int inner = indent < DEEPEST_INDENT ? indent + INDENT : indent;
    print_heading(type, indent);
    for (uint32_t i = 0; i < type->enumerator_count; i++)
        printf("%*s%s = %d\n", inner, "", type->enumerators[i].name, type->enumerators[i].value);
    if (type->signature) print_functions(host, &type->signature, 1, inner);
    print_fields(host, type->fields, type->field_count, inner);
    print_functions(host, type->functions, type->function_count, inner);
    putchar('\n');
    const chb_type *child = chb_registry_first_child(host->registry, type);
    for (; child; child = chb_registry_next_sibling(host->registry, child)) print_family(host, child, inner);
}

static bool is_library(const chb_module *module) {
    return module == &chb_standard_module || module == &CHB_TASK_MODULE;
}

static void print_listing(cli_host *host) {
    const chb_program *program = host->program;
    for (uint32_t i = 0; i < program->module_count; i++) {
        const chb_module *module = program->modules[i];
        for (uint32_t j = 0; !is_library(module) && j < module->type_count; j++)
            if (!has_parent(module->types[j]) && !module->types[j]->instance_of)
                print_family(host, module->types[j], 0);
    }
    puts("globals");
    for (uint32_t i = 0; i < program->module_count; i++) {
        const chb_module *module = program->modules[i];
        if (is_library(module)) continue;
        print_fields(host, module->globals, module->global_count, INDENT);
        print_functions(host, module->functions, module->function_count, INDENT);
        for (uint32_t j = 0; j < module->alias_count; j++)
            printf("%*stypedef %s %s\n", INDENT, "", module->aliases[j].type->name, module->aliases[j].name);
    }
    chb_text skipped = {.arena = &host->arena};
    chb_bindings_list_skipped(&chb_program_project_c(host->program)->bindings, "    ", &skipped);
    if (skipped.size) printf("\nskipped\n%s", skipped.data);
}

static void add_skipped(cli_host *host, json_object *json) {
    const chb_bindings *bindings = &chb_program_project_c(host->program)->bindings;
    if (!bindings->entries.count) return;
    const chb_skipped_list skipped = chb_bindings_skipped(&host->arena, bindings);
    json_object *list = json_object_new_array();
    FOR_EACH (i, skipped) {
        json_object *item = json_object_new_object();
        chb_json_add_text(item, "name", skipped.items[i].name);
        chb_json_add_text(item, "reason", skipped.items[i].reason);
        chb_json_add_text(item, "file", skipped.items[i].location.file);
        chb_json_add_integer(item, "line", skipped.items[i].location.line);
        json_object_array_add(list, item);
    }
    json_object_object_add(json, "skipped", list);
}

typedef struct search {
    cli_host *host;
    const char *text;
    const chb_language *language; /* of a child that the classes must be able to have */
    LIST(const chb_type *) line;  /* from a root to the class that is being looked at */
    uint32_t printed_count;       /* of the line's */
} search;

static int indent_at(uint32_t depth) { return depth < DEEPEST_INDENT / INDENT ? (int)depth * INDENT : DEEPEST_INDENT; }

/* Each field and event, under the class that it comes from. */
static void print_inheritance(const search *self, const chb_type *type) {
    const int indent = indent_at(self->line.count);
    for (uint32_t i = self->line.count; i--;) {
        const chb_type *owner = self->line.items[i];
        LIST(const chb_function *) events = {0};
        for (uint32_t slot = 0; slot < type->vtable_count; slot++)
            if (type->vtable[slot] && type->vtable[slot]->owner == owner)
                APPEND(&self->host->arena, events, type->vtable[slot]);
        const bool is_inherited = owner != type && owner->field_count + events.count;
        if (is_inherited) printf("%*sfrom %s:\n", indent, "", owner->name);
        print_fields(self->host, owner->fields, owner->field_count, indent + is_inherited * INDENT);
        print_functions(self->host, events.items, events.count, indent + is_inherited * INDENT);
    }
    putchar('\n');
}

static void search_family(search *self, const chb_type *type) {
    APPEND(&self->host->arena, self->line, type);
    if ((!self->text || chb_class_matches(type, self->text)) &&
        !(self->language && chb_parent_obstacle(self->language, type))) {
        for (; self->printed_count < self->line.count; self->printed_count++)
            print_heading(self->line.items[self->printed_count], indent_at(self->printed_count));
        print_inheritance(self, type);
    }
    const chb_type *child = chb_registry_first_child(self->host->registry, type);
    for (; child; child = chb_registry_next_sibling(self->host->registry, child)) search_family(self, child);
    if (self->printed_count > --self->line.count) self->printed_count--;
}

static void print_search(cli_host *host, const char *text, const char *language) {
    search self = {.host = host, .text = text};
    if (language && !(self.language = chb_language_find(language, &host->diagnostics))) return;
    for (uint32_t i = 0; i < chb_registry_type_count(host->registry); i++) {
        const chb_type *type = chb_registry_type_at(host->registry, i);
        if (type->kind == CHB_KIND_CLASS && type->provider && !has_parent(type)) search_family(&self, type);
    }
}

static void print_json(cli_host *host) {
    json_object *json = chb_catalogue_json(host->registry, host->program->modules, host->program->module_count);
    add_skipped(host, json);
    chb_text text = {.arena = &host->arena};
    chb_json_format(json, &text);
    json_object_put(json);
    fwrite(text.data, 1, text.size, stdout);
}

static int classes(const cli_arguments *arguments) {
    cli_host host = {0};
    const chb_program_desc project = cli_describe_project(&host, arguments->operand, CHB_MODE_VM);
    chb_program *program = chb_program_open(&project);
    if (program) chb_program_translate(program);
    if (!cli_host_open(&host, program, arguments, false)) return cli_host_close(&host);
    const char *text = cli_value(arguments, "search"), *language = cli_value(arguments, "parents");
    if (!text && !language)
        (cli_value(arguments, "json") ? print_json : print_listing)(&host);
    else if (cli_value(arguments, "json"))
        chb_diagnose_error(&host.diagnostics, (chb_location){0}, "--json lists everything, and takes no search");
    else
        print_search(&host, text, language);
    return cli_host_close(&host);
}

const cli_command cli_classes = {
    .name = "classes",
    .operand = "PROJECT",
    .summary = "List the registry: each class under its parent, other types, and globals",
    .details = "It runs no script.",
    .options = {{"json", NULL, "write everything, the standard library too, as JSON", false},
                {"search", "TEXT",
                 "only classes with TEXT in their name, or a field's or event's, with all that they inherit", false},
                {"parents", "as|c", "likewise, only those that a new class in that language can extend", false}},
    .run = classes,
};
