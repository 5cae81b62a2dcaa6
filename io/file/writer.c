#include "io/file/writer.h"

#include <errno.h>

static void begin(const rg_writer *writer) {
    errno = 0;
    rg_team_mark_wait(writer->team, "the file system or the other ranks");
}

// Ends the job if a collective call has failed. It checks errno too, because OMPIO reports success
// for a failed read, and HDF5 would then write back whatever it took for metadata.
static void require(const rg_writer *writer, bool succeeded, const char *action) {
    const int error = errno;
    rg_team_mark_wait(writer->team, NULL);
    if (succeeded && error != EIO)
        return;
    rg_set_error("cannot %s '%s': %s. Run the command again to go on from the last checkpoint",
                 action, writer->dataset->file.path, rg_hdf5_transfer_cause(error).text);
    writer->team->end_job(writer->team);
}

// By default any rank may be the one to write the superblock, whose page also holds the records
// that the leader writes.
static bool let_leader_write_metadata(hid_t access) {
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    if (H5Pget_mdc_config(access, &cache) < 0)
        return false;
    cache.metadata_write_strategy = H5AC_METADATA_WRITE_STRATEGY__PROCESS_0_ONLY;
    return H5Pset_mdc_config(access, &cache) >= 0;
}

static bool open_together(rg_writer *writer, MPI_Info info) {
    RG_HANDLE access = H5Pcreate(H5P_FILE_ACCESS);
    if (H5Pset_fapl_mpio(access, writer->team->all, info) < 0 ||
        H5Pset_all_coll_metadata_ops(access, true) < 0 || !let_leader_write_metadata(access))
        return false;
    writer->file = H5Fopen(writer->name.text, H5F_ACC_RDWR, access);
    return writer->file >= 0 &&
           rg_collective_open(&writer->collective, writer->file, writer->dataset->ref.name,
                              &writer->dataset->header.about.recipe) &&
           H5Dget_offset(writer->collective.values) == writer->dataset->header.values_at;
}

randgrid_status rg_writer_open(rg_writer *writer, const rg_team *team, const rg_dataset *dataset,
                               rg_hints hints) {
    *writer = (rg_writer){.team = team, .dataset = dataset};
    RG_TRY(rg_team_agree(team, rg_file_check_name(&dataset->file)));
    RG_TRY(rg_mpi_name_open(&writer->name, team, &dataset->file));
    rg_remove_stale_semaphore(team, &writer->name);
    MPI_Info info = rg_hints_info(hints);
    begin(writer);
    require(writer, open_together(writer, info), "open");
    MPI_Info_free(&info);
    // MPI-IO opened the file by its name, which could have changed hands meanwhile.
    const randgrid_status status = rg_team_agree(team, rg_file_check_name(&dataset->file));
    if (status != RANDGRID_OK)
        rg_writer_close(writer);
    return status;
}

void rg_writer_write(const rg_writer *writer, rg_run range, const void *values) {
    const rg_dataset *dataset = writer->dataset;
    begin(writer);
    require(writer, rg_collective_write(&writer->collective, range, values), "write");
    rg_file_start_writeback(&dataset->file, rg_dataset_offset(dataset, range.first),
                            range.count * dataset->header.layout.value_bytes);
}

void rg_writer_flush(const rg_writer *writer) {
    begin(writer);
    require(writer, H5Fflush(writer->file, H5F_SCOPE_LOCAL) >= 0, "sync");
}

void rg_writer_close(rg_writer *writer) {
    begin(writer);
    require(writer, rg_collective_close(&writer->collective) && H5Fclose(writer->file) >= 0,
            "close");
    rg_mpi_name_close(&writer->name);
}
