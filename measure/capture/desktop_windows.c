/* Windows' windows, and their input. */
#include "measure/capture/desktop.h"

#include "calib/os/thread.h"
#include "calib/support/array.h"
#include "calib/support/ring.h"
#include "calib/support/text.h"
#include "measure/capture/pixels_windows.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { LOOK_EVERY_MS = 4 };

struct capture_desktop {
    WORD keys[CAPTURE_MAX_KEYS], held;
    capture_keys named;
    HWND window;
    game_capture *capture;

    windows_pixels *pixels;
    double next_look_s;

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
    {"click", VK_LBUTTON, false},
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

thock_status capture_desktop_open(const capture_keys *keys, capture_desktop **desktop,
                                  thock_error *error)
{
    *desktop = calloc(1, sizeof **desktop);
    if (!*desktop)
        return THOCK_OUT_OF_MEMORY(error);
    (*desktop)->named = *keys;
    for (size_t key = 0; key < keys->count; key++) {
        (*desktop)->keys[key] = key_named(keys->names[key]);
        if (!(*desktop)->keys[key])
            return capture_unknown_key(keys->names[key], error);
    }
    SetProcessDPIAware(); /* or a window's place is not that of its pixels */
    return THOCK_OK;
}

void capture_desktop_close(capture_desktop *desktop)
{
    if (!desktop)
        return;
    capture_desktop_release(desktop);
    atomic_store(&desktop->is_closing, true);
    if (desktop->key_watcher)
        thock_os_join_thread(desktop->key_watcher);
    thock_ring_free(&desktop->presses);
    windows_stop_pixels(desktop->pixels);
    free(desktop);
}

/* An elevated process does not even let a plain one read its token. */
static bool is_elevated(DWORD process_id)
{
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, process_id), token;
    TOKEN_ELEVATION elevation = {0};
    DWORD bytes;
    if (!process)
        return false;
    if (OpenProcessToken(process, TOKEN_QUERY, &token)) {
        GetTokenInformation(token, TokenElevation, &elevation, sizeof elevation, &bytes);
        CloseHandle(token);
    } else {
        elevation.TokenIsElevated = GetLastError() == ERROR_ACCESS_DENIED;
    }
    CloseHandle(process);
    return elevation.TokenIsElevated;
}

static capture_window describe(HWND handle)
{
    capture_window window = {0};
    WCHAR title[CAPTURE_NAME_BYTES / 3]; /* so that it fits as UTF-8 */
    DWORD owner = 0;
    if (!handle || !IsWindowVisible(handle) || handle == GetConsoleWindow() ||
        GetWindowTextW(handle, title, (int)THOCK_COUNT(title)) == 0)
        return window;
    GetWindowThreadProcessId(handle, &owner);
    WideCharToMultiByte(CP_UTF8, 0, title, -1, window.title, sizeof window.title, NULL, NULL);
    thock_copy_printable(window.title, sizeof window.title, window.title);
    window.id = (uintptr_t)handle;
    window.process_id = (long)owner;
    window.may_be_terminal =
        GetConsoleWindow() && handle == GetAncestor(GetConsoleWindow(), GA_ROOTOWNER);
    window.is_elevated = is_elevated(owner) && !is_elevated(GetCurrentProcessId());
    return window;
}

size_t capture_desktop_list(capture_desktop *desktop, capture_window *windows, size_t capacity)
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

capture_window capture_desktop_focused(capture_desktop *desktop)
{
    (void)desktop;
    return describe(GetForegroundWindow());
}

void capture_desktop_focus(capture_desktop *desktop, const capture_window *window)
{
    (void)desktop;
    SetForegroundWindow((HWND)window->id);
}

const char *capture_desktop_hidden_windows(void)
{
    return "";
}

static void note_key(capture_desktop *desktop, const RAWINPUT *input, bool *was_down)
{
    bool is_key = input->header.dwType == RIM_TYPEKEYBOARD;
    USHORT buttons = is_key ? 0 : input->data.mouse.usButtonFlags;
    bool is_down =
        is_key ? !(input->data.keyboard.Flags & RI_KEY_BREAK) : buttons & RI_MOUSE_LEFT_BUTTON_DOWN;
    for (size_t key = 0; key < desktop->named.count; key++) {
        bool is_named = desktop->keys[key] == VK_LBUTTON
                            ? buttons & (RI_MOUSE_LEFT_BUTTON_DOWN | RI_MOUSE_LEFT_BUTTON_UP)
                            : is_key && input->data.keyboard.MakeCode ==
                                            MapVirtualKeyW(desktop->keys[key], MAPVK_VK_TO_VSC);
        if (!is_named)
            continue;
        if (is_down && !was_down[key] && GetForegroundWindow() == desktop->window)
            thock_ring_write(&desktop->presses, &(capture_press){capture_now_s(), NAN, key}, 1);
        was_down[key] = is_down;
    }
}

/* Through raw input, which unlike a keyboard hook does not hold the key up. */
static void note_presses(void *user)
{
    enum { GENERIC_DESKTOP = 1, MOUSE = 2, KEYBOARD = 6, WAKE_MS = 50 };
    capture_desktop *desktop = user;
    bool was_down[CAPTURE_MAX_KEYS] = {0};
    HWND sink = CreateWindowW(L"STATIC", L"", 0, 0, 0, 0, 0, HWND_MESSAGE, NULL, NULL, NULL);
    RAWINPUTDEVICE devices[] = {{GENERIC_DESKTOP, KEYBOARD, RIDEV_INPUTSINK, sink},
                                {GENERIC_DESKTOP, MOUSE, RIDEV_INPUTSINK, sink}};
    RegisterRawInputDevices(devices, THOCK_COUNT(devices), sizeof *devices);
    while (!atomic_load(&desktop->is_closing)) {
        MsgWaitForMultipleObjects(0, NULL, FALSE, WAKE_MS, QS_ALLINPUT);
        for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);
             DispatchMessageW(&message)) {
            RAWINPUT input;
            UINT bytes = sizeof input;
            if (message.message == WM_INPUT &&
                GetRawInputData((HRAWINPUT)message.lParam, RID_INPUT, &input, &bytes,
                                sizeof input.header) != (UINT)-1)
                note_key(desktop, &input, was_down);
        }
    }
    DestroyWindow(sink);
}

/* Moves the pointer to where clicks go. False if another window lies over that point. */
static bool aim(const capture_desktop *desktop)
{
    RECT inside = {0};
    GetClientRect(desktop->window, &inside);
    POINT point = desktop->named.has_point ? (POINT){desktop->named.x, desktop->named.y}
                                           : (POINT){inside.right / 2, inside.bottom / 2};
    return PtInRect(&inside, point) && ClientToScreen(desktop->window, &point) &&
           GetAncestor(WindowFromPoint(point), GA_ROOT) == desktop->window &&
           SetCursorPos(point.x, point.y);
}

thock_status capture_desktop_attach(capture_desktop *desktop, const capture_window *window,
                                    bool by_hand, game_capture *capture, thock_error *error)
{
    desktop->window = (HWND)window->id;
    desktop->capture = capture;
    for (size_t key = 0; key < desktop->named.count; key++)
        if (!by_hand && desktop->keys[key] == VK_LBUTTON && !aim(desktop))
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT, CAPTURE_POINT_IS_HIDDEN);
    desktop->pixels = windows_start_pixels(desktop->window, capture);
    if (!desktop->pixels)
        return THOCK_OUT_OF_MEMORY(error);
    if (by_hand && thock_ring_init(&desktop->presses, MAX_CUES, sizeof(capture_press)))
        desktop->key_watcher = thock_os_start_thread(note_presses, desktop);
    return by_hand && !desktop->key_watcher ? THOCK_OUT_OF_MEMORY(error) : THOCK_OK;
}

bool capture_desktop_may_press(capture_desktop *desktop)
{
    return GetForegroundWindow() == desktop->window;
}

bool capture_desktop_wait(capture_desktop *desktop, double until_s)
{
    thock_os_sleep_until(ns_from_s(fmin(until_s, desktop->next_look_s)));
    if (capture_now_s() >= desktop->next_look_s) {
        desktop->next_look_s = capture_now_s() + LOOK_EVERY_MS / 1000.0;
        windows_read_pixels(desktop->pixels);
    }
    capture_press press;
    while (desktop->key_watcher && thock_ring_read(&desktop->presses, &press, 1)) {
        capture_add_press_by_hand(desktop->capture, press.key, press.at_s, desktop->last_by_hand_s);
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
    if (key == VK_LBUTTON)
        input = (INPUT){.type = INPUT_MOUSE,
                        .mi.dwFlags =
                            flags & KEYEVENTF_KEYUP ? MOUSEEVENTF_LEFTUP : MOUSEEVENTF_LEFTDOWN};
    SendInput(1, &input, sizeof input);
}

double capture_desktop_press(capture_desktop *desktop, size_t key)
{
    if (GetForegroundWindow() != desktop->window ||
        (desktop->keys[key] == VK_LBUTTON && !aim(desktop)))
        return NAN;
    double at_s = capture_now_s();
    desktop->held = desktop->keys[key];
    send_key(desktop->held, 0);
    return at_s;
}

void capture_desktop_release(capture_desktop *desktop)
{
    if (desktop->held)
        send_key(desktop->held, KEYEVENTF_KEYUP);
    desktop->held = 0;
}
