#include "calib/games/games.h"

#include "calib/games/quirks.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <math.h>

#define AUDIO THOCK_QUANTITY_AUDIO
#define VIDEO THOCK_QUANTITY_VIDEO
#define MS THOCK_FORM_WHOLE_MS
#define SECONDS THOCK_FORM_SECONDS
#define WITHIN(limit_ms) .min_ms = -(limit_ms), .max_ms = (limit_ms)
#define UNLIMITED WITHIN(INFINITY)

/* The places of every system are tried on all of them; those of another do not exist. */
#define MAC_SUPPORT "~/Library/Application Support/"

#define STEPMANIA_FAMILY(default_offset_ms)                                          \
    .keys = {{"GlobalOffsetSeconds", "Global offset", AUDIO, -1, SECONDS, UNLIMITED, \
              .default_ms = (default_offset_ms), .judges = true},                    \
             {"VisualDelaySeconds", "Visual delay", VIDEO, -1, SECONDS, UNLIMITED}}, \
    .removes_reported = true, .file_name = "Preferences.ini", .subfolder = "Save",   \
    .syntax = {THOCK_SETTINGS_INI, .joins_lines = true}, .section = "Options",       \
    .identifying_keys = {"SoundDrivers",      "SoundWriteAhead",  "VideoRenderers",  \
                         "TimingWindowScale", "DefaultModifiers", "CurrentGame",     \
                         "AllowW1",           "Center1Player"}

#define UNKNOWN_SHARE                                                                      \
    "thock does not know whether this game allows for the delay that the system reports, " \
    "and assumes that it does not."

static const thock_game GAMES[] = {
    {.id = "osu-lazer",
     .name = "osu!lazer",
     .programs = {"osu!"},
     .source = "ppy/osu: osu.Game/Beatmaps/FramedBeatmapClock.cs",
     .keys = {{"AudioOffset", "Audio offset", AUDIO, -1, THOCK_FORM_WHOLE_MS_POINT_ZERO,
               WITHIN(500), .judges = true}},
     .removes_reported = true,
     .one_offset = true,
     .doubt =
         "The game takes out some of the delay by itself, and thock can only estimate how much.",
     .file_name = "game.ini",
     .places = {{.folder = "$APPDATA/osu"},
                {.folder = MAC_SUPPORT "osu"},
                {.folder = "$XDG_DATA_HOME/osu"},
                {.folder = "~/.local/share/osu"},
                {.folder = "~/.var/app/sh.ppy.osu/data/osu"}},
     .syntax = {THOCK_SETTINGS_INI, .pads_equals = true},
     .section = "",
     .identifying_keys = {"Ruleset", "BlurLevel", "ShowConvertedBeatmaps", "BeatmapDetailTab",
                          "GameplayCursorSize", "MenuCursorSize", "VolumeInactive", "DimLevel"},
     .quirks = &thock_osu_quirks},

    {.id = "stepmania",
     .name = "StepMania",
     .programs = {"StepMania"},
     .source = "stepmania/stepmania: src/TimingData.cpp, src/SongPosition.cpp",
     STEPMANIA_FAMILY(-8),
     .places = {{".", "Portable.ini"},
                {"$SystemDrive/Games/StepMania*", "Portable.ini"},
                {.folder = "$APPDATA/StepMania 5*"},
                {.folder = "~/Library/Preferences/StepMania 5*"},
                {.folder = "~/.stepmania-5*"},
                {.folder = "~/.var/app/com.stepmania.StepMania/.stepmania-5*"},
                {.folder = "~/.var/app/com.stepmania.StepMania"}},
     .quirks = &thock_stepmania_quirks},

    {.id = "itgmania",
     .name = "ITGmania",
     .programs = {"ITGmania"},
     .source = "itgmania/itgmania: src/TimingData.cpp, src/SongPosition.cpp",
     STEPMANIA_FAMILY(-8),
     .advice = "A player's own visual delay, in the player options, adds to this one.",
     .places = {{".", "Portable.ini"},
                {"$SystemDrive/Games/ITGmania", "Portable.ini"},
                {.folder = "$APPDATA/ITGmania"},
                {.folder = "~/Library/Preferences/ITGmania"},
                {.folder = "~/.itgmania"}},
     .quirks = &thock_itgmania_quirks},

    {.id = "etterna",
     .name = "Etterna",
     .programs = {"Etterna"},
     .source = "etternagame/etterna: src/Etterna/Models/Misc/TimingData.cpp, "
               "src/Etterna/Models/Songs/SongPosition.cpp",
     STEPMANIA_FAMILY(0),
     .doubt = "thock assumes that the game allows for the delay that the system reports, as "
              "StepMania does.",
     .places = {{".", "Themes/Til Death"},
                {.folder = "$SystemDrive/Games/Etterna"},
                {.folder = "/Applications/Etterna"},
                {.folder = "~/Etterna"}},
     .quirks = &thock_stepmania_quirks},

    {.id = "outfox",
     .name = "Project OutFox",
     .source = "closed; taken from StepMania, which it continues",
     STEPMANIA_FAMILY(-8),
     .doubt = "thock assumes that the game's offsets work as StepMania's do. If your "
              "hits get worse, undo the change.",
     .programs = {"OutFox"},
     .places = {{".", "Portable.ini"},
                {"$SystemDrive/Games/OutFox*", "Portable.ini"},
                {"$SystemDrive/Games/Project OutFox*", "Portable.ini"},
                {.folder = "$APPDATA/Project OutFox"},
                {.folder = "~/Library/Preferences/Project OutFox"},
                {.folder = "~/.project-outfox"}},
     .quirks = &thock_stepmania_quirks},

    {.id = "quaver",
     .name = "Quaver",
     .programs = {"Quaver"},
     .source = "Quaver/Quaver: Quaver.Shared/Screens/Gameplay/Rulesets/Keys/HitObjects/"
               "HitObjectManagerKeys.cs",
     .keys = {{"GlobalAudioOffset", "Global audio offset", AUDIO, -1, MS, WITHIN(500),
               .judges = true},
              {"VisualOffset", "Visual offset", VIDEO, +1, MS, WITHIN(500)}},
     .removes_reported = true,
     .doubt = "thock assumes that the game allows for the delay that the system reports.",
     .file_name = "quaver.cfg",
     .places = {{.folder = "."}},
     .steam_folder = "Quaver",
     .syntax = {THOCK_SETTINGS_INI, .pads_equals = true},
     .section = "Config",
     .identifying_keys = {"VolumeGlobal", "VolumeEffect", "SkinDirectory", "SongDirectory",
                          "SelectedGameMode", "ScrollSpeed4K", "KeyMania4K1",
                          "BackgroundBrightness"},
     .rejects_repeats = true,
     .whole_numbers_only = true,
     .quirks = &thock_quaver_quirks},

    {.id = "yarg",
     .name = "YARG",
     .programs = {"YARG"},
     .source = "YARC-Official/YARG: Assets/Script/Playback/SongRunner.cs",
     .keys = {{"AudioCalibration", "Audio calibration", AUDIO, +1, MS, UNLIMITED, .judges = true},
              {"VideoCalibration", "Video calibration", VIDEO, +1, MS, UNLIMITED}},
     .removes_reported = true,
     .doubt = "The game may take out more of the delay by itself than thock knows of.",
     .file_name = "settings.json",
     .places = {{.folder = "~/AppData/LocalLow/YARC/YARG/*"},
                {.folder = MAC_SUPPORT "YARC/YARG/*"},
                {.folder = "$XDG_CONFIG_HOME/unity3d/YARC/YARG/*"},
                {.folder = "~/.config/unity3d/YARC/YARG/*"}},
     .syntax = {THOCK_SETTINGS_JSON, .ignores_case = true},
     .section = "",
     .identifying_keys = {"AccountForHardwareLatency", "SongFolders", "ShowAntiPiracyDialog",
                          "MasterMusicVolume", "GuitarVolume", "VocalMonitoring", "ShowHitWindow",
                          "MuteOnMiss"},
     .quirks = &thock_yarg_quirks},

    {.id = "beatoraja",
     .name = "beatoraja",
     .programs = {"beatoraja"},
     .source = "exch-bms2/beatoraja: src/bms/player/beatoraja/play/LaneRenderer.java",
     .keys = {{"judgetiming", "Note timing", VIDEO, +1, MS, WITHIN(500), .judges = true}},
     .advice = "The game has no audio offset: this moves the drawn notes, and sound stays late.",
     .file_name = "config_player.json",
     .places = {{.folder = "."}, {.folder = "~/beatoraja*"}},
     .syntax = {.format = THOCK_SETTINGS_JSON},
     .section = "",
     .identifying_keys = {"mode7", "mode9", "mode14", "mode24", "lnmode", "misslayerDuration",
                          "skinHistory", "musicselectinput", "doubleoption", "gauge"},
     .omits_defaults = true,
     .quirks = &thock_beatoraja_quirks},

    {.id = "usc",
     .name = "Unnamed SDVX Clone",
     .programs = {"usc-game"},
     .source = "Drewol/unnamed-sdvx-clone: Main/src/Game.cpp, Main/src/Scoring.cpp",
     .keys = {{"GlobalOffset", "Global offset", THOCK_QUANTITY_AUDIO_MINUS_VIDEO, +1, MS,
               WITHIN(1000)},
              {"InputOffset", "Input offset", VIDEO, -1, MS, WITHIN(1000), .judges = true}},
     .file_name = "Main.cfg",
     .places = {{.folder = "."},
                {.folder = "$XDG_DATA_HOME/unnamed-sdvx-clone"},
                {.folder = "~/.var/app/me.drewol.Unnamed-SDVX-Clone/data/unnamed-sdvx-clone"}},
     .syntax = {THOCK_SETTINGS_INI, .pads_equals = true},
     .section = "",
     .identifying_keys = {"LaserOffset", "Laser0Color", "LaserInputDevice", "ButtonInputDevice",
                          "Key_BTS", "Key_BT0", "HitWindowPerfect", "HiSpeed",
                          "CurrentProfileName"},
     .quirks = &thock_usc_quirks},

    {.id = "performous",
     .name = "Performous",
     .programs = {"Performous"},
     .source = "performous/performous: game/screen_sing.cc, game/guitargraph.cc, game/engine.cc",
     .keys = {{"audio/video_delay", "Video delay", THOCK_QUANTITY_AUDIO_MINUS_VIDEO, +1, SECONDS,
               WITHIN(500), .default_ms = 60},
              {"audio/controller_delay", "Controller delay", AUDIO, +1, SECONDS, .max_ms = 500,
               .default_ms = 80, .judges = true},
              {"audio/round-trip", "Microphone delay", THOCK_QUANTITY_ROUND_TRIP, +1, SECONDS,
               .max_ms = 500, .default_ms = 90}},
     .buffer = {.name = "audio/latency", .form = SECONDS, .default_ms = 75},
     .advice = "Instruments and dance pads are judged by the controller delay, and singing by the "
               "microphone delay.",
     .file_name = "config.xml",
     .places = {{.folder = "$APPDATA/performous"},
                {.folder = "~/Library/Preferences/Performous"},
                {.folder = "$XDG_CONFIG_HOME/performous"},
                {.folder = "~/.config/performous"}},
     .syntax = {.format = THOCK_SETTINGS_XML},
     .section = "performous",
     .omits_defaults = true},

    {.id = "usdx",
     .name = "UltraStar Deluxe",
     .programs = {"ultrastardx"},
     .source = "UltraStar-Deluxe/USDX: src/media/UAudioPlaybackBase.pas, src/base/UBeatTimer.pas",
     .keys = {{"AVDelay", "Video delay", THOCK_QUANTITY_AUDIO_MINUS_VIDEO, +1, MS, UNLIMITED},
              {"MicDelay", "Microphone delay", THOCK_QUANTITY_ROUND_TRIP_PAST_FIRST_KEY, +1, MS,
               .max_ms = INFINITY, .default_ms = 140, .judges = true}},
     .doubt = "On Windows the game may allow for the delay that the system reports. thock assumes "
              "that it does not.",
     .file_name = "config.ini",
     .places = {{".", "languages"},
                {"$ProgramFiles(x86)/UltraStar Deluxe", "languages"},
                {.folder = "$APPDATA/ultrastardx"},
                {.folder = MAC_SUPPORT "UltraStarDeluxe*"},
                {.folder = "~/.ultrastardx"},
                {.folder = "~/.var/app/eu.usdx.UltraStarDeluxe/.ultrastardx"},
                {.folder = "~/.var/app/eu.usdx.UltraStarDeluxe"}},
     .syntax = {THOCK_SETTINGS_INI, .ignores_case = true},
     .section = "Game",
     .identifying_keys = {"Tabs", "Sorting", "SongMenu", "ShowScores"},
     .rejects_repeats = true,
     .quirks = &thock_usdx_quirks},

    {.id = "osu-stable",
     .name = "osu!stable",
     .source = "ppy/osu-wiki: wiki/Offset/Universal_offset/en.md",
     .keys = {{"Offset", "Universal offset", AUDIO, -1, MS, UNLIMITED, .judges = true}},
     .one_offset = true,
     .doubt = UNKNOWN_SHARE,
     .programs = {"osu!"},
     .file_name = "osu!.ACCOUNT.cfg",
     .places = {{.folder = "."},
                {.folder = "$LOCALAPPDATA/osu!"},
                {.folder = "$ProgramFiles(x86)/osu!"},
                {.folder = "~/.local/share/osu-wine/osu!"},
                {.folder = "~/.local/share/osu-stable"}},
     .syntax = {THOCK_SETTINGS_INI, .pads_equals = true},
     .section = "",
     .identifying_keys = {"BeatmapDirectory", "keyOsuLeft", "keyOsuRight", "LastPlayMode",
                          "ScoreMeterScale"},
     .quirks = &thock_osu_stable_quirks,
     .menu = "Options > Audio"},

    {.id = "clone-hero",
     .name = "Clone Hero",
     .keys = {{"audio", "Audio calibration", AUDIO, 0, MS, UNLIMITED, .judges = true},
              {"video", "Video calibration", VIDEO, 0, MS, UNLIMITED}},
     .programs = {"clonehero", "Clone Hero"},
     .file_name = "settings.ini",
     .places = {{.folder = "$DOCUMENTS/Clone Hero"},
                {.folder = "~/Clone Hero"},
                {.folder = "~/.clonehero"}},
     .syntax = {THOCK_SETTINGS_INI, .pads_equals = true},
     .section = "offsets",
     .menu = "Settings > Calibration"},

    {.id = "bemuse",
     .name = "Bemuse",
     .kind = THOCK_GAME_TYPE_IN,
     .section = "",
     .source = "bemusic/bemuse: bemuse/src/game/game-controller.js",
     .keys = {{"Latency", "Latency", AUDIO, +1, MS, .max_ms = INFINITY, .judges = true}},
     .one_offset = true,
     .advice = "From 10 ms up, the game plays the key sounds by itself.",
     .menu = "Options, beside the Calibrate button"},

    {.id = "fnf",
     .name = "Friday Night Funkin'",
     .kind = THOCK_GAME_TYPE_IN,
     .section = "",
     .source = "FunkinCrew/Funkin: source/funkin/Conductor.hx",
     .keys = {{"Offset (Global)", "Offset (Global)", AUDIO, -1, MS, WITHIN(1500), .judges = true}},
     .one_offset = true,
     .doubt = UNKNOWN_SHARE " Older versions have no Offset (Global), and may count the other way: "
                            "do not enter this value there.",
     .menu = "Options > Lag Adjustment (or Input Offsets)"},

    {.id = "psych",
     .name = "Psych Engine",
     .kind = THOCK_GAME_TYPE_IN,
     .section = "",
     .source = "ShadowMario/FNF-PsychEngine: source/objects/Note.hx",
     .keys = {{"Note/Beat Delay", "Note/Beat Delay", AUDIO, +1, MS, WITHIN(500), .judges = true}},
     .one_offset = true,
     .doubt = UNKNOWN_SHARE,
     .menu = "Options > Adjust Delay and Combo"},

    {.id = "json",
     .name = "JSON",
     .kind = THOCK_GAME_ENGINE,
     .file_name = "thock-calibration.json",
     .engine = &thock_json_format},

    {.id = "godot",
     .name = "Godot",
     .kind = THOCK_GAME_ENGINE,
     .file_name = "thock-calibration.cfg",
     .engine = &thock_godot_format},

    {.id = "unity",
     .name = "Unity",
     .kind = THOCK_GAME_ENGINE,
     .file_name = "ThockCalibration.json",
     .engine = &thock_unity_format},

    {.id = "c-header",
     .name = "C header",
     .kind = THOCK_GAME_ENGINE,
     .file_name = "thock_calibration.h",
     .engine = &thock_c_header_format},
};

size_t thock_game_count(void)
{
    return THOCK_COUNT(GAMES);
}

const thock_game *thock_game_at(size_t index)
{
    return &GAMES[index];
}

const thock_game *thock_game_with_id(const char *id)
{
    for (size_t index = 0; index < THOCK_COUNT(GAMES); index++)
        if (thock_same_ignoring_case(GAMES[index].id, id))
            return &GAMES[index];
    return NULL;
}

size_t thock_game_key_count(const thock_game *game)
{
    size_t count = 0;
    while (count < THOCK_MAX_GAME_KEYS && game->keys[count].name)
        count++;
    return count;
}

size_t thock_game_judging_key(const thock_game *game)
{
    size_t index = thock_game_key_count(game);
    while (index > 0 && !game->keys[--index].judges)
        continue;
    return index;
}

bool thock_game_has_sign(const thock_game *game)
{
    return game->keys[0].sign != 0;
}
