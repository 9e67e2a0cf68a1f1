#include "dry_saves.h"

#include <stdlib.h>
#include <string.h>

typedef struct dry_save {
    struct dry_save *next;
    size_t size;
    char content[]; /* the bytes, and then the name */
} dry_save;

static dry_save **find(cli_dry_saves *self, const char *name) {
    dry_save **link = &self->first;
    while (*link && strcmp((*link)->content + (*link)->size, name) != 0) link = &(*link)->next;
    return link;
}

static bool write_save(void *user, const char *name, const void *bytes, size_t size) {
    const size_t name_size = strlen(name) + 1;
    dry_save **link = find(user, name), *save = malloc(sizeof *save + size + name_size);
    if (!save) return false;
    *save = (dry_save){*link ? (*link)->next : NULL, size};
    memcpy(save->content, bytes, size);
    memcpy(save->content + size, name, name_size);
    free(*link);
    *link = save;
    return true;
}

static size_t read_save(void *user, const char *name, void *bytes, size_t capacity) {
    cli_dry_saves *self = user;
    const dry_save *save = *find(self, name);
    if (!save) return self->files.read ? self->files.read(self->files.user, name, bytes, capacity) : 0;
    memcpy(bytes, save->content, save->size < capacity ? save->size : capacity);
    return save->size;
}

static void pass_note(void *user, const char *message) {
    const cli_dry_saves *self = user;
    if (self->files.note) self->files.note(self->files.user, message);
}

chb_storage cli_dry_storage(cli_dry_saves *saves) {
    return (chb_storage){.user = saves, .write = write_save, .read = read_save, .note = pass_note};
}

void cli_dry_saves_free(cli_dry_saves *saves) {
    while (saves->first) {
        dry_save *save = saves->first;
        saves->first = save->next;
        free(save);
    }
}
