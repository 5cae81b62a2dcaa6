#include "io/hdf5_calls.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static herr_t note_cause(unsigned depth, const H5E_error2_t *error, void *context) {
    static const char system_says[] = "error message = '";
    rg_hdf5_cause *cause = context;
    const char *quoted = error->desc ? strstr(error->desc, system_says) : NULL;
    if (!error->desc || cause->from_the_system || (depth > 0 && !quoted))
        return 0;
    const char *text = quoted ? quoted + strlen(system_says) : error->desc;
    // MPICH reports a stack of errors on several lines, of which the last has the system's own
    // message.
    if (!quoted && strstr(text, "error stack:\n"))
        text = strrchr(text, '\n') + 1;
    cause->from_the_system = quoted != NULL;
    snprintf(cause->text, sizeof cause->text, "%.*s", (int)strcspn(text, quoted ? "'" : "\n"),
             text);
    return 0;
}

rg_hdf5_cause rg_hdf5_last_cause(void) {
    rg_hdf5_cause cause = {.text = "HDF5 gave no reason"};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_cause, &cause);
    return cause;
}

rg_hdf5_cause rg_hdf5_transfer_cause(int error) {
    const rg_hdf5_cause last = rg_hdf5_last_cause();
    rg_hdf5_cause cause = {.from_the_system = error == ENOSPC || error == EDQUOT || error == EIO ||
                                              error == EFBIG};
    const bool was_read = !cause.from_the_system && strncmp(last.text, "MPI_File_read", 13) == 0;
    snprintf(cause.text, sizeof cause.text, "%s%.230s", was_read ? "Input/output error: " : "",
             cause.from_the_system ? strerror(error) : last.text);
    return cause;
}

static herr_t keep_system_failure(hid_t errors, void *context) {
    rg_hdf5_watch *watch = context;
    return H5Ewalk2(errors, H5E_WALK_UPWARD, note_cause, &watch->cause);
}

void rg_hdf5_watch_begin(rg_hdf5_watch *watch) {
    *watch = (rg_hdf5_watch){0};
    errno = 0;
    H5Eget_auto2(H5E_DEFAULT, &watch->earlier_handler, &watch->earlier_context);
    H5Eset_auto2(H5E_DEFAULT, keep_system_failure, watch);
}

void rg_hdf5_watch_end(rg_hdf5_watch *watch) {
    // HDF5 takes some failed reads for damage that it can mend, and reports nothing.
    if (errno == EIO && !watch->cause.from_the_system) {
        watch->cause.from_the_system = true;
        snprintf(watch->cause.text, sizeof watch->cause.text, "%s", strerror(EIO));
    }
    H5Eset_auto2(H5E_DEFAULT, watch->earlier_handler, watch->earlier_context);
}

randgrid_status rg_hdf5_failure(const char *action, const char *path) {
    return RG_FAILURE("cannot %s '%s': %s", action, path, rg_hdf5_last_cause().text);
}

bool rg_is_under_mpi_io(hid_t object) {
    RG_HANDLE file = H5Iget_file_id(object);
    RG_HANDLE access = H5Fget_access_plist(file);
    return H5Pget_driver(access) == H5FD_MPIO;
}

hid_t rg_open_own_dataset(hid_t location, const char *name) {
    char path[4096];
    if ((size_t)snprintf(path, sizeof path, "%s/", name) >= sizeof path)
        return H5I_INVALID_HID;
    for (char *end = path; (end = strchr(end + 1, '/')) != NULL; *end = '/') {
        H5L_info_t link;
        *end = '\0';
        if (H5Lget_info(location, path, &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_HARD)
            return H5I_INVALID_HID;
    }
    return H5Dopen2(location, name, H5P_DEFAULT);
}

rg_link_name rg_free_link_name(hid_t location, const char *wanted) {
    rg_link_name name = {""};
    snprintf(name.text, sizeof name.text, "%s", wanted);
    for (size_t end = strlen(name.text);
         end < sizeof name.text - 1 && H5Lexists(location, name.text, H5P_DEFAULT) > 0; end++)
        name.text[end] = '_';
    return name;
}

void rg_hdf5_release(const hid_t *handle) {
    if (*handle < 0)
        return;
    // Closing the handle would clear HDF5's error stack, which the function that is returning may
    // be about to report. So the stack is saved and restored.
    const hid_t errors = H5Eget_current_stack();
    H5Idec_ref(*handle);
    H5Eset_current_stack(errors);
}

bool rg_attribute_put(hid_t object, const char *name, hid_t type, hsize_t count, const void *data) {
    RG_HANDLE space = count ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    RG_HANDLE attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    return attribute >= 0 && H5Awrite(attribute, type, data) >= 0;
}

bool rg_attribute_put_text(hid_t object, const char *name, const char *text, size_t length) {
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    return H5Tset_size(type, length) >= 0 && H5Tset_strpad(type, H5T_STR_NULLPAD) >= 0 &&
           H5Tset_cset(type, rg_character_set_of(text)) >= 0 &&
           rg_attribute_put(object, name, type, 0, text);
}

H5T_cset_t rg_character_set_of(const char *text) {
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return *text ? H5T_CSET_UTF8 : H5T_CSET_ASCII;
}

// A fill value would make HDF5 write every byte twice. Creation times would make the files of two
// equal runs differ.
hid_t rg_array_create(hid_t location, const char *name, hid_t type, int axes,
                      const uint64_t *lengths, H5D_alloc_time_t allocation) {
    hsize_t extent[H5S_MAX_RANK];
    for (int axis = 0; axis < axes; axis++)
        extent[axis] = lengths[axis];
    RG_HANDLE space = H5Screate_simple(axes, extent, NULL);
    RG_HANDLE creation = H5Pcreate(H5P_DATASET_CREATE);
    if (H5Pset_layout(creation, H5D_CONTIGUOUS) < 0 ||
        H5Pset_alloc_time(creation, allocation) < 0 ||
        H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER) < 0 ||
        H5Pset_obj_track_times(creation, false) < 0)
        return H5I_INVALID_HID;
    return H5Dcreate2(location, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
}

bool rg_array_is(hid_t array, hid_t type, int axes, const uint64_t *lengths) {
    RG_HANDLE found_type = H5Dget_type(array);
    RG_HANDLE space = H5Dget_space(array);
    hsize_t found[H5S_MAX_RANK];
    bool fits =
        H5Tequal(found_type, type) > 0 && H5Sget_simple_extent_dims(space, found, NULL) == axes;
    for (int axis = 0; fits && axis < axes; axis++)
        fits = found[axis] == lengths[axis];
    return fits;
}
