/* What debuggers, profilers and coverage see of the interpreter: its lines, its stack, and traps in its code. */
#ifndef CHERUB_VM_INSPECT_H
#define CHERUB_VM_INSPECT_H

#include "core/engine_state.h"
#include "vm/stack.h"

/* A variable is at `offset` from the pointer that its frame has in `slot`. */
typedef struct vm_variable {
    const chb_parameter *declared;
    int32_t slot, offset;
    bool is_constant, is_owner;
} vm_variable;

/* The start of a statement, in a module that `is_marked`. Several may be at one instruction. */
struct vm_mark {
    uint32_t position;
    uint32_t flags; /* IR_MARK_LINE and IR_MARK_ENTRY; with neither, it cannot trap */
    const chb_site *site;
    const vm_variable *variables; /* the outermost first */
    uint32_t variable_count;
    const vm_mark *previous; /* on one path to it */
    bool is_armed;
    vm_word original;
    void *user; /* the observer's */
};

/* One running function, with all that is inlined into it. */
typedef struct vm_activation {
    const vm_code *code;
    char *frame;
    const vm_word *word;   /* in the instruction that it is at */
    const vm_entry *entry; /* the call from C that led to it */
} vm_activation;

/* An engine's `observer`. It is told only of modules that are marked. In a guest's code, `at` is null. */
typedef struct vm_observer vm_observer;
struct vm_observer {
    chb_observer base;
    void (*entering)(vm_observer *self, vm_program *program); /* C is about to call one of its functions */
    void (*trapped)(vm_observer *self, const vm_activation *at, vm_mark *mark);
    void (*raised)(vm_observer *self, const vm_activation *at, const chb_site *site);
};

/* Null unless the module is interpreted. */
vm_program *vm_program_of(const chb_module *module);
/* The function that holds `word`, if any of the program's does. */
const vm_code *vm_code_at(const vm_program *program, const vm_word *word);
/* The line of the instruction that holds `word`, marked or not. It may be null. */
const chb_site *vm_site_at(const vm_code *code, const vm_word *word);

/* An armed mark replaces its instruction with a trap, so that the others cost nothing. A guest's has no code. */
void vm_arm(const vm_code *code, vm_mark *mark, bool is_armed);
/* The statement that an activation is in at `site`, which is its own or one of that one's callers. It may be null. */
const vm_mark *vm_statement_of(const vm_activation *at, const chb_site *site);
static inline void *vm_variable_storage(const vm_variable *variable, const char *frame) {
    return *(char *const *)(const void *)(frame + variable->slot) + variable->offset;
}

/* Goes to the function that called it, also by way of C. False if there is none. */
bool vm_step_out(const chb_context *cx, vm_activation *at);
/* The function that called the C which is running. False if there is none. */
bool vm_caller_of_c(const chb_context *cx, vm_activation *at);
/* Whether a `catch` lies between the failing instruction and the nearest call from C. */
bool vm_will_catch(const chb_context *cx, vm_activation at);

/* For the interpreter itself. */
CHB_COLD vm_word vm_trap(chb_context *cx, const vm_word *word, char *frame);
static inline vm_observer *vm_observer_of(const chb_context *cx) {
    return cx->engine ? (vm_observer *)cx->engine->observer : NULL;
}

#endif
