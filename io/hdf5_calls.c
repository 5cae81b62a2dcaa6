#include "io/hdf5_calls.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void rg_hdf5_start(void) {
    // randgrid has its own lock, and HDF5's fails on file systems without flock.
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
    // HDF5's exit handler crashes on a file whose closing failed.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static herr_t note_cause(unsigned depth, const H5E_error2_t *error, void *context) {
    static const char system_says[] = "error message = '";
    rg_hdf5_cause *cause = context;
    if (depth > 0 || !error->desc)
        return 0;
    const char *quoted = strstr(error->desc, system_says);
    const char *text = quoted ? quoted + strlen(system_says) : error->desc;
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

randgrid_status rg_hdf5_failure(const char *action, const char *path) {
    return RG_FAILURE("cannot %s '%s': %s", action, path, rg_hdf5_last_cause().text);
}

void rg_hdf5_release(const hid_t *handle) {
    if (*handle < 0)
        return;
    // Any HDF5 call clears the errors, which the function being left may be about to report.
    const hid_t errors = H5Eget_current_stack();
    H5Idec_ref(*handle);
    H5Eset_current_stack(errors);
}

hid_t rg_hdf5_file_type(const randgrid_recipe *recipe) {
    if (recipe->type == RANDGRID_FLOAT64)
        return H5T_IEEE_F64LE;
    return recipe->type == RANDGRID_FLOAT32 ? H5T_IEEE_F32LE : H5T_STD_U32LE;
}
