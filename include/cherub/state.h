/* A running game as a whole: save games, and the move from one version of a program to the next. docs/saves.md is the
 * guide.
 *
 * Both write the same image of all that the globals, the host's instances, the tasks and the world can reach, and read
 * it back by the names in it. No script may be running. A function that fails leaves an exception pending, for
 * chb_report_exception, and the game as it was. */
#ifndef CHERUB_STATE_H
#define CHERUB_STATE_H

#include <cherub/object.h>

/* Told, after a success, of each thing that could not be carried over, in a sentence that names it. */
typedef void chb_state_note(void *user, const char *message);

/* Where save games are kept. Each hook gets `user`. */
typedef struct chb_storage {
    void *user;
    /* Replaces the save with these bytes: wholly, or if it gives false, not at all. */
    bool (*write)(void *user, const char *name, const void *bytes, size_t size);
    /* Gives the size of the save, or zero if there is none, and copies as much of it as fits. */
    size_t (*read)(void *user, const char *name, void *bytes, size_t capacity);
    chb_state_note *note; /* optional */
} chb_storage;

/* Files named NAME.sav in `folder`, which is created if need be. Its name must outlive the storage. Not in the
 * freestanding library. */
CHB_API chb_storage chb_file_storage(const char *folder);

CHB_API bool chb_state_save(chb_context *cx, const chb_storage *storage, const char *name);
/* Ends by calling `void OnSaveLoaded()` of each object that has it. */
CHB_API bool chb_state_load(chb_context *cx, const chb_storage *storage, const char *name);

/* Members left at zero take their defaults. Each hook gets `user`. */
typedef struct chb_transfer_desc {
    /* Attached modules, and those that replace them, each after those that it uses. Modules pair up by their names. */
    const chb_module *const *removed, *const *added;
    uint32_t removed_count, added_count;

    void *user;
    chb_state_note *note;
    /* An instance of a class keeps its address unless its size changes, or whether it is CHB_TYPE_CYCLIC. For one that
     * moves, this is called once nothing can fail, while both are whole. C that holds a reference should retain `to`
     * and release `from`, and do no more with the objects that either refers to. */
    void (*moved)(void *user, chb_object *from, chb_object *to);
    /* Whether a field that is still at its old default was set to that on purpose, as by a scene, and so is to keep it.
     * `object` is the old one and `field` the new. It is asked only if the default has changed. */
    bool (*is_overridden)(void *user, const chb_object *object, const chb_field *field);
    /* Whether two versions of a C class, alike in their descriptors, differ in members that have none. Instances then
     * move, and those members start from zero. */
    bool (*is_rearranged)(void *user, const chb_type *old, const chb_type *fresh);
    /* Gets each instance of a class that was carried over, once the game is whole again. It may run scripts. */
    void (*carried)(void *user, chb_object *object);
    /* The name of a method `void ()`, which is then called on each of those that has it. An exception is reported. */
    const char *event;
    /* Called once nothing can fail, and before any new code runs in the real game: the time to switch registries. */
    void (*commit)(void *user);

    /* Gets the number of old objects that C still holds. Unless that is zero, the old modules must stay in memory. */
    uint32_t *stranded_count;
} chb_transfer_desc;

/* Attaches the added modules, carries the game over to them, and detaches the removed ones, which may then be freed.
 * After a failure the added ones are detached again, and may be freed once the exception has been reported.
 *
 * The new initialisers run in a rehearsal: with an empty world, no output, and no lasting task. */
CHB_API bool chb_state_transfer(chb_context *cx, const chb_transfer_desc *desc);

#endif
