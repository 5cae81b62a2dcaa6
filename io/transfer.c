#include "io/transfer.h"

#include <errno.h>

// A box at a time, since HDF5 sees that a single one is contiguous without walking its rows.
static randgrid_status transfer(const rg_open_dataset *file, rg_run range, char *in,
                                const char *out) {
    const hid_t type = rg_hdf5_type_of(file->recipe);
    RG_HANDLE in_file = H5Dget_space(file->values);
    for (uint64_t done = 0; done < range.count;) {
        const size_t at = done * rg_type_of(file->recipe)->bytes;
        const hsize_t count = rg_select_first_box(in_file, H5S_SELECT_SET, file->recipe,
                                                  (rg_run){range.first + done, range.count - done});
        RG_HANDLE in_memory = H5Screate_simple(1, &count, NULL);
        errno = 0;
        // OMPIO reports success for a failed read.
        if (count == 0 ||
            (in ? H5Dread(file->values, type, in_memory, in_file, H5P_DEFAULT, in + at)
                : H5Dwrite(file->values, type, in_memory, in_file, H5P_DEFAULT, out + at)) < 0 ||
            errno == EIO) {
            const rg_hdf5_cause cause = rg_hdf5_transfer_cause(errno);
            return RG_FAILURE("cannot %s '%s': %s%s", in ? "read" : "write", file->name, cause.text,
                              in || cause.from_the_system ? "" : ". Is the disk full?");
        }
        done += count;
    }
    return RANDGRID_OK;
}

randgrid_status rg_transfer_in(const rg_open_dataset *from, rg_run range, void *values) {
    return transfer(from, range, values, NULL);
}

randgrid_status rg_transfer_out(const rg_open_dataset *to, rg_run range, const void *values) {
    return transfer(to, range, NULL, values);
}
