// Small integer helpers.
#pragma once

#include <stdint.h>

__extension__ typedef unsigned __int128 rg_u128;

#define RG_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

static inline uint64_t rg_min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t rg_max_u64(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline int rg_compare(uint64_t a, uint64_t b) { return (a > b) - (a < b); }
static inline uint64_t rg_divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }
static inline uint64_t rg_round_up(uint64_t a, uint64_t b) { return rg_divide_up(a, b) * b; }
