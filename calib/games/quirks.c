#include "calib/games/quirks.h"

#include "calib/games/game_file.h"
#include "calib/games/system.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

enum { WORD_BYTES = 256, USC_QUICK_DIALOG_MS = 200, OSU_STABLE_SURE_MS = 300 };

/* One value from a file beside the game's main one. False, and "", if there is none. */
static bool read_side_value(const char *path, thock_settings_format format, const char *section,
                            const char *key, char *text, size_t capacity)
{
    thock_settings settings;
    text[0] = '\0';
    if (thock_settings_read(path, (thock_settings_syntax){.format = format}, &settings, NULL))
        return false;
    bool found = thock_settings_text(&settings, section, key, text, capacity);
    thock_settings_free(&settings);
    return found;
}

static bool value_is(const thock_game_file *file, const char *section, const char *key,
                     const char *word)
{
    char text[WORD_BYTES];
    return thock_settings_text(&file->settings, section, key, text, sizeof text) &&
           thock_same_ignoring_case(text, word);
}

static const thock_export_change *change_of(const thock_export_plan *plan, const char *key)
{
    for (size_t i = 0; i < plan->change_count; i++)
        if (strcmp(plan->changes[i].key, key) == 0)
            return &plan->changes[i];
    return NULL;
}

/* osu!lazer */

static bool find_moved_osu_folder(const char *folder, thock_path *path)
{
    thock_path storage = thock_make_path("%s/storage.ini", folder), moved;
    if (!read_side_value(storage.text, THOCK_SETTINGS_INI, "", "FullPath", moved.text,
                         sizeof moved.text) ||
        !moved.text[0])
        return false;
    *path = thock_make_path("%s/game.ini", moved.text);
    return true; /* even if it is absent: what the old folder holds is stale */
}

/* framework.ini stays in the default folder when the rest is moved. */
static bool read_osu_framework(const thock_game_file *file, const char *key, char text[WORD_BYTES])
{
    thock_path path = thock_path_beside(file->path.text, "framework.ini");
    const thock_game_place *places = thock_game_with_id("osu-lazer")->places;
    for (size_t i = 0; !thock_is_file(path.text) && places[i].folder; i++) {
        thock_path folder = thock_expanded_path(places[i].folder), moved;
        if (find_moved_osu_folder(folder.text, &moved) &&
            thock_os_same_file(moved.text, file->path.text))
            path = thock_make_path("%s/framework.ini", folder.text);
    }
    return read_side_value(path.text, THOCK_SETTINGS_INI, "", key, text, WORD_BYTES);
}

/* The game writes this key on every system, and heeds it only on Windows. */
static bool osu_keeps_reported(const thock_game_file *file, thock_export_plan *plan)
{
    char mode[WORD_BYTES];
    if (!THOCK_ON_WINDOWS || !read_osu_framework(file, "AudioUseExperimentalWasapi", mode) ||
        !thock_same_ignoring_case(mode, "True"))
        return false;
    THOCK_NOTIFY(&plan->notes, NOTICE_WHOLE_LATENCY_WASAPI);
    return true;
}

/* On Linux its list also names ALSA's ways to the sound server, which follow the system. */
static bool find_osu_output(const thock_game_file *file, char name[THOCK_PROFILE_TEXT_BYTES])
{
    return read_osu_framework(file, "AudioDevice", name) && name[0] &&
           !thock_output_is_generic(name) && !strstr(name, " Sound Server") &&
           !strstr(name, "Default ALSA");
}

/* Both are osu!.exe on Windows, where lazer is installed in a folder named osulazer. */
static bool is_osu_lazer(const char *program)
{
    return thock_contains_ignoring_case(program, "lazer") ||
           !thock_contains_ignoring_case(thock_last_name(program), ".exe");
}

const thock_game_quirks thock_osu_quirks = {.find_in_folder = find_moved_osu_folder,
                                            .keeps_reported = osu_keeps_reported,
                                            .find_own_output = find_osu_output,
                                            .owns_program = is_osu_lazer};

/* osu!stable has a file for each account on the machine */

typedef struct {
    thock_path name;
    size_t count;
} account_files;

static void offer_account_file(const char *name, void *user)
{
    account_files *files = user;
    size_t length = strlen(name);
    if (length > strlen("osu!..cfg") && strncmp(name, "osu!.", strlen("osu!.")) == 0 &&
        strcmp(name + length - strlen(".cfg"), ".cfg") == 0) {
        files->name = thock_make_path("%s", name);
        files->count++;
    }
}

static bool find_osu_account(const char *folder, thock_path *path)
{
    char account[WORD_BYTES];
    if (thock_os_environment("USERNAME", account, sizeof account) ||
        thock_os_environment("USER", account, sizeof account)) {
        *path = thock_make_path("%s/osu!.%s.cfg", folder, account);
        if (thock_is_file(path->text))
            return true;
    }
    account_files files = {0};
    (void)thock_os_list_folder(folder, offer_account_file, &files);
    *path = thock_make_path("%s/%s", folder, files.name.text);
    return files.count == 1; /* of several, any could be somebody else's */
}

static bool is_osu_stable(const char *program)
{
    return !is_osu_lazer(program);
}

static void review_osu_stable(const thock_game_file *file, thock_export_plan *plan)
{
    (void)file;
    if (plan->change_count > 0 && !plan->changes[0].relative &&
        fabs(plan->changes[0].new_ms) > OSU_STABLE_SURE_MS)
        THOCK_NOTIFY_WITH(&plan->notices, NOTICE_RANGE_UNKNOWN,
                          .number = {(double)OSU_STABLE_SURE_MS});
}

const thock_game_quirks thock_osu_stable_quirks = {
    .find_in_folder = find_osu_account, .review = review_osu_stable, .owns_program = is_osu_stable};

/* StepMania, ITGmania, Etterna and Project OutFox */

static thock_path static_ini(const thock_game_file *file)
{
    if (strcmp(thock_last_name(file->path.text), "Static.ini") == 0)
        return (thock_path){""};
    return thock_path_beside(file->path.text, "../Data/Static.ini");
}

/* The game uses the first driver of its list that works. */
static bool first_driver_is(const thock_game_file *file, const char *driver)
{
    char list[WORD_BYTES];
    thock_path overriding = static_ini(file);
    if (!read_side_value(overriding.text, THOCK_SETTINGS_INI, "Options", "SoundDrivers", list,
                         sizeof list))
        (void)thock_settings_text(&file->settings, "Options", "SoundDrivers", list, sizeof list);
    list[strcspn(list, ", ")] = '\0';
    return thock_same_ignoring_case(list, driver);
}

static bool driver_keeps_reported(const thock_game_file *file, const char *driver,
                                  thock_export_plan *plan)
{
    if (!first_driver_is(file, driver))
        return false;
    THOCK_NOTIFY_WITH(&plan->notes, NOTICE_WHOLE_LATENCY_DRIVER, .text = {driver});
    return true;
}

static bool itgmania_keeps_reported(const thock_game_file *file, thock_export_plan *plan)
{
    if (strstr(file->path.text, "/Library/Preferences/") || first_driver_is(file, "AudioUnit"))
        THOCK_NOTIFY(&plan->notices, NOTICE_PARTLY_REMOVED);
    return driver_keeps_reported(file, "JACK", plan);
}

static bool stepmania_keeps_reported(const thock_game_file *file, thock_export_plan *plan)
{
    return itgmania_keeps_reported(file, plan) || driver_keeps_reported(file, "Pulse", plan);
}

static void review_static_ini(const thock_game_file *file, thock_export_plan *plan)
{
    thock_path overriding = static_ini(file);
    for (size_t i = 0; i < thock_game_key_count(plan->game); i++) {
        char text[WORD_BYTES];
        const char *key = plan->game->keys[i].name;
        if (read_side_value(overriding.text, THOCK_SETTINGS_INI, "Options", key, text, sizeof text))
            THOCK_NOTIFY_WITH(&plan->notices, NOTICE_OVERRIDDEN, .text = {key, overriding.text});
    }
    if (overriding.text[0] && !thock_is_file(overriding.text))
        THOCK_NOTIFY(&plan->notes, NOTICE_STATIC_INI);
}

const thock_game_quirks thock_stepmania_quirks = {.keeps_reported = stepmania_keeps_reported,
                                                  .review = review_static_ini};
const thock_game_quirks thock_itgmania_quirks = {.keeps_reported = itgmania_keeps_reported,
                                                 .review = review_static_ini};

/* Quaver */

static void review_quaver(const thock_game_file *file, thock_export_plan *plan)
{
    for (size_t i = 0; i < plan->change_count; i++)
        if (!thock_is_whole_number(plan->changes[i].old_text))
            THOCK_NOTIFY_WITH(&plan->notices, NOTICE_MISREAD, .text = {plan->changes[i].key});
    if (file->settings.stray_line)
        THOCK_NOTIFY_WITH(&plan->notices, NOTICE_STRAY_LINE,
                          .number = {(double)file->settings.stray_line});
}

const thock_game_quirks thock_quaver_quirks = {.review = review_quaver};

/* YARG */

static bool yarg_keeps_reported(const thock_game_file *file, thock_export_plan *plan)
{
    if (!value_is(file, "", "AccountForHardwareLatency", "false"))
        return false;
    THOCK_NOTIFY(&plan->notes, NOTICE_WHOLE_LATENCY_SETTING);
    return true;
}

const thock_game_quirks thock_yarg_quirks = {.keeps_reported = yarg_keeps_reported};

/* beatoraja; older installs name both of its files config.json */

static bool find_beatoraja_player(const char *folder, thock_path *path)
{
    thock_path system = thock_make_path("%s/config_sys.json", folder);
    if (!thock_is_file(system.text))
        system = thock_make_path("%s/config.json", folder);
    char player[WORD_BYTES];
    (void)read_side_value(system.text, THOCK_SETTINGS_JSON, "", "playername", player,
                          sizeof player);
    bool named = player[0] && strcmp(player, "null") != 0;
    *path = thock_make_path("%s/player/%s/config_player.json", folder, named ? player : "player1");
    if (!thock_is_file(path->text))
        *path = thock_path_beside(path->text, "config.json");
    return thock_is_file(path->text);
}

static void review_beatoraja(const thock_game_file *file, thock_export_plan *plan)
{
    if (value_is(file, "", "notesDisplayTimingAutoAdjust", "true"))
        THOCK_NOTIFY(&plan->notices, NOTICE_AUTO_ADJUST);
}

const thock_game_quirks thock_beatoraja_quirks = {.find_in_folder = find_beatoraja_player,
                                                  .review = review_beatoraja};

/* Unnamed SDVX Clone */

static bool find_usc_profile(const thock_game_file *file, thock_path *path)
{
    char name[WORD_BYTES];
    if (!thock_settings_text(&file->settings, "", "CurrentProfileName", name, sizeof name) ||
        strcmp(name, "Main") == 0 || thock_last_name(name) != name)
        return false;
    thock_path profile = thock_make_path("profiles/%s.cfg", name);
    *path = thock_path_beside(file->path.text, profile.text);
    return thock_is_file(path->text); /* without it, the game keeps to Main.cfg */
}

static void review_usc(const thock_game_file *file, thock_export_plan *plan)
{
    if (file->beneath.text)
        THOCK_NOTIFY(&plan->notes, NOTICE_GAME_PROFILE);
    if (change_of(plan, "InputOffset"))
        THOCK_NOTIFY(&plan->notes, NOTICE_LASER_OFFSET);
    for (size_t i = 0; i < plan->change_count; i++)
        if (fabs(plan->changes[i].new_ms) > USC_QUICK_DIALOG_MS)
            THOCK_NOTIFY_WITH(&plan->notices, NOTICE_QUICK_DIALOG,
                              .number = {(double)USC_QUICK_DIALOG_MS},
                              .text = {plan->changes[i].key});
}

const thock_game_quirks thock_usc_quirks = {.find_overriding_file = find_usc_profile,
                                            .review = review_usc};

/* UltraStar Deluxe */

static void review_usdx(const thock_game_file *file, thock_export_plan *plan)
{
    if (value_is(file, "Advanced", "SyncTo", "Lyrics") ||
        value_is(file, "Advanced", "SyncTo", "Off"))
        THOCK_NOTIFY(&plan->notices, NOTICE_SYNC_TO);

    const thock_export_change *change = change_of(plan, "AVDelay");
    bool mic_delay_fits = change_of(plan, "MicDelay") != NULL;
    for (size_t i = 0; i < plan->kept_count; i++)
        mic_delay_fits |= plan->kept[i].already_right && strcmp(plan->kept[i].key, "MicDelay") == 0;
    if (!change || mic_delay_fits || plan->basis != THOCK_BASIS_FIRST_GUESS)
        return;
    double shift_ms = change->new_ms - change->old_ms;
    if (fabs(shift_ms) > 0)
        THOCK_NOTIFY_WITH(&plan->notices, NOTICE_SCORING_SHIFT,
                          .number = {shift_ms, fabs(shift_ms)});
}

const thock_game_quirks thock_usdx_quirks = {.review = review_usdx};
