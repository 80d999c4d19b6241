/* A switch that is killed at any point, or raced by another, loses no offset. */
#include "calib/support/array.h"
#include "tests/support/games.h"
#include "tests/support/set_ups.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CRASHED = 9 };

static int renames_left = -1;

/* Every file is put in place by a rename, so these are all the states that a crash can leave. */
int rename(const char *from, const char *to) // NOLINT(readability-inconsistent-*)
{
    if (renames_left-- == 0)
        _exit(CRASHED);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

/* NULL takes the last switch back. */
static bool use(const char *to, const char *from)
{
    thock_switch result;
    thock_switch_request request = {to, from, .insists = true, .write = true};
    thock_status status =
        to ? thock_switch_games(&request, &result, NULL) : thock_undo_switch(&result, NULL);
    bool followed = status == THOCK_OK && result.problem_count == 0;
    thock_free_switch(&result);
    return followed;
}

static int exit_code_of(pid_t child)
{
    int status;
    require(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status), "no exit");
    return WEXITSTATUS(status);
}

static bool crashes(const char *to, const char *from, int renames)
{
    pid_t child = fork();
    if (child == 0) {
        renames_left = renames;
        _exit(!use(to, from));
    }
    int code = exit_code_of(child);
    require(code == 0 || code == CRASHED, "the switch failed");
    return code == CRASHED;
}

static void after_a_crash_the_games_go_on_or_back(void **state)
{
    int renames = 0;
    for (bool crashed = true; crashed; renames++) {
        for (int way = 0; way < 3; way++) {
            assert_int_equal(enter_players_home(state), 0);
            crashed = crashes("earbuds", "wired", renames);
            double osu_ms = offset_ms("osu-lazer");
            tune_in_game("osu-lazer", osu_ms - (way == 0));
            if (way == 0) {
                assert_true(use("earbuds", "wired"));
                assert_offsets(-188, -189);
            }
            assert_true(way == 2 ? use(NULL, NULL) || renames == 0 : use("wired", "wired"));
            assert_offsets(way == 0 && osu_ms == -7 ? -8 : -7, -9);
        }
    }
    assert_in_range(renames, 4, 30);
}

static void after_a_crash_an_undo_is_finished_by_another(void **state)
{
    int renames = 0;
    for (bool crashed = true; crashed; renames++) {
        assert_int_equal(enter_players_home(state), 0);
        assert_true(use("tv", "wired") && use("earbuds", NULL));
        crashed = crashes(NULL, NULL, renames);
        assert_true(!crashed || use(NULL, NULL));
        assert_offsets(-107, -109);
        assert_true(use("wired", NULL));
        assert_offsets(-7, -9);
    }
    assert_in_range(renames, 4, 30);
}

static void writers_at_once_take_turns(void **state)
{
    static const char *const names[] = {"earbuds", "tv", "wired", "tv", "earbuds", "earbuds"};
    assert_int_equal(enter_players_home(state), 0);
    pid_t children[THOCK_COUNT(names)];
    for (size_t i = 0; i < THOCK_COUNT(names); i++)
        if ((children[i] = fork()) == 0)
            _exit(!use(names[i], "wired"));
    for (size_t i = 0; i < THOCK_COUNT(names); i++)
        assert_int_equal(exit_code_of(children[i]), 0);
    assert_true(use("earbuds", NULL));
    assert_offsets(-187, -189);
    assert_true(use("wired", NULL));
    assert_offsets(-7, -9);
}

static void each_of_several_corrections_at_once_counts_or_is_refused(void **state)
{
    static thock_export_plan plan;
    assert_int_equal(enter_players_home(state), 0);
    thock_export_request request = request_for("osu-lazer", NULL, NULL);
    request.played_late_ms = 10;
    pid_t children[6];
    for (size_t i = 0; i < THOCK_COUNT(children); i++)
        if ((children[i] = fork()) == 0)
            _exit(thock_plan_export(&request, &plan, NULL) || thock_export_apply(&plan, NULL));
    int written = 0;
    for (size_t i = 0; i < THOCK_COUNT(children); i++)
        written += exit_code_of(children[i]) == 0;
    assert_true(written > 0);
    for (; written > 0; written--) {
        assert_offsets(-7 - 10 * written, -9);
        undo_expecting(THOCK_OK, "osu-lazer", NULL, &plan);
    }
    assert_offsets(-7, -9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_crash_the_games_go_on_or_back),
        cmocka_unit_test(after_a_crash_an_undo_is_finished_by_another),
        cmocka_unit_test(writers_at_once_take_turns),
        cmocka_unit_test(each_of_several_corrections_at_once_counts_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
