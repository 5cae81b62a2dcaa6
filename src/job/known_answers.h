// The answers that every back end of every release must give. The tests use them too.
#pragma once

#include "io/checksum.h"

// A recipe whose dataset is a single tile, and the digest that it must have.
typedef struct {
    randgrid_recipe recipe;
    rg_digest digest;
} rg_known_answer;

size_t rg_known_answer_count(void);
rg_known_answer rg_known_answer_number(size_t number);

rg_digest rg_digest_of_one_tile(uint64_t checksum);
