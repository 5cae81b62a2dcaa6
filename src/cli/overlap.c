// The command `overlap`, which says which datasets use some of the same draws.
#include <inttypes.h>
#include <stdlib.h>

#include "base/strings.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/reports.h"
#include "job/inspect.h"
#include "recipe/streams.h"

typedef struct {
    rg_dataset_ref ref;
    randgrid_recipe recipe;
} entry;

typedef struct {
    const rg_options *options;
    rg_json json;
    uint64_t overlapping, unknown;
    const char *advice;
} report;

static double share_of(const entry *dataset, rg_common_draws common) {
    return (double)common.draws / (double)rg_draw_count(&dataset->recipe);
}

static void put_json(rg_json *json, const entry *pair[2], rg_common_draws common) {
    rg_json_object(json, NULL);
    rg_json_flag(json, "known", common.is_known);
    if (common.is_known)
        rg_json_whole(json, "common_draws", common.draws);
    rg_json_list(json, "datasets");
    for (int k = 0; k < 2; k++) {
        rg_json_object(json, NULL);
        rg_json_dataset_ref(json, pair[k]->ref);
        rg_json_whole(json, "draws", rg_draw_count(&pair[k]->recipe));
        if (common.is_known)
            rg_json_real(json, "share", share_of(pair[k], common));
        rg_json_end(json);
    }
    rg_json_end(json);
    rg_json_end(json);
}

// Returns the share as a percentage that is rounded to 100 only if every draw is shared.
static double percentage(const entry *dataset, rg_common_draws common) {
    const double exact = 100 * share_of(dataset, common);
    return common.draws < rg_draw_count(&dataset->recipe) && exact > 99.999 ? 99.999 : exact;
}

static void put_text(const entry *pair[2], rg_common_draws common) {
    rg_put_visibly(rg_title_of(pair[0]->ref).text, stdout);
    fputs(" and ", stdout);
    rg_put_visibly(rg_title_of(pair[1]->ref).text, stdout);
    if (common.is_known)
        printf(" have %" PRIu64 " draw%s in common: %.5g%% of the first, %.5g%% of the second\n",
               common.draws, rg_plural(common.draws), percentage(pair[0], common),
               percentage(pair[1], common));
    else
        puts(": cannot tell, since they start from different base states (--state)");
}

static void compare(report *self, const entry *pair[2]) {
    const rg_common_draws common = rg_draws_in_common(&pair[0]->recipe, &pair[1]->recipe);
    if (common.is_known && common.draws == 0)
        return;
    ++*(common.is_known ? &self->overlapping : &self->unknown);
    if (common.is_known)
        self->advice = rg_another_input(&pair[0]->recipe);
    if (self->options->json)
        put_json(&self->json, pair, common);
    else
        put_text(pair, common);
}

static randgrid_status compare_all(const rg_options *options, const entry *entries, size_t count) {
    report self = {.options = options};
    if (options->json) {
        rg_json_object(&self.json, NULL);
        rg_json_list(&self.json, "pairs");
    }
    for (const entry *first = entries; first < entries + count; first++)
        for (const entry *second = first + 1; second < entries + count; second++)
            compare(&self, (const entry *[]){first, second});
    if (options->json) {
        rg_json_end(&self.json);
        rg_json_whole(&self.json, "datasets", count);
        rg_json_whole(&self.json, "overlapping_pairs", self.overlapping);
        rg_json_whole(&self.json, "unknown_pairs", self.unknown);
        rg_json_end(&self.json);
    } else if (!self.overlapping && !self.unknown && !options->quiet) {
        printf("No two of the %zu datasets have a draw in common.\n", count);
    }
    if (self.overlapping == 0)
        return RANDGRID_OK;
    return RG_FAILURE("%" PRIu64 " pair%s of datasets %s not independent: each input takes %s, and "
                      "each repetition its own --replicate K",
                      self.overlapping, rg_plural(self.overlapping),
                      self.overlapping == 1 ? "is" : "are", self.advice);
}

static randgrid_status read_all(const rg_options *options, const rg_dataset_list *files,
                                entry *entries) {
    for (size_t k = 0; k < options->file_count; k++)
        RG_EACH_NAME (name, files[k].names) {
            const rg_dataset_ref ref = rg_listed_dataset(&files[k], options->files[k], name);
            rg_inspection found;
            RG_TRY(rg_job_inspect(ref, &found));
            *entries++ = (entry){ref, found.header.about.recipe};
        }
    return RANDGRID_OK;
}

static randgrid_status list_and_compare(const rg_request *request, rg_dataset_list *files) {
    const rg_options *options = &request->options;
    size_t count = 0;
    for (size_t k = 0; k < options->file_count; k++) {
        RG_TRY(rg_job_list(&request->job, options->files[k], options->common.dataset, &files[k]));
        count += files[k].names.count;
    }
    if (count < 2)
        return RG_REFUSAL("overlap needs at least two datasets to compare");
    entry *entries = calloc(count, sizeof *entries);
    randgrid_status status = entries ? read_all(options, files, entries) : RG_NO_MEMORY();
    if (status == RANDGRID_OK)
        status = compare_all(options, entries, count);
    free(entries);
    return status;
}

randgrid_status rg_overlap_command(const rg_request *request) {
    rg_dataset_list *files = calloc(request->options.file_count, sizeof *files);
    if (!files)
        return RG_NO_MEMORY();
    const randgrid_status status = list_and_compare(request, files);
    for (size_t k = 0; k < request->options.file_count; k++)
        rg_dataset_list_free(&files[k]);
    free(files);
    return status;
}
