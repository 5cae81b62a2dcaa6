// The command `digest`, which prints the digest that a recipe's file would have.
#include "job/digest.h"

#include <stdio.h>

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/describe.h"

randgrid_status rg_digest_command(const rg_request *request) {
    const double started = rg_now();
    randgrid_recipe recipe = request->recipe;
    rg_digest digest;
    rg_backend_summary backends;
    if (request->options.sets_from_ranks)
        RG_TRY(rg_take_sets_from_ranks(&recipe, (uint64_t)request->job.team->size));
    RG_TRY(rg_job_digest(&request->job, &recipe, &digest, &backends));
    if (!rg_speaks(request))
        return RANDGRID_OK;
    if (!request->options.json) {
        puts(digest.hex);
        return RANDGRID_OK;
    }
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "digest", digest.hex);
    rg_json_dataset(&json, &recipe);
    rg_json_backends(&json, &backends);
    rg_json_object(&json, "seconds");
    rg_json_real(&json, "total", rg_now() - started);
    rg_json_end(&json);
    rg_json_end(&json);
    return RANDGRID_OK;
}
