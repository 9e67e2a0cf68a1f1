#include <cherub/translated.h>

void chb_record_failure(chb_context *cx, const chb_site *sites, uint32_t failure) {
    /* The failure may have ended a sweep whose turns were never counted. */
    cx->fuel = 0;
    if (!cx->failed) chb_raise_fault(cx, (chb_fault)(failure % CHB_FAULT_LIMIT));
    chb_trace(cx, &sites[failure / CHB_FAULT_LIMIT]);
}
