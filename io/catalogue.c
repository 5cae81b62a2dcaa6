#include "io/catalogue.h"

#include <stdlib.h>

enum { CHUNK_CACHE_BYTES = 256 << 20, CHUNK_CACHE_SLOTS = 100003 };

bool rg_names_add(rg_names *names, const char *path) {
    path += strspn(path, "/");
    const size_t bytes = strlen(path) + 2;
    char *longer = realloc(names->text, names->bytes + bytes);
    if (!longer)
        return false;
    longer[names->bytes] = '/';
    memcpy(longer + names->bytes + 1, path, bytes - 1);
    *names = (rg_names){longer, names->bytes + bytes, names->count + 1};
    return true;
}

// A dataset has a recipe if it has either of two attributes. Losing one of them then does not hide
// the dataset from `verify`.
static bool has_recipe(hid_t object) {
    return H5Iget_type(object) == H5I_DATASET &&
           (H5Aexists(object, "storage_index") != 0 || H5Aexists(object, "draw_index") != 0);
}

static herr_t visit(hid_t root, const char *name, const H5L_info_t *link, void *names) {
    if (link->type != H5L_TYPE_HARD)
        return 0;
    RG_HANDLE object = H5Oopen(root, name, H5P_DEFAULT);
    return object >= 0 && (!has_recipe(object) || rg_names_add(names, name)) ? 0 : -1;
}

randgrid_status rg_catalogue_list(hid_t file, rg_names *names) {
    if (H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, names) < 0)
        return RG_FAILURE("its objects cannot all be listed (%s)", rg_hdf5_last_cause().text);
    return RANDGRID_OK;
}

randgrid_status rg_catalogue_open(hid_t location, const char *name, hid_t *values,
                                  rg_description *about) {
    RG_HANDLE access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, CHUNK_CACHE_SLOTS, CHUNK_CACHE_BYTES, 1);
    *about = (rg_description){0};
    *values = H5Dopen2(location, name, access);
    if (*values < 0)
        return RG_REFUSAL("there is no dataset '%s'", name);
    if (!has_recipe(*values))
        return RG_REFUSAL("the dataset '%s' has no recipe", name);
    if (rg_values_describe(*values, "it", about) != RANDGRID_OK)
        return RG_FAILURE("the dataset '%s' cannot be read: %s", name, rg_error_message());
    return RANDGRID_OK;
}
