#include <cherub/translated.h>

void chb_record_failure(chb_context *cx, const chb_site *sites, uint32_t failure) {
    if (!cx->failed) chb_raise_fault(cx, (chb_fault)(failure % CHB_FAULT_LIMIT));
    chb_trace(cx, &sites[failure / CHB_FAULT_LIMIT]);
}
