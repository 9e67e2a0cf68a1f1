/* What scripts see of tasks, whatever their numbers. */
#include "core/tasks/describe.h"

#include <cherub/frame.h>
#include <cherub/timeline.h>

/* The functions take the long names, and AngelScript converts between funcdefs of one signature. So a script that has
 * a `Condition` of its own can still call WaitUntil. */
FUNCDEF(routine, "Tasks::Routine", "void Routine()", .result = {.type = &chb_void_type});
FUNCDEF(short_routine, "Routine", "void Routine()", .result = {.type = &chb_void_type});
FUNCDEF(condition, "Tasks::Condition", "bool Condition()", .result = {.type = &chb_bool_type});
FUNCDEF(short_condition, "Condition", "bool Condition()", .result = {.type = &chb_bool_type});
FUNCDEF(listener, "Events::Listener", "void Listener(T message)", .result = {.type = &chb_void_type},
        CHB_PARAMETERS({"message", &chb_any_type, 0, NULL}));

#define EASE(name, NAME) \
    {"In" name, CHB_EASE_IN_##NAME}, {"Out" name, CHB_EASE_OUT_##NAME}, { "InOut" name, CHB_EASE_IN_OUT_##NAME }

static const chb_enumerator eases[] = {{"Linear", CHB_EASE_LINEAR}, EASE("Quad", QUAD), EASE("Cubic", CUBIC),
                                       EASE("Sine", SINE),          EASE("Back", BACK), EASE("Bounce", BOUNCE)};

static const chb_enumerator interpolations[] = {
    {"Constant", CHB_KEYS_CONSTANT}, {"Linear", CHB_KEYS_LINEAR}, {"Smooth", CHB_KEYS_SMOOTH}};

#define ENUM(id, script_name, members)                                       \
    const chb_type chb_##id##_type = {.kind = CHB_KIND_ENUM,                 \
                                      .flags = CHB_TYPE_ADDITION,            \
                                      .size = sizeof(int32_t),               \
                                      .alignment = _Alignof(int32_t),        \
                                      .name = script_name,                   \
                                      .c_name = "int32_t",                   \
                                      .symbol = CHB_SYMBOL(chb_##id##_type), \
                                      .enumerators = members,                \
                                      .enumerator_count = CHB_COUNT(members)}

ENUM(ease, "Tween::Ease", eases);
ENUM(interpolation, "Keys::Interpolation", interpolations);

/* clang-format off */
#define METHODS(X) \
    X(task_stop, chb_script_stop, CX, "Stop", "void Stop()", METHOD, VOID, OBJECT(task, 0)) \
    X(task_is_running, chb_script_is_running, PLAIN, "get_running", "bool get_running() const property", \
      METHOD | PURE | CHB_FUNCTION_NEVER_FAILS | CHB_FUNCTION_ACCESSOR, BOOL, OBJECT(task, CHB_CONST))

#define FUNCTIONS(X) \
    X(start_coroutine, chb_script_start_coroutine, CX, "StartCoroutine", \
      "TaskHandle@ StartCoroutine(Tasks::Routine@ routine)", ADDED, NEW(task), HANDLE(routine)) \
    X(stop_coroutine, chb_script_stop, CX, "StopCoroutine", "void StopCoroutine(TaskHandle@ task)", \
      ADDED, VOID, HANDLE(task)) \
    X(wait_steps, chb_script_wait_steps, CX, "WaitSteps", "void WaitSteps(int steps)", WAITS, VOID, INT32) \
    X(wait_until, chb_script_wait_until, CX, "WaitUntil", "void WaitUntil(Tasks::Condition@ condition)", \
      WAITS, VOID, HANDLE(condition)) \
    X(wait_for, chb_script_wait_for, CX, "WaitFor", "void WaitFor(TaskHandle@ task)", WAITS, VOID, HANDLE(task)) \
    X(listen, chb_script_listen, CX, "Events::Listen", "TaskHandle@ Listen(const ?&in listener)", \
      ADDED, NEW(task), ANY(IN)) \
    X(broadcast, chb_script_broadcast, CX, "Events::Broadcast", "void Broadcast(const ?&in message)", \
      ADDED, VOID, ANY(IN))
/* clang-format on */

#define OWNER NULL
FUNCTIONS(DEFINE)
#undef OWNER

#define OWNER &chb_task_type
METHODS(DEFINE)
static const chb_function *const methods[] = {METHODS(ADDRESS)};

#define FIELD(member, type, flags) TASK_FIELD(chb_task, OWNER, member, type, flags)
static const chb_field fields[] = {
    FIELD(callback, chb_object_type, CHB_HANDLE),
    FIELD(frames, chb_frame_type, CHB_HANDLE),
    FIELD(condition, chb_object_type, CHB_HANDLE),
    FIELD(owner, chb_object_type, CHB_HANDLE),
    FIELD(due, chb_uint64_type, 0),
    FIELD(turn, chb_uint64_type, 0),
    FIELD(period, chb_uint32_type, 0),
    FIELD(stage, chb_uint8_type, 0),
};

/* It is in no garbage cycle: the scheduler holds it for as long as it holds anything. */
const chb_type chb_task_type = {
    STANDARD_TYPE(task, CHB_KIND_CLASS, "TaskHandle", methods),
    .flags = CHB_TYPE_FINAL | CHB_TYPE_ADDITION,
    .fields = fields,
    .field_count = CHB_COUNT(fields),
};
