/* How a call ended. */
#ifndef THOCK_STATUS_H
#define THOCK_STATUS_H

#include <thock/api.h>

/* The values are fixed; new ones are added at the end. */
typedef enum {
    THOCK_OK = 0,
    THOCK_BAD_ARGUMENT,
    THOCK_NO_MEMORY,
    THOCK_FULL,          /* a queue, pool or buffer of fixed size */
    THOCK_NOT_FOUND,     /* a file or profile */
    THOCK_IO_ERROR,      /* the system refused a read or a write */
    THOCK_BAD_FILE,      /* damaged, or of another kind */
    THOCK_TOO_LARGE,     /* beyond a stated limit of size or nesting */
    THOCK_NEWER_VERSION, /* written by a later thock */
    THOCK_NO_DEVICE,
    THOCK_DEVICE_BUSY,
    THOCK_DEVICE_LOST,
    THOCK_NO_DISPLAY,
    THOCK_NO_SIGNAL,
    THOCK_AMBIGUOUS,
    THOCK_NO_RHYTHM,
    THOCK_NOT_READY,    /* too little has been seen to answer */
    THOCK_NOT_MEASURED, /* the quantity asked for is not in the profile */
    THOCK_OUT_OF_RANGE,
    THOCK_SIMULATED, /* a simulated figure may not be saved or exported */
    THOCK_CANCELLED
} thock_status;

/* A failure in words: its cause and the next step. */
typedef struct {
    thock_status status;
    char message[1024];
} thock_error;

/* A short fixed name, such as "no_signal". Any thread; the text is static. */
THOCK_API const char *thock_status_code(thock_status status);

#endif
