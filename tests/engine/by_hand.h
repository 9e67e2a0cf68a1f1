/* The part of the test host that is registered by hand, with a header that translated scripts include. */
#ifndef BY_HAND_H
#define BY_HAND_H

#include <cherub/register.h>

int twice(int number);

CHB_MODULE(by_hand_module, "by_hand.h", function(twice, "Twice", int, int))

/* Nothing of this one is in a header. */
CHB_API const chb_module hidden_module;

#endif
