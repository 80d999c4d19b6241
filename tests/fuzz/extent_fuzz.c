/* Whatever a file holds, the sound is sought inside it and the search ends. */
#include "measure/os/process.h"
#include "measure/source/container.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *file;
    if (!file)
        file = thock_os_nameless_file();
    if (!file || fseek(file, 0, SEEK_SET) != 0 || fwrite(data, 1, size, file) != size ||
        fflush(file) != 0)
        abort();
    byte_range bytes = {.stream = file, .size = (int64_t)size};

    sample_extent extent = find_sample_extent(bytes);
    if (!container_of(bytes, "take") || extent.first < 0 || extent.first > extent.end ||
        extent.end > bytes.size)
        abort();
    bool is_cut = false;
    for (int64_t first = 0, end; first < bytes.size; first = end) {
        end = find_stream_end(bytes, first, &is_cut);
        if (end <= first || end > bytes.size)
            abort();
    }
    return 0;
}
