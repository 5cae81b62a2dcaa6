// A twister cannot start at an arbitrary value cheaply. So a fill first makes a map, which holds
// the state of each sequence at evenly spaced checkpoints, and thread blocks then start from those.
//
// The host finds the state at which the range starts in each sequence. The GPU finds the later
// checkpoints by doubling: at level n, checkpoints 2^n to 2^(n+1) - 1 jump from those 2^n before
// them. A prepared plan keeps its map. Any other fill makes a coarse map of its own range.
#include <stdlib.h>
#include <string.h>

#include "base/threads.h"
#include "cuda/family.h"
#include "cuda/twister_kernels.h"
#include "generators/twister_jump.h"

enum {
    // Checkpoints are at least 2^bits values apart. This is for a fill that is not prepared.
    CLOSEST_BITS = 18,
    CLOSEST_PREPARED_BITS = 11,
    CLOSEST_TILE_BITS = 21,
    PREPARED_CHECKPOINTS = 32, // for each multiprocessor
    BLOCKS_PER_MULTIPROCESSOR = 4,
    MAX_SLICES = 64,
    // Stepping through 2^bits draws takes a thread block about as long as one jump.
    STEPPED_BITS = 19,
};

// A map and the memory behind it, which holds the sequences, then the jump polynomials, then the
// states. All of that but the states of the later checkpoints goes to the device in one copy.
typedef struct {
    const rg_twister_grid *grid;
    rg_run range;
    rg_twister twister;
    rg_twister_map map;
    uint32_t first_sequence, checkpoints_each, levels, end_power;
    char *image, *on_device;
} chart;

static rg_run part_in_sequence(const chart *self, rg_run range, uint32_t sequence) {
    return rg_overlap(range, rg_values_of_sequence(self->grid, self->first_sequence + sequence));
}

static chart chart_of(const rg_gpu_order *order) {
    const rg_twister_grid *grid = &order->plan->grid.twister;
    chart self = {.grid = grid,
                  .range = order->range,
                  .twister = rg_twister_of(grid->generator, grid->first_set),
                  .first_sequence = rg_sequence_of_value(grid, order->range.first)};
    self.map.words = self.twister.shape.words;
    self.map.sequence_count =
        rg_sequence_of_value(grid, rg_run_end(order->range) - 1) - self.first_sequence + 1;
    return self;
}

static void space_checkpoints(chart *self, uint32_t closest_bits, uint64_t most) {
    uint64_t longest = 0;
    for (uint32_t sequence = 0; sequence < self->map.sequence_count; sequence++)
        longest = rg_max_u64(longest, part_in_sequence(self, self->range, sequence).count);
    uint32_t bits = closest_bits;
    while ((rg_u128)(((longest - 1) >> bits) + 1) * self->map.sequence_count > most)
        bits++;
    self->checkpoints_each = (uint32_t)((longest - 1) >> bits) + 1;
    while (1U << self->levels < self->checkpoints_each)
        self->levels++;
    self->map.spacing_bits = bits;
    self->map.lowest_power = bits + self->grid->draws_per_value - 1;
    self->end_power = self->map.lowest_power + self->levels;
}

// A polynomial has as many words as a state.
static size_t power_offset(const chart *self, uint32_t power, uint32_t sequence) {
    const size_t sequences = self->map.sequence_count;
    return sequences * sizeof(rg_mapped_sequence) +
           ((power - self->map.lowest_power) * sequences + sequence) * self->map.words *
               sizeof(uint32_t);
}

static size_t state_offset(const chart *self, uint32_t checkpoint, uint32_t sequence) {
    return power_offset(self, self->end_power + checkpoint, sequence);
}

static size_t bytes_of(const chart *self) { return state_offset(self, self->checkpoints_each, 0); }

static randgrid_status describe_sequence(void *context, size_t number) {
    const chart *self = context;
    const uint32_t sequence = (uint32_t)number;
    const rg_run part = part_in_sequence(self, self->range, sequence);
    const size_t bytes = self->map.words * sizeof(uint32_t);
    rg_twister_state state;
    RG_TRY(rg_twister_at(self->grid, part.first, &state));
    ((rg_mapped_sequence *)self->image)[sequence] =
        (rg_mapped_sequence){state.twister, part.first, rg_run_end(part)};
    memcpy(self->image + state_offset(self, 0, sequence), state.x, bytes);
    for (uint32_t k = self->map.lowest_power; k < self->end_power; k++) {
        const uint64_t *power;
        RG_TRY(rg_twister_power(&state, (int)k, &power));
        memcpy(self->image + power_offset(self, k, sequence), power, bytes);
    }
    return RANDGRID_OK;
}

static randgrid_status send_first_checkpoints(chart *self, const rg_gpu_order *order) {
    const size_t bytes = state_offset(self, 1, 0);
    self->image = malloc(bytes); // NOLINT(*.UnixAPI): there is always a sequence
    if (!self->image)
        return RG_NO_MEMORY();
    randgrid_status status =
        rg_parallel(order->host_threads, self->map.sequence_count, describe_sequence, self);
    if (status == RANDGRID_OK)
        status = rg_copy_to_device(self->on_device, self->image, bytes, order->stream);
    free(self->image);
    return status;
}

static randgrid_status draw_map(chart *self, const rg_gpu_order *order) {
    rg_twister_map *map = &self->map;
    map->sequences = (const rg_mapped_sequence *)self->on_device;
    map->powers = (const uint32_t *)(self->on_device + power_offset(self, map->lowest_power, 0));
    map->states = (uint32_t *)(self->on_device + state_offset(self, 0, 0));
    RG_TRY(send_first_checkpoints(self, order));
    if (self->levels > 0)
        RG_CUDA(cudaMemsetAsync(self->on_device + state_offset(self, 1, 0), 0,
                                bytes_of(self) - state_offset(self, 1, 0), order->stream));
    for (uint32_t level = 0; level < self->levels; level++) {
        const uint32_t known = 1U << level;
        const unsigned jumps =
            (unsigned)rg_min_u64(known, self->checkpoints_each - known) * map->sequence_count;
        const uint64_t slices = rg_divide_up(
            (uint64_t)BLOCKS_PER_MULTIPROCESSOR * order->gpu.multiprocessors, rg_max_u64(jumps, 1));
        RG_CUDA(rg_twister_launch_jump(*map, &self->twister, known,
                                       self->end_power - self->levels + level, jumps,
                                       (unsigned)rg_min_u64(slices, MAX_SLICES), order->stream));
    }
    return RANDGRID_OK;
}

// Chooses the length of the piece that each thread block makes. Pieces start at checkpoints, unless
// that gives too few to keep the GPU busy. Then it is worth jumping to points in between.
static uint32_t bits_of_piece(const chart *self, const rg_gpu_order *order) {
    const uint64_t enough = (uint64_t)BLOCKS_PER_MULTIPROCESSOR * order->gpu.multiprocessors;
    uint32_t bits = self->map.spacing_bits;
    while (bits + self->grid->draws_per_value - 1 > self->map.lowest_power &&
           order->range.count >> bits < enough)
        bits--;
    return bits;
}

static randgrid_status fill_from(const chart *self, const rg_gpu_order *order) {
    const rg_run range = order->range;
    rg_twister_launch launch = {.mapping = order->plan->mapping,
                                .map = self->map,
                                .values = order->values,
                                .first = range.first,
                                .end = rg_run_end(range),
                                .first_sequence = rg_sequence_of_value(self->grid, range.first) -
                                                  self->first_sequence,
                                .piece_bits = bits_of_piece(self, order)};
    const uint32_t last = rg_sequence_of_value(self->grid, launch.end - 1) - self->first_sequence;
    uint64_t pieces_each = 0;
    for (uint32_t sequence = launch.first_sequence; sequence <= last; sequence++) {
        const rg_run part = part_in_sequence(self, range, sequence);
        const uint64_t start = part.first - part_in_sequence(self, self->range, sequence).first;
        pieces_each = rg_max_u64(pieces_each, ((start + part.count - 1) >> launch.piece_bits) -
                                                  (start >> launch.piece_bits) + 1);
    }
    return RG_CUDA_STATUS(rg_twister_launch_fill(&launch, &self->twister, (unsigned)pieces_each,
                                                 last - launch.first_sequence + 1, order->stream));
}

static randgrid_status fill(const rg_gpu_order *order) {
    if (order->prepared)
        return fill_from(order->prepared, order);
    RG_TRY(rg_refuse_capture(order->stream, "a twister"));
    chart self = chart_of(order);
    // A sequence that is cut into pieces needs its own jump polynomials, so sequences are cut only
    // if there are too few to fill the GPU.
    const bool cuts = 2 * self.map.sequence_count <= order->gpu.multiprocessors;
    space_checkpoints(&self, CLOSEST_BITS,
                      cuts ? 2 * order->gpu.multiprocessors : self.map.sequence_count);
    RG_CUDA(cudaMallocAsync((void **)&self.on_device, bytes_of(&self), order->stream));
    randgrid_status status = draw_map(&self, order);
    if (status == RANDGRID_OK)
        status = fill_from(&self, order);
    return rg_free_after(status, self.on_device, order->stream);
}

static randgrid_status prepare(const rg_gpu_order *order, void **prepared) {
    chart *self = *prepared = malloc(sizeof *self);
    if (!self)
        return RG_NO_MEMORY();
    *self = chart_of(order);
    space_checkpoints(self, order->is_for_tiles ? CLOSEST_TILE_BITS : CLOSEST_PREPARED_BITS,
                      rg_max_u64(2 * (uint64_t)self->map.sequence_count,
                                 (uint64_t)PREPARED_CHECKPOINTS * order->gpu.multiprocessors));
    // Sequences that are too short to cut need no polynomials at all.
    if (self->levels > 0)
        self->map.lowest_power = (uint32_t)rg_min_u64(self->map.lowest_power, STEPPED_BITS);
    RG_CUDA(cudaMalloc((void **)&self->on_device, bytes_of(self)));
    return draw_map(self, order);
}

static void release(void *prepared) {
    (void)cudaFree(((chart *)prepared)->on_device);
    free(prepared);
}

static randgrid_status load_kernels(const rg_gpu_order *order) {
    const rg_plan *plan = order->plan;
    const rg_twister twister = rg_twister_of(plan->grid.twister.generator, 0);
    return RG_CUDA_STATUS(rg_twister_launch_fill(&(rg_twister_launch){.mapping = plan->mapping},
                                                 &twister, 0, 1, NULL));
}

const rg_gpu_family rg_twister_gpu = {
    .fill = fill, .load_kernels = load_kernels, .prepare = prepare, .release = release};
