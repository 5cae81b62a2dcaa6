// The loop runs in one of two ways.
//
// If only checksums are needed from a CPU, worker threads share the tiles. Each makes, hashes and
// compares a piece that fits in its core's cache, and never waits for another, so the work scales
// with the cores.
//
// Otherwise the calling thread takes whole tiles. Generated tiles then come from a
// stream, in which a GPU or CPU threads make the next tiles while these are being used.
#include "job/tile_loop.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "base/threads.h"
#include "cpu/tiles.h"
#include "job/round_size.h"

enum { PIECE_BYTES = 128 << 10, PAGE_BYTES = 4096, MAX_READERS = 16 };

// A digest needs every tile's checksum in order. So that those fit in memory, the ranks share the
// dataset in parts, with at most this many tiles for each rank in a part.
enum { MAX_CHECKSUMS_PER_RANK = 1 << 20 };

// Reads a range of stored values into `buffer`, and sets `differs` unless they equal `values`.
static randgrid_status compare(const rg_tile_loop *loop, rg_run range, const char *values,
                               char *buffer, bool *differs) {
    RG_TRY(rg_dataset_read_values(loop->stored, range, buffer));
    *differs |= memcmp(buffer, values, range.count * loop->layout->value_bytes) != 0;
    return RANDGRID_OK;
}

typedef struct {
    const rg_tile_loop *loop;
    char *pieces;            // Each worker has one piece for generated values and one for stored.
    pthread_mutex_t mutex;   // Guards the call of `use`, and `unreported_bytes`.
    size_t unreported_bytes; // Progress may be reported only by worker 0, the calling thread.
} worker_pool;

static randgrid_status use_from_worker(worker_pool *pool, size_t worker, const rg_tile *tile) {
    const rg_tile_loop *loop = pool->loop;
    pthread_mutex_lock(&pool->mutex);
    const randgrid_status status = loop->use(loop->context, tile);
    pool->unreported_bytes += rg_tile_bytes(loop->layout);
    if (worker == 0 && loop->progress) {
        rg_progress_add_own(loop->progress, pool->unreported_bytes);
        pool->unreported_bytes = 0;
    }
    pthread_mutex_unlock(&pool->mutex);
    return status;
}

static randgrid_status make_tile_in_pieces(void *context, const rg_tile_turn *turn) {
    worker_pool *pool = context;
    const rg_tile_loop *loop = pool->loop;
    const size_t piece_values = PIECE_BYTES / loop->layout->value_bytes;
    char *values = pool->pieces + 2 * turn->worker * PIECE_BYTES;
    rg_tile tile = {.number = turn->tile, .range = rg_values_of_tile(loop->layout, turn->tile)};
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    for (uint64_t done = 0; done < tile.range.count; done += piece_values) {
        const rg_run piece =
            rg_overlap(tile.range, (rg_run){tile.range.first + done, piece_values});
        RG_TRY(rg_cursor_fill(turn->cursor, piece, values));
        rg_hasher_add(&hasher, values, piece.count * loop->layout->value_bytes);
        if (loop->stored)
            RG_TRY(compare(loop, piece, values, values + PIECE_BYTES, &tile.differs));
    }
    tile.checksum = rg_hasher_checksum(&hasher);
    return use_from_worker(pool, turn->worker, &tile);
}

// HDF5 may be called from one thread only, so workers can read only a dataset with tile records.
static bool suits_workers(const rg_tile_loop *loop) {
    return loop->plan && !loop->backend->is_gpu && !loop->needs_values && !loop->rounds &&
           (!loop->stored || loop->stored->ref.has_tile_records);
}

static randgrid_status run_on_workers(const rg_tile_loop *loop, const rg_run_list *tiles) {
    const size_t workers = rg_cpu_workers(loop->plan, loop->backend->threads, tiles->total);
    worker_pool pool = {.loop = loop,
                        .pieces = aligned_alloc(PAGE_BYTES, 2 * workers * PIECE_BYTES),
                        .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (!pool.pieces)
        return RG_NO_MEMORY();
    const randgrid_status status = rg_cpu_each_tile(&(rg_cpu_tile_loop){
        loop->plan, loop->backend->kernels, tiles, workers, make_tile_in_pieces, &pool});
    free(pool.pieces);
    return status;
}

// Hands whole tiles to the calling thread.
typedef struct {
    const rg_tile_loop *loop;
    uint64_t tiles_left;                 // in the current task
    const rg_tile_task *next_task, *end; // `next_task` has tiles, unless it is `end`.
    rg_tile_batch unused;                // what is left of the latest batch

    rg_tile_stream *stream; // if the tiles are generated
    rg_run_walk walk;       // if they are not, and then a batch is `only_tile`
    rg_tile only_tile;

    // If generated tiles are compared with a stored dataset, each of some threads reads it a piece
    // at a time.
    size_t readers, piece_values;
    char *stored_pieces;
} tile_source;

static void close_source(tile_source *source) {
    if (source->stream)
        source->stream->close(source->stream);
    free(source->stored_pieces);
}

static const rg_tile_task *first_with_tiles(const rg_tile_task *task, const rg_tile_task *end) {
    while (task < end && task->tiles->total == 0)
        task++;
    return task;
}

static tile_source source_of(const rg_tile_task *tasks, size_t count) {
    return (tile_source){&tasks->loop, .next_task = first_with_tiles(tasks, tasks + count),
                         .end = tasks + count};
}

static bool has_tiles(const tile_source *source) {
    return source->tiles_left > 0 || source->next_task < source->end;
}

// Once the current task has no tiles left, goes on to the next one that has some.
static randgrid_status advance(tile_source *source) {
    if (source->tiles_left > 0 || !has_tiles(source))
        return RANDGRID_OK;
    const rg_tile_loop *loop = &source->next_task->loop;
    const rg_run_list *tiles = source->next_task->tiles;
    free(source->stored_pieces);
    *source =
        (tile_source){loop, tiles->total, first_with_tiles(source->next_task + 1, source->end),
                      .end = source->end, .stream = source->stream};
    if (!loop->plan) {
        source->walk = rg_run_list_walk(tiles, (rg_run){0, tiles->total});
        return RANDGRID_OK;
    }
    if (loop->stored) {
        // A read through HDF5 has a large fixed cost, so there the piece is the whole tile.
        const bool is_plain = loop->stored->ref.has_tile_records;
        const size_t bytes = is_plain ? PIECE_BYTES : rg_tile_bytes(loop->layout);
        source->readers = is_plain ? rg_min_u64(MAX_READERS, loop->backend->threads) : 1;
        source->piece_values = bytes / loop->layout->value_bytes;
        source->stored_pieces = malloc(source->readers * bytes);
        if (!source->stored_pieces)
            return RG_NO_MEMORY();
    }
    return rg_backend_stream(loop->backend, loop->plan, tiles, loop->needs_values || loop->stored,
                             &source->stream);
}

static randgrid_status compare_readers_tiles(void *context, size_t reader) {
    const tile_source *source = context;
    const size_t value_bytes = source->loop->layout->value_bytes;
    char *buffer = source->stored_pieces + reader * source->piece_values * value_bytes;
    for (size_t k = reader; k < source->unused.count; k += source->readers) {
        rg_tile *tile = &source->unused.tiles[k];
        for (uint64_t done = 0; done < tile->range.count; done += source->piece_values)
            RG_TRY(compare(
                source->loop,
                rg_overlap(tile->range, (rg_run){tile->range.first + done, source->piece_values}),
                tile->values + done * value_bytes, buffer, &tile->differs));
    }
    return RANDGRID_OK;
}

static randgrid_status get_batch(tile_source *source, size_t at_once) {
    const rg_tile_loop *loop = source->loop;
    if (!source->stream) {
        source->unused = (rg_tile_batch){&source->only_tile, 0};
        rg_batch_add(&source->unused, loop->layout, rg_run_walk_next_run(&source->walk, 1), NULL);
        return loop->stored ? rg_dataset_hash_tile(loop->stored, source->only_tile.number,
                                                   &source->only_tile.checksum)
                            : RANDGRID_OK;
    }
    RG_TRY(rg_backend_status(loop->backend,
                             source->stream->next(source->stream, at_once, &source->unused)));
    return loop->stored
               ? rg_parallel(source->readers, source->readers, compare_readers_tiles, source)
               : RANDGRID_OK;
}

// Takes from 1 to `most` tiles, whose numbers rise. A run of tiles ends at a multiple of `most`, so
// that writes cover whole stripes.
static randgrid_status take_tiles(tile_source *source, size_t most, rg_tile_batch *taken) {
    RG_TRY(advance(source));
    if (source->unused.count == 0)
        RG_TRY(get_batch(source, most));
    rg_tile *tiles = source->unused.tiles;
    size_t count = 1;
    while (count < rg_min_u64(most, source->unused.count) &&
           tiles[count].number > tiles[count - 1].number &&
           !(tiles[count].number == tiles->number + count && tiles[count].number % most == 0))
        count++;
    *taken = (rg_tile_batch){tiles, count};
    source->unused = (rg_tile_batch){tiles + count, source->unused.count - count};
    source->tiles_left -= count;
    return RANDGRID_OK;
}

static randgrid_status run_independently(tile_source *source) {
    const rg_tile_loop *loop = source->loop;
    while (has_tiles(source)) {
        rg_tile_batch one;
        RG_TRY(take_tiles(source, 1, &one));
        RG_TRY(loop->use(loop->context, one.tiles));
        if (loop->progress)
            rg_progress_add_own(loop->progress, rg_tile_bytes(loop->layout));
        RG_TRY(rg_check_stop());
    }
    return RANDGRID_OK;
}

// After each round the ranks add up these votes. The first two count what the round made. The third
// is the time that the round before took, which a rank knows only once that round's votes are in.
// The others are each 0 or 1.
enum {
    TILES,
    BYTES,
    EARLIER_MICROSECONDS,
    HAD_TILES,
    UNFINISHED,
    FAILED,
    STOPPING,
    CHECKPOINT_DUE,
    VOTES
};

static randgrid_status use_tiles(const rg_tile_loop *loop, rg_tile_batch tiles) {
    if (loop->rounds->write_together)
        loop->rounds->write_together(loop->context, tiles);
    for (size_t k = 0; loop->use && k < tiles.count; k++)
        RG_TRY(loop->use(loop->context, &tiles.tiles[k]));
    return RANDGRID_OK;
}

// Returns this rank's own status, and sets `votes` to the sums over all ranks.
static randgrid_status run_round(tile_source *source, size_t most, uint64_t votes[VOTES]) {
    const double started = rg_now();
    rg_tile_batch tiles = {0};
    const randgrid_status taken =
        has_tiles(source) ? take_tiles(source, most, &tiles) : RANDGRID_OK;
    const rg_tile_loop *loop = source->loop;
    loop->rounds->generating_seconds += rg_now() - started;
    const randgrid_status used = use_tiles(loop, tiles);
    const randgrid_status status = taken == RANDGRID_OK || taken == RG_STOPPED ? used : taken;
    votes[TILES] = tiles.count;
    for (size_t k = 0; k < tiles.count; k++)
        votes[BYTES] += tiles.tiles[k].range.count * loop->layout->value_bytes;
    votes[HAD_TILES] = tiles.count > 0;
    votes[UNFINISHED] = has_tiles(source);
    votes[FAILED] = status != RANDGRID_OK;
    votes[STOPPING] = !votes[FAILED] && rg_check_stop() == RG_STOPPED;
    votes[CHECKPOINT_DUE] = loop->rounds->is_checkpoint_due;
    rg_team_sum(loop->job->team, votes, VOTES);
    return status;
}

// Every rank gives its sizer the same numbers, so they all choose the same size. The first round's
// time is left out, since it includes setting the back end up.
static randgrid_status run_in_rounds(tile_source *source) {
    const rg_tile_loop *loop = source->loop;
    rg_rounds *rounds = loop->rounds;
    rg_round_sizer sizer = rg_round_sizer_of(loop->layout);
    double earlier_tiles = 0;
    double earlier_seconds = 0;
    for (uint64_t round = 0;; round++) {
        const double started = rg_now();
        uint64_t votes[VOTES] = {[EARLIER_MICROSECONDS] = (uint64_t)(1e6 * earlier_seconds)};
        const randgrid_status status = run_round(source, rg_next_round_tiles(&sizer), votes);
        if (round >= 2)
            rg_round_sizer_record(&sizer, earlier_tiles,
                                  1e-6 * (double)votes[EARLIER_MICROSECONDS] /
                                      loop->job->team->size);
        earlier_tiles = (double)votes[TILES] / (double)rg_max_u64(1, votes[HAD_TILES]);
        earlier_seconds = rg_now() - started;
        rounds->tiles_done += votes[TILES];
        if (loop->progress)
            rg_progress_set(loop->progress, loop->progress->done_bytes + (double)votes[BYTES]);
        const bool is_last = !votes[UNFINISHED] || votes[FAILED] || votes[STOPPING];
        if (rounds->checkpoint && (is_last || votes[CHECKPOINT_DUE]))
            RG_TRY(rounds->checkpoint(loop->context));
        if (votes[FAILED])
            return rg_team_agree(loop->job->team, status);
        if (is_last)
            return votes[UNFINISHED] ? RG_STOPPED : RANDGRID_OK;
    }
}

randgrid_status rg_run_tile_tasks(const rg_tile_task *tasks, size_t count) {
    tile_source source = source_of(tasks, count);
    const double started = rg_now();
    randgrid_status status = rg_team_agree(tasks->loop.job->team, advance(&source));
    tasks->loop.rounds->generating_seconds += rg_now() - started;
    if (status == RANDGRID_OK)
        status = run_in_rounds(&source);
    close_source(&source);
    return status;
}

randgrid_status rg_for_each_tile(const rg_tile_loop *loop, const rg_run_list *tiles) {
    const rg_tile_task only = {*loop, tiles};
    if (loop->rounds)
        return rg_run_tile_tasks(&only, 1);
    if (suits_workers(loop))
        return tiles->total > 0 ? run_on_workers(loop, tiles) : RANDGRID_OK;
    tile_source source = source_of(&only, 1);
    const randgrid_status status = run_independently(&source);
    close_source(&source);
    return status;
}

// Keeps the checksums of a run of tiles, and passes each tile on to the job's own `use`.
typedef struct {
    const rg_tile_loop *loop;
    uint64_t first_tile;
    uint64_t *checksums;
} checksum_keeper;

static randgrid_status keep_checksum(void *context, const rg_tile *tile) {
    const checksum_keeper *keeper = context;
    const rg_tile_loop *loop = keeper->loop;
    keeper->checksums[tile->number - keeper->first_tile] = tile->checksum;
    return loop->use ? loop->use(loop->context, tile) : RANDGRID_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): keep_checksum writes through the keeper
static randgrid_status collect_checksums(const rg_tile_loop *loop, rg_run tiles,
                                         uint64_t *checksums) {
    checksum_keeper keeper = {loop, tiles.first, checksums};
    rg_tile_loop keeping = *loop;
    keeping.use = keep_checksum;
    keeping.context = &keeper;
    const rg_run_list list = rg_run_list_of(&tiles);
    return rg_for_each_tile(&keeping, &list);
}

static void hash_checksums(void *hasher, const void *checksums, size_t count) {
    rg_hasher_add(hasher, checksums, count * sizeof(uint64_t));
}

randgrid_status rg_digest_all_tiles(const rg_team *team, const rg_tile_loop *loop,
                                    rg_digest *digest) {
    const uint64_t tiles = rg_tile_count(loop->layout);
    const uint64_t part = (uint64_t)team->size * MAX_CHECKSUMS_PER_RANK;
    uint64_t *checksums = malloc(rg_min_u64(tiles, MAX_CHECKSUMS_PER_RANK) * sizeof *checksums);
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    randgrid_status status = rg_team_agree(team, checksums ? RANDGRID_OK : RG_NO_MEMORY());
    for (uint64_t first = 0; status == RANDGRID_OK && first < tiles; first += part) {
        rg_run mine = rg_team_part(team, rg_min_u64(part, tiles - first));
        mine.first += first;
        status = rg_team_agree(team, collect_checksums(loop, mine, checksums));
        if (status == RANDGRID_OK)
            rg_team_gather(team, checksums, mine.count, sizeof *checksums, hash_checksums, &hasher);
    }
    free(checksums);
    RG_TRY(status);
    *digest = rg_hasher_digest(&hasher);
    return rg_team_broadcast(team, RANDGRID_OK, digest, sizeof *digest);
}

static randgrid_status check_copy(void *layout, const rg_tile *tile) {
    if (rg_checksum(tile->values, tile->range.count * ((const rg_layout *)layout)->value_bytes) ==
        tile->checksum)
        return RANDGRID_OK;
    return RG_MISMATCH("the values that it sent to the host do not have its own checksum of them");
}

randgrid_status rg_tile_checksum(const rg_backend *backend, const rg_plan *plan, uint64_t tile,
                                 uint64_t *checksum) {
    rg_layout layout = plan->layout;
    const rg_tile_loop loop = {.layout = &layout,
                               .plan = plan,
                               .backend = backend,
                               .needs_values = backend->is_gpu,
                               .use = backend->is_gpu ? check_copy : NULL,
                               .context = &layout};
    return collect_checksums(&loop, (rg_run){tile, 1}, checksum);
}

randgrid_status rg_check_gpu_on_tile(const rg_backend *backend, const rg_plan *plan,
                                     uint64_t tile) {
    if (!backend->is_gpu)
        return RANDGRID_OK;
    const rg_backend cpu = {.kernels = backend->kernels, .threads = 1};
    uint64_t from_gpu = 0;
    uint64_t from_cpu = 0;
    const randgrid_status status = rg_tile_checksum(backend, plan, tile, &from_gpu);
    if (status != RANDGRID_MISMATCH) {
        RG_TRY(status);
        RG_TRY(rg_tile_checksum(&cpu, plan, tile, &from_cpu));
        if (from_gpu == from_cpu)
            return RANDGRID_OK;
        rg_set_error("its values differ from the CPU's");
    }
    return rg_backend_status(
        backend,
        RG_FAILURE("%s, so nothing was written. Run 'randgrid selftest', or use --backend cpu",
                   rg_error_message()));
}
