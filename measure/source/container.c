#include "measure/source/container.h"

#include "calib/file/file.h"
#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <string.h>

thock_status open_whole_file(const char *path, byte_range *range, thock_error *error)
{
    FILE *stream;
    thock_status status = thock_open_to_read(path, &stream, error);
    if (status != THOCK_OK)
        return status;
    int64_t size = thock_os_stream_bytes(stream);
    if (size > 0) {
        *range = (byte_range){.stream = stream, .size = size};
        return THOCK_OK;
    }
    (void)fclose(stream);
    return THOCK_FAIL(error, THOCK_BAD_FILE, "%s %s", path,
                      size == 0 ? "is empty. Record or copy it again."
                                : "is a pipe. Save it to a file first.");
}

byte_range range_part(byte_range range, int64_t first, int64_t end)
{
    return (byte_range){range.stream, range.first + first, end - first, 0};
}

size_t range_read(byte_range *range, void *to, size_t size)
{
    if (range->at >= range->size)
        return 0;
    if (size > (uint64_t)(range->size - range->at))
        size = (size_t)(range->size - range->at);
    size = thock_os_read_at(range->stream, range->first + range->at, to, size);
    range->at += (int64_t)size;
    return size;
}

int64_t range_seek(byte_range *range, int64_t offset, int whence)
{
    int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? range->at : range->size;
    if (offset < -origin || offset > INT64_MAX - origin)
        return -1;
    range->at = origin + offset;
    return range->at;
}

void range_peek(byte_range range, int64_t at, void *to, size_t size)
{
    range.at = at;
    size_t got = range_read(&range, to, size);
    memset((char *)to + got, 0, size - got);
}

enum { HEAD_BYTES = 400, ID3_HEADER_BYTES = 10, TS_PACKET_BYTES = 188, TS_SYNC = 0x47 };
enum { WAV_CODEC_AT = 20, WAV_CODEC_MP3 = 0x55 };

static const sound_container UNKNOWN = {"a file", READER_SNDFILE, NULL, false};
static const sound_container MP3 = {"an MP3 file", READER_MPG123, NULL, false};
static const sound_container AAC = {"an AAC file", READER_FFMPEG, "aac", false};
static const sound_container TS = {"an MPEG-TS file", READER_FFMPEG, "mpegts", true};

static const struct {
    size_t at;
    const char *mark;
    sound_container container;
} MARKED[] = {
    {4, "ftyp", {"an MP4, M4A or MOV file", READER_FFMPEG, "mov", true}},
    {4, "moov", {"a MOV file", READER_FFMPEG, "mov", true}},
    {4, "mdat", {"a MOV file", READER_FFMPEG, "mov", true}},
    {4, "wide", {"a MOV file", READER_FFMPEG, "mov", true}},
    {0, "\x1a\x45\xdf\xa3", {"a Matroska (MKV) or WebM file", READER_FFMPEG, "matroska", true}},
    {8, "AVI ", {"an AVI file", READER_FFMPEG, "avi", false}},
    {0, "FLV\x01", {"an FLV file", READER_FFMPEG, "flv", true}},
    {0, "\x30\x26\xb2\x75", {"a Windows Media file", READER_FFMPEG, "asf", true}},
    {0, "#!AMR", {"an AMR file", READER_FFMPEG, "amr", false}},
    {0, "wvpk", {"a WavPack file", READER_FFMPEG, "wv", false}},
    {0, "OggS", {"an Ogg file", READER_SNDFILE, "ogg", false}},
    {0, "caff", {"a CAF file", READER_SNDFILE, "caf", false}},
    {0, "fLaC", {"a FLAC file", READER_SNDFILE, NULL, false}},
    {8, "WAVE", {"a WAV file", READER_SNDFILE, NULL, false}},
    {0, "FORM", {"an AIFF file", READER_SNDFILE, NULL, false}},
};

/* The tag's size is written seven bits to a byte. */
static int64_t id3_tag_bytes(const unsigned char *head)
{
    if (memcmp(head, "ID3", 3) != 0)
        return 0;
    int64_t size = 0;
    for (size_t i = 6; i < ID3_HEADER_BYTES; i++)
        size = size << 7 | (head[i] & 0x7f);
    return ID3_HEADER_BYTES + size;
}

const sound_container *container_of(byte_range bytes, const char *path)
{
    unsigned char head[HEAD_BYTES];
    range_peek(bytes, 0, head, sizeof head);
    int64_t tag_bytes = id3_tag_bytes(head);
    range_peek(bytes, tag_bytes, head, sizeof head);

    if (memcmp(head + 8, "WAVEfmt ", 8) == 0 && head[WAV_CODEC_AT] == WAV_CODEC_MP3 &&
        head[WAV_CODEC_AT + 1] == 0)
        return &MP3;
    for (size_t i = 0; i < THOCK_COUNT(MARKED); i++)
        if (memcmp(head + MARKED[i].at, MARKED[i].mark, strlen(MARKED[i].mark)) == 0)
            return &MARKED[i].container;
    if (head[0] == TS_SYNC && head[TS_PACKET_BYTES] == TS_SYNC &&
        head[TS_PACKET_BYTES + TS_PACKET_BYTES] == TS_SYNC)
        return &TS;
    /* A frame of either kind starts with eleven ones. AAC then says "layer 0". */
    if (head[0] == 0xff && head[1] >= 0xe0)
        return head[1] & 0x06 ? &MP3 : &AAC;
    /* A stream that was saved from its middle starts inside a frame. */
    const char *ending = strrchr(path, '.');
    return tag_bytes || (ending && thock_same_ignoring_case(ending, ".mp3")) ? &MP3 : &UNKNOWN;
}
