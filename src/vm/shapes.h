/* Operand modes, and the combinations of them for which an operation has handlers.
 *
 * The encoder takes the closest shape. M can stand for R and K, and F for E, so most shapes are only there for speed.
 * An element that no shape takes has its address computed first. */
#ifndef CHERUB_VM_SHAPES_H
#define CHERUB_VM_SHAPES_H

typedef enum vm_mode {
    VM_MODE_N, /* no operand */
    VM_MODE_R, /* a slot of the frame: {slot} */
    VM_MODE_K, /* a constant: {bits} */
    VM_MODE_M, /* memory at a pointer that is in a slot, and is checked: {slot, offset} */
    VM_MODE_S, /* the same as the first operand */
    VM_MODE_E, /* a checked element, at an index plus a step, of an array in a slot: {slot, step}, {index's slot,
                  stride} */
    VM_MODE_F, /* the same, of an array that is in memory: M, {index's slot, stride}, {0, step} */
    VM_MODE_C, /* the same, with a constant index: M, {index, stride} */
    VM_MODE_D, /* memory at a checked pointer that is itself in memory: M, {0, offset} */
    VM_MODE_P, /* passes a pointer to a callee: M, passing */
    VM_MODE_W, /* passes four bytes to a callee: M, passing */
    VM_MODE_T  /* no operand, but a poll */
} vm_mode;

#define VM_SHAPE_SIZE 4

/* clang-format off */
#define NO_OPERANDS(V, ...) V(N, N, N, N, __VA_ARGS__)
#define ONE_RARE(V, ...)    V(M, N, N, N, __VA_ARGS__)
#define TWO_RARE(V, ...)    V(M, M, N, N, __VA_ARGS__)
#define THREE_RARE(V, ...)  V(M, M, M, N, __VA_ARGS__)
#define FOUR_RARE(V, ...)   V(M, M, M, M, __VA_ARGS__)

#define ONE(V, ...)   V(R, N, N, N, __VA_ARGS__) ONE_RARE(V, __VA_ARGS__)
#define TWO(V, ...)   V(R, R, N, N, __VA_ARGS__) V(R, M, N, N, __VA_ARGS__) TWO_RARE(V, __VA_ARGS__)
#define THREE(V, ...) V(R, R, R, N, __VA_ARGS__) V(R, R, K, N, __VA_ARGS__) THREE_RARE(V, __VA_ARGS__)
#define FOUR(V, ...)  V(R, R, R, R, __VA_ARGS__) FOUR_RARE(V, __VA_ARGS__)

#define RETURNED(V, ...) V(K, N, N, N, __VA_ARGS__) ONE(V, __VA_ARGS__)
#define ELEMENT(V, ...)  V(E, N, N, N, __VA_ARGS__) V(F, N, N, N, __VA_ARGS__) V(C, N, N, N, __VA_ARGS__)

#define LOAD(V, ...) \
    TWO(V, __VA_ARGS__) V(R, E, N, N, __VA_ARGS__) V(R, F, N, N, __VA_ARGS__) V(R, C, N, N, __VA_ARGS__) \
    V(R, D, N, N, __VA_ARGS__)
#define COPY(V, ...) \
    V(M, R, N, N, __VA_ARGS__) LOAD(V, __VA_ARGS__) V(E, R, N, N, __VA_ARGS__) V(F, M, N, N, __VA_ARGS__) \
    V(F, F, N, N, __VA_ARGS__)
#define COPY_NUMBER(V, ...) \
    V(R, K, N, N, __VA_ARGS__) V(M, K, N, N, __VA_ARGS__) V(E, K, N, N, __VA_ARGS__) COPY(V, __VA_ARGS__) \
    V(M, F, N, N, __VA_ARGS__)

#define BITWISE(V, ...) \
    V(R, R, R, N, __VA_ARGS__) V(R, R, K, N, __VA_ARGS__) V(R, M, K, N, __VA_ARGS__) THREE_RARE(V, __VA_ARGS__)
#define ARITHMETIC(V, ...) \
    V(R, R, R, N, __VA_ARGS__) V(R, R, K, N, __VA_ARGS__) V(R, R, M, N, __VA_ARGS__) V(R, M, R, N, __VA_ARGS__) \
    V(R, M, K, N, __VA_ARGS__) V(R, M, M, N, __VA_ARGS__) V(M, S, R, N, __VA_ARGS__) V(M, S, K, N, __VA_ARGS__) \
    V(M, S, M, N, __VA_ARGS__) V(M, R, R, N, __VA_ARGS__) V(R, M, F, N, __VA_ARGS__) V(F, M, M, N, __VA_ARGS__) \
    V(F, S, M, N, __VA_ARGS__) THREE_RARE(V, __VA_ARGS__)
#define VECTOR(V, ...) \
    V(R, R, R, N, __VA_ARGS__) V(R, M, M, N, __VA_ARGS__) V(M, S, R, N, __VA_ARGS__) THREE_RARE(V, __VA_ARGS__)
#define PRODUCT_SUM(V, ...) \
    V(R, R, R, R, __VA_ARGS__) V(R, R, R, K, __VA_ARGS__) V(M, S, R, R, __VA_ARGS__) V(R, M, M, M, __VA_ARGS__) \
    V(M, S, M, R, __VA_ARGS__) V(M, S, M, K, __VA_ARGS__) FOUR_RARE(V, __VA_ARGS__)

#define TEST_RARE(V, ...) TWO_RARE(V, __VA_ARGS__) V(M, M, T, N, __VA_ARGS__)
#define TEST(V, ...) \
    V(R, R, N, N, __VA_ARGS__) V(R, K, N, N, __VA_ARGS__) V(M, K, N, N, __VA_ARGS__) V(R, M, N, N, __VA_ARGS__) \
    TEST_RARE(V, __VA_ARGS__)
#define TEST_ELEMENT(V, ...) \
    TEST(V, __VA_ARGS__) V(F, M, N, N, __VA_ARGS__) V(F, M, T, N, __VA_ARGS__) V(D, M, N, N, __VA_ARGS__)
#define TEST_LENGTH(V, ...) TEST(V, __VA_ARGS__) V(R, D, N, N, __VA_ARGS__)
#define FLAG(V, ...) ONE(V, __VA_ARGS__) V(F, N, N, N, __VA_ARGS__) V(M, N, T, N, __VA_ARGS__)
#define COUNTED(V, ...) \
    V(R, R, N, N, __VA_ARGS__) V(R, K, N, N, __VA_ARGS__) V(R, M, N, N, __VA_ARGS__) V(R, D, N, N, __VA_ARGS__)

#define RECEIVER(V, ...)         ONE_RARE(V, __VA_ARGS__) V(D, N, N, N, __VA_ARGS__)
#define RECEIVER_AND_ONE(V, ...) TWO_RARE(V, __VA_ARGS__) V(D, M, N, N, __VA_ARGS__)
#define OF_RECEIVER(V, ...)      TWO_RARE(V, __VA_ARGS__) V(R, D, N, N, __VA_ARGS__)

#define ARGUMENTS(V, ...) \
    V(N, N, N, N, __VA_ARGS__) V(W, N, N, N, __VA_ARGS__) V(W, W, N, N, __VA_ARGS__) V(P, N, N, N, __VA_ARGS__) \
    V(P, W, N, N, __VA_ARGS__) V(P, W, W, N, __VA_ARGS__) V(P, P, N, N, __VA_ARGS__) V(P, P, W, N, __VA_ARGS__) \
    V(P, P, W, W, __VA_ARGS__) V(P, P, P, N, __VA_ARGS__) V(P, P, P, W, __VA_ARGS__)
/* clang-format on */

#endif
