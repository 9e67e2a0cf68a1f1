/* Hands what was built to an engine. */
#ifndef CHERUB_BUILD_ENGINE_SOURCE_H
#define CHERUB_BUILD_ENGINE_SOURCE_H

#include "build/builder.h"

/* Loads the program of a build that succeeded, or reloads it with the project's C. The engine takes the build, even if
 * this fails. */
chb_status chb_engine_adopt(chb_engine *engine, chb_build *build);

#endif
