/* Desktop Duplication tells when each frame was presented. Where Windows refuses it, as on a
 * laptop's second GPU or a remote desktop, the screen is copied by GDI, which tells no time. */
#define COBJMACROS
#include "measure/capture/pixels_windows.h"

#include "measure/capture/desktop.h"

#include <initguid.h> /* makes the headers that follow define their GUIDs */

#include <d3d11.h>
#include <dxgi1_2.h>
#include <stdlib.h>

enum { COPY_WIDTH = 6 * PICTURE_COLUMNS, COPY_HEIGHT = 6 * PICTURE_ROWS };

struct windows_pixels {
    HWND window;
    game_capture *capture;
    capture_screen_stats stats;

    ID3D11Device *device;
    ID3D11DeviceContext *context;
    IDXGIOutputDuplication *duplication; /* NULL: GDI is used */
    ID3D11Texture2D *readable;
    RECT screen;

    HDC copy;
    HBITMAP bitmap;
    void *copied;
};

static void release(void *object)
{
    if (object)
        IUnknown_Release((IUnknown *)object);
}

static void duplicate_output(windows_pixels *pixels, IDXGIOutput *output)
{
    DXGI_OUTPUT_DESC about;
    IDXGIOutput1 *duplicable = NULL;
    if (FAILED(IDXGIOutput_GetDesc(output, &about)) ||
        about.Rotation > DXGI_MODE_ROTATION_IDENTITY ||
        about.Monitor != MonitorFromWindow(pixels->window, MONITOR_DEFAULTTONEAREST))
        return;
    pixels->screen = about.DesktopCoordinates;
    D3D11_TEXTURE2D_DESC layout = {.Width = (UINT)(pixels->screen.right - pixels->screen.left),
                                   .Height = (UINT)(pixels->screen.bottom - pixels->screen.top),
                                   .MipLevels = 1,
                                   .ArraySize = 1,
                                   .Format = DXGI_FORMAT_B8G8R8A8_UNORM,
                                   .SampleDesc.Count = 1,
                                   .Usage = D3D11_USAGE_STAGING,
                                   .CPUAccessFlags = D3D11_CPU_ACCESS_READ};
    if (!pixels->readable &&
        SUCCEEDED(ID3D11Device_CreateTexture2D(pixels->device, &layout, NULL, &pixels->readable)) &&
        SUCCEEDED(IDXGIOutput_QueryInterface(output, &IID_IDXGIOutput1, (void **)&duplicable)))
        (void)IDXGIOutput1_DuplicateOutput(duplicable, (IUnknown *)pixels->device,
                                           &pixels->duplication);
    release(duplicable);
}

/* Direct3D is loaded only now, so that no other command waits for it. */
static void start_duplication(windows_pixels *pixels)
{
    HMODULE library = LoadLibraryExW(L"d3d11.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    PFN_D3D11_CREATE_DEVICE create =
        library
            ? (PFN_D3D11_CREATE_DEVICE)(void (*)(void))GetProcAddress(library, "D3D11CreateDevice")
            : NULL;
    IDXGIDevice *device = NULL;
    IDXGIAdapter *adapter = NULL;
    if (create &&
        SUCCEEDED(create(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION,
                         &pixels->device, NULL, &pixels->context)) &&
        SUCCEEDED(
            ID3D11Device_QueryInterface(pixels->device, &IID_IDXGIDevice, (void **)&device)) &&
        SUCCEEDED(IDXGIDevice_GetAdapter(device, &adapter))) {
        IDXGIOutput *output;
        for (UINT i = 0; SUCCEEDED(IDXGIAdapter_EnumOutputs(adapter, i, &output)); i++) {
            duplicate_output(pixels, output);
            release(output);
        }
    }
    release(adapter);
    release(device);
}

static double refresh_hz_of(HWND window)
{
    MONITORINFOEXW monitor = {.cbSize = sizeof monitor};
    DEVMODEW mode = {.dmSize = sizeof mode};
    if (!GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST),
                         (MONITORINFO *)&monitor) ||
        !EnumDisplaySettingsW(monitor.szDevice, ENUM_CURRENT_SETTINGS, &mode))
        return 0;
    return mode.dmDisplayFrequency;
}

windows_pixels *windows_start_pixels(HWND window, game_capture *capture)
{
    windows_pixels *pixels = calloc(1, sizeof *pixels);
    if (!pixels)
        return NULL;
    *pixels = (windows_pixels){.window = window,
                               .capture = capture,
                               .stats.refresh_hz = refresh_hz_of(window),
                               .copy = CreateCompatibleDC(NULL)};
    BITMAPINFO layout = {.bmiHeader = {.biSize = sizeof layout.bmiHeader,
                                       .biWidth = COPY_WIDTH,
                                       .biHeight = -COPY_HEIGHT,
                                       .biPlanes = 1,
                                       .biBitCount = 32}};
    pixels->bitmap = CreateDIBSection(NULL, &layout, DIB_RGB_COLORS, &pixels->copied, NULL, 0);
    if (!pixels->copy || !pixels->bitmap) {
        windows_stop_pixels(pixels);
        return NULL;
    }
    SelectObject(pixels->copy, pixels->bitmap);
    SetStretchBltMode(pixels->copy, COLORONCOLOR);
    start_duplication(pixels);
    return pixels;
}

void windows_stop_pixels(windows_pixels *pixels)
{
    if (!pixels)
        return;
    release(pixels->duplication);
    release(pixels->readable);
    release(pixels->context);
    release(pixels->device);
    if (pixels->copy)
        DeleteDC(pixels->copy);
    if (pixels->bitmap)
        DeleteObject(pixels->bitmap);
    free(pixels);
}

static double seconds_at(LARGE_INTEGER ticks)
{
    LARGE_INTEGER now, per_s;
    QueryPerformanceFrequency(&per_s);
    QueryPerformanceCounter(&now);
    return capture_now_s() - (double)(now.QuadPart - ticks.QuadPart) / (double)per_s.QuadPart;
}

static void read_present(windows_pixels *pixels, RECT area)
{
    DXGI_OUTDUPL_FRAME_INFO frame;
    IDXGIResource *resource = NULL;
    HRESULT outcome =
        IDXGIOutputDuplication_AcquireNextFrame(pixels->duplication, 0, &frame, &resource);
    if (FAILED(outcome)) {
        if (outcome != DXGI_ERROR_WAIT_TIMEOUT) { /* the display's mode changed */
            release(pixels->duplication);
            pixels->duplication = NULL;
        }
        return;
    }
    ID3D11Resource *shown = NULL, *readable = (ID3D11Resource *)pixels->readable;
    D3D11_MAPPED_SUBRESOURCE mapped;
    /* With no time, only the pointer has moved. */
    if (frame.LastPresentTime.QuadPart && IntersectRect(&area, &area, &pixels->screen) &&
        SUCCEEDED(IDXGIResource_QueryInterface(resource, &IID_ID3D11Texture2D, (void **)&shown))) {
        OffsetRect(&area, -pixels->screen.left, -pixels->screen.top);
        D3D11_BOX box = {(UINT)area.left,  (UINT)area.top,    0,
                         (UINT)area.right, (UINT)area.bottom, 1};
        ID3D11DeviceContext_CopySubresourceRegion(pixels->context, readable, 0, 0, 0, 0, shown, 0,
                                                  &box);
        if (SUCCEEDED(ID3D11DeviceContext_Map(pixels->context, readable, 0, D3D11_MAP_READ, 0,
                                              &mapped))) {
            double at_s = seconds_at(frame.LastPresentTime);
            capture_note_present(pixels->capture, &pixels->stats, frame.AccumulatedFrames);
            capture_add_image(pixels->capture, at_s,
                              (picture_image){mapped.pData, box.right - box.left,
                                              box.bottom - box.top, mapped.RowPitch / 4});
            ID3D11DeviceContext_Unmap(pixels->context, readable, 0);
        }
    }
    release(shown);
    release(resource);
    (void)IDXGIOutputDuplication_ReleaseFrame(pixels->duplication);
}

static void copy_screen(windows_pixels *pixels, RECT area)
{
    double began_s = capture_now_s();
    HDC screen = GetDC(NULL);
    bool has_copied =
        StretchBlt(pixels->copy, 0, 0, COPY_WIDTH, COPY_HEIGHT, screen, area.left, area.top,
                   area.right - area.left, area.bottom - area.top, SRCCOPY) &&
        GdiFlush();
    ReleaseDC(NULL, screen);
    if (!has_copied)
        return;
    double ended_s = capture_now_s();
    capture_note_copy(pixels->capture, &pixels->stats, began_s, ended_s);
    capture_add_image(pixels->capture, ended_s,
                      (picture_image){pixels->copied, COPY_WIDTH, COPY_HEIGHT, COPY_WIDTH});
}

void windows_read_pixels(windows_pixels *pixels)
{
    RECT area;
    POINT corner = {0};
    if (GetForegroundWindow() != pixels->window || !GetClientRect(pixels->window, &area) ||
        !ClientToScreen(pixels->window, &corner))
        return;
    OffsetRect(&area, corner.x, corner.y);
    if (pixels->duplication)
        read_present(pixels, area);
    else
        copy_screen(pixels, area);
}
