#include "class_literals.h"

#include "ir/ir.h"

#include <string.h>

static void note_literal(chb_arena *arena, const ir_instruction *call, cli_class_literals *literals) {
    if (call->op != IR_CALL || !call->site || !call->callee->c_name ||
        strcmp(call->callee->c_name, "chb_class_ref_named") != 0 || call->operands[0].kind != IR_TEXT)
        return;
    const size_t size = call->operands[0].text->size;
    APPEND(arena, *literals,
           (cli_class_literal){{chb_arena_text(arena, call->operands[0].text->data, size), size},
                               {chb_arena_format(arena, "%s", call->site->file), call->site->line, 1}});
}

/* Before the passes, which copy and remove calls. */
chb_program *cli_load_with_class_literals(const chb_program_desc *desc, chb_arena *arena,
                                          cli_class_literals *literals) {
    chb_program *program = chb_program_open(desc);
    if (program && chb_program_translate(program)) {
        FOR_EACH (i, program->ir->functions)
            IR_EACH_BLOCK (block, program->ir->functions.items[i])
                IR_EACH_INSTRUCTION (instruction, block) note_literal(arena, instruction, literals);
        if (chb_program_finish(program)) return program;
    }
    chb_program_destroy(program);
    return NULL;
}

void cli_check_class_literals(cli_class_literals literals, const chb_registry *registry, chb_diagnostics *diagnostics) {
    FOR_EACH (i, literals) {
        const chb_bytes name = literals.items[i].name;
        if (!chb_registry_resolve_type(registry, name.data, name.size))
            chb_diagnose_error(diagnostics, literals.items[i].location, "there is no class named '%s'", name.data);
    }
}
