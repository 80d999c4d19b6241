#include "tests/support/games.h"

#include "calib/file/file.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#define OSU(offset) \
    "Ruleset = osu\nToken = made-up-token\nAudioOffset = " offset "\nDimLevel = 0.7\n"
#define OSU_STABLE(offset)                                                         \
    "# osu! configuration for Zoe\r\nBeatmapDirectory = Songs\r\nOffset = " offset \
    "\r\nPassword = made-up-hash\r\n"
#define STEPMANIA(offset, delay)                                                            \
    "[Options]\r\nCurrentGame=dance\r\nGlobalOffsetSeconds=" offset "\r\nSoundDrivers=\r\n" \
    "VisualDelaySeconds=" delay "\r\n\r\n[Game-dance]\r\nTheme=default\r\n"
#define QUAVER(audio, visual)                                                                 \
    "; Last Updated On: today\n\n[Config]\nUsername = Zo\xc3\xab\nGlobalAudioOffset = " audio \
    "\nVolumeGlobal = 20\nVisualOffset = " visual "\n\n"
#define YARG(audio, video)                                                                   \
    "{\n  \"SongFolders\": [\n    \"C:\\\\Songs\\\\\"\n  ],\n  \"AudioCalibration\": " audio \
    ",\n  \"VideoCalibration\": " video ",\n  \"AccountForHardwareLatency\": true\n}"
#define BEATORAJA(timing)                                                     \
    "{\n\"id\": \"player1\",\n\"judgetiming\": " timing ",\n\"lnmode\": 0,\n" \
    "\"mode7\": { \"judgetiming\": 7 }\n}"
#define USC(global, input)                                                                      \
    "HiSpeed = 1.000000\nGlobalOffset = " global "\nInputOffset = " input "\nLaserOffset = 0\n" \
    "CurrentProfileName = \"Main\"\n"
#define PERFORMOUS(video, more)                                                       \
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<performous>\n"                      \
    "  <entry name=\"audio/video_delay\" type=\"float\" value=\"" video "\"/>\n" more \
    "</performous>\n"
#define USDX(av, mic)                                                 \
    "[Game]\nTabs=Off\nSorting=Artist\nAVDelay=" av "\nMicDelay=" mic \
    "\n\n[Advanced]\nSyncTo=Music\n"

const game_sample game_samples[] = {
    {"osu-lazer", OSU("-20.0"), OSU("-110.0")},
    {"stepmania", STEPMANIA("-0.008000", "0.000000"), STEPMANIA("-0.110000", "-0.040000")},
    {"itgmania", STEPMANIA("-0.008000", "0.000000"), STEPMANIA("-0.110000", "-0.040000")},
    {"etterna", STEPMANIA("0.000000", "0.000000"), STEPMANIA("-0.110000", "-0.040000")},
    {"outfox", STEPMANIA("-0.008000", "0.000000"), STEPMANIA("-0.110000", "-0.040000")},
    {"quaver", QUAVER("0", "0"), QUAVER("-110", "40")},
    {"yarg", YARG("0", "0"), YARG("110", "40")},
    {"beatoraja", BEATORAJA("0"), BEATORAJA("40")},
    {"usc", USC("0", "0"), USC("90", "-40")},
    {"performous", PERFORMOUS("0.1", ""),
     PERFORMOUS("0.165000",
                "  <entry name=\"audio/controller_delay\" type=\"float\" value=\"0.205000\"/>\n"
                "  <entry name=\"audio/round-trip\" type=\"float\" value=\"0.225000\"/>\n")},
    {"usdx", USDX("0", "140"), USDX("90", "60")},
    {"osu-stable", OSU_STABLE("0"), OSU_STABLE("-130")},
    {0},
};

const game_sample *sample_of(const char *id)
{
    const game_sample *sample = game_samples;
    while (sample->id && strcmp(sample->id, id) != 0)
        sample++;
    require(sample->id, "no sample of %s", id);
    return sample;
}

thock_profile example_profile(void)
{
    return (thock_profile){.name = "example",
                           .audio = {THOCK_METHOD_TAPS, 130, 4},
                           .video = {THOCK_METHOD_DIAL, 40, 0},
                           .reported = {THOCK_METHOD_DRIVER, 20, 0},
                           .round_trip = {THOCK_METHOD_LOOPBACK, 150, 0.01},
                           .output = "Headphones",
                           .sample_rate = 48000,
                           .buffer_frames = 256};
}

const char *lay_settings(const char *id, const char *text)
{
    static unsigned count;
    thock_path name = thock_make_path("laid %u/%s", count++, thock_game_with_id(id)->file_name);
    return scratch_write_text(name.text, text);
}

static const char *expect(thock_status wanted, thock_status status, const thock_error *error)
{
    require(status == wanted, "%s, not %s: %s", thock_status_code(status),
            thock_status_code(wanted), error->message);
    return keep_until_exit(strdup(error->message), free);
}

const char *plan_expecting(thock_status status, thock_export_request request,
                           thock_export_plan *plan)
{
    thock_error error = {0};
    return expect(status, thock_plan_export(&request, plan, &error), &error);
}

const char *undo_expecting(thock_status status, const char *id, const char *path,
                           thock_export_plan *plan)
{
    thock_error error = {0};
    thock_status found = thock_plan_undo(thock_game_with_id(id), path, plan, &error);
    return expect(status, found == THOCK_OK ? thock_export_apply(plan, &error) : found, &error);
}

thock_export_request request_for(const char *id, const char *path, const thock_profile *profile)
{
    return (thock_export_request){
        .game = thock_game_with_id(id), .settings_path = path, .profile = profile};
}

void write_export(thock_export_request request, thock_export_plan *plan)
{
    thock_error error = {0};
    plan_expecting(THOCK_OK, request, plan);
    expect(THOCK_OK, thock_export_apply(plan, &error), &error);
}

const char *new_value(const thock_export_plan *plan, const char *key)
{
    for (size_t i = 0; i < plan->change_count; i++)
        if (strcmp(plan->changes[i].key, key) == 0)
            return plan->changes[i].new_text;
    return "";
}
