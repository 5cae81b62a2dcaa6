// The checksums of tiles and recipes, and the digest of a dataset's checksums.
#pragma once

#include "recipe/recipe.h"

enum { RG_DIGEST_LENGTH = 32 };

typedef struct {
    char hex[RG_DIGEST_LENGTH + 1];
} rg_digest;

// For data that comes in pieces. It is room for xxHash's state, whose header this keeps from its
// users.
typedef struct {
    _Alignas(64) unsigned char state[1024];
} rg_hasher;

// Fails if the xxHash that was loaded is one whose XXH3 gives other values.
randgrid_status rg_checksum_check_library(void);

uint64_t rg_checksum(const void *values, size_t bytes);
uint64_t rg_recipe_checksum(const randgrid_recipe *recipe);

// A tile's term in a sum that stands for a set of tiles and their checksums, whatever their order.
static inline uint64_t rg_tile_term(uint64_t tile, uint64_t checksum) {
    const uint64_t both[2] = {tile, checksum};
    return rg_checksum(both, sizeof both);
}

void rg_hasher_start(rg_hasher *hasher);
void rg_hasher_add(rg_hasher *hasher, const void *data, size_t bytes);

// Of a tile's values, and of all the checksums.
uint64_t rg_hasher_checksum(const rg_hasher *hasher);
rg_digest rg_hasher_digest(const rg_hasher *hasher);
