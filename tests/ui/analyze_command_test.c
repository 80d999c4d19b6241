/* `thock probe` and `thock analyze`, on files. */
#include "calib/support/array.h"
#include "measure/delay/probe.h"
#include "measure/dsp/resample.h"
#include "measure/source/sound_file.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/simulated_path.h"
#include "tests/support/test.h"

enum { RATE = 8000, CHANNELS = 3 };

static const char *reference(void)
{
    const char *path = scratch_path("probe.wav");
    assert_near(number_at(ASK_THOCK(0, "probe", path, "--rate", "8000"), "seconds"), 5, 0);
    return path;
}

/* The probe comes 100 ms late, on the last channel alone. */
static const char *recording(const char *name, double sample_rate, bool cut)
{
    thock_signal sound = probe_for_file(RATE);
    simulated_path path = {.delay_ms = 100, .gain = -0.5, .noise_rms = 1e-3, .cut = cut};
    thock_signal_replace(&sound, path_record(&path, sound));
    thock_signal_replace(&sound, thock_resample(sound, sample_rate / RATE));
    float *samples = calloc(sound.count * CHANNELS, sizeof *samples);
    require(samples, "out of memory");
    for (size_t i = 0; i < sound.count; i++)
        samples[i * CHANNELS + CHANNELS - 1] = sound.samples[i];
    const char *file = scratch_path(name);
    assert_int_equal(sound_write(file, samples, sound.count, CHANNELS, sample_rate, NULL),
                     THOCK_OK);
    free(samples);
    thock_signal_free(&sound);
    return file;
}

static void any_format_rate_and_channel_gives_the_delay(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double sample_rate;
    } cases[] = {{"tâke 1.wav", 8000}, {"take.flac", 11025}, {"take.ogg", 16000}};
    const char *probe = reference();
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        json_t *answer = ASK_THOCK(0, "analyze", probe,
                                   recording(cases[row].name, cases[row].sample_rate, false));
        assert_near(number_at(answer, "delay_ms"), 100,
                    fmin(0.01, number_at(answer, "uncertainty_ms")));
        assert_near(number_at(answer, "input_channel"), CHANNELS, 0);
        assert_near(number_at(answer, "arrivals.0.delay_ms"), 100, 0.01);
        assert_string_equal(text_at(answer, "polarity"), "inverted");
        assert_in_range(json_array_size(json_at(answer, "impulse_response.values")), 100, 1000);
    }
}

static void the_text_gives_the_delay_with_its_uncertainty(void **state)
{
    (void)state;
    process_result run = RUN_THOCK("analyze", reference(), recording("take.wav", RATE, false));
    assert_contains(run.out, "Delay  100.000 ± 0.00");
    assert_null(strstr(run.out, "inverted"));
    assert_contains(RUN_THOCK("analyze", reference(), scratch_path("take.wav"), "--details").out,
                    "inverted");
    assert_string_equal(run.err, "");
}

static void both_channels_are_named_and_one_can_be_picked(void **state)
{
    (void)state;
    thock_signal sound = probe_for_file(RATE);
    size_t frames = sound.count + RATE / 10;
    float *samples = calloc(2 * frames, sizeof *samples);
    require(samples, "out of memory");
    for (size_t i = 0; i < sound.count; i++) {
        samples[2 * (i + 25 * RATE / 1000)] = sound.samples[i];
        samples[2 * (i + 45 * RATE / 1000) + 1] = sound.samples[i] / 2;
    }
    const char *probe = reference(), *take = scratch_path("stereo.wav");
    assert_int_equal(sound_write(take, samples, frames, 2, RATE, NULL), THOCK_OK);
    free(samples);
    thock_signal_free(&sound);

    json_t *answer = ASK_THOCK(0, "analyze", probe, take);
    assert_near(number_at(answer, "delay_ms"), 25, 0.01);
    assert_near(number_at(answer, "range_ms.1"), 25, 0.01);
    assert_near(number_at(answer, "arrivals.0.channel"), 1, 0);
    assert_near(number_at(answer, "arrivals.1.channel"), 2, 0);
    assert_true(has_warning(answer, "several_arrivals"));
    assert_contains(RUN_THOCK("analyze", probe, take).err, "45.0 ms on channel 2");

    answer = ASK_THOCK(0, "analyze", probe, take, "--channel", "2");
    assert_near(number_at(answer, "delay_ms"), 45, 0.01);
    assert_near(number_at(answer, "input_channel"), 2, 0);
    assert_int_equal(json_array_size(json_at(answer, "arrivals")), 1);
    answer = ASK_THOCK(2, "analyze", probe, take, "--channel", "3");
    assert_contains(text_at(answer, "error.message"), "no channel 3");
}

static void a_recording_without_the_probe_gives_no_number(void **state)
{
    (void)state;
    json_t *answer = ASK_THOCK(3, "analyze", reference(), recording("noise.wav", RATE, true));
    assert_string_equal(text_at(answer, "error.code"), "no_signal");
    assert_null(json_at(answer, "delay_ms"));
}

static void a_broken_file_is_named(void **state)
{
    (void)state;
    const char *probe = reference();
    size_t size;
    const char *whole = read_whole_file(recording("take.wav", RATE, false), &size);
    const char *broken[] = {scratch_write_text("empty.wav", ""),
                            scratch_write_text("text.wav", "not a sound\n"),
                            scratch_write("header.wav", whole, 30), scratch_path("absent.wav")};
    for (size_t row = 0; row < THOCK_COUNT(broken); row++)
        assert_contains(text_at(ASK_THOCK(1, "analyze", probe, broken[row]), "error.message"),
                        broken[row]);

    json_t *answer = ASK_THOCK(0, "analyze", probe, scratch_write("half.wav", whole, size / 2));
    assert_near(number_at(answer, "delay_ms"), 100, 0.01);
    assert_true(has_warning(answer, "partial"));
    ASK_THOCK(1, "probe", scratch_path("no such folder/probe.wav"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_format_rate_and_channel_gives_the_delay),
        cmocka_unit_test(the_text_gives_the_delay_with_its_uncertainty),
        cmocka_unit_test(both_channels_are_named_and_one_can_be_picked),
        cmocka_unit_test(a_recording_without_the_probe_gives_no_number),
        cmocka_unit_test(a_broken_file_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
