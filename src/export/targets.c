/* The targets, and what each cannot do. */
#include "export/export.h"

#include <cherub/vector.h>

#include <string.h>

#define MIPS \
    .libraries = "", .parser_flags = "-target mipsel-unknown-elf -ffreestanding -nostdlibinc", .lacks_float = true

static const export_target targets[] = {
    {.name = "host", .folders = "common hosted host", .shows_images = true, .has_player = true},
    {.name = "wasm",
     .folders = "common hosted wasm",
     .libraries = "m c",
     .parser_flags = "-target wasm32-wasi -ffreestanding",
     .shows_images = true},
    {.name = "mips1", .folders = "common mips mips1", MIPS},
    {.name = "psx", .folders = "common mips psx", MIPS, .shows_images = true},
};

const export_target *export_target_at(uint32_t index) { return index < CHB_COUNT(targets) ? &targets[index] : NULL; }

const export_target *export_find_target(const char *name, chb_diagnostics *diagnostics) {
    for (size_t i = 0; i < CHB_COUNT(targets); i++)
        if (!strcmp(targets[i].name, name)) return &targets[i];
    chb_arena arena = {0};
    chb_text known = {.arena = &arena};
    for (size_t i = 0; i < CHB_COUNT(targets); i++) chb_text_format(&known, "%s%s", i ? ", " : "", targets[i].name);
    chb_diagnose_error(diagnostics, (chb_location){0}, "there is no target '%s'; the targets are: %s", name,
                       known.data);
    chb_arena_free(&arena);
    return NULL;
}

bool export_check_libraries(const export_target *target, const chb_config *config, chb_arena *arena,
                            chb_diagnostics *diagnostics) {
    if (!target->libraries) return true;
    chb_names present = {0};
    chb_names_add_words(arena, &present, target->libraries);
    bool ok = true;
    FOR_EACH (i, config->bind) {
        const chb_bind_entry *entry = &config->bind.items[i];
        FOR_EACH (j, entry->link) {
            bool is_present = false;
            FOR_EACH (k, present) is_present |= !strcmp(present.items[k], entry->link.items[j]);
            if (!is_present)
                ok = chb_diagnose_error(diagnostics, entry->location,
                                        "the target %s lacks the library '%s'; put its sources in scripts/ instead",
                                        target->name, entry->link.items[j]);
        }
    }
    return ok;
}

bool export_check_lua(const export_target *target, chb_program *program, chb_diagnostics *diagnostics) {
    const char *file = target->libraries ? chb_program_lua_on_vm(program) : NULL;
    return !file ||
           chb_diagnose_error(
               diagnostics, (chb_location){file, 1, 1},
               "the target %s cannot link the Lua VM; choose \"lua\": \"native\" in cherub.json, or the target host",
               target->name);
}

static const chb_type *as_real(const chb_type *type) {
    if (!type) return NULL;
    const bool is_real = type->kind == CHB_KIND_FLOAT || type->kind == CHB_KIND_DOUBLE || type == &chb_vec2_type ||
                         type == &chb_vec3_type;
    return is_real ? type : as_real(type->element);
}

static const chb_type *real_type_in(const ir_instruction *instruction) {
    const ir_operand *result = &instruction->result;
    /* Whoever reads a constant has its value already. */
    if (instruction->op == IR_MOVE && instruction->operands->kind == IR_NUMBER && result->kind == IR_GLOBAL &&
        result->path->field->flags & (CHB_CONST | CHB_READ_ONLY))
        return NULL;
    const chb_type *found = as_real(instruction->type);
    if (!found && result->kind) found = as_real(result->type);
    /* Assert::Near reads a constant tolerance by its bits. */
    const bool takes_constant =
        ir_is_call(instruction) && instruction->callee->name && !strcmp(instruction->callee->name, "Assert::Near");
    for (uint32_t i = 0; !found && i < instruction->operand_count; i++)
        if (!takes_constant || instruction->operands[i].kind != IR_NUMBER)
            found = as_real(instruction->operands[i].type);
    if (!found && ir_is_call(instruction)) found = as_real(instruction->callee->result.type);
    return found;
}

static void report_real(export_output *output, const export_target *target, const chb_site *site, const chb_type *type,
                        chb_map *reported) {
    const chb_location location = {site ? site->file : NULL, site ? site->line : 0, 1};
    const char *key = chb_arena_format(output->arena, "%u %s", location.line, location.file ? location.file : "");
    if (chb_map_get_text(reported, key)) return;
    chb_map_set_text(output->arena, reported, key, key);
    chb_diagnose_error(output->diagnostics, location,
                       "the target %s has no floating point, and this line needs a '%s'; use '%s'", target->name,
                       type->name,
                       type == &chb_vec2_type   ? "fixed2"
                       : type == &chb_vec3_type ? "fixed3"
                                                : "fixed");
}

bool export_check_floats(export_output *output, const export_game *game) {
    if (!game->target->lacks_float) return true;
    const ir_module *module = game->program->ir;
    chb_map reported = {0};
    FOR_EACH (i, module->functions) {
        const ir_function *function = module->functions.items[i];
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (instruction, block) {
                const chb_type *type = real_type_in(instruction);
                if (type)
                    report_real(output, game->target, instruction->site ? instruction->site : function->site, type,
                                &reported);
            }
    }
    if (game->program->config.has_fixed_numbers) return !reported.count;
    return chb_diagnose_error(output->diagnostics, (chb_location){.file = "cherub.json"},
                              "the target %s has no floating point, so it needs \"numbers\": \"fixed\"",
                              game->target->name);
}
