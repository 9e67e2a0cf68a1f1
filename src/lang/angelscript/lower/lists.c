/* Initialiser lists. The compiler fills a buffer and hands it to a factory. Here an array is its own buffer, and a
 * dictionary's keys and values wait in temporaries. */
#include "lang/angelscript/lower/lower.h"

#include <cherub/runtime.h>

typedef struct list_entry {
    ir_operand key, value;
    as_type value_type;
    int64_t key_number, type_number;
} list_entry;

typedef struct open_list {
    LIST(list_entry) entries;
} open_list;

static ir_operand new_element(lowering *l, const chb_type *type) {
    ir_operand element = ir_new_local(l->arena, l->function, type);
    as_emit(l, ir_make_store(l->arena, IR_INIT, element, ir_zero(type)));
    return element;
}

/* Elements are numbered in order: a key, its value's type, and then the value unless it is null. */
static ir_operand dictionary_element(lowering *l, open_list *list, int64_t number) {
    list_entry *last = list->entries.count ? &list->entries.items[list->entries.count - 1] : NULL;
    if (last && number == last->key_number) return last->key;
    if (last && number == last->type_number + 1 && last->value_type.type != &chb_void_type) return last->value;
    const list_entry added = {.key = new_element(l, &chb_string_type), .key_number = number};
    APPEND(l->arena, list->entries, added);
    return added.key;
}

entry as_list_element(lowering *l, slot *list, int64_t number) {
    if (list->list) return as_entry(ENTRY_PLACE, dictionary_element(l, list->list, number));
    const chb_type *array = l->function->variables.items[list->variable].type;
    ir_operand element = ir_place(IR_ELEMENT, list->variable, array->element);
    element.bits = (uint64_t)number - 1;
    return as_entry(ENTRY_PLACE, element);
}

static void set_value_type(lowering *l, open_list *list, const as_instruction *in) {
    list_entry *last = &list->entries.items[list->entries.count - 1];
    if (last->type_number == in->value) return;
    last->type_number = in->value;
    last->value_type = in->type;
    last->value = new_element(l, in->type.type == &chb_void_type ? &chb_object_type : in->type.type);
}

static ir_operand build_dictionary(lowering *l, const open_list *list) {
    const ir_operand none = ir_constant(IR_NOTHING, NULL);
    ir_operand dictionary = as_call_primitive(l, chb_dictionary_type.create, &chb_dictionary_type, &none);
    FOR_EACH (i, list->entries) {
        const list_entry *added = &list->entries.items[i];
        const ir_operand arguments[] = {dictionary, added->key, added->value, ir_type_operand(added->value_type.type),
                                        as_type_flags(&added->value_type)};
        as_call_primitive(l, &chb_dictionary_add_listed_function, &chb_void_type, arguments);
    }
    FOR_EACH (i, list->entries) {
        as_drop(l, list->entries.items[i].key);
        as_drop(l, list->entries.items[i].value);
    }
    return dictionary;
}

void as_finish_list(lowering *l, const chb_type *type) {
    entry buffer = as_pop(l);
    if (!buffer.slot) {
        as_refuse(l, "an initialiser list is expected");
    } else if (buffer.slot->list) {
        l->machine.object = build_dictionary(l, buffer.slot->list).variable;
    } else {
        ir_operand array = as_temporary(l, type, true);
        as_store(l, array, ir_taken(buffer.operand), true);
        l->machine.object = array.variable;
    }
}

bool as_lower_list(lowering *l) {
    const as_instruction *in = as_current(l);
    if (in->op < AS_AllocMem || in->op > AS_SetListType) return false;
    slot *list = as_slot(l, in->a);
    const ir_operand buffer = ir_local(l->function, list->variable);
    if (in->op == AS_AllocMem) {
        if (buffer.type->kind == CHB_KIND_DICTIONARY) list->list = NEW(l->arena, open_list);
    } else if (in->op == AS_PshListElmnt) {
        as_push(l, as_list_element(l, list, in->value));
    } else if (in->op == AS_SetListType) {
        set_value_type(l, list->list, in);
    } else if (!list->list) {
        const ir_operand arguments[] = {ir_type_operand(buffer.type), ir_number(&chb_uint32_type, in->count)};
        as_store(l, buffer, ir_taken(as_call_primitive(l, &chb_array_unfilled_function, buffer.type, arguments)), true);
    }
    return true;
}
