#include "io/file/user_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/file/nodes.h"
#include "io/file/plain.h"

randgrid_status rg_check_location(hid_t location) {
    const H5I_type_t type = H5Iis_valid(location) > 0 ? H5Iget_type(location) : H5I_BADID;
    if (type == H5I_FILE || type == H5I_GROUP)
        return RANDGRID_OK;
    return RG_REFUSAL("the location is not an open file or group of the HDF5 library that "
                      "librandgrid_hdf5 was built with");
}

static bool is_opened_by(hid_t file, const rg_team *team) {
    if (!rg_is_under_mpi_io(file))
        return team->size == 1;
    RG_HANDLE access = H5Fget_access_plist(file);
    MPI_Comm owners;
    int likeness;
    if (H5Pget_fapl_mpio(access, &owners, NULL) < 0)
        return false;
    MPI_Comm_compare(owners, team->all, &likeness);
    MPI_Comm_free(&owners);
    return likeness != MPI_UNEQUAL;
}

static randgrid_status check_writable(const rg_user_file *user_file) {
    unsigned intent = 0;
    if (H5Fget_intent(user_file->file, &intent) < 0 || !(intent & H5F_ACC_RDWR))
        return RG_REFUSAL("'%s' is open only for reading", user_file->path.text);
    if (!is_opened_by(user_file->file, user_file->team))
        return RG_REFUSAL("'%s' was not opened by just these ranks together: give the same "
                          "communicator to H5Pset_fapl_mpio",
                          user_file->path.text);
    return RANDGRID_OK;
}

// Whether this process has the same file open through another descriptor. That one will be HDF5's,
// so this shows that the path still leads to HDF5's file.
static bool is_held_besides(int descriptor) {
    struct stat ours;
    struct stat other;
    DIR *all = fstat(descriptor, &ours) == 0 ? opendir("/proc/self/fd") : NULL;
    bool is_held = false;
    for (const struct dirent *each; all && !is_held && (each = readdir(all)) != NULL;) {
        const int number = (int)strtol(each->d_name, NULL, 10);
        is_held = number != descriptor && fstat(number, &other) == 0 &&
                  other.st_dev == ours.st_dev && other.st_ino == ours.st_ino;
    }
    if (all)
        closedir(all);
    return is_held;
}

// For ROMIO a path may start with a file system's name and a colon, so the part after a colon is
// tried too.
static bool open_by_name(rg_user_file *user_file) {
    const char *colon = strchr(user_file->path.text, ':');
    if (rg_file_open(&user_file->plain, user_file->path.text, false) != RANDGRID_OK && colon)
        (void)rg_file_open(&user_file->plain, colon + 1, false);
    return is_held_besides(user_file->plain.descriptor);
}

randgrid_status rg_user_file_open(rg_user_file *user_file, const rg_team *team, hid_t location,
                                  bool to_write) {
    *user_file = (rg_user_file){.team = team, .file = H5I_INVALID_HID, .plain = RG_NO_FILE};
    RG_TRY(rg_team_agree(team, rg_check_location(location)));
    user_file->file = H5Iget_file_id(location);
    H5Fget_name(user_file->file, user_file->path.text, sizeof user_file->path.text);
    if (to_write)
        RG_TRY(rg_team_agree(team, check_writable(user_file)));
    if (rg_team_largest(team, !open_by_name(user_file)))
        rg_file_close(&user_file->plain);
    else
        RG_TRY(rg_check_same_file(team, user_file->plain.path));
    if (!to_write)
        return RANDGRID_OK;
    // This comes before the flush, in which several ranks may write HDF5's metadata.
    RG_TRY(rg_check_nodes_can_share_pages(team, user_file->plain.path));
    return rg_user_file_sync(user_file);
}

static randgrid_status reserve_more(const char *path, uint64_t bytes) {
    rg_file file;
    RG_TRY(rg_file_open(&file, path, true));
    const randgrid_status status = rg_space_reserve_more(&file, bytes);
    rg_file_close(&file);
    return status;
}

// HDF5 has just been flushed, so the file's length covers all the space that HDF5 has allocated.
randgrid_status rg_user_file_reserve(const rg_user_file *user_file, uint64_t bytes) {
    const bool reserves = rg_leads(user_file->team) && user_file->plain.descriptor >= 0;
    return rg_team_broadcast(user_file->team,
                             reserves ? reserve_more(user_file->plain.path, bytes) : RANDGRID_OK,
                             NULL, 0);
}

// Each rank syncs the file itself first. HDF5's flush syncs only under MPI-IO, and then says little
// about why it failed.
randgrid_status rg_user_file_sync(const rg_user_file *user_file) {
    const bool is_open = user_file->plain.descriptor >= 0;
    RG_TRY(rg_team_agree(user_file->team, is_open ? rg_file_sync(&user_file->plain) : RANDGRID_OK));
    errno = 0;
    randgrid_status status = H5Fflush(user_file->file, H5F_SCOPE_LOCAL) >= 0
                                 ? RANDGRID_OK
                                 : RG_FAILURE("cannot sync '%s': %s", user_file->path.text,
                                              rg_hdf5_transfer_cause(errno).text);
    if (status == RANDGRID_OK && is_open && !rg_is_under_mpi_io(user_file->file))
        status = rg_file_sync(&user_file->plain);
    return rg_team_agree(user_file->team, status);
}

void rg_user_file_close(rg_user_file *user_file) {
    rg_file_close(&user_file->plain);
    rg_hdf5_release(&user_file->file);
}
