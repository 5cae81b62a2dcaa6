// The host finds where the range starts in each sequence. If there are too few sequences to fill
// the GPU, each is cut into pieces of 2^k draws, whose states the GPU finds by doubling: at level
// n, pieces 2^n to 2^(n+1) - 1 jump from the pieces 2^n before them.
#include <stdlib.h>
#include <string.h>

#include "base/threads.h"
#include "cuda/fill.h"
#include "cuda/twister_kernels.h"
#include "generators/polynomial.h"
#include "generators/twister_jump.h"

enum { SHORTEST_PIECE_BITS = 18, JUMP_BLOCKS_PER_MULTIPROCESSOR = 4, MOST_SLICES = 64 };

// What goes to the device in one copy: the pieces, then their states, then the polynomials.
// Piece p of sequence s is number p * sequences + s, so that each level's pieces are adjacent.
typedef struct {
    const rg_gpu_order *order;
    const rg_twister_grid *grid;
    rg_twister twister;
    unsigned multiprocessors;
    uint32_t first_sequence, sequences;
    uint32_t pieces_each, piece_bits, levels; // a piece has 2^piece_bits values
    size_t state_bytes;                       // also a polynomial's
    char *image, *on_device;
} piece_table;

static rg_run part_in_sequence(const piece_table *table, uint32_t sequence) {
    return rg_overlap(table->order->range,
                      rg_values_of_sequence(table->grid, table->first_sequence + sequence));
}

static void choose_pieces(piece_table *table) {
    uint64_t longest = 0;
    for (uint32_t sequence = 0; sequence < table->sequences; sequence++)
        longest = rg_larger(longest, part_in_sequence(table, sequence).count);
    // Each sequence that is cut needs its own polynomials, so cut only when it gains much.
    const bool cuts = 2 * table->sequences <= table->multiprocessors;
    const uint64_t most_pieces = cuts ? 2 * (uint64_t)table->multiprocessors : table->sequences;
    table->piece_bits = SHORTEST_PIECE_BITS;
    while ((rg_u128)(((longest - 1) >> table->piece_bits) + 1) * table->sequences > most_pieces)
        table->piece_bits++;
    table->pieces_each = (uint32_t)((longest - 1) >> table->piece_bits) + 1;
    while (1U << table->levels < table->pieces_each)
        table->levels++;
}

static size_t state_offset(const piece_table *table, uint32_t piece, uint32_t sequence) {
    return (size_t)table->pieces_each * table->sequences * sizeof(rg_twister_piece) +
           ((size_t)piece * table->sequences + sequence) * table->state_bytes;
}

static size_t power_offset(const piece_table *table, uint32_t level, uint32_t sequence) {
    return state_offset(table, table->pieces_each + level, sequence);
}

static randgrid_status describe_sequence(void *context, size_t number) {
    const piece_table *table = context;
    const uint32_t sequence = (uint32_t)number;
    const rg_run part = part_in_sequence(table, sequence);
    rg_twister_state state;
    RG_TRY(rg_twister_at(table->grid, part.first, &state));
    memcpy(table->image + state_offset(table, 0, sequence), state.x,
           state.twister.shape.words * sizeof *state.x);
    for (uint32_t level = 0; level < table->levels; level++) {
        const uint32_t draw_bits = table->piece_bits + level + table->grid->draws_per_value - 1;
        const uint64_t *power;
        RG_TRY(rg_twister_power(&state, (int)draw_bits, &power));
        memcpy(table->image + power_offset(table, level, sequence), power, table->state_bytes);
    }
    for (uint32_t p = 0; p < table->pieces_each; p++) {
        const uint64_t length = UINT64_C(1) << table->piece_bits;
        const uint64_t skipped = rg_smaller(p * length, part.count);
        rg_twister_piece *piece =
            (rg_twister_piece *)table->image + (size_t)p * table->sequences + sequence;
        *piece = (rg_twister_piece){
            .twister = state.twister,
            .values =
                (char *)table->order->values + (part.first + skipped - table->order->range.first) *
                                                   table->grid->layout.value_bytes,
            .count = rg_smaller(length, part.count - skipped),
            .state = (uint32_t *)(table->on_device + state_offset(table, p, sequence))};
        if (p > 0) {
            const uint32_t level = 31U - (uint32_t)__builtin_clz(p);
            piece->parent =
                (uint32_t *)(table->on_device + state_offset(table, p - (1U << level), sequence));
            piece->power = (uint32_t *)(table->on_device + power_offset(table, level, sequence));
        }
    }
    return RANDGRID_OK;
}

static randgrid_status launch(piece_table *table, size_t bytes, cudaStream_t stream) {
    RG_TRY(rg_parallel(table->order->host_threads, table->sequences, describe_sequence, table));
    // The image is pageable, so the runtime has taken its own copy by the time this returns.
    RG_CUDA(cudaMemcpyAsync(table->on_device, table->image, bytes, cudaMemcpyHostToDevice, stream));
    const rg_twister_piece *pieces = (const rg_twister_piece *)table->on_device;
    for (uint32_t known = 1; known < table->pieces_each; known *= 2) {
        const unsigned jumps =
            (unsigned)rg_smaller(known, table->pieces_each - known) * table->sequences;
        const uint64_t slices = rg_divide_up(
            (uint64_t)JUMP_BLOCKS_PER_MULTIPROCESSOR * table->multiprocessors, rg_larger(jumps, 1));
        RG_CUDA(rg_twister_launch_jump(&table->twister, pieces + (size_t)known * table->sequences,
                                       jumps, (unsigned)rg_smaller(slices, MOST_SLICES), stream));
    }
    return RG_CUDA_STATUS(rg_twister_launch_fill(&table->order->plan->transform, &table->twister,
                                                 pieces, table->pieces_each * table->sequences,
                                                 stream));
}

// A graph would record the copy from the image, and repeat it long after the image was freed.
static randgrid_status refuse_capture(cudaStream_t stream) {
    enum cudaStreamCaptureStatus capture;
    RG_CUDA(cudaStreamIsCapturing(stream, &capture));
    if (capture == cudaStreamCaptureStatusNone)
        return RANDGRID_OK;
    return RG_FAIL(RANDGRID_UNSUPPORTED,
                   "a twister's randgrid_fill_device() cannot be captured in a CUDA graph");
}

randgrid_status rg_twister_fill(const rg_gpu_order *order) {
    const rg_twister_grid *grid = &order->plan->grid.twister;
    cudaStream_t stream = order->stream;
    RG_TRY(refuse_capture(stream));
    piece_table table = {.order = order,
                         .grid = grid,
                         .twister = rg_twister_of(grid->generator, grid->first_set),
                         .first_sequence = rg_sequence_of_value(grid, order->range.first)};
    table.sequences =
        rg_sequence_of_value(grid, rg_run_end(order->range) - 1) - table.first_sequence + 1;
    table.state_bytes = rg_polynomial_words(table.twister.degree) * sizeof(uint64_t);
    RG_TRY(rg_cuda_multiprocessors(&table.multiprocessors));
    choose_pieces(&table);
    const size_t bytes = power_offset(&table, table.levels, 0);
    RG_CUDA(cudaMallocAsync((void **)&table.on_device, bytes, stream));
    table.image = calloc(1, bytes); // NOLINT(*.UnixAPI): there is always a piece
    const randgrid_status status = table.image ? launch(&table, bytes, stream) : RG_NO_MEMORY();
    free(table.image);
    const cudaError_t freed = cudaFreeAsync(table.on_device, stream);
    return status != RANDGRID_OK ? status : rg_cuda_status(freed, "cudaFreeAsync");
}
