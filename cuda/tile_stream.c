// A stream of tiles from a GPU. Each of two slots holds a batch and has a CUDA stream, so that one
// batch's kernels and copies run while the caller uses the other. The GPU computes the checksums,
// and the values are copied to the host only if the caller needs them.
#include <stdlib.h>
#include <string.h>

#include "base/threads.h"
#include "cuda/checksum_kernels.h"
#include "cuda/gpu.h"
#include "cuda/runtime.h"

// A slot's memory on the device has the values, then the checksums, and then the kernels' sums. Its
// pinned memory has the values, or room for only the shortest tile's, and then the checksums.
typedef struct {
    cudaStream_t stream;
    cudaEvent_t copied;
    char *on_device, *pinned;
    size_t device_bytes, pinned_bytes;
    rg_tile_batch batch;
} slot;

typedef struct {
    rg_tile_stream stream;
    const rg_plan *plan;
    rg_stream_settings settings;
    size_t capacity; // of a batch, in tiles
    // The bytes before the checksums, in the two kinds of memory, and the bytes of the checksums.
    size_t device_value_bytes, pinned_value_bytes, checksum_bytes;
    rg_run_walk unstarted;
    rg_gpu_plan prepared;
    bool is_prepared, has_started;
    slot slots[2];
    size_t making; // which of those is handed out next
} gpu_stream;

// Preparing covers everything from the first tile to the last. If the tiles are scattered thinly
// over that range, it is not worth its cost.
static randgrid_status prepare_unless_scattered(gpu_stream *self) {
    const rg_run_list *tiles = self->settings.tiles;
    uint64_t first = UINT64_MAX;
    uint64_t end = 0;
    for (size_t k = 0; k < tiles->length; k++) {
        first = rg_min_u64(first, tiles->runs[k].first);
        end = rg_max_u64(end, rg_run_end(tiles->runs[k]));
    }
    if (tiles->total < (end - first) / 8)
        return RANDGRID_OK;
    const rg_run range = rg_values_of_tiles(&self->plan->layout, (rg_run){first, end - first});
    RG_TRY(rg_gpu_prepare_for_tiles(self->plan, range, self->settings.threads, &self->prepared));
    self->is_prepared = true;
    return RANDGRID_OK;
}

static size_t bytes_of(const gpu_stream *self, const rg_tile *tile) {
    return tile->range.count * self->plan->layout.value_bytes;
}

static uint32_t blocks_per_tile(const gpu_stream *self) {
    return (uint32_t)rg_divide_up(rg_tile_bytes(&self->plan->layout), RG_HASHED_BLOCK_BYTES);
}

// Queues the making and the hashing of a run of tiles, which goes after those already in the slot's
// batch.
static randgrid_status start_run(gpu_stream *self, slot *to, rg_run tiles) {
    const rg_layout *layout = &self->plan->layout;
    const rg_run range = rg_values_of_tiles(layout, tiles);
    const rg_box box = rg_box_of_run(range);
    char *values = to->on_device + to->batch.count * rg_tile_bytes(layout);
    char *checksums = to->on_device + self->device_value_bytes;
    RG_TRY(self->is_prepared
               ? rg_gpu_prepared_fill(&self->prepared, &box, values, to->stream)
               : rg_gpu_launch(self->plan, &box, values, to->stream, self->settings.threads));
    rg_checksum_launch launch = {.values = values,
                                 .bytes = range.count * layout->value_bytes,
                                 .tile_bytes = (uint32_t)rg_tile_bytes(layout),
                                 .tiles = (uint32_t)tiles.count,
                                 .blocks_per_tile = blocks_per_tile(self),
                                 .sums = (uint64_t *)(checksums + self->checksum_bytes),
                                 .checksums = (uint64_t *)checksums + to->batch.count};
    memcpy(launch.secret, self->settings.secret.bytes, sizeof launch.secret);
    RG_CUDA(rg_launch_checksums(&launch, to->stream));
    rg_batch_add(&to->batch, layout, tiles, self->settings.needs_values ? to->pinned : NULL);
    // Only the dataset's last tile can be so short that the host must hash it.
    const size_t last_bytes = bytes_of(self, &to->batch.tiles[to->batch.count - 1]);
    if (!self->settings.needs_values && last_bytes <= RG_LONGEST_UNHASHED)
        RG_CUDA(cudaMemcpyAsync(to->pinned, values + launch.bytes - last_bytes, last_bytes,
                                cudaMemcpyDeviceToHost, to->stream));
    return RANDGRID_OK;
}

// Queues the making of the next batch, and its copy to the host. It does nothing if no tiles are
// left.
static randgrid_status start_batch(gpu_stream *self, slot *to) {
    const size_t count = rg_aligned_batch(self->unstarted, self->capacity, self->capacity);
    for (to->batch.count = 0; to->batch.count < count;)
        RG_TRY(
            start_run(self, to, rg_run_walk_next_run(&self->unstarted, count - to->batch.count)));
    if (count == 0)
        return RANDGRID_OK;
    if (self->settings.needs_values)
        RG_CUDA(cudaMemcpyAsync(to->pinned, to->on_device,
                                count * rg_tile_bytes(&self->plan->layout), cudaMemcpyDeviceToHost,
                                to->stream));
    RG_CUDA(cudaMemcpyAsync(to->pinned + self->pinned_value_bytes,
                            to->on_device + self->device_value_bytes, count * sizeof(uint64_t),
                            cudaMemcpyDeviceToHost, to->stream));
    return RG_CUDA_STATUS(cudaEventRecord(to->copied, to->stream));
}

static void take_checksums(const gpu_stream *self, const slot *from) {
    const uint64_t *checksums = (const uint64_t *)(from->pinned + self->pinned_value_bytes);
    for (size_t k = 0; k < from->batch.count; k++) {
        rg_tile *tile = &from->batch.tiles[k];
        tile->checksum = bytes_of(self, tile) > RG_LONGEST_UNHASHED
                             ? checksums[k]
                             : self->settings.checksum(tile->values ? tile->values : from->pinned,
                                                       bytes_of(self, tile));
    }
}

// A batch is always as large as it can be, and so holds a multiple of any number of tiles that the
// caller takes at once.
static randgrid_status next(rg_tile_stream *stream, size_t at_once, rg_tile_batch *batch) {
    (void)at_once;
    gpu_stream *self = (gpu_stream *)stream;
    slot *wanted = &self->slots[self->making];
    RG_BESIDE_CAPTURES;
    RG_TRY(rg_check_stop());
    if (!self->has_started) {
        self->has_started = true;
        RG_TRY(prepare_unless_scattered(self));
        RG_TRY(start_batch(self, wanted));
    }
    self->making = 1 - self->making;
    RG_TRY(start_batch(self, &self->slots[self->making]));
    RG_CUDA(cudaEventSynchronize(wanted->copied));
    take_checksums(self, wanted);
    *batch = wanted->batch;
    return RANDGRID_OK;
}

// Failures are ignored here. They change no result, and reporting one would hide any error that led
// to the closing.
static void close_stream(rg_tile_stream *stream) {
    gpu_stream *self = (gpu_stream *)stream;
    RG_BESIDE_CAPTURES;
    for (slot *each = self->slots; each < self->slots + 2; each++) {
        if (each->stream)
            (void)cudaStreamSynchronize(each->stream);
        if (each->copied)
            (void)cudaEventDestroy(each->copied);
        if (each->stream)
            (void)cudaStreamDestroy(each->stream);
        (void)cudaFree(each->on_device);
        (void)cudaFreeHost(each->pinned);
        free(each->batch.tiles);
    }
    rg_gpu_release(&self->prepared);
    free(self);
}

// Takes over the memory of a finished stream's slot, if that is large enough.
static void take_memory(slot *to, slot *from) {
    if (from->device_bytes < to->device_bytes || from->pinned_bytes < to->pinned_bytes)
        return;
    *to = (slot){.on_device = from->on_device,
                 .pinned = from->pinned,
                 .device_bytes = from->device_bytes,
                 .pinned_bytes = from->pinned_bytes};
    from->on_device = from->pinned = NULL;
}

// Pinning memory is slow, so a list that fits in one batch gets only one slot.
static randgrid_status allocate(gpu_stream *self) {
    enum { ALIGNMENT = 256 };
    _Static_assert((int)RG_LONGEST_UNHASHED <= (int)ALIGNMENT,
                   "the shortest tile fits before the checksums");
    RG_BESIDE_CAPTURES;
    self->device_value_bytes =
        rg_round_up(self->capacity * rg_tile_bytes(&self->plan->layout), ALIGNMENT);
    self->pinned_value_bytes = self->settings.needs_values ? self->device_value_bytes : ALIGNMENT;
    self->checksum_bytes = rg_round_up(self->capacity * sizeof(uint64_t), ALIGNMENT);
    const size_t sum_bytes =
        self->capacity * blocks_per_tile(self) * RG_BLOCK_SUMS * sizeof(uint64_t);
    const size_t slots = self->settings.tiles->total > self->capacity ? 2 : 1;
    gpu_stream *finished = (gpu_stream *)self->settings.finished;
    for (size_t k = 0; k < slots; k++) {
        self->slots[k].device_bytes = self->device_value_bytes + self->checksum_bytes + sum_bytes;
        self->slots[k].pinned_bytes = self->pinned_value_bytes + self->checksum_bytes;
        if (finished)
            take_memory(&self->slots[k], &finished->slots[k]);
    }
    if (finished)
        close_stream(&finished->stream);
    for (slot *each = self->slots; each < self->slots + slots; each++) {
        each->batch.tiles = calloc(self->capacity, sizeof(rg_tile));
        if (!each->batch.tiles)
            return RG_NO_MEMORY();
        RG_CUDA(cudaStreamCreateWithFlags(&each->stream, cudaStreamNonBlocking));
        RG_CUDA(cudaEventCreateWithFlags(&each->copied, cudaEventDisableTiming));
        if (each->on_device)
            continue;
        RG_CUDA(cudaMalloc((void **)&each->on_device, each->device_bytes));
        RG_CUDA(cudaMallocHost((void **)&each->pinned, each->pinned_bytes));
    }
    return RANDGRID_OK;
}

randgrid_status rg_gpu_stream_open(const rg_plan *plan, const rg_stream_settings *settings,
                                   rg_tile_stream **stream) {
    // Hashing a batch ends with a step that takes as long for a few tiles as for many. So the
    // batches are larger where they need no pinned memory.
    const size_t batch_bytes = (size_t)RG_BATCH_BYTES * (settings->needs_values ? 1 : 4);
    const rg_run_list *tiles = settings->tiles;
    gpu_stream *self = malloc(sizeof *self);
    if (!self && settings->finished)
        close_stream(settings->finished);
    if (!self)
        return RG_NO_MEMORY();
    *self = (gpu_stream){.stream = {next, close_stream},
                         .plan = plan,
                         .settings = *settings,
                         .capacity = rg_tiles_that_fit(&plan->layout, batch_bytes, tiles->total),
                         .unstarted = rg_run_list_walk(tiles, (rg_run){0, tiles->total})};
    const randgrid_status status = allocate(self);
    if (status == RANDGRID_OK)
        *stream = &self->stream;
    else
        close_stream(&self->stream);
    return status;
}
