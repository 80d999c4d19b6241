/* The pages, walked by a controller alone, with SDL drawing into memory. */
#include "calib/support/text.h"
#include "tests/support/scratch.h"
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
    PRESS(ui, PAD_A, PAD_A);
    assert_ptr_equal(ui->current, &microphone_page);
    PRESS(ui, PAD_A, PAD_A, PAD_Y, PAD_A, PAD_Y);
    assert_shows(ui, "Line them up");
    PRESS(ui, PAD_Y, PAD_A, PAD_Y);
    assert_shows(ui, "not saved");
    PRESS(ui, PAD_X);
    assert_shows(ui, "Tap to the clicks");
    PRESS(ui, PAD_B);
    assert_ptr_equal(ui->current, &home_page);
    PRESS(ui, PAD_B);
    assert_true(ui->ended && ui->failure.status == THOCK_OK);
}

static void it_asks_for_the_set_up_and_dials_from_its_offsets(void **state)
{
    app *ui = *state;
    save_profile("TV");
    PRESS(ui, PAD_A, PAD_A);
    assert_shows(ui, "Which set-up is this?");
    PRESS(ui, PAD_UP, PAD_A);
    assert_shows(ui, "130 ms late");
    PRESS(ui, PAD_DOWN, PAD_DOWN, PAD_A, PAD_LEFT);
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
    window_touch(ui, "Settings");
    PRESS(ui, PAD_LEFT);
    window_touch(ui, "Flashes");
    window_touch(ui, "Home");
    assert_ptr_equal(ui->current, &home_page);
    PRESS(ui, PAD_DOWN, PAD_A, PAD_A, PAD_A, PAD_Y, PAD_Y);
    assert_shows(ui, "as the ball lands");
    preferences kept;
    assert_int_equal(preferences_load(&kept, NULL), THOCK_OK);
    assert_true(kept.no_flash && kept.volume_percent == VOLUME_USUAL_PERCENT - VOLUME_STEP_PERCENT);
}

static void the_developers_pages_open_and_close(void **state)
{
    app *ui = *state;
    PRESS(ui, PAD_UP, PAD_UP, PAD_A, PAD_DOWN);
    assert_shows(ui, "Audio clock");
    assert_shows(ui, "Simulated");
    PRESS(ui, PAD_B, PAD_UP, PAD_A, PAD_A);
    assert_shows(ui, "Played");
    PRESS(ui, PAD_B);
    assert_ptr_equal(ui->current, &home_page);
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
