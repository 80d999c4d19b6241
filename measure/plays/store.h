/* Where osu! keeps replays and charts. What a file is takes a look inside it, so the answers are
 * kept in a cache; that is the only file written, and it may be deleted at any time. */
#ifndef MEASURE_PLAYS_STORE_H
#define MEASURE_PLAYS_STORE_H

#include "calib/file/file.h"
#include "measure/plays/osu_files.h"

/* Told of each file that is new to the cache. False cancels; what was learnt is kept. */
typedef struct {
    bool (*report)(void *user, size_t done, size_t total); /* may be NULL */
    void *user;
} store_progress;

typedef struct osu_store osu_store;

/* `songs` is stable's folder of charts, or NULL for lazer. The caller closes *opened, even after a
 * failure. THOCK_CANCELLED or THOCK_NO_MEMORY. */
thock_status store_open(const char *folder, const char *songs, store_progress progress,
                        osu_store **opened, thock_error *error);
void store_close(osu_store *store);

/* The newest first. `time_s` is a Unix time. */
size_t store_replay_count(const osu_store *store);
thock_path store_replay(const osu_store *store, size_t index, double *time_s);

/* THOCK_NOT_FOUND, with no words, if no sound chart has this MD5; else as store_open. */
thock_status store_read_chart(osu_store *store, chart_md5 md5, osu_chart *chart,
                              thock_error *error);

#endif
