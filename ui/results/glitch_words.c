#include "ui/results/glitch_words.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#define SAY(words, ...) thock_append_to((words).text, sizeof(words).text, __VA_ARGS__)

static const struct {
    const char *name, *one, *many, *cause;
    bool comes_in_blocks; /* so its length hints at an engine */
} KINDS[GLITCH_KIND_COUNT] = {
    [GLITCH_DROPOUT] = {"dropout", "dropout", "dropouts",
                        "The length fits no usual block: look at streaming, decoding or a loop "
                        "point, or for a voice that was cut.",
                        true},
    [GLITCH_STUTTER] = {"stutter", "stutter", "stutters",
                        "A buffer was submitted again, or a read cursor overran the write cursor.",
                        true},
    [GLITCH_SKIP] = {"skip", "skip", "skips",
                     "Frames were lost: a buffer was overwritten before it was read, or a loop "
                     "point is early.",
                     true},
    [GLITCH_POP] = {"pop", "pop", "pops",
                    "Look for a faulty effect, corrupt memory or a bad loop point.", false},
    [GLITCH_CLIPPING] = {"clipping", "clipped passage", "clipped passages",
                         "Turn the gain down before the stage that saturates, or add a limiter.",
                         false},
    [GLITCH_ZIPPER] = {"zipper", "zipper", "zippers",
                       "The gain changes once a block: ramp it within the block.", true},
    [GLITCH_DOUBLE_TRIGGER] = {"double_trigger", "double trigger", "double triggers",
                               "One sound was started twice: look for an event that fires on two "
                               "frames, or from two objects.",
                               true},
    [GLITCH_FAULT] = {"fault", "unnamed fault", "unnamed faults",
                      "The sound breaks up, or other sound takes its place: look for a corrupt "
                      "buffer, a failed decoder or a change of route.",
                      false},
    [GLITCH_LOST_CHANNEL] = {"lost_channel", "lost channel", "lost channels",
                             "It is silent while another plays on: look at its cable, its routing "
                             "and the panning.",
                             false},
    [GLITCH_SWAP] = {"swap", "swap of channels", "swaps of channels",
                     "It carries another channel's sound: look at the channel map, or for a sample "
                     "lost from an interleaved buffer.",
                     false},
    [GLITCH_INVERTED_CHANNEL] = {"inverted_channel", "inverted channel", "inverted channels",
                                 "Its polarity is opposite to another's: look at its wiring, or "
                                 "for a negative gain.",
                                 false},
    [GLITCH_LATE_CHANNEL] = {"late_channel", "late channel", "late channels",
                             "It lags another: look for an effect or a buffer on that channel "
                             "alone.",
                             true},
    [GLITCH_MONO] = {"mono", "downmix to mono", "downmixes to mono",
                     "Left and right are the same: look for a mono bus, import setting or headset "
                     "mode.",
                     false},
};

static const struct {
    const char *name;
    double frames;       /* at 48 kHz */
    double single_slack; /* a share of one block: WASAPI's period differs between drivers */
} ENGINES[] = {
    {"512 frames (Wwise, FMOD)", 512, 0},
    {"256 (XAudio2)", 256, 0},
    {"128 (SHAPE)", 128, 0},
    {"about 10 ms (WASAPI)", 480, 0.07},
    {"about 5 ms (WASAPI)", 240, 0.07},
    {"40 ms (Game Chat 2)", 1920, 0},
};

const char *glitch_kind_name(glitch_kind kind)
{
    return KINDS[kind].name;
}

glitch_words glitch_verdict(const glitch_result *result)
{
    const glitch_log *log = &result->log;
    gate_evidence evidence = glitch_evidence(result);
    glitch_words words = {""};
    size_t left = log->count;
    for (int kind = 0; kind < GLITCH_KIND_COUNT; kind++) {
        size_t count = log->kind_counts[kind];
        const char *joint = left == count ? " and " : ", ";
        if (count)
            SAY(words, "%s%zu %s", words.text[0] ? joint : "", count,
                count == 1 ? KINDS[kind].one : KINDS[kind].many);
        left -= count;
    }
    /* Rounded down where it is not all, so that it never reads as the whole. */
    bool is_whole = checked_whole(evidence.parts);
    double checked_s = evidence.parts[0].checked;
    SAY(words, "%s in %s%s s%s.", log->count ? "" : "No glitch", is_whole ? "" : "the ",
        thock_format_number(is_whole ? checked_s : floor(10 * checked_s) / 10, 1).text,
        is_whole ? "" : " that could be checked");
    if (log->in_source_count && log->in_source_count == log->count)
        SAY(words, " %s in the reference too: mend the content, not the engine.",
            log->count == 1 ? "It is" : "All are");
    else if (log->in_source_count)
        SAY(words, " The reference has %zu of them too.", log->in_source_count);
    if (result->recurrence == GLITCHES_REGULAR)
        SAY(words, " They recur every %s s: look for a periodic task, or a loop of that length.",
            thock_format_number(result->period_s, 3).text);
    else if (result->recurrence == GLITCHES_INTERMITTENT)
        SAY(words, " They are intermittent: look for load spikes at those times.");
    return words;
}

static int whole_blocks(double frames, double block_frames, double single_slack)
{
    const double most_blocks = 32; /* of more, some size fits by chance */
    double blocks = round(frames / block_frames), slack = fmin(2, block_frames / 16);
    slack = blocks == 1 ? fmax(slack, single_slack * block_frames) : slack;
    return blocks <= most_blocks && fabs(frames - blocks * block_frames) <= slack ? (int)blocks : 0;
}

glitch_words glitch_block_hint(const glitch_result *result, const glitch *found)
{
    const double engine_rate = 48000, frames = (double)found->frames;
    glitch_words fits = {""}, words = {""};
    if (!KINDS[found->kind].comes_in_blocks || found->cycle_frames > 0 || found->in_source)
        return words;
    int blocks =
        result->own_block_frames ? whole_blocks(frames, (double)result->own_block_frames, 0) : 0;
    if (blocks)
        SAY(fits, "%d × %lld frames (your frame size)", blocks,
            (long long)result->own_block_frames);
    for (size_t i = 0; i < THOCK_COUNT(ENGINES); i++) {
        blocks = whole_blocks(frames * engine_rate / result->sample_rate, ENGINES[i].frames,
                              ENGINES[i].single_slack);
        if (blocks)
            SAY(fits, "%s%d × %s", fits.text[0] ? ", " : "", blocks, ENGINES[i].name);
    }
    if (fits.text[0])
        SAY(words, "The length fits %s%s.", fits.text,
            result->sample_rate == engine_rate ? "" : ", with the engines at 48 kHz");
    return words;
}

glitch_words glitch_cause(const glitch_result *result, const glitch *found)
{
    glitch_words words = {""};
    if (found->in_source)
        SAY(words, "The reference has it too: it is the content's fault, not the engine's.");
    else if (found->kind == GLITCH_DROPOUT && glitch_block_hint(result, found).text[0])
        SAY(words, "The silence lasts whole blocks, so the engine was probably starved of time.");
    else if (glitch_length_uncertainty(result, found))
        SAY(words,
            "Look for an engine that was starved of time, or at streaming. A lossless capture "
            "gives the exact length, which tells them apart.");
    else if (found->cycle_frames > 0)
        SAY(words,
            "The tone jumps by that much, give or take any number of its cycles of %s frames, so "
            "frames may also have been repeated. `thock soak` tells which, and how many.",
            thock_format_number(found->cycle_frames, 1).text);
    else if (found->kind == GLITCH_POP && found->gain_db != 0)
        SAY(words, "The level jumps in one frame: ramp the change.");
    else if (found->kind == GLITCH_FAULT && found->frames == 0)
        SAY(words, "The sound breaks, and no skip explains it: look for a voice or an effect that "
                   "was started afresh.");
    else
        SAY(words, "%s", KINDS[found->kind].cause);
    return words;
}
