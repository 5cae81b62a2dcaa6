#include "io/file/shared_pages.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/file/plain.h"
#include "io/file/same_file.h"

bool rg_tiles_have_own_pages(const rg_header *header) {
    return header->values_at % RG_LARGEST_PAGE == 0 && header->checksums_at < header->values_at &&
           header->done_at < header->values_at;
}

// The test file has a byte for each rank, and is made of whole pages.
static randgrid_status create_test_file(const rg_team *team, const char *folder, rg_path *path) {
    RG_TRY(rg_path_with_suffix(folder, ".randgrid-XXXXXX", path));
    rg_file file = {mkostemp(path->text, O_CLOEXEC), path->text};
    if (file.descriptor < 0)
        return rg_system_failure("create a test file in", folder);
    const uint64_t last = rg_round_up((uint64_t)team->size, RG_LARGEST_PAGE) - 1;
    randgrid_status status = rg_file_write(&file, last, "", 1);
    if (status == RANDGRID_OK)
        status = rg_file_sync(&file);
    rg_file_close(&file);
    if (status != RANDGRID_OK)
        unlink(path->text);
    return status;
}

// Every node caches the page before any node writes to it, and all write before any sends its page
// back. A file system that writes back whole pages must then lose some node's byte.
static randgrid_status write_and_read_back(const rg_team *team, const char *path, rg_file *file,
                                           bool *is_lost) {
    const bool takes_part = team->node_rank == 0;
    const uint64_t place = (uint64_t)team->rank;
    char byte = 1;
    char unused;
    RG_TRY(rg_check_same_file(team, path));
    RG_TRY(rg_team_agree(team, takes_part ? rg_file_open(file, path, true) : RANDGRID_OK));
    RG_TRY(rg_team_agree(team, takes_part ? rg_file_read(file, place, &unused, 1) : RANDGRID_OK));
    RG_TRY(rg_team_agree(team, takes_part ? rg_file_write(file, place, &byte, 1) : RANDGRID_OK));
    RG_TRY(rg_team_agree(team, takes_part ? rg_file_sync(file) : RANDGRID_OK));
    if (takes_part)
        rg_file_drop_cache(file);
    RG_TRY(rg_team_agree(team, takes_part ? rg_file_read(file, place, &byte, 1) : RANDGRID_OK));
    *is_lost = rg_team_largest(team, byte != 1);
    return RANDGRID_OK;
}

static randgrid_status test_folder(const rg_team *team, const char *folder, bool *is_lost) {
    rg_path path = {""};
    rg_file file = RG_NO_FILE;
    RG_TRY(rg_team_broadcast(team,
                             rg_leads(team) ? create_test_file(team, folder, &path) : RANDGRID_OK,
                             &path, sizeof path));
    const randgrid_status status = write_and_read_back(team, path.text, &file, is_lost);
    rg_file_close(&file);
    // NFS would keep a file that is still open somewhere, under another name.
    (void)rg_team_agree(team, RANDGRID_OK);
    if (rg_leads(team))
        unlink(path.text);
    return status;
}

#define INSTEAD "Write the file from one node, or use 'randgrid generate'"

randgrid_status rg_check_nodes_can_share_pages(const rg_team *team, const char *path) {
    if (!rg_spans_nodes(team))
        return RANDGRID_OK;
    rg_path real;
    const rg_path folder = rg_folder_of(realpath(path, real.text) ? real.text : path);
    bool is_lost = false;
    const randgrid_status status = test_folder(team, folder.text, &is_lost);
    if (status != RANDGRID_OK)
        return RG_FAIL(status,
                       "cannot tell whether several nodes can safely write '%s': %s. " INSTEAD,
                       path, rg_error_message());
    if (is_lost)
        return RG_FAIL(RANDGRID_UNSUPPORTED,
                       "'%s' is on a file system that loses data when two nodes write parts of one "
                       "page, as NFS does. " INSTEAD,
                       path);
    return RANDGRID_OK;
}
