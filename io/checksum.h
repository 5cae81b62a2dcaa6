// A tile's checksum, and the digest of a dataset's checksums.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { RG_DIGEST_LENGTH = 32 };

typedef struct {
    char hex[RG_DIGEST_LENGTH + 1];
} rg_digest;

// For data that comes in pieces. It is room for xxHash's state, whose header this keeps from its
// users.
typedef struct {
    _Alignas(64) unsigned char state[1024];
} rg_hasher;

uint64_t rg_checksum(const void *values, size_t bytes);

void rg_hasher_start(rg_hasher *hasher);
void rg_hasher_add(rg_hasher *hasher, const void *data, size_t bytes);

// Of a tile's values, and of all the checksums.
uint64_t rg_hasher_checksum(const rg_hasher *hasher);
rg_digest rg_hasher_digest(const rg_hasher *hasher);
