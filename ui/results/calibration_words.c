#include "ui/results/calibration_words.h"

#include "calib/support/text.h"
#include "measure/calibration/result.h"
#include "measure/figure/rounding.h"

#include <math.h>
#include <stdlib.h>

static const char HABIT[] =
    "Most people tap a little ahead of the beat, and that is in this figure.";

/* "130 ms late", "39 ms early" or "on time". */
static prose exact_lateness(double ms)
{
    return ms == 0 ? prose_of("on time")
                   : prose_of("%.10g ms %s", fabs(ms), ms > 0 ? "late" : "early");
}

/* Taps and a dial tell nothing finer than a ms. */
static prose lateness(double ms)
{
    return exact_lateness(round(ms));
}

static double whole_margin_ms(double margin_ms)
{
    return figure_rounded_up_to(margin_ms, 0);
}

static const char *const SOURCES[] = {
    [THOCK_METHOD_MANUAL] = "typed in",           [THOCK_METHOD_TAPS] = "from your taps",
    [THOCK_METHOD_MICROPHONE] = "by microphone",  [THOCK_METHOD_DIAL] = "from the dial",
    [THOCK_METHOD_LOOPBACK] = "from a recording", [THOCK_METHOD_DRIVER] = "as the driver claims"};

figure_words describe_figure(thock_figure figure)
{
    figure_words words = {.value = "not measured"};
    if (!figure.method)
        return words;
    prose value =
        figure.method == THOCK_METHOD_MANUAL ? exact_lateness(figure.ms) : lateness(figure.ms);
    thock_copy_text(words.value, sizeof words.value, value.text);
    if (figure.margin_ms > 0)
        thock_print_to(words.detail, sizeof words.detail, "give or take %.0f ms, ",
                       whole_margin_ms(figure.margin_ms));
    thock_append_to(words.detail, sizeof words.detail, "%s", SOURCES[figure.method]);
    return words;
}

const char *offset_label(offset_kind kind, thock_figure offset)
{
    if (offset.method == THOCK_METHOD_TAPS)
        return kind == SOUND_OFFSET ? "Taps to sound" : "Taps to picture";
    if (offset.ms < 0)
        return kind == SOUND_OFFSET ? "Sound offset" : "Picture offset";
    return kind == SOUND_OFFSET ? "Sound" : "Picture";
}

const char *offset_advice(offset_kind kind, thock_figure offset)
{
    static const char *const ADVICE[][2] = {
        [GRADE_FINE] = {"Your sound is fine, so leave your game's sound offset alone.",
                        "Your picture is fine, so leave your game's picture offset alone."},
        [GRADE_LATE] = {"The sound is a little late, and an offset in your game will fix that.",
                        "The picture is a little late. An offset will fix that; on a TV, turn on "
                        "Game Mode first."},
        [GRADE_VERY_LATE] = {"That much delay is usual for Bluetooth or a TV. An offset fixes the "
                             "music but not hit sounds, so turn those off. On a TV, try Game Mode.",
                             "The picture is very late. Turn on your TV's Game Mode, and measure "
                             "again."},
        [GRADE_TOO_EARLY] = {"Sound cannot come early, and people do not tap that far ahead. Do "
                             "the sound step again.",
                             "A picture cannot come early, and people do not tap that far ahead. "
                             "Do the sight step again."},
    };
    return offset.method ? ADVICE[grade_offset(offset)][kind] : "";
}

figure_words describe_difference(thock_figure difference)
{
    figure_words words = describe_figure(difference);
    long ms = lround(difference.ms);
    if (difference.method && ms == 0)
        thock_copy_text(words.value, sizeof words.value, "No difference");
    else if (difference.method)
        thock_print_to(words.value, sizeof words.value, "%ld ms %s", labs(ms),
                       ms > 0 ? "later" : "sooner");
    return words;
}

const char *difference_advice(thock_figure difference)
{
    if (grade_offset(difference) == GRADE_VERY_LATE)
        return "thock can move all your games by this much. That fixes the music but not hit "
               "sounds, so turn those off. On a TV, try Game Mode and measure again.";
    return is_negligible(difference)
               ? "The two are so alike that your games will feel the same."
               : "thock can move all your games by this much, and back again.";
}

static prose taps_margin(const thock_tap_result *taps)
{
    return prose_of("Give or take %.0f ms, from %zu taps%s.", whole_margin_ms(taps->margin_ms),
                    taps->used,
                    taps->rejected ? prose_of(" (%zu more left out)", taps->rejected).text : "");
}

/* The headline is what the player did, and so what the plot and the highway showed. */
static void tell_of_taps(step_words *words, const char *subject, const step_result *result)
{
    words->headline = prose_of("Your %s were %s", subject,
                               lateness(result->taps.offset_ms - result->queue_ms).text);
    words->verdict = taps_margin(&result->taps);
    if (result->bias.method && (result->step != STEP_CHECK || grade_check(result) != CHECK_ON_TIME))
        say(&words->verdict, " You tend to tap %s. Without that you were %s, give or take %.0f ms.",
            lateness(result->bias.ms).text, lateness(result->figure.ms - result->queue_ms).text,
            whole_margin_ms(result->figure.margin_ms));
}

static void describe_heard_offset(step_words *words, thock_figure offset, thock_figure bias)
{
    if (round(offset.ms) > 0)
        words->headline = prose_of("Sound is %s", lateness(offset.ms).text);
    else
        words->headline = prose_of("The microphone found no delay");
    words->verdict =
        prose_of("That is the true delay, give or take %.0f ms. Your own feel differs: you tend "
                 "to tap %s.",
                 whole_margin_ms(offset.margin_ms), lateness(bias.ms).text);
}

static void describe_offset(step_words *words, const step_result *result)
{
    thock_figure offset = without_queue(result->figure, result->queue_ms);
    if (offset.method == THOCK_METHOD_MICROPHONE)
        describe_heard_offset(words, offset, result->bias);
    else
        tell_of_taps(words, "taps", result);
    if (!result->bias.method && grade_offset(offset) == GRADE_FINE && round(offset.ms) < 0)
        say(&words->verdict, " Most people tap a little early.");
    words->advice =
        offset_advice(result->step == STEP_SOUND ? SOUND_OFFSET : PICTURE_OFFSET, offset);
    words->is_good = grade_offset(offset) != GRADE_TOO_EARLY;
}

static void describe_dial(step_words *words, const step_result *result)
{
    thock_figure dial = without_queue(result->figure, result->queue_ms);
    words->is_good = result->notices.count == 0;
    if (result->dial_unmoved) {
        words->headline = prose_of("The dial was not moved");
        words->verdict = prose_of("Your offsets stay as they were.");
        return;
    }
    if (round(dial.ms) == 0)
        words->headline = prose_of("Sound and picture come together");
    else
        words->headline = prose_of("Sound comes %.0f ms %s the picture", fabs(round(dial.ms)),
                                   dial.ms > 0 ? "after" : "before");
    if (dial.margin_ms > 0)
        words->verdict = prose_of("Give or take %.0f ms: it is the middle between your two marks.",
                                  whole_margin_ms(dial.margin_ms));
    else
        words->verdict =
            prose_of("That is your own judgement, so thock cannot say how exact it is.");
    if (result->picture.method)
        say(&words->verdict, " It sets the picture's offset to %+ld ms.",
            lround(result->picture.ms));
    if (round(result->queue_ms) > 0)
        say(&words->verdict, " The other %.0f ms on the dial are thock's own.", result->queue_ms);
}

static void describe_check(step_words *words, const step_result *result)
{
    static const char *const ADVICE[] = {
        [CHECK_ON_TIME] = "That is too little to feel, so your offsets are good.",
        [CHECK_UNSURE] = "That could be chance. If it comes up again, correct it.",
        [CHECK_HABIT_ONLY] = ("The true delay is right, but a game counts your habit against you. "
                              "Your own feel would put your hits on time."),
        [CHECK_FAILED] = "The check failed: that is enough to cost you points."};
    check_grade grade = grade_check(result);
    tell_of_taps(words, "hits", result);
    words->is_good = grade == CHECK_ON_TIME || grade == CHECK_HABIT_ONLY;
    words->advice = ADVICE[grade];
}

step_words describe_step(const step_result *result)
{
    step_words words = {.advice = ""};
    if (result->error.status != THOCK_OK) {
        words.headline = prose_of("No result this time");
        words.verdict = prose_of("%s", result->error.message);
    } else if (result->step == STEP_DIAL) {
        describe_dial(&words, result);
    } else if (result->step == STEP_CHECK) {
        describe_check(&words, result);
    } else {
        describe_offset(&words, result);
    }
    return words;
}

prose step_verdict(const step_result *result)
{
    step_words words = describe_step(result);
    return prose_of("%s. %s%s%s", words.headline.text, words.verdict.text, *words.advice ? " " : "",
                    words.advice);
}

/* Only taps can be early: a delay never is. */
static prose offset_sentence(offset_kind kind, thock_figure offset)
{
    const char *noun = kind == SOUND_OFFSET ? "sound" : "picture";
    figure_words words = describe_figure(offset);
    if (offset.method == THOCK_METHOD_TAPS)
        return prose_of("Your taps to the %s are %s.", noun, words.value);
    if (offset.ms < 0)
        return prose_of("The %s's offset is for hits that are %s.", noun, words.value);
    return prose_of("%s is %s.", kind == SOUND_OFFSET ? "Sound" : "The picture", words.value);
}

prose describe_profile(const thock_profile *profile)
{
    prose words =
        offset_sentence(SOUND_OFFSET, without_queue(profile->audio, profile->audio_queue_ms));
    say(&words, " %s", offset_sentence(PICTURE_OFFSET, profile->video).text);
    if (profile->bias.method)
        say(&words, " You tend to tap %s; that is left out.", lateness(profile->bias.ms).text);
    else if (profile->audio.method == THOCK_METHOD_TAPS ||
             profile->video.method == THOCK_METHOD_TAPS)
        say(&words, " %s", HABIT);
    return words;
}

prose describe_taps(const thock_tap_result *taps)
{
    return prose_of("The taps are %s. %s %s", lateness(taps->offset_ms).text,
                    taps_margin(taps).text, HABIT);
}
