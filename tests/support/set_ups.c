#include "tests/support/set_ups.h"

#include "calib/support/text.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static unsigned home_count;

thock_path in_home(const char *place)
{
    thock_path name;
    thock_print_to(name.text, sizeof name.text, "player %u%s%s", home_count, place[0] ? "/" : "",
                   place);
    return name;
}

const char *install(const char *place, const char *text)
{
    return scratch_write_text(in_home(place).text, text);
}

void save_set_up(const char *name, double audio_ms, double video_ms, double reported_ms)
{
    thock_profile profile = {.audio = {THOCK_METHOD_TAPS, audio_ms, 8},
                             .video = {THOCK_METHOD_TAPS, video_ms, 8},
                             .reported = {THOCK_METHOD_DRIVER, reported_ms, 0}};
    thock_copy_text(profile.name, sizeof profile.name, name);
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
}

int enter_players_home(void **state)
{
    (void)state;
    home_count++;
    install(".local/share/osu/game.ini", "Token = made-up-token\nAudioOffset = -7.0\n");
    install(".itgmania/Save/Preferences.ini",
            "[Options]\nGlobalOffsetSeconds=-0.009000\nVisualDelaySeconds=0.000000\n");
    if (setenv("HOME", scratch_path(in_home("").text), 1) ||
        setenv("XDG_CONFIG_HOME", scratch_path(in_home(".config").text), 1))
        return 1;
    save_set_up("wired", -15, 10, 10);
    save_set_up("earbuds", 165, 14, 10);
    save_set_up("tv", 85, 70, 10);
    return 0;
}

static const thock_game_key *open_game(const thock_game *game, thock_game_file *file)
{
    thock_error error = {0};
    require(thock_open_game_file(game, NULL, file, NULL, &error) == THOCK_OK, "%s", error.message);
    return &game->keys[thock_game_judging_key(game)];
}

double offset_ms(const char *id)
{
    const thock_game *game = thock_game_with_id(id);
    thock_game_file file;
    const thock_game_key *key = open_game(game, &file);
    double value_ms = thock_present_ms(&file, key);
    thock_close_game_file(&file);
    return value_ms;
}

void tune_in_game(const char *id, double value_ms)
{
    const thock_game *game = thock_game_with_id(id);
    thock_game_file file;
    const thock_game_key *key = open_game(game, &file);
    assert_int_equal(thock_settings_set(&file.settings, game->section, key->name,
                                        thock_value_text(value_ms, key->form).text, NULL),
                     THOCK_OK);
    assert_int_equal(
        thock_write_file(file.path.text, file.settings.raw.data, file.settings.raw.size, NULL),
        THOCK_OK);
    thock_close_game_file(&file);
}
