/* What the provider and cherub-compile say to each other. A record is one byte for its tag, and then four fields that
 * each end with a NUL. */
#ifndef CHERUB_ANGELSCRIPT_PROTOCOL_H
#define CHERUB_ANGELSCRIPT_PROTOCOL_H

/* The one release whose saved bytecode we can read. */
#define AS_LIBRARY_VERSION "2.35.1"

/* The section of a message about a record of the request. Its line is the record's number, from 1. */
#define AS_REQUEST_SECTION "request"

enum { AS_RECORD_FIELDS = 4 };

/* The fields are a namespace, the name of a type, a text and a number. */
typedef enum as_request_tag {
    AS_REQUEST_VALUE_TYPE = 'v', /* the text holds as_trait letters, and the number is the size */
    AS_REQUEST_OBJECT_TYPE = 'o',
    AS_REQUEST_INTERFACE = 'i',
    AS_REQUEST_ENUM = 'e',
    AS_REQUEST_ENUMERATOR = 'n',
    AS_REQUEST_CONSTRUCTOR = 'c',
    AS_REQUEST_FACTORY = 'a',
    AS_REQUEST_LIST_FACTORY = 'l',
    AS_REQUEST_METHOD = 'm',
    AS_REQUEST_INTERFACE_METHOD = 'j',
    AS_REQUEST_FIELD = 'p', /* the number is its offset */
    AS_REQUEST_FUNCDEF = 'd',
    AS_REQUEST_FUNCTION = 'f',
    AS_REQUEST_SECTION_TEXT = 's' /* source code, with the section's name in place of a type's */
} as_request_tag;

typedef enum as_trait {
    AS_TRAIT_PLAIN = 'p',  /* copied as bytes, with no destructor */
    AS_TRAIT_HANDLE = 'h', /* a value that scripts use like a handle */
    AS_TRAIT_STRING = 's', /* the type of string literals */
    AS_TRAIT_ARRAY = 'a',  /* a template that creates its elements; also written T[] */
    AS_TRAIT_WEAK = 'w',   /* a template that refers weakly to an object */
    AS_TRAIT_WATCHED = 'x' /* an object that can be referred to weakly */
} as_trait;

/* The fields are a section, a line, a column and a text. */
typedef enum as_reply_tag {
    AS_REPLY_ERROR = 'E',
    AS_REPLY_WARNING = 'W',
    AS_REPLY_NOTE = 'N',
    AS_REPLY_FAILURE = 'F', /* the compiler crashed or hung, in the function at that place if there is a section */
    AS_REPLY_BYTECODE = 'B' /* has no fields: the rest of the reply is the saved module */
} as_reply_tag;

#endif
