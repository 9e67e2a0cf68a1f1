/* Hot reload: new code takes over the running game. docs/reload.md is the guide, and <cherub/source.h> has the same
 * for scripts that the host names itself.
 *
 * Instances and callables stay valid; descriptors, registries and results of calls do not. A reload that fails is
 * reported and changes nothing. One that is asked for while a script runs is put off until chb_engine_apply_reloads. */
#ifndef CHERUB_RELOAD_H
#define CHERUB_RELOAD_H

#include <cherub/engine.h>

/* Replaces the module of that name, or loads it if there is none. Sources are compiled before this returns. Translated
 * scripts bring their annotated C, and come from a library that the host has loaded: it may unload the last one once
 * a listener's `reloaded` says that it is unused. */
CHB_API chb_status chb_engine_reload(chb_engine *engine, const chb_scripts *scripts);

/* In place of chb_engine_load: also compiles the scripts in the background whenever their files change, even if this
 * first load failed. For translated scripts it is just chb_engine_load, so a host may call it in every build. */
CHB_API chb_status chb_engine_watch(chb_engine *engine, const chb_scripts *scripts);

/* Swaps in what has been put off or has compiled in the background, and reports what has failed to. It never waits.
 * chb_engine_step begins with it; other hosts call it between frames. While a script runs it does nothing. */
CHB_API chb_status chb_engine_apply_reloads(chb_engine *engine);

typedef struct chb_reload_event {
    const chb_module *module; /* the new scripts */
    bool is_first;            /* there were none of that name, as when they were broken at first */
    bool keeps_old_code;      /* C still holds objects of the old classes, which must last as long as the engine */
} chb_reload_event;

/* Each hook is optional, and gets `user`. */
typedef struct chb_reload_listener {
    void *user;
    /* The engine has the new modules, and none of their code has run in the game: the time to replace descriptors that
     * the host has kept. It must not call scripts. */
    void (*switching)(void *user);
    /* For an instance whose size has changed. C that holds it should retain `to` and release `from`, and do no more.
     * `to` is null if its class is gone. */
    void (*moved)(void *user, chb_object *from, chb_object *to);
    /* Whether the field was set on purpose, as by a scene, and so keeps its value though that is its old default. */
    bool (*is_overridden)(void *user, const chb_object *object, const chb_field *field);
    /* For a host that replaces its own C: whether a class has changed in members that are not annotated. */
    bool (*is_rearranged)(void *user, const chb_type *old, const chb_type *fresh);
    /* Last, after every OnReload. It may use the engine freely. */
    void (*reloaded)(void *user, const chb_reload_event *event);

    struct chb_reload_listener *next; /* the engine's */
} chb_reload_listener;

/* The engine keeps the pointer until the listener is removed, or the engine is destroyed. */
CHB_API void chb_engine_add_reload_listener(chb_engine *engine, chb_reload_listener *listener);
CHB_API void chb_engine_remove_reload_listener(chb_engine *engine, chb_reload_listener *listener);

/* A project's C may define this, which `cherub run` then uses as a listener's `moved`. */
CHB_API void chb_project_object_moved(chb_context *cx, chb_object *from, chb_object *to);

#endif
