#include "services.h"

static void report(void *has_failed, const char *text, size_t size) {
    *(bool *)has_failed = true;
    chb_hosted_report(NULL, text, size);
}

chb_context_desc chb_hosted_services(bool *has_failed, size_t stack_size) {
    return (chb_context_desc){.user = has_failed,
                              .reallocate = chb_hosted_reallocate,
                              .print = chb_hosted_print,
                              .report = report,
                              .clock = chb_hosted_clock,
                              .stack_size = stack_size,
                              .counts_repeats = true};
}
