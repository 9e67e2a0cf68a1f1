#include "support/reserved_words.h"

#include <string.h>

bool chb_is_reserved_word(const char *text, size_t size) {
    static const char words[][10] = {
        "and",      "auto",      "bool",   "break",  "case",      "cast", "catch",   "class", "const",
        "continue", "default",   "do",     "double", "else",      "enum", "false",   "float", "for",
        "funcdef",  "if",        "import", "in",     "inout",     "int",  "int16",   "int32", "int64",
        "int8",     "interface", "is",     "mixin",  "namespace", "not",  "null",    "or",    "out",
        "private",  "protected", "return", "switch", "true",      "try",  "typedef", "uint",  "uint16",
        "uint32",   "uint64",    "uint8",  "void",   "while",     "xor"};
    if (size >= sizeof words[0]) return false;
    for (size_t i = 0; i < CHB_COUNT(words); i++)
        if (words[i][0] == text[0] && !words[i][size] && memcmp(words[i], text, size) == 0) return true;
    return false;
}
