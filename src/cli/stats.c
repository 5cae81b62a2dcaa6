// The command `stats`, which compares a dataset's values with theory.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/reports.h"
#include "job/inspect.h"
#include "recipe/shape.h"
#include "stats/stats.h"

enum { ROWS = 16, BAR_WIDTH = 48 };

typedef struct {
    const char *label, *key;
    const rg_estimate *estimate;
} table_row;

enum { MOMENTS = 4, ESTIMATES = 6 };

static table_row row_of(const rg_stats_tests *tests, int row) {
    const table_row rows[ESTIMATES] = {
        {"mean", "mean", &tests->mean},
        {"stddev", "stddev", &tests->stddev},
        {"skewness", "skewness", &tests->skewness},
        {"excess kurtosis", "excess_kurtosis", &tests->kurtosis},
        {"corr. along paths", "path_correlation", &tests->correlations[tests->direction_count - 1]},
        {"corr. of threads", "thread_correlation", &tests->correlations[0]}};
    return rows[row];
}

static void json_estimate(rg_json *json, const rg_estimate *estimate) {
    rg_json_real(json, "value", estimate->value);
    rg_json_real(json, "expected", estimate->expected);
    rg_json_real(json, "p", estimate->p);
}

static void json_axis_correlations(rg_json *json, const rg_stats_result *self) {
    rg_json_list(json, "axis_correlations");
    for (int axis = 0; axis < self->tests.direction_count; axis++) {
        rg_json_object(json, NULL);
        rg_json_text(json, "axis", rg_axis_name(&self->recipe, axis));
        json_estimate(json, &self->tests.correlations[axis]);
        rg_json_end(json);
    }
    rg_json_end(json);
}

// A dataset with a shape has a row for each axis's correlation, which replaces the last two rows of
// the table.
static int rows_of(const rg_stats_result *self) {
    return rg_shape_axes(&self->recipe) > 0 ? MOMENTS : ESTIMATES;
}

static void report_json(rg_json *json, rg_dataset_ref ref, const rg_stats_result *self) {
    const rg_layout layout = rg_layout_of(&self->recipe);
    const rg_stats_tests *tests = &self->tests;
    rg_json_object(json, NULL);
    rg_json_dataset_ref(json, ref);
    rg_json_flag(json, "ok", tests->flag_count == 0);
    rg_json_list(json, "flags");
    for (size_t k = 0; k < tests->flag_count; k++)
        rg_json_text(json, NULL, tests->flags[k]);
    rg_json_end(json);
    rg_json_whole(json, "count", rg_value_count(&layout));
    rg_json_real(json, "min", self->sample.lowest);
    rg_json_real(json, "max", self->sample.highest);
    for (int k = 0; k < rows_of(self); k++) {
        const table_row row = row_of(tests, k);
        rg_json_object(json, row.key);
        json_estimate(json, row.estimate);
        rg_json_end(json);
    }
    if (rows_of(self) == MOMENTS)
        json_axis_correlations(json, self);
    rg_json_object(json, "fit");
    rg_json_real(json, "chi_square", tests->fit.value);
    rg_json_real(json, "degrees_of_freedom", tests->fit.expected);
    rg_json_real(json, "p", tests->fit.p);
    rg_json_end(json);
    rg_json_list(json, "histogram");
    for (int bin = 0; bin < self->expected_stats.bins; bin++) {
        rg_json_object(json, NULL);
        rg_json_real(json, "from", self->expected_stats.starts[bin]);
        rg_json_whole(json, "count", self->sample.counts.bins[bin]);
        rg_json_real(json, "expected", tests->expected_bins[bin]);
        rg_json_end(json);
    }
    rg_json_end(json);
    rg_json_end(json);
}

static void draw_histogram(const rg_stats_result *self) {
    double observed[ROWS] = {0};
    double expected[ROWS] = {0};
    double tallest = 0;
    const int bins = self->expected_stats.bins;
    const int bins_per_row = (bins + ROWS - 1) / ROWS;
    for (int bin = 0; bin < bins; bin++) {
        const int row = bin / bins_per_row;
        observed[row] += (double)self->sample.counts.bins[bin];
        expected[row] += self->tests.expected_bins[bin];
        tallest = fmax(tallest, fmax(observed[row], expected[row]));
    }
    printf("\n  %11s  %-*s  %s\n", "from", BAR_WIDTH + 1, "# values, | where theory ends the bar",
           "count");
    for (int row = 0; row * bins_per_row < bins; row++) {
        char bar[BAR_WIDTH + 2] = "";
        for (int k = 0; k <= BAR_WIDTH; k++)
            bar[k] = k < lround(BAR_WIDTH * observed[row] / tallest) ? '#' : ' ';
        bar[lround(BAR_WIDTH * expected[row] / tallest)] = '|';
        printf("  %11.*g  %s  %.0f\n", self->expected_stats.theory.is_discrete ? 11 : 5,
               self->expected_stats.starts[(ptrdiff_t)row * bins_per_row], bar, observed[row]);
    }
}

static void put_number(int width, int digits, double number) {
    if (isnan(number))
        printf(" %*s", width, "-");
    else
        printf(" %*.*g", width, digits, number);
}

static void put_row(const char *label, const rg_estimate *estimate) {
    printf("  %-18s", label);
    put_number(15, 9, estimate->value);
    put_number(15, 9, estimate->expected);
    put_number(9, 3, estimate->p);
    putchar('\n');
}

static void report_text(rg_dataset_ref ref, const rg_stats_result *self) {
    const rg_stats_tests *tests = &self->tests;
    rg_report_title(rg_title_of(ref).text, "%s", "");
    rg_report_size(&self->recipe);
    printf("\n  %-18s %15s %15s %9s\n", "", "found", "theory", "p");
    put_row("min", &(rg_estimate){self->sample.lowest, self->expected_stats.theory.lowest, NAN});
    put_row("max", &(rg_estimate){self->sample.highest, self->expected_stats.theory.highest, NAN});
    for (int k = 0; k < rows_of(self); k++)
        put_row(row_of(tests, k).label, row_of(tests, k).estimate);
    for (int axis = 0; axis < rg_shape_axes(&self->recipe); axis++) {
        char label[2 * RANDGRID_NAME_BYTES];
        snprintf(label, sizeof label, "corr. along %s", rg_axis_name(&self->recipe, axis));
        put_row(label, &tests->correlations[axis]);
    }
    put_row("fit (chi-square)", &tests->fit);
    draw_histogram(self);
    putchar('\n');
    if (self->expected_stats.theory.is_coarse)
        puts("The type is too coarse at these parameters for p-values to mean anything.");
    if (self->expected_stats.is_quasi)
        puts("Sobol points are meant to be more even than chance, and to avoid their "
             "neighbours.");
    for (size_t k = 0; k < tests->flag_count; k++)
        printf("SUSPECT: %s\n", tests->flags[k]);
    if (tests->flag_count == 0)
        puts("Nothing looks wrong.");
}

static randgrid_status examine(const rg_request *request, rg_dataset_ref ref, rg_json *json) {
    rg_stats_result result;
    const randgrid_status status = rg_job_stats(&request->job, ref, &result);
    if (result.examined && request->options.json)
        report_json(json, ref, &result);
    else if (result.examined)
        report_text(ref, &result);
    return status;
}

randgrid_status rg_stats(const rg_request *request) {
    const char *file = request->options.file;
    RG_DATASET_LIST(list);
    RG_TRY(rg_list_requested(request, true, &list));
    if (list.study.count > 0)
        return rg_each_dataset(request, &list, examine, NULL);
    RG_TRY(rg_choose_dataset(file, &list));
    return examine(request, rg_listed_dataset(&list, file, list.names.text), &(rg_json){0});
}
