/* The class Timeline for one kind of number. The file that expands DEFINE_TIMELINE first defines `time_of` and
 * `seconds_of`, between seconds and a timeline's times, and `fixed_of` and `number_of`. */
#ifndef CHERUB_CORE_TASKS_TIMELINE_CLASS_H
#define CHERUB_CORE_TASKS_TIMELINE_CLASS_H

#include "core/tasks/describe.h"
#include "core/tasks/timeline.h"

enum {
    GETTER = METHOD | PURE | CHB_FUNCTION_NEVER_FAILS | CHB_FUNCTION_ACCESSOR,
    SETTER = METHOD | CHB_FUNCTION_ACCESSOR
};

#define INTERPOLATION (int32_t, NUMBER, chb_interpolation_type, 0)
#define ANY_TIMELINE(S) OBJECT(timeline_##S, 0)
#define CONST_TIMELINE(S) OBJECT(timeline_##S, CHB_CONST)

/* clang-format off */
#define TIMELINE_COMMAND(X, S, id, name) \
    X(timeline_##id##_##S, chb_timeline_##id, CX, name, "void " name "()", METHOD, VOID, ANY_TIMELINE(S))
#define TIMELINE_START(X, S, id, name) \
    X(timeline_##id##_##S, chb_timeline_##id##_##S, CX, name, "void " name "()", METHOD, VOID, ANY_TIMELINE(S))
#define TIMELINE_CALLBACK(X, S, id, name) \
    X(timeline_##id##_##S, chb_timeline_##id, CX, name, "void " name "(Tasks::Routine@ routine)", METHOD, VOID, \
      ANY_TIMELINE(S), HANDLE(routine))
#define TIMELINE_FLAG(X, S, name) \
    X(timeline_is_##name##_##S, chb_timeline_is_##name, PLAIN, "get_" #name, "bool get_" #name "() const property", \
      GETTER, BOOL, CONST_TIMELINE(S))
#define TIMELINE_NUMBER(X, S, id, name) \
    X(timeline_get_##id##_##S, chb_timeline_get_##id##_##S, PLAIN, "get_" name, #S " get_" name "() const property", \
      GETTER, FORM_##S, CONST_TIMELINE(S)) \
    X(timeline_set_##id##_##S, chb_timeline_set_##id##_##S, CX, "set_" name, \
      "void set_" name "(" #S " " name ") property", SETTER, VOID, ANY_TIMELINE(S), FORM_##S)
#define TIMELINE_TRACK(X, S, id, name, type_name, form) \
    X(timeline_add_##id##_##S, chb_timeline_add_##id##_##S, CX, "AddKey", \
      "void AddKey(const string &in track, " #S " time, " type_name " value, " \
      "Keys::Interpolation interpolation = Keys::Linear)", \
      METHOD, VOID, ANY_TIMELINE(S), IN(string), FORM_##S, form, INTERPOLATION) \
    X(timeline_##id##_##S, chb_timeline_##id##_##S, CX, name, type_name " " name "(const string &in track) const", \
      METHOD | PURE, form, CONST_TIMELINE(S), IN(string))

#define TIMELINE_METHODS(X, S, V) \
    TIMELINE_TRACK(X, S, number, "Number", #S, FORM_##S) \
    TIMELINE_TRACK(X, S, vector, "Vector", #V, VALUE(V)) \
    X(timeline_add_event_##S, chb_timeline_add_event_##S, CX, "AddEvent", \
      "void AddEvent(" #S " time, Tasks::Routine@ routine)", METHOD, VOID, ANY_TIMELINE(S), FORM_##S, HANDLE(routine)) \
    TIMELINE_CALLBACK(X, S, on_update, "OnUpdate") \
    TIMELINE_CALLBACK(X, S, on_finished, "OnFinished") \
    TIMELINE_COMMAND(X, S, clear, "Clear") \
    TIMELINE_START(X, S, play, "Play") \
    TIMELINE_START(X, S, play_from_start, "PlayFromStart") \
    TIMELINE_START(X, S, reverse, "Reverse") \
    TIMELINE_START(X, S, reverse_from_end, "ReverseFromEnd") \
    TIMELINE_COMMAND(X, S, stop, "Stop") \
    TIMELINE_NUMBER(X, S, time, "time") \
    TIMELINE_NUMBER(X, S, length, "length") \
    TIMELINE_NUMBER(X, S, speed, "speed") \
    TIMELINE_FLAG(X, S, playing) \
    TIMELINE_FLAG(X, S, reversed) \
    TIMELINE_FLAG(X, S, looping) \
    X(timeline_set_looping_##S, chb_timeline_set_looping, PLAIN, "set_looping", \
      "void set_looping(bool looping) property", SETTER | MUTATOR, VOID, ANY_TIMELINE(S), BOOL)

#define DEFINE_START(S, id, is_reversed, rewinds) \
    void chb_timeline_##id##_##S(chb_context *cx, chb_object *self) { \
        chb_timeline_start(cx, self, &chb_timeline_step_##S##_function, is_reversed, rewinds); \
    }

#define KEY_FIELD(member, type, flags) TASK_FIELD(timeline_key, &key_type, member, type, flags)
#define TIMELINE_FIELD(member, type, flags) TASK_FIELD(chb_timeline, OWNER, member, type, flags)

/* T is the number's C type, and `as` its member of tween_value. OWNER is the address of the class. */
#define DEFINE_TIMELINE(S, T, V, as) \
    static const chb_type key_type; \
    static const chb_field key_fields[] = { \
        KEY_FIELD(routine, chb_routine_type, CHB_HANDLE), KEY_FIELD(track, chb_string_type, 0), \
        KEY_FIELD(time, chb_int32_type, 0), KEY_FIELD(interpolation, chb_interpolation_type, 0), \
        KEY_FIELD(value, chb_##V##_type, 0)}; \
    static const chb_type key_type = { \
        .kind = CHB_KIND_CLASS, .flags = CHB_TYPE_FINAL | CHB_TYPE_CYCLIC, .size = sizeof(timeline_key), \
        .alignment = _Alignof(timeline_key), .name = "timeline key", .fields = key_fields, \
        .field_count = CHB_COUNT(key_fields)}; \
    static const chb_type key_list_type = { \
        .kind = CHB_KIND_ARRAY, .flags = CHB_TYPE_CYCLIC, .size = sizeof(chb_array), .alignment = _Alignof(chb_array), \
        .name = "array<timeline key@>", .c_name = "chb_array", .instance_of = &chb_array_type, .element = &key_type, \
        .element_flags = CHB_HANDLE, .element_size = sizeof(chb_object *), .element_kind = CHB_KIND_CLASS}; \
    \
    chb_object *chb_timeline_create_##S(chb_context *cx) { return chb_timeline_create(cx, OWNER, &key_list_type); } \
    void chb_timeline_add_vector_##S(chb_context *cx, chb_object *self, const chb_string *track, T time, \
                                     chb_##V value, int32_t interpolation) { \
        chb_timeline_add_key(cx, self, track, time_of(time), (tween_value){.as = value}, interpolation); \
    } \
    void chb_timeline_add_number_##S(chb_context *cx, chb_object *self, const chb_string *track, T time, T value, \
                                     int32_t interpolation) { \
        chb_timeline_add_vector_##S(cx, self, track, time, (chb_##V){.x = value}, interpolation); \
    } \
    void chb_timeline_add_event_##S(chb_context *cx, chb_object *self, T time, chb_object *routine) { \
        chb_timeline_add_event(cx, self, time_of(time), routine); \
    } \
    chb_##V chb_timeline_vector_##S(chb_context *cx, const chb_object *self, const chb_string *track) { \
        return chb_timeline_evaluate(cx, self, track, chb_blend_##S, handle_of).as; \
    } \
    T chb_timeline_number_##S(chb_context *cx, const chb_object *self, const chb_string *track) { \
        return chb_timeline_vector_##S(cx, self, track).x; \
    } \
    DEFINE_START(S, play, false, false) \
    DEFINE_START(S, play_from_start, false, true) \
    DEFINE_START(S, reverse, true, false) \
    DEFINE_START(S, reverse_from_end, true, true) \
    T chb_timeline_get_time_##S(const chb_object *self) { return seconds_of(((const chb_timeline *)self)->time); } \
    void chb_timeline_set_time_##S(chb_context *cx, chb_object *self, T time) { \
        chb_timeline_set_time(cx, self, time_of(time)); \
    } \
    T chb_timeline_get_length_##S(const chb_object *self) { \
        return seconds_of(timeline_length((const chb_timeline *)self)); \
    } \
    void chb_timeline_set_length_##S(chb_context *cx, chb_object *self, T length) { \
        chb_timeline_set_length(cx, self, time_of(length)); \
    } \
    T chb_timeline_get_speed_##S(const chb_object *self) { return number_of(((const chb_timeline *)self)->speed); } \
    void chb_timeline_set_speed_##S(chb_context *cx, chb_object *self, T speed) { \
        chb_timeline_set_speed(cx, self, fixed_of(speed)); \
    } \
    \
    CHB_NATIVE(chb_timeline_create_##S, chb_object *, (cx), .name = "Timeline", .owner = OWNER, \
               .flags = CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_TAKES_CONTEXT, \
               .result = {.type = OWNER, .flags = CHB_HANDLE | CHB_OWNED}); \
    TIMELINE_METHODS(DEFINE, S, V) \
    TIMELINE_COMMAND(DEFINE, S, step, "timeline step") \
    static const chb_function *const timeline_functions[] = { \
        &chb_timeline_create_##S##_function, TIMELINE_METHODS(ADDRESS, S, V)}; \
    /* In a copy of a script's object, it is not playing. */ \
    static const chb_field timeline_fields[] = { \
        TIMELINE_FIELD(keys, key_list_type, 0), TIMELINE_FIELD(events, key_list_type, 0), \
        TIMELINE_FIELD(update, chb_routine_type, CHB_HANDLE), TIMELINE_FIELD(finished, chb_routine_type, CHB_HANDLE), \
        TIMELINE_FIELD(task, chb_task_type, CHB_HANDLE | CHB_READ_ONLY), \
        TIMELINE_FIELD(stepped_at, chb_uint64_type, CHB_READ_ONLY), TIMELINE_FIELD(time, chb_int32_type, 0), \
        TIMELINE_FIELD(last_key_time, chb_int32_type, 0), TIMELINE_FIELD(length, chb_int32_type, 0), \
        TIMELINE_FIELD(speed, chb_fixed_type, 0), TIMELINE_FIELD(has_length, chb_bool_type, 0), \
        TIMELINE_FIELD(is_looping, chb_bool_type, 0), TIMELINE_FIELD(is_reversed, chb_bool_type, 0), \
        TIMELINE_FIELD(has_arrived, chb_bool_type, 0)}; \
    const chb_type chb_timeline_##S##_type = { \
        .kind = CHB_KIND_CLASS, .flags = CHB_TYPE_FINAL | CHB_TYPE_CYCLIC | CHB_TYPE_ADDITION, \
        .size = sizeof(chb_timeline), .alignment = _Alignof(chb_timeline), .name = "Timeline", \
        .c_name = "chb_timeline", .symbol = CHB_SYMBOL(chb_timeline_##S##_type), .fields = timeline_fields, \
        .field_count = CHB_COUNT(timeline_fields), .functions = CHB_REFLECTED(timeline_functions), \
        .function_count = CHB_REFLECTED(CHB_COUNT(timeline_functions)), .create = &chb_timeline_create_##S##_function};
/* clang-format on */

#endif
