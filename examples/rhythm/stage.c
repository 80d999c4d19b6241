#include "rhythm.h"

enum { BLOCK_FRAMES = 1024, CLICK_FRAMES = 1200, BACKGROUND = 0x0f121b };

/* Three pixels by five: an octal digit for each row. */
static const char LETTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,:+-'";
static const Uint16 GLYPHS[] = {
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655,
    044447, 057755, 065555, 025552, 065644, 025573, 065655, 034216, 072222, 055557, 055552,
    055775, 055255, 055222, 071247, 075557, 026227, 061247, 061216, 055711, 074616, 034757,
    071222, 075757, 075716, 000002, 000024, 002020, 002720, 000700, 022000};

static void render_audio(void *mixer, Uint8 *output, int bytes)
{
    thock_mixer_render(mixer, (float *)output, (size_t)bytes / sizeof(float), thock_now_ns());
}

bool open_stage(game_state *game)
{
    static float samples[2][CLICK_FRAMES];
    for (int stressed = 0; stressed < 2; stressed++) {
        thock_make_click(samples[stressed], CLICK_FRAMES, RATE, stressed ? 2000 : 1500, 1);
        game->clicks[stressed] =
            (thock_sound){.samples = samples[stressed], .frames = CLICK_FRAMES};
    }
    if (thock_mixer_create(&(thock_mixer_config){.sample_rate = RATE}, &game->mixer) != THOCK_OK) {
        SDL_OutOfMemory();
        return false;
    }
    /* No vsync: a present that waits for the display would hold up the keys. */
    SDL_Window *window;
    SDL_AudioSpec format = {RATE,
                            AUDIO_F32SYS,
                            1,
                            .samples = BLOCK_FRAMES,
                            .callback = render_audio,
                            .userdata = game->mixer};
    if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO) != 0 || SDL_OpenAudio(&format, NULL) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &game->renderer) != 0)
        return false;
    SDL_SetWindowTitle(window, "rhythm");
    SDL_PauseAudio(0);
    present(game);
    return true;
}

void close_stage(game_state *game)
{
    SDL_Quit();
    thock_mixer_destroy(game->mixer);
}

bool next_key(game_state *game, SDL_KeyboardEvent *key)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            game->has_quit = true;
            *key = (SDL_KeyboardEvent){.state = SDL_PRESSED, .keysym.sym = SDLK_ESCAPE};
            return true;
        }
        if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && !event.key.repeat) {
            *key = event.key;
            return true;
        }
    }
    return false;
}

void fill(game_state *game, SDL_Rect area, Uint32 rgb)
{
    SDL_SetRenderDrawColor(game->renderer, (Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, 255);
    SDL_RenderFillRect(game->renderer, &area);
}

static void write_letter(game_state *game, SDL_Rect pixel, Uint32 rgb, char letter)
{
    const char *place = SDL_strchr(LETTERS, SDL_toupper((unsigned char)letter));
    for (int bit = 0; place && bit < 15; bit++)
        if (GLYPHS[place - LETTERS] >> (14 - bit) & 1)
            fill(game,
                 (SDL_Rect){pixel.x + bit % 3 * pixel.w, pixel.y + bit / 3 * pixel.h, pixel.w,
                            pixel.h},
                 rgb);
}

void write_text(game_state *game, int y, int scale, Uint32 rgb, const char *text)
{
    for (int pitch = 4 * scale; *text; y += 7 * scale) {
        int length = 0;
        for (int end = 1; end < WIDTH / pitch && text[end - 1]; end++)
            if (text[end] == ' ' || !text[end] || !length)
                length = end;
        for (int x = (WIDTH - length * pitch) / 2; length-- > 0; x += pitch)
            write_letter(game, (SDL_Rect){x, y, scale, scale}, rgb, *text++);
    }
}

void present(game_state *game)
{
    SDL_RenderPresent(game->renderer);
    fill(game, (SDL_Rect){0, 0, WIDTH, HEIGHT}, BACKGROUND);
    SDL_Delay(1);
}
