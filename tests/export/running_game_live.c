/* A game that is running is named and left for later. The stand-in is seen by every thock on the
 * machine, so no other test may run beside this one. */
#include "tests/support/process.h"
#include "tests/support/set_ups.h"
#include "tests/support/test.h"

#include <unistd.h>

static void a_running_game_is_left_and_follows_once_it_is_closed(void **state)
{
    (void)state;
    const char *program = install("games/itgmania", "");
    assert_int_equal(unlink(program) | symlink("/bin/sleep", program), 0);
    process game = START(program, "60");
    json_t *answer = NULL;
    for (int tries = 0; tries < 100 && !has_warning(answer, "running"); tries++)
        answer = ASK_THOCK(0, "export", "itgmania", "--played-late-ms", "1");
    assert_true(has_warning(answer, "running"));
    ASK_THOCK(3, "export", "itgmania", "--played-late-ms", "1", "--write");

    answer = ASK_THOCK(3, "use", "earbuds", "--from", "wired", "--write");
    assert_contains(text_at(answer, "games.1.problem"), "ITGmania is running");
    assert_offsets(-187, -9);
    process_stop(&game);
    ASK_THOCK(0, "use", "earbuds", "--write");
    assert_offsets(-187, -189);
    ASK_THOCK(0, "use", "--undo");
    assert_offsets(-7, -9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_running_game_is_left_and_follows_once_it_is_closed,
                               enter_players_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
