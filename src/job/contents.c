#include "job/contents.h"

#include <stdlib.h>

#include "io/file/header.h"

void rg_contents_free(rg_contents *contents) {
    free(contents->names.text);
    *contents = (rg_contents){0};
}

static randgrid_status keep_only(rg_contents *contents, const char *name) {
    rg_names one = {0};
    const bool added = rg_names_add(&one, name);
    free(contents->names.text);
    contents->names = one;
    return added ? RANDGRID_OK : RG_NO_MEMORY();
}

// A copy has left both records behind, or has been repacked. Any other fault in the three is damage
// to a file of randgrid's own.
static bool is_laid_out_as_own(hid_t file) {
    RG_HANDLE values = rg_open_own_dataset(file, "values");
    RG_HANDLE creation = H5Dget_create_plist(values);
    return H5Pget_layout(creation) == H5D_CONTIGUOUS &&
           (H5Lexists(file, "checksums", H5P_DEFAULT) > 0 ||
            H5Lexists(file, "done", H5P_DEFAULT) > 0);
}

static randgrid_status list_openable(const char *path, rg_contents *contents) {
    RG_HANDLE file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    contents->owns_values = file >= 0 && is_laid_out_as_own(file);
    return file >= 0 ? rg_catalogue_list(file, &contents->names) : RANDGRID_OK;
}

static bool has_name(const rg_contents *contents, const char *wanted) {
    RG_EACH_NAME (name, contents->names)
        if (strcmp(name + 1, wanted + strspn(wanted, "/")) == 0)
            return true;
    return false;
}

static randgrid_status refuse_with_names(const rg_contents *contents) {
    enum { MAX_NAMED = 10 };
    size_t named = 0;
    RG_EACH_NAME (name, contents->names)
        if (named++ < MAX_NAMED)
            rg_set_error("%s%s%.200s", rg_error_message(), named > 1 ? ", " : " ", name);
    return RG_REFUSAL("%s%s", rg_error_message(), named > MAX_NAMED ? " and others" : "");
}

static randgrid_status list(const char *path, const char *wanted, rg_contents *contents) {
    rg_header header;
    const rg_file_state state = rg_header_probe(path, &header);
    if (state == RG_FILE_INACCESSIBLE)
        return RG_FAILED;
    rg_hdf5_watch watch;
    rg_hdf5_watch_begin(&watch);
    const randgrid_status status =
        state == RG_FILE_ABSENT ? RANDGRID_OK : list_openable(path, contents);
    rg_hdf5_watch_end(&watch);
    if (watch.cause.from_the_system)
        return RG_FAILURE("cannot read '%s': %s", path, watch.cause.text);
    if (status != RANDGRID_OK && !wanted)
        return RG_FAILURE("'%s' is damaged: %s", path, rg_error_message());
    if (contents->names.count == 0) {
        contents->owns_values = true;
        RG_TRY(keep_only(contents, "values"));
        if (state != RG_FILE_VALID)
            return RANDGRID_OK;
    }
    if (!wanted)
        return RANDGRID_OK;
    if (has_name(contents, wanted))
        return keep_only(contents, wanted);
    rg_set_error("--dataset '%s' is not among those in '%s' that have a recipe:", wanted, path);
    return refuse_with_names(contents);
}

randgrid_status rg_job_list(const rg_job *job, const char *path, const char *wanted,
                            rg_contents *contents) {
    const randgrid_status status = rg_job_leads(job) ? list(path, wanted, contents) : RANDGRID_OK;
    if (!job->team)
        return status;
    rg_contents leaders = *contents;
    RG_TRY(rg_team_broadcast(job->team, status, &leaders, sizeof leaders));
    leaders.names.text = rg_job_leads(job) ? contents->names.text : malloc(leaders.names.bytes);
    *contents = leaders;
    RG_TRY(rg_team_agree(job->team, contents->names.text ? RANDGRID_OK : RG_NO_MEMORY()));
    return rg_team_broadcast(job->team, RANDGRID_OK, contents->names.text, contents->names.bytes);
}

randgrid_status rg_job_choose(const rg_job *job, const char *path, const char *wanted,
                              rg_contents *contents) {
    RG_TRY(rg_job_list(job, path, wanted, contents));
    if (contents->names.count == 1)
        return RANDGRID_OK;
    if (contents->owns_values && has_name(contents, "values"))
        return keep_only(contents, "values");
    rg_set_error("'%s' has several datasets: give --dataset with one of", path);
    return refuse_with_names(contents);
}
