/* Reads the headers of unannotated libraries. */
#ifndef CHERUB_EXTRACT_LIBRARY_H
#define CHERUB_EXTRACT_LIBRARY_H

#include "lang/c/bind/library.h"
#include "unit.h"

typedef struct library_macro {
    bind_item *item;
    extract_words parameters, body; /* tokens */
    bool takes_arguments;
} library_macro;

typedef struct library_reader {
    extract_unit *unit;
    bind_library *library;
    LIST(bind_entry *) entries;
    chb_map owners;          /* from a file's path to its entry */
    chb_map types;           /* from the USR of a record or enum to its item */
    chb_map typedefs;        /* the same, to the name that a typedef gives it */
    chb_map by_name;         /* the functions, variables and enumerators */
    chb_map nullable;        /* the set of the parameters, by type and name, that some comment allows to be null */
    bind_items undocumented; /* parameters that point to a struct, of functions whose comments describe none */
    chb_map macro_set;       /* from a name to its library_macro */
    LIST(library_macro *) macros;
    LIST(CXCursor) unread; /* the records whose members are still to be read */
} library_reader;

/* library_files.c: decides which of the included files are the libraries' own. */
void library_find_own_files(library_reader *self);

/* library_types.c */

bind_item *library_declare(library_reader *self, CXCursor cursor, bind_item_kind kind);
/* `source` is the declaration that has the type, whose children name the parameters of a function. */
const bind_type *library_read_type(library_reader *self, CXType type, CXCursor source);
void library_read_declarations(library_reader *self);
void library_read_members(library_reader *self);

/* library_macros.c */

void library_note_macro(library_reader *self, CXCursor cursor);
/* False if libclang failed. */
bool library_read_macros(library_reader *self);

/* library_main.c: all of `cherub-extract --bind`. */
bool library_run(extract_unit *unit, char **arguments);

#endif
