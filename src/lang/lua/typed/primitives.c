#include "lang/lua/typed/primitives.h"

#include "runtime/standard/signatures.h"

enum { READS = PURE | CHB_FUNCTION_NEVER_FAILS, CHANGES = CHB_FUNCTION_CONTAINED };

#define OWNER NULL
#define LENT OBJECT(object, CHB_HANDLE)
#define DESCRIPTOR (const chb_type *, NUMBER, chb_type_type, 0)
#define DEFINE_PRIMITIVE(id, context, ...) DEFINE(id, chb_##id, context, #id, NULL, __VA_ARGS__)

LUA_PRIMITIVES(DEFINE_PRIMITIVE)
