/* A whole rhythm game: press Space on each click, as the square lands. Escape ends it.
 * Usage: metronome [PROFILE] */
#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <thock/thock.h>

enum { RATE = 48000, BLOCK_FRAMES = 1024, CLICK_FRAMES = 1200, BEAT_MS = 500, AHEAD_MS = 250 };
enum { WIDTH = 540, HEIGHT = 360, FLOOR_Y = 280, BOUNCE = 200, SIDE = 40, GOOD_MS = 40 };

static thock_mixer *mixer;

static void render_audio(void *user, Uint8 *output, int bytes)
{
    (void)user;
    thock_mixer_render(mixer, (float *)output, (size_t)bytes / sizeof(float), thock_now_ns());
}

static void fill(SDL_Renderer *renderer, SDL_Rect rect, Uint32 rgb)
{
    SDL_SetRenderDrawColor(renderer, (Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, 255);
    SDL_RenderFillRect(renderer, &rect);
}

static void draw(SDL_Renderer *renderer, double seen_ms, double error_ms)
{
    double phase = seen_ms / BEAT_MS - floor(seen_ms / BEAT_MS);
    int top = FLOOR_Y - SIDE - (int)(4 * BOUNCE * phase * (1 - phase));
    fill(renderer, (SDL_Rect){0, 0, WIDTH, HEIGHT}, 0x0f121b);
    fill(renderer, (SDL_Rect){0, FLOOR_Y, WIDTH, 2}, 0x9ba3b5);
    fill(renderer, (SDL_Rect){(WIDTH - SIDE) / 2, top, SIDE, SIDE}, 0xffc65c);
    fill(renderer, (SDL_Rect){WIDTH / 2 - GOOD_MS, FLOOR_Y + 30, 2 * GOOD_MS, 20}, 0x1d4a48);
    fill(renderer, (SDL_Rect){WIDTH / 2 + (int)error_ms - 2, FLOOR_Y + 22, 4, 36}, 0xe8eaf0);
    SDL_RenderPresent(renderer);
}

static void play(SDL_Renderer *renderer, thock_song_clock *song, const thock_profile *profile)
{
    static float samples[CLICK_FRAMES];
    thock_make_click(samples, CLICK_FRAMES, RATE, 1500, 1);
    const thock_sound click = {.samples = samples, .frames = CLICK_FRAMES, .gain = 0.5F};
    double error_ms = 0;
    for (int64_t next_beat_ms = BEAT_MS;; SDL_Delay(1)) {
        thock_mixer_position block = thock_mixer_get_position(mixer);
        double song_ms = thock_song_clock_update_stamped(song, (double)block.frame * 1000 / RATE,
                                                         block.block_ns, thock_now_ns());

        /* Scheduled ahead and by the sample, a click waits for neither a frame nor a block. */
        for (; (double)next_beat_ms < song_ms + AHEAD_MS; next_beat_ms += BEAT_MS)
            thock_mixer_play(mixer, &click, next_beat_ms * RATE / 1000, NULL);

        for (SDL_Event event; SDL_PollEvent(&event);) {
            bool pressed = event.type == SDL_KEYDOWN && !event.key.repeat;
            if (event.type == SDL_QUIT || (pressed && event.key.keysym.sym == SDLK_ESCAPE))
                return;
            if (pressed && event.key.keysym.sym == SDLK_SPACE) {
                double hit_ms = thock_song_clock_at(song, thock_now_ns()) - profile->audio.ms;
                error_ms = remainder(hit_ms, BEAT_MS);
                printf("%+4.0f ms, %s\n", error_ms,
                       fabs(error_ms) <= GOOD_MS ? "good"
                       : error_ms > 0            ? "late"
                                                 : "early");
            }
        }
        draw(renderer, song_ms - profile->audio.ms + profile->video.ms, error_ms);
    }
}

int main(int argc, char **argv)
{
    thock_profile profile = {0};
    thock_error error;
    if (thock_profile_load(argc > 1 ? argv[1] : NULL, &profile, &error) != THOCK_OK)
        printf("%s\n", error.message);
    printf("Audio offset %.0f ms, video offset %.0f ms.\n", profile.audio.ms, profile.video.ms);

    thock_song_clock *song;
    if (thock_song_clock_create(&song) != THOCK_OK ||
        thock_mixer_create(&(thock_mixer_config){.sample_rate = RATE}, &mixer) != THOCK_OK)
        return 1;

    /* No vsync: a present that waits for the display would hold up the keys. */
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_AudioSpec format = {RATE, AUDIO_F32SYS, 1, .samples = BLOCK_FRAMES,
                            .callback = render_audio};
    if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO) != 0 || SDL_OpenAudio(&format, NULL) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0) {
        (void)fprintf(stderr, "metronome: %s\n", SDL_GetError());
        return 1;
    }
    SDL_SetWindowTitle(window, "metronome: press Space on the beat");
    SDL_PauseAudio(0);
    play(renderer, song, &profile);
    SDL_Quit();

    char verdict[320];
    thock_song_clock_describe(song, verdict, sizeof verdict);
    printf("%s\n", verdict);
    thock_song_clock_destroy(song);
    thock_mixer_destroy(mixer);
    return 0;
}
