#include "calib/file/encoding.h"

#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, REPLACEMENT = 0xfffd };

thock_encoding thock_detect_encoding(const char *bytes, size_t size, size_t *mark_bytes)
{
    *mark_bytes = 2;
    if (size >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0)
        return THOCK_UTF16_LITTLE;
    if (size >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0)
        return THOCK_UTF16_BIG;
    *mark_bytes = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (size >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3])
        return THOCK_UTF16_LITTLE;
    if (size >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3])
        return THOCK_UTF16_BIG;
    return THOCK_UTF8;
}

static uint32_t utf16_unit(const char *bytes, thock_encoding encoding)
{
    uint32_t first = (unsigned char)bytes[0], second = (unsigned char)bytes[1];
    return encoding == THOCK_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

/* Returns the bytes used, at least one. */
static size_t next_character(const char *bytes, size_t size, thock_encoding encoding,
                             uint32_t *code_point)
{
    if (encoding == THOCK_UTF8) {
        *code_point = (unsigned char)bytes[0];
        size_t used = thock_utf8_decode(bytes, size, code_point);
        return used ? used : 1;
    }
    *code_point = REPLACEMENT;
    if (size < 2)
        return 1;
    uint32_t unit = utf16_unit(bytes, encoding);
    uint32_t next = size >= 4 ? utf16_unit(bytes + 2, encoding) : 0;
    if ((unit & 0xfc00) == HIGH_SURROGATE && (next & 0xfc00) == LOW_SURROGATE) {
        *code_point = 0x10000 + ((unit - HIGH_SURROGATE) << 10) + (next - LOW_SURROGATE);
        return 4;
    }
    if ((unit & 0xf800) != HIGH_SURROGATE)
        *code_point = unit;
    return 2;
}

bool thock_decode_as(thock_encoding encoding, const char *bytes, size_t size, thock_bytes *text)
{
    *text = (thock_bytes){malloc(2 * size + 4), 0};
    if (!text->data)
        return false;
    for (size_t at = 0; at < size;) {
        uint32_t code_point;
        at += next_character(bytes + at, size - at, encoding, &code_point);
        text->size += thock_utf8_encode(code_point, text->data + text->size);
    }
    text->data[text->size] = '\0';
    return true;
}

bool thock_decode_text(const char *bytes, size_t size, thock_bytes *text)
{
    size_t mark_bytes;
    thock_encoding encoding = thock_detect_encoding(bytes, size, &mark_bytes);
    return thock_decode_as(encoding, bytes + mark_bytes, size - mark_bytes, text);
}

thock_status thock_read_text_file(const char *path, size_t max_bytes, thock_bytes *text,
                                  thock_error *error)
{
    thock_bytes raw;
    thock_status status = thock_read_file(path, max_bytes, &raw, error);
    if (status != THOCK_OK)
        return status;
    bool decoded = thock_decode_text(raw.data, raw.size, text);
    free(raw.data);
    return decoded ? THOCK_OK : THOCK_OUT_OF_MEMORY(error);
}
