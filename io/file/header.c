#include "io/file/header.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/file/plain.h"
#include "io/values.h"
#include "mpi/team.h"

rg_record_names rg_record_names_of(const char *dataset) {
    rg_link_name group = {""};
    rg_record_names names;
    if (strcmp(dataset, RG_MAIN_DATASET) != 0)
        snprintf(group.text, sizeof group.text, "/" RG_STUDY_GROUP "%.400s", dataset);
    snprintf(names.checksums.text, sizeof names.checksums.text, "%.450s/checksums", group.text);
    snprintf(names.done.text, sizeof names.done.text, "%.450s/done", group.text);
    return names;
}

// A copy has left both records behind, or has been repacked into chunks. A dataset that has lost
// only one record still counts, so that the loss is reported as damage.
bool rg_has_tile_records(hid_t file, const char *name) {
    const rg_record_names records = rg_record_names_of(name);
    if (H5Lexists(file, records.checksums.text, H5P_DEFAULT) <= 0 &&
        H5Lexists(file, records.done.text, H5P_DEFAULT) <= 0)
        return false;
    RG_HANDLE values = rg_open_own_dataset(file, name);
    RG_HANDLE creation = H5Dget_create_plist(values);
    return H5Pget_layout(creation) == H5D_CONTIGUOUS;
}

static randgrid_status locate(hid_t array, const char *name, uint64_t bytes, rg_run *place) {
    *place = (rg_run){H5Dget_offset(array), bytes};
    return place->first == HADDR_UNDEF ? RG_FAILURE("%s is not stored contiguously", name)
                                       : RANDGRID_OK;
}

static randgrid_status locate_record(hid_t file, const char *name, hid_t type, uint64_t tiles,
                                     rg_run *place) {
    RG_HANDLE record = rg_open_own_dataset(file, name);
    if (record < 0)
        return RG_FAILURE("it has no dataset %s", name);
    if (!rg_array_is(record, type, 1, &tiles))
        return RG_FAILURE("%s does not have the type and shape that the recipe gives", name);
    return locate(record, name, tiles * H5Tget_size(type), place);
}

static randgrid_status read_layout(hid_t file, hid_t values, const char *name, rg_header *header) {
    const rg_record_names records = rg_record_names_of(name);
    header->layout = rg_layout_of(&header->about.recipe);
    const uint64_t tiles = rg_tile_count(&header->layout);
    rg_run parts[3];
    RG_TRY(locate(values, name, rg_dataset_bytes(&header->layout), &parts[0]));
    RG_TRY(locate_record(file, records.checksums.text, H5T_STD_U64LE, tiles, &parts[1]));
    RG_TRY(locate_record(file, records.done.text, H5T_STD_U8LE, tiles, &parts[2]));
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

static randgrid_status read_contents(hid_t file, const char *name, rg_header *header) {
    RG_HANDLE values = rg_open_own_dataset(file, name);
    if (values < 0)
        return RG_FAILURE("it has no dataset %s", name);
    RG_TRY(rg_values_describe(values, name, &header->about));
    return read_layout(file, values, name, header);
}

// What to read from a file: the header of the dataset `name`, or else the record of a study.
typedef struct {
    const char *name;
    rg_header *header;
    rg_study_record *study;
} query;

static rg_file_state open_and_read(const char *path, query wanted) {
    RG_HANDLE file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (file < 0)
        return RG_FAIL(RG_FILE_UNOPENABLE, "'%s' is truncated or damaged (%s)", path,
                       rg_hdf5_last_cause().text);
    const randgrid_status status = wanted.header ? read_contents(file, wanted.name, wanted.header)
                                                 : rg_study_read(file, wanted.study);
    if (status == RANDGRID_OUT_OF_MEMORY) // Running out of memory says nothing about the file.
        return RG_FAIL(RG_FILE_INACCESSIBLE, "cannot read '%s': %s", path, rg_error_message());
    if (status != RANDGRID_OK)
        return RG_FAIL(RG_FILE_FOREIGN, "'%s' is not a file that this randgrid can read: %s", path,
                       rg_error_message());
    return RG_FILE_VALID;
}

// A disk error must not pass for a fault in the file's contents, or --force would discard the file.
static rg_file_state read_hdf5(const char *path, query wanted) {
    rg_hdf5_watch watch;
    rg_hdf5_watch_begin(&watch);
    const rg_file_state state = open_and_read(path, wanted);
    rg_hdf5_watch_end(&watch);
    if (watch.cause.from_the_system)
        return RG_FAIL(RG_FILE_INACCESSIBLE, "cannot read '%s': %s", path, watch.cause.text);
    return state;
}

// What a file begins with, before HDF5 is asked to open it.
typedef struct {
    struct stat facts;
    char bytes[4096];
    size_t length;
} file_start;

// Returns 0, or the error number of the call that failed after setting the error message.
static int read_start(const char *path, file_start *start) {
    rg_file file;
    if (rg_file_open(&file, path, false) != RANDGRID_OK)
        return errno;
    // Opening has refreshed the node's cache, so the size is taken again.
    randgrid_status status =
        fstat(file.descriptor, &start->facts) == 0 ? RANDGRID_OK : rg_system_failure("read", path);
    start->length = rg_min_u64((uint64_t)start->facts.st_size, sizeof start->bytes);
    if (status == RANDGRID_OK)
        status = rg_file_read(&file, 0, start->bytes, start->length);
    const int error = status == RANDGRID_OK ? 0 : errno;
    rg_file_close(&file);
    return error;
}

// Returns RG_FILE_VALID if `path` is a regular file whose start could be read.
//
// For a second or so a node may remember a file that another node has removed or replaced. That
// shows only when the file is opened, or even only when it is read, so such a failure is tried
// again.
static rg_file_state look_at(const char *path, file_start *start) {
    enum { TRIES = 30, MICROSECONDS_BETWEEN_TRIES = 100000 };
    for (int tries = 1;; tries++, usleep(MICROSECONDS_BETWEEN_TRIES)) {
        const bool exists = stat(path, &start->facts) == 0;
        if (exists && !S_ISREG(start->facts.st_mode))
            return RG_FAIL(RG_FILE_INACCESSIBLE, "'%s' is not a regular file", path);
        const int error = exists ? read_start(path, start) : errno;
        if (error == 0)
            return RG_FILE_VALID;
        if (!exists)
            rg_system_failure("open", path);
        const bool may_be_stale = error == ESTALE || (exists && error == ENOENT);
        if (!may_be_stale || tries == TRIES)
            return error == ENOENT ? RG_FILE_ABSENT : RG_FILE_INACCESSIBLE;
    }
}

static rg_file_state probe(const char *path, query wanted) {
    static const char signature[8] = "\211HDF\r\n\032\n";
    file_start start;
    static const char zeros[sizeof start.bytes];
    const rg_file_state state = look_at(path, &start);
    if (state != RG_FILE_VALID)
        return state;
    if (wanted.header)
        *wanted.header =
            (rg_header){.file_bytes = (uint64_t)start.facts.st_size, .inode = start.facts.st_ino};
    if (start.length > 0 &&
        memcmp(start.bytes, signature, rg_min_u64(start.length, sizeof signature)) == 0)
        return read_hdf5(path, wanted);
    rg_set_error("'%s' is %s", path, start.length ? "not an HDF5 file" : "empty");
    return memcmp(start.bytes, zeros, start.length) == 0 ? RG_FILE_UNOPENABLE : RG_FILE_FOREIGN;
}

rg_file_state rg_header_probe(const char *path, const char *name, rg_header *header) {
    return probe(path, (query){name, header, NULL});
}

rg_file_state rg_study_probe(const char *path, rg_study_record *study) {
    study->count = 0;
    return probe(path, (query){.study = study});
}

bool rg_tiles_have_own_pages(const rg_header *header) {
    return header->values_at % RG_LARGEST_PAGE == 0 && header->checksums_at < header->values_at &&
           header->done_at < header->values_at;
}

// Whether `generate` gives this name to /values, to one of its records, or to a long array.
static bool is_generated_name(const char *name) {
    const rg_record_names records = rg_record_names_of(RG_MAIN_DATASET);
    const char *values = rg_name_of(RG_MAIN_DATASET);
    const size_t length = strlen(values);
    if (strncmp(name, values, length) != 0)
        return strcmp(name, rg_name_of(records.checksums.text)) == 0 ||
               strcmp(name, rg_name_of(records.done.text)) == 0;
    const rg_field *field = name[length] == '_' ? rg_field_named(name + length + 1) : NULL;
    return name[length] == '\0' || (field && field->kind == RG_FIELD_NUMBERS);
}

// Returns 1, which ends the iteration, at the first object that `generate` does not write.
static herr_t find_users_object(hid_t file, const char *name, const H5L_info_t *link,
                                void *context) {
    const rg_study_record *study = context;
    (void)link;
    if (study->count ? rg_study_has(study, name) || strcmp(name, RG_STUDY_GROUP) == 0
                     : is_generated_name(name))
        return 0;
    RG_HANDLE object = rg_open_own_dataset(file, name);
    const bool is_empty_scale =
        object >= 0 && H5Aexists(object, "REFERENCE_LIST") > 0 && H5Dget_storage_size(object) == 0;
    return !is_empty_scale;
}

bool rg_holds_only_generated(const char *path) {
    RG_HANDLE file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    rg_study_record study;
    return rg_study_read(file, &study) == RANDGRID_OK &&
           H5Literate(file, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, find_users_object, &study) == 0;
}

randgrid_status rg_header_broadcast(const rg_team *team, randgrid_status leaders,
                                    rg_header *header) {
    RG_TRY(rg_team_broadcast(team, leaders, header, sizeof *header));
    return rg_team_broadcast_recipe(team, &header->about.recipe);
}
