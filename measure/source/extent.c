/* Where the sound really lies in a WAV or AIFF file, and in an Ogg file. */
#include "measure/source/container.h"

#include <string.h>

enum { ID_BYTES = 4, CHUNK_HEADER_BYTES = 8, FIRST_CHUNK_AT = 12, MAX_CHUNKS = 10000 };
enum { RF64_FORM_SIZE_AT = 20, RF64_DATA_SIZE_AT = 28, SSND_PREFIX_BYTES = 8 };
enum { MAX_PADDING_BYTES = 4096, ID3V1_BYTES = 128 };
static const int64_t SIZE_FIELD_RANGE = INT64_C(1) << 32;

/* The chunk that holds all the others. */
typedef struct {
    byte_range bytes;
    bool is_big_endian;
    int64_t stated_end;
} outer_chunk;

/* Cut to 62 bits, so that sums do not overflow. */
static int64_t number_at(const outer_chunk *form, int64_t at, size_t size)
{
    unsigned char digits[8];
    range_peek(form->bytes, at, digits, size);
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | digits[form->is_big_endian ? i : size - 1 - i];
    return (int64_t)(number & INT64_MAX >> 1);
}

static bool has_text_at(byte_range bytes, int64_t at, const char *text)
{
    char found[CHUNK_HEADER_BYTES];
    range_peek(bytes, at, found, strlen(text));
    return memcmp(found, text, strlen(text)) == 0;
}

static int64_t end_of_chunk(const outer_chunk *form, int64_t at)
{
    return at + CHUNK_HEADER_BYTES + number_at(form, at + ID_BYTES, 4);
}

static bool has_chunk_name(const outer_chunk *form, int64_t at)
{
    unsigned char name[ID_BYTES];
    range_peek(form->bytes, at, name, sizeof name);
    for (size_t i = 0; i < sizeof name; i++)
        if (name[i] < ' ' || name[i] > '~')
            return false;
    return memcmp(name, "RIFF", ID_BYTES) != 0;
}

/* A chunk of odd length should be followed by one spare byte, which some writers forget. */
static int64_t after_padding(const outer_chunk *form, int64_t end)
{
    return end + (end % 2 == 1 && !has_chunk_name(form, end));
}

/* A recorder that cannot know the length writes about the most that the field holds, as a signed
 * number or an unsigned one. */
static bool is_placeholder(int64_t size)
{
    int64_t near_limit = SIZE_FIELD_RANGE / 256 + MAX_PADDING_BYTES; /* AIFF's is 0x7f000000 */
    return size >= INT64_MAX >> 1 ||
           (size <= SIZE_FIELD_RANGE && size > 0 &&
            (size - 1) % (SIZE_FIELD_RANGE / 2) >= SIZE_FIELD_RANGE / 2 - near_limit);
}

static bool is_padding_or_tag(byte_range bytes, int64_t at)
{
    static const char zeros[MAX_PADDING_BYTES];
    char tail[MAX_PADDING_BYTES];
    int64_t left = bytes.size - at;
    range_peek(bytes, at, tail, sizeof tail);
    return left < CHUNK_HEADER_BYTES ||
           (left <= MAX_PADDING_BYTES && memcmp(tail, zeros, sizeof tail) == 0) ||
           (left == ID3V1_BYTES && has_text_at(bytes, at, "TAG")) ||
           (has_text_at(bytes, at, "ID3") && tail[3] >= 2 && tail[3] <= 4) ||
           has_text_at(bytes, at, "APETAGEX");
}

/* Samples may happen to look like a chunk's header, but not like a row of chunks that ends just
 * where the file does, or where its header says. */
static bool has_no_samples_from(const outer_chunk *form, int64_t end)
{
    for (int count = 0; count < MAX_CHUNKS; count++) {
        int64_t at = after_padding(form, end);
        if (count > 0 && (end == form->stated_end || at == form->stated_end))
            return true;
        if (end > form->bytes.size)
            return false;
        if (is_padding_or_tag(form->bytes, at))
            return true;
        if (!has_chunk_name(form, at))
            return false;
        end = end_of_chunk(form, at);
    }
    return true;
}

static sample_extent extent_from(const outer_chunk *form, int64_t first, int64_t stated_size)
{
    int64_t file_end = form->bytes.size;
    /* Past 4 GiB, the field holds only the lower bits of the size. */
    for (int64_t end = first + stated_size; end <= file_end; end += SIZE_FIELD_RANGE)
        if (has_no_samples_from(form, end))
            return (sample_extent){end == first + stated_size ? EXTENT_AS_STATED : EXTENT_UNSTATED,
                                   first, end, false};
    bool is_overstated = first + stated_size > file_end;
    bool is_cut = is_overstated && !is_placeholder(stated_size);
    return (sample_extent){is_cut ? EXTENT_CUT : EXTENT_UNSTATED, first, file_end, is_overstated};
}

sample_extent find_sample_extent(byte_range bytes)
{
    bool is_aiff = has_text_at(bytes, 0, "FORM") && has_text_at(bytes, 8, "AIF");
    bool is_rf64 = has_text_at(bytes, 0, "RF64");
    if (!is_aiff && !has_text_at(bytes, 8, "WAVE"))
        return (sample_extent){0};
    outer_chunk form = {bytes, is_aiff || has_text_at(bytes, 0, "RIFX"), 0};
    form.stated_end = is_rf64 ? CHUNK_HEADER_BYTES + number_at(&form, RF64_FORM_SIZE_AT, 8)
                              : end_of_chunk(&form, 0);

    int64_t at = FIRST_CHUNK_AT;
    for (int count = 0; !has_text_at(bytes, at, is_aiff ? "SSND" : "data"); count++) {
        if (count == MAX_CHUNKS || at >= bytes.size)
            return (sample_extent){0};
        at = after_padding(&form, end_of_chunk(&form, at));
    }
    int64_t first = at + CHUNK_HEADER_BYTES, size = end_of_chunk(&form, at) - first;
    if (is_rf64)
        size = number_at(&form, RF64_DATA_SIZE_AT, 8);
    if (is_aiff) {
        int64_t skipped = SSND_PREFIX_BYTES + number_at(&form, first, 4);
        first += skipped;
        size = size > skipped ? size - skipped : 0;
    }
    return first <= bytes.size ? extent_from(&form, first, size) : (sample_extent){0};
}

enum { FLAGS_AT = 5, STARTS_STREAM = 2, SEGMENT_COUNT_AT = 26, HEADER_BYTES = 27 };
enum { MAX_SEGMENTS = 255, SEARCH_BYTES = 4096 };
static const char PAGE_MARK[] = "OggS"; /* its closing zero is the format's version */

/* The next page at or after `at`, or the file's end. */
static int64_t find_page(byte_range bytes, int64_t at)
{
    char block[SEARCH_BYTES + sizeof PAGE_MARK];
    for (; at < bytes.size; at += SEARCH_BYTES) {
        range_peek(bytes, at, block, sizeof block);
        for (int64_t i = 0; i < SEARCH_BYTES; i++)
            if (memcmp(block + i, PAGE_MARK, sizeof PAGE_MARK) == 0)
                return at + i;
    }
    return bytes.size;
}

int64_t find_stream_end(byte_range bytes, int64_t first, bool *is_cut)
{
    unsigned char header[HEADER_BYTES + MAX_SEGMENTS];
    range_peek(bytes, first, header, sizeof header);
    if (memcmp(header, PAGE_MARK, sizeof PAGE_MARK) != 0)
        return bytes.size;

    /* Streams that run side by side, as sound and picture do, all start before any goes on. */
    bool is_past_start = false;
    int64_t at = first;
    while (at < bytes.size && !(is_past_start && header[FLAGS_AT] & STARTS_STREAM)) {
        is_past_start = !(header[FLAGS_AT] & STARTS_STREAM);
        int64_t end = at + HEADER_BYTES + header[SEGMENT_COUNT_AT];
        for (size_t i = 0; i < header[SEGMENT_COUNT_AT]; i++)
            end += header[HEADER_BYTES + i];
        range_peek(bytes, end, header, sizeof header);
        if (end == bytes.size || memcmp(header, PAGE_MARK, sizeof PAGE_MARK) == 0) {
            at = end;
            continue;
        }
        at = find_page(bytes, at + 1);
        *is_cut |= at < end;
        range_peek(bytes, at, header, sizeof header);
    }
    return at;
}
