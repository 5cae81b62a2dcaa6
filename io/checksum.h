// A tile's checksum, and the digest of a dataset's checksums.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { RG_DIGEST_LENGTH = 32 };

typedef struct {
    char hex[RG_DIGEST_LENGTH + 1];
} rg_digest;

// Room for xxHash's state, whose header this keeps from its users.
typedef struct {
    _Alignas(64) unsigned char state[1024];
} rg_digester;

uint64_t rg_checksum(const void *values, size_t bytes);

void rg_digester_start(rg_digester *digester);
void rg_digester_add(rg_digester *digester, const uint64_t *checksums, size_t count);
rg_digest rg_digester_result(const rg_digester *digester);
