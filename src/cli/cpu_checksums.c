#include "cli/cpu_checksums.h"

#include <omp.h>
#include <stdatomic.h>

#include "cpu/cursor.h"
#include "io/checksum.h"

enum { BUFFER_BYTES = 64 << 10, MRG_TILES_AT_ONCE = 4, TWISTER_TILES_AT_ONCE = 256 };

static randgrid_status checksum_of(randgrid_cursor *cursor, rg_run range, uint64_t *checksum) {
    alignas(64) char values[BUFFER_BYTES];
    const size_t bytes = rg_value_bytes(&cursor->recipe);
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    for (uint64_t first = range.first; first < rg_run_end(range); first += sizeof values / bytes) {
        const rg_run part = rg_overlap(range, (rg_run){first, sizeof values / bytes});
        RG_TRY(rg_cursor_fill(cursor, part, values));
        rg_hasher_add(&hasher, values, part.count * bytes);
    }
    *checksum = rg_hasher_checksum(&hasher);
    return RANDGRID_OK;
}

// A thread jumps to each run of tiles that it takes, which for a twister is slow.
static uint64_t tiles_at_once(const randgrid_recipe *recipe, uint64_t tiles_each) {
    return rg_smaller(rg_is_mrg(recipe) ? MRG_TILES_AT_ONCE : TWISTER_TILES_AT_ONCE,
                      tiles_each + 1);
}

randgrid_status rg_cpu_checksums(const rg_backend *backend, const randgrid_recipe *recipe,
                                 rg_run tiles, rg_progress *progress, uint64_t *checksums) {
    // NOLINTNEXTLINE(*.DeadStores): the pragmas read it
    const size_t threads = rg_backend_workers(backend, recipe, tiles.count);
    atomic_size_t unreported_bytes = 0;
    int failures = 0;
#pragma omp parallel num_threads((int)threads) reduction(+ : failures)
    {
        randgrid_cursor cursor;
        failures = rg_cursor_open(&cursor, recipe, backend->kernels) != RANDGRID_OK;
#pragma omp for schedule(dynamic, tiles_at_once(recipe, tiles.count / threads))
        for (uint64_t k = 0; k < tiles.count; k++) {
            const rg_run range = rg_values_of_tile(recipe, tiles.first + k);
            failures = failures || checksum_of(&cursor, range, &checksums[k]) != RANDGRID_OK;
            unreported_bytes += rg_tile_bytes(recipe);
            if (omp_get_thread_num() == 0)
                rg_progress_add_own(progress, atomic_exchange(&unreported_bytes, 0));
        }
        rg_cursor_close(&cursor);
    }
    return failures ? RG_NO_MEMORY() : RANDGRID_OK;
}
