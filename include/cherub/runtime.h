/* All that translated code needs. */
#ifndef CHERUB_RUNTIME_H
#define CHERUB_RUNTIME_H

#include <cherub/arithmetic.h>
#include <cherub/array.h>
#include <cherub/context.h>
#include <cherub/delegate.h>
#include <cherub/frame.h>
#include <cherub/object.h>
#include <cherub/primitives.h>
#include <cherub/standard.h>
#include <cherub/weakref.h>

#endif
