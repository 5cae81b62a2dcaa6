#include "job/inspect.h"

#include "io/file/store.h"
#include "mpi/datasets.h"

randgrid_status rg_job_find_header(const char *given, rg_inspection *found) {
    RG_TRY(rg_path_with_suffix(given, "", &found->path));
    const rg_file_state state = rg_header_probe(given, &found->header);
    if (state != RG_FILE_ABSENT)
        return state == RG_FILE_VALID ? RANDGRID_OK : RG_FAILED;
    if (rg_path_with_suffix(given, ".partial", &found->path) == RANDGRID_OK) {
        const rg_file_state partial = rg_header_probe(found->path.text, &found->header);
        if (partial != RG_FILE_ABSENT)
            return partial == RG_FILE_VALID ? RANDGRID_OK : RG_FAILED;
    }
    RG_TRY(rg_path_with_suffix(given, "", &found->path));
    return rg_header_read(given, &found->header);
}

randgrid_status rg_job_inspect(const char *path, rg_inspection *found) {
    RG_TRY(rg_job_find_header(path, found));
    rg_store store = {.header = found->header};
    const uint64_t tiles = rg_tile_count(&found->header.layout);
    uint64_t missing;
    RG_TRY(rg_file_open(&store.file, found->path.text, false));
    const randgrid_status status = rg_store_count_missing(&store, (rg_run){0, tiles}, &missing);
    rg_store_close(&store);
    found->tiles_done = tiles - missing;
    found->complete = found->header.about.complete && missing == 0;
    return status;
}

static randgrid_status read_dataset(const char *path, rg_dataset *dataset) {
    rg_header header;
    const rg_file_state state = rg_header_probe(path, &header);
    if (state != RG_FILE_VALID)
        return state == RG_FILE_INACCESSIBLE ? RG_FAILED : RANDGRID_BAD_ARGUMENT;
    *dataset = header.about.dataset;
    return RANDGRID_OK;
}

randgrid_status rg_job_read_dataset(const rg_job *job, const char *path, rg_dataset *dataset) {
    const randgrid_status status = rg_job_leads(job) ? read_dataset(path, dataset) : RANDGRID_OK;
    if (!job->team)
        return status;
    RG_TRY(rg_team_broadcast(job->team, status, NULL, 0));
    return rg_team_broadcast_dataset(job->team, dataset);
}
