#include "ui/results/calibration_words.h"

#include "calib/support/text.h"

#include <math.h>

static const double NOTICEABLE_MS = 10;
static const char HABIT[] = "This includes your own habit: most people tap some tens of ms ahead "
                            "of a beat.";

typedef struct {
    char text[HEADLINE_BYTES];
} phrase;

/* "130 ms late", "39 ms early" or "on time". */
static phrase exact_lateness(double ms)
{
    phrase words = {"on time"};
    if (ms != 0)
        thock_print_to(words.text, sizeof words.text, "%.10g ms %s", fabs(ms),
                       ms > 0 ? "late" : "early");
    return words;
}

/* Taps and a dial tell nothing finer than a ms. */
static phrase lateness(double ms)
{
    return exact_lateness(round(ms));
}

static const char *source_of(thock_method method)
{
    switch (method) {
    case THOCK_METHOD_TAPS:
        return "from your taps";
    case THOCK_METHOD_MICROPHONE:
        return "by microphone";
    case THOCK_METHOD_DIAL:
        return "as you set it on the dial";
    case THOCK_METHOD_LOOPBACK:
        return "by loopback";
    case THOCK_METHOD_DRIVER:
        return "as the driver claims";
    default:
        return "typed in";
    }
}

figure_words describe_figure(thock_figure figure)
{
    figure_words words = {.value = "not measured"};
    if (!figure.method)
        return words;
    phrase value =
        figure.method == THOCK_METHOD_MANUAL ? exact_lateness(figure.ms) : lateness(figure.ms);
    thock_copy_text(words.value, sizeof words.value, value.text);
    if (figure.margin_ms > 0)
        thock_print_to(words.detail, sizeof words.detail, "give or take %.0f ms, ",
                       ceil(figure.margin_ms));
    thock_append_to(words.detail, sizeof words.detail, "%s", source_of(figure.method));
    return words;
}

static void add_taps(char *verdict, const thock_tap_result *taps)
{
    thock_append_to(verdict, VERDICT_BYTES, "%zu taps", taps->used);
    if (taps->rejected > 0)
        thock_append_to(verdict, VERDICT_BYTES, " (%zu more %s left out)", taps->rejected,
                        taps->rejected == 1 ? "was" : "were");
    thock_append_to(verdict, VERDICT_BYTES, ".");
}

static void add_bias(char *verdict, thock_figure bias)
{
    thock_append_to(verdict, VERDICT_BYTES, " You yourself tap %s, and that is left out.",
                    lateness(bias.ms).text);
}

static void describe_offset(step_words *words, const step_result *result, const char *subject)
{
    thock_print_to(words->headline, HEADLINE_BYTES, "%s is %s", subject,
                   lateness(result->figure.ms).text);
    thock_print_to(
        words->verdict, VERDICT_BYTES, "Give or take %.0f ms, %s ", ceil(result->figure.margin_ms),
        result->figure.method == THOCK_METHOD_MICROPHONE ? "as the microphone heard" : "from");
    add_taps(words->verdict, &result->taps);
    if (result->bias.method)
        add_bias(words->verdict, result->bias);
    else
        thock_append_to(words->verdict, VERDICT_BYTES, " %s", HABIT);
    if (result->figure.method == THOCK_METHOD_MICROPHONE)
        thock_append_to(words->verdict, VERDICT_BYTES,
                        " It holds where the microphone is: sound takes 3 ms to go a metre.");
}

static void describe_dial(step_words *words, const step_result *result)
{
    double dial_ms = result->figure.ms;
    if (dial_ms == 0)
        thock_print_to(words->headline, HEADLINE_BYTES, "Sound and picture come together");
    else
        thock_print_to(words->headline, HEADLINE_BYTES, "Sound comes %.0f ms %s the picture",
                       fabs(dial_ms), dial_ms > 0 ? "after" : "before");
    thock_print_to(words->verdict, VERDICT_BYTES,
                   "That is your own judgement, so it has no margin. It takes the place of the "
                   "bouncing ball's result.");
}

static void describe_check(step_words *words, const step_result *result)
{
    const thock_figure *residual = &result->figure;
    bool holds = fabs(residual->ms) <= fmax(residual->margin_ms, NOTICEABLE_MS);
    thock_print_to(words->headline, HEADLINE_BYTES, "Your hits are %s",
                   lateness(residual->ms).text);
    thock_print_to(words->verdict, VERDICT_BYTES, "Give or take %.0f ms, from ",
                   ceil(residual->margin_ms));
    add_taps(words->verdict, &result->taps);
    if (result->bias.method)
        add_bias(words->verdict, result->bias);
    thock_append_to(words->verdict, VERDICT_BYTES, " %s",
                    holds ? "That is as close as taps can tell: the calibration holds."
                          : "That is more than chance would explain. Do the sound step again.");
}

static const char *headline_of_failure(thock_status status)
{
    switch (status) {
    case THOCK_NO_RHYTHM:
        return "The taps did not follow the beat";
    case THOCK_AMBIGUOUS:
        return "It is unclear which beat you tapped";
    default:
        return "This step could not be run";
    }
}

step_words describe_step(const step_result *result)
{
    step_words words = {0};
    if (result->error.status != THOCK_OK) {
        thock_copy_text(words.headline, HEADLINE_BYTES, headline_of_failure(result->error.status));
        thock_copy_text(words.verdict, VERDICT_BYTES, result->error.message);
    } else if (result->step == STEP_DIAL) {
        describe_dial(&words, result);
    } else if (result->step == STEP_CHECK) {
        describe_check(&words, result);
    } else {
        describe_offset(&words, result, result->step == STEP_SOUND ? "Sound" : "The picture");
    }
    return words;
}

void describe_profile(const thock_profile *profile, char verdict[VERDICT_BYTES])
{
    thock_print_to(verdict, VERDICT_BYTES, "Sound is %s. The picture is %s.",
                   describe_figure(profile->audio).value, describe_figure(profile->video).value);
    if (profile->bias.method)
        add_bias(verdict, profile->bias);
    else if (profile->audio.method == THOCK_METHOD_TAPS ||
             profile->video.method == THOCK_METHOD_TAPS)
        thock_append_to(verdict, VERDICT_BYTES, " %s", HABIT);
}

void describe_taps(const thock_tap_result *taps, char verdict[VERDICT_BYTES])
{
    thock_print_to(verdict, VERDICT_BYTES, "The taps are %s, give or take %.0f ms, from ",
                   lateness(taps->offset_ms).text, ceil(taps->margin_ms));
    add_taps(verdict, taps);
    thock_append_to(verdict, VERDICT_BYTES,
                    " That is the hardware's delay plus the player's habit: most people tap some "
                    "tens of ms ahead of a beat.");
}
