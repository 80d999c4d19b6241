#include "ui/screen/window/display.h"

#include <string.h>

#include "calib/os/clock.h"

enum { SMALLEST_WIDTH = 640, SMALLEST_HEIGHT = 480, GL_RENDERER_NAME = 0x1F01 };
static const double SHARE_OF_DESKTOP = 2.0 / 3;
static const double ASPECT = 1.6;

bool display_connect(void)
{
    SDL_SetHint(SDL_HINT_APP_NAME, "thock");
    SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, "1");
    SDL_SetHint(SDL_HINT_IME_SHOW_UI, "1"); /* or a name is typed with no candidates to see */
    SDL_SetHint(SDL_HINT_TOUCH_MOUSE_EVENTS, "0");
    SDL_SetHint(SDL_HINT_MOUSE_TOUCH_EVENTS, "0");
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    /* Turning the desktop's compositor off would also change the delay being measured. */
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        /* With no display SDL quietly draws into memory. */
        const char *driver = SDL_GetCurrentVideoDriver();
        if (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0)
            return true;
    }
    SDL_Quit();
    return false;
}

void display_disconnect(void)
{
    SDL_Quit();
}

static SDL_Window *create_window(void)
{
    SDL_Rect desktop = {0, 0, DESIGN_WIDTH, DESIGN_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &desktop);
    int height = SDL_max((int)(desktop.h * SHARE_OF_DESKTOP), SDL_min(DESIGN_HEIGHT, desktop.h));
    int width = SDL_min((int)(height * ASPECT), desktop.w);
    return SDL_CreateWindow("thock", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                            SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
}

/* OpenGL run on the CPU would hold the input pump for most of each frame. */
static bool has_gpu(SDL_Renderer *renderer)
{
    SDL_RendererInfo info;
    if (!renderer || SDL_GetRendererInfo(renderer, &info) != 0 ||
        info.flags & SDL_RENDERER_SOFTWARE)
        return false;
    if (strncmp(info.name, "opengl", strlen("opengl")) != 0 || SDL_GetHint(SDL_HINT_RENDER_DRIVER))
        return true;
    const char *(*get_string)(unsigned) = NULL;
    void *address = SDL_GL_GetProcAddress("glGetString");
    memcpy(&get_string, &address, sizeof address);
    const char *name = get_string ? get_string(GL_RENDERER_NAME) : NULL;
    /* Wayland has no way to show a picture without OpenGL. */
    bool has_other_way = strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0;
    return !(has_other_way && name && (strstr(name, "llvmpipe") || strstr(name, "softpipe")));
}

bool display_open(display *screen, bool fullscreen)
{
    *screen = (display){.window = create_window()};
    if (!screen->window)
        return false;
    screen->renderer = SDL_CreateRenderer(screen->window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!has_gpu(screen->renderer)) {
        display_close(screen);
        screen->window = create_window();
        if (!screen->window)
            return false;
    }
    SDL_SetWindowMinimumSize(screen->window, SMALLEST_WIDTH, SMALLEST_HEIGHT);
    SDL_StopTextInput();                        /* an input method could swallow taps */
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* if it fails, the keyboard still works */
    SDL_ShowWindow(screen->window);
    display_set_fullscreen(screen, fullscreen);
    return display_refit(screen);
}

bool display_refit(display *screen)
{
    int width = 0;
    int height = 0;
    if (screen->renderer) {
        SDL_GetRendererOutputSize(screen->renderer, &width, &height);
    } else {
        const SDL_Surface *surface = SDL_GetWindowSurface(screen->window);
        if (!surface)
            return false;
        width = surface->w;
        height = surface->h;
    }
    width = SDL_max(width, 1);
    height = SDL_max(height, 1);
    screen->patch_count = 0;
    if (screen->renderer) {
        if (screen->texture)
            SDL_DestroyTexture(screen->texture);
        screen->texture = SDL_CreateTexture(screen->renderer, SDL_PIXELFORMAT_XRGB8888,
                                            SDL_TEXTUREACCESS_STATIC, width, height);
        if (!screen->texture)
            return false;
    }
    return canvas_resize(&screen->sheet, width, height);
}

void display_close(display *screen)
{
    canvas_free(&screen->sheet);
    if (screen->renderer)
        SDL_DestroyRenderer(screen->renderer);
    if (screen->window)
        SDL_DestroyWindow(screen->window);
    *screen = (display){0};
}

void display_set_fullscreen(display *screen, bool fullscreen)
{
    SDL_SetWindowFullscreen(screen->window, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

const char *display_name(const display *screen)
{
    const char *name = SDL_GetDisplayName(SDL_GetWindowDisplayIndex(screen->window));
    return name ? name : "";
}

pacer display_find_pace(display *screen)
{
    int64_t returned_ns[PACER_TRIAL_FRAMES];
    for (size_t trial = 0; trial < PACER_TRIAL_FRAMES; trial++) {
        display_present(screen);
        returned_ns[trial] = thock_now_ns();
    }
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(screen->window), &mode);
    return pacer_from_trial(returned_ns, mode.refresh_rate);
}

/* Strips come in reading order, so one that lies under a patch of its width extends it. */
static void add_patch(display *screen, SDL_Rect strip)
{
    for (int index = 0; index < screen->patch_count; index++) {
        SDL_Rect *patch = &screen->patches[index];
        if (patch->x == strip.x && patch->w == strip.w && patch->y + patch->h == strip.y) {
            patch->h += strip.h;
            return;
        }
    }
    if (screen->patch_count < DISPLAY_MAX_PATCHES) {
        screen->patches[screen->patch_count++] = strip;
        return;
    }
    SDL_Rect last = screen->patches[DISPLAY_MAX_PATCHES - 1];
    SDL_UnionRect(&last, &strip, &screen->patches[DISPLAY_MAX_PATCHES - 1]);
}

bool display_paint(display *screen, const scene *frame)
{
    SDL_Rect strip;
    if (!canvas_paint_strip(&screen->sheet, frame, &strip))
        return false;
    SDL_Surface *picture = screen->sheet.picture;
    if (screen->renderer) {
        const char *corner = (const char *)picture->pixels + (ptrdiff_t)strip.y * picture->pitch +
                             (ptrdiff_t)strip.x * picture->format->BytesPerPixel;
        SDL_UpdateTexture(screen->texture, &strip, corner, picture->pitch);
        return true;
    }
    /* A resize between two strips replaces the surface, and the blit clips to the new one. */
    SDL_Rect copied = strip;
    if (SDL_BlitSurface(picture, &strip, SDL_GetWindowSurface(screen->window), &copied) == 0)
        add_patch(screen, strip);
    return true;
}

/* The window may have been resized while the frame was painted. On X11, a patch that lies outside
 * it is a fatal error. */
static bool canvas_fits_window(const display *screen)
{
    const SDL_Surface *surface = SDL_GetWindowSurface(screen->window);
    const SDL_Surface *picture = screen->sheet.picture;
    return surface && surface->w == picture->w && surface->h == picture->h;
}

void display_present(display *screen)
{
    if (screen->renderer) {
        SDL_RenderClear(screen->renderer);
        SDL_RenderCopy(screen->renderer, screen->texture, NULL, NULL);
        SDL_RenderPresent(screen->renderer);
    } else if (screen->patch_count > 0 && canvas_fits_window(screen)) {
        SDL_UpdateWindowSurfaceRects(screen->window, screen->patches, screen->patch_count);
    }
    screen->patch_count = 0;
}
