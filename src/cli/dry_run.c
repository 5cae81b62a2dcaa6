// randgrid generate --dry-run: the plan, with nothing written.
#include <inttypes.h>
#include <stdio.h>

#include "base/units.h"
#include "cli/describe.h"
#include "cli/recipe_options.h"
#include "cli/roster.h"
#include "io/file/metadata.h"

enum {
    BASE_MEMORY = 40 << 20, // MPI, HDF5 and the program itself
    MOST_SHARES_LISTED = 128,
};

typedef struct {
    const rg_request *request;
    const randgrid_recipe *recipe;
    uint64_t ranks, memory;
    rg_roster roster;
} plan;

static rg_run share_of(const plan *self, uint64_t rank) {
    return rg_tiles_of_rank(self->recipe, self->request->options.sets_from_ranks, rank,
                            self->ranks);
}

static void report_json(const plan *self) {
    rg_json json = {0};
    rg_json_object(&json, NULL);
    rg_json_text(&json, "file", self->request->options.file);
    rg_json_dataset(&json, &self->request->dataset);
    rg_json_whole(&json, "file_bytes", rg_file_bytes_needed(self->recipe));
    rg_json_whole(&json, "memory_bytes_per_rank", self->memory);
    rg_json_whole(&json, "ranks", self->ranks);
    rg_json_list(&json, "shares");
    for (uint64_t rank = 0; rank < self->ranks; rank++) {
        const rg_run tiles = share_of(self, rank);
        const rg_run values = rg_values_of_tiles(self->recipe, tiles);
        rg_json_object(&json, NULL);
        rg_json_whole(&json, "first_tile", tiles.first);
        rg_json_whole(&json, "tiles", tiles.count);
        rg_json_whole(&json, "first", values.first);
        rg_json_whole(&json, "count", values.count);
        rg_json_end(&json);
    }
    rg_json_end(&json);
    rg_json_end(&json);
}

static void report_text(const plan *self) {
    printf("%s: a plan for %" PRIu64 " rank%s; nothing is written\n", self->request->options.file,
           self->ranks, rg_plural(self->ranks));
    rg_report_size(&self->request->dataset);
    rg_report_line("disk", "%s", rg_size_words((double)rg_file_bytes_needed(self->recipe)).text);
    rg_report_line("memory", "about %s per rank, with %s", rg_size_words((double)self->memory).text,
                   self->roster.examples[0].is_gpu ? "a GPU" : "CPU threads");
    for (uint64_t rank = 0; rank < self->ranks; rank++) {
        if (self->ranks > MOST_SHARES_LISTED && rank == 4) {
            rg_report_line("...", "(--json lists every rank)");
            rank = self->ranks - 4;
        }
        const rg_run tiles = share_of(self, rank);
        const uint64_t bytes =
            rg_values_of_tiles(self->recipe, tiles).count * rg_value_bytes(self->recipe);
        char label[32];
        snprintf(label, sizeof label, "rank %" PRIu64, rank);
        rg_report_line(label, "%s (%s)", rg_describe_tiles(self->recipe, tiles).text,
                       rg_size_words((double)bytes).text);
    }
}

randgrid_status rg_dry_run(rg_request *request) {
    const rg_options *options = &request->options;
    plan self = {.request = request,
                 .recipe = &request->dataset.recipe,
                 .ranks = options->ranks ? options->ranks : (uint64_t)request->team->size};
    rg_backend backend;
    if (options->sets_from_ranks)
        RG_TRY(rg_take_sets_from_ranks(&request->dataset, self.ranks));
    RG_TRY(rg_backend_choose(request, &backend));
    rg_roster_call(request, &backend, self.recipe, &self.roster);
    const size_t workers = rg_backend_workers(&backend, self.recipe, share_of(&self, 0).count);
    self.memory = BASE_MEMORY + 2 * workers * rg_tile_bytes(self.recipe);
    if (rg_speaks(request))
        (options->json ? report_json : report_text)(&self);
    return RANDGRID_OK;
}
