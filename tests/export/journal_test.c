/* The journal against a small model. A switch that is killed at any point, or raced by another,
 * loses no offset. */
#include "calib/games/switch.h"
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "calib/support/text.h"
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
    for (size_t i = 0; i < result.game_count; i++)
        if (result.games[i].problem.status != THOCK_OK)
            print_error("%s\n", result.games[i].problem.message);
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

enum { PROFILES = 3, GAMES = 2, STEPS = 30 };
static const char *const IDS[GAMES] = {"osu-lazer", "itgmania"};

typedef struct {
    size_t profile;
    double ms[GAMES];
} position;

typedef struct {
    char names[PROFILES][16];
    double sound_ms[PROFILES];
    position now, seen, before[STEPS], after[STEPS];
    size_t switch_count;
    double tuned_ms[GAMES][PROFILES];
    int tuned_at[GAMES][PROFILES], switched_at[STEPS], clock; /* 0: never */
} model;

static void model_observe(model *self)
{
    for (size_t game = 0; game < GAMES; game++) {
        if (self->now.ms[game] == self->seen.ms[game])
            continue;
        self->tuned_ms[game][self->now.profile] = self->now.ms[game];
        self->tuned_at[game][self->now.profile] = ++self->clock;
    }
    self->seen = self->now;
}

/* Returns whether there is a new switch to undo. */
static bool model_switch(model *self, size_t to)
{
    model_observe(self);
    position next = {.profile = to};
    bool moves = to != self->now.profile;
    for (size_t game = 0; game < GAMES; game++) {
        size_t start = to;
        for (size_t other = 0; !self->tuned_at[game][to] && other < PROFILES; other++)
            if (self->tuned_at[game][other] > self->tuned_at[game][start])
                start = other;
        next.ms[game] = self->tuned_ms[game][start] - (self->sound_ms[to] - self->sound_ms[start]);
        moves |= next.ms[game] != self->now.ms[game];
    }
    if (moves) {
        self->switched_at[self->switch_count] = ++self->clock;
        self->before[self->switch_count] = self->now;
        self->after[self->switch_count++] = next;
    }
    self->now = self->seen = next;
    return moves;
}

static void model_undo(model *self)
{
    model_observe(self);
    size_t last = --self->switch_count, profile = self->before[last].profile;
    bool stays = profile == self->now.profile;
    for (size_t game = 0; game < GAMES; game++) {
        double before_ms = self->before[last].ms[game];
        if (stays && before_ms == self->after[last].ms[game])
            continue;
        self->now.ms[game] = before_ms;
        if (stays && self->tuned_at[game][profile] > self->switched_at[last]) {
            self->tuned_ms[game][profile] = before_ms;
            self->tuned_at[game][profile] = ++self->clock;
        }
    }
    self->now.profile = profile;
    self->seen = self->now;
}

static void take_step(model *self, thock_random *random)
{
    size_t profile = thock_random_below(random, PROFILES), game = thock_random_below(random, GAMES);
    double nudge_ms = (double)thock_random_below(random, 9) - 4;
    int renames = (int)thock_random_below(random, 7); /* of 4 at most, so some are not killed */
    const char *name = self->names[profile];
    char new_name[sizeof self->names[0]];
    switch (thock_random_below(random, 10)) {
    case 0:
    case 1:
        tune_in_game(IDS[game], self->now.ms[game] += nudge_ms);
        break;
    case 2:
        save_set_up(name, self->sound_ms[profile] += nudge_ms, 10, 10);
        break;
    case 3:
        thock_print_to(new_name, sizeof new_name, "name %d", ++self->clock);
        assert_int_equal(thock_rename_profile(name, new_name, NULL), THOCK_OK);
        memcpy(self->names[profile], new_name, sizeof new_name);
        break;
    case 4:
    case 5:
        if (self->switch_count == 0)
            break;
        model_undo(self);
        assert_true(!crashes(NULL, NULL, renames) || use(NULL, NULL));
        break;
    default: {
        bool can_undo = model_switch(self, profile) && renames > 0;
        bool crashed = crashes(name, NULL, renames), goes_back = crashed && can_undo && game == 0;
        if (goes_back)
            model_undo(self);
        assert_true(!crashed || use(goes_back ? NULL : name, NULL));
    }
    }
}

static void any_run_of_switches_tunings_undos_and_kills_matches_the_model(void **state)
{
    const char *asked = getenv("THOCK_ROUNDS");
    uint64_t rounds = asked ? strtoull(asked, NULL, 10) : 24;
    for (uint64_t seed = 1; seed <= rounds; seed++) {
        assert_int_equal(enter_players_home(state), 0);
        thock_random random = {seed};
        model self = {
            .names = {"wired", "earbuds", "tv"}, .sound_ms = {-15, 165, 85}, .now = {0, {-7, -9}}};
        for (size_t i = 0; i < PROFILES; i++)
            save_set_up(self.names[i], self.sound_ms[i], 10, 10);
        assert_true(use("wired", "wired"));
        model_observe(&self);
        for (int step = 0; step < STEPS; step++) {
            take_step(&self, &random);
            for (size_t game = 0; game < GAMES; game++)
                require(fabs(offset_ms(IDS[game]) - self.now.ms[game]) < 1e-6,
                        "seed %d, step %d: %s has %g, not %g", (int)seed, step, IDS[game],
                        offset_ms(IDS[game]), self.now.ms[game]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_crash_the_games_go_on_or_back),
        cmocka_unit_test(after_a_crash_an_undo_is_finished_by_another),
        cmocka_unit_test(any_run_of_switches_tunings_undos_and_kills_matches_the_model),
        cmocka_unit_test(writers_at_once_take_turns),
        cmocka_unit_test(each_of_several_corrections_at_once_counts_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
