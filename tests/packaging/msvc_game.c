/* A game that scripts/check-msvc compiles in clang's MSVC mode and links with the DLL. It has no C
 * library, so it starts at run_game, whose result is its exit code: the first check that failed. */
#include <thock/thock.h>

#ifdef _MSC_VER
int _fltused; /* which the compiler asks for wherever floats are used */
#endif

int run_game(void)
{
    static const float samples[] = {0.5F, 0.25F};
    static const thock_sound sound = {.samples = samples, .frames = 2};
    static float block[8];
    thock_mixer *mixer;
    uint64_t voice;
    if (thock_version() != THOCK_VERSION || thock_mixer_create(NULL, &mixer) != THOCK_OK)
        return 1;
    if (thock_mixer_play_at(mixer, &sound, 3, 2, &voice) != THOCK_OK)
        return 2;
    thock_mixer_render(mixer, block, 8, 77);
    if (block[3] != 1 || block[4] != 0.5F || !thock_mixer_has_ended(mixer, voice))
        return 3;
    thock_mixer_position position = thock_mixer_get_position(mixer);
    if (position.next_frame != 8 || position.block_ns != 77)
        return 4;
    thock_mixer_destroy(mixer);

    thock_song_clock *song;
    if (thock_song_clock_create(&song) != THOCK_OK ||
        thock_song_clock_update_stamped(song, 12.5, 0, thock_now_ns()) != 12.5)
        return 5;
    thock_song_clock_destroy(song);
    return 0;
}
