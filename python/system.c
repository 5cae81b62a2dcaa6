// Two questions that the Python package has for the operating system, which the library's public
// API does not cover. Everything else that the package calls is in <randgrid/bindings.h>.
#include "base/system.h"
#include "io/file/plain.h"

// Returns the memory limit of this process's control group, which is infinite if it has none.
RANDGRID_API double randgrid_py_memory_limit(void) { return rg_cgroup_memory_bytes().amount; }

// Reserves space on the disk for an open file to grow by `bytes`. Messages call the file `name`.
RANDGRID_API randgrid_status randgrid_py_reserve(int descriptor, const char *name, uint64_t bytes) {
    return rg_space_reserve_more(&(rg_file){descriptor, name}, bytes);
}
