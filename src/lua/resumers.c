/* Where a function waits, and a copy of it that begins there. The copy's new instructions come first, so that its jumps
 * stay as they are, and a place is found again by counting from the end. */
#include "lua/bytecode.h"
#include "lua/image.h"

#define ORIGINAL_NAME GUEST_HIDDEN "(original)"

enum {
    GETUPVAL = 9,
    SETUPVAL = 10,
    NEWTABLE = 19,
    TBC = 55,
    JMP = 56,
    CALL = 68,
    TAILCALL = 69,
    RETURN0 = 71,
    FORPREP = 74,
    TFORPREP = 75,
    TFORCALL = 76,
    CLOSURE = 79,
    VARARGPREP = 81
};
enum { HIDDEN_COUNT = 1 - GUEST_CALLEE, MOST_UPVALUES = 255, LOOP_REGISTERS = 4, UPVALUE_SIZE = 3 };

static uint32_t operation_of(uint32_t instruction) { return instruction & 0x7f; }
static uint32_t register_of(uint32_t instruction) { return instruction >> 7 & 0xff; }
static uint32_t encode(uint32_t operation, uint32_t target, uint32_t b) { return operation | target << 7 | b << 16; }

static uint32_t instruction_at(const guest_code *code, size_t place) {
    uint32_t instruction;
    memcpy(&instruction, code->items[GUEST_INSTRUCTIONS].at + place * sizeof instruction, sizeof instruction);
    return instruction;
}

/* Lua trusts what these have left in the registers. An edit of a constant changes none of them. */
static bool counts_for_shape(uint32_t instruction) {
    const uint32_t operation = operation_of(instruction);
    return operation == CALL || operation == TAILCALL || operation == TFORCALL || operation == NEWTABLE ||
           operation == FORPREP || operation == TFORPREP || operation == TBC;
}

/* Of the function on top. */
static uint64_t shape_of(lua_State *L, const guest_code *code) {
    guest_file *file;
    const guest_prototype *prototype = chb_lua_prototype_of(L, lua_gettop(L), &file);
    uint64_t shape = prototype ? file->functions[prototype - file->prototypes].shape : 0;
    for (size_t i = 0; i < code->counts[GUEST_INSTRUCTIONS]; i++) {
        const uint32_t instruction = instruction_at(code, i);
        const uint32_t kept = encode(operation_of(instruction), register_of(instruction), 0);
        if (counts_for_shape(instruction)) shape = chb_lua_hash(shape, &kept, sizeof kept);
    }
    return shape;
}

/* Puts the bytecode of the function on top below it. */
static guest_code read_function(lua_State *L) {
    lua_pushvalue(L, -1);
    chb_lua_dump(L);
    lua_insert(L, -2);
    return chb_lua_read_chunk(L, lua_tostring(L, -2), lua_rawlen(L, -2));
}

/* Lua tells neither which instruction a frame is at, nor which register a closure shares. So this is how Lua 5.4.0 to
 * 5.4.8 begin those structures. They are only read. */

typedef struct stack_slot {
    union {
        void *address;
        lua_Integer integer;
        lua_Number real;
    } value;
    unsigned char tag;
} stack_slot;

typedef struct call_head {
    const stack_slot *function, *top;
    const void *outer, *inner;
    const uint32_t *next_instruction;
} call_head;

typedef struct prototype_head {
    const void *next;
    unsigned char bytes[5];
    int upvalue_count, constant_count, instruction_count, other_counts[4], line, last_line;
    const void *constants;
    const uint32_t *instructions;
} prototype_head;

typedef struct closure_head {
    const void *next;
    unsigned char bytes[3];
    const void *gray;
    const prototype_head *prototype;
} closure_head;

typedef struct variable_head {
    const void *next;
    unsigned char bytes[2];
    const void *address;
} variable_head;

const void *chb_lua_address_of_variable(lua_State *L, int closure, int index) {
    return ((const variable_head *)lua_upvalueid(L, closure, index))->address;
}

/* That of a resumer has more instructions in front. */
bool chb_lua_runs_prototype(const lua_Debug *frame, const guest_prototype *prototype) {
    const closure_head *closure = ((const call_head *)frame->i_ci)->function->value.address;
    const prototype_head *own = closure->prototype;
    const uint32_t count = prototype->instruction_count;
    return (uint32_t)own->instruction_count >= count && !memcmp(own->instructions + own->instruction_count - count,
                                                                prototype->instructions, count * sizeof(uint32_t));
}

/* With the frame's function on top. */
static size_t count_instructions_left(lua_State *L, const lua_Debug *frame) {
    const call_head *call = (const call_head *)frame->i_ci;
    const prototype_head *prototype = ((const closure_head *)lua_topointer(L, -1))->prototype;
    if (call->function->value.address != lua_topointer(L, -1) || prototype->line != frame->linedefined ||
        prototype->last_line != frame->lastlinedefined)
        luaL_error(L, GUEST_MISMATCH("lays out its frames"));
    return (size_t)(prototype->instructions + prototype->instruction_count - call->next_instruction);
}

/* The variables that are in scope at an instruction, which have the first registers. */
typedef struct scope {
    uint32_t count;
    size_t starts[UINT8_MAX], ends[UINT8_MAX];
} scope;

static void find_scope(const guest_code *code, size_t place, scope *found) {
    found->count = 0;
    for (guest_dump locals = code->items[GUEST_LOCALS]; locals.at < locals.end && found->count < UINT8_MAX;) {
        chb_lua_skip_name(&locals);
        const size_t start = found->starts[found->count] = chb_lua_read_size(&locals);
        const size_t end = found->ends[found->count] = chb_lua_read_size(&locals);
        found->count += start <= place && place < end;
    }
}

/* A variable that is to be closed begins with the instruction that says so. A loop's is the last of its own. */
static void find_closed(const guest_code *code, size_t place, lua_State *thread, lua_Debug *frame, guest_pause *pause) {
    scope variables;
    find_scope(code, place, &variables);
    for (uint32_t target = 0; target < variables.count; target++, lua_pop(thread, 1)) {
        const uint32_t first = instruction_at(code, variables.starts[target]), own = register_of(first);
        const bool is_closed = operation_of(first) == TBC
                                   ? own == target
                                   : operation_of(first) == TFORPREP && own + LOOP_REGISTERS - 1 == target;
        lua_getlocal(thread, frame, (int)target + 1);
        if (is_closed && lua_toboolean(thread, -1)) pause->closed[target / 32] |= 1u << target % 32;
    }
}

bool chb_lua_find_pause(lua_State *L, lua_State *thread, lua_Debug *frame, guest_pause *pause) {
    lua_getinfo(thread, "Su", frame);
    const size_t left = count_instructions_left(L, frame);
    const char *last = lua_getupvalue(L, -1, frame->nups);
    if (last) lua_remove(L, strcmp(last, ORIGINAL_NAME) ? -1 : -2);
    const guest_code code = read_function(L);
    chb_lua_expect_dump(L, left < code.counts[GUEST_INSTRUCTIONS]);
    const size_t place = code.counts[GUEST_INSTRUCTIONS] - left - 1;
    const uint32_t call = instruction_at(&code, place), operation = operation_of(call);
    *pause = (guest_pause){.shape = shape_of(L, &code),
                           .registers = register_of(call) + (operation == TFORCALL ? LOOP_REGISTERS : 0),
                           .address = (const char *)(((const call_head *)frame->i_ci)->function + 1),
                           .register_size = sizeof(stack_slot)};
    for (size_t i = 0; i < place; i++) pause->number += counts_for_shape(instruction_at(&code, i));
    find_closed(&code, place, thread, frame, pause);
    lua_remove(L, -2);
    return (operation == CALL || operation == TAILCALL || operation == TFORCALL) && code.counts[GUEST_LINE_STEPS] &&
           code.counts[GUEST_UPVALUES] + HIDDEN_COUNT <= MOST_UPVALUES;
}

typedef struct resumer {
    luaL_Buffer out;
    const guest_code *code;
    uint32_t opening[UINT8_MAX * 2 + 8]; /* the new instructions */
    uint32_t count;
    scope variables;
    bool is_shared[UINT8_MAX];
} resumer;

static void add_digits(luaL_Buffer *out, size_t size, unsigned last) {
    if (size >> 7) add_digits(out, size >> 7, 0);
    luaL_addchar(out, (char)((size & 0x7f) | last));
}

static void add_size(resumer *self, size_t size) { add_digits(&self->out, size, 0x80); }
static void add_span(resumer *self, const char *at, const char *end) {
    luaL_addlstring(&self->out, at, (size_t)(end - at));
}

static void add_bytes(resumer *self, char byte, size_t count) {
    while (count--) luaL_addchar(&self->out, byte);
}

/* Those of which the function makes closures, since it closes no other. `local function` makes one just before. */
static void find_shared(resumer *self, size_t place) {
    const guest_code *code = self->code;
    const scope *variables = &self->variables;
    guest_dump children = code->items[GUEST_CHILDREN];
    find_scope(code, place, &self->variables);
    for (size_t at = 0; children.at < children.end; at++) {
        if (operation_of(instruction_at(code, at)) != CLOSURE) continue;
        const guest_dump upvalues = chb_lua_read_code(&children).items[GUEST_UPVALUES];
        for (const char *each = upvalues.at; each < upvalues.end; each += UPVALUE_SIZE) {
            const uint8_t target = (uint8_t)each[1];
            if (*each && target < variables->count && at + 1 >= variables->starts[target] &&
                at < variables->ends[target])
                self->is_shared[target] = true;
        }
    }
}

static void write_opening(resumer *self, const guest_pause *pause, size_t place) {
    enum { NO_JUMP = (1 << 24) - 1 };
    const guest_code *code = self->code;
    const uint32_t callee = register_of(instruction_at(code, place));
    const uint32_t last_upvalue = (uint32_t)code->counts[GUEST_UPVALUES] + HIDDEN_COUNT - 1;
    uint32_t *next = self->opening;
    if (code->sizes[1]) *next++ = encode(VARARGPREP, (uint8_t)code->sizes[0], 0);
    *next++ = encode(CLOSURE, callee, 0) | (uint32_t)code->counts[GUEST_CHILDREN] << 15;
    *next++ = encode(SETUPVAL, callee, last_upvalue + GUEST_REGISTERS);
    for (uint32_t target = 0; target < pause->registers; target++) {
        if (!(pause->closed[target / 32] >> target % 32 & 1)) continue;
        *next++ = encode(GETUPVAL, target, last_upvalue + GUEST_CLOSABLE);
        *next++ = encode(TBC, target, 0);
    }
    *next++ = encode(GETUPVAL, callee, last_upvalue + GUEST_CALLEE);
    *next++ = JMP | (uint32_t)(NO_JUMP + place) << 7;
    self->count = (uint32_t)(next - self->opening);
}

/* A function that does nothing, and has an upvalue for each variable. */
static void add_sharer(resumer *self) {
    const char no_items = (char)0x80;
    add_bytes(self, no_items, 3);
    luaL_addlstring(&self->out, "\0\0\2", 3);
    add_size(self, 1);
    luaL_addlstring(&self->out, (const char *)&(uint32_t){RETURN0}, sizeof(uint32_t));
    add_size(self, 0);
    add_size(self, self->variables.count);
    const size_t closable = self->code->counts[GUEST_UPVALUES] + HIDDEN_COUNT - 1 + GUEST_CLOSABLE;
    for (uint32_t i = 0; i < self->variables.count; i++) {
        const char upvalue[UPVALUE_SIZE] = {self->is_shared[i], (char)(self->is_shared[i] ? i : closable)};
        luaL_addlstring(&self->out, upvalue, sizeof upvalue);
    }
    add_bytes(self, no_items, GUEST_SECTION_COUNT - GUEST_CHILDREN);
}

/* The items of these two sections name instructions, which have moved. */
static void add_moved_items(resumer *self, guest_section section) {
    for (guest_dump in = self->code->items[section]; in.at < in.end;) {
        const char *name = in.at;
        if (section == GUEST_LOCALS) chb_lua_skip_name(&in);
        add_span(self, name, in.at);
        add_size(self, chb_lua_read_size(&in) + self->count);
        add_size(self, chb_lua_read_size(&in) + (section == GUEST_LOCALS ? self->count : 0));
    }
}

static void add_section(resumer *self, guest_section section) {
    enum { HAS_OWN_LINE = 0x80 };
    const size_t added[GUEST_SECTION_COUNT] = {self->count, 0, HIDDEN_COUNT, 1, self->count,
                                               self->count, 0, HIDDEN_COUNT};
    const guest_code *code = self->code;
    add_size(self, code->counts[section] + added[section]);
    if (section == GUEST_INSTRUCTIONS)
        luaL_addlstring(&self->out, (const char *)self->opening, self->count * sizeof *self->opening);
    if (section == GUEST_LINE_STEPS) add_bytes(self, (char)HAS_OWN_LINE, self->count);
    for (uint32_t i = 0; section == GUEST_LINES && i < self->count; i++) add_size(self, i), add_size(self, code->line);
    if (section == GUEST_LINES || section == GUEST_LOCALS)
        add_moved_items(self, section);
    else
        add_span(self, code->items[section].at, code->items[section].end);
    if (section == GUEST_UPVALUES) add_bytes(self, 0, (size_t)UPVALUE_SIZE * HIDDEN_COUNT);
    if (section == GUEST_CHILDREN) add_sharer(self);
    for (int i = 0; section == GUEST_UPVALUE_NAMES && i < HIDDEN_COUNT; i++)
        add_size(self, sizeof ORIGINAL_NAME), luaL_addstring(&self->out, ORIGINAL_NAME);
}

int chb_lua_push_resumer(lua_State *L, const guest_pause *pause) {
    const guest_code code = read_function(L);
    const size_t upvalue_count = code.counts[GUEST_UPVALUES] + HIDDEN_COUNT;
    if (shape_of(L, &code) != pause->shape || upvalue_count > MOST_UPVALUES) return lua_remove(L, -2), 0;
    size_t place = 0;
    for (uint32_t passed = 0; (passed += counts_for_shape(instruction_at(&code, place))) <= pause->number;) place++;
    resumer self = {.code = &code};
    find_shared(&self, place);
    write_opening(&self, pause, place);
    luaL_buffinit(L, &self.out);
    luaL_addlstring(&self.out, code.source - GUEST_HEADER_SIZE - 1, GUEST_HEADER_SIZE);
    luaL_addchar(&self.out, (char)upvalue_count);
    add_span(&self, code.source, code.sizes + 3);
    for (guest_section section = 0; section < GUEST_SECTION_COUNT; section++) add_section(&self, section);
    luaL_pushresult(&self.out);
    if (luaL_loadbufferx(L, lua_tostring(L, -1), lua_rawlen(L, -1), "=a resumer", "b")) lua_error(L);
    lua_remove(L, -2);
    lua_remove(L, -3);
    return (int)upvalue_count;
}
