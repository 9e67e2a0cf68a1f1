/* The same as save.c, for a game that also has a class on the Lua VM. scripts/fuzz adds that to the project. */
#include "save.c" /* NOLINT(bugprone-suspicious-include) */
