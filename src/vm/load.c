/* Compiles a module's functions, and links their calls. */
#include "vm/compiler.h"
#include "vm/inspect.h"
#include "vm/vm.h"

#include <stdlib.h>

typedef struct unit {
    vm_code *code;
    uint32_t next_link, end_link; /* its calls that are yet to be linked */
    bool is_started;
} unit;

static vm_code *compile(vm_loader *loader, chb_arena *scratch, const ir_function *function) {
    vm_compiler compiler = {.loader = loader, .arena = scratch, .function = function};
    vm_translate(&compiler);
    vm_find_temporaries(&compiler);
    vm_find_what_handlers_see(&compiler);
    vm_fuse(&compiler);
    vm_merge_checks(&compiler);
    vm_lay_out_frame(&compiler);
    return vm_encode(&compiler);
}

static void link_call(vm_code *caller, const vm_link *link, const vm_code *callee) {
    caller->words[link->position].code = callee;
    caller->words[link->position + 1].at.offset = (int32_t)callee->frame_size;
    if (!link->may_fail && caller->stack_size < caller->frame_size + callee->stack_size)
        caller->stack_size = caller->frame_size + callee->stack_size;
}

/* A call that cannot fail must find its stack ready, so its callee is finished first. Such calls form no cycle, but
 * their chains may be long. */
static void link_from(const vm_loader *loader, unit *units, unit **path, unit *root) {
    uint32_t depth = 0;
    root->is_started = true;
    for (path[depth++] = root; depth > 0;) {
        unit *caller = path[depth - 1];
        if (caller->next_link == caller->end_link) {
            depth--;
            continue;
        }
        const vm_link *link = &loader->links.items[caller->next_link];
        unit *callee = &units[link->callee];
        if (link->may_fail || callee->is_started) {
            link_call(caller->code, link, callee->code);
            caller->next_link++;
        } else {
            callee->is_started = true;
            path[depth++] = callee;
        }
    }
}

static int by_address(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)(*(const vm_code *const *)a), second = (uintptr_t)(*(const vm_code *const *)b);
    return (first > second) - (first < second);
}

static int by_line(const void *left, const void *right) {
    const vm_mark *a = left, *b = right;
    if (a->site->line != b->site->line) return a->site->line < b->site->line ? -1 : 1;
    return a->position < b->position ? -1 : a->position > b->position;
}

static void mark_guest(ir_module *module, vm_program *program) {
    const ir_guest_code *guest = program->guest = &module->guest;
    program->guest_mark_count = guest->statements.count;
    program->guest_marks = NEW_ARRAY(module->arena, vm_mark, guest->statements.count);
    FOR_EACH (i, guest->statements)
        program->guest_marks[i] = (vm_mark){
            .position = i, .flags = guest->statements.items[i].flags, .site = &guest->statements.items[i].site};
    if (guest->statements.count) qsort(program->guest_marks, program->guest_mark_count, sizeof(vm_mark), by_line);
}

static void complete_program(vm_loader *loader, const unit *units) {
    ir_module *module = loader->module;
    vm_program *program = loader->program;
    program->function_count = module->functions.count;
    program->functions = NEW_ARRAY(module->arena, const vm_code *, program->function_count);
    FOR_EACH (i, module->functions) program->functions[i] = units[i].code;
    qsort(program->functions, program->function_count, sizeof *program->functions, by_address);
    program->constants =
        chb_arena_copy(module->arena, loader->constants.items, loader->constants.count * sizeof(uint64_t));
    program->module = module->descriptor;
    program->folder = module->folder;
    mark_guest(module, program);
    program->exit[1] = vm_handler_word(VM_EXIT);
}

void vm_load(ir_module *module) {
    if (!module->functions.count) return;
    vm_loader loader = {.module = module, .program = NEW(module->arena, vm_program)};
    vm_index_intrinsics(&loader);
    FOR_EACH (i, module->types) loader.has_destructors |= module->types.items[i]->destructor != NULL;
    loader.zeros_size = VM_ALIGNMENT;
    loader.zeros = vm_pool(&loader, NULL, loader.zeros_size).offset;

    unit *units = NEW_ARRAY(&loader.arena, unit, module->functions.count);
    chb_arena scratch = {0};
    FOR_EACH (i, module->functions) {
        const ir_function *function = module->functions.items[i];
        units[i].next_link = loader.links.count;
        units[i].code = compile(&loader, &scratch, function);
        units[i].end_link = loader.links.count;
        function->descriptor->invoke = vm_invoke;
        function->descriptor->code = units[i].code;
        chb_arena_reset(&scratch);
    }
    chb_arena_free(&scratch);

    unit **path = NEW_ARRAY(&loader.arena, unit *, module->functions.count);
    FOR_EACH (i, module->functions) link_from(&loader, units, path, &units[i]);
    complete_program(&loader, units);
    chb_arena_free(&loader.arena);
}
