#include "cli/each_dataset.h"

#include <stdio.h>

#include "cli/messages.h"
#include "job/inspect.h"

rg_title rg_title_of(rg_dataset_ref ref) {
    rg_title title;
    snprintf(title.text, sizeof title.text, "%s%s%s", ref.path, rg_is_main_dataset(ref) ? "" : ":",
             rg_is_main_dataset(ref) ? "" : ref.name);
    return title;
}

void rg_json_dataset_ref(rg_json *json, rg_dataset_ref ref) {
    rg_json_text(json, "file", ref.path);
    rg_json_text(json, "dataset", ref.name);
}

static randgrid_status run_on_all(const rg_request *request, const rg_dataset_list *list,
                                  rg_dataset_command *command, rg_json *json) {
    const char *file = request->options.file;
    size_t failed = 0;
    RG_EACH_NAME (name, list->names) {
        const randgrid_status status = command(request, rg_listed_dataset(list, file, name), json);
        if (list->names.count == 1)
            return status;
        failed += status != RANDGRID_OK;
        if (status != RANDGRID_OK && rg_speaks(request))
            rg_say(rg_error_message());
    }
    return failed ? RG_FAILURE("%zu of the %zu datasets in '%s' failed", failed, list->names.count,
                               file)
                  : RANDGRID_OK;
}

randgrid_status rg_each_dataset(const rg_request *request, rg_dataset_command *command) {
    const rg_options *options = &request->options;
    RG_DATASET_LIST(list);
    RG_TRY(rg_job_list(&request->job, options->file, options->dataset, &list));
    const bool is_list =
        options->json && rg_speaks(request) && !options->dataset &&
        (list.names.count > 1 ||
         !rg_is_main_dataset(rg_listed_dataset(&list, options->file, list.names.text)));
    rg_json json = {0};
    if (is_list) {
        rg_json_object(&json, NULL);
        rg_json_text(&json, "file", options->file);
        rg_json_list(&json, "datasets");
    }
    const randgrid_status status = run_on_all(request, &list, command, &json);
    if (is_list) {
        rg_json_end(&json);
        rg_json_flag(&json, "ok", status == RANDGRID_OK);
        rg_json_end(&json);
    }
    return status;
}
