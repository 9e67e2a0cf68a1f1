#include "lang/lua/typed/primitives.h"

#include "runtime/standard/signatures.h"

enum { READS = PURE | CHB_FUNCTION_NEVER_FAILS, CHANGES = CHB_FUNCTION_CONTAINED };

#define OWNER NULL
#define LENT OBJECT(object, CHB_HANDLE)
#define DESCRIPTOR (const chb_type *, NUMBER, chb_type_type, 0)
#define DEFINE_PRIMITIVE(id, context, ...) DEFINE(id, chb_##id, context, #id, NULL, __VA_ARGS__)

LUA_PRIMITIVES(DEFINE_PRIMITIVE)

/* These take only the context. */
enum { ASKS = CHB_FUNCTION_TAKES_CONTEXT | CHANGES | CHB_FUNCTION_NEVER_FAILS };
CHB_NATIVE(chb_lua_clock, double, (cx), .name = "lua_clock", .flags = ASKS, .result = {.type = &chb_double_type});
CHB_NATIVE(chb_lua_time, double, (cx), .name = "lua_time", .flags = ASKS, .result = {.type = &chb_double_type});
CHB_NATIVE(chb_lua_kilobytes, double, (cx), .name = "lua_kilobytes", .flags = ASKS,
           .result = {.type = &chb_double_type});
CHB_NATIVE(chb_lua_can_yield, bool, (cx), .name = "lua_can_yield", .flags = ASKS, .result = {.type = &chb_bool_type});
CHB_NATIVE_VOID(chb_lua_yield_now, (cx), .name = "lua_yield", .flags = CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_WAITS);
CHB_NATIVE_VOID(chb_lua_collect_all, (cx), .name = "lua_collect_all", .flags = CHB_FUNCTION_TAKES_CONTEXT);
