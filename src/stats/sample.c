#include "stats/sample.h"

#include <math.h>
#include <stdlib.h>

#include "job/tile_loop.h"
#include "recipe/shape.h"
#include "stats/repeats.h"

// Each tile is read together with this many of the values after it, which reaches a value's
// neighbour in the next row.
enum { AHEAD = RG_MAX_NT };

typedef struct {
    const rg_dataset *dataset;
    const rg_layout *layout;
    const rg_expected_stats *expected_stats;
    rg_sample_stats *sample;
    rg_repeats repeats;
    char *stored;
    double *values, *scores, *far_scores;
} sampler;

int rg_directions_of(const randgrid_recipe *recipe, rg_direction directions[RG_DIRECTIONS]) {
    const rg_axes axes = rg_recipe_axes(recipe);
    for (int axis = 0; axis < axes.count; axis++) {
        const uint64_t step = rg_axis_step(&axes, axis);
        directions[axis] = (rg_direction){step, step * axes.lengths[axis]};
    }
    if (rg_shape_axes(recipe) > 0)
        return axes.count;
    // With nt = 1, the neighbouring thread is in the next block. Otherwise it is on the last axis.
    if (recipe->nt > 1)
        directions[0] = directions[2];
    return 2;
}

static randgrid_status read_scores(const sampler *self, rg_run *range, double *scores) {
    *range = rg_overlap(*range, (rg_run){0, rg_value_count(self->layout)});
    RG_TRY(rg_dataset_read_values(self->dataset, *range, self->stored));
    rg_type_of(rg_dataset_recipe(self->dataset))->widen(self->stored, range->count, self->values);
    const rg_expected_stats *expected_stats = self->expected_stats;
    for (size_t k = 0; k < range->count; k++)
        scores[k] = expected_stats->is_by_quantiles
                        ? expected_stats->ranks[rg_bin_of(expected_stats, self->values[k])]
                        : (self->values[k] - expected_stats->centre) / expected_stats->spread;
    return RANDGRID_OK;
}

static bool is_possible(const rg_theory *theory, double x) {
    if (theory->is_discrete)
        return x >= theory->lowest && x <= theory->highest;
    return (x > theory->lowest && x < theory->highest) ||
           (theory->reaches_lowest && x == theory->lowest);
}

static void take_values(const sampler *self, size_t count) {
    rg_sample_stats *sample = self->sample;
    const rg_expected_stats *expected_stats = self->expected_stats;
    const rg_theory theory = expected_stats->theory;
    const double bins_per_score = RG_BINS / (theory.last_score - theory.first_score);
    double powers[4] = {0};
    double lowest = sample->lowest;
    double highest = sample->highest;
    for (size_t k = 0; k < count; k++) {
        const double x = self->values[k];
        const double z = (x - expected_stats->centre) / expected_stats->spread;
        const double place = (z - theory.first_score) * bins_per_score;
        const double capped = place < RG_BINS - 1 ? place : RG_BINS - 1;
        sample->counts.bins[expected_stats->is_by_quantiles ? rg_bin_of(expected_stats, x)
                            : capped > 0                    ? (int)capped
                                                            : 0]++;
        sample->counts.impossible += !is_possible(&theory, x);
        lowest = x < lowest ? x : lowest;
        highest = x > highest ? x : highest;
        powers[0] += z;
        powers[1] += z * z;
        powers[2] += z * z * z;
        powers[3] += z * z * (z * z);
    }
    for (int k = 0; k < 4; k++)
        sample->sums.powers[k] += powers[k];
    sample->lowest = lowest;
    sample->highest = highest;
}

// Finds the longest run of equal values. A run that starts in the tile is followed past the tile's
// end.
static void take_equal_runs(const sampler *self, size_t count, size_t available) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < available && self->values[end] == self->values[first])
            end++;
        self->sample->longest_equal_run = rg_max_u64(self->sample->longest_equal_run, end - first);
    }
}

static void take_pairs(const sampler *self, int number, rg_direction direction, rg_run tile,
                       const double *partners) {
    const uint64_t lag = direction.lag;
    const uint64_t period = direction.period;
    double sum = 0;
    uint64_t pairs = 0;
    uint64_t within = tile.first % period;
    for (size_t k = 0; k < tile.count; k++) {
        if (within + lag < period) {
            sum += self->scores[k] * partners[k];
            pairs++;
        }
        within = within + 1 == period ? 0 : within + 1;
    }
    self->sample->sums.products[number] += sum;
    self->sample->counts.pairs[number] += pairs;
}

static randgrid_status take_correlations(const sampler *self, rg_run tile) {
    rg_direction directions[RG_DIRECTIONS] = {{0}};
    const int count = rg_directions_of(rg_dataset_recipe(self->dataset), directions);
    for (int number = 0; number < count; number++) {
        const rg_direction direction = directions[number];
        rg_run far = {tile.first + direction.lag, tile.count};
        if (direction.lag == direction.period)
            continue;
        if (direction.lag > AHEAD)
            RG_TRY(read_scores(self, &far, self->far_scores));
        take_pairs(self, number, direction, tile,
                   direction.lag > AHEAD ? self->far_scores : self->scores + direction.lag);
    }
    return RANDGRID_OK;
}

// Neighbours reach past the end of a tile, so the values are read here and not by the loop.
static randgrid_status take_tile(void *context, const rg_tile *next) {
    sampler *self = context;
    const uint64_t number = next->number;
    const rg_run tile = next->range;
    rg_run read = {tile.first, tile.count + AHEAD};
    RG_TRY(read_scores(self, &read, self->scores));
    if (self->dataset->ref.has_tile_records) {
        uint64_t checksum;
        RG_TRY(rg_dataset_read_checksums(self->dataset, (rg_run){number, 1}, &checksum));
        self->sample->counts.bad_checksums +=
            checksum != rg_checksum(self->stored, tile.count * self->layout->value_bytes);
    }
    take_values(self, tile.count);
    take_equal_runs(self, tile.count, read.count);
    rg_repeats_take(&self->repeats, tile, self->stored, read.count);
    return take_correlations(self, tile);
}

static void combine(const rg_team *team, rg_sample_stats *sample) {
    rg_team_combine(team, MPI_SUM, (double *)&sample->sums, sizeof sample->sums / sizeof(double));
    rg_team_sum(team, (uint64_t *)&sample->counts, sizeof sample->counts / sizeof(uint64_t));
    rg_team_combine(team, MPI_MIN, &sample->lowest, 1);
    rg_team_combine(team, MPI_MAX, &sample->highest, 1);
    sample->longest_equal_run = rg_team_largest(team, sample->longest_equal_run);
}

randgrid_status rg_sample_stats_compute(const rg_job *job, const rg_dataset *dataset,
                                        const rg_expected_stats *expected_stats,
                                        rg_sample_stats *sample) {
    const rg_team *team = job->team;
    const size_t most = RG_TILE_VALUES + AHEAD;
    *sample = (rg_sample_stats){.lowest = INFINITY, .highest = -INFINITY};
    sampler self = {.dataset = dataset,
                    .layout = &dataset->header.layout,
                    .expected_stats = expected_stats,
                    .sample = sample,
                    .stored = malloc(most * dataset->header.layout.value_bytes),
                    .values = calloc(most, sizeof(double)),
                    .scores = calloc(most, sizeof(double)),
                    .far_scores = calloc(most, sizeof(double))};
    const bool ready =
        rg_repeats_open(&self.repeats, self.layout,
                        rg_values_for_entropy(expected_stats, RG_FINGERPRINT_BITS)) &&
        self.stored && self.values && self.scores && self.far_scores;
    randgrid_status status = ready ? RANDGRID_OK : RG_NO_MEMORY();
    rg_run mine = rg_team_part(team, rg_tile_count(self.layout));
    rg_progress progress = rg_progress_begin(job, 0, (double)rg_dataset_bytes(self.layout));
    const rg_run_list tiles = rg_run_list_of(&mine);
    const rg_tile_loop loop = {
        .layout = self.layout, .use = take_tile, .context = &self, .progress = &progress};
    if (status == RANDGRID_OK)
        status = rg_for_each_tile(&loop, &tiles);
    rg_progress_end(&progress);
    status = rg_team_agree(team, status);
    if (status == RANDGRID_OK) {
        combine(team, sample);
        sample->repeats = rg_repeats_count(&self.repeats, team, sample->first_repeat);
    }
    rg_repeats_close(&self.repeats);
    free(self.stored);
    free(self.values);
    free(self.scores);
    free(self.far_scores);
    return status;
}
