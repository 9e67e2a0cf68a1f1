/* Code that a linker finds reachable, though a given game never runs it. An export knows its whole game, and defines
 * CHB_LEFT_OUT as the features that it does not use. Every other build has them all. */
#ifndef CHERUB_RUNTIME_FEATURES_H
#define CHERUB_RUNTIME_FEATURES_H

enum {
    CHB_FEATURE_REFLECTION = 1 << 0, /* which also needs CHB_NO_REFLECTION */
    CHB_FEATURE_SAVES = 1 << 1,
    CHB_FEATURE_TASKS = 1 << 2,
    CHB_FEATURE_LOOKUPS = 1 << 3, /* of classes by their names */
    CHB_FEATURE_DESTRUCTORS = 1 << 4,
    CHB_FEATURE_CYCLES = 1 << 5,
    CHB_FEATURE_SCENE_REQUESTS = 1 << 6,
    /* In the data of scenes and templates. */
    CHB_FEATURE_SCENE_PARENTS = 1 << 7,
    CHB_FEATURE_SCENE_SWITCHES = 1 << 8,
    CHB_FEATURE_SCENE_COMPONENTS = 1 << 9,
    CHB_FEATURE_SCENE_REFERENCES = 1 << 10,
    CHB_FEATURE_SCENE_LISTS = 1 << 11,
    CHB_FEATURE_SCENE_DICTIONARIES = 1 << 12,
    CHB_FEATURE_SCENE_OBJECTS = 1 << 13,
    CHB_FEATURE_SCENE_KEYS = 1 << 14
};

#ifndef CHB_LEFT_OUT
#define CHB_LEFT_OUT 0
#endif
#define CHB_USES(feature) (!((CHB_LEFT_OUT)&CHB_FEATURE_##feature))

#endif
