#include "cpu/lines.h"

#include <string.h>

RG_INLINE void spread(const char *values, size_t count, size_t bytes, uint64_t stride, char *to) {
    for (size_t k = 0; k < count; k++)
        memcpy(to + k * stride * bytes, values + k * bytes, bytes);
}

void rg_batch_store(rg_line_batch *batch) {
    const rg_mapping *mapping = &batch->plan->mapping;
    const size_t bytes = batch->plan->layout.value_bytes;
    const size_t length = batch->box.line.count;
    const uint64_t stride = batch->box.line.stride;
    batch->kernels->transform(mapping, rg_batch_uniforms(batch), batch->lines * length,
                              batch->scratch);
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

// Longer batches gain nothing, and would leave the first-level cache.
enum { MAX_COLUMN_PATHS = 1024 };

rg_column rg_column_of(const rg_line_batch *batch, rg_box_axis across, const rg_box_walk *walk) {
    const rg_plan *plan = batch->plan;
    const size_t length = batch->box.line.count;
    const size_t at_once =
        rg_min_u64(MAX_COLUMN_PATHS, RG_BATCH_VALUES / length / RG_GROUP * RG_GROUP);
    return (rg_column){.corner = rg_place_of(&plan->layout, walk->index),
                       .paths = across.count,
                       .path_step = rg_place_of(&plan->layout, across.step).path,
                       .at_once = at_once,
                       .pitch = at_once * RG_DRAWS_PER_VALUE(plan->mapping.transform.precision),
                       .offset = walk->offset,
                       .stride = across.stride};
}

void rg_column_store(rg_line_batch *batch, const rg_column *column, rg_run paths) {
    const size_t bytes = batch->plan->layout.value_bytes;
    const rg_box_axis line = batch->box.line;
    for (size_t point = 0; point < line.count; point++) {
        char *to = batch->array +
                   (column->offset + paths.first * column->stride + point * line.stride) * bytes;
        char *values = column->stride == 1 ? to : (char *)batch->scratch;
        batch->kernels->transform(&batch->plan->mapping,
                                  rg_batch_uniforms(batch) + point * column->pitch, paths.count,
                                  values);
        if (values != to && bytes == sizeof(uint32_t))
            spread(values, paths.count, sizeof(uint32_t), column->stride, to);
        else if (values != to)
            spread(values, paths.count, sizeof(uint64_t), column->stride, to);
    }
}
