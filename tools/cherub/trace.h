/* The lines that `run --trace` writes, and `verify` reads. */
#ifndef CHERUB_TOOL_TRACE_H
#define CHERUB_TOOL_TRACE_H

#define TRACE_PREFIX "[cherub] "
/* Comes before all that the frame prints. Frame 0 is the loading of the scene. */
#define TRACE_FRAME "frame "

#endif
