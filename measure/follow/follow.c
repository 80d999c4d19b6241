/* The system announces a change of output. All else is a look at a few files' dates twice a second,
 * and at the running programs only while a game is waited for. */
#include "measure/follow/follow.h"

#include "calib/games/journal.h"
#include "calib/games/locate.h"
#include "calib/games/stored.h"
#include "calib/os/clock.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/device/devices.h"
#include "measure/follow/desktop.h"
#include "measure/follow/system_output.h"
#include "measure/os/console.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LOOK_EVERY_MS = 500, PAUSE_MS = 20, LONGEST_WAIT_MS = 5000 };

/* A disk that was full or a file that was in use may be fine again, with no date to show it. */
static const int64_t RETRY_NS = 30 * NS_PER_S;
static const char HELD[] = ".thock-lock";

static thock_path lock_path(void)
{
    return thock_stored_path("follow");
}

/* The follower ends when this file appears. */
static thock_path stop_path(void)
{
    return thock_stored_path("follow.stop");
}

/* With NULL, the one that games would use. */
static thock_status ask_portaudio(const char *typed, char name[THOCK_PROFILE_TEXT_BYTES],
                                  thock_error *error)
{
    audio_devices *devices = malloc(sizeof *devices);
    if (!devices)
        return THOCK_OUT_OF_MEMORY(error);
    const audio_device *device;
    thock_status status = audio_list_devices(devices, error);
    if (status == THOCK_OK)
        status = audio_choose_device(devices, typed, AUDIO_OUTPUT, NULL, &device, error);
    if (status == THOCK_OK)
        thock_copy_text(name, THOCK_PROFILE_TEXT_BYTES, device->name);
    free(devices);
    return status;
}

void follow_find_output(char name[THOCK_PROFILE_TEXT_BYTES])
{
    system_output *output = system_output_open();
    thock_copy_text(name, THOCK_PROFILE_TEXT_BYTES, output ? system_output_name(output) : "");
    system_output_close(output);
    if (!name[0])
        (void)ask_portaudio(NULL, name, NULL);
}

thock_status follow_name_output(const char *typed, char name[THOCK_PROFILE_TEXT_BYTES],
                                thock_error *error)
{
    follow_find_output(name); /* which PortAudio lacks if ALSA has no plug-in for the server */
    return strcmp(typed, name) == 0 ? THOCK_OK : ask_portaudio(typed, name, error);
}

static uint64_t with_date(uint64_t dates, const char *path)
{
    return dates * 31 + (uint64_t)thock_os_modified_ns(path);
}

/* Changes with any profile, the journal, or a file of the last pass. */
static uint64_t dates_of(const thock_switch *last)
{
    thock_path profiles = {""};
    (void)thock_profile_folder(&profiles, NULL);
    uint64_t dates = with_date(with_date(0, profiles.text), thock_journal_path().text);
    for (size_t i = 0; i < last->game_count; i++)
        dates = with_date(dates, last->games[i].plan.path);
    return dates;
}

static bool a_game_can_go_on(const thock_switch *last, int64_t since_ns)
{
    for (size_t i = 0; i < last->game_count; i++) {
        const thock_switched_game *game = &last->games[i];
        if (game->state == THOCK_STATE_RUNNING
                ? !thock_game_is_running(game->plan.game)
                : game->problem.status == THOCK_IO_ERROR && since_ns > RETRY_NS)
            return true;
    }
    return false;
}

static void watch(system_output *output, follow_listener *listen, void *user)
{
    thock_switch last = {0};
    uint64_t dates = 0;
    int64_t passed_ns = 0, looked_ns = 0;
    for (bool is_due = true; !thock_os_interrupted() && !thock_is_file(stop_path().text);
         is_due = system_output_wait(output, LOOK_EVERY_MS)) {
        desktop_tend();
        const char *name = system_output_name(output);
        int64_t now_ns = thock_now_ns();
        if (!name[0] || (!is_due && ms_from_ns(now_ns - looked_ns) < LOOK_EVERY_MS / 2.0))
            continue;
        looked_ns = now_ns;
        /* Taken ahead of the pass, so that nothing written meanwhile is missed. */
        uint64_t now = dates_of(&last);
        if (!is_due && now == dates && !a_game_can_go_on(&last, now_ns - passed_ns))
            continue;
        dates = now;
        passed_ns = now_ns;
        thock_error failure;
        thock_free_switch(&last);
        bool has_failed = thock_follow_output(name, &last, &failure) != THOCK_OK;
        listen(name, &last, has_failed ? &failure : NULL, user);
    }
    thock_free_switch(&last);
}

bool follow_is_running(void)
{
    return thock_os_lock_is_held(lock_path().text, HELD);
}

thock_status follow_run(follow_listener *listen, void *user, thock_error *error)
{
    thock_status status = thock_make_stored_folder(error);
    if (status != THOCK_OK)
        return status;
    thock_file_lock lock;
    int failure =
        follow_is_running() ? EBUSY : thock_os_take_lock(lock_path().text, HELD, NULL, &lock);
    if (failure == EBUSY)
        return THOCK_FAIL(error, THOCK_DEVICE_BUSY, "Your games follow the output already.");
    if (failure)
        return thock_file_error(error, "write", lock_path().text, failure);
    (void)thock_os_remove(stop_path().text);
    system_output *output = system_output_open();
    if (output)
        watch(output, listen, user);
    else
        status = THOCK_OUT_OF_MEMORY(error);
    system_output_close(output);
    thock_os_drop_lock(&lock);
    return status;
}

static bool wait_until_running(bool is_wanted)
{
    for (int waited_ms = 0; waited_ms < LONGEST_WAIT_MS; waited_ms += PAUSE_MS) {
        if (follow_is_running() == is_wanted)
            return true;
        thock_os_sleep_ms(PAUSE_MS);
    }
    return false;
}

thock_status follow_stop(thock_error *error)
{
    if (!follow_is_running())
        return THOCK_OK;
    thock_status status = thock_write_file(stop_path().text, "", 0, error);
    if (status == THOCK_OK && !wait_until_running(false))
        return THOCK_FAIL(error, THOCK_IO_ERROR,
                          "The thock that follows the output has not ended yet. Try again.");
    (void)thock_os_remove(stop_path().text);
    return status;
}

thock_status follow_turn(bool on, thock_error *error)
{
    thock_status status = desktop_follow_at_login(on, error);
    if (status != THOCK_OK || on == follow_is_running())
        return status;
    if (!on)
        return follow_stop(error);
    status = desktop_start_follower(error);
    if (status == THOCK_OK && !wait_until_running(true))
        return THOCK_FAIL(error, THOCK_IO_ERROR,
                          "thock could not start following now. It tries again when you log in.");
    return status;
}
