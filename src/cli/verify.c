// The command `verify`.
#include <inttypes.h>
#include <stdio.h>

#include "base/strings.h"
#include "cli/commands.h"
#include "cli/reports.h"
#include "job/verify.h"
#include "recipe/shape.h"

enum { MAX_PRINTED = 50 };

static void report_json(rg_json *json, const rg_options *options, rg_dataset_ref ref,
                        const rg_verify_result *self, bool sound) {
    const rg_layout layout = rg_layout_of(&self->recipe);
    rg_json_object(json, NULL);
    rg_json_dataset_ref(json, ref);
    rg_json_flag(json, "ok", sound);
    rg_json_flag(json, "quick", options->quick);
    rg_json_flag(json, "repaired", self->repaired);
    rg_json_text(json, "digest", self->digest.hex);
    rg_json_flag(json, "digest_ok", self->digest_agrees);
    rg_json_flag(json, "recipe_ok", !self->recipe_in_doubt);
    rg_json_whole(json, "tiles", rg_tile_count(&layout));
    rg_json_whole(json, "bad_tile_count", self->bad_count);
    rg_json_list(json, "bad_tiles");
    for (size_t k = 0; k < self->named_count; k++) {
        const rg_run blocks =
            rg_blocks_of_values(&layout, rg_values_of_tile(&layout, self->named[k]));
        rg_json_object(json, NULL);
        rg_json_whole(json, "tile", self->named[k]);
        rg_json_whole(json, "first_block", blocks.first);
        rg_json_whole(json, "last_block", rg_run_end(blocks) - 1);
        if (rg_shape_axes(&self->recipe) > 0) {
            const rg_run indices =
                rg_first_axis_of_tiles(&self->recipe, (rg_run){self->named[k], 1});
            rg_json_text(json, "axis", rg_axis_name(&self->recipe, 0));
            rg_json_whole(json, "first_index", indices.first);
            rg_json_whole(json, "last_index", rg_run_end(indices) - 1);
        }
        rg_json_end(json);
    }
    rg_json_end(json);
    rg_json_end(json);
}

static void report_text(const rg_options *options, rg_dataset_ref ref, const rg_verify_result *self,
                        bool sound) {
    for (size_t k = 0; k < rg_min_u64(self->named_count, MAX_PRINTED); k++)
        printf("%s: %s\n", self->repaired ? "repaired" : "bad",
               rg_describe_tiles(&self->recipe, (rg_run){self->named[k], 1}).text);
    if (self->bad_count > MAX_PRINTED)
        printf("and %" PRIu64 " more\n", self->bad_count - MAX_PRINTED);
    if (!sound || options->quiet)
        return;
    rg_report_title(rg_title_of(ref).text, " is %s: every %s",
                    self->repaired ? "repaired" : "sound",
                    !options->quick        ? "value matches its recipe"
                    : ref.has_tile_records ? "tile matches its checksum"
                                           : "value agrees with its digest");
    rg_report_size(&self->recipe);
    rg_report_line("digest", "%s", self->digest.hex);
}

static randgrid_status check(const rg_request *request, rg_dataset_ref ref, rg_json *json) {
    const rg_options *options = &request->options;
    const rg_verify_settings settings = {options->quick, options->repair, options->force};
    rg_verify_result result;
    const randgrid_status status = rg_job_verify(&request->job, ref, settings, &result);
    if (!result.examined || !rg_speaks(request))
        return status;
    if (options->json)
        report_json(json, options, ref, &result, status == RANDGRID_OK);
    else
        report_text(options, ref, &result, status == RANDGRID_OK);
    return status;
}

static randgrid_status check_study(const rg_request *request, const rg_dataset_list *list,
                                   rg_json *json) {
    const rg_options *options = &request->options;
    rg_digest digest = {""};
    const randgrid_status status =
        rg_job_verify_study(&request->job, options->file, list, options->repair, &digest);
    if (json) {
        rg_json_text(json, "digest", status == RANDGRID_OK ? digest.hex : list->study.digest.hex);
        rg_json_flag(json, "digest_ok", status == RANDGRID_OK);
    } else if (status == RANDGRID_OK && rg_speaks(request) && !options->quiet) {
        rg_report_title(options->file, " is %s: its digest is that of its %zu variable%s",
                        strcmp(digest.hex, list->study.digest.hex) ? "repaired" : "sound",
                        list->study.count, rg_plural(list->study.count));
        rg_report_line("digest", "%s", digest.hex);
    }
    return status;
}

randgrid_status rg_verify(const rg_request *request) {
    RG_DATASET_LIST(list);
    RG_TRY(rg_list_requested(request, true, &list));
    return rg_each_dataset(request, &list, check, check_study);
}
