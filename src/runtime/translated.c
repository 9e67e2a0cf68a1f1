#include <cherub/translated.h>

void chb_record_failure(chb_context *cx, const chb_site *sites, uint32_t failure) {
    /* The failure may have ended a sweep whose turns were never counted. */
    cx->fuel = 0;
    if (!cx->failed) chb_raise_fault(cx, (chb_fault)(failure % CHB_FAULT_LIMIT));
    chb_trace(cx, &sites[failure / CHB_FAULT_LIMIT]);
}

void chb_invoke_in_module(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result) {
    const chb_module *outer_module = cx->module;
    struct chb_globals *outer_globals = cx->globals;
    cx->module = function->module;
    cx->globals = chb_module_globals(cx, function->module);
    cx->call_depth++;
    function->invoke(cx, function, arguments, result);
    cx->call_depth--;
    cx->module = outer_module;
    cx->globals = outer_globals;
}
