#include "rhythm.h"

#include <math.h>
#include <stdio.h>

static bool load_offsets(game_state *game, const char *path)
{
    char *text = SDL_LoadFile(path, NULL), *audio_end = text, *video_end = text;
    double audio_ms = text ? SDL_strtod(text, &audio_end) : 0;
    double video_ms = text ? SDL_strtod(audio_end, &video_end) : 0;
    bool is_read = video_end != audio_end && fabs(audio_ms) + fabs(video_ms) < THOCK_PROFILE_MAX_MS;
    SDL_free(text);
    if (is_read) {
        game->audio_ms = audio_ms;
        game->video_ms = video_ms;
    }
    return is_read;
}

static void save_offsets(game_state *game, const char *path)
{
    char text[64];
    int length = SDL_snprintf(text, sizeof text, "%.1f %.1f\n", game->audio_ms, game->video_ms);
    SDL_RWops *file = SDL_RWFromFile(path, "w");
    bool is_written = file && SDL_RWwrite(file, text, (size_t)length, 1) == 1;
    if ((file && SDL_RWclose(file) != 0) || !is_written)
        SDL_strlcpy(game->message, "The offsets could not be saved.", sizeof game->message);
}

int main(void)
{
    static game_state game;
    if (!open_stage(&game)) {
        (void)fprintf(stderr, "rhythm: %s\n", SDL_GetError());
        return 1;
    }
    char path[4096], *folder = SDL_GetPrefPath("thock", "rhythm");
    SDL_snprintf(path, sizeof path, "%soffsets.txt", folder ? folder : "");
    SDL_free(folder);

    thock_profile profile;
    if (thock_profile_load(NULL, &profile, NULL) == THOCK_OK) {
        game.audio_ms = profile.audio.ms;
        game.video_ms = profile.video.ms;
    }
    if (load_offsets(&game, path))
        play_song(&game);
    while (!game.has_quit) {
        double audio_ms = game.audio_ms, video_ms = game.video_ms;
        calibrate(&game);
        if (game.audio_ms != audio_ms || game.video_ms != video_ms)
            save_offsets(&game, path);
        play_song(&game);
    }
    close_stage(&game);
    return 0;
}
