/* The step after the compiler: from its reply to IR. */
#include "lang/angelscript/program.h"
#include "lang/angelscript/unit.h"

ir_module *as_translate(const as_job *job, chb_bytes reply, chb_diagnostics *diagnostics) {
    chb_arena code = {0};
    as_program *program = as_read_reply(job, reply, &code, diagnostics);
    if (program) {
        program->module->is_marked = job->unit->options.marks_statements;
        program->module->folder = job->unit->options.folder;
    }
    bool succeeded = program && as_lower(program, diagnostics);
    chb_arena_free(&code);
    as_report_warnings(job->unit);
    return succeeded ? program->module : NULL;
}

const chb_module *as_declare(const as_job *job, chb_bytes reply, chb_diagnostics *diagnostics) {
    job->unit->only_declares = true;
    chb_arena code = {0};
    const as_program *program = as_read_reply(job, reply, &code, diagnostics);
    chb_arena_free(&code);
    return program ? program->module->descriptor : NULL;
}
