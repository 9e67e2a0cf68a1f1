/* Input: named controls that the host sets and scripts read. An action, such as "fire", is zero or one. An axis, such
 * as "horizontal", is from -1 to 1, and counts as held while it is not zero. A name that the host never set is at rest.
 */
#ifndef CHERUB_INPUT_H
#define CHERUB_INPUT_H

#include <cherub/world.h>

CHB_FUNCTION(Addition, Namespace = "Input", Name = "Held", Pure, NeverFails)
CHB_API bool chb_input_is_held(chb_context *cx, const chb_string *action);
/* True in one fixed step for each press, however short, and in the FrameUpdate of the frame in which it came. */
CHB_FUNCTION(Addition, Namespace = "Input", Name = "Pressed", Pure, NeverFails)
CHB_API bool chb_input_was_pressed(chb_context *cx, const chb_string *action);
/* The same for each release. */
CHB_FUNCTION(Addition, Namespace = "Input", Name = "Released", Pure, NeverFails)
CHB_API bool chb_input_was_released(chb_context *cx, const chb_string *action);
/* From -1 to 1. */
CHB_FUNCTION(Addition, Namespace = "Input", Name = "Axis", Pure, NeverFails)
CHB_API chb_scalar chb_input_axis(chb_context *cx, const chb_string *axis);

/* The rest is for the host, between frames. */

enum { CHB_MAX_CONTROLS = 1024 };

/* Report each change in order, or the whole state each frame: setting the value that it has does nothing. The name is
 * copied, and the value clamped. It is in fixed point so that a recording is exact. False if there is no room. */
CHB_API bool chb_input_set_axis(chb_world *world, const char *name, chb_fixed value);

static inline bool chb_input_set_action(chb_world *world, const char *name, bool is_held) {
    return chb_input_set_axis(world, name, chb_fixed_from_int(is_held));
}

#endif
