#include "io/file/header.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/layout.h"
#include "io/attributes.h"
#include "io/file/plain.h"

int rg_dataset_axes(const rg_dataset *dataset, uint64_t lengths[3]) {
    const randgrid_recipe *recipe = &dataset->recipe;
    lengths[0] = dataset->flat ? recipe->np : recipe->nb;
    lengths[1] = recipe->np;
    lengths[2] = recipe->nt;
    return dataset->flat ? 1 : 3;
}

// A link could lead into another file, where the offsets would mean nothing.
static hid_t open_own_dataset(hid_t file, const char *name) {
    H5L_info_t link;
    if (H5Lget_info(file, name, &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_HARD)
        return H5I_INVALID_HID;
    return H5Dopen2(file, name, H5P_DEFAULT);
}

static randgrid_status locate(hid_t file, const char *name, hid_t wanted_type, int axes,
                              const uint64_t *lengths, rg_run *bytes) {
    RG_HANDLE dataset = open_own_dataset(file, name);
    if (dataset < 0)
        return RG_FAILURE("it has no dataset /%s", name);
    RG_HANDLE type = H5Dget_type(dataset);
    RG_HANDLE space = H5Dget_space(dataset);
    hsize_t found[H5S_MAX_RANK];
    bool fits =
        H5Tequal(type, wanted_type) > 0 && H5Sget_simple_extent_dims(space, found, NULL) == axes;
    bytes->count = H5Tget_size(wanted_type);
    for (int axis = 0; fits && axis < axes; axis++) {
        fits = found[axis] == lengths[axis];
        bytes->count *= lengths[axis];
    }
    if (!fits)
        return RG_FAILURE("/%s does not have the type and shape that the recipe gives", name);
    bytes->first = H5Dget_offset(dataset);
    if (bytes->first == HADDR_UNDEF)
        return RG_FAILURE("/%s is not stored contiguously", name);
    return RANDGRID_OK;
}

static randgrid_status read_layout(hid_t file, rg_header *header) {
    const randgrid_recipe *recipe = &header->dataset.recipe;
    const uint64_t tiles = rg_tile_count(recipe);
    uint64_t lengths[3];
    const int axes = rg_dataset_axes(&header->dataset, lengths);
    rg_run parts[3];
    RG_TRY(locate(file, "values", rg_hdf5_file_type(recipe), axes, lengths, &parts[0]));
    RG_TRY(locate(file, "checksums", H5T_STD_U64LE, 1, &tiles, &parts[1]));
    RG_TRY(locate(file, "done", H5T_STD_U8LE, 1, &tiles, &parts[2]));
    for (int k = 0; k < 3; k++) {
        const rg_run part = parts[k];
        const rg_run next = parts[(k + 1) % 3];
        if (part.first > header->file_bytes || part.count > header->file_bytes - part.first ||
            rg_overlap(part, next).count > 0)
            return RG_FAILURE("its datasets overlap or lie beyond its end");
    }
    header->values_at = parts[0].first;
    header->checksums_at = parts[1].first;
    header->done_at = parts[2].first;
    return RANDGRID_OK;
}

static randgrid_status read_contents(hid_t file, rg_header *header) {
    RG_HANDLE values = open_own_dataset(file, "values");
    if (values < 0)
        return RG_FAILURE("it has no dataset /values");
    RG_TRY(rg_attributes_read(values, header));
    return read_layout(file, header);
}

static rg_file_state read_hdf5(const char *path, rg_header *header) {
    RG_HANDLE file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (file < 0) {
        const rg_hdf5_cause cause = rg_hdf5_last_cause();
        if (cause.from_the_system)
            return RG_FAIL(RG_FILE_INACCESSIBLE, "cannot read '%s': %s", path, cause.text);
        return RG_FAIL(RG_FILE_UNOPENABLE, "'%s' is truncated or damaged (%s)", path, cause.text);
    }
    if (read_contents(file, header) != RANDGRID_OK)
        return RG_FAIL(RG_FILE_FOREIGN, "'%s' is not a file that this randgrid can read: %s", path,
                       rg_error_message());
    return RG_FILE_VALID;
}

rg_file_state rg_header_probe(const char *path, rg_header *header) {
    static const char signature[8] = "\211HDF\r\n\032\n";
    static const char zeros[4096];
    struct stat facts;
    if (stat(path, &facts) != 0) {
        const bool absent = errno == ENOENT;
        rg_system_failure("open", path);
        return absent ? RG_FILE_ABSENT : RG_FILE_INACCESSIBLE;
    }
    if (!S_ISREG(facts.st_mode))
        return RG_FAIL(RG_FILE_INACCESSIBLE, "'%s' is not a regular file", path);
    *header = (rg_header){.file_bytes = (uint64_t)facts.st_size};

    char start[sizeof zeros];
    const size_t length = rg_smaller(header->file_bytes, sizeof start);
    rg_file file;
    const bool readable = rg_file_open(&file, path, false) == RANDGRID_OK &&
                          rg_file_read(&file, 0, start, length) == RANDGRID_OK;
    rg_file_close(&file);
    if (!readable)
        return RG_FILE_INACCESSIBLE;
    if (length > 0 && memcmp(start, signature, rg_smaller(length, sizeof signature)) == 0)
        return read_hdf5(path, header);
    rg_set_error("'%s' is %s", path, length ? "not an HDF5 file" : "empty");
    return memcmp(start, zeros, length) == 0 ? RG_FILE_UNOPENABLE : RG_FILE_FOREIGN;
}
