/* The protocol's envelope: a header with the length, an empty line, and a message in JSON. */
#ifndef CHERUB_DEBUG_FRAMING_H
#define CHERUB_DEBUG_FRAMING_H

#include "state/json.h"

enum { DEBUG_HEADER_MAX = 1024, DEBUG_MESSAGE_MAX = 4 << 20 };

typedef enum debug_framing { DEBUG_INCOMPLETE, DEBUG_COMPLETE, DEBUG_MALFORMED } debug_framing;

/* For printf, with the size of the body. */
#define DEBUG_HEADER_FORMAT "Content-Length: %zu\r\n\r\n"

/* Reads the message that `input` starts with. If it is complete, the caller owns `*message`, which is null unless it is
 * JSON, and took `*size` bytes. */
debug_framing debug_read_message(chb_bytes input, json_object **message, size_t *size);
/* The same for a request. Any other message is malformed. */
debug_framing debug_read_request(chb_bytes input, json_object **request, size_t *size);

#endif
