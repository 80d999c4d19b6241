#include "tests/support/osu.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <time.h>

static const char *install(const char *home, const char *settings_name, double late_ms)
{
    for (uint64_t seed = 0; seed < 6; seed++)
        store_play(home, (made_play){.seed = seed,
                                     .late_ms = late_ms,
                                     .sd_ms = 10,
                                     .time_s = (double)time(NULL) - 100 - (double)seed});
    return scratch_write_text(settings_name, "keyOsuLeft = Z\nLastPlayMode = Osu\nOffset = 5\n");
}

static void it_writes_only_when_asked_and_only_once(void **state)
{
    (void)state;
    const char *path = install("late", "late/osu!.me.cfg", 25);
    const char *text = RUN_THOCK("plays", "osu-stable", "--config", path).out;
    assert_contains(text, "ms late over 6 plays");
    assert_contains(text, "your plays since 20");
    assert_contains(read_whole_file(path, NULL), "Offset = 5\n");

    json_t *answer = ASK_THOCK(0, "plays", "osu-stable", "--config", path, "--write");
    assert_near(number_at(answer, "plays.5.mean_ms"), 25, 2);
    answer = ASK_THOCK(3, "plays", "osu-stable", "--config", path, "--write");
    assert_string_equal(text_at(answer, "error.code"), "not_ready");
    assert_contains(read_whole_file(path, NULL), "Offset = -20\n");
}

static void chance_is_not_written(void **state)
{
    (void)state;
    const char *path = install("near", "near/osu!.me.cfg", 2);
    assert_contains(RUN_THOCK("plays", "osu-stable", "--config", path, "--write").out, "Leave");
    assert_contains(read_whole_file(path, NULL), "Offset = 5\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_writes_only_when_asked_and_only_once),
        cmocka_unit_test(chance_is_not_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
