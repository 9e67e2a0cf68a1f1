/* A debugger for an engine's interpreted scripts, which speaks the Debug Adapter Protocol. docs/debugging.md is the
 * guide. Link Cherub::vm. */
#ifndef CHERUB_DEBUGGER_H
#define CHERUB_DEBUGGER_H

#include <cherub/engine.h>

/* Members left at zero take their defaults. Each callback gets `user`, on the engine's thread. */
typedef struct chb_debugger_desc {
    uint16_t port;       /* default: any that is free */
    const char *address; /* of IPv4. Default: 127.0.0.1. Whoever can connect can read and change the scripts' state */
    bool wait;           /* hold the first script or step until a client has set its breakpoints */
    void *user;
    /* Asked ten times a second while the engine is held. False lets go of the client, so that the host can quit. */
    bool (*may_hold)(void *user);
    void (*terminate)(void *user); /* the client asks the host to quit; default: it cannot */
} chb_debugger_desc;

/* Listens until the engine is destroyed. Only the scripts that are loaded afterwards can be debugged. A thread of its
 * own moves the bytes; all else happens inside the host's calls, and a call that stops returns once it is continued. */
CHB_API chb_status chb_debugger_start(chb_engine *engine, const chb_debugger_desc *desc);

/* Zero if the engine has no debugger. */
CHB_API uint16_t chb_debugger_port(chb_engine *engine);

/* Answers the client, as chb_engine_step and every call of a script do. It is for a host that may do neither for long.
 * Does nothing if the engine has no debugger. */
CHB_API void chb_debugger_poll(chb_engine *engine);

#endif
