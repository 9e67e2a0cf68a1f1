/* The files of the page, which the build writes as C. */
#ifndef CHERUB_INSPECTOR_PAGE_H
#define CHERUB_INSPECTOR_PAGE_H

#include <stddef.h>

typedef struct chb_page_file {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} chb_page_file;

/* It ends with a null name. */
extern const chb_page_file chb_page_files[];

#endif
