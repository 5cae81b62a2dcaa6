#include "job/inspect.h"

#include "io/file/store.h"
#include "job/contents.h"
#include "mpi/recipes.h"

static randgrid_status read_embedded(const char *path, const char *name, rg_header *header) {
    RG_HANDLE file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (file < 0)
        return rg_hdf5_failure("open", path);
    hid_t values;
    const randgrid_status status = rg_catalogue_open(file, name, &values, &header->about);
    header->values_at = H5Dget_offset(values);
    rg_hdf5_release(&values);
    if (status != RANDGRID_OK)
        return RG_FAIL(status, "'%s': %s", path, rg_error_message());
    header->layout = rg_layout_of(&header->about.recipe);
    return RANDGRID_OK;
}

randgrid_status rg_job_find_header(const char *given, const char *embedded, rg_inspection *found) {
    RG_TRY(rg_path_with_suffix(given, "", &found->path));
    if (embedded)
        return read_embedded(given, embedded, &found->header);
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

randgrid_status rg_job_inspect(const char *path, const char *embedded, rg_inspection *found) {
    RG_TRY(rg_job_find_header(path, embedded, found));
    rg_store store = {.header = found->header};
    const uint64_t tiles = rg_tile_count(&found->header.layout);
    uint64_t missing = found->header.about.complete ? 0 : tiles;
    RG_TRY(rg_file_open(&store.file, found->path.text, false));
    const randgrid_status status =
        embedded ? RANDGRID_OK : rg_store_count_missing(&store, (rg_run){0, tiles}, &missing);
    rg_store_close(&store);
    found->tiles_done = tiles - missing;
    found->complete = found->header.about.complete && missing == 0;
    return status;
}

static randgrid_status read_dataset(const char *path, const char *wanted, randgrid_recipe *recipe) {
    rg_header header;
    RG_CONTENTS(contents);
    RG_TRY(rg_job_choose(&(rg_job){0}, path, wanted, &contents));
    const char *embedded = rg_embedded_name(&contents, contents.names.text);
    if (embedded)
        RG_TRY(read_embedded(path, embedded, &header));
    const rg_file_state state = embedded ? RG_FILE_VALID : rg_header_probe(path, &header);
    if (state != RG_FILE_VALID)
        return state == RG_FILE_INACCESSIBLE ? RG_FAILED : RANDGRID_BAD_ARGUMENT;
    *recipe = header.about.recipe;
    return RANDGRID_OK;
}

randgrid_status rg_job_read_recipe(const rg_job *job, const char *path, const char *wanted,
                                   randgrid_recipe *recipe) {
    const randgrid_status status =
        rg_job_leads(job) ? read_dataset(path, wanted, recipe) : RANDGRID_OK;
    if (!job->team)
        return status;
    RG_TRY(rg_team_broadcast(job->team, status, NULL, 0));
    return rg_team_broadcast_recipe(job->team, recipe);
}
