// The bridge and the correlation. stage_loops.h includes this file once for each floating-point
// type, after defining the macros that are undefined at its end.

// The bridge reads the batch's normals, and writes the increments of its paths end to end in the
// batch's spare array. Each split must wait for the result of its parent. So a split is done for
// all the paths before the next, which hides that wait.

// Returns the right half of a split, given its left half.
RG_INLINE REAL TYPED(right_half)(bool has_times, REAL share, REAL spread, REAL whole, REAL z,
                                 REAL left) {
    return has_times ? FUSED(spread, whole, -share * z) : whole - left;
}

// Goes down from the bridge's root to the subtree, and stores the subtree's whole increment in its
// first step.
RG_INLINE void TYPED(descend)(const rg_stage_batch *batch, size_t factors, bool has_times) {
    const rg_split *splits = batch->stage->table.cells;
    const size_t paths = batch->paths, from = batch->normals_pitch,
                 to = batch->tree.steps * factors;
    const REAL *restrict z = batch->normals;
    REAL *restrict whole = batch->spare;
    const REAL first_spread = (REAL)splits[0].spread;
    for (size_t path = 0; path < paths; path++)
        for (size_t f = 0; f < factors; f++)
            whole[path * to + f] = first_spread * z[path * from + f];
    for (uint32_t level = 0; level < batch->tree.level; level++) {
        const rg_split *split = &splits[rg_normals_of(batch->stage, batch->tree, level).first];
        const REAL share = (REAL)split->share, spread = (REAL)split->spread;
        const bool is_left = batch->tree.first_step < split->middle;
        z += factors;
        for (size_t path = 0; path < paths; path++)
            for (size_t f = 0; f < factors; f++) {
                REAL *x = &whole[path * to + f];
                const REAL normal = z[path * from + f];
                const REAL part = FUSED(share, *x, spread * normal);
                *x = is_left ? part : TYPED(right_half)(has_times, share, spread, *x, normal, part);
            }
    }
}

// Applies the splits of one level within the subtree.
RG_INLINE void TYPED(split)(const rg_stage_batch *batch, rg_normals normals, const REAL *given,
                            size_t factors, bool has_times) {
    const rg_split *splits = (const rg_split *)batch->stage->table.cells + normals.first;
    const size_t first_step = batch->tree.first_step;
    const size_t paths = batch->paths, from = batch->normals_pitch,
                 to = batch->tree.steps * factors;
    for (size_t j = 0; j < normals.count; j++) {
        const REAL share = (REAL)splits[j].share, spread = (REAL)splits[j].spread;
        const REAL *restrict z = given + j * factors;
        REAL *restrict left = (REAL *)batch->spare + (splits[j].left - first_step) * factors;
        REAL *restrict right = (REAL *)batch->spare + (splits[j].middle - first_step) * factors;
        for (size_t path = 0; path < paths; path++)
            for (size_t f = 0; f < factors; f++) {
                const REAL whole = left[path * to + f];
                const REAL normal = z[path * from + f];
                const REAL part = FUSED(share, whole, spread * normal);
                left[path * to + f] = part;
                right[path * to + f] =
                    TYPED(right_half)(has_times, share, spread, whole, normal, part);
            }
    }
}

RG_INLINE void TYPED(bridge)(const rg_stage_batch *batch, size_t factors, bool has_times) {
    const REAL *z = (const REAL *)batch->normals + (1 + batch->tree.level) * factors;
    TYPED(descend)(batch, factors, has_times);
    for (uint32_t level = batch->tree.level; level <= batch->stage->last_level; level++) {
        const rg_normals normals = rg_normals_of(batch->stage, batch->tree, level);
        TYPED(split)(batch, normals, z, factors, has_times);
        z += normals.count * factors;
    }
}

// The correlation is a matrix product, in which each step of each path is a row of `factors`
// values. Every sum runs from factor 0 up, as the recipe's bits require.
typedef struct {
    const REAL *columns; // of the Cholesky factor
    size_t factors;
    REAL scale, shift;
} TYPED(product);

// Makes `vectors` vectors of each of `rows` rows, from factor `first` on. The sums stop at the last
// of those factors. For the earlier ones that adds some of the zeros above the Cholesky factor's
// diagonal, which changes nothing. The lanes past the last factor spill into the next row.
RG_INLINE void TYPED(tile)(const TYPED(product) * product, size_t first, size_t rows,
                           size_t vectors, const REAL *x, REAL *to) {
    const size_t factors = product->factors;
    const size_t terms = rg_min_u64(factors, first + vectors * LANES);
    VECTOR sums[TILE_ROWS][TILE_VECTORS];
#pragma GCC unroll 12
    for (size_t k = 0; k < rows * vectors; k++)
        sums[k / vectors][k % vectors] = VECTOR_OF(0);
    for (size_t g = 0; g < terms; g++) {
        VECTOR weights[TILE_VECTORS];
#pragma GCC unroll 2
        for (size_t v = 0; v < vectors; v++)
            memcpy(&weights[v], product->columns + g * factors + first + v * LANES, sizeof(VECTOR));
#pragma GCC unroll 12
        for (size_t k = 0; k < rows * vectors; k++) {
            const size_t row = k / vectors, v = k % vectors;
            sums[row][v] = VECTOR_FUSED(weights[v], VECTOR_OF(x[row * factors + g]), sums[row][v]);
        }
    }
#pragma GCC unroll 12
    for (size_t k = 0; k < rows * vectors; k++) {
        const size_t row = k / vectors, v = k % vectors;
        const VECTOR value =
            VECTOR_FUSED(VECTOR_OF(product->scale), sums[row][v], VECTOR_OF(product->shift));
        memcpy(to + row * factors + first + v * LANES, &value, sizeof value);
    }
}

// Makes the same factors of every row. The last tile may overlap the one before it.
RG_INLINE void TYPED(tiles)(const TYPED(product) * product, size_t first, size_t rows,
                            size_t vectors, const REAL *x, REAL *to) {
    for (size_t row = 0; rows >= TILE_ROWS && row < rows; row += TILE_ROWS) {
        const size_t at = rg_min_u64(row, rows - TILE_ROWS) * product->factors;
        TYPED(tile)(product, first, TILE_ROWS, vectors, x + at, to + at);
    }
    for (size_t row = 0; rows < TILE_ROWS && row < rows; row++)
        TYPED(tile)
    (product, first, 1, vectors, x + row * product->factors, to + row * product->factors);
}

// The last factors are made first, so that the earlier ones overwrite their spill.
static void TYPED(correlate)(TYPED(product) product, size_t rows, const REAL *x, REAL *to) {
    size_t vectors = rg_divide_up(product.factors, LANES);
    if (vectors % TILE_VECTORS != 0)
        TYPED(tiles)(&product, --vectors * LANES, rows, 1, x, to);
    while (vectors > 0) {
        vectors -= TILE_VECTORS;
        TYPED(tiles)(&product, vectors * LANES, rows, TILE_VECTORS, x, to);
    }
}

static const REAL *TYPED(stage)(const rg_stage_batch *batch, REAL scale, REAL shift) {
    const rg_stage *stage = batch->stage;
    const size_t rows = batch->paths * batch->tree.steps;
    // The compiler vectorises the bridge's loops over the factors. One factor is compiled
    // separately, and so is a bridge with times.
    if (stage->has_times && batch->factors == 1)
        TYPED(bridge)(batch, 1, true);
    else if (stage->has_times)
        TYPED(bridge)(batch, batch->factors, true);
    else if (stage->has_bridge && batch->factors == 1)
        TYPED(bridge)(batch, 1, false);
    else if (stage->has_bridge)
        TYPED(bridge)(batch, batch->factors, false);
    REAL *x = stage->has_bridge ? batch->spare : batch->normals;
    if (!stage->has_correlation) {
        const size_t count = rows * batch->factors;
        for (size_t k = 0; k < count; k++)
            x[k] = FUSED(scale, x[k], shift);
        return x;
    }
    REAL *correlated = stage->has_bridge ? batch->normals : batch->spare;
    const void *columns = (const char *)stage->table.cells + stage->table.plane_bytes;
    TYPED(correlate)((TYPED(product)){columns, stage->factors, scale, shift}, rows, x, correlated);
    return correlated;
}

#undef REAL
#undef FUSED
#undef VECTOR
#undef VECTOR_OF
#undef VECTOR_FUSED
#undef LANES
#undef TYPED
