#include "job/survey.h"

#include <math.h>
#include <stdlib.h>

#include "job/repeats.h"
#include "recipe/shape.h"

// A tile is read with the values after it, as far as a neighbour in the next row.
enum { AHEAD = RG_MAX_NT };

typedef struct {
    const rg_store *store;
    const rg_layout *layout;
    const rg_yardstick *yardstick;
    rg_survey *survey;
    rg_repeats repeats;
    char *stored;
    double *values, *scores, *far_scores;
} surveyor;

int rg_directions_of(const randgrid_recipe *recipe, rg_direction directions[RG_DIRECTIONS]) {
    const rg_axes axes = rg_recipe_axes(recipe);
    for (int axis = 0; axis < axes.count; axis++) {
        const uint64_t step = rg_axis_step(&axes, axis);
        directions[axis] = (rg_direction){step, step * axes.lengths[axis]};
    }
    if (rg_shape_axes(recipe) > 0)
        return axes.count;
    // With one thread in a block, its neighbour is the next block's.
    if (recipe->nt > 1)
        directions[0] = directions[2];
    return 2;
}

static randgrid_status read_scores(const surveyor *self, rg_run *range, double *scores) {
    *range = rg_overlap(*range, (rg_run){0, rg_value_count(self->layout)});
    RG_TRY(rg_store_read_values(self->store, *range, self->stored));
    rg_type_of(rg_store_recipe(self->store))->widen(self->stored, range->count, self->values);
    const rg_yardstick *yardstick = self->yardstick;
    for (size_t k = 0; k < range->count; k++)
        scores[k] = yardstick->is_by_quantiles
                        ? yardstick->ranks[rg_bin_of(yardstick, self->values[k])]
                        : (self->values[k] - yardstick->centre) / yardstick->spread;
    return RANDGRID_OK;
}

static bool is_possible(const rg_theory *theory, double x) {
    if (theory->is_discrete)
        return x >= theory->lowest && x <= theory->highest;
    return (x > theory->lowest && x < theory->highest) ||
           (theory->reaches_lowest && x == theory->lowest);
}

static void take_values(const surveyor *self, size_t count) {
    rg_survey *survey = self->survey;
    const rg_yardstick *yardstick = self->yardstick;
    const rg_theory theory = yardstick->theory;
    const double bins_per_score = RG_BINS / (theory.last_score - theory.first_score);
    double powers[4] = {0};
    double lowest = survey->lowest;
    double highest = survey->highest;
    for (size_t k = 0; k < count; k++) {
        const double x = self->values[k];
        const double z = (x - yardstick->centre) / yardstick->spread;
        const double place = (z - theory.first_score) * bins_per_score;
        const double capped = place < RG_BINS - 1 ? place : RG_BINS - 1;
        survey->counts.bins[yardstick->is_by_quantiles ? rg_bin_of(yardstick, x)
                            : capped > 0               ? (int)capped
                                                       : 0]++;
        survey->counts.impossible += !is_possible(&theory, x);
        lowest = x < lowest ? x : lowest;
        highest = x > highest ? x : highest;
        powers[0] += z;
        powers[1] += z * z;
        powers[2] += z * z * z;
        powers[3] += z * z * (z * z);
    }
    for (int k = 0; k < 4; k++)
        survey->sums.powers[k] += powers[k];
    survey->lowest = lowest;
    survey->highest = highest;
}

// A run that starts in the tile is followed into the values after it.
static void take_equal_runs(const surveyor *self, size_t count, size_t available) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < available && self->values[end] == self->values[first])
            end++;
        self->survey->longest_equal_run = rg_larger(self->survey->longest_equal_run, end - first);
    }
}

static void take_pairs(const surveyor *self, int number, rg_direction direction, rg_run tile,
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
    self->survey->sums.products[number] += sum;
    self->survey->counts.pairs[number] += pairs;
}

static randgrid_status take_correlations(const surveyor *self, rg_run tile) {
    rg_direction directions[RG_DIRECTIONS] = {{0}};
    const int count = rg_directions_of(rg_store_recipe(self->store), directions);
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

static randgrid_status take_tile(surveyor *self, uint64_t number) {
    const rg_run tile = rg_values_of_tile(self->layout, number);
    rg_run read = {tile.first, tile.count + AHEAD};
    RG_TRY(read_scores(self, &read, self->scores));
    if (!self->store->embedded.name) {
        uint64_t checksum;
        RG_TRY(rg_store_read_checksums(self->store, (rg_run){number, 1}, &checksum));
        self->survey->counts.bad_checksums +=
            checksum != rg_checksum(self->stored, tile.count * self->layout->value_bytes);
    }
    take_values(self, tile.count);
    take_equal_runs(self, tile.count, read.count);
    rg_repeats_take(&self->repeats, tile, self->stored, read.count);
    return take_correlations(self, tile);
}

static void combine(const rg_team *team, rg_survey *survey) {
    rg_team_combine(team, MPI_SUM, (double *)&survey->sums, sizeof survey->sums / sizeof(double));
    rg_team_sum(team, (uint64_t *)&survey->counts, sizeof survey->counts / sizeof(uint64_t));
    rg_team_combine(team, MPI_MIN, &survey->lowest, 1);
    rg_team_combine(team, MPI_MAX, &survey->highest, 1);
    survey->longest_equal_run = rg_team_largest(team, survey->longest_equal_run);
}

randgrid_status rg_survey_take(const rg_job *job, const rg_store *store,
                               const rg_yardstick *yardstick, rg_survey *survey) {
    const rg_team *team = job->team;
    const size_t most = RG_TILE_VALUES + AHEAD;
    *survey = (rg_survey){.lowest = INFINITY, .highest = -INFINITY};
    surveyor self = {.store = store,
                     .layout = &store->header.layout,
                     .yardstick = yardstick,
                     .survey = survey,
                     .stored = malloc(most * store->header.layout.value_bytes),
                     .values = calloc(most, sizeof(double)),
                     .scores = calloc(most, sizeof(double)),
                     .far_scores = calloc(most, sizeof(double))};
    const bool ready = rg_repeats_open(&self.repeats, self.layout,
                                       rg_telling_length(yardstick, RG_FINGERPRINT_BITS)) &&
                       self.stored && self.values && self.scores && self.far_scores;
    randgrid_status status = ready ? RANDGRID_OK : RG_NO_MEMORY();
    const rg_run mine = rg_team_part(team, rg_tile_count(self.layout));
    rg_meter meter = rg_meter_begin(job, 0, (double)rg_dataset_bytes(self.layout));
    for (uint64_t tile = mine.first; status == RANDGRID_OK && tile < rg_run_end(mine); tile++) {
        status = take_tile(&self, tile);
        rg_meter_add_own(&meter, rg_tile_bytes(self.layout));
    }
    rg_meter_end(&meter);
    status = rg_team_agree(team, status);
    if (status == RANDGRID_OK) {
        combine(team, survey);
        survey->repeats = rg_repeats_count(&self.repeats, team, survey->first_repeat);
    }
    rg_repeats_close(&self.repeats);
    free(self.stored);
    free(self.values);
    free(self.scores);
    free(self.far_scores);
    return status;
}
