/* Records why a sound is late, for `thock trace`: its plan, the stages that it goes through, the
 * waits inside those, and the moment that the audio callback starts it.
 *
 * Stamps go into a buffer of fixed size, which a thread of the recorder's own writes out every
 * 10 ms, so a game that crashes loses only its last moment. A stamp that finds the buffer full is
 * dropped and counted, and the file says so.
 *
 * Every function but open and close may be called from any thread, the audio callback included:
 * none locks, allocates or blocks. With a NULL trace they do nothing, so that the calls can stay
 * in a shipped game. Names are UTF-8, and are copied up to THOCK_TRACE_MAX_NAME_BYTES. Times are
 * those of thock_now_ns. Stamps may come in any order, and long after the fact. */
#ifndef THOCK_TRACE_H
#define THOCK_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <thock/status.h>
#include <thock/time.h>

#define THOCK_TRACE_MAX_NAME_BYTES 47
#define THOCK_TRACE_NO_VOICE INT64_MIN

typedef struct thock_trace thock_trace;

/* {0} is valid. */
typedef struct {
    const char *const *args; /* the game's command line, for the header */
    size_t arg_count;
    const char *driver;     /* the audio driver, such as "WASAPI"; "dummy" if there is none */
    size_t capacity_stamps; /* 0: 16,384, which take 3 MB. At most 16,777,216. */
    bool skip_cpu_time;     /* saves the system call that each end of a stage makes for it */
    bool simulated;         /* the run's times are not a real device's, and are reported so */
} thock_trace_config;

/* A stage that is over. */
typedef struct {
    int64_t job;
    const char *name;
    const char *thread; /* the thread that it occupied; NULL for time in a queue */
    const char *within; /* the name of the job's stage that it lay inside, or NULL */
    int64_t start_ns, end_ns;
    int64_t cpu_ns; /* read only if has_cpu_time */
    bool has_cpu_time;
} thock_trace_stage;

/* A stage that is under way. It may be copied. Its names must last until it ends. */
typedef struct {
    thock_trace_stage stage;
    int64_t cpu_start_ns;
} thock_trace_span;

/* Replaces the file at `path`, and writes its header. `config` and `error` may be NULL; no pointer
 * is kept. Fails with THOCK_BAD_ARGUMENT, THOCK_NOT_FOUND, THOCK_IO_ERROR or THOCK_NO_MEMORY, and
 * *trace is then NULL. */
THOCK_API thock_status thock_trace_open(const char *path, const thock_trace_config *config,
                                        thock_trace **trace, thock_error *error);

/* Writes what is left and the last line, and releases the trace. Call it once no thread stamps
 * any more. THOCK_IO_ERROR if any write has failed. */
THOCK_API thock_status thock_trace_close(thock_trace *trace, thock_error *error);

/* The game has decided on a job. No two jobs of a trace share an id. `voice` is what the callback
 * will know the sound by, and may be used again once it has started; a job that makes no sound has
 * THOCK_TRACE_NO_VOICE. */
THOCK_API void thock_trace_plan(thock_trace *trace, int64_t job, const char *kind, int64_t voice);
THOCK_API void thock_trace_plan_at(thock_trace *trace, int64_t job, const char *kind, int64_t voice,
                                   int64_t at_ns);

/* Starts a stage. With a `thread`, which names the calling one, it also counts CPU time, and must
 * end on that thread. With NULL the job is waiting its turn, and any thread may end it. */
THOCK_API thock_trace_span thock_trace_begin(const thock_trace *trace, int64_t job,
                                             const char *name, const char *thread);

/* Starts a wait inside a stage that is under way. */
THOCK_API thock_trace_span thock_trace_begin_wait(const thock_trace *trace,
                                                  const thock_trace_span *parent, const char *name);

/* Ends a stage or a wait, and stamps it. */
THOCK_API void thock_trace_end(thock_trace *trace, const thock_trace_span *span);

/* Stamps a stage that the game has timed itself. */
THOCK_API void thock_trace_add_stage(thock_trace *trace, const thock_trace_stage *stage);

/* The audio callback has started a voice. This belongs to the voice's latest plan at or before it,
 * so a sound that is scheduled ahead must be planned no later than it starts. */
THOCK_API void thock_trace_audio_start(thock_trace *trace, int64_t voice);
THOCK_API void thock_trace_audio_start_at(thock_trace *trace, int64_t voice, int64_t at_ns);

/* How many stamps have found the buffer full. */
THOCK_API size_t thock_trace_dropped(const thock_trace *trace);

#endif
