#include "measure/source/decoder.h"

#include <errno.h>
#include <string.h>

thock_status temporary_file_error(const char *path, int error_number, thock_error *error)
{
    if (error_number == EFBIG)
        return THOCK_FAIL(
            error, THOCK_TOO_LARGE,
            "The sound of %s takes over %d GiB once it is decoded. Give a part of it.", path,
            (int)(MAX_DECODED_BYTES >> 30));
    return THOCK_FAIL(error, THOCK_IO_ERROR,
                      "Cannot decode %s into a temporary file: %s. An hour of stereo takes 1.4 GB. "
                      "Free some space, or name another folder in TMPDIR (TMP on Windows).",
                      path, strerror(error_number));
}
