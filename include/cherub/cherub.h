/* Everything that a project's C, or a host, needs. */
#ifndef CHERUB_CHERUB_H
#define CHERUB_CHERUB_H

#include <cherub/annotations.h>
#include <cherub/engine.h>
#include <cherub/registry.h>
#include <cherub/reload.h>
#include <cherub/runtime.h>
#include <cherub/standard.h>
#include <cherub/tasks.h>
#include <cherub/timeline.h>

/* These are annotated, and must not become part of a host's own module. */
#ifndef CHB_WITHOUT_WORLD
#include <cherub/clock.h>
#include <cherub/draw.h>
#include <cherub/input.h>
#include <cherub/scene.h>
#include <cherub/search.h>
#include <cherub/world.h>
#endif

#endif
