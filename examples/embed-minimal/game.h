#pragma once
#include <cherub/annotations.h>
#include <cherub/string.h>

CHB_FUNCTION() void PlaySound(const chb_string *name);
