#include "emit/names.h"

#include "support/search.h"
#include "support/text.h"

#include <string.h>

enum { LONGEST_NAME = 96 };

static const char reserved_words[] =
    /* Keywords, those of later standards and of GNU C included. */
    "alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern false "
    "float for goto if inline int long nullptr register restrict return short signed sizeof static static_assert "
    "struct "
    "switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while "
    /* Lower-case macros of compilers and of the system's headers, which a project's own headers may include. */
    "and and_eq bitand bitor compl complex environ errno far h_errno i386 imaginary interface linux math_errhandling "
    "mips near noreturn not not_eq offsetof or or_eq pascal sa_handler sa_sigaction small sparc st_atime st_ctime "
    "st_mtime stderr stdin stdout sun unix va_list xor xor_eq "
    /* What every translated function or struct may declare. */
    "cx failure globals turns ";

static void reserve(chb_arena *arena, chb_map *reserved, const char *name) {
    if (name) chb_map_set_text(arena, reserved, name, name);
}

static void reserve_functions(chb_arena *arena, chb_map *reserved, const chb_function *const *functions,
                              uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        reserve(arena, reserved, functions[i]->c_name);
        reserve(arena, reserved, functions[i]->symbol);
    }
}

void emit_reserve_names(chb_arena *arena, chb_map *reserved, const chb_module *const *modules, uint32_t count) {
    for (const char *word = reserved_words; *word; word += strcspn(word, " ") + 1)
        chb_map_set(arena, reserved, word, strcspn(word, " "), word);
    for (uint32_t i = 0; i < count; i++) {
        reserve_functions(arena, reserved, modules[i]->functions, modules[i]->function_count);
        for (uint32_t j = 0; j < modules[i]->type_count; j++) {
            const chb_type *type = modules[i]->types[j];
            reserve(arena, reserved, type->c_name);
            reserve(arena, reserved, type->symbol);
            reserve_functions(arena, reserved, type->functions, type->function_count);
        }
    }
}

static bool is_between(char character, char first, char last) { return character >= first && character <= last; }

char *emit_words(chb_arena *arena, const char *text) {
    char words[LONGEST_NAME + 2];
    size_t size = 0;
    bool is_new_word = false;
    for (; *text && size < LONGEST_NAME; text++) {
        bool is_kept = is_between(*text, 'a', 'z') || is_between(*text, 'A', 'Z') || is_between(*text, '0', '9');
        if (is_kept && is_new_word && size) words[size++] = '_';
        if (is_kept) words[size++] = *text;
        is_new_word = !is_kept;
    }
    return chb_arena_text(arena, words, size);
}

static bool is_reserved(const emit_scope *scope, const char *name) {
    return scope->reserved && chb_map_get_text(scope->reserved, name);
}

/* Each taken name remembers the last number that was tried after it, so that many of one name take linear time. */
const char *emit_claim_name(emit_scope *scope, const char *wanted) {
    uintptr_t number = (uintptr_t)chb_map_get_text(&scope->taken, wanted);
    if (!number) number = 1;
    const char *name = wanted;
    while (chb_map_get_text(&scope->taken, name) || is_reserved(scope, name))
        name = chb_arena_format(scope->arena, "%s_%u", wanted, (unsigned)++number);
    chb_map_set_text(scope->arena, &scope->taken, name, (void *)1);
    chb_map_set_text(scope->arena, &scope->taken, wanted, (void *)number);
    return name;
}

const char *emit_claim_plain_name(emit_scope *scope, const char *script_name) {
    static const char *const own_prefixes[] = {"chb", "CHB", "script", "literal"};
    const char *name = emit_words(scope->arena, script_name);
    bool needs_prefix = !*name || is_between(*name, '0', '9');
    for (size_t i = 0; i < CHB_COUNT(own_prefixes); i++)
        needs_prefix |= chb_starts_with(name, own_prefixes[i]) && strchr("_", name[strlen(own_prefixes[i])]);
    if (needs_prefix) name = chb_arena_format(scope->arena, "my_%s", name);

    /* Any header may define a macro that starts with a capital, or a type that ends with _t. */
    size_t length = strlen(name);
    bool is_type_name = length > 2 && strcmp(name + length - 2, "_t") == 0;
    if (is_between(*name, 'A', 'Z') || is_type_name || is_reserved(scope, name))
        name = chb_arena_format(scope->arena, "%s_", name);
    return emit_claim_name(scope, name);
}
