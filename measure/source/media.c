/* Reads a file's tracks, sound and pictures from what ffmpeg prints and logs. */
#include "measure/source/media.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

enum { LISTING_BYTES = 16384, FILTER_BYTES = 200, SKIP_SIDE_DATA_BYTES = 10 };

/* Matroska's timestamps and MP4's edit lists count whole ms, and three are rounded: the
 * picture's, the sound's and the codec's delay. */
static const double TIMESTAMP_MS = 1.5;
/* Timestamps may stray this far from the count of samples before silence is put in or sound is cut.
 * It is above their rounding, and below the 20 ms of one lost packet. */
static const double HOLE_MS = 5;
/* A recorder stops its sound and its picture within this of each other. */
static const double UNEVEN_ENDS_S = 0.5;
/* A track that starts later than this is taken for a broken timestamp. */
static const double LATEST_START_S = 3600;

static const char *after(const char *text, const char *label)
{
    const char *found = text ? strstr(text, label) : NULL;
    return found ? found + strlen(label) : NULL;
}

static double whole_at(const char *text)
{
    return text ? (double)strtoll(text, NULL, 10) : NAN;
}

/* Whether a line of the log is from the part of ffmpeg whose name starts so. */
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
    listing[fread(listing, 1, LISTING_BYTES - 1, run->program.output)] = '\0';
    while (fgetc(run->program.output) != EOF)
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
        double *start_s = comes_from(line, "Parsed_ashowinfo")  ? &track->sound_s
                          : comes_from(line, "Parsed_showinfo") ? &media->picture_s
                                                                : NULL;
        media->seconds = fmax(media->seconds, duration_s(line));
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
    byte_range bytes;
    thock_status status = open_whole_file(path, &bytes, error);
    if (status != THOCK_OK)
        return status;
    *media = (media_file){
        .path = path, .container = container_of(bytes, path), .picture_s = NAN, .seconds = NAN};
    (void)fclose(bytes.stream);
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

/* Whether its decoder gives no priming samples ahead of the sound. */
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
    FILE *output = sound->run.program.output;
    unsigned char head[RIFF_BYTES], body[256];
    if (!fread(head, RIFF_BYTES, 1, output))
        return false;
    for (int chunk = 0; chunk < MOST_CHUNKS; chunk++) {
        if (!fread(head, CHUNK_BYTES, 1, output))
            return false;
        if (memcmp(head, "data", 4) == 0)
            return sound->format.channels > 0;
        if (fread(body, 1, head[4], output) < head[4])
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
                    thock_format_number(HOLE_MS / 1000, 3).text);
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
        done += fread(samples + done * sound->format.channels, frame_bytes, frames - done,
                      sound->run.program.output);
    sound->format.frames += (int64_t)done;
    return done;
}

thock_status media_sound_finish(media_sound *sound, thock_error *error)
{
    thock_status status = ffmpeg_finish(&sound->run, error);
    sound_faults *faults = &sound->faults;
    const sound_container *container = sound->media->container;
    bool restarted = false;
    char line[FFMPEG_LINE_BYTES];
    while (status == THOCK_OK && ffmpeg_log_line(&sound->run, line)) {
        bool is_error = strstr(line, "[error] ") != NULL;
        if (strstr(line, "ended prematurely") || strstr(line, "partial file"))
            faults->is_cut = true;
        else if (is_error) /* it also complains of pictures, which say nothing of the sound */
            faults->is_damaged |= comes_from(line, sound->track->codec) ||
                                  comes_from(line, container->demuxer) || strstr(line, "decoding");
        faults->jumps += strstr(line, "[SWR @") && strstr(line, " audio samples");
        restarted |= strstr(line, "frame changed from") || strstr(line, "Reconfiguring filter");
    }
    /* Some containers count their length from timestamp 0, and not from the first picture. */
    double short_s = sound->media->seconds - fabs(sound->media->picture_s) -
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

/* Of each cell, this many pixels are read each way. Averaging all costs as much as decoding. */
enum { TAPS = 3 };

thock_status video_start(const media_file *media, video_reader *video, thock_error *error)
{
    *video = (video_reader){.media = media, .aspect = NAN};
    if (!media->has_picture)
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s has sound but no picture. Give a video.",
                          media->path);
    char filter[FILTER_BYTES];
    thock_print_to(filter, sizeof filter,
                   "scale=%d:%d:flags=neighbor,format=gray,scale=%d:%d:flags=area,settb=1/"
                   "1000000,showinfo=checksum=0",
                   TAPS * PICTURE_COLUMNS, TAPS * PICTURE_ROWS, PICTURE_COLUMNS, PICTURE_ROWS);
    /* Deblocking changes no cell, and may be left out of the frames that no other is made from. */
    const char *before[] = {"-filter_threads", "1", "-skip_loop_filter", "noref", NULL};
    const char *output[] = {"-map",           "0:V:0",    "-vf",    filter, "-fps_mode",
                            "passthrough",    "-threads", "1",      "-f",   "rawvideo",
                            "-flush_packets", "0",        "pipe:1", NULL};
    return ffmpeg_start(&video->run, media->path, media->container, before, output, error);
}

/* Reads the log up to the next picture's line, which is written before its pixels are. */
static double next_timestamp_s(video_reader *video)
{
    char line[FFMPEG_LINE_BYTES];
    while (ffmpeg_log_line(&video->run, line)) {
        video->is_damaged |=
            strstr(line, "[error] Error while decoding") || strstr(line, "corrupt decoded frame");
        if (!comes_from(line, "Parsed_showinfo") || !strstr(line, " pts_time:"))
            continue;
        const char *cell_aspect = after(line, " sar:");
        if (whole_at(cell_aspect) > 0)
            video->aspect = whole_at(cell_aspect) / whole_at(after(cell_aspect, "/")) *
                            PICTURE_COLUMNS / PICTURE_ROWS;
        return strstr(line, "NOPTS") ? NAN : whole_at(after(line, " pts:")) / 1e6;
    }
    return NAN;
}

bool video_read(video_reader *video, picture_grid *picture)
{
    while (fread(picture->cells, PICTURE_CELLS, 1, video->run.program.output)) {
        picture->at_s = next_timestamp_s(video) - video->media->picture_s;
        if (!isnan(picture->at_s))
            return true;
    }
    return false;
}
