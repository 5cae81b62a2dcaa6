#include "io/checksum.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>
#ifdef RG_XXHASH_DISPATCH // With this, xxHash picks AVX2 or AVX-512 at run time.
#include <xxh_x86dispatch.h>
#endif

#include "recipe/encoding.h"

enum { FIRST_STABLE_XXH3 = 800 };
_Static_assert(XXH_VERSION_NUMBER >= FIRST_STABLE_XXH3, "xxHash before 0.8 gives other checksums");
_Static_assert(sizeof(XXH3_state_t) <= sizeof(rg_hasher), "rg_hasher is too small");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "memory is hashed as the file holds it");

// xxHash 0.7 and 0.8 have the same soname, so the library that is loaded need not be the one that
// randgrid was built with.
randgrid_status rg_checksum_check_library(void) {
    const unsigned version = XXH_versionNumber();
    if (version >= FIRST_STABLE_XXH3)
        return RANDGRID_OK;
    return RG_FAILURE("the xxHash library that was loaded is 0.%u.%u, which gives other checksums: "
                      "randgrid needs 0.8 or later",
                      version / 100, version % 100);
}

uint64_t rg_checksum(const void *values, size_t bytes) { return XXH3_64bits(values, bytes); }

void rg_hasher_start(rg_hasher *hasher) {
    *hasher = (rg_hasher){{0}};
    XXH3_128bits_reset((XXH3_state_t *)hasher);
}

// A state that has been reset points at xxHash's default secret.
rg_checksum_secret rg_secret_of_checksums(void) {
    _Static_assert(sizeof(rg_checksum_secret) == XXH3_SECRET_DEFAULT_SIZE, "the secret is whole");
    rg_hasher hasher;
    rg_checksum_secret secret;
    rg_hasher_start(&hasher);
    memcpy(secret.bytes, ((const XXH3_state_t *)&hasher)->extSecret, sizeof secret.bytes);
    return secret;
}

void rg_hasher_add(rg_hasher *hasher, const void *data, size_t bytes) {
    XXH3_128bits_update((XXH3_state_t *)hasher, data, bytes);
}

// One state serves both the 64-bit and the 128-bit XXH3.
uint64_t rg_hasher_checksum(const rg_hasher *hasher) {
    return XXH3_64bits_digest((const XXH3_state_t *)hasher);
}

rg_digest rg_hasher_digest(const rg_hasher *hasher) {
    const XXH128_hash_t hash = XXH3_128bits_digest((const XXH3_state_t *)hasher);
    rg_digest digest;
    snprintf(digest.hex, sizeof digest.hex, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return digest;
}

static void add_bytes(void *hasher, const void *bytes, size_t length) {
    rg_hasher_add(hasher, bytes, length);
}

uint64_t rg_recipe_checksum(const randgrid_recipe *recipe) {
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    rg_encode(recipe, add_bytes, &hasher);
    return rg_hasher_checksum(&hasher);
}
