/* The step after the compiler: from its reply to IR. */
#include "lang/angelscript/program.h"
#include "lang/angelscript/unit.h"

ir_module *as_translate(const as_job *job, chb_bytes reply, chb_diagnostics *diagnostics) {
    as_program *program = as_read_reply(job, reply, diagnostics);
    bool succeeded = program && as_lower(program, diagnostics);
    as_report_warnings(job->unit);
    return succeeded ? program->module : NULL;
}
