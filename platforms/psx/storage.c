/* Saves in the heap, where they last until the console is switched off. A memory card's driver would replace this file.
 */
#include "console.h"

typedef struct save {
    struct save *next;
    size_t size, name_size;
    char content[]; /* the name, and then the bytes */
} save;

static save *saves;

static save **find_save(const char *name) {
    const size_t name_size = __builtin_strlen(name);
    save **link = &saves;
    while (*link && ((*link)->name_size != name_size || __builtin_memcmp((*link)->content, name, name_size)))
        link = &(*link)->next;
    return link;
}

static bool write_save(void *heap, const char *name, const void *bytes, size_t size) {
    const size_t name_size = __builtin_strlen(name);
    save **link = find_save(name), *old = *link,
         *made = chb_heap_reallocate(heap, NULL, 0, sizeof *made + name_size + size);
    if (!made) return false;
    *made = (save){old ? old->next : NULL, size, name_size};
    __builtin_memcpy(made->content, name, name_size);
    __builtin_memcpy(made->content + name_size, bytes, size);
    *link = made;
    if (old) chb_heap_reallocate(heap, old, sizeof *old + name_size + old->size, 0);
    return true;
}

static size_t read_save(void *heap, const char *name, void *bytes, size_t capacity) {
    (void)heap;
    const save *found = *find_save(name);
    if (!found) return 0;
    __builtin_memcpy(bytes, found->content + found->name_size, found->size < capacity ? found->size : capacity);
    return found->size;
}

chb_storage chb_game_storage(void) {
    return (chb_storage){.user = &console_heap, .write = write_save, .read = read_save};
}
