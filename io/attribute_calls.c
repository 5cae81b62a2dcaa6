#include "io/attribute_calls.h"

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
