/* A function's frame, labels, lines and shared failure paths. */
#include "emit/body.h"

#include <string.h>

enum { LINE_WIDTH = 120, UNKNOWN_LINE = INT32_MAX };

static void begin_line(emit_body *body) {
    chb_text_add(&body->code, "\n");
    body->line_start = body->code.size;
    body->counted_site.line++;
    body->can_extend_line = false;
}

static bool has_line(const chb_site *site) { return site && site->file && site->line; }

static bool is_in_counted_file(const emit_body *body) {
    return body->counted_site.file && strcmp(body->site->file, body->counted_site.file) == 0;
}

/* Makes the C compiler take the next line for the script's. */
static void correct_line(emit_body *body, chb_text *out) {
    if (!has_line(body->site)) return;
    bool is_same_file = is_in_counted_file(body);
    if (is_same_file && body->site->line == body->counted_site.line + 1) return;
    chb_text_format(out, "\n#line %u", body->site->line);
    if (!is_same_file) chb_text_format(out, " %s", emit_quoted(body->arena, body->site->file));
    body->counted_site = (chb_site){.file = body->site->file, .line = body->site->line - 1};
}

static bool fits_on_line(const emit_body *body, const chb_text *statement) {
    return body->can_extend_line && body->code.size - body->line_start + statement->size < LINE_WIDTH &&
           has_line(body->site) && is_in_counted_file(body) && body->site->line == body->counted_site.line;
}

void emit_statement(emit_body *body, const char *format, ...) {
    chb_text statement = {.arena = body->arena};
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(&statement, format, arguments);
    va_end(arguments);
    if (fits_on_line(body, &statement)) {
        chb_text_add(&body->code, " ");
    } else {
        correct_line(body, &body->code);
        begin_line(body);
        chb_text_add(&body->code, "    ");
    }
    chb_text_add(&body->code, statement.data);
    /* What followed on the same line would seem to be guarded too. */
    body->can_extend_line = strncmp(format, "if ", 3) != 0 && strncmp(format, "else ", 5) != 0;
}

void emit_plain_line(emit_body *body, const char *text) {
    begin_line(body);
    chb_text_add(&body->code, text);
}

const char *emit_failure_exit(emit_body *body, const ir_instruction *instruction) {
    body->can_fail = body->labels[instruction->handler->id].is_handler = true;
    return TEXT(body, "%u, failed_%u", emit_site_number(body->arena, body->sites, instruction->site),
                instruction->handler->id);
}

void emit_unwind_if(emit_body *body, const ir_instruction *instruction, const char *condition) {
    if (instruction->handler)
        emit_statement(body, "CHB_UNWIND_IF(%s, %s);", condition, emit_failure_exit(body, instruction));
}

const char *emit_temporary(emit_body *body, const char *c_type, const char *name) {
    name = emit_claim_plain_name(&body->scope, name);
    chb_text_format(&body->declarations, "\n    %s;", emit_declaration(body->arena, c_type, name));
    return name;
}

static const ir_block *block_after(const ir_function *function, const ir_block *block) {
    return block->id + 1 < function->blocks.count ? function->blocks.items[block->id + 1] : NULL;
}

static bool is_header(const emit_loop *loop, const ir_block *block) { return loop && loop->header == block->id; }

/* Whether the step goes round a loop, and so skips what is in front of it. */
static bool goes_round(const emit_body *body, const emit_loop *from, const ir_block *target) {
    const emit_loop *loop = body->loops.innermost[target->id];
    return is_header(loop, target) && emit_loop_holds(loop, from);
}

const char *emit_label(const emit_body *body, const ir_block *target) {
    return TEXT(body, "%s_%u", goes_round(body, body->loop, target) ? "loop" : "block", target->id);
}

static bool is_skipped(const emit_body *body, const ir_instruction *instruction) {
    if (instruction->op == IR_CHECK_STACK) return body->level > 0;
    return ir_is_variable(&instruction->result) && body->loops.set_before[instruction->result.variable];
}

/* A label that no `goto` names would be a warning. This must agree with how statements.c ends a block. */
static void find_labels(emit_body *body) {
    IR_EACH_BLOCK (block, body->function) {
        const ir_instruction *last = ir_terminator(block);
        bool may_fall = last->op != IR_SWITCH;
        for (uint32_t i = 0; i < last->target_count; i++) {
            if (may_fall && last->targets[i]->id == block->id + 1)
                may_fall = false;
            else if (!goes_round(body, body->loops.innermost[block->id], last->targets[i]))
                body->labels[last->targets[i]->id].is_target = true;
        }
        IR_EACH_INSTRUCTION (instruction, block)
            if (instruction->handler && !is_skipped(body, instruction) &&
                !emit_is_local_array(body, &instruction->result))
                body->labels[instruction->handler->id].is_target = true;
    }
}

/* The getter of a C class's read-only field has the place of that field, which is no line to step to. */
static const chb_site *in_a_script(const chb_site *site) {
    const char *ending = strrchr(site->file, '.');
    return ending && strcmp(ending, ".h") == 0 && has_line(site->caller) ? site->caller : site;
}

static void add_blocks(emit_body *body) {
    IR_EACH_BLOCK (block, body->function) {
        if (body->labels[block->id].is_target) emit_plain_line(body, TEXT(body, "block_%u:", block->id));
        body->block = block;
        body->loop = body->loops.innermost[block->id];
        if (is_header(body->loop, block)) {
            emit_preheader(body);
            emit_plain_line(body, TEXT(body, "loop_%u:", block->id));
        }
        IR_EACH_INSTRUCTION (instruction, block) {
            if (is_skipped(body, instruction)) continue;
            if (has_line(instruction->site)) body->site = in_a_script(instruction->site);
            emit_instruction(body, instruction, block_after(body->function, block));
        }
    }
}

static void add_failure_paths(emit_body *body) {
    IR_EACH_BLOCK (block, body->function)
        if (body->labels[block->id].is_handler)
            emit_plain_line(body, TEXT(body, "failed_%u: chb_record_failure(cx, %s, failure); goto block_%u;",
                                       block->id, body->sites->name, block->id));
}

/* Zero costs nothing where it is overwritten, and spares the compiler from proving that it always is. */
static void declare_variables(emit_body *body, chb_text *out) {
    const ir_function *function = body->function;
    if (body->uses_globals) chb_text_add(out, "\n    struct chb_globals *const globals = cx->globals;");
    if (body->can_fail) chb_text_add(out, "\n    uint32_t failure;");
    if (body->counts_turns) chb_text_add(out, "\n    uint32_t turns = chb_first_turns(cx);");
    for (ir_id id = function->descriptor->parameter_count; id < function->variables.count; id++) {
        const ir_variable *variable = &function->variables.items[id];
        if (!body->variables[id].name) continue;
        const char *c_type = emit_c_type(variable->type), *zero = "NULL";
        if (variable->is_pointer)
            c_type = emit_pointer_to(body->arena, c_type);
        else if (!chb_type_is_object(variable->type))
            zero = variable->type->kind == CHB_KIND_VALUE ? "{0}" : "0";
        chb_text_format(out, "\n    %s = %s;", emit_declaration(body->arena, c_type, body->variables[id].name), zero);
    }
    chb_text_add_bytes(out, body->declarations.data, body->declarations.size);
}

/* A mistake here could only cause a warning. */
static bool uses_context(const emit_body *body) {
    static const char *const signs[] = {"(cx,", "(cx)", "CHB_DROP", "CHB_REPLACE"};
    for (size_t i = 0; i < CHB_COUNT(signs); i++)
        if (strstr(body->code.data, signs[i])) return true;
    return body->uses_globals;
}

static void mark_unused(emit_body *body, chb_text *out) {
    if (!uses_context(body)) chb_text_add(out, "\n    (void)cx;");
    FOR_EACH (id, body->function->variables)
        if (body->variables[id].name && !body->variables[id].is_read)
            chb_text_format(out, "\n    (void)%s;", body->variables[id].name);
}

static chb_text begin_function(emit_body *body, const char *storage, const char *name) {
    const chb_function *descriptor = body->function->descriptor;
    const char **names = NEW_ARRAY(body->arena, const char *, descriptor->parameter_count + 1);
    for (ir_id id = 0; id < descriptor->parameter_count; id++) names[id] = emit_variable_name(body, id);
    chb_text head = {.arena = body->arena};
    correct_line(body, &head);
    chb_text_format(&head, "\n%s%s {", storage, emit_signature(body->arena, descriptor, name, names));
    /* The declarations come later, and their number is not yet known. */
    body->counted_site.line = UNKNOWN_LINE;
    return head;
}

/* Gives all of these lines to the function's first, or a breakpoint on a line that follows it would land in them. Short
 * ones are joined, so that they need fewer directives. */
static const char *pinned(emit_body *body, const char *lines, bool is_in_its_file) {
    const chb_site *site = body->function->site;
    if (!has_line(site)) return lines;
    chb_text text = {.arena = body->arena};
    chb_text_add(&text, "");
    for (size_t size, width = LINE_WIDTH; *lines; lines += size) {
        size = 1 + strcspn(lines + 1, "\n");
        const size_t indent = 1 + strspn(lines + 1, " ");
        if (indent > 1 && width + size - indent < LINE_WIDTH) {
            chb_text_format(&text, " %.*s", (int)(size - indent), lines + indent);
            width += 1 + size - indent;
            continue;
        }
        chb_text_format(&text, "\n#line %u", site->line);
        if (!is_in_its_file) chb_text_format(&text, " %s", emit_quoted(body->arena, site->file));
        chb_text_add_bytes(&text, lines, size);
        is_in_its_file = true;
        width = size;
    }
    return text.data;
}

const char *emit_definition(emit_body *body, const char *storage, const char *name) {
    emit_program *program = body->unit->program;
    const ir_function *function = body->function;
    chb_arena *arena = body->arena = body->declarations.arena = body->code.arena = &program->scratch;
    body->scope = (emit_scope){.arena = arena, .reserved = &program->reserved_names};
    body->variables = NEW_ARRAY(arena, emit_variable, function->variables.count);
    body->labels = NEW_ARRAY(arena, emit_labels, function->blocks.count);
    body->site = function->site;
    body->loops = emit_find_loops(arena, function, &program->observed);
    emit_choose_hoists(arena, function, &body->loops);
    emit_choose_folds(body);
    emit_find_local_arrays(body);
    find_labels(body);

    chb_text head = begin_function(body, storage, name);
    add_blocks(body);
    const size_t head_size = head.size, statements_size = body->code.size;
    add_failure_paths(body);
    chb_text_add(&body->code, "\n}");
    declare_variables(body, &head);
    mark_unused(body, &head);
    return TEXT(body, "%.*s%s%.*s%s\n#line 1 \"<generated>\"\n", (int)head_size, head.data,
                pinned(body, head.data + head_size, true), (int)statements_size, body->code.data,
                pinned(body, body->code.data + statements_size, false));
}
