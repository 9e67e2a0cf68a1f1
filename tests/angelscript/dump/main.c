/* as_dump [--ir | --finished] FILE.as: prints a script's bytecode with its names resolved, or its IR. */
#include "../compile.h"
#include "lang/angelscript/program.h"

#include <cherub/standard.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define NAME_OF(name, arguments) #name,
#define ARGUMENTS_OF(name, arguments) arguments,

static void print_type(as_type type) {
    printf("%s%s%s%s%s", type.is_list ? "list of " : "", type.is_const ? "const " : "", type.type->name,
           type.is_handle ? "@" : "", type.is_reference ? "&" : "");
}

static void print_callee(const as_callee *callee) {
    static const char *const kinds[] = {"",         "nothing ",    "zero ", "copy ",     "assign ",
                                        "destroy ", "memberwise ", "list ", "delegate ", "unbound "};
    static const char *const directions[] = {"", "in", "out", "inout"};
    printf("%s%s", kinds[callee->kind], callee->is_stub ? "stub " : "");
    print_type(callee->result);
    printf(" %s%s%s(%s", callee->owner ? callee->owner->name : "", callee->owner ? "::" : "", callee->name,
           callee->takes_type ? "type; " : "");
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        print_type(callee->parameters[i].type);
        printf("%s%s", directions[callee->parameters[i].direction], i + 1 < callee->parameter_count ? ", " : "");
    }
    printf(")");
    if (callee->function && callee->function->c_name) printf(" = %s", callee->function->c_name);
    if (callee->function && (callee->function->flags & CHB_FUNCTION_EVENT)) printf(" slot %u", callee->function->slot);
}

static void print_instruction(const as_instruction *in, uint32_t index) {
    static const char *const names[] = {AS_OPCODES(NAME_OF)};
    static const char *const arguments[] = {AS_OPCODES(ARGUMENTS_OF)};
    printf("%5u  line %-4u %-13s", index, in->site->line, names[in->op]);
    const int32_t words[] = {in->a, in->b, in->c};
    size_t word_count = strspn(arguments[in->op], "w");
    for (size_t i = 0; i < word_count; i++) printf(" %d", words[i]);
    bool is_resolved = in->type.type || in->callee || in->field || in->text;
    if (arguments[in->op][word_count] && (!is_resolved || in->type.is_list || in->op == AS_SetG4))
        printf(" #%" PRId64, in->value);
    if (in->op == AS_SetListSize) printf(" count %u", in->count);
    if (in->type.type) printf(" "), print_type(in->type);
    if (in->field) printf(" %s%s", in->field->owner ? "." : "", in->field->name);
    if (in->text) printf(" \"%s\"", in->text->data);
    if (in->callee) printf(" "), print_callee(in->callee);
    printf("\n");
}

static void print_function(const as_function *function) {
    printf("%s at %s:%u: ", function->site->function, function->site->file, function->site->line);
    print_callee(&function->signature);
    FOR_EACH (i, function->object_slots) {
        const as_object_slot *slot = &function->object_slots.items[i];
        printf("\n  slot %d%s: ", slot->slot, slot->is_on_heap ? ", heap" : "");
        print_type(slot->type);
    }
    FOR_EACH (i, function->variables) {
        const as_variable *variable = &function->variables.items[i];
        printf("\n  %s in %d, %u to %u: ", variable->name, variable->slot, variable->first, variable->end);
        print_type(variable->type);
    }
    FOR_EACH (i, function->tries)
        printf("\n  try %u, catch %u", function->tries.items[i].first, function->tries.items[i].handler);
    printf("\n");
    FOR_EACH (i, function->instructions) print_instruction(&function->instructions.items[i], i);
    printf("\n");
}

static bool print_ir(as_program *program, bool is_finished, chb_diagnostics *diagnostics) {
    if (!as_lower(program, diagnostics)) return false;
    ir_module *module = program->module;
    if (is_finished) ir_finish(module, &(ir_options){0});
    chb_text text = {.arena = module->arena};
    FOR_EACH (i, module->functions) ir_print(module->functions.items[i], &text);
    if (text.size) fputs(text.data, stdout);
    return true;
}

static bool has_option(int argc, char **argv, const char *option) {
    for (int i = 1; i < argc - 1; i++)
        if (strcmp(argv[i], option) == 0) return true;
    return false;
}

int main(int argc, char **argv) {
    if (argc < 2) return fputs("usage: as_dump [--ir | --finished] FILE.as\n", stderr), 2;
    const chb_module *const imports[] = {&chb_standard_module};
    const char *file = argv[argc - 1];
    as_options options = {.files = &file, .file_count = 1, .imports = imports, .import_count = 1};
    chb_arena arena = {0};
    chb_diagnostics diagnostics = {0};
    as_program *program = compile_program(&arena, &options, 60, &diagnostics);
    bool is_finished = has_option(argc, argv, "--finished"), succeeded = program;
    if (program && (is_finished || has_option(argc, argv, "--ir")))
        succeeded = print_ir(program, is_finished, &diagnostics);
    else if (program)
        FOR_EACH (i, program->functions) print_function(program->functions.items[i]);
    chb_arena_free(&arena);
    return succeeded ? 0 : 2;
}
