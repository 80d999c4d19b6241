/* The pages, walked by controller, keyboard, mouse and touch, with SDL drawing into memory. */
#include "calib/support/text.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/window.h"

static void save_profile(const char *name)
{
    thock_profile profile = {.audio = {THOCK_METHOD_MANUAL, 130, 0},
                             .video = {THOCK_METHOD_MANUAL, 40, 0}};
    thock_copy_text(profile.name, sizeof profile.name, name);
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
}

static void every_step_can_be_skipped_and_nothing_simulated_is_saved(void **state)
{
    app *ui = *state;
    assert_shows(ui, "Simulated");
    window_inspect(ui, "home-virtual");
    PRESS(ui, PAD_A);
    window_inspect(ui, "add");
    PRESS(ui, PAD_DOWN, PAD_A);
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

static void open_profile(app *ui, const char *name)
{
    window_go(ui, &profiles_page);
    window_click(ui, name);
}

static void a_profile_is_removed_only_when_confirmed(void **state)
{
    app *ui = *state;
    thock_profile profile;
    save_profile("TV");
    open_profile(ui, "TV");
    window_inspect(ui, "profile");
    PRESS(ui, PAD_UP, PAD_A, PAD_A, PAD_A, PAD_B);
    assert_int_equal(thock_profile_load("TV", &profile, NULL), THOCK_OK);
    PRESS(ui, PAD_A, PAD_RIGHT, PAD_A);
    assert_int_equal(thock_profile_load("TV", &profile, NULL), THOCK_NOT_FOUND);
    assert_shows(ui, "You have none yet");
}

static void a_profile_is_typed_in_and_renamed(void **state)
{
    app *ui = *state;
    thock_profile profile;
    save_profile("TV");
    window_put_sound_on(ui, "Soundbar");
    window_go(ui, &add_page);
    window_click(ui, "By typing it in");
    window_inspect(ui, "name");
    PRESS_KEYS(ui, SDLK_RETURN);
    window_type(ui, "12x0,5");
    window_inspect(ui, "type-in");
    PRESS_KEYS(ui, SDLK_RETURN);
    window_click(ui, "Rename");
    window_click(ui, "TV");
    assert_ptr_equal(ui->page.current, &name_page);
    window_type(ui, "Den");
    PRESS_KEYS(ui, SDLK_SPACE, SDLK_RETURN);
    assert_int_equal(thock_profile_load("Soundbar", &profile, NULL), THOCK_NOT_FOUND);
    assert_int_equal(thock_profile_load("Den", &profile, NULL), THOCK_OK);
    assert_near(profile.audio.ms, 120.5, 0);
    assert_true(!profile.video.method && strcmp(profile.output, "Soundbar") == 0);
}

static void settings_are_changed_by_touch_and_kept(void **state)
{
    app *ui = *state;
    save_profile("TV");
    window_touch(ui, "More");
    window_inspect(ui, "more");
    window_touch(ui, "Volume");
    PRESS(ui, PAD_LEFT);
    window_touch(ui, "Flashes");
    window_touch(ui, "Home");
    window_click(ui, "Profiles");
    window_click(ui, "TV");
    window_click(ui, "Fine-tune");
    window_click(ui, "Continue");
    window_click(ui, "Start");
    assert_shows(ui, "+90 ms");
    assert_shows(ui, "ball");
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
    PRESS(ui, PAD_B);
    window_click(ui, "More");
    window_click(ui, "Loopback test");
    window_inspect(ui, "loopback");
    PRESS(ui, PAD_A);
    assert_shows(ui, "Played");
    PRESS(ui, PAD_B);
    assert_ptr_equal(ui->page.current, &home_page);
}

static void a_dropped_file_that_is_no_video_gets_the_reason(void **state)
{
    app *ui = *state;
    const char *path = scratch_write_text("notes.txt", "no video");
    window_send(ui, (SDL_Event){.drop = {SDL_DROPFILE, .file = SDL_strdup(path)}});
    assert_ptr_equal(ui->page.current, &video_page);
    while (window_shows(ui, "Watching it"))
        window_settle(ui);
    assert_shows(ui, "notes.txt");
    assert_false(window_shows(ui, "The sound comes"));
    PRESS(ui, PAD_B);
    window_click(ui, "More");
    window_click(ui, "Check a video");
    assert_shows(ui, "Drop a video here");
    window_inspect(ui, "video-wanted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(every_step_can_be_skipped_and_nothing_simulated_is_saved),
        WINDOW_TEST(a_profile_is_removed_only_when_confirmed),
        WINDOW_TEST(a_profile_is_typed_in_and_renamed),
        WINDOW_TEST(settings_are_changed_by_touch_and_kept),
        WINDOW_TEST(the_developers_pages_open_and_close),
        WINDOW_TEST(a_dropped_file_that_is_no_video_gets_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
