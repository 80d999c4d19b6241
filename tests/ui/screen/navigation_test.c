/* The pages, walked by a controller alone, with SDL drawing into memory. */
#include "calib/support/text.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "ui/screen/pages/pages.h"

enum {
    A = SDL_CONTROLLER_BUTTON_A,
    B = SDL_CONTROLLER_BUTTON_B,
    X = SDL_CONTROLLER_BUTTON_X,
    Y = SDL_CONTROLLER_BUTTON_Y,
    UP = SDL_CONTROLLER_BUTTON_DPAD_UP,
    DOWN = SDL_CONTROLLER_BUTTON_DPAD_DOWN,
    LEFT = SDL_CONTROLLER_BUTTON_DPAD_LEFT,
    END = -1
};

static const screen_options OPTIONS = {.route = {"virtual", "virtual"}};
static screen_outcome outcome;

/* Until the input is read, and its effect is drawn. */
static void settle(app *ui)
{
    while (!ui->ended &&
           (SDL_HasEvents(SDL_FIRSTEVENT, SDL_POLLSENTINEL - 1) || ui->next || ui->needs_frame))
        app_advance(ui);
    int64_t last_ns = ui->loop.pace.last_ns;
    for (ui->needs_frame = true; !ui->ended && ui->loop.pace.last_ns == last_ns;)
        app_advance(ui);
}

static void press_all(app *ui, const int *buttons)
{
    for (; *buttons != END; buttons++) {
        SDL_Event raw = {.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN,
                                     .button = (Uint8)*buttons,
                                     .state = SDL_PRESSED}};
        SDL_PushEvent(&raw);
        raw.cbutton.type = SDL_CONTROLLERBUTTONUP;
        raw.cbutton.state = SDL_RELEASED;
        SDL_PushEvent(&raw);
        settle(ui);
    }
}
#define PRESS(ui, ...) press_all(ui, (const int[]){__VA_ARGS__, END})

static const scene_item *find_text(const app *ui, const char *part)
{
    for (size_t item = 0; item < ui->frame.item_count; item++)
        if (ui->frame.items[item].text && strstr(ui->frame.items[item].text, part))
            return &ui->frame.items[item];
    return NULL;
}
#define assert_shows(ui, part) \
    require(find_text(ui, part), "%s does not show \"%s\"", (ui)->current->name, part)

static void touch(app *ui, const char *label)
{
    assert_shows(ui, label);
    point at = box_middle(find_text(ui, label)->form.area);
    const SDL_Surface *picture = ui->screen.sheet.picture;
    SDL_PushEvent(&(SDL_Event){.tfinger = {.type = SDL_FINGERDOWN,
                                           .x = (float)(at.x / picture->w),
                                           .y = (float)(at.y / picture->h)}});
    settle(ui);
}

static int open_app(void **state)
{
    static int homes;
    char home[16];
    thock_print_to(home, sizeof home, "home%d", homes++);
    setenv("XDG_CONFIG_HOME", scratch_path(home), 1);
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    outcome = (screen_outcome){0};
    app *ui = NULL;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || app_create(&OPTIONS, &outcome, &ui, NULL) != THOCK_OK)
        return 1;
    app_start(ui);
    settle(ui);
    *state = ui;
    return 0;
}

static int close_app(void **state)
{
    app_end(*state);
    app_advance(*state);
    app_destroy(*state);
    SDL_Quit();
    return 0;
}
#define APP_TEST(test) cmocka_unit_test_setup_teardown(test, open_app, close_app)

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
    PRESS(ui, A, A);
    assert_ptr_equal(ui->current, &microphone_page);
    PRESS(ui, A, A, Y, A, Y);
    assert_shows(ui, "Line them up");
    PRESS(ui, Y, A, Y);
    assert_shows(ui, "not saved");
    PRESS(ui, X);
    assert_shows(ui, "Tap to the clicks");
    PRESS(ui, B);
    assert_ptr_equal(ui->current, &home_page);
    PRESS(ui, B);
    assert_true(ui->ended && ui->failure.status == THOCK_OK);
}

static void it_asks_for_the_set_up_and_dials_from_its_offsets(void **state)
{
    app *ui = *state;
    save_profile("TV");
    PRESS(ui, A, A);
    assert_shows(ui, "Which set-up is this?");
    PRESS(ui, UP, A);
    assert_shows(ui, "130 ms late");
    PRESS(ui, DOWN, DOWN, A, LEFT);
    assert_shows(ui, "+89 ms");
}

static void a_profile_is_removed_only_when_confirmed(void **state)
{
    app *ui = *state;
    thock_profile profile;
    save_profile("TV");
    PRESS(ui, DOWN, A, A, X, X, B);
    assert_int_equal(thock_profile_load("TV", &profile, NULL), THOCK_OK);
    PRESS(ui, X, A);
    assert_int_equal(thock_profile_load("TV", &profile, NULL), THOCK_NOT_FOUND);
    assert_shows(ui, "You have none yet");
}

static void a_game_is_changed_only_after_the_change_was_shown(void **state)
{
    static const char BEFORE[] =
        "[Options]\nGlobalOffsetSeconds=0.000000\nVisualDelaySeconds=0.000000\nTheme=default\n";
    app *ui = *state;
    const char *path = scratch_write_text(".itgmania/Save/Preferences.ini", BEFORE);
    save_profile("TV");
    PRESS(ui, DOWN, DOWN, A);
    assert_shows(ui, "ITGmania");
    PRESS(ui, A);
    assert_shows(ui, "-0.130");
    assert_string_equal(read_whole_file(path, NULL), BEFORE);
    SDL_Delay(500);
    settle(ui);
    PRESS(ui, A);
    assert_contains(read_whole_file(path, NULL), "GlobalOffsetSeconds=-0.130");
    PRESS(ui, X);
    assert_string_equal(read_whole_file(path, NULL), BEFORE);
}

static void settings_are_changed_by_touch_and_kept(void **state)
{
    app *ui = *state;
    touch(ui, "Settings");
    PRESS(ui, LEFT);
    touch(ui, "Flashes");
    touch(ui, "Home");
    assert_ptr_equal(ui->current, &home_page);
    PRESS(ui, DOWN, A, A, A, Y, Y);
    assert_shows(ui, "as the ball lands");
    preferences kept;
    assert_int_equal(preferences_load(&kept, NULL), THOCK_OK);
    assert_true(kept.no_flash && kept.volume_percent == VOLUME_USUAL_PERCENT - VOLUME_STEP_PERCENT);
}

static void the_developers_pages_open_and_close(void **state)
{
    app *ui = *state;
    PRESS(ui, UP, UP, A, DOWN);
    assert_shows(ui, "Audio clock");
    assert_shows(ui, "Simulated");
    PRESS(ui, B, UP, A, A);
    assert_shows(ui, "Played");
    PRESS(ui, B);
    assert_ptr_equal(ui->current, &home_page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        APP_TEST(every_step_can_be_skipped_and_nothing_simulated_is_saved),
        APP_TEST(it_asks_for_the_set_up_and_dials_from_its_offsets),
        APP_TEST(a_profile_is_removed_only_when_confirmed),
        APP_TEST(a_game_is_changed_only_after_the_change_was_shown),
        APP_TEST(settings_are_changed_by_touch_and_kept),
        APP_TEST(the_developers_pages_open_and_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
