#include "cpu/lines.h"

#include <string.h>

RG_INLINE void spread(const char *values, size_t count, size_t bytes, uint64_t stride, char *to) {
    for (size_t k = 0; k < count; k++)
        memcpy(to + k * stride * bytes, values + k * bytes, bytes);
}

void rg_batch_store(rg_line_batch *batch) {
    const rg_mapping *mapping = &batch->plan->mapping;
    const uint32_t *first = rg_batch_plane(batch, 0);
    const uint32_t *second = rg_batch_plane(batch, 1);
    const size_t bytes = batch->plan->layout.value_bytes;
    const size_t length = batch->box.line.count;
    const uint64_t stride = batch->box.line.stride;
    batch->kernels->transform(mapping, first, second, batch->lines * length, batch->scratch);
    for (size_t line = 0; line < batch->lines; line++) {
        const char *values = (const char *)batch->scratch + line * length * bytes;
        char *to = batch->array + batch->offsets[line] * bytes;
        if (stride == 1)
            memcpy(to, values, length * bytes);
        else if (bytes == sizeof(uint32_t))
            spread(values, length, sizeof(uint32_t), stride, to);
        else
            spread(values, length, sizeof(uint64_t), stride, to);
    }
    batch->lines = 0;
}
