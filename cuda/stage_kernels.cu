#include "cuda/stage_kernels.h"

#include "cuda/outputs.cuh"
#include "cuda/reals.cuh"

namespace {

#define FOR_EACH(item, count)                                                                      \
    for (uint32_t item = threadIdx.x; (item) < (count); (item) += RG_STAGE_THREADS)

// A split's normal is kept in the place where the split will put its right half, so one array holds
// both the normals and the results.
template <class Real, bool HasOneFactor> struct part {
    const rg_stage_launch &launch;
    Real *held;
    rg_subtree tree;
    uint32_t paths;
    const Real *normals; // of the first path

    __device__ __forceinline__ const rg_split *splits() const { return rg_splits_of(launch.stage); }
    __device__ __forceinline__ uint32_t factors() const {
        return HasOneFactor ? 1 : launch.factors.d;
    }
    __device__ __forceinline__ uint32_t step_of(uint32_t point) const {
        return HasOneFactor ? point : rg_quotient(point, launch.factors);
    }

    // A thread issues all of its loads before it waits for any of them.
    __device__ __forceinline__ void load_paths() const {
        constexpr uint32_t each = (RG_STAGE_BYTES / sizeof(Real) - 1) / RG_STAGE_THREADS + 1;
        const uint32_t count = paths * launch.path_values;
        Real loaded[each];
#pragma unroll
        for (uint32_t k = 0; k < each; k++) {
            const uint32_t item = threadIdx.x + k * RG_STAGE_THREADS;
            loaded[k] = item < count ? normals[item] : 0;
        }
#pragma unroll
        for (uint32_t k = 0; k < each; k++) {
            const uint32_t item = threadIdx.x + k * RG_STAGE_THREADS;
            if (item >= count)
                continue;
            const uint32_t path = rg_quotient(item, launch.part_values);
            const uint32_t point = item - path * launch.path_values;
            const uint32_t j = step_of(point);
            const uint32_t step = launch.stage.has_bridge ? splits()[j].middle : j;
            const Real z = loaded[k];
            held[path * launch.pitch + point + (step - j) * factors()] =
                launch.stage.has_bridge && j == 0 ? rg_whole_path(launch.stage, z) : z;
        }
    }

    __device__ __forceinline__ void load_subtree() const {
        FOR_EACH(factor, factors()) {
            Real whole = rg_whole_path(launch.stage, normals[factor]);
            for (uint32_t level = 0; level < tree.level; level++) {
                const uint32_t j = rg_normals_of(&launch.stage, tree, level).first;
                const rg_split split = splits()[j];
                const Real z = normals[j * factors() + factor];
                const Real left = rg_left_half(split, whole, z);
                whole = tree.first_step < split.middle
                            ? left
                            : rg_right_half(launch.stage, split, whole, z, left);
            }
            held[factor] = whole;
        }
        for (uint32_t level = tree.level; level <= launch.stage.last_level; level++) {
            const rg_normals run = rg_normals_of(&launch.stage, tree, level);
            FOR_EACH(item, run.count * factors()) {
                const uint32_t j = step_of(item);
                held[item + (splits()[run.first + j].middle - tree.first_step - j) * factors()] =
                    normals[run.first * factors() + item];
            }
        }
    }

    // Each thread works on one path throughout. The paths of adjacent threads lie in different
    // banks of shared memory.
    __device__ __forceinline__ void split_levels() const {
        const uint32_t lane = rg_quotient(threadIdx.x, launch.part_paths);
        const uint32_t lanes = rg_quotient(RG_STAGE_THREADS, launch.part_paths);
        const uint32_t path = threadIdx.x - lane * launch.part_paths.d;
        Real *own = held + path * launch.pitch;
        for (uint32_t level = tree.level; level <= launch.stage.last_level; level++) {
            const rg_normals run = rg_normals_of(&launch.stage, tree, level);
            const uint32_t items = path < paths && lane < lanes ? run.count * factors() : 0;
            for (uint32_t item = lane; item < items; item += lanes) {
                const uint32_t j = step_of(item);
                const rg_split split = splits()[run.first + j];
                Real &left = own[item + (split.left - tree.first_step - j) * factors()];
                Real &right = own[item + (split.middle - tree.first_step - j) * factors()];
                const Real whole = left;
                const Real half = rg_left_half(split, whole, right);
                left = half;
                right = rg_right_half(launch.stage, split, whole, right, half);
            }
            __syncthreads();
        }
    }

    __device__ __forceinline__ void store(Real *values) const {
        const rg_stage &stage = launch.stage;
        const Real *columns = rg_columns_of<Real>(stage);
#pragma unroll 4
        FOR_EACH(item, paths * tree.steps * factors()) {
            const uint32_t path = rg_quotient(item, launch.part_values);
            const uint32_t point = item - path * launch.path_values;
            const Real *own = held + path * launch.pitch + point;
            Real x = *own;
            if (!HasOneFactor && stage.has_correlation) {
                const uint32_t factor = point - step_of(point) * factors();
                x = 0;
                for (uint32_t g = 0; g <= factor; g++)
                    x = rg_fused(columns[g * factors() + factor], *(own - factor + g), x);
            }
            values[item] = rg_scaled(stage, x);
        }
    }
};

template <class Real, bool HasOneFactor>
__global__ void __launch_bounds__(RG_STAGE_THREADS, 4) stage(const rg_stage_launch launch) {
    __shared__ Real held[RG_STAGE_BYTES / sizeof(Real)];
    const uint64_t path = uint64_t{blockIdx.x >> launch.level} * launch.part_paths.d;
    const uint64_t left = launch.paths - path;
    rg_subtree tree = {0, 0, 0,
                       launch.stage.has_bridge ? static_cast<uint32_t>(launch.stage.steps) : 1};
    while (tree.level < launch.level)
        tree = rg_half_of(tree, blockIdx.x >> (launch.level - 1 - tree.level) & 1);
    const part<Real, HasOneFactor> mine = {
        launch, held, tree,
        left < launch.part_paths.d ? static_cast<uint32_t>(left) : launch.part_paths.d,
        static_cast<const Real *>(launch.normals) + path * launch.path_values};
    if (launch.level == 0)
        mine.load_paths();
    else
        mine.load_subtree();
    __syncthreads();
    if (launch.stage.has_bridge)
        mine.split_levels();
    mine.store(static_cast<Real *>(launch.values) + path * launch.path_values +
               size_t{tree.first_step} * launch.factors.d);
}

} // namespace

cudaError_t rg_stage_launch_kernel(rg_stage_launch *launch, bool single, unsigned blocks,
                                   cudaStream_t stream) {
    void (*const kernels[2][2])(rg_stage_launch) = {{stage<double, false>, stage<double, true>},
                                                    {stage<float, false>, stage<float, true>}};
    void *arguments[] = {launch};
    return rg_launch(kernels[single][launch->factors.d == 1], dim3(blocks), dim3(RG_STAGE_THREADS),
                     arguments, stream);
}
