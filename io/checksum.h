// The checksums of tiles and recipes, and the digest of a dataset's checksums.
#pragma once

#include "base/tile_stream.h"
#include "recipe/recipe.h"

enum { RG_DIGEST_LENGTH = 32 };

typedef struct {
    char hex[RG_DIGEST_LENGTH + 1];
} rg_digest;

// A hasher takes data that comes in pieces. It is opaque storage for xxHash's state, so that other
// files need not include xxHash's header.
typedef struct {
    _Alignas(64) unsigned char state[1024];
} rg_hasher;

// Fails if the xxHash that was loaded is one whose XXH3 gives other values.
randgrid_status rg_checksum_check_library(void);

uint64_t rg_checksum(const void *values, size_t bytes);
rg_checksum_secret rg_secret_of_checksums(void);
uint64_t rg_recipe_checksum(const randgrid_recipe *recipe);

// Returns a hash of a tile's number and its checksum. The sum of these terms over a set of tiles
// does not depend on their order. So the ranks can check that the file holds the checksums that
// they computed by adding up one number each.
static inline uint64_t rg_tile_term(uint64_t tile, uint64_t checksum) {
    const uint64_t both[2] = {tile, checksum};
    return rg_checksum(both, sizeof both);
}

void rg_hasher_start(rg_hasher *hasher);
void rg_hasher_add(rg_hasher *hasher, const void *data, size_t bytes);

// These finish a hash. The 64-bit one is for a tile's values, and the 128-bit one is for the
// checksums of all the tiles.
uint64_t rg_hasher_checksum(const rg_hasher *hasher);
rg_digest rg_hasher_digest(const rg_hasher *hasher);
