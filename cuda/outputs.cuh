// The kinds of value that a kernel can be built for: every transform at every precision.
#pragma once

#include "cuda/launch.cuh"
#include "maths/mapped.h"
#include "maths/search.h"

template <class T, size_t Count> struct alignas(Count * sizeof(T)) rg_vector { T of[Count]; };

// The values that fill one store of the widest kind.
template <class Output> constexpr uint32_t RG_WIDTH = 16 / sizeof(typename Output::type);
template <class Output> using rg_widest = rg_vector<typename Output::type, RG_WIDTH<Output>>;

// Stores those elements of a vector that lie among the first `count` values. An index before the
// values has wrapped to a large number, so one comparison checks both ends. A vector that starts
// below `whole_below` lies wholly among the values.
template <class T, size_t Count>
static __device__ __forceinline__ void rg_store_within(void *values, uint32_t count,
                                                       uint32_t whole_below, uint32_t index,
                                                       const rg_vector<T, Count> &made) {
    if (index < whole_below) {
        *reinterpret_cast<rg_vector<T, Count> *>(static_cast<T *>(values) + index) = made;
        return;
    }
#pragma unroll
    for (uint32_t k = 0; k < Count; k++)
        if (index + k < count)
            static_cast<T *>(values)[index + k] = made.of[k];
}

// Writing the range of the draws as constants lets the compiler fold it into the instructions.
static __device__ __forceinline__ rg_mapping rg_with_word_range(rg_mapping mapping) {
    const rg_draw_range words = RG_WORD_RANGE;
    mapping.transform.range = words;
    return mapping;
}

// A kernel that is compiled for this kind looks at the mapping's own kind at run time.
constexpr uint32_t RG_ANY_KIND = UINT32_MAX - 1;

template <uint32_t Kind>
static __device__ __forceinline__ uint32_t rg_kind(const rg_mapping &mapping) {
    return Kind == RG_ANY_KIND ? mapping.transform.kind : Kind;
}

template <uint32_t Kind, rg_precision Precision> struct rg_output {
    typedef double type;
    static constexpr bool reads_global_table = Kind == RG_TABLE_KIND;
    static constexpr unsigned draws = Precision == RG_FLOAT64_PAIR ? 2 : 1;
    static __device__ __forceinline__ type of(const rg_mapping &mapping, const uint32_t *z) {
        return rg_mapped(rg_kind<Kind>(mapping), draws == 2, &mapping, z[0], z[draws - 1]);
    }
};

template <uint32_t Kind> struct rg_output<Kind, RG_FLOAT32> {
    typedef float type;
    static constexpr bool reads_global_table = Kind == RG_TABLE_KIND;
    static constexpr unsigned draws = 1;
    static __device__ __forceinline__ type of(const rg_mapping &mapping, const uint32_t *z) {
        return rg_mappedf(rg_kind<Kind>(mapping), &mapping, z[0]);
    }
};

// Standard uniforms are the fractions themselves, and have kernels that leave the scaling out.
constexpr uint32_t RG_UNSCALED = UINT32_MAX;

template <> struct rg_output<RANDGRID_BITS, RG_WORD> {
    typedef uint32_t type;
    static constexpr bool reads_global_table = false;
    static constexpr unsigned draws = 1;
    static __device__ __forceinline__ type of(const rg_mapping &, const uint32_t *z) {
        return z[0];
    }
};

// The output for every kind in search.h. It returns a value's bits, so that reals and integers can
// share kernels.
template <class Bits, unsigned Draws> struct rg_searched {
    typedef Bits type;
    static constexpr bool reads_global_table = true;
    static constexpr unsigned draws = Draws;
    static __device__ __forceinline__ type of(const rg_mapping &mapping, const uint32_t *z) {
        const double u = rg_float64_fraction(Draws == 2, &mapping, z[0], z[Draws - 1]);
        const bool can_be_real = sizeof(Bits) == 8 || Draws == 1;
        if (!can_be_real || mapping.transform.kind != RG_SEGMENT_KIND)
            return static_cast<Bits>(rg_searched_integer(Draws == 2, &mapping, z[0], u));
        const double x = rg_searched_real(Draws == 2, &mapping, z[0], u);
        return static_cast<Bits>(sizeof(Bits) == 8 ? rg_bits(x) : rg_bitsf(rg_narrow(x)));
    }
};

template <class Choose> static auto rg_for_search(const rg_transform &transform, Choose choose) {
    const bool is_wide = RG_IS_WIDE(transform.precision);
    if (RG_IS_PAIR(transform.precision))
        return is_wide ? choose(rg_searched<uint64_t, 2>()) : choose(rg_searched<uint32_t, 2>());
    return is_wide ? choose(rg_searched<uint64_t, 1>()) : choose(rg_searched<uint32_t, 1>());
}

template <uint32_t Kind, class Choose>
static auto rg_for_precision(const rg_transform &transform, Choose choose) {
    if (transform.precision == RG_FLOAT32)
        return choose(rg_output<Kind, RG_FLOAT32>());
    if (transform.precision == RG_FLOAT64)
        return choose(rg_output<Kind, RG_FLOAT64>());
    return choose(rg_output<Kind, RG_FLOAT64_PAIR>());
}

template <class Choose> static auto rg_for_any_kind(const rg_transform &transform, Choose choose) {
    if (RG_IS_SEARCHED(transform.kind))
        return rg_for_search(transform, choose);
    return transform.precision == RG_WORD ? choose(rg_output<RANDGRID_BITS, RG_WORD>())
                                          : rg_for_precision<RG_ANY_KIND>(transform, choose);
}

// Calls choose(output) with the output type for a transform of sequence version 2, and returns the
// result.
template <class Choose>
static auto rg_for_version_2_output(const rg_transform &transform, Choose choose) {
    if (RG_IS_SEARCHED(transform.kind))
        return rg_for_search(transform, choose);
    if (transform.kind == RG_TABLE_KIND)
        return rg_for_precision<RG_TABLE_KIND>(transform, choose);
    if (transform.kind == RANDGRID_BITS)
        return choose(rg_output<RANDGRID_BITS, RG_WORD>());
    return transform.scaling.is_standard ? rg_for_precision<RG_UNSCALED>(transform, choose)
                                         : rg_for_precision<RANDGRID_UNIFORM>(transform, choose);
}

template <class Choose> static auto rg_for_output(const rg_transform &transform, Choose choose) {
    if (transform.kind == RANDGRID_EXPONENTIAL)
        return rg_for_precision<RANDGRID_EXPONENTIAL>(transform, choose);
    if (transform.kind == RANDGRID_NORMAL)
        return rg_for_precision<RANDGRID_NORMAL>(transform, choose);
    return rg_for_version_2_output(transform, choose);
}
