#include "ui/screen/pages/game_plays.h"

#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/lateness_plot.h"

enum { LEAST_HEIGHT = 110, BARS = 40 };
static const double REACH_IN_SDS = 3;

static bool report(void *user, size_t done, size_t total)
{
    return background_report(user, (double)done / (double)total);
}

static void read_them(void *user)
{
    game_plays *plays = user;
    plays_request request = {.game = plays->game, .progress = {report, &plays->work}};
    plays->notices = (thock_notices){0};
    plays->error.status = read_plays(&request, &plays->result, &plays->notices, &plays->error);
}

void game_plays_start(game_plays *plays, const thock_game *game)
{
    background_stop(&plays->work);
    plays->game = game;
    background_start(&plays->work, read_them, plays);
}

const plays_result *game_plays_found(const game_plays *plays)
{
    bool has_figure =
        plays->game && !background_is_running(&plays->work) && plays->error.status == THOCK_OK;
    return has_figure ? &plays->result : NULL;
}

/* Each bar holds the same whole number of ms, or some would stand out. */
static void draw_spread(scene *frame, box area, const plays_result *result, double reach_ms)
{
    lateness_plot plot = lateness_plot_begin(frame, area, "All your hits", reach_ms);
    int width_ms = (int)ceil(2 * plot.reach_ms / BARS), first_ms = -width_ms * BARS / 2;
    double counts[BARS] = {0}, most = 1;
    for (int late_ms = SDL_max(first_ms, -LAG_REACH_MS); late_ms < SDL_min(-first_ms, LAG_REACH_MS);
         late_ms++) {
        double *count = &counts[(late_ms - first_ms) / width_ms];
        *count += result->hits.bins[late_ms + LAG_REACH_MS];
        most = fmax(most, *count);
    }
    for (int bar = 0; bar < BARS; bar++) {
        double from_ms = first_ms + bar * width_ms;
        if (fabs(from_ms + width_ms / 2.0) < plot.reach_ms)
            lateness_plot_bar(frame, &plot, from_ms, from_ms + width_ms, counts[bar] / most);
    }
}

static void draw_result(scene *frame, box area, const plays_result *result)
{
    double reach_ms = fabs(result->offset_ms) + REACH_IN_SDS * result->sd_ms;
    lateness_plot plot = lateness_plot_begin(frame, box_column(area, 0, 2, SPACE_SMALL),
                                             "Each play, the newest at the top", reach_ms);
    for (size_t play = 0; play < result->count; play++)
        lateness_plot_mark(frame, &plot, play, result->count, result->plays[play].mean_ms,
                           result->plays[play].sd_ms);
    draw_spread(frame, box_column(area, 1, 2, SPACE_SMALL), result, reach_ms);
}

void game_plays_draw(scene *frame, box area, const game_plays *plays)
{
    if (!plays->game || area.height < LEAST_HEIGHT)
        return;
    if (background_is_running(&plays->work))
        background_draw(frame, area, &plays->work, "Reading your recent plays");
    else if (plays->error.status == THOCK_OK)
        draw_result(frame, area, &plays->result);
    else
        widget_notice(frame, &area, COLOUR_MUTED, plays->error.message);
}
