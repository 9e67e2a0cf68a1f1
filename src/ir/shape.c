/* A fingerprint of a function that ignores its constants and its lines. A frame that one version of a function saved
 * suits any other of the same shape. */
#include "ir/passes.h"

#include <inttypes.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

const char *ir_shape_of(const ir_function *function, chb_arena *arena, chb_arena *scratch) {
    ir_function blank = *function;
    ir_relocate(&blank, scratch);
    IR_EACH_BLOCK (block, &blank) {
        IR_EACH_INSTRUCTION (instruction, block) {
            for (uint32_t i = 0; i < instruction->operand_count; i++) {
                ir_operand *operand = &instruction->operands[i];
                if (operand->kind == IR_NUMBER || operand->kind == IR_TEXT) operand->kind = IR_ZERO;
            }
        }
    }
    chb_text text = {.arena = scratch};
    ir_print(&blank, &text);
    return chb_arena_format(arena, "%016" PRIx64, (uint64_t)XXH3_64bits(text.data, text.size));
}
