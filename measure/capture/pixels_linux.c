/* XDamage tells when the window was drawn to, and XShm reads it. */
#include "measure/capture/x11_linux.h"

#include <X11/Xutil.h>
#include <X11/extensions/Xdamage.h>
#include <sys/shm.h>

/* Drawing that follows so soon is more of the same frame. */
static const double SAME_FRAME_S = 0.002;

/* Reading holds up the X server, so it takes no more than this share of the time. */
static const double READING_SHARE = 0.3, LEAST_READ_GAP_S = 0.004;

static XImage *image_of_part_on_screen(capture_desktop *desktop)
{
    x11_pixels *pixels = &desktop->pixels;
    XWindowAttributes about;
    Window child;
    int x, y;
    if (!XGetWindowAttributes(desktop->display, desktop->window, &about) ||
        !XTranslateCoordinates(desktop->display, desktop->window, about.root, 0, 0, &x, &y, &child))
        return NULL;
    pixels->left = x < 0 ? -x : 0;
    pixels->top = y < 0 ? -y : 0;
    double width = fmin(about.width, WidthOfScreen(about.screen) - x) - pixels->left;
    double height = fmin(about.height, HeightOfScreen(about.screen) - y) - pixels->top;
    if (width < 1 || height < 1 || (about.depth != 24 && about.depth != 32))
        return NULL;
    return XShmCreateImage(desktop->display, about.visual, (unsigned)about.depth, ZPixmap, NULL,
                           &pixels->memory, (unsigned)width, (unsigned)height);
}

static bool share_memory(Display *display, x11_pixels *pixels)
{
    XImage *image = pixels->image;
    int id = shmget(IPC_PRIVATE, (size_t)image->bytes_per_line * (size_t)image->height,
                    IPC_CREAT | 0600);
    if (id < 0)
        return false;
    void *address = shmat(id, NULL, 0);
    bool is_mapped = (intptr_t)address != -1;
    if (is_mapped) {
        pixels->memory.shmid = id;
        pixels->memory.shmaddr = image->data = address;
        XShmAttach(display, &pixels->memory);
        XSync(display, False);
    }
    shmctl(id, IPC_RMID, NULL); /* it goes with its last user */
    return is_mapped;
}

void x11_start_pixels(capture_desktop *desktop)
{
    x11_pixels *pixels = &desktop->pixels;
    int first_event, first_error;
    if (!XDamageQueryExtension(desktop->display, &first_event, &first_error) ||
        !XShmQueryExtension(desktop->display))
        return;
    pixels->image = image_of_part_on_screen(desktop);
    if (!pixels->image || pixels->image->bits_per_pixel != 32 ||
        !share_memory(desktop->display, pixels)) {
        x11_stop_pixels(desktop);
        return;
    }
    pixels->damage_event = first_event + XDamageNotify;
    XDamageCreate(desktop->display, desktop->window, XDamageReportRawRectangles);
    pixels->unread_s = capture_now_s();
}

void x11_stop_pixels(capture_desktop *desktop)
{
    x11_pixels *pixels = &desktop->pixels;
    if (pixels->memory.shmaddr) {
        XShmDetach(desktop->display, &pixels->memory);
        shmdt(pixels->memory.shmaddr);
    }
    if (pixels->image)
        XDestroyImage(pixels->image);
    *pixels = (x11_pixels){0};
}

void x11_note_damage(capture_desktop *desktop, const XEvent *event, double now_s)
{
    if (!desktop->pixels.image || event->type != desktop->pixels.damage_event)
        return;
    capture_series *presents = &desktop->capture->presents_s;
    if (presents->count == 0 || now_s - presents->items[presents->count - 1] > SAME_FRAME_S)
        capture_add_to_series(desktop->capture, presents, now_s);
    desktop->pixels.unread_s = now_s;
}

double x11_read_pixels(capture_desktop *desktop)
{
    x11_pixels *pixels = &desktop->pixels;
    double began_s = capture_now_s();
    if (pixels->unread_s == 0)
        return INFINITY;
    if (began_s < pixels->next_read_s)
        return pixels->next_read_s;
    XImage *image = pixels->image;
    if (XShmGetImage(desktop->display, desktop->window, image, pixels->left, pixels->top,
                     AllPlanes))
        capture_add_image(desktop->capture, pixels->unread_s,
                          (picture_image){(const void *)image->data, (size_t)image->width,
                                          (size_t)image->height,
                                          (size_t)image->bytes_per_line / 4});
    pixels->unread_s = 0;
    /* The quickest read so far is the cost; a slower one only waited for a processor. */
    double took_s = capture_now_s() - began_s;
    pixels->cost_s = pixels->cost_s > 0 ? fmin(pixels->cost_s, took_s) : took_s;
    double gap_s = fmax(LEAST_READ_GAP_S, pixels->cost_s / READING_SHARE);
    pixels->next_read_s = began_s + gap_s;
    desktop->capture->picture_gap_ms = 1000 * gap_s;
    return INFINITY;
}
