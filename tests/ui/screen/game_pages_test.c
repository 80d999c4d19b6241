/* One game's page, by keyboard, mouse and controller. */
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "tests/support/games.h"
#include "tests/support/osu.h"
#include "tests/support/scratch.h"
#include "tests/support/set_ups.h"
#include "tests/support/test.h"
#include "tests/support/window.h"

#include <time.h>

static void inspect(const app *ui, const char *name)
{
    static const char *const jargon[] = {"--", "`", "(null)", "not established", "WASAPI", "0.0"};
    window_inspect(ui, name);
    for (size_t i = 0; i < THOCK_COUNT(jargon); i++)
        require(!window_shows(ui, jargon[i]), "%s shows %s", name, jargon[i]);
}

static void tie(const char *name)
{
    thock_profile profile;
    assert_int_equal(thock_profile_load(name, &profile, NULL), THOCK_OK);
    thock_copy_text(profile.output, sizeof profile.output, name);
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
}

static app *at_home_on(void **state, const char *profile)
{
    assert_int_equal(enter_players_home(NULL), 0);
    tie(profile);
    window_put_sound_on(*state, profile);
    return *state;
}

static void open_game(app *ui, const char *id)
{
    ui->picked.game = thock_game_with_id(id);
    window_go(ui, &game_page);
}

static void a_controller_applies_a_guess_that_was_shown_and_undoes_it_later(void **state)
{
    app *ui = at_home_on(state, "earbuds");
    open_game(ui, "osu-lazer");
    PRESS(ui, PAD_UP, PAD_RIGHT, PAD_A);
    assert_shows(ui, "first guess replaces");
    assert_shows(ui, "−155 ms");
    inspect(ui, "game-guess");
    ui->page.shown_ns = WINDOW_JUST_SHOWN;
    PRESS(ui, PAD_A);
    assert_offsets(-7, -9);
    ui->page.shown_ns = 0;
    PRESS(ui, PAD_DOWN, PAD_LEFT, PAD_A);
    assert_offsets(-156, -9);
    inspect(ui, "game-applied");
    open_game(ui, "osu-lazer");
    PRESS(ui, PAD_UP, PAD_LEFT, PAD_A);
    assert_offsets(-7, -9);
}

static void an_edit_goes_when_the_game_is_switched_behind_the_page(void **state)
{
    app *ui = at_home_on(state, "wired");
    open_game(ui, "osu-lazer");
    window_type(ui, "-10");
    thock_switch done;
    thock_switch_request request = {"earbuds", "wired", .write = true};
    assert_int_equal(thock_switch_games(&request, &done, NULL), THOCK_OK);
    thock_free_switch(&done);
    window_settle(ui);
    assert_shows(ui, "Set for “earbuds”");
    assert_shows(ui, "−187 ms");
    assert_false(window_shows(ui, "Apply"));
}

static void a_number_or_a_hit_error_is_typed(void **state)
{
    app *ui = at_home_on(state, "wired");
    open_game(ui, "itgmania");
    window_type(ui, "-2x0,55");
    PRESS_KEYS(ui, SDLK_BACKSPACE);
    inspect(ui, "game-typed");
    PRESS_KEYS(ui, SDLK_RETURN);
    assert_offsets(-7, -20.5);
    window_click(ui, "My hits average");
    window_type(ui, "12");
    assert_shows(ui, "−32.5 ms");
    PRESS_KEYS(ui, SDLK_UP);
    assert_shows(ui, "12 ms late");
    inspect(ui, "game-hits");
    window_click(ui, "Apply");
    assert_offsets(-7, -32.5);
    window_click(ui, "Undo");
    window_click(ui, "Undo");
    assert_offsets(-7, -9);

    open_game(ui, "osu-lazer");
    window_type(ui, "900");
    assert_shows(ui, "-500 to 500 ms");
    inspect(ui, "game-too-far");
    PRESS_KEYS(ui, SDLK_TAB);
    assert_shows(ui, "must be closed first");
    window_inspect(ui, "game-details");
}

static void every_games_page_is_plain_found_or_not(void **state)
{
    app *ui = at_home_on(state, "tv");
    install(".clonehero/settings.ini", "[offsets]\nvideo = 5\naudio = 12\n");
    install(".config/performous/config.xml", sample_of("performous")->before);
    for (size_t i = 0; i < thock_game_count(); i++) {
        if (thock_game_at(i)->kind == THOCK_GAME_ENGINE)
            continue;
        open_game(ui, thock_game_at(i)->id);
        inspect(ui, thock_game_at(i)->id);
    }
    window_type(ui, "85");
    window_click(ui, "I have set it");
    assert_near(offset_ms("psych"), 85, 0);
}

static void a_game_is_not_called_set_before_it_was_calibrated_there(void **state)
{
    app *ui = at_home_on(state, "tv");
    install(".clonehero/settings.ini", "[offsets]\nvideo = 5\naudio = 12\n");
    thock_switch done;
    thock_switch_request request = {"tv", "wired", .write = true};
    assert_int_equal(thock_switch_games(&request, &done, NULL), THOCK_OK);
    thock_free_switch(&done);
    open_game(ui, "clone-hero");
    inspect(ui, "game-uncalibrated");
    assert_false(window_shows(ui, "Set for"));

    window_put_sound_on(ui, "an output with no profile");
    open_game(ui, "clone-hero");
    assert_false(window_shows(ui, "Set for"));
    window_go(ui, &home_page);
    inspect(ui, "home-uncalibrated");

    window_put_sound_on(ui, "tv");
    install(".clonehero/settings.ini", "[offsets]\nvideo = 60\naudio = 95\n");
    open_game(ui, "clone-hero");
    assert_shows(ui, "Set for “tv”");
}

static void a_lost_games_folder_is_chosen(void **state)
{
    app *ui = at_home_on(state, "earbuds");
    install("Documents/notes.txt", "");
    install("Games/Another/readme.txt", "");
    install("Games/My Etterna/Save/Preferences.ini", sample_of("etterna")->before);
    window_go(ui, &games_page);
    inspect(ui, "games");
    assert_false(window_shows(ui, "ITGmania"));
    window_click(ui, "Etterna");
    window_click(ui, "Choose its folder");
    PRESS(ui, PAD_A, PAD_A);
    window_type(ui, "g");
    PRESS_KEYS(ui, SDLK_RETURN);
    assert_shows(ui, "The settings are here");
    window_inspect(ui, "game-folder");
    window_click(ui, "My Etterna");
    assert_false(window_shows(ui, "Choose its folder"));
    assert_near(offset_ms("etterna"), 0, 0);
}

static void store_plays(size_t count, double late_ms)
{
    thock_path folder = in_home(".local/share/osu");
    for (size_t play = 0; play < count; play++)
        store_play(folder.text, (made_play){.seed = play,
                                            .is_lazer = true,
                                            .late_ms = late_ms,
                                            .sd_ms = 14,
                                            .time_s = (double)time(NULL) - 100 - (double)play});
}

static void wait_for_plays(app *ui)
{
    while (window_shows(ui, "Reading your recent plays"))
        window_settle(ui);
}

static void recent_plays_fill_in_the_hits_and_only_apply_writes(void **state)
{
    app *ui = at_home_on(state, "wired");
    open_game(ui, "osu-lazer");
    wait_for_plays(ui);
    assert_false(window_shows(ui, "Apply"));
    inspect(ui, "game-no-plays");

    store_plays(8, 24);
    open_game(ui, "osu-lazer");
    wait_for_plays(ui);
    assert_shows(ui, "24 ms late");
    assert_shows(ui, "All your hits");
    inspect(ui, "game-plays");
    assert_offsets(-7, -9);
    PRESS(ui, PAD_A);
    assert_offsets(-31, -9);

    open_game(ui, "osu-lazer");
    wait_for_plays(ui);
    assert_false(window_shows(ui, "24 ms late"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_controller_applies_a_guess_that_was_shown_and_undoes_it_later),
        WINDOW_TEST(an_edit_goes_when_the_game_is_switched_behind_the_page),
        WINDOW_TEST(a_number_or_a_hit_error_is_typed),
        WINDOW_TEST(every_games_page_is_plain_found_or_not),
        WINDOW_TEST(a_game_is_not_called_set_before_it_was_calibrated_there),
        WINDOW_TEST(a_lost_games_folder_is_chosen),
        WINDOW_TEST(recent_plays_fill_in_the_hits_and_only_apply_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
