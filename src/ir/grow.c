/* Adds fields and globals to a module that already has code. */
#include "ir/build.h"

typedef struct growth {
    ir_module *module;
    chb_arena *scratch;
    chb_map added; /* from an owner, or the module, to its ir_field_list */
    chb_map moved; /* from a field to its new address */
} growth;

static uint32_t round_up(uint32_t size, uint32_t alignment) { return (size + alignment - 1) / alignment * alignment; }

static uint32_t place_fields(chb_field *fields, uint32_t count, uint32_t size, uint32_t *alignment) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t needed = chb_type_stored_alignment(fields[i].type);
        fields[i].offset = round_up(size, needed);
        size = fields[i].offset + chb_type_stored_size(fields[i].type);
        if (needed > *alignment) *alignment = needed;
    }
    return size;
}

void ir_lay_out_class(chb_type *class) {
    class->alignment = class->parent ? class->parent->alignment : _Alignof(chb_object);
    const uint32_t start = class->parent ? class->parent->size : sizeof(chb_object);
    const uint32_t end = place_fields((chb_field *)class->fields, class->field_count, start, &class->alignment);
    class->size = round_up(end, class->alignment);
}

static void extend(growth *g, const void *owner, const chb_field **fields, uint32_t *count) {
    const ir_field_list *added = chb_map_get_pointer(&g->added, owner);
    if (!added) return;
    chb_field *grown = NEW_ARRAY(g->module->arena, chb_field, *count + added->count);
    for (uint32_t i = 0; i < *count + added->count; i++) {
        /* The globals that hold functions' handles must stay last. */
        const uint32_t from = owner == g->module ? (i + *count) % (*count + added->count) : i;
        const chb_field *field = from < *count ? &(*fields)[from] : added->items[from - *count];
        grown[i] = *field;
        chb_map_set_pointer(g->scratch, &g->moved, field, &grown[i]);
    }
    *fields = grown;
    *count += added->count;
}

static void follow_move(const growth *g, const ir_operand *operand) {
    for (ir_path *path = (ir_path *)operand->path; path; path = (ir_path *)path->outer) {
        const chb_field *moved = chb_map_get_pointer(&g->moved, path->field);
        if (moved) path->field = moved;
    }
}

void ir_add_fields(ir_module *module, ir_field_list fields, chb_arena *scratch) {
    growth g = {.module = module, .scratch = scratch};
    FOR_EACH (i, fields) {
        const void *owner = fields.items[i]->owner ? (const void *)fields.items[i]->owner : module;
        ir_field_list *added = chb_map_get_pointer(&g.added, owner);
        if (!added) chb_map_set_pointer(scratch, &g.added, owner, added = NEW(scratch, ir_field_list));
        APPEND(scratch, *added, fields.items[i]);
    }
    FOR_EACH (i, module->types) {
        chb_type *type = module->types.items[i];
        extend(&g, type, &type->fields, &type->field_count);
        if (type->kind == CHB_KIND_CLASS) ir_lay_out_class(type);
    }
    chb_module *descriptor = module->descriptor;
    extend(&g, module, &descriptor->globals, &descriptor->global_count);
    descriptor->globals_size =
        place_fields((chb_field *)descriptor->globals, descriptor->global_count, 0, &(uint32_t){1});
    FOR_EACH (id, module->functions)
        IR_EACH_BLOCK (block, module->functions.items[id])
            IR_EACH_INSTRUCTION (instruction, block) {
                follow_move(&g, &instruction->result);
                for (uint32_t i = 0; i < instruction->operand_count; i++) follow_move(&g, &instruction->operands[i]);
            }
}
