#include "io/study.h"

#include <stdlib.h>
#include <string.h>

#include "io/attributes.h"

#define VARIABLES "randgrid_variables"
#define DIGEST "randgrid_digest"

bool rg_study_has(const rg_study_record *study, const char *name) {
    for (size_t k = 0; k < study->count; k++)
        if (strcmp(study->names[k], name + strspn(name, "/")) == 0)
            return true;
    return false;
}

typedef struct {
    const char *name;
    const rg_digest *digest;
} entry;

static int by_name(const void *a, const void *b) {
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

rg_digest rg_study_digest(const rg_study_record *study, const rg_digest *digests) {
    entry entries[RANDGRID_MAX_VARIABLES];
    for (size_t k = 0; k < study->count; k++)
        entries[k] = (entry){study->names[k], &digests[k]};
    qsort(entries, study->count, sizeof *entries, by_name);
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    for (const entry *each = entries; each < entries + study->count; each++) {
        rg_hasher_add(&hasher, each->name, strlen(each->name) + 1);
        rg_hasher_add(&hasher, each->digest->hex, RG_DIGEST_LENGTH);
    }
    return rg_hasher_digest(&hasher);
}

bool rg_study_create(hid_t file, const rg_study_record *study) {
    const rg_digest no_digest = {""};
    return rg_attribute_put_names(file, VARIABLES, study->count, study->names) &&
           rg_attribute_put_text(file, DIGEST, no_digest.hex, RG_DIGEST_LENGTH);
}

bool rg_study_set_digest(hid_t file, const rg_digest *digest) {
    return rg_attribute_set_digest(file, DIGEST, digest);
}

// Reads from 1 to `most` strings of fixed length, each into `bytes` bytes. Returns their number, or
// 0 if the attribute is anything else.
static size_t read_strings(hid_t file, const char *name, size_t bytes, size_t most, void *strings) {
    RG_HANDLE attribute = H5Aopen(file, name, H5P_DEFAULT);
    RG_HANDLE stored = H5Aget_type(attribute);
    RG_HANDLE space = H5Aget_space(attribute);
    RG_HANDLE type = H5Tcopy(H5T_C_S1);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    const bool was_read = count > 0 && (size_t)count <= most && H5Tis_variable_str(stored) == 0 &&
                          H5Tset_size(type, bytes) >= 0 &&
                          H5Tset_cset(type, H5Tget_cset(stored)) >= 0 &&
                          H5Aread(attribute, type, strings) >= 0;
    return was_read ? (size_t)count : 0;
}

randgrid_status rg_study_read(hid_t file, rg_study_record *study) {
    *study = (rg_study_record){0};
    if (H5Aexists(file, VARIABLES) <= 0)
        return RANDGRID_OK;
    const size_t count =
        read_strings(file, VARIABLES, sizeof *study->names, RANDGRID_MAX_VARIABLES, study->names);
    if (count == 0 || !read_strings(file, DIGEST, sizeof study->digest.hex, 1, study->digest.hex))
        return RG_FAILURE("its attribute %s has the wrong type or size",
                          count ? DIGEST : VARIABLES);
    for (; study->count < count; study->count++) {
        char *name = study->names[study->count];
        if (rg_take_variable_name(name, name) != RANDGRID_OK || rg_study_has(study, name))
            return RG_FAILURE("its attribute " VARIABLES " has an impossible name");
    }
    return RANDGRID_OK;
}
