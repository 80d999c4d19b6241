/* Where a glitch of each kind and length says to look. */
#include "measure/glitch/result.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

enum { MAX_BLOCKS = 32 }; /* of more, some size fits by chance */

static const double engine_rate = 48000;
static const double slack_frames = 2;

static const struct {
    const char *name;
    double frames;
    double single_slack; /* a share of one block: WASAPI's period differs between drivers */
} engines[] = {
    {"512 frames (Wwise, FMOD)", 512, 0},
    {"256 (XAudio2)", 256, 0},
    {"128 (SHAPE)", 128, 0},
    {"about 10 ms (WASAPI)", 480, 0.07},
    {"about 5 ms (WASAPI)", 240, 0.07},
    {"40 ms (Game Chat 2)", 1920, 0},
};

#define SAY(causes, ...) \
    thock_print_to((causes)->sentences[(causes)->count++], sizeof *(causes)->sentences, __VA_ARGS__)

static int whole_blocks(double frames, double block_frames, double single_slack)
{
    double blocks = round(frames / block_frames);
    double slack = fmin(slack_frames, block_frames / 16);
    slack = blocks == 1 ? fmax(slack, single_slack * block_frames) : slack;
    return blocks <= MAX_BLOCKS && fabs(frames - blocks * block_frames) <= slack ? (int)blocks : 0;
}

/* Lists every block size of which `frames` is a whole number. */
static void list_fits(const glitch_result *result, int64_t frames, char *text, size_t size)
{
    text[0] = '\0';
    int blocks = result->own_block_frames
                     ? whole_blocks((double)frames, (double)result->own_block_frames, 0)
                     : 0;
    if (blocks)
        thock_append_to(text, size, "%d × %lld frames (your frame size)", blocks,
                        (long long)result->own_block_frames);
    for (size_t i = 0; i < THOCK_COUNT(engines); i++) {
        blocks = whole_blocks((double)frames * engine_rate / result->sample_rate, engines[i].frames,
                              engines[i].single_slack);
        if (blocks)
            thock_append_to(text, size, "%s%d × %s", text[0] ? ", " : "", blocks, engines[i].name);
    }
}

static void say_fits(glitch_causes *causes, const glitch_result *result, const char *fits)
{
    if (fits[0])
        SAY(causes, "The length fits %s%s. A fit is only a hint of which part is at fault.", fits,
            result->sample_rate == engine_rate ? "" : ", with the engines at 48 kHz");
}

static thock_number_text in_ms(const glitch_result *result, int64_t frames)
{
    return thock_format_number(ms_from_frames((double)frames, result->sample_rate), 1);
}

static void explain_dropout(glitch_causes *causes, const glitch *found, bool fits)
{
    if (fits)
        SAY(causes, "The silence lasts a whole number of an engine's blocks, so the engine was "
                    "probably starved of time.");
    else
        SAY(causes,
            "The length of the silence fits no usual engine's block. Look at streaming, at "
            "decoding or for a voice that was cut, or give your block size as --frame-size.");
    if (found->delay_frames > 0)
        SAY(causes, "The sound waited, and runs %lld frames later from here on.",
            (long long)found->delay_frames);
}

static void explain_stutter(glitch_causes *causes, const glitch_result *result, const glitch *found)
{
    if (found->distance_frames > found->frames)
        SAY(causes,
            "The sound of %lld frames earlier is heard again: a read cursor overran the "
            "write cursor of a buffer that long.",
            (long long)found->distance_frames);
    else
        SAY(causes,
            "The same %lld frames repeat for %s ms: a buffer was submitted again, or a read "
            "cursor overran the write cursor.",
            (long long)found->frames, in_ms(result, found->span.end - found->span.first).text);
}

static void explain_skip(glitch_causes *causes, const glitch *found)
{
    if (found->cycle_frames > 0)
        SAY(causes,
            "The tone jumps: an overrun. A tone hides any whole number of its cycles (%s frames), "
            "lost or played twice; thock soak gives the full length.",
            thock_format_number(found->cycle_frames, 1).text);
    else
        SAY(causes, "Frames were lost: an overrun, in which a buffer was overwritten before it "
                    "was read.");
}

static void explain_pop(glitch_causes *causes, const glitch *found)
{
    if (found->gain_db != 0)
        SAY(causes, "The level jumps by %s dB in one frame: ramp the change.",
            thock_format_number(found->gain_db, 1).text);
    else if (found->recurs)
        SAY(causes, "This click recurs regularly. Look for a bad loop point, or for an effect that "
                    "goes wrong at the edge of a block.");
    else
        SAY(causes, "This click does not recur regularly. Look for a faulty effect, corrupt "
                    "memory, or a bad loop point that is seldom passed.");
}

static void explain_clipping(glitch_causes *causes, const glitch *found)
{
    thock_number_text level = thock_format_number(db_from_gain(found->peak), 1);
    if (found->count)
        SAY(causes,
            "The sound is too loud: %lld samples are cut off at %s dBFS, which is heard as a "
            "warble. Turn the gain down, or add a limiter.",
            (long long)found->count, level.text);
    else
        SAY(causes,
            "The sound is too loud: its peaks are pressed down to %s dBFS, which is heard as a "
            "warble. Turn the gain down before the stage that saturates.",
            level.text);
}

static void explain_kind(glitch_causes *causes, const glitch_result *result, const glitch *found,
                         bool fits)
{
    switch (found->kind) {
    case GLITCH_DROPOUT:
        explain_dropout(causes, found, fits);
        break;
    case GLITCH_STUTTER:
        explain_stutter(causes, result, found);
        break;
    case GLITCH_SKIP:
        explain_skip(causes, found);
        break;
    case GLITCH_POP:
        explain_pop(causes, found);
        break;
    case GLITCH_CLIPPING:
        explain_clipping(causes, found);
        break;
    case GLITCH_ZIPPER:
        SAY(causes,
            "The gain moves by %s dB in %lld steps: a parameter changes once a block. "
            "Ramp it within the block.",
            thock_format_number(found->gain_db, 1).text, (long long)found->count);
        break;
    case GLITCH_FAULT:
        SAY(causes, "%s",
            found->frames > 0
                ? "Other sound took the place of what was played. Listen at this time, and "
                  "look for a corrupt buffer, a failed decoder or a change of route."
                : "The sound breaks here, and goes on in a form that no skip explains. "
                  "Look for a voice or an effect that was started afresh.");
        break;
    case GLITCH_LOST_CHANNEL:
        SAY(causes, "This channel stays silent while another plays on. Look at its cable, its "
                    "routing and the panning.");
        break;
    case GLITCH_SWAP:
        SAY(causes, "This channel carries the sound of another. Look at the channel map, or for "
                    "one sample that was lost from an interleaved buffer.");
        break;
    default:
        SAY(causes,
            "One sound was started twice, %s ms apart, the second at %s dB: look for an "
            "event that fires on two frames or from two objects.",
            in_ms(result, found->frames).text, thock_format_number(found->gain_db, 1).text);
    }
}

glitch_causes glitch_causes_of(const glitch_result *result, const glitch *found)
{
    glitch_causes causes = {0};
    if (found->in_source) {
        SAY(&causes, "The reference has it too: it is the content's fault, not the engine's.");
        return causes;
    }
    char fits[240] = "";
    if (found->kind != GLITCH_CLIPPING && found->kind < GLITCH_LOST_CHANNEL &&
        found->cycle_frames == 0)
        list_fits(result, found->frames, fits, sizeof fits);
    explain_kind(&causes, result, found, fits[0] != '\0');
    say_fits(&causes, result, fits);
    return causes;
}
