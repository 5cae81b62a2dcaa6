#include "cli/each_dataset.h"

#include <stdio.h>

#include "cli/messages.h"
#include "job/contents.h"

rg_title rg_title_of(rg_subject subject) {
    rg_title title;
    snprintf(title.text, sizeof title.text, "%s%s%s", subject.file, subject.embedded ? ":" : "",
             subject.embedded ? subject.embedded : "");
    return title;
}

void rg_json_subject(rg_json *json, rg_subject subject) {
    rg_json_text(json, "file", subject.file);
    rg_json_text(json, "dataset", subject.embedded ? subject.embedded : "/values");
}

static randgrid_status run_on_all(const rg_request *request, const rg_contents *contents,
                                  rg_dataset_command *command, rg_json *json) {
    const char *file = request->options.file;
    size_t failed = 0;
    RG_EACH_NAME (name, contents->names) {
        const randgrid_status status =
            command(request, (rg_subject){file, rg_embedded_name(contents, name)}, json);
        if (contents->names.count == 1)
            return status;
        failed += status != RANDGRID_OK;
        if (status != RANDGRID_OK && rg_speaks(request))
            rg_say(rg_error_message());
    }
    return failed ? RG_FAILURE("%zu of the %zu datasets in '%s' failed", failed,
                               contents->names.count, file)
                  : RANDGRID_OK;
}

randgrid_status rg_each_dataset(const rg_request *request, rg_dataset_command *command) {
    const rg_options *options = &request->options;
    RG_CONTENTS(contents);
    RG_TRY(rg_job_list(&request->job, options->file, options->dataset, &contents));
    const bool is_list =
        options->json && rg_speaks(request) && !options->dataset &&
        (contents.names.count > 1 || rg_embedded_name(&contents, contents.names.text));
    rg_json json = {0};
    if (is_list) {
        rg_json_object(&json, NULL);
        rg_json_text(&json, "file", options->file);
        rg_json_list(&json, "datasets");
    }
    const randgrid_status status = run_on_all(request, &contents, command, &json);
    if (is_list) {
        rg_json_end(&json);
        rg_json_flag(&json, "ok", status == RANDGRID_OK);
        rg_json_end(&json);
    }
    return status;
}
