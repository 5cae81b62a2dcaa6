// The host finds where the range starts in each sequence. If there are too few sequences to fill
// the GPU, each is cut into pieces of 2^k draws, whose states the GPU finds by doubling: at level
// n, pieces 2^n to 2^(n+1) - 1 jump from the pieces 2^n before them.
#include "cuda/twister_fill.h"

#include <stdlib.h>
#include <string.h>

#include "core/parameters.h"
#include "cuda/twister_kernels.h"
#include "generators/polynomial.h"
#include "generators/twister_jump.h"

enum { SHORTEST_PIECE_BITS = 18, JUMP_BLOCKS_PER_MULTIPROCESSOR = 4, MOST_SLICES = 64 };

// What goes to the device in one copy: the pieces, then their states, then the polynomials.
// Piece p of sequence s is number p * sequences + s, so that each level's pieces are adjacent.
typedef struct {
    const randgrid_recipe *recipe;
    rg_run range;
    char *values;
    rg_twister twister;
    unsigned multiprocessors;
    uint32_t first_sequence, sequences;
    uint32_t pieces_each, piece_bits, levels; // a piece has 2^piece_bits values
    size_t state_bytes;                       // also a polynomial's
    char *image, *on_device;
} fill_plan;

static rg_run part_in_sequence(const fill_plan *plan, uint32_t sequence) {
    return rg_overlap(plan->range,
                      rg_values_of_sequence(plan->recipe, plan->first_sequence + sequence));
}

static void choose_pieces(fill_plan *plan) {
    uint64_t longest = 0;
    for (uint32_t sequence = 0; sequence < plan->sequences; sequence++)
        longest = rg_larger(longest, part_in_sequence(plan, sequence).count);
    // Each sequence that is cut needs its own polynomials, so cut only when it gains much.
    const bool cuts = 2 * plan->sequences <= plan->multiprocessors;
    const uint64_t most_pieces = cuts ? 2 * (uint64_t)plan->multiprocessors : plan->sequences;
    plan->piece_bits = SHORTEST_PIECE_BITS;
    while ((rg_u128)(((longest - 1) >> plan->piece_bits) + 1) * plan->sequences > most_pieces)
        plan->piece_bits++;
    plan->pieces_each = (uint32_t)((longest - 1) >> plan->piece_bits) + 1;
    while (1U << plan->levels < plan->pieces_each)
        plan->levels++;
}

static size_t state_offset(const fill_plan *plan, uint32_t piece, uint32_t sequence) {
    return (size_t)plan->pieces_each * plan->sequences * sizeof(rg_twister_piece) +
           ((size_t)piece * plan->sequences + sequence) * plan->state_bytes;
}

static size_t power_offset(const fill_plan *plan, uint32_t level, uint32_t sequence) {
    return state_offset(plan, plan->pieces_each + level, sequence);
}

static randgrid_status describe_sequence(const fill_plan *plan, uint32_t sequence) {
    const rg_run part = part_in_sequence(plan, sequence);
    rg_twister_state state;
    RG_TRY(rg_twister_at(plan->recipe, part.first, &state));
    memcpy(plan->image + state_offset(plan, 0, sequence), state.x,
           state.twister.shape.words * sizeof *state.x);
    for (uint32_t level = 0; level < plan->levels; level++) {
        const uint32_t draw_bits = plan->piece_bits + level + rg_draws_per_value(plan->recipe) - 1;
        const uint64_t *power;
        RG_TRY(rg_twister_power(&state, (int)draw_bits, &power));
        memcpy(plan->image + power_offset(plan, level, sequence), power, plan->state_bytes);
    }
    for (uint32_t p = 0; p < plan->pieces_each; p++) {
        const uint64_t length = UINT64_C(1) << plan->piece_bits;
        const uint64_t skipped = rg_smaller(p * length, part.count);
        rg_twister_piece *piece =
            (rg_twister_piece *)plan->image + (size_t)p * plan->sequences + sequence;
        *piece = (rg_twister_piece){
            .twister = state.twister,
            .values = plan->values +
                      (part.first + skipped - plan->range.first) * rg_value_bytes(plan->recipe),
            .count = rg_smaller(length, part.count - skipped),
            .state = (uint32_t *)(plan->on_device + state_offset(plan, p, sequence))};
        if (p > 0) {
            const uint32_t level = 31U - (uint32_t)__builtin_clz(p);
            piece->parent =
                (uint32_t *)(plan->on_device + state_offset(plan, p - (1U << level), sequence));
            piece->power = (uint32_t *)(plan->on_device + power_offset(plan, level, sequence));
        }
    }
    return RANDGRID_OK;
}

static randgrid_status launch(const fill_plan *plan, size_t bytes, cudaStream_t stream) {
    for (uint32_t sequence = 0; sequence < plan->sequences; sequence++)
        RG_TRY(describe_sequence(plan, sequence));
    // The image is pageable, so the runtime has taken its own copy by the time this returns.
    RG_CUDA(cudaMemcpyAsync(plan->on_device, plan->image, bytes, cudaMemcpyHostToDevice, stream));
    const rg_twister_piece *pieces = (const rg_twister_piece *)plan->on_device;
    for (uint32_t known = 1; known < plan->pieces_each; known *= 2) {
        const unsigned jumps =
            (unsigned)rg_smaller(known, plan->pieces_each - known) * plan->sequences;
        const uint64_t slices = rg_divide_up(
            (uint64_t)JUMP_BLOCKS_PER_MULTIPROCESSOR * plan->multiprocessors, rg_larger(jumps, 1));
        RG_CUDA(rg_twister_launch_jump(&plan->twister, pieces + (size_t)known * plan->sequences,
                                       jumps, (unsigned)rg_smaller(slices, MOST_SLICES), stream));
    }
    const rg_transform transform = rg_transform_of(plan->recipe);
    return RG_CUDA_STATUS(rg_twister_launch_fill(&transform, &plan->twister, pieces,
                                                 plan->pieces_each * plan->sequences, stream));
}

randgrid_status rg_twister_fill(const randgrid_recipe *recipe, rg_run range, void *values,
                                cudaStream_t stream) {
    fill_plan plan = {.recipe = recipe,
                      .range = range,
                      .values = values,
                      .twister = rg_twister_of(recipe->generator, recipe->first_set),
                      .first_sequence = rg_sequence_of_value(recipe, range.first)};
    plan.sequences = rg_sequence_of_value(recipe, rg_run_end(range) - 1) - plan.first_sequence + 1;
    plan.state_bytes = rg_polynomial_words(plan.twister.degree) * sizeof(uint64_t);
    RG_TRY(rg_cuda_multiprocessors(&plan.multiprocessors));
    choose_pieces(&plan);
    const size_t bytes = power_offset(&plan, plan.levels, 0);
    RG_CUDA(cudaMallocAsync((void **)&plan.on_device, bytes, stream));
    plan.image = calloc(1, bytes); // NOLINT(*.UnixAPI): there is always a piece
    const randgrid_status status = plan.image ? launch(&plan, bytes, stream) : RG_NO_MEMORY();
    free(plan.image);
    const cudaError_t freed = cudaFreeAsync(plan.on_device, stream);
    return status != RANDGRID_OK ? status : rg_cuda_status(freed, "cudaFreeAsync");
}
