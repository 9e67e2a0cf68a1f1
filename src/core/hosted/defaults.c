/* What an engine takes from the C library, where there is one. */
#include <cherub/context.h>
#include <cherub/engine.h>
#include <cherub/hosted.h>

chb_engine *chb_engine_create(const chb_engine_desc *desc) {
    chb_engine_desc whole = desc ? *desc : (chb_engine_desc){0};
    if (!whole.reallocate) whole.reallocate = chb_hosted_reallocate;
    if (!whole.print) whole.print = chb_hosted_print;
    if (!whole.report) whole.report = chb_hosted_report;
    if (!whole.clock) whole.clock = chb_hosted_clock;
    chb_engine *engine = chb_engine_create_freestanding(&whole);
    if (engine) chb_engine_context(engine)->host.counts_repeats = !whole.diagnose && whole.report == chb_hosted_report;
    return engine;
}
