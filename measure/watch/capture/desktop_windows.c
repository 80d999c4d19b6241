/* Windows' windows, SendInput, and the pixels as the screen shows them. */
#include "measure/watch/capture/desktop.h"

#include "calib/os/thread.h"
#include "calib/support/array.h"
#include "calib/support/ring.h"
#include "calib/support/text.h"
#include "measure/watch/capture/now.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* Nothing tells of a new frame, so the window is copied, shrunk, again and again. */
enum { COPY_WIDTH = 6 * WATCH_COLUMNS, COPY_HEIGHT = 6 * WATCH_ROWS, COPY_EVERY_MS = 4 };

struct watch_desktop {
    WORD keys[WATCH_MAX_KEYS], held;
    size_t key_count;
    HWND window;
    watch_capture *capture;

    HDC copy;
    HBITMAP bitmap;
    void *pixels;
    double first_copy_s, next_copy_s;
    size_t copies;

    /* A copy can block for a frame, so presses by hand are noted on a thread of their own. */
    thock_thread *key_watcher;
    thock_ring presses;
    atomic_bool is_closing;
    double last_by_hand_s;
};

static const struct {
    const char *name;
    WORD key;
    bool is_extended; /* its scan code is also that of a key on the number pad or the left side */
} NAMED_KEYS[] = {
    {"space", VK_SPACE, false},
    {"Return", VK_RETURN, false},
    {"Escape", VK_ESCAPE, false},
    {"Tab", VK_TAB, false},
    {"BackSpace", VK_BACK, false},
    {"Up", VK_UP, true},
    {"Down", VK_DOWN, true},
    {"Left", VK_LEFT, true},
    {"Right", VK_RIGHT, true},
    {"Home", VK_HOME, true},
    {"End", VK_END, true},
    {"Page_Up", VK_PRIOR, true},
    {"Page_Down", VK_NEXT, true},
    {"Insert", VK_INSERT, true},
    {"Delete", VK_DELETE, true},
    {"Shift_L", VK_LSHIFT, false},
    {"Shift_R", VK_RSHIFT, false},
    {"Control_L", VK_LCONTROL, false},
    {"Control_R", VK_RCONTROL, true},
    {"Alt_L", VK_LMENU, false},
    {"comma", VK_OEM_COMMA, false},
    {"period", VK_OEM_PERIOD, false},
    {"minus", VK_OEM_MINUS, false},
};

/* 0 for none. */
static WORD key_named(const char *name)
{
    for (size_t i = 0; i < THOCK_COUNT(NAMED_KEYS); i++)
        if (strcmp(name, NAMED_KEYS[i].name) == 0)
            return NAMED_KEYS[i].key;
    char *end;
    long number = strtol(name + 1, &end, 10);
    if (name[0] == 'F' && !*end && number >= 1 && number <= 12)
        return (WORD)(VK_F1 + number - 1);
    SHORT typed = name[1] ? -1 : VkKeyScanW((WCHAR)name[0]);
    return typed == -1 ? 0 : (WORD)(typed & 0xff);
}

thock_status watch_desktop_open(const watch_keys *keys, watch_desktop **desktop, thock_error *error)
{
    *desktop = calloc(1, sizeof **desktop);
    if (!*desktop)
        return THOCK_OUT_OF_MEMORY(error);
    (*desktop)->key_count = keys->count;
    for (size_t key = 0; key < keys->count; key++) {
        (*desktop)->keys[key] = key_named(keys->names[key]);
        if (!(*desktop)->keys[key])
            return watch_unknown_key(keys->names[key], error);
    }
    SetProcessDPIAware(); /* or a window's place is not that of its pixels */
    return THOCK_OK;
}

void watch_desktop_close(watch_desktop *desktop)
{
    if (!desktop)
        return;
    watch_desktop_release(desktop);
    atomic_store(&desktop->is_closing, true);
    if (desktop->key_watcher)
        thock_os_join_thread(desktop->key_watcher);
    thock_ring_free(&desktop->presses);
    if (desktop->copy)
        DeleteDC(desktop->copy);
    if (desktop->bitmap)
        DeleteObject(desktop->bitmap);
    free(desktop);
}

static watch_window describe(HWND handle)
{
    watch_window window = {0};
    WCHAR title[WATCH_NAME_BYTES / 3]; /* so that it fits as UTF-8 */
    DWORD owner = 0;
    if (!handle || !IsWindowVisible(handle) || handle == GetConsoleWindow() ||
        GetWindowTextW(handle, title, (int)THOCK_COUNT(title)) == 0)
        return window;
    GetWindowThreadProcessId(handle, &owner);
    WideCharToMultiByte(CP_UTF8, 0, title, -1, window.title, sizeof window.title, NULL, NULL);
    thock_copy_printable(window.title, sizeof window.title, window.title);
    window.id = (uintptr_t)handle;
    window.process_id = (long)owner;
    return window;
}

size_t watch_desktop_list(watch_desktop *desktop, watch_window *windows, size_t capacity)
{
    (void)desktop;
    enum { MOST_WALKED = 10000 }; /* their order may change meanwhile */
    size_t count = 0;
    HWND handle = GetTopWindow(NULL);
    for (int walked = 0; handle && count < capacity && walked < MOST_WALKED; walked++) {
        windows[count] = describe(handle);
        count += windows[count].id != 0;
        handle = GetWindow(handle, GW_HWNDNEXT);
    }
    return count;
}

watch_window watch_desktop_focused(watch_desktop *desktop)
{
    (void)desktop;
    return describe(GetForegroundWindow());
}

void watch_desktop_focus(watch_desktop *desktop, const watch_window *window)
{
    (void)desktop;
    SetForegroundWindow((HWND)window->id);
}

const char *watch_desktop_hidden_windows(void)
{
    return "";
}

static void note_key(watch_desktop *desktop, const RAWKEYBOARD *event, bool *was_down)
{
    bool is_down = !(event->Flags & RI_KEY_BREAK);
    for (size_t key = 0; key < desktop->key_count; key++) {
        if (event->MakeCode != MapVirtualKeyW(desktop->keys[key], MAPVK_VK_TO_VSC))
            continue;
        if (is_down && !was_down[key] && GetForegroundWindow() == desktop->window)
            thock_ring_write(&desktop->presses, &(watch_press){watch_now_s(), NAN, key}, 1);
        was_down[key] = is_down;
    }
}

/* Through raw input, which unlike a keyboard hook does not hold the key up. */
static void note_presses(void *user)
{
    enum { GENERIC_DESKTOP = 1, KEYBOARD = 6, WAKE_MS = 50 };
    watch_desktop *desktop = user;
    bool was_down[WATCH_MAX_KEYS] = {0};
    HWND sink = CreateWindowW(L"STATIC", L"", 0, 0, 0, 0, 0, HWND_MESSAGE, NULL, NULL, NULL);
    RAWINPUTDEVICE keyboard = {GENERIC_DESKTOP, KEYBOARD, RIDEV_INPUTSINK, sink};
    RegisterRawInputDevices(&keyboard, 1, sizeof keyboard);
    while (!atomic_load(&desktop->is_closing)) {
        MsgWaitForMultipleObjects(0, NULL, FALSE, WAKE_MS, QS_ALLINPUT);
        for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);
             DispatchMessageW(&message)) {
            RAWINPUT input;
            UINT bytes = sizeof input;
            if (message.message == WM_INPUT &&
                GetRawInputData((HRAWINPUT)message.lParam, RID_INPUT, &input, &bytes,
                                sizeof input.header) != (UINT)-1 &&
                input.header.dwType == RIM_TYPEKEYBOARD)
                note_key(desktop, &input.data.keyboard, was_down);
        }
    }
    DestroyWindow(sink);
}

thock_status watch_desktop_attach(watch_desktop *desktop, const watch_window *window, bool by_hand,
                                  watch_capture *capture, thock_error *error)
{
    desktop->window = (HWND)window->id;
    desktop->capture = capture;
    BITMAPINFO layout = {.bmiHeader = {.biSize = sizeof layout.bmiHeader,
                                       .biWidth = COPY_WIDTH,
                                       .biHeight = -COPY_HEIGHT,
                                       .biPlanes = 1,
                                       .biBitCount = 32}};
    desktop->copy = CreateCompatibleDC(NULL);
    desktop->bitmap = CreateDIBSection(NULL, &layout, DIB_RGB_COLORS, &desktop->pixels, NULL, 0);
    if (!desktop->copy || !desktop->bitmap)
        return THOCK_OUT_OF_MEMORY(error);
    SelectObject(desktop->copy, desktop->bitmap);
    SetStretchBltMode(desktop->copy, COLORONCOLOR);
    if (by_hand && thock_ring_init(&desktop->presses, WATCH_MAX_PRESSES, sizeof(watch_press)))
        desktop->key_watcher = thock_os_start_thread(note_presses, desktop);
    return by_hand && !desktop->key_watcher ? THOCK_OUT_OF_MEMORY(error) : THOCK_OK;
}

/* From the screen, since a window that is drawn by the GPU has no pixels of its own. */
static void copy_window(watch_desktop *desktop)
{
    RECT inside;
    POINT corner = {0};
    if (GetForegroundWindow() != desktop->window || !GetClientRect(desktop->window, &inside) ||
        !ClientToScreen(desktop->window, &corner))
        return;
    HDC screen = GetDC(NULL);
    bool has_copied = StretchBlt(desktop->copy, 0, 0, COPY_WIDTH, COPY_HEIGHT, screen, corner.x,
                                 corner.y, inside.right, inside.bottom, SRCCOPY) &&
                      GdiFlush();
    ReleaseDC(NULL, screen);
    if (!has_copied)
        return;
    double now_s = watch_now_s();
    watch_add_image(desktop->capture, now_s,
                    (watch_image){desktop->pixels, COPY_WIDTH, COPY_HEIGHT, COPY_WIDTH});
    if (desktop->copies++ == 0)
        desktop->first_copy_s = now_s;
    else
        desktop->capture->picture_gap_ms =
            1000 * (now_s - desktop->first_copy_s) / (double)(desktop->copies - 1);
}

bool watch_desktop_wait(watch_desktop *desktop, double until_s)
{
    thock_os_sleep_until(ns_from_s(fmin(until_s, desktop->next_copy_s)));
    if (watch_now_s() >= desktop->next_copy_s) {
        desktop->next_copy_s = watch_now_s() + COPY_EVERY_MS / 1000.0;
        copy_window(desktop);
    }
    watch_press press;
    while (desktop->key_watcher && thock_ring_read(&desktop->presses, &press, 1)) {
        watch_add_press_by_hand(desktop->capture, press.key, press.at_s, desktop->last_by_hand_s);
        desktop->last_by_hand_s = press.at_s;
    }
    return true;
}

/* With its scan code, which is all that DirectInput and raw input pass on. */
static void send_key(WORD key, DWORD flags)
{
    for (size_t i = 0; i < THOCK_COUNT(NAMED_KEYS); i++)
        if (NAMED_KEYS[i].key == key && NAMED_KEYS[i].is_extended)
            flags |= KEYEVENTF_EXTENDEDKEY;
    INPUT input = {.type = INPUT_KEYBOARD,
                   .ki = {key, (WORD)MapVirtualKeyW(key, MAPVK_VK_TO_VSC), .dwFlags = flags}};
    SendInput(1, &input, sizeof input);
}

double watch_desktop_press(watch_desktop *desktop, size_t key)
{
    if (GetForegroundWindow() != desktop->window)
        return NAN;
    double at_s = watch_now_s();
    desktop->held = desktop->keys[key];
    send_key(desktop->held, 0);
    return at_s;
}

void watch_desktop_release(watch_desktop *desktop)
{
    if (desktop->held)
        send_key(desktop->held, KEYEVENTF_KEYUP);
    desktop->held = 0;
}
