/* A context's stack of frames: a chain of segments, so that it can grow without moving anything. */
#ifndef CHERUB_VM_STACK_H
#define CHERUB_VM_STACK_H

#include "vm/code.h"

#define VM_STACK_MAX ((size_t)256 << 20)

typedef struct vm_segment {
    struct vm_segment *previous;
    struct vm_segment *spare; /* kept so that a loop of calls across the boundary does not allocate */
    size_t size;
    size_t depth; /* the bytes of this segment and of those before it */
    /* A script call that starts the segment returns to leave[1], which goes on to `return_to`. */
    vm_word leave[2];
    const vm_word *return_to;
} vm_segment;

typedef struct vm_position {
    const vm_word *word;
    char *frame;
} vm_position;

/* A call from C into a module that is marked. */
typedef struct vm_entry {
    const struct vm_entry *outer;
    const vm_program *program;
    vm_position from; /* where a script had called C, if one had */
    const char *top;
    uint32_t call_depth;
} vm_entry;

typedef struct chb_vm {
    char *top;   /* everything below it is free */
    char *limit; /* the bottom of `segment` */
    vm_segment *segment;
    vm_position noted; /* of the latest instruction that C may call a script from */
    const vm_entry *entry;
} chb_vm;

/* Gives the context an empty stack. False, with an exception pending, if there is no memory. */
bool vm_stack_create(chb_context *cx);

/* Moves `top` to a segment with `size` free bytes. False, with an exception pending, if the stack cannot grow. */
bool vm_stack_push(chb_context *cx, size_t size);

/* Goes back to the segment before, and gives the `return_to` of the one that it left. The caller restores `top`. */
const vm_word *vm_stack_pop(chb_context *cx);

#endif
