#include "job/visit.h"

#include <pthread.h>

#include "cpu/tiles.h"
#include "io/checksum.h"

typedef struct {
    const rg_plan *plan;
    const rg_visitor *visitor;
    char *pieces;          // one for each worker
    pthread_mutex_t mutex; // guards the visitor's `tile`, and the count below
    size_t unmetered_bytes;
} visit;

static rg_run piece_at(const visit *self, rg_run tile, uint64_t first) {
    return rg_overlap(tile, (rg_run){first, RG_PIECE_BYTES / self->plan->layout.value_bytes});
}

static randgrid_status end_tile(visit *self, size_t worker, uint64_t tile, uint64_t checksum) {
    const rg_visitor *visitor = self->visitor;
    pthread_mutex_lock(&self->mutex);
    const randgrid_status status = visitor->tile(visitor->context, worker, tile, checksum);
    self->unmetered_bytes += rg_tile_bytes(&self->plan->layout);
    if (worker == 0 && visitor->progress) {
        rg_progress_add_own(visitor->progress, self->unmetered_bytes);
        self->unmetered_bytes = 0;
    }
    pthread_mutex_unlock(&self->mutex);
    return status;
}

static randgrid_status visit_on_cpu(void *context, const rg_tile_turn *turn) {
    visit *self = context;
    const rg_visitor *visitor = self->visitor;
    const rg_run tile = rg_values_of_tile(&self->plan->layout, turn->tile);
    char *values = self->pieces + turn->worker * RG_PIECE_BYTES;
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    for (rg_run piece = piece_at(self, tile, tile.first); piece.count > 0;
         piece = piece_at(self, tile, rg_run_end(piece))) {
        RG_TRY(rg_cursor_fill(turn->cursor, piece, values));
        rg_hasher_add(&hasher, values, piece.count * self->plan->layout.value_bytes);
        if (visitor->piece)
            RG_TRY(visitor->piece(visitor->context, turn->worker, piece, values));
    }
    return end_tile(self, turn->worker, turn->tile, rg_hasher_checksum(&hasher));
}

static randgrid_status visit_whole(visit *self, const rg_tile *tile) {
    const rg_visitor *visitor = self->visitor;
    const char *values = tile->values;
    for (rg_run piece = piece_at(self, tile->range, tile->range.first);
         visitor->piece && piece.count > 0;
         piece = piece_at(self, tile->range, rg_run_end(piece)), values += RG_PIECE_BYTES)
        RG_TRY(visitor->piece(visitor->context, 0, piece, values));
    RG_TRY(end_tile(self, 0, tile->number, tile->checksum));
    return rg_check_stop();
}

static randgrid_status visit_on_gpu(visit *self, const rg_backend *backend,
                                    const rg_run_list *tiles) {
    rg_tile_stream *stream;
    RG_TRY(rg_backend_stream(backend, self->plan, tiles, &stream));
    randgrid_status status = RANDGRID_OK;
    for (uint64_t k = 0; k < tiles->total && status == RANDGRID_OK; k++) {
        rg_tile tile;
        status = rg_backend_status(backend, stream->next(stream, &tile));
        if (status == RANDGRID_OK)
            status = visit_whole(self, &tile);
    }
    stream->close(stream);
    return status;
}

size_t rg_visit_workers(const rg_backend *backend, const rg_plan *plan, uint64_t tiles) {
    return backend->is_gpu ? 1 : rg_cpu_workers(plan, backend->threads, tiles);
}

randgrid_status rg_visit_tiles(const rg_backend *backend, const rg_plan *plan,
                               const rg_run_list *tiles, const rg_visitor *visitor) {
    visit self = {.plan = plan, .visitor = visitor, .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (tiles->total == 0)
        return RANDGRID_OK;
    if (backend->is_gpu)
        return visit_on_gpu(&self, backend, tiles);
    const size_t workers = rg_visit_workers(backend, plan, tiles->total);
    self.pieces = aligned_alloc(4096, workers * RG_PIECE_BYTES);
    const randgrid_status status =
        self.pieces ? rg_cpu_each_tile(&(rg_tile_loop){plan, backend->kernels, tiles, workers,
                                                       visit_on_cpu, &self})
                    : RG_NO_MEMORY();
    free(self.pieces);
    return status;
}

static randgrid_status keep_checksum(void *kept, size_t worker, uint64_t tile, uint64_t checksum) {
    (void)worker, (void)tile;
    *(uint64_t *)kept = checksum;
    return RANDGRID_OK;
}

randgrid_status rg_tile_checksum(const rg_backend *backend, const rg_plan *plan, uint64_t tile,
                                 uint64_t *checksum) {
    rg_run only = {tile, 1};
    const rg_run_list tiles = rg_run_list_of(&only);
    return rg_visit_tiles(backend, plan, &tiles,
                          &(rg_visitor){.tile = keep_checksum, .context = checksum});
}

randgrid_status rg_check_gpu_on_tile(const rg_backend *backend, const rg_plan *plan,
                                     uint64_t tile) {
    if (!backend->is_gpu)
        return RANDGRID_OK;
    const rg_backend cpu = rg_backend_one_core(backend);
    uint64_t from_gpu = 0;
    uint64_t from_cpu = 0;
    RG_TRY(rg_tile_checksum(backend, plan, tile, &from_gpu));
    RG_TRY(rg_tile_checksum(&cpu, plan, tile, &from_cpu));
    if (from_gpu == from_cpu)
        return RANDGRID_OK;
    return rg_backend_status(
        backend,
        RG_FAILURE("its values differ from the CPU's, so nothing was written. Run 'randgrid "
                   "selftest', or use --backend cpu"));
}
