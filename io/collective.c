#include "io/collective.h"

bool rg_collective_open(rg_collective *collective, hid_t location, const char *name,
                        const randgrid_recipe *recipe) {
    *collective = (rg_collective){.recipe = recipe, .transfer = H5Pcreate(H5P_DATASET_XFER)};
    if (H5Pset_dxpl_mpio(collective->transfer, H5FD_MPIO_COLLECTIVE) < 0)
        return false;
    collective->values = H5Dopen2(location, name, H5P_DEFAULT);
    return collective->values >= 0;
}

static bool select_range(hid_t space, const randgrid_recipe *recipe, rg_run range) {
    bool selected = H5Sselect_none(space) >= 0;
    for (H5S_seloper_t how = H5S_SELECT_SET; selected && range.count > 0; how = H5S_SELECT_OR) {
        const uint64_t size = rg_select_first_box(space, how, recipe, range);
        selected = size > 0;
        range = (rg_run){range.first + size, range.count - size};
    }
    return selected;
}

bool rg_collective_write(const rg_collective *collective, rg_run range, const void *values) {
    const hsize_t count = range.count;
    RG_HANDLE in_file = H5Dget_space(collective->values);
    RG_HANDLE in_memory = H5Screate_simple(1, &count, NULL);
    return select_range(in_file, collective->recipe, range) &&
           H5Dwrite(collective->values, rg_hdf5_type_of(collective->recipe), in_memory, in_file,
                    collective->transfer, values ? values : "") >= 0;
}

bool rg_collective_close(rg_collective *collective) {
    return H5Pclose(collective->transfer) >= 0 && H5Dclose(collective->values) >= 0;
}
