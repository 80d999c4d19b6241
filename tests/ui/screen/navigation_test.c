/* The pages, walked by controller, keyboard, mouse and touch, with SDL drawing into memory. */
#include "calib/support/text.h"
#include "tests/support/test.h"
#include "tests/support/window.h"

static void save_profile(const char *name)
{
    thock_profile profile = {.audio = {THOCK_METHOD_MANUAL, 130},
                             .video = {THOCK_METHOD_MANUAL, 40}};
    thock_copy_text(profile.name, sizeof profile.name, name);
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
}

static void every_step_can_be_skipped_and_nothing_simulated_is_saved(void **state)
{
    app *ui = *state;
    assert_shows(ui, "Simulated");
    PRESS(ui, PAD_A);
    window_inspect(ui, "output");
    PRESS(ui, PAD_A);
    assert_ptr_equal(ui->page.current, &microphone_page);
    window_inspect(ui, "microphone");
    PRESS(ui, PAD_A, PAD_A, PAD_A, PAD_Y, PAD_Y);
    assert_shows(ui, "Play a few notes");
    PRESS(ui, PAD_Y);
    assert_shows(ui, "not saved");
    PRESS(ui, PAD_RIGHT, PAD_A);
    assert_shows(ui, "Tap to the clicks");
    PRESS(ui, PAD_B, PAD_B, PAD_B);
    assert_true(ui->page.current == &home_page && !ui->ended);
    PRESS(ui, PAD_B, PAD_RIGHT, PAD_A);
    assert_true(ui->ended && ui->failure.status == THOCK_OK);
}

static void it_asks_for_the_set_up_and_dials_from_its_offsets(void **state)
{
    app *ui = *state;
    save_profile("TV");
    PRESS_KEYS(ui, SDLK_RETURN, SDLK_RETURN);
    assert_shows(ui, "Which set-up is this?");
    window_inspect(ui, "profiles");
    PRESS_KEYS(ui, SDLK_UP, SDLK_RETURN);
    assert_shows(ui, "130 ms late");
    window_inspect(ui, "profile");
    PRESS_KEYS(ui, SDLK_DOWN, SDLK_DOWN, SDLK_RETURN, SDLK_SPACE, SDLK_LEFT);
    assert_shows(ui, "+89 ms");
}

static void a_profile_is_removed_only_when_confirmed(void **state)
{
    app *ui = *state;
    thock_profile profile;
    save_profile("TV");
    PRESS(ui, PAD_DOWN, PAD_A, PAD_A, PAD_X, PAD_X, PAD_B);
    assert_int_equal(thock_profile_load("TV", &profile, NULL), THOCK_OK);
    PRESS(ui, PAD_X, PAD_A);
    assert_int_equal(thock_profile_load("TV", &profile, NULL), THOCK_NOT_FOUND);
    assert_shows(ui, "You have none yet");
}

static void settings_are_changed_by_touch_and_kept(void **state)
{
    app *ui = *state;
    save_profile("TV");
    window_touch(ui, "More");
    window_inspect(ui, "more");
    window_touch(ui, "Settings");
    window_inspect(ui, "settings");
    PRESS(ui, PAD_LEFT);
    window_touch(ui, "Flashes");
    window_touch(ui, "Home");
    assert_ptr_equal(ui->page.current, &home_page);
    window_click(ui, "Profiles");
    window_click(ui, "TV");
    window_click(ui, "Fine-tune");
    window_click(ui, "Continue");
    window_click(ui, "Start");
    assert_shows(ui, "before the ball lands");
    preferences kept;
    assert_int_equal(preferences_load(&kept, NULL), THOCK_OK);
    assert_true(kept.no_flash && kept.volume_percent == VOLUME_USUAL_PERCENT - VOLUME_STEP_PERCENT);
}

static void the_developers_pages_open_and_close(void **state)
{
    app *ui = *state;
    window_click(ui, "More");
    PRESS(ui, PAD_UP, PAD_A, PAD_DOWN);
    assert_shows(ui, "Audio clock");
    assert_shows(ui, "Simulated");
    PRESS(ui, PAD_B, PAD_A, PAD_DOWN, PAD_A, PAD_A);
    assert_shows(ui, "Played");
    PRESS(ui, PAD_B);
    assert_ptr_equal(ui->page.current, &home_page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(every_step_can_be_skipped_and_nothing_simulated_is_saved),
        WINDOW_TEST(it_asks_for_the_set_up_and_dials_from_its_offsets),
        WINDOW_TEST(a_profile_is_removed_only_when_confirmed),
        WINDOW_TEST(settings_are_changed_by_touch_and_kept),
        WINDOW_TEST(the_developers_pages_open_and_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
