/* `thock analyze` on videos, read through the real ffmpeg. */
#include "calib/support/array.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static const char *make_video(const char *name, const char *sound, const char *codec,
                              const char *late_s)
{
    const char *path = scratch_path(name);
    assert_int_equal(RUN("ffmpeg", "-y", "-f", "lavfi", "-i", "color=s=64x64:r=5:d=1", "-itsoffset",
                         late_s, "-i", sound, "-c:a", codec, path)
                         .exit_code,
                     0);
    return path;
}

/* Where the file does not mark its encoder's lead, the sound is 20 ms or more from its place. */
static void a_late_track_is_counted_and_either_files_doubt_is_in_the_uncertainty(void **state)
{
    (void)state;
    static const struct {
        const char *name, *codec, *late_s;
        double truth_ms, widest_ms;
        bool lead_unknown;
    } cases[] = {{"late.mkv", "flac", "0.5", 500, 2, false},
                 {"late.mov", "aac", "0.5", 500, 50, true},
                 {"old.avi", "mp3", "0", 0, 50, true}};
    const char *probe = scratch_path("probe.wav");
    ASK_THOCK(0, "probe", probe);
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        const char *video = make_video(cases[row].name, probe, cases[row].codec, cases[row].late_s);
        json_t *answers[] = {ASK_THOCK(0, "analyze", probe, video),
                             ASK_THOCK(0, "analyze", video, probe)};
        for (size_t swapped = 0; swapped < 2; swapped++) {
            double delay_ms = number_at(answers[swapped], "delay_ms");
            double uncertainty_ms = number_at(answers[swapped], "uncertainty_ms");
            double error_ms = fabs((swapped ? -delay_ms : delay_ms) - cases[row].truth_ms);
            require(error_ms <= uncertainty_ms && uncertainty_ms <= cases[row].widest_ms &&
                        has_warning(answers[swapped], "codec_delay") == cases[row].lead_unknown,
                    "%s: %g ± %g ms", cases[row].name, delay_ms, uncertainty_ms);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_track_is_counted_and_either_files_doubt_is_in_the_uncertainty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
