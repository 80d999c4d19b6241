#include "tests/support/window.h"

#include "calib/support/text.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "ui/screen/draw/theme.h"
#include "ui/screen/run/app_loop.h"

#include <thock/time.h>

static const screen_options VIRTUAL = {.route = {.output = "virtual", .input = "virtual"}};
static screen_outcome outcome;

static bool has_work(const app *ui)
{
    return SDL_HasEvents(SDL_FIRSTEVENT, SDL_POLLSENTINEL - 1) || ui->page.next ||
           ui->window.needs_frame;
}

/* The page is polled at least once before the last frame is composed. */
void window_settle(app *ui)
{
    if (!ui->ended)
        frame_loop_idle(&ui->window.loop, 0);
    for (ui->window.needs_frame = true; !ui->ended && has_work(ui);)
        app_advance(ui);
}

static app *start(const screen_options *options)
{
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    outcome = (screen_outcome){0};
    app *ui = NULL;
    thock_error error = {0};
    require(SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) == 0, "%s", SDL_GetError());
    require(app_create(options, &outcome, &ui, &error) == THOCK_OK, "%s", error.message);
    SDL_SetWindowSize(ui->window.screen.window, DESIGN_WIDTH, DESIGN_HEIGHT);
    require(display_refit(&ui->window.screen), "%s", SDL_GetError());
    app_start(ui);
    window_settle(ui);
    return ui;
}

int window_open(void **state)
{
    static int homes;
    char home[16];
    thock_print_to(home, sizeof home, "home%d", homes++);
    setenv("HOME", scratch_path(home), 1);
    setenv("XDG_CONFIG_HOME", scratch_path(home), 1);
    *state = start(&VIRTUAL);
    return 0;
}

int window_close(void **state)
{
    app_end(*state);
    app_advance(*state);
    app_destroy(*state);
    SDL_Quit();
    return 0;
}

app *window_restart(void **state, const screen_options *options)
{
    window_close(state);
    *state = start(options ? options : &VIRTUAL);
    return *state;
}

void window_go(app *ui, const page *to)
{
    app_go(ui, to);
    window_settle(ui);
}

/* sdl2-compat does not pass on these events as they were pushed. */
void window_send(app *ui, SDL_Event raw)
{
    if (ui->page.shown_ns != WINDOW_JUST_SHOWN)
        ui->page.shown_ns = 0;
    if (raw.type == SDL_TEXTINPUT || raw.type == SDL_MOUSEWHEEL || raw.type == SDL_DROPFILE)
        app_take_event(ui, &raw, thock_now_ns());
    else
        SDL_PushEvent(&raw);
    window_settle(ui);
}

void window_put_sound_on(app *ui, const char *output)
{
    ui->output.device.simulated = false;
    thock_copy_text(ui->output.games_output, sizeof ui->output.games_output, output);
}

void window_press_buttons(app *ui, const int *buttons)
{
    for (; *buttons != WINDOW_LIST_END; buttons++) {
        SDL_Event raw = {.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN,
                                     .button = (Uint8)*buttons,
                                     .state = SDL_PRESSED}};
        SDL_PushEvent(&raw);
        raw.cbutton.type = SDL_CONTROLLERBUTTONUP;
        raw.cbutton.state = SDL_RELEASED;
        window_send(ui, raw);
    }
}

void window_press_keys(app *ui, const int *keys)
{
    for (; *keys != WINDOW_LIST_END; keys++) {
        SDL_Keysym key = {.sym = *keys, .scancode = SDL_GetScancodeFromKey(*keys)};
        SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = key}});
        window_send(ui, (SDL_Event){.key = {SDL_KEYUP, .state = SDL_RELEASED, .keysym = key}});
    }
}

void window_type(app *ui, const char *text)
{
    SDL_Event raw = {.type = SDL_TEXTINPUT};
    thock_copy_text(raw.text.text, sizeof raw.text.text, text);
    window_send(ui, raw);
}

SDL_Point window_place_of(const app *ui, const char *label)
{
    const scene_item *item = ui->window.frame.items, *end = item + ui->window.frame.item_count;
    while (item < end && !(item->text && strstr(item->text, label)))
        item++;
    require(item < end, "%s has no line with \"%s\"", ui->page.current->name, label);
    point at = box_middle(item->form.area);
    return (SDL_Point){(int)at.x, (int)at.y};
}

void window_click(app *ui, const char *label)
{
    SDL_Point at = window_place_of(ui, label);
    SDL_Event raw = {
        .button = {SDL_MOUSEBUTTONDOWN, .windowID = SDL_GetWindowID(ui->window.screen.window),
                   .button = SDL_BUTTON_LEFT, .state = SDL_PRESSED, .x = at.x, .y = at.y}};
    SDL_PushEvent(&raw);
    raw.button.type = SDL_MOUSEBUTTONUP;
    raw.button.state = SDL_RELEASED;
    window_send(ui, raw);
}

void window_move_mouse(app *ui, SDL_Point to, Uint32 buttons)
{
    window_send(ui, (SDL_Event){.motion = {SDL_MOUSEMOTION,
                                           .windowID = SDL_GetWindowID(ui->window.screen.window),
                                           .state = buttons, .x = to.x, .y = to.y}});
}

void window_touch(app *ui, const char *label)
{
    SDL_Point at = window_place_of(ui, label);
    SDL_Event raw = {.tfinger = {.type = SDL_FINGERDOWN,
                                 .x = (float)at.x / DESIGN_WIDTH,
                                 .y = (float)at.y / DESIGN_HEIGHT}};
    SDL_PushEvent(&raw);
    raw.tfinger.type = SDL_FINGERUP;
    window_send(ui, raw);
}

bool window_shows(const app *ui, const char *words)
{
    char all[SCENE_TEXT_BYTES] = "";
    for (size_t item = 0; item < ui->window.frame.item_count; item++)
        if (ui->window.frame.items[item].text)
            thock_append_to(all, sizeof all, "%s ", ui->window.frame.items[item].text);
    return strstr(all, words) != NULL;
}

void window_inspect(const app *ui, const char *name)
{
    const char *folder = getenv("THOCK_PICTURES");
    if (folder) {
        char path[1024];
        thock_print_to(path, sizeof path, "%s/%s.bmp", folder, name);
        require(SDL_SaveBMP(ui->window.screen.sheet.picture, path) == 0, "%s", SDL_GetError());
    }
    for (size_t index = 0; index < ui->window.frame.item_count; index++) {
        const scene_item *item = &ui->window.frame.items[index];
        box place = item->form.area;
        if (item->text)
            require(!strstr(item->text, "…") && place.x >= 0 && place.y >= 0 &&
                        box_right(place) <= DESIGN_WIDTH && box_bottom(place) <= DESIGN_HEIGHT,
                    "%s: \"%s\" does not fit", name, item->text);
    }
}
