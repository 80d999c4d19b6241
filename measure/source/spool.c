#include "measure/source/decoder.h"

#include "calib/os/files.h"
#include "calib/support/units.h"
#include "measure/os/process.h"

enum { STEP_SAMPLES = 1 << 14 };
/* A search goes back once to its match, and once more to follow it. */
enum { MOST_REWINDS = 4 };
enum { SHORT_BYTES = 128 << 20 }; /* nearly six minutes of stereo */
enum { MOST_HOURS = 100 };

/* Decodes to the end, and returns the frames. Keeps them if they fit `most_bytes` and the disk. */
static int64_t pass(sound_spool *spool, sound_decoder *decoder, int64_t most_bytes,
                    int64_t most_frames)
{
    float samples[STEP_SAMPLES];
    size_t frame_bytes = decoder->format.channels * sizeof *samples;
    size_t step = STEP_SAMPLES / decoder->format.channels, got;
    int64_t frames = 0;
    spool->kept = thock_os_nameless_file();
    do {
        got = decoder->read(decoder, frames, step, samples);
        frames += (int64_t)got;
        if (spool->kept && (frames * (int64_t)frame_bytes > most_bytes ||
                            fwrite(samples, frame_bytes, got, spool->kept) != got))
            spool_close(spool);
    } while (got > 0 && frames <= most_frames);
    if (spool->kept && fflush(spool->kept) != 0)
        spool_close(spool);
    spool->next_frame = frames;
    return frames;
}

thock_status spool_open(sound_spool *spool, sound_decoder *decoder, thock_error *error)
{
    int64_t most_frames = llround(MOST_HOURS * 3600.0 * decoder->format.sample_rate);
    decoder->format.frames = pass(spool, decoder, SHORT_BYTES, most_frames);
    if (decoder->format.frames > most_frames)
        return THOCK_FAIL(error, THOCK_TOO_LARGE,
                          "The sound of %s lasts over %d hours. Give a part of it.",
                          decoder->format.path, MOST_HOURS);
    return decoder->finish(decoder, error);
}

static bool go_to(sound_spool *spool, sound_decoder *decoder, int64_t frame)
{
    if (frame < spool->next_frame) {
        if (decoder->rewind(decoder, NULL) != THOCK_OK)
            return false;
        spool->next_frame = 0;
        if (++spool->rewinds == MOST_REWINDS + 1) {
            (void)pass(spool, decoder, INT64_MAX, decoder->format.frames);
            return spool->kept || go_to(spool, decoder, frame);
        }
    }
    float passed[STEP_SAMPLES];
    for (size_t got = 1; got > 0 && spool->next_frame < frame; spool->next_frame += (int64_t)got)
        got = decoder->read(
            decoder, spool->next_frame,
            min_size(STEP_SAMPLES / decoder->format.channels, (size_t)(frame - spool->next_frame)),
            passed);
    return spool->next_frame == frame;
}

size_t spool_read(sound_spool *spool, sound_decoder *decoder, int64_t first_frame, size_t frames,
                  float *samples)
{
    if (!spool->kept && !go_to(spool, decoder, first_frame))
        return 0;
    size_t frame_bytes = decoder->format.channels * sizeof *samples;
    if (spool->kept)
        return thock_os_read_at(spool->kept, first_frame * (int64_t)frame_bytes, samples,
                                frames * frame_bytes) /
               frame_bytes;
    size_t got = decoder->read(decoder, first_frame, frames, samples);
    spool->next_frame += (int64_t)got;
    return got;
}

void spool_close(sound_spool *spool)
{
    if (spool->kept)
        (void)fclose(spool->kept);
    spool->kept = NULL;
}
