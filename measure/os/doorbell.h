/* Wakes one sleeping thread. A ring that comes before the wait is kept for it. */
#ifndef MEASURE_OS_DOORBELL_H
#define MEASURE_OS_DOORBELL_H

typedef struct doorbell doorbell;

/* NULL on failure. Destroying takes NULL. */
doorbell *doorbell_create(void);
void doorbell_destroy(doorbell *bell);

void doorbell_ring(doorbell *bell);
void doorbell_wait(doorbell *bell);

#endif
