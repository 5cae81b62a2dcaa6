#include "cpu/tiles.h"

#include "base/threads.h"

// A worker may hold two tiles and a cursor. All workers together must stay well under 256 MiB.
enum { MEMORY_BYTES = 176 << 20, CURSOR_BYTES = 512 << 10, CURSOR_BYTES_PER_THREAD = 96 };
enum { MAX_WORKERS = 64, MAX_TILES_AT_ONCE = 1024 };

typedef struct {
    const rg_cpu_tile_loop *loop;
    uint64_t at_once;
    pthread_mutex_t mutex;
    rg_run_walk unclaimed;
    atomic_bool failed;
} shared_loop;

size_t rg_cpu_workers(const rg_plan *plan, size_t threads, uint64_t tiles) {
    const size_t each = 2 * rg_tile_bytes(&plan->layout) +
                        (size_t)CURSOR_BYTES * (plan->stage.factors ? 2 : 1) +
                        CURSOR_BYTES_PER_THREAD * plan->layout.nt;
    return rg_max_u64(
        1, rg_min_u64(rg_min_u64(threads, tiles), rg_min_u64(MAX_WORKERS, MEMORY_BYTES / each)));
}

// Takes the next run of tiles for a worker. The run is empty when none are left.
static rg_run claim(shared_loop *shared, uint64_t *position) {
    pthread_mutex_lock(&shared->mutex);
    *position = shared->loop->tiles->total - shared->unclaimed.left;
    const rg_run tiles = shared->unclaimed.left > 0
                             ? rg_run_walk_next_run(&shared->unclaimed, shared->at_once)
                             : (rg_run){0, 0};
    pthread_mutex_unlock(&shared->mutex);
    return tiles;
}

// A worker that has claimed tiles always makes the first, even if it is asked to stop. So when
// tiles are claimed one at a time, those that are made leave no gap in a stream.
static randgrid_status take_turns(shared_loop *shared, rg_tile_turn turn) {
    for (rg_run mine = {0, 0}; !shared->failed; mine.first++, mine.count--, turn.position++) {
        RG_TRY(rg_check_stop());
        if (mine.count == 0)
            mine = claim(shared, &turn.position);
        if (mine.count == 0)
            break;
        turn.tile = mine.first;
        RG_TRY(shared->loop->task(shared->loop->context, &turn));
    }
    return RANDGRID_OK;
}

static randgrid_status work(void *context, size_t worker) {
    shared_loop *shared = context;
    rg_cursor cursor = rg_cursor_of(shared->loop->plan, shared->loop->kernels);
    const randgrid_status status =
        take_turns(shared, (rg_tile_turn){.worker = worker, .cursor = &cursor});
    if (status != RANDGRID_OK)
        shared->failed = true;
    rg_cursor_close(&cursor);
    return status;
}

randgrid_status rg_cpu_each_tile(const rg_cpu_tile_loop *loop) {
    const uint64_t total = loop->tiles->total;
    const uint64_t rounds = rg_divide_up(total + 1, loop->workers * MAX_TILES_AT_ONCE);
    shared_loop shared = {.loop = loop,
                          .at_once = loop->plan->generator->has_slow_jumps
                                         ? rg_divide_up(total, loop->workers * rounds)
                                         : 1,
                          .mutex = PTHREAD_MUTEX_INITIALIZER,
                          .unclaimed = rg_run_list_walk(loop->tiles, (rg_run){0, total})};
    return rg_parallel(loop->workers, loop->workers, work, &shared);
}
