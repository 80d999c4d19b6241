/* The games' pages, by keyboard, mouse and controller. */
#include "calib/support/array.h"
#include "tests/support/games.h"
#include "tests/support/scratch.h"
#include "tests/support/set_ups.h"
#include "tests/support/test.h"
#include "tests/support/window.h"
#include "ui/screen/pages/game_pages.h"

/* The guard against a double press, without the wait. */
static void just_shown(app *ui)
{
    ui->page.shown_ns = INT64_MAX;
}

static void wait_to_read(app *ui)
{
    ui->page.shown_ns = 0;
}

static void inspect(const app *ui, const char *name)
{
    static const char *const jargon[] = {"--", "`", "(null)", "not established", "WASAPI", "0.0"};
    window_inspect(ui, name);
    for (size_t i = 0; i < THOCK_COUNT(jargon); i++)
        require(!window_shows(ui, jargon[i]), "%s shows %s", name, jargon[i]);
}

static app *at_home_on(void **state, const char *profile)
{
    app *ui = *state;
    assert_int_equal(enter_players_home(NULL), 0);
    if (profile)
        assert_int_equal(thock_profile_load(profile, &ui->guide.profile, NULL), THOCK_OK);
    return ui;
}

static void open_game(app *ui, const char *id)
{
    ui->picked.game_index = (size_t)(thock_game_with_id(id) - thock_game_at(0));
    window_go(ui, &game_page);
}

static void a_controller_applies_a_guess_that_was_shown_and_undoes_it_later(void **state)
{
    app *ui = at_home_on(state, "earbuds");
    window_go(ui, &games_page);
    inspect(ui, "games");
    PRESS(ui, PAD_A);
    just_shown(ui);
    PRESS(ui, PAD_A);
    assert_shows(ui, "first guess replaces -7 ms");
    assert_shows(ui, "−155 ms");
    inspect(ui, "game-guess");
    assert_offsets(-7, -9);
    wait_to_read(ui);
    PRESS(ui, PAD_LEFT, PAD_A);
    assert_offsets(-156, -9);
    inspect(ui, "game-applied");
    PRESS(ui, PAD_B, PAD_A);
    assert_shows(ui, "What the game has now");
    assert_shows(ui, "Undo: back to −7 ms");
    PRESS(ui, PAD_X);
    assert_offsets(-7, -9);
    assert_false(window_shows(ui, "Undo:"));
}

static void a_number_or_a_hit_error_is_typed(void **state)
{
    app *ui = at_home_on(state, NULL);
    open_game(ui, "itgmania");
    window_type(ui, "-2x0,55");
    PRESS_KEYS(ui, SDLK_BACKSPACE);
    inspect(ui, "game-typed");
    wait_to_read(ui);
    PRESS_KEYS(ui, SDLK_RETURN);
    assert_offsets(-7, -20.5);
    window_click(ui, "My hits average");
    window_type(ui, "12");
    assert_shows(ui, "−32.5 ms");
    PRESS_KEYS(ui, SDLK_UP);
    assert_shows(ui, "12 ms late");
    inspect(ui, "game-hits");
    wait_to_read(ui);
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
    assert_shows(ui, "85 ms");
    wait_to_read(ui);
    window_click(ui, "I have set it");
    assert_near(offset_ms("psych"), 85, 0);
}

static void a_lost_games_folder_is_chosen(void **state)
{
    app *ui = at_home_on(state, "earbuds");
    install("Documents/notes.txt", "");
    install("Games/Another/readme.txt", "");
    install("Games/My Etterna/Save/Preferences.ini", sample_of("etterna")->before);
    open_game(ui, "etterna");
    wait_to_read(ui);
    window_click(ui, "Choose its folder");
    PRESS(ui, PAD_A, PAD_A);
    window_type(ui, "g");
    PRESS_KEYS(ui, SDLK_RETURN);
    assert_shows(ui, "The settings are here");
    window_inspect(ui, "game-folder");
    window_click(ui, "My Etterna");
    assert_shows(ui, "now 0 ms");
    assert_near(offset_ms("etterna"), 0, 0);
}

static void the_first_switch_asks_and_shows_and_the_way_back_is_one_press(void **state)
{
    app *ui = at_home_on(state, NULL);
    window_go(ui, &switch_page);
    inspect(ui, "switch-to");
    wait_to_read(ui);
    window_click(ui, "earbuds");
    inspect(ui, "switch-from");
    wait_to_read(ui);
    PRESS(ui, PAD_DOWN, PAD_A);
    assert_shows(ui, "180 ± 12 ms later");
    inspect(ui, "switch-preview");
    just_shown(ui);
    PRESS(ui, PAD_A);
    assert_offsets(-7, -9);
    wait_to_read(ui);
    PRESS(ui, PAD_A);
    assert_offsets(-187, -189);
    inspect(ui, "switch-done");

    switch_page_open(ui, "wired", NULL);
    window_settle(ui);
    assert_offsets(-7, -9);
    inspect(ui, "switch-back");
    PRESS_KEYS(ui, SDLK_r);
    assert_offsets(-187, -189);
    assert_shows(ui, "If you play it: add 180 ms");
    inspect(ui, "switch-undone");

    install("Etterna/Save/Preferences.ini", sample_of("etterna")->before);
    switch_page_open(ui, "earbuds", NULL);
    window_settle(ui);
    assert_shows(ui, "on which Etterna feels right");
    inspect(ui, "switch-new-game");
    wait_to_read(ui);
    window_click(ui, "wired");
    assert_shows(ui, "0 ms  →  −180 ms");
}

static void a_game_that_cannot_follow_is_named_first(void **state)
{
    app *ui = at_home_on(state, NULL);
    save_set_up("soundbar", 635, 10, 10);
    install(".clonehero/settings.ini", "[offsets]\nvideo = 5\naudio = 12\n");
    install(".ultrastardx/config.ini", sample_of("usdx")->before);
    install(".project-outfox/Save/Preferences.ini", sample_of("outfox")->before);
    switch_page_open(ui, "soundbar", "wired");
    window_settle(ui);
    wait_to_read(ui);
    window_click(ui, "Enter");
    assert_shows(ui, "1 game could not follow");
    assert_shows(ui, "does not go that far");
    assert_offsets(-7, -659);
    inspect(ui, "switch-problem");
    for (int row = 0; row < 9; row++)
        PRESS(ui, PAD_DOWN);
    assert_shows(ui, "Psych Engine");
    PRESS(ui, PAD_Y);
    window_inspect(ui, "switch-details");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_controller_applies_a_guess_that_was_shown_and_undoes_it_later),
        WINDOW_TEST(a_number_or_a_hit_error_is_typed),
        WINDOW_TEST(every_games_page_is_plain_found_or_not),
        WINDOW_TEST(a_lost_games_folder_is_chosen),
        WINDOW_TEST(the_first_switch_asks_and_shows_and_the_way_back_is_one_press),
        WINDOW_TEST(a_game_that_cannot_follow_is_named_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
