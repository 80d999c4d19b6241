/* A game whose footsteps are late, for a reason that no profiler shows.
 *
 * Footsteps share a planner thread with hearing jobs, which work out who heard a noise. A hearing
 * job uses next to no CPU, but keeps the thread while it waits for a path. --own-worker gives
 * footsteps a thread of their own. */
#include "sound.h"
#include "worker.h"

#include <stdio.h>
#include <string.h>

enum {
    STEP_COUNT = 20,
    STEP_INTERVAL_MS = 250,
    STEPS_PER_HEARING_JOB = 10,
    FIRST_HEARD_STEP = 2,
    PATH_SEARCH_MS = 1140
};

typedef struct {
    const char *trace_path, *device_name;
    bool own_worker;
} settings;

typedef struct {
    thock_trace *trace;
    sound audio;
    worker planner, footsteps, pathfinder;
    job jobs[2 * STEP_COUNT];
    int64_t job_count;
} game;

/* Voices are used again, as in any engine. */
static size_t voice_of(const job *step)
{
    return (size_t)(step->id % VOICE_COUNT);
}

static void run_step(job *self, const char *thread_name)
{
    game *world = self->user;
    thock_trace_span acoustic = thock_trace_begin(world->trace, self->id, "acoustic", thread_name);
    sound_play_step(&world->audio, voice_of(self));
    thock_trace_end(world->trace, &acoustic);
}

/* Stands for a search that waits for the level to load from disk. */
static void run_path_search(job *self, const char *thread_name)
{
    (void)self, (void)thread_name;
    Pa_Sleep(PATH_SEARCH_MS);
}

static void run_hearing(job *self, const char *thread_name)
{
    game *world = self->user;
    thock_trace_span flood = thock_trace_begin(world->trace, self->id, "flood", thread_name);
    job search = {.run = run_path_search};
    worker_submit(&world->pathfinder, &search);

    thock_trace_span wait = thock_trace_begin_wait(world->trace, &flood, "path_wait");
    worker_await(&world->pathfinder, &search);
    thock_trace_end(world->trace, &wait);
    thock_trace_end(world->trace, &flood);
}

static job *new_job(game *world, void (*run)(job *self, const char *thread_name))
{
    job *work = &world->jobs[world->job_count];
    *work = (job){.id = ++world->job_count, .run = run, .user = world};
    return work;
}

static const char *walk(game *world, bool own_worker)
{
    if (!worker_start(&world->planner, "planner", world->trace) ||
        !worker_start(&world->footsteps, "footsteps", world->trace) ||
        !worker_start(&world->pathfinder, "pathfinder", NULL))
        return "Cannot start a thread. Close other programs and try again.";

    for (int i = 0; i < STEP_COUNT; i++) {
        if (i % STEPS_PER_HEARING_JOB == FIRST_HEARD_STEP) {
            job *hearing = new_job(world, run_hearing);
            thock_trace_plan(world->trace, hearing->id, "hearing", THOCK_TRACE_NO_VOICE);
            worker_submit(&world->planner, hearing);
        }
        job *step = new_job(world, run_step);
        thock_trace_plan(world->trace, step->id, "step", (int64_t)voice_of(step));
        worker_submit(own_worker ? &world->footsteps : &world->planner, step);
        Pa_Sleep(STEP_INTERVAL_MS);
    }
    worker_stop(&world->planner);
    worker_stop(&world->footsteps);
    worker_stop(&world->pathfinder);
    return NULL;
}

static bool read_settings(int argc, char **argv, settings *chosen)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--own-worker") == 0)
            chosen->own_worker = true;
        else if (strcmp(argv[i], "--device") == 0 && i + 1 < argc)
            chosen->device_name = argv[++i];
        else if (argv[i][0] != '-' && !chosen->trace_path)
            chosen->trace_path = argv[i];
        else
            return false;
    }
    return chosen->trace_path != NULL;
}

int main(int argc, char **argv)
{
    static game world;
    settings chosen = {0};
    if (!read_settings(argc, argv, &chosen)) {
        (void)fputs("Usage: planner TRACE.jsonl [--own-worker] [--device NAME]\n", stderr);
        return 2;
    }

    thock_error error;
    const char *problem = sound_choose_device(&world.audio, chosen.device_name);
    thock_trace_config config = {.args = (const char *const *)argv + 1,
                                 .arg_count = (size_t)argc - 1,
                                 .driver = world.audio.driver};
    if (!problem && thock_trace_open(chosen.trace_path, &config, &world.trace, &error) != THOCK_OK)
        problem = error.message;
    if (!problem)
        problem = sound_start(&world.audio, world.trace);
    if (!problem)
        problem = walk(&world, chosen.own_worker);

    sound_close(&world.audio); /* first, so that the callback stamps no more */
    if (thock_trace_close(world.trace, &error) != THOCK_OK && !problem)
        problem = error.message;
    if (problem)
        (void)fprintf(stderr, "planner: %s\n", problem);
    return problem ? 1 : 0;
}
