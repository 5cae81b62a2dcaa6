// The bridge and the correlation, which stage_loops.h includes once for each REAL.

// Applies some splits of the bridge. A split must wait for the result of its parent, so each split
// is done for all the paths before the next, which hides that wait. The compiler vectorises the
// loop over the factors. The case of one factor is compiled separately.
RG_INLINE void TYPED(split)(const rg_stage_batch *batch, rg_normals normals, const REAL *given,
                            size_t factors) {
    const rg_split *splits = (const rg_split *)batch->stage->table.cells + normals.first;
    const size_t first_step = batch->tree.first_step;
    const size_t paths = batch->paths, pitch = batch->pitch;
    for (size_t j = 0; j < normals.count; j++) {
        const REAL share = (REAL)splits[j].share, spread = (REAL)splits[j].spread;
        const REAL *restrict z = given + j * factors;
        REAL *restrict left = (REAL *)batch->values + (splits[j].left - first_step) * factors;
        REAL *restrict right = (REAL *)batch->values + (splits[j].middle - first_step) * factors;
        for (size_t at = 0; at < paths * pitch; at += pitch)
            for (size_t k = at; k < at + factors; k++) {
                const REAL whole = left[k];
                const REAL part = FUSED(share, whole, spread * z[k]);
                left[k] = part;
                right[k] = whole - part;
            }
    }
}

// Goes down from the bridge's root to the subtree, and stores the subtree's whole increment in its
// first step.
static void TYPED(descend)(const rg_stage_batch *batch, size_t path, size_t factor) {
    const rg_split *splits = batch->stage->table.cells;
    const REAL *z = (const REAL *)batch->normals + path * batch->pitch + factor;
    REAL whole = (REAL)splits[0].spread * *z;
    for (uint32_t level = 0; level < batch->tree.level; level++) {
        const rg_split *split = &splits[rg_normals_of(batch->stage, batch->tree, level).first];
        z += batch->stage->factors;
        const REAL part = FUSED((REAL)split->share, whole, (REAL)split->spread * *z);
        whole = batch->tree.first_step < split->middle ? part : whole - part;
    }
    ((REAL *)batch->values)[path * batch->pitch + factor] = whole;
}

static void TYPED(bridge)(const rg_stage_batch *batch) {
    const size_t factors = batch->stage->factors;
    const REAL *z = (const REAL *)batch->normals + (1 + batch->tree.level) * factors;
    for (size_t path = 0; path < batch->paths; path++)
        for (size_t factor = 0; factor < factors; factor++)
            TYPED(descend)(batch, path, factor);
    for (uint32_t level = batch->tree.level; level <= batch->stage->last_level; level++) {
        const rg_normals normals = rg_normals_of(batch->stage, batch->tree, level);
        if (factors == 1)
            TYPED(split)(batch, normals, z, 1);
        else
            TYPED(split)(batch, normals, z, factors);
        z += normals.count * factors;
    }
}

// Multiplies one step's factors by the Cholesky factor. With few factors this is done in place,
// from the last factor back. With many it goes column by column. In both cases each sum runs from
// factor 0 up, so the bits are the same.
static void TYPED(correlate)(const rg_stage *stage, REAL *restrict x) {
    const size_t factors = stage->factors;
    const REAL *columns =
        (const REAL *)((const char *)stage->table.cells + stage->table.plane_bytes);
    for (size_t f = factors; factors < MANY_FACTORS && f-- > 0;) {
        REAL sum = 0;
        for (size_t g = 0; g <= f; g++)
            sum = FUSED(columns[g * factors + f], x[g], sum);
        x[f] = sum;
    }
    if (factors < MANY_FACTORS)
        return;
    REAL sums[RG_MAX_FACTORS];
    memset(sums, 0, factors * sizeof *sums);
    for (size_t g = 0; g < factors; g++)
        for (size_t f = g; f < factors; f++)
            sums[f] = FUSED(columns[g * factors + f], x[g], sums[f]);
    memcpy(x, sums, factors * sizeof *sums);
}

static void TYPED(stage)(const rg_stage_batch *batch, REAL scale, REAL shift) {
    const rg_stage *stage = batch->stage;
    const size_t count = (size_t)batch->tree.steps * stage->factors;
    if (stage->has_bridge)
        TYPED(bridge)(batch);
    for (size_t path = 0; path < batch->paths; path++) {
        REAL *x = (REAL *)batch->values + path * batch->pitch;
        for (size_t k = 0; stage->has_correlation && k < count; k += stage->factors)
            TYPED(correlate)(stage, x + k);
        for (size_t k = 0; k < count; k++)
            x[k] = FUSED(scale, x[k], shift);
    }
}
