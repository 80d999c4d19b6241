/* `thock plays` on a small and a large library: the first look, and the next. */
#include "calib/support/text.h"
#include "tests/support/osu.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <time.h>

enum { PLAYS = 20, NOTES_PLAYED = 3000, SOUNDS_PER_CHART = 4 };

static const char *install(const char *home, bool is_lazer, size_t charts)
{
    char name[128];
    for (size_t i = 0; i < PLAYS; i++)
        store_play(home, (made_play){.seed = i,
                                     .is_lazer = is_lazer,
                                     .notes = NOTES_PLAYED,
                                     .sd_ms = 15,
                                     .time_s = (double)time(NULL) - 100 - (double)i});
    made_files made = make_play((made_play){.notes = 1000});
    for (size_t i = 0; i < charts * (1 + SOUNDS_PER_CHART); i++) {
        bool is_chart = i < charts;
        if (is_lazer)
            thock_print_to(name, sizeof name, "%s/files/%zx/%02zx/%064zx", home, i % 256 / 16,
                           i % 256, i);
        else
            thock_print_to(name, sizeof name, "%s/Songs/%zu Song/%zu.%s", home, i % charts / 4, i,
                           is_chart ? "osu" : "wav");
        (void)scratch_write(name, made.chart.data, is_chart ? made.chart.size : 0);
    }
    free_made_files(&made);
    thock_print_to(name, sizeof name, "%s/%s", home, is_lazer ? "game.ini" : "osu!.me.cfg");
    return scratch_write_text(name, is_lazer ? "Ruleset = osu\nDimLevel = 0.7\n"
                                             : "keyOsuLeft = Z\nLastPlayMode = Osu\n");
}

int main(void)
{
    for (size_t charts = 200; charts <= 20000; charts *= 100) {
        for (int is_lazer = 0; is_lazer < 2; is_lazer++) {
            const char *game = is_lazer ? "osu-lazer" : "osu-stable";
            char home[64];
            thock_print_to(home, sizeof home, "%s-%zu", game, charts);
            const char *settings = install(home, is_lazer, charts);
            for (int look = 0; look < 2; look++) {
                process_result run = RUN_THOCK("plays", game, "--config", settings);
                printf("%-10s %5zu charts, %s look: %.2f s, %.2f s of CPU, %.0f MB\n", game, charts,
                       look ? "next " : "first", run.seconds, run.cpu_seconds, run.peak_megabytes);
                if (run.exit_code != 0)
                    return 1;
            }
        }
    }
    return 0;
}
