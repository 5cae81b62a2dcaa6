#include "io/file/mpi_file.h"

#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_PLAIN_PATH = 200, LONGEST_PLAIN_NAME = 100 };

randgrid_status rg_hints_check(rg_hints hints) {
    for (size_t k = 0; k < hints.count; k++) {
        const char *pair = hints.pairs[k];
        const size_t key = strcspn(pair, "=");
        if (key == 0 || !pair[key] || !pair[key + 1])
            return RG_REFUSAL("--hint takes KEY=VALUE, not '%.300s'", pair);
        if (key >= MPI_MAX_INFO_KEY || strlen(pair + key + 1) >= MPI_MAX_INFO_VAL)
            return RG_REFUSAL("--hint '%.300s' is too long: MPI takes keys of %d bytes and values "
                              "of %d",
                              pair, MPI_MAX_INFO_KEY - 1, MPI_MAX_INFO_VAL - 1);
    }
    return RANDGRID_OK;
}

// Open MPI 4.1.0 to 4.1.5 know Lustre's striping only by names of their own.
static void add_older_names(MPI_Info info, const char *pair) {
    static const char *const names[][2] = {{"striping_unit=", "stripe_size"},
                                           {"striping_factor=", "stripe_width"}};
    for (size_t k = 0; k < RG_LENGTH(names); k++)
        if (strncmp(pair, names[k][0], strlen(names[k][0])) == 0)
            MPI_Info_set(info, names[k][1], pair + strlen(names[k][0]));
}

MPI_Info rg_hints_info(rg_hints hints) {
    MPI_Info info;
    MPI_Info_create(&info);
    // Collective buffering is turned off because ROMIO's Lustre driver would loop over the whole
    // span between the ranks at each write. Data sieving is turned off because it needs locks, and
    // rewrites bytes that another node may hold in its cache.
    if (!getenv("ROMIO_HINTS")) {
        MPI_Info_set(info, "romio_cb_write", "disable");
        MPI_Info_set(info, "romio_ds_write", "disable");
    }
    for (size_t k = 0; k < hints.count; k++)
        add_older_names(info, hints.pairs[k]);
    for (size_t k = 0; k < hints.count; k++) {
        const char *equals = strchr(hints.pairs[k], '=');
        char key[MPI_MAX_INFO_KEY];
        snprintf(key, sizeof key, "%.*s", (int)(equals - hints.pairs[k]), hints.pairs[k]);
        MPI_Info_set(info, key, equals + 1);
    }
    return info;
}

// Uses the path itself as the name. Returns false if some MPI-IO could not take that name.
static bool name_plainly(const char *path, rg_mpi_name *name) {
    *name = (rg_mpi_name){.descriptor = -1};
    snprintf(name->text, sizeof name->text, "%s%.*s", path[0] == '/' ? "" : "./",
             LONGEST_PLAIN_PATH, path);
    return strlen(path) <= LONGEST_PLAIN_PATH && strlen(rg_name_of(path)) <= LONGEST_PLAIN_NAME &&
           !strchr(path, ':');
}

// Open MPI's component sharedfp/sm takes a named semaphore while it opens a file, and the name
// comes from the last part of the file's. A job that is killed at that moment never
// releases it.
static void unlink_semaphore(const rg_mpi_name *name) {
    char semaphore[NAME_MAX];
    snprintf(semaphore, sizeof semaphore, "OMPIO_%.200s", rg_name_of(name->text));
    (void)sem_unlink(semaphore);
}

void rg_remove_stale_semaphore(const rg_team *team, const rg_mpi_name *name) {
    if (rg_leads(team))
        unlink_semaphore(name);
    // The other ranks wait here, so that none opens the old semaphore before it is gone.
    (void)rg_team_agree(team, RANDGRID_OK);
}

// The last part of `path` must be a name that MPI-IO can take. Its folder need not be, since it is
// then reached through a descriptor.
randgrid_status rg_create_with_hints(const char *path, rg_hints hints) {
    rg_mpi_name name;
    if (!name_plainly(path, &name)) {
        const rg_path folder = rg_folder_of(path);
        name.descriptor = open(folder.text, O_PATH | O_CLOEXEC);
        snprintf(name.text, sizeof name.text, "/proc/self/fd/%d/%s", name.descriptor,
                 rg_name_of(path));
    }
    unlink_semaphore(&name);
    MPI_Info info = rg_hints_info(hints);
    MPI_File file;
    int error =
        MPI_File_open(MPI_COMM_SELF, name.text, MPI_MODE_CREATE | MPI_MODE_RDWR, info, &file);
    if (error == MPI_SUCCESS)
        error = MPI_File_close(&file);
    MPI_Info_free(&info);
    rg_mpi_name_close(&name);
    if (error == MPI_SUCCESS)
        return RANDGRID_OK;
    char cause[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(error, cause, &length);
    return RG_FAILURE("cannot create '%s' with the hints given: %s", path, cause);
}

randgrid_status rg_mpi_name_open(rg_mpi_name *name, const rg_team *team, const rg_file *file) {
    if (!rg_team_largest(team, !name_plainly(file->path, name)))
        return RANDGRID_OK;
    // OMPIO needs the same name on every rank, so find a descriptor that is free on all of them.
    for (int number = 0;;) {
        name->descriptor = fcntl(file->descriptor, F_DUPFD_CLOEXEC, number);
        RG_TRY(rg_team_agree(team, name->descriptor < 0 ? rg_system_failure("open", file->path)
                                                        : RANDGRID_OK));
        const int highest = (int)rg_team_largest(team, (uint64_t)name->descriptor);
        if (highest == number)
            break;
        rg_mpi_name_close(name);
        number = highest;
    }
    snprintf(name->text, sizeof name->text, "/proc/self/fd/%d", name->descriptor);
    return RANDGRID_OK;
}

void rg_mpi_name_close(rg_mpi_name *name) {
    if (name->descriptor >= 0)
        close(name->descriptor);
    name->descriptor = -1;
}
