#include "measure/loopback/player.h"

static const double GLIDE_MS = 2;
static const float ARRIVED = 1e-7F; /* ends the glide before it reaches denormal numbers */

void player_start(probe_player *player, double sample_rate, uint64_t seed)
{
    probe_start(&player->probe, sample_rate, seed);
    atomic_init(&player->wanted_peak, 0);
    player->peak = 0;
    player->glide = (float)(1 - exp(-1 / frames_from_ms(GLIDE_MS, sample_rate)));
}

void player_set_peak(probe_player *player, double peak)
{
    atomic_store(&player->wanted_peak, (float)clamp(peak, 0, PROBE_MAX_PEAK));
}

void player_render(probe_player *player, float *output, size_t frames)
{
    float wanted = atomic_load(&player->wanted_peak);
    for (size_t frame = 0; frame < frames; frame++) {
        float gap = wanted - player->peak;
        player->peak = fabsf(gap) < ARRIVED ? wanted : player->peak + player->glide * gap;
        output[frame] = player->peak * probe_next(&player->probe);
    }
}
