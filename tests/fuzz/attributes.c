#include "fuzz.h"

#include "support/attributes.h"

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)diagnostics;
    chb_attribute_list list = {0};
    chb_attributes_parse(arena, input, &list);
    FOR_EACH (i, list) fuzz_require(*list.items[i].name, "an attribute has a name");
}
