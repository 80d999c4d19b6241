#include "calib/support/array.h"
#include "calib/support/random.h"
#include "tests/support/test.h"
#include "ui/results/calibration_words.h"

static step_words words_for(calibration_step step, thock_method method, double ms, double margin_ms)
{
    step_result result = {.step = step,
                          .figure = {method, ms, margin_ms},
                          .taps = {.offset_ms = ms, .margin_ms = margin_ms, .used = 24}};
    return describe_step(&result);
}

static void a_result_says_whether_it_is_good_and_what_helps(void **state)
{
    (void)state;
    static const struct {
        calibration_step step;
        thock_method method;
        double ms;
        bool is_good;
        const char *headline, *advice;
    } cases[] = {
        {STEP_SOUND, THOCK_METHOD_TAPS, -30, true, "Your taps were 30 ms early",
         "is fine, so leave"},
        {STEP_SOUND, THOCK_METHOD_TAPS, -115, true, "115 ms early", "is fine"},
        {STEP_SOUND, THOCK_METHOD_TAPS, -125, false, "125 ms early", "again"},
        {STEP_SOUND, THOCK_METHOD_TAPS, 35, true, "35 ms late", "an offset"},
        {STEP_SOUND, THOCK_METHOD_TAPS, 180, true, "180 ms late", "hit sounds"},
        {STEP_SOUND, THOCK_METHOD_MICROPHONE, 130, true, "Sound is 130 ms late", "hit sounds"},
        {STEP_SOUND, THOCK_METHOD_MICROPHONE, -30, false, "no delay", "again"},
        {STEP_SIGHT, THOCK_METHOD_TAPS, 120, true, "120 ms late", "Game Mode"},
        {STEP_CHECK, THOCK_METHOD_TAPS, -8, true, "Your hits were 8 ms early", "are good"},
        {STEP_CHECK, THOCK_METHOD_TAPS, 19, false, "19 ms late", "correct it"},
        {STEP_CHECK, THOCK_METHOD_TAPS, -25, false, "25 ms early", "failed"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        step_words words = words_for(cases[row].step, cases[row].method, cases[row].ms, 20);
        assert_contains(words.headline.text, cases[row].headline);
        assert_contains(words.advice, cases[row].advice);
        require(words.is_good == cases[row].is_good, "row %zu: %s", row, words.verdict.text);
    }
}

static bool calls_a_delay_early(const char *text)
{
    const char *claim = strstr(text, "ound is ");
    claim = claim ? claim : strstr(text, "icture is ");
    const char *early = claim ? strstr(claim, "ms early") : NULL;
    return early && !memchr(claim, '.', (size_t)(early - claim));
}

static void no_delay_is_ever_called_early_and_no_margin_is_understated(void **state)
{
    (void)state;
    assert_true(calls_a_delay_early("Sound is 30 ms early"));
    thock_random random = {15};
    for (int round = 0; round < 500; round++) {
        thock_figure figure = {(thock_method)(THOCK_METHOD_MANUAL + round % 4),
                               thock_random_between(&random, -200, 200),
                               thock_random_between(&random, 0.1, 40)};
        prose verdict = describe_profile(round % 8 < 4 ? &(thock_profile){.audio = figure}
                                                       : &(thock_profile){.video = figure});
        step_words words = words_for(STEP_SOUND, figure.method, figure.ms, figure.margin_ms);
        require(!calls_a_delay_early(verdict.text) && !calls_a_delay_early(words.headline.text),
                "%s %s", verdict.text, words.headline.text);
        assert_true(figure.ms >= 0 || strcmp(offset_label(SOUND_OFFSET, figure), "Sound") != 0);
        double shown_ms = strtod(describe_figure(figure).detail + strlen("give or take"), NULL);
        assert_true(shown_ms >= figure.margin_ms + fabs(figure.ms - rint(figure.ms)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_says_whether_it_is_good_and_what_helps),
        cmocka_unit_test(no_delay_is_ever_called_early_and_no_margin_is_understated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
