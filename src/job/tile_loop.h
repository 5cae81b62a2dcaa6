// The one loop over tiles, on which every job is built.
//
// A job says where the tiles come from, whether it needs their values or only their checksums, and
// what is to be done with each. The loop picks the quickest way to do that on the rank's back end.
#pragma once

#include "io/file/dataset.h"
#include "job/backend.h"

// For a job whose ranks must stay in step, as they must for collective writes. In each round every
// rank takes some tiles (round_size.h says how many), and the ranks then agree on whether to go on.
// So a failure or a request to stop on one rank ends the loop on all of them.
typedef struct {
    // Collective, and may be NULL. It is called in each round with the rank's tiles, whose numbers
    // rise. A rank may have none.
    void (*write_together)(void *context, rg_tile_batch tiles);

    // Collective, and may be NULL. It is called after the last round, whatever ends the loop, and
    // after any round in which some rank has set `is_checkpoint_due`.
    randgrid_status (*checkpoint)(void *context);
    bool is_checkpoint_due;

    // The loop adds to these two.
    uint64_t tiles_done;       // by all ranks together
    double generating_seconds; // that this rank spent waiting for its back end
} rg_rounds;

typedef struct {
    const rg_job *job; // Needed only with `rounds`.
    const rg_layout *layout;

    // With a plan, each tile is generated on the back end, and has the checksum of those values.
    // With a stored dataset as well, the two are compared, and the tile's `differs` is set. With
    // only a stored dataset, a tile has the checksum of its stored values. With neither, it has
    // only its number and its range.
    const rg_plan *plan;
    const rg_backend *backend;
    const rg_dataset *stored;

    // If this is set, `use` is called on the calling thread, and gets each tile's generated values.
    // Otherwise it may be called on any thread, one call at a time, and `values` may be NULL.
    bool needs_values;

    // Called for each tile. The order is that of the list, unless several threads make the tiles.
    // With `rounds` it may be NULL.
    randgrid_status (*use)(void *context, const rg_tile *tile);
    void *context;

    rg_progress *progress; // may be NULL
    rg_rounds *rounds;     // NULL if the ranks work independently
} rg_tile_loop;

// Runs the loop over this rank's tiles. With `rounds` it is collective, and every rank gets the
// same status. A request to stop gives RG_STOPPED.
randgrid_status rg_for_each_tile(const rg_tile_loop *loop, const rg_run_list *tiles);

// A loop, and this rank's tiles for it.
typedef struct {
    rg_tile_loop loop;
    const rg_run_list *tiles;
} rg_tile_task;

// Collective. Runs the tasks one after another in a single series of rounds, so the ranks may be at
// different tasks in a round. All the loops must have a plan, and the same job, back end, rounds
// and progress.
randgrid_status rg_run_tile_tasks(const rg_tile_task *tasks, size_t count);

// Collective. Shares all of the dataset's tiles among the ranks, runs the loop over them, and gives
// every rank the digest of their checksums. The loop's rounds must have no callbacks, and it may
// have no `use`.
randgrid_status rg_digest_all_tiles(const rg_team *team, const rg_tile_loop *loop,
                                    rg_digest *digest);

// Generates one tile, and gives its checksum. On a GPU it also hashes the values on the host, and
// gives RANDGRID_MISMATCH if the copy or the GPU's checksum is wrong.
randgrid_status rg_tile_checksum(const rg_backend *backend, const rg_plan *plan, uint64_t tile,
                                 uint64_t *checksum);

// On a GPU, generates one tile there and on the CPU, and fails if the two differ.
randgrid_status rg_check_gpu_on_tile(const rg_backend *backend, const rg_plan *plan, uint64_t tile);
