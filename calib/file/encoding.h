/* Text files as editors save them. */
#ifndef CALIB_FILE_ENCODING_H
#define CALIB_FILE_ENCODING_H

#include "calib/file/file.h"

typedef enum { THOCK_UTF8, THOCK_UTF16_LITTLE, THOCK_UTF16_BIG } thock_encoding;

/* By the byte order mark, or by the zero bytes of UTF-16 that lacks one.
 * Sets *mark_bytes to the mark's length. */
thock_encoding thock_detect_encoding(const char *bytes, size_t size, size_t *mark_bytes);

/* The text as UTF-8 with no mark; a byte that is not UTF-8 is read as Latin-1.
 * The caller frees text->data. False when memory runs out. */
bool thock_decode_text(const char *bytes, size_t size, thock_bytes *text);

/* Likewise, for a part of a file whose encoding is known. */
bool thock_decode_as(thock_encoding encoding, const char *bytes, size_t size, thock_bytes *text);

/* thock_read_file, then thock_decode_text. */
thock_status thock_read_text_file(const char *path, size_t max_bytes, thock_bytes *text,
                                  thock_error *error);

#endif
