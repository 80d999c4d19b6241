#include "ui/results/calibration_words.h"

#include "calib/support/text.h"
#include "measure/calibration/grade.h"
#include "measure/figure/rounding.h"

#include <math.h>
#include <stdlib.h>

static const char HABIT[] =
    "Most people tap a little ahead of the beat, and that is in this figure.";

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

static double whole_margin_ms(double margin_ms)
{
    return figure_rounded_up_to(margin_ms, 0);
}

static const char *source_of(thock_method method)
{
    switch (method) {
    case THOCK_METHOD_TAPS:
        return "from your taps";
    case THOCK_METHOD_MICROPHONE:
        return "by microphone";
    case THOCK_METHOD_DIAL:
        return "from the dial";
    case THOCK_METHOD_LOOPBACK:
        return "from a recording";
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
                       whole_margin_ms(figure.margin_ms));
    thock_append_to(words.detail, sizeof words.detail, "%s", source_of(figure.method));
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

static void add_sentence(char *verdict, const char *sentence)
{
    thock_append_to(verdict, VERDICT_BYTES, "%s%s", *verdict ? " " : "", sentence);
}

static void add_margin(char *verdict, const thock_tap_result *taps)
{
    thock_append_to(verdict, VERDICT_BYTES, "Give or take %.0f ms, from %zu taps",
                    whole_margin_ms(taps->margin_ms), taps->used);
    if (taps->rejected > 0)
        thock_append_to(verdict, VERDICT_BYTES, " (%zu more left out)", taps->rejected);
    thock_append_to(verdict, VERDICT_BYTES, ".");
}

/* The headline is what the player did, and so what the plot and the highway showed. */
static void tell_of_taps(step_words *words, const char *subject, const step_result *result)
{
    thock_print_to(words->headline, HEADLINE_BYTES, "Your %s were %s", subject,
                   lateness(result->taps.offset_ms - result->queue_ms).text);
    add_margin(words->verdict, &result->taps);
    if (result->bias.method && (result->step != STEP_CHECK || grade_check(result) != CHECK_ON_TIME))
        thock_append_to(words->verdict, VERDICT_BYTES,
                        " You tend to tap %s. Without that you were %s, give or take %.0f ms.",
                        lateness(result->bias.ms).text,
                        lateness(result->figure.ms - result->queue_ms).text,
                        whole_margin_ms(result->figure.margin_ms));
}

static void describe_heard_offset(step_words *words, thock_figure offset, thock_figure bias)
{
    if (round(offset.ms) > 0)
        thock_print_to(words->headline, HEADLINE_BYTES, "Sound is %s", lateness(offset.ms).text);
    else
        thock_print_to(words->headline, HEADLINE_BYTES, "The microphone found no delay");
    thock_print_to(words->verdict, VERDICT_BYTES,
                   "That is the true delay, give or take %.0f ms. Your own feel differs: you tend "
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
        add_sentence(words->verdict, "Most people tap a little early.");
    words->advice =
        offset_advice(result->step == STEP_SOUND ? SOUND_OFFSET : PICTURE_OFFSET, offset);
    words->is_good = grade_offset(offset) != GRADE_TOO_EARLY;
}

static void describe_dial(step_words *words, const step_result *result)
{
    const thock_figure own = without_queue(result->figure, result->queue_ms), *dial = &own;
    words->is_good = result->notices.count == 0;
    if (result->dial_unmoved) {
        thock_print_to(words->headline, HEADLINE_BYTES, "The dial was not moved");
        thock_print_to(words->verdict, VERDICT_BYTES, "Your offsets stay as they were.");
        return;
    }
    if (round(dial->ms) == 0)
        thock_print_to(words->headline, HEADLINE_BYTES, "Sound and picture come together");
    else
        thock_print_to(words->headline, HEADLINE_BYTES, "Sound comes %.0f ms %s the picture",
                       fabs(round(dial->ms)), dial->ms > 0 ? "after" : "before");
    if (dial->margin_ms > 0)
        thock_print_to(words->verdict, VERDICT_BYTES,
                       "Give or take %.0f ms: it is the middle between your two marks.",
                       whole_margin_ms(dial->margin_ms));
    else
        thock_print_to(words->verdict, VERDICT_BYTES,
                       "That is your own judgement, so thock cannot say how exact it is.");
    if (result->picture.method)
        thock_append_to(words->verdict, VERDICT_BYTES, " It sets the picture's offset to %+ld ms.",
                        lround(result->picture.ms));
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
        thock_copy_text(words.headline, HEADLINE_BYTES, "No result this time");
        thock_copy_text(words.verdict, VERDICT_BYTES, result->error.message);
    } else if (result->step == STEP_DIAL) {
        describe_dial(&words, result);
    } else if (result->step == STEP_CHECK) {
        describe_check(&words, result);
    } else {
        describe_offset(&words, result);
    }
    if (result->step == STEP_DIAL && !result->dial_unmoved && round(result->queue_ms) > 0)
        thock_append_to(words.verdict, VERDICT_BYTES,
                        " The other %.0f ms on the dial are thock's own.", result->queue_ms);
    return words;
}

/* Only taps can be early: a delay never is. */
static void add_offset(char *verdict, offset_kind kind, thock_figure offset)
{
    const char *gap = *verdict ? " " : "", *noun = kind == SOUND_OFFSET ? "sound" : "picture";
    figure_words words = describe_figure(offset);
    if (offset.method == THOCK_METHOD_TAPS)
        thock_append_to(verdict, VERDICT_BYTES, "%sYour taps to the %s are %s.", gap, noun,
                        words.value);
    else if (offset.ms < 0)
        thock_append_to(verdict, VERDICT_BYTES, "%sThe %s's offset is for hits that are %s.", gap,
                        noun, words.value);
    else
        thock_append_to(verdict, VERDICT_BYTES, "%s%s is %s.", gap,
                        kind == SOUND_OFFSET ? "Sound" : "The picture", words.value);
}

void describe_profile(const thock_profile *profile, char verdict[VERDICT_BYTES])
{
    verdict[0] = '\0';
    add_offset(verdict, SOUND_OFFSET, without_queue(profile->audio, profile->audio_queue_ms));
    add_offset(verdict, PICTURE_OFFSET, profile->video);
    if (profile->bias.method)
        thock_append_to(verdict, VERDICT_BYTES, " You tend to tap %s; that is left out.",
                        lateness(profile->bias.ms).text);
    else if (profile->audio.method == THOCK_METHOD_TAPS ||
             profile->video.method == THOCK_METHOD_TAPS)
        add_sentence(verdict, HABIT);
}

step_words describe_taps(const thock_tap_result *taps)
{
    step_words words = {.advice = "", .is_good = true};
    thock_print_to(words.headline, HEADLINE_BYTES, "The taps are %s",
                   lateness(taps->offset_ms).text);
    add_margin(words.verdict, taps);
    add_sentence(words.verdict, HABIT);
    return words;
}

joined_words join_words(step_words words)
{
    joined_words joined;
    thock_print_to(joined.text, sizeof joined.text, "%s. %s%s%s", words.headline, words.verdict,
                   *words.advice ? " " : "", words.advice);
    return joined;
}
