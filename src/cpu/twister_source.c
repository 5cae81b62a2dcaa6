// The twisters' draws: a sequence's outputs are already in storage order.
#include "base/status.h"
#include "cpu/source.h"
#include "generators/twister_jump.h"

enum {
    WINDOW_DRAWS = 2048,
    // After this many windows the state is moved back to the front of `x`.
    WINDOWS_PER_SLIDE = 2,
    // Up to this many values ahead, stepping through them is quicker than a jump.
    FURTHEST_STEPPED = 1 << 23,
};

typedef struct {
    rg_source source;
    rg_twister_grid grid;
    rg_twister twister;
    uint64_t sequence_end; // the first value of the next parameter set
    uint32_t *front, *state;
    alignas(64) uint32_t draws[WINDOW_DRAWS + 2 * RG_GROUP];
    alignas(64) uint32_t x[RG_GROUP + RG_TWISTER_MAX_WORDS + WINDOWS_PER_SLIDE * WINDOW_DRAWS];
} twister_source;

static randgrid_status seek(twister_source *self, uint64_t index) {
    rg_twister_state state;
    RG_TRY(rg_twister_at(&self->grid, index, &state));
    self->twister = state.twister;
    self->sequence_end =
        rg_run_end(rg_values_of_sequence(&self->grid, rg_sequence_of_value(&self->grid, index)));
    // This aligns the stores of new words.
    self->state = self->front = self->x + (0U - state.twister.shape.words) % RG_GROUP;
    memcpy(self->state, state.x, state.twister.shape.words * sizeof *state.x);
    self->source.window = (rg_run){index, 0};
    return RANDGRID_OK;
}

static void twist_window(twister_source *self, uint32_t *draws) {
    if (self->state == self->front + (size_t)WINDOWS_PER_SLIDE * WINDOW_DRAWS)
        self->state =
            memcpy(self->front, self->state, self->twister.shape.words * sizeof(uint32_t));
    self->source.kernels->twist(&self->twister, self->state, WINDOW_DRAWS, draws);
    self->state += WINDOW_DRAWS;
}

static size_t pass(rg_source *source, size_t count, uint32_t *uniforms) {
    twister_source *self = (twister_source *)source;
    const size_t values = WINDOW_DRAWS / self->grid.draws_per_value;
    const uint64_t next = rg_run_end(source->window);
    if (rg_min_u64(count, self->sequence_end - next) < values)
        return 0;
    twist_window(self, uniforms);
    if (self->grid.draws_per_value == 2)
        source->kernels->pair_up(uniforms, values);
    source->window = (rg_run){next + values, 0};
    return values;
}

static randgrid_status move(rg_source *source, uint64_t index) {
    twister_source *self = (twister_source *)source;
    const size_t values = WINDOW_DRAWS / self->grid.draws_per_value;
    const uint64_t next = rg_run_end(source->window);
    if (index < next || index >= self->sequence_end || index - next > FURTHEST_STEPPED)
        RG_TRY(seek(self, index));
    while (index >= rg_run_end(source->window)) {
        twist_window(self, self->draws);
        const uint64_t first = rg_run_end(source->window);
        source->window = (rg_run){first, rg_min_u64(values, self->sequence_end - first)};
    }
    if (self->grid.draws_per_value == 2)
        source->kernels->pair_up(self->draws, values);
    return RANDGRID_OK;
}

static rg_source *open_source(const rg_plan *plan, const rg_kernels *kernels) {
    twister_source *self = rg_source_memory(sizeof *self);
    if (!self)
        return NULL;
    self->source =
        (rg_source){.kernels = kernels, .uniforms = self->draws, .move = move, .pass = pass};
    self->grid = plan->grid.twister;
    return &self->source;
}

const rg_cpu_family rg_twister_cpu = {.open = open_source};
