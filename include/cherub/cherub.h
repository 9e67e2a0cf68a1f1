/* Everything that a project's C, or a host, needs. */
#ifndef CHERUB_CHERUB_H
#define CHERUB_CHERUB_H

#include <cherub/annotations.h>
#include <cherub/clock.h>
#include <cherub/engine.h>
#include <cherub/input.h>
#include <cherub/registry.h>
#include <cherub/runtime.h>
#include <cherub/scene.h>
#include <cherub/standard.h>
#include <cherub/world.h>

#endif
