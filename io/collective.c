#include "io/collective.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

// MPI-IO's error codes say little, so add what the system said, if it spoke of the disk.
static void require(const rg_collective *collective, bool succeeded, const char *action) {
    if (succeeded)
        return;
    const int error = errno;
    const bool of_the_disk = error == ENOSPC || error == EDQUOT || error == EIO || error == EFBIG;
    const rg_hdf5_cause cause = rg_hdf5_last_cause();
    rg_set_error("cannot %s '%s': %s. Run the command again to go on from the last checkpoint",
                 action, collective->store->file.path, of_the_disk ? strerror(error) : cause.text);
    rg_team_abort(collective->team);
}

randgrid_status rg_collective_open(rg_collective *collective, const rg_team *team,
                                   const rg_store *store, rg_hints hints) {
    *collective = (rg_collective){.team = team, .store = store};
    RG_TRY(rg_mpi_name_open(&collective->name, team, &store->file));
    MPI_Info info = rg_hints_info(hints);
    RG_HANDLE access = H5Pcreate(H5P_FILE_ACCESS);
    errno = 0;
    require(collective,
            H5Pset_fapl_mpio(access, team->all, info) >= 0 &&
                H5Pset_all_coll_metadata_ops(access, true) >= 0,
            "open");
    MPI_Info_free(&info);
    collective->file = H5Fopen(collective->name.text, H5F_ACC_RDWR, access);
    require(collective, collective->file >= 0, "open");
    collective->values = H5Dopen2(collective->file, "values", H5P_DEFAULT);
    require(collective, collective->values >= 0, "open");
    collective->transfer = H5Pcreate(H5P_DATASET_XFER);
    require(collective, H5Pset_dxpl_mpio(collective->transfer, H5FD_MPIO_COLLECTIVE) >= 0, "open");
    return RANDGRID_OK;
}

// A run of stored values is at most five boxes: the rest of a row, the rest of a block, whole
// blocks, whole rows, and part of a row.
static bool select_range(hid_t space, const rg_dataset *dataset, rg_run range) {
    uint64_t lengths[3];
    const int axes = rg_dataset_axes(dataset, lengths);
    bool selected = H5Sselect_none(space) >= 0;
    for (H5S_seloper_t how = H5S_SELECT_SET; selected && range.count > 0; how = H5S_SELECT_OR) {
        hsize_t start[3];
        hsize_t count[3];
        uint64_t size = 1;
        uint64_t rest = range.first;
        bool grows = true;
        for (int axis = axes - 1; axis >= 0; axis--) {
            start[axis] = rest % lengths[axis];
            rest /= lengths[axis];
            count[axis] = grows ? rg_smaller(lengths[axis] - start[axis], range.count / size) : 1;
            grows = grows && count[axis] == lengths[axis];
            size *= count[axis];
        }
        selected = H5Sselect_hyperslab(space, how, start, NULL, count, NULL) >= 0;
        range = (rg_run){range.first + size, range.count - size};
    }
    return selected;
}

void rg_collective_write(const rg_collective *collective, rg_run range, const void *values) {
    const rg_store *store = collective->store;
    const randgrid_recipe *recipe = rg_store_recipe(store);
    const hsize_t count = range.count;
    RG_HANDLE in_file = H5Dget_space(collective->values);
    RG_HANDLE in_memory = H5Screate_simple(1, &count, NULL);
    errno = 0;
    require(collective,
            select_range(in_file, &store->header.dataset, range) &&
                H5Dwrite(collective->values, rg_hdf5_file_type(recipe), in_memory, in_file,
                         collective->transfer, values ? values : "") >= 0,
            "write");
    // The disk can start now, and not at the next sync, which will report any failure.
    if (range.count > 0)
        (void)sync_file_range(store->file.descriptor, (off_t)rg_store_offset(store, range.first),
                              (off_t)(range.count * rg_value_bytes(recipe)), SYNC_FILE_RANGE_WRITE);
}

void rg_collective_flush(const rg_collective *collective) {
    errno = 0;
    require(collective, H5Fflush(collective->file, H5F_SCOPE_LOCAL) >= 0, "sync");
}

void rg_collective_close(rg_collective *collective) {
    errno = 0;
    require(collective,
            H5Pclose(collective->transfer) >= 0 && H5Dclose(collective->values) >= 0 &&
                H5Fclose(collective->file) >= 0,
            "close");
    rg_mpi_name_close(&collective->name);
}
