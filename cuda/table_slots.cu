#include "cuda/table_slots.h"

namespace {

// There is a slot for the normal and for the exponential at each of three precisions.
constexpr size_t SLOTS = 6, SLOT_BYTES = 132 << 10;
struct alignas(128) slot {
    char bytes[SLOT_BYTES];
};
__device__ slot slots[SLOTS];

} // namespace

cudaError_t rg_find_table_slot(const rg_table *table, void **address) {
    if (table->slot > SLOTS || table->bytes > SLOT_BYTES)
        return cudaErrorMemoryAllocation;
    void *first = nullptr;
    const cudaError_t error = cudaGetSymbolAddress(&first, slots);
    if (error == cudaSuccess)
        *address = static_cast<slot *>(first) + (table->slot - 1);
    return error;
}
