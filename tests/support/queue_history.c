#include "tests/support/queue_history.h"

#include "calib/support/random.h"
#include "tests/support/test.h"

#include <stdio.h>

static const double MEAN_HEARING_MS = 300;

static int64_t random_us(thock_random *random, double mean_ms)
{
    return 1 + llround(-1000 * mean_ms * log(1 - thock_random_between(random, 0, 1)));
}

static double ms(int64_t us)
{
    return (double)us / 1000;
}

static void write_stage(FILE *file, size_t id, const char *name, int64_t from_us, int64_t to_us)
{
    (void)fprintf(file, "{\"type\":\"stage\",\"job\":%zu,\"name\":\"%s\",", id, name);
    (void)fprintf(file, "\"start_ms\":%.3f,\"end_ms\":%.3f", ms(from_us), ms(to_us));
}

static void write_line(FILE *file, const history_job *job, size_t id, size_t line)
{
    if (line == 0) {
        (void)fprintf(file, "{\"type\":\"planned\",\"job\":%zu,\"kind\":\"%s\",\"at_ms\":%.3f", id,
                      job->is_step ? "step" : "hearing", ms(job->planned_us));
        if (job->is_step)
            (void)fprintf(file, ",\"voice\":%zu", id);
    } else if (line == 1) {
        write_stage(file, id, "queue", job->planned_us, job->begun_us);
    } else if (line == 2) {
        write_stage(file, id, job->is_step ? "acoustic" : "flood", job->begun_us, job->ended_us);
        (void)fprintf(file, ",\"thread\":\"worker %zu\",\"cpu_ms\":0.001", job->thread);
    } else if (job->is_step) {
        (void)fprintf(file, "{\"type\":\"audio_start\",\"voice\":%zu,\"at_ms\":%.3f", id,
                      ms(job->started_us));
    } else {
        write_stage(file, id, "path_wait", job->begun_us, job->ended_us);
        (void)fprintf(file, ",\"thread\":\"worker %zu\",\"within\":\"flood\"", job->thread);
    }
    (void)fputs("}\n", file);
}

static void invent_jobs(history_job *jobs, const history_config *config, thock_random *random)
{
    int64_t now_us = 0, free_us[HISTORY_MAX_THREADS] = {0};
    for (history_job *job = jobs; job < jobs + config->job_count; job++) {
        job->is_step = thock_random_below(random, 4) != 0;
        job->thread = thock_random_below(random, config->thread_count);
        job->planned_us = now_us += random_us(random, config->mean_gap_ms);
        job->begun_us = now_us > free_us[job->thread] ? now_us : free_us[job->thread];
        job->ended_us = job->begun_us + random_us(random, job->is_step ? 1 : MEAN_HEARING_MS);
        job->started_us = job->ended_us + random_us(random, 5);
        free_us[job->thread] = job->ended_us;
    }
}

history_job *write_queue_history(const char *path, const history_config *config)
{
    size_t line_count = config->job_count * HISTORY_LINES_PER_JOB;
    thock_random random = {config->seed};
    history_job *jobs = calloc(config->job_count, sizeof *jobs);
    size_t *order = calloc(line_count, sizeof *order);
    FILE *file = fopen(path, "w");
    require(jobs && order && file, "cannot write %s", path);
    invent_jobs(jobs, config, &random);
    for (size_t i = 0; i < line_count; i++) {
        size_t place = config->shuffled ? thock_random_below(&random, i + 1) : i;
        order[i] = order[place];
        order[place] = i;
    }

    (void)fputs("{\"type\":\"session\",\"format\":1}\n", file);
    for (size_t i = 0; i < line_count; i++) {
        size_t id = order[i] / HISTORY_LINES_PER_JOB;
        write_line(file, &jobs[id], id, order[i] % HISTORY_LINES_PER_JOB);
    }
    (void)fputs("{\"type\":\"end\"}\n", file);
    require(fclose(file) == 0, "cannot write %s", path);
    free(order);
    return jobs;
}
