// When a text passes 1 KB, AngelScript 2.35.1 formats it again from a va_list that it has used up, and crashes. A long
// name or list of parameters is enough. The linker sends its calls here, where the list is left as it was.
#include <cstdarg>
#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names.
extern "C" {

int __real_vsnprintf(char *text, size_t capacity, const char *format, va_list arguments);

int __wrap_vsnprintf(char *text, size_t capacity, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    const int size = __real_vsnprintf(text, capacity, format, copy);
    va_end(copy);
    return size;
}

// What _FORTIFY_SOURCE makes of the same call.
int __wrap___vsnprintf_chk(char *text, size_t capacity, int, size_t, const char *format, va_list arguments) {
    return __wrap_vsnprintf(text, capacity, format, arguments);
}
}
// NOLINTEND(bugprone-reserved-identifier)
