#include "measure/source/media.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

enum { LISTING_BYTES = 16384, FILTER_BYTES = 160, SKIP_SIDE_DATA_BYTES = 10 };

/* Matroska's timestamps and MP4's edit lists count whole ms, and three are rounded: the
 * picture's, the sound's and the codec's delay. */
#define TIMESTAMP_MS 1.5
/* Timestamps may stray this far from the count of samples before silence is put in or sound is cut.
 * It is above their rounding, and below the 20 ms of one lost packet. */
#define HOLE_MS 5
/* A recorder stops its sound and its picture within this of each other. */
#define UNEVEN_ENDS_S 0.5
/* A track that starts later than this is taken for a broken timestamp. */
#define LATEST_START_S 3600

static const char *after(const char *text, const char *label)
{
    const char *found = text ? strstr(text, label) : NULL;
    return found ? found + strlen(label) : NULL;
}

static double whole_at(const char *text)
{
    return text ? (double)strtoll(text, NULL, 10) : NAN;
}

/* ffmpeg's "framecrc" listing has header lines such as "#tb 0: 1/1000". */
static const char *header(const char *listing, const char *name, size_t stream)
{
    char label[48];
    thock_print_to(label, sizeof label, "#%s %zu: ", name, stream);
    return after(listing, label);
}

/* Runs ffmpeg to its end, and keeps the start of what it prints. */
static thock_status list(const media_file *media, const char *const *arguments, ffmpeg_run *run,
                         char listing[LISTING_BYTES], thock_error *error)
{
    thock_status status = ffmpeg_start(run, media->path, media->container, NULL, arguments, error);
    if (status != THOCK_OK)
        return status;
    listing[thock_os_read_program(&run->program, listing, LISTING_BYTES - 1)] = '\0';
    for (char rest[256]; thock_os_read_program(&run->program, rest, sizeof rest) > 0;)
        continue;
    return ffmpeg_finish(run, error);
}

static thock_status list_tracks(media_file *media, thock_error *error)
{
    static const char *const arguments[] = {"-map",    "0:a?", "-map", "0:V:0?",   "-c",     "copy",
                                            "-frames", "0",    "-f",   "framecrc", "pipe:1", NULL};
    char listing[LISTING_BYTES];
    ffmpeg_run run;
    thock_status status = list(media, arguments, &run, listing, error);
    ffmpeg_close(&run);
    if (status != THOCK_OK)
        return status;
    media->has_picture = strstr(listing, "#dimensions ") != NULL;
    for (size_t i = 0; i < MEDIA_MAX_TRACKS && header(listing, "sample_rate", i); i++) {
        media_track *track = &media->tracks[media->track_count++];
        const char *codec = header(listing, "codec_id", i);
        track->sample_rate = whole_at(header(listing, "sample_rate", i));
        thock_print_to(track->codec, sizeof track->codec, "%.*s",
                       codec ? (int)strcspn(codec, "\r\n") : 0, codec ? codec : "");
    }
    if (media->track_count == 0)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s has no sound track. Turn on sound in the recorder, and record again.",
                          media->path);
    return THOCK_OK;
}

/* A packet's line is "stream, dts, pts, duration, size, checksum", and then its side data. */
static void read_first_packet(const char *listing, media_track *track)
{
    const char *base = header(listing, "tb", 0), *packet = after(listing, "\n0,");
    double tick_s = whole_at(base) / whole_at(after(base, "/"));
    const char *pts = after(packet, ","), *side = after(packet, " S=");
    track->packet_s = whole_at(pts) * tick_s;
    track->packet_frames = whole_at(after(pts, ",")) * tick_s * track->sample_rate;
    track->skips_lead = whole_at(after(side, ",")) == SKIP_SIDE_DATA_BYTES;
}

/* Decodes the first picture and the track's first sound, whose timestamps only a decoder knows:
 * a cut or an encoder's lead leaves packets that are never shown or played. */
static thock_status find_start(media_file *media, size_t index, thock_error *error)
{
    char map[32], listing[LISTING_BYTES], line[FFMPEG_LINE_BYTES];
    thock_print_to(map, sizeof map, "0:a:%zu", index);
    const char *arguments[] = {
        "-map", map, "-c", "copy", "-frames:a", "1", "-f", "framecrc", "pipe:1",
        /* the sound */
        "-map", map, "-af", "asettb=1/1000000,ashowinfo", "-frames:a", "1", "-f", "null", "-",
        /* the picture, once */
        media->has_picture && index == 0 ? "-map" : NULL, "0:V:0", "-vf",
        "settb=1/1000000,showinfo", "-frames:v", "1", "-f", "null", "-", NULL};
    media_track *track = &media->tracks[index];
    track->sound_s = NAN;
    ffmpeg_run run;
    thock_status status = list(media, arguments, &run, listing, error);
    while (status == THOCK_OK && ffmpeg_log_line(&run, line)) {
        double *start_s =
            strncmp(line, "[Parsed_ashowinfo", strlen("[Parsed_ashowinfo")) == 0 ? &track->sound_s
            : strncmp(line, "[Parsed_showinfo", strlen("[Parsed_showinfo")) == 0 ? &media->picture_s
                                                                                 : NULL;
        if (start_s && isnan(*start_s))
            *start_s = whole_at(after(line, " pts:")) / 1e6;
    }
    ffmpeg_close(&run);
    if (status == THOCK_OK)
        read_first_packet(listing, track);
    return status;
}

thock_status media_survey(const char *path, media_file *media, thock_error *error)
{
    FILE *stream;
    byte_range bytes;
    thock_status status = open_whole_file(path, &stream, &bytes, error);
    if (status != THOCK_OK)
        return status;
    *media = (media_file){.path = path, .container = container_of(bytes, path), .picture_s = NAN};
    (void)fclose(stream);
    if (!media->container->demuxer)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s is not a video that thock reads. Give an MP4, MOV, MKV, WebM, AVI, "
                          "FLV, WMV, Ogg or MPEG-TS file.",
                          path);
    status = list_tracks(media, error);
    for (size_t i = 0; status == THOCK_OK && i < media->track_count; i++)
        status = find_start(media, i, error);
    media->has_picture &= !isnan(media->picture_s);
    return status;
}

static bool starts_with_any(const char *text, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strncmp(text, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static bool is_lossless(const media_track *track)
{
    static const char *const codecs[] = {"pcm_s", "pcm_f", "pcm_u", "flac", "alac", "wavpack"};
    return starts_with_any(track->codec, codecs, THOCK_COUNT(codecs));
}

/* Its decoder gives no sample that was not in the sound. */
static bool has_no_lead(const media_track *track)
{
    static const char *const codecs[] = {"opus", "vorbis", "pcm_", "adpcm_"};
    return is_lossless(track) || starts_with_any(track->codec, codecs, THOCK_COUNT(codecs));
}

/* The most that the encoder's lead can be, where the file does not mark it. A muxer that cannot
 * date a packet before zero marks it by starting the picture just that much later. */
static double unmarked_lead_ms(const media_file *media, const media_track *track)
{
    static const double USUAL_LEADS[] = {256,  481,  1024,
                                         1105, 2048, 2112}; /* AC-3, MP2, AAC, MP3 */
    enum { SBR_PACKET_FRAMES = 2000, LONGEST_SBR_LEAD_FRAMES = 7200 };
    if (has_no_lead(track) || track->skips_lead || track->packet_s < 0)
        return 0;
    for (size_t i = 0; media->has_picture && i < THOCK_COUNT(USUAL_LEADS); i++)
        if (fabs(1000 * (media->picture_s - track->packet_s) -
                 ms_from_frames(USUAL_LEADS[i], track->sample_rate)) <= TIMESTAMP_MS)
            return 0;
    return ms_from_frames(track->packet_frames > SBR_PACKET_FRAMES ? LONGEST_SBR_LEAD_FRAMES
                                                                   : SOUND_LONGEST_LEAD_FRAMES,
                          track->sample_rate);
}

/* Reads up to the samples of a WAV stream. */
static bool read_header(media_sound *sound)
{
    enum { RIFF_BYTES = 12, CHUNK_BYTES = 8, MOST_CHUNKS = 8 };
    thock_program *program = &sound->run.program;
    unsigned char head[RIFF_BYTES], body[256];
    if (thock_os_read_program(program, head, RIFF_BYTES) < RIFF_BYTES)
        return false;
    for (int chunk = 0; chunk < MOST_CHUNKS; chunk++) {
        if (thock_os_read_program(program, head, CHUNK_BYTES) < CHUNK_BYTES)
            return false;
        if (memcmp(head, "data", 4) == 0)
            return sound->format.channels > 0;
        if (thock_os_read_program(program, body, head[4]) < head[4])
            return false;
        if (memcmp(head, "fmt ", 4) == 0 && head[4] >= 8) {
            sound->format.channels = body[2] + 256U * body[3];
            sound->format.sample_rate = body[4] + 256.0 * body[5] + 65536.0 * body[6];
        }
    }
    return false;
}

thock_status media_sound_start(const media_file *media, size_t index, media_sound *sound,
                               thock_error *error)
{
    const media_track *track = &media->tracks[index];
    *sound = (media_sound){
        .format = {.path = media->path, .sample_bytes = is_lossless(track) ? sizeof(float) : 0},
        .faults.lead_ms = unmarked_lead_ms(media, track),
        .media = media,
        .track = track};
    /* With no picture, time 0 is the first sample that is not the encoder's lead. */
    double zero_s = media->has_picture   ? media->picture_s
                    : has_no_lead(track) ? track->sound_s
                                         : fmax(track->sound_s, 0);
    double late_s = track->sound_s - zero_s;
    if (!(late_s <= LATEST_START_S))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s holds no sound within an hour of its start. Record or copy it again.",
                          media->path);
    if (media->has_picture && late_s != 0)
        sound->faults.rounding_ms = TIMESTAMP_MS;

    char map[32], filter[FILTER_BYTES] = "";
    thock_print_to(map, sizeof map, "0:a:%zu", index);
    if (late_s < 0)
        thock_print_to(filter, sizeof filter, "atrim=start=%s,",
                       thock_format_number(zero_s, 6).text);
    thock_append_to(filter, sizeof filter, "aresample=async=1:min_hard_comp=%s",
                    thock_format_number(HOLE_MS / 1000.0, 3).text);
    const char *arguments[] = {
        "-map",      map,      "-af",       filter, "-map_metadata", "-1",
        "-bitexact", "-c:a",   "pcm_f32le", "-f",   "wav",           "-flush_packets",
        "0",         "pipe:1", NULL};
    thock_status status =
        ffmpeg_start(&sound->run, media->path, media->container, NULL, arguments, error);
    if (status != THOCK_OK)
        return status;
    if (!read_header(sound)) {
        status = media_sound_finish(sound, error);
        if (status != THOCK_OK)
            return status;
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s holds no samples. Record or copy it again.",
                          media->path);
    }
    sound->silent_frames = llround(fmax(late_s, 0) * sound->format.sample_rate);
    return THOCK_OK;
}

size_t media_sound_read(media_sound *sound, float *samples, size_t frames)
{
    size_t frame_bytes = sound->format.channels * sizeof *samples;
    size_t done = min_size(frames, (size_t)sound->silent_frames);
    memset(samples, 0, done * frame_bytes);
    sound->silent_frames -= (int64_t)done;
    if (sound->run.is_running)
        done += thock_os_read_program(&sound->run.program, samples + done * sound->format.channels,
                                      (frames - done) * frame_bytes) /
                frame_bytes;
    sound->format.frames += (int64_t)done;
    return done;
}

static bool comes_from(const char *line, const char *name)
{
    return line[0] == '[' && strncmp(line + 1, name, strlen(name)) == 0;
}

/* From a line such as "Duration: 00:01:12.03, start: ...". NaN for any other, and for "N/A". */
static double duration_s(const char *line)
{
    const char *hours = after(line, "[info]   Duration: "), *minutes = after(hours, ":");
    const char *seconds = after(minutes, ":");
    return hours && *hours != 'N' ? 3600 * whole_at(hours) + 60 * whole_at(minutes) +
                                        whole_at(seconds) + whole_at(after(seconds, ".")) / 100
                                  : NAN;
}

thock_status media_sound_finish(media_sound *sound, thock_error *error)
{
    thock_status status = ffmpeg_finish(&sound->run, error);
    sound_faults *faults = &sound->faults;
    const sound_container *container = sound->media->container;
    bool restarted = false;
    double file_s = NAN;
    char line[FFMPEG_LINE_BYTES];
    while (status == THOCK_OK && ffmpeg_log_line(&sound->run, line)) {
        bool is_error = strstr(line, "[error] ") != NULL;
        if (strstr(line, "ended prematurely") || strstr(line, "partial file"))
            faults->is_cut = true;
        else if (is_error) /* it also complains of pictures, which say nothing of the sound */
            faults->is_damaged |= comes_from(line, sound->track->codec) ||
                                  comes_from(line, container->demuxer) || strstr(line, "decoding");
        file_s = fmax(file_s, duration_s(line));
        faults->jumps += strstr(line, "[SWR @") && strstr(line, " audio samples");
        restarted |= strstr(line, "frame changed from") || strstr(line, "Reconfiguring filter");
    }
    /* Some containers count their length from timestamp 0, and not from the first picture. */
    double short_s = file_s - fabs(sound->media->picture_s) -
                     (double)sound->format.frames / sound->format.sample_rate;
    if (sound->media->has_picture && short_s > UNEVEN_ENDS_S)
        faults->ends_early_s = short_s;
    if (faults->jumps > 0 || faults->is_damaged)
        faults->rounding_ms += HOLE_MS;
    /* The count of samples starts afresh where the sound's format changes, and loses any hole. */
    faults->has_lost_time = restarted || (faults->is_damaged && !container->has_timestamps);
    faults->is_damaged |= restarted;
    return status;
}

void media_sound_close(media_sound *sound)
{
    ffmpeg_close(&sound->run);
}
