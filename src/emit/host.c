/* Translated code reaches a module that has headers by the names in them. For one that has none, it gets a struct
 * with each type's layout, and a stand-in for each function, which the engine links by name. */
#include "emit/host.h"

#include "core/engine_state.h"
#include "emit/descriptors.h"
#include "emit/names.h"
#include "emit/spelling.h"

#include <stdlib.h>
#include <string.h>

#define STAND_IN "chb_import_"

struct emit_host {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    chb_text includes, declarations, imports;
    LIST(const chb_function *) stand_ins; /* by the number of the import; null where there is none */
    chb_map named;                        /* functions that have a stand-in, and types that have a struct */
    chb_map unseen;                       /* the types that no header declares */
};

static void add_import(emit_host *self, const char *kind, const chb_module *module, const char *name, bool is_member,
                       uint32_t fingerprint) {
    chb_text_format(&self->imports, "    {CHB_IMPORT_%s, %s, %s, %s, 0x%08xu},\n", kind,
                    emit_quoted(self->arena, module->name), emit_quoted(self->arena, name ? name : ""),
                    is_member ? "true" : "false", fingerprint);
    APPEND(self->arena, self->stand_ins, NULL);
}

static void add_function(emit_host *self, const chb_module *module, const chb_function *function, bool is_member) {
    if (!function || chb_map_get_pointer(&self->named, function)) return;
    const uint32_t number = self->stand_ins.count;
    add_import(self, "FUNCTION", module, function->name, is_member, chb_function_fingerprint(function));
    chb_map_set_pointer(self->arena, &self->named, function, function);
    if (module->header_count && function->symbol && *function->symbol) return;
    chb_function *renamed = (chb_function *)function;
    if (!module->header_count) renamed->c_name = NULL;
    renamed->symbol = chb_arena_format(self->arena, STAND_IN "%u_%s", number,
                                       emit_words(self->arena, function->name ? function->name : "hook"));
    self->stand_ins.items[number] = function;
}

static void declare_type(emit_host *self, const chb_type *type) {
    if (!type->symbol || !*type->symbol)
        chb_diagnose_error(self->diagnostics, (chb_location){0},
                           "translated code cannot name the type '%s', whose descriptor has no symbol", type->name);
    else if (!strpbrk(type->symbol, "[."))
        chb_text_format(&self->declarations, "extern const chb_type %s;\n", type->symbol);
}

static void add_type(emit_host *self, const chb_module *module, const chb_type *type) {
    add_import(self, "TYPE", module, type->name, false, chb_type_fingerprint(module, type));
    for (uint32_t i = 0; i < chb_type_linked_count(type); i++)
        add_function(self, module, chb_type_linked_function(type, i), true);
    declare_type(self, type);
    if (type->resolve) declare_type(self, type->resolve->result.type);
    if (module->header_count) return;
    chb_map_set_pointer(self->arena, &self->unseen, type, type);
    if (!type->resolve) return;
    const chb_type *target = type->resolve->result.type;
    chb_map_set_pointer(self->arena, &self->unseen, target, type);
    if (target->symbol) chb_text_format(&self->declarations, "extern const chb_type %s;\n", target->symbol);
}

static int compare_offsets(const void *a, const void *b) {
    const uint32_t first = (*(const chb_field *const *)a)->offset, second = (*(const chb_field *const *)b)->offset;
    return (first > second) - (first < second);
}

static void add_gap(chb_text *out, uint32_t from, uint32_t to) {
    if (to > from) chb_text_format(out, "unsigned char chb_bytes_at_%u[%u];\n    ", from, to - from);
}

static void add_members(emit_host *self, const chb_type *type, chb_text *out) {
    chb_field **fields = NEW_ARRAY(self->arena, chb_field *, type->field_count + 1);
    for (uint32_t i = 0; i < type->field_count; i++) fields[i] = (chb_field *)&type->fields[i];
    qsort(fields, type->field_count, sizeof(chb_field *), compare_offsets);
    uint32_t end = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        chb_field *field = fields[i];
        if (i && field->offset == fields[i - 1]->offset && field->type == fields[i - 1]->type) {
            field->c_name = fields[i - 1]->c_name;
            continue;
        }
        if (field->offset < end || field->offset % chb_type_stored_alignment(field->type))
            chb_diagnose_error(self->diagnostics, (chb_location){0},
                               "the field '%s' of '%s' is packed or overlaps another, so its module needs headers",
                               field->name, type->name);
        field->c_name = chb_arena_format(self->arena, "%s_at_%u", emit_words(self->arena, field->name), field->offset);
        add_gap(out, end, field->offset);
        chb_text_format(out, "%s;\n    ", emit_declaration(self->arena, emit_c_type(field->type), field->c_name));
        end = field->offset + chb_type_stored_size(field->type);
    }
    add_gap(out, end, type->size);
}

static void add_struct(emit_host *self, const chb_type *type) {
    if (!chb_map_get_pointer(&self->unseen, type) || chb_map_get_pointer(&self->named, type)) return;
    chb_map_set_pointer(self->arena, &self->named, type, type);
    if (type->resolve) add_struct(self, type->resolve->result.type);
    if (type->kind == CHB_KIND_ENUM) ((chb_type *)type)->c_name = "int32_t";
    if (type->kind == CHB_KIND_INTERFACE) ((chb_type *)type)->c_name = NULL;
    if ((type->kind != CHB_KIND_VALUE && type->kind != CHB_KIND_CLASS) || !type->size || !type->symbol) return;
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].type->kind == CHB_KIND_VALUE) add_struct(self, type->fields[i].type);
    const char *name = chb_arena_format(self->arena, "chb_layout_%s", emit_words(self->arena, type->symbol));
    ((chb_type *)type)->c_name = name;
    chb_text *out = &self->declarations;
    chb_text_format(out, "\ntypedef struct %s {\n    _Alignas(%u) ", name, type->alignment);
    add_members(self, type, out);
    out->size -= 4;
    chb_text_format(out, "} %s;\n_Static_assert(sizeof(%s) == %u, \"the registry dump is of another target\");\n", name,
                    name, type->size);
    if (type->kind != CHB_KIND_VALUE || !type->release) return;
    chb_text_format(out, "#define %s_retain(value) %s.retain(value)\n", name, type->symbol);
    chb_text_format(out, "#define %s_release(cx, value) %s.release(cx, value)\n", name, type->symbol);
}

emit_host *emit_host_prepare(chb_arena *arena, chb_module *const *modules, uint32_t module_count,
                             chb_diagnostics *diagnostics) {
    emit_host *self = NEW(arena, emit_host);
    *self = (emit_host){.arena = arena, .diagnostics = diagnostics};
    self->includes = self->declarations = self->imports = (chb_text){.arena = arena};
    chb_text_add(&self->includes, "#include <cherub/translated.h>\n");
    chb_text_add(&self->declarations, "\n");
    const uint32_t errors_before = diagnostics->error_count;
    for (uint32_t m = 0; m < module_count; m++) {
        chb_module *module = modules[m];
        for (uint32_t i = 0; i < module->type_count; i++) add_type(self, module, module->types[i]);
        for (uint32_t i = 0; i < module->function_count; i++) add_function(self, module, module->functions[i], false);
        for (uint32_t i = 0; i < module->global_count; i++)
            add_import(self, "GLOBAL", module, module->globals[i].name, false,
                       chb_global_fingerprint(&module->globals[i]));
        /* They must come before the stand-ins, and need not bear being included twice. */
        for (uint32_t i = 0; i < module->header_count; i++)
            chb_text_format(&self->includes, "#include %s\n", module->headers[i]);
        module->header_count = 0;
    }
    for (uint32_t m = 0; m < module_count; m++)
        for (uint32_t i = 0; i < modules[m]->type_count; i++) add_struct(self, modules[m]->types[i]);
    return diagnostics->error_count == errors_before ? self : NULL;
}

/* Of a stand-in's parameter, running code asks only how it is passed, and for an instance the template says that. */
static const char *template_address(void *user, const chb_type *type) {
    return chb_arena_format(user, "&%s", type->instance_of ? type->instance_of->symbol : "chb_object_type");
}

/* Only those that the code uses. */
static void add_stand_ins(emit_host *self, const char *code, chb_text *out) {
    const emit_printer printer = {.out = out, .is_static = true, .user = self->arena, .type_address = template_address};
    for (const char *use = code; (use = strstr(use, "&" STAND_IN)); use++) {
        const unsigned long number = strtoul(use + sizeof STAND_IN, NULL, 10);
        if (number >= self->stand_ins.count || !self->stand_ins.items[number]) continue;
        chb_function function = *self->stand_ins.items[number];
        self->stand_ins.items[number] = NULL;
        function.metadata = NULL;
        const emit_function_links links = {.invoke = function.invoke ? "chb_invoke_import" : NULL,
                                           .module = "&" EMIT_MODULE_SYMBOL,
                                           .code = chb_arena_format(self->arena, "&chb_imports[%lu]", number)};
        emit_function_descriptor(&printer, function.symbol, &function, links);
    }
}

const char *emit_host_scripts(emit_host *host, ir_module *module, const char *symbol, chb_text *out) {
    const chb_bytes code = emit_module(module, &(emit_options){.single_file_limit = UINT32_MAX}).items[0].text;
    chb_text_format(out, "%s%s\n#define " EMIT_MODULE_SYMBOL " %s\nextern const chb_module %s;\n\n",
                    host->includes.data, host->declarations.data, symbol, symbol);
    if (host->stand_ins.count)
        chb_text_format(out, "static const chb_import chb_imports[] = {\n%s};\n\n", host->imports.data);
    add_stand_ins(host, code.data, out);
    chb_text_add_bytes(out, code.data, code.size);
    return chb_arena_format(host->arena, ".load = chb_scripts_link, .module = &%s%s", symbol,
                            host->stand_ins.count ? ", .imports = chb_imports, .import_count = CHB_COUNT(chb_imports)"
                                                  : "");
}
