/* FNV-1a, which tells cached text and unchanged tiles from new ones. */
#ifndef UI_SCREEN_DRAW_HASH_H
#define UI_SCREEN_DRAW_HASH_H

#include <stddef.h>
#include <stdint.h>

#define HASH_START UINT64_C(0xCBF29CE484222325)
#define HASH_PRIME UINT64_C(0x100000001B3)

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *byte = bytes;
    for (size_t index = 0; index < size; index++)
        hash = (hash ^ byte[index]) * HASH_PRIME;
    return hash;
}

#endif
