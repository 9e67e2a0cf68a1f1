#pragma once
#include <cherub/annotations.h>

CHB_FUNCTION() int Add(int a, int b);
