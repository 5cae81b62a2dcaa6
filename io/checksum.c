#include "io/checksum.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>
#ifdef RG_XXHASH_DISPATCH // the library then picks AVX2 or AVX-512 at run time
#include <xxh_x86dispatch.h>
#endif

_Static_assert(sizeof(XXH3_state_t) <= sizeof(rg_hasher), "rg_hasher is too small");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "memory is hashed as the file holds it");

uint64_t rg_checksum(const void *values, size_t bytes) { return XXH3_64bits(values, bytes); }

void rg_hasher_start(rg_hasher *hasher) {
    *hasher = (rg_hasher){{0}};
    XXH3_128bits_reset((XXH3_state_t *)hasher);
}

void rg_hasher_add(rg_hasher *hasher, const void *data, size_t bytes) {
    XXH3_128bits_update((XXH3_state_t *)hasher, data, bytes);
}

// The state is the same for both widths of XXH3.
uint64_t rg_hasher_checksum(const rg_hasher *hasher) {
    return XXH3_64bits_digest((const XXH3_state_t *)hasher);
}

rg_digest rg_hasher_digest(const rg_hasher *hasher) {
    const XXH128_hash_t hash = XXH3_128bits_digest((const XXH3_state_t *)hasher);
    rg_digest digest;
    snprintf(digest.hex, sizeof digest.hex, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return digest;
}
