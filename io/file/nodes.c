#include "io/file/nodes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "io/checksum.h"
#include "io/file/plain.h"

// On one node, device and inode numbers show whether two paths are one file. Between nodes they do
// not. So the leader makes a token, which is an empty file with a random name beside the file, and
// every rank must see it. Where no token can be made, as in a read-only folder, the ranks compare
// the file's attributes.

enum { LOOKS = 10, ATTRIBUTE_LOOKS = 30, MICROSECONDS_BETWEEN_LOOKS = 100000, MAX_HOSTS_NAMED = 8 };

typedef struct {
    bool exists, is_local, is_mounted_alone;
    uint64_t name;          // a hash of the last part of the path, once links are followed
    uint64_t device, inode; // of the file or, if it does not exist, of its folder
    uint64_t bytes, changed;
    // The running kernel's identifier. Device numbers can be compared only within one kernel.
    char boot[40];
} identity;

static void read_boot_id(char boot[40]) {
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (!file)
        return;
    if (!fgets(boot, 40, file))
        boot[0] = '\0';
    fclose(file);
}

static identity identify(const char *path, rg_path *folder) {
    identity found = {0};
    rg_path real;
    const char *place = realpath(path, real.text) ? real.text : path;
    *folder = rg_folder_of(place);
    found.name = rg_checksum(rg_name_of(place), strlen(rg_name_of(place)));
    struct stat around = {0};
    struct stat facts;
    (void)stat(folder->text, &around);
    found.exists = stat(place, &facts) == 0;
    if (!found.exists)
        facts = around;
    found.is_local = rg_is_on_local_disk(found.exists ? place : folder->text);
    found.is_mounted_alone = facts.st_dev != around.st_dev;
    found.device = facts.st_dev;
    found.inode = facts.st_ino;
    found.bytes = (uint64_t)facts.st_size;
    found.changed = (uint64_t)facts.st_ctim.tv_sec * 1000000000 + (uint64_t)facts.st_ctim.tv_nsec;
    read_boot_id(found.boot);
    return found;
}

static bool is_same_inode(const identity *a, const identity *b) {
    return a->device == b->device && a->inode == b->inode && strcmp(a->boot, b->boot) == 0 &&
           (a->exists || a->name == b->name);
}

// To pass for the original, a copy would need its inode number, and its time of change to the
// nanosecond.
static bool looks_the_same(const identity *mine, const identity *leaders) {
    // The file cannot be created either, which is reported when that is tried.
    if (!leaders->exists)
        return true;
    if (mine->is_local && leaders->is_local)
        return is_same_inode(mine, leaders);
    return mine->exists && mine->inode == leaders->inode && mine->bytes == leaders->bytes &&
           mine->changed == leaders->changed;
}

// Collective. A node may keep a shared file's old attributes for a while after another node has
// changed them: GlusterFS for a second, and NFS until it is asked to look again. So the ranks look
// several times, and only a difference that lasts counts.
static bool compare_attributes(const rg_team *team, const char *path) {
    for (int look = 1;; look++) {
        struct statx refreshed;
        (void)statx(AT_FDCWD, path, AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &refreshed);
        rg_path folder;
        const identity mine = identify(path, &folder);
        identity leaders = mine;
        (void)rg_team_broadcast(team, RANDGRID_OK, &leaders, sizeof leaders);
        const bool is_same = looks_the_same(&mine, &leaders);
        const bool may_be_stale = !is_same && !(mine.is_local && leaders.is_local);
        if (!rg_team_largest(team, may_be_stale) || look == ATTRIBUTE_LOOKS)
            return is_same;
        usleep(MICROSECONDS_BETWEEN_LOOKS);
    }
}

static randgrid_status token_path(const rg_path *folder, uint64_t token, rg_path *path) {
    char name[32];
    snprintf(name, sizeof name, ".randgrid-%016" PRIx64, token);
    return rg_path_with_suffix(folder->text, name, path);
}

// Creates the token file and returns its number, or returns 0 if it cannot be created.
static uint64_t leave_token(const rg_team *team, const identity *mine, const rg_path *folder,
                            rg_path *path) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t unique[] = {(uint64_t)now.tv_sec, (uint64_t)now.tv_nsec, (uint64_t)getpid(),
                               rg_checksum(team->host, strlen(team->host))};
    const uint64_t token = rg_checksum(unique, sizeof unique) | 1;
    if (token_path(folder, token ^ mine->name, path) != RANDGRID_OK)
        return 0;
    const int descriptor = open(path->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return 0;
    close(descriptor);
    return token;
}

static randgrid_status look_for_token(uint64_t token, const rg_path *folder, bool *seen) {
    rg_path path;
    struct stat facts;
    RG_TRY(token_path(folder, token, &path));
    for (int look = 0; look < LOOKS; look++) {
        *seen = stat(path.text, &facts) == 0;
        if (*seen)
            break;
        if (errno != ENOENT && errno != ENOTDIR && errno != ESTALE)
            return rg_system_failure("look in", folder->text);
        usleep(MICROSECONDS_BETWEEN_LOOKS);
    }
    return RANDGRID_OK;
}

typedef struct {
    char text[MAX_HOSTS_NAMED * (MPI_MAX_PROCESSOR_NAME + 2) + 16];
    char named[MAX_HOSTS_NAMED][MPI_MAX_PROCESSOR_NAME];
    size_t count;
} host_list;

static void add_host(void *context, const void *host, size_t count) {
    host_list *list = context;
    if (count == 0 || list->count > MAX_HOSTS_NAMED)
        return;
    for (size_t k = 0; k < list->count; k++)
        if (strcmp(list->named[k], host) == 0)
            return;
    const size_t used = strlen(list->text);
    const bool is_full = list->count == MAX_HOSTS_NAMED;
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "",
             is_full ? "and others" : (const char *)host);
    if (!is_full)
        memcpy(list->named[list->count], host, sizeof *list->named);
    list->count++;
}

static randgrid_status name_the_others(const rg_team *team, const char *path, bool is_same) {
    host_list others = {0};
    rg_team_gather(team, team->host, !is_same, sizeof team->host, add_host, &others);
    return rg_team_broadcast(
        team,
        RG_FAILURE("'%s' is not the same file for rank 0 on %s as for ranks on %s. Use a folder "
                   "that all of them share, or run on one node at a time",
                   path, team->host, others.text),
        NULL, 0);
}

randgrid_status rg_check_same_file(const rg_team *team, const char *path) {
    if (team->size == 1)
        return RANDGRID_OK;
    rg_path folder;
    const identity mine = identify(path, &folder);
    identity leaders = mine;
    RG_TRY(rg_team_broadcast(team, RANDGRID_OK, &leaders, sizeof leaders));
    if (!rg_team_largest(team, rg_spans_nodes(team) || !is_same_inode(&mine, &leaders)))
        return RANDGRID_OK;

    rg_path left;
    const bool leaves = !rg_team_largest(team, mine.is_mounted_alone) && rg_leads(team);
    const uint64_t token =
        rg_team_largest(team, leaves ? leave_token(team, &mine, &folder, &left) : 0);
    bool is_same = token || compare_attributes(team, path);
    const randgrid_status looked = rg_team_agree(
        team, token ? look_for_token(token ^ mine.name, &folder, &is_same) : RANDGRID_OK);
    if (leaves && token)
        unlink(left.text);
    RG_TRY(looked);
    return rg_team_largest(team, !is_same) ? name_the_others(team, path, is_same) : RANDGRID_OK;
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
