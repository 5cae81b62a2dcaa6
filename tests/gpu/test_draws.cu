// Values by id and quantiles of arrays on a GPU, against the CPU's. nvcc builds this twice, with
// and without --use_fast_math.
#include <randgrid/quantile_arrays.h>

#include <vector>

#include "gpu/on_gpu.h"
#include "support/draw_sample.h"

namespace {

#ifdef RG_ON_STANDIN
constexpr size_t IDS = 2000;
#else
constexpr size_t IDS = 200000;
#endif

template <class T> struct on_device {
    T *at = nullptr;
    size_t count;

    explicit on_device(const std::vector<T> &from) : count(from.size()) {
        assert_cuda(cudaMalloc(reinterpret_cast<void **>(&at), count * sizeof(T)));
        assert_cuda(cudaMemcpy(at, from.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    on_device(const on_device &) = delete;
    ~on_device() { (void)cudaFree(at); }

    void assert_equals(const std::vector<T> &wanted) const {
        std::vector<T> found(count);
        assert_cuda(cudaDeviceSynchronize());
        assert_cuda(cudaMemcpy(found.data(), at, count * sizeof(T), cudaMemcpyDeviceToHost));
        assert_memory_equal(found.data(), wanted.data(), count * sizeof(T));
    }
};

randgrid_key key_for(const char *name) {
    return randgrid_key_of(randgrid_stream_of(1, name, 0), 5);
}

__global__ void sample(randgrid_key key, uint64_t *bits) {
    const size_t id = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    draw_sample(key, id, bits + id * SAMPLE_VALUES);
}

TEST(a_kernel_draws_the_hosts_bits) {
    randgrid_key key = key_for("sample");
    std::vector<uint64_t> wanted(IDS * SAMPLE_VALUES);
    on_device<uint64_t> found(wanted);
    void *arguments[] = {&key, &found.at};
    assert_cuda(cudaLaunchKernel<void(randgrid_key, uint64_t *)>(sample, dim3(IDS / 100), dim3(100),
                                                                 arguments, 0, nullptr));
    for (size_t id = 0; id < IDS; id++)
        draw_sample(key, id, &wanted[id * SAMPLE_VALUES]);
    found.assert_equals(wanted);
}

TEST(arrays_have_the_cpus_bits_and_name_their_first_bad_element) {
    constexpr size_t COUNT = IDS + 1;
    std::vector<double> u(COUNT), shapes(COUNT), chances(COUNT), reals(COUNT);
    std::vector<int64_t> trials(COUNT), counts(COUNT);
    for (size_t k = 0; k < COUNT; k++) {
        randgrid_draws draws = randgrid_draws_of(key_for("arrays"), k);
        u[k] = randgrid_draw_uniform(&draws);
        shapes[k] = sample_parameter(&draws, -4, 14);
        chances[k] = sample_parameter(&draws, -4, 4);
        trials[k] = randgrid_draw_integer(&draws, 0, 300);
    }
    const on_device<double> gpu_u(u), gpu_shapes(shapes), gpu_chances(chances), gpu_reals(reals);
    const on_device<int64_t> gpu_trials(trials), gpu_counts(counts);
    assert_ok(randgrid_quantile_normal_array(COUNT, u.data(), reals.data(), 1));
    assert_ok(randgrid_quantile_normal_device(COUNT, gpu_u.at, gpu_reals.at, nullptr));
    gpu_reals.assert_equals(reals);
    assert_ok(randgrid_quantile_poisson_array(COUNT, u.data(), shapes.data(), counts.data(), 1));
    assert_ok(
        randgrid_quantile_poisson_device(COUNT, gpu_u.at, gpu_shapes.at, gpu_counts.at, nullptr));
    gpu_counts.assert_equals(counts);
    assert_ok(randgrid_quantile_binomial_array(COUNT, u.data(), trials.data(), chances.data(),
                                               counts.data(), 1));
    assert_ok(randgrid_quantile_binomial_device(COUNT, gpu_u.at, gpu_trials.at, gpu_chances.at,
                                                gpu_counts.at, nullptr));
    gpu_counts.assert_equals(counts);
    assert_ok(randgrid_quantile_gamma_array(COUNT, u.data(), shapes.data(), reals.data(), 1));
    assert_ok(
        randgrid_quantile_gamma_device(COUNT, gpu_u.at, gpu_shapes.at, gpu_reals.at, nullptr));
    gpu_reals.assert_equals(reals);
    assert_ok(randgrid_quantile_beta_array(COUNT, u.data(), shapes.data(), chances.data(),
                                           reals.data(), 1));
    assert_ok(randgrid_quantile_beta_device(COUNT, gpu_u.at, gpu_shapes.at, gpu_chances.at,
                                            gpu_reals.at, nullptr));
    gpu_reals.assert_equals(reals);

    chances[1234] = -0.5;
    chances[1999] = -1;
    const on_device<double> spoilt(chances);
    assert_refused(randgrid_quantile_binomial_device(COUNT, gpu_u.at, gpu_trials.at, spoilt.at,
                                                     gpu_counts.at, nullptr),
                   RANDGRID_BAD_ARGUMENT,
                   "element 1234: probability must be from 0 to 1, not -0.5");
    assert_refused(
        randgrid_quantile_gamma_device(COUNT, gpu_u.at, spoilt.at, gpu_reals.at, nullptr),
        RANDGRID_BAD_ARGUMENT, "element 1234: alpha");
    assert_refused(
        randgrid_quantile_gamma_device(COUNT, gpu_u.at, shapes.data(), gpu_reals.at, nullptr),
        RANDGRID_BAD_ARGUMENT, "memory that the GPU can use");
}

// The last id is not a path's, so its row must keep its zeros.
void assert_listed_paths(const randgrid_recipe &recipe, size_t rows, uint64_t first_point,
                         uint64_t points) {
    std::vector<uint64_t> ids(rows + 1, recipe.nb * recipe.nt);
    randgrid_draws draws = randgrid_draws_of(key_for("ids"), rows);
    for (size_t row = 0; row < rows; row++)
        ids[row] = rg_bits(randgrid_draw_uniform(&draws)) % (recipe.nb * recipe.nt);
    ids[0] = recipe.nb * recipe.nt - 1;
    std::vector<uint64_t> wanted((rows + 1) * points);
    const on_device<uint64_t> gpu_ids(ids), found(wanted);
    randgrid_prepared *prepared;
    assert_ok(randgrid_prepare_device(&recipe, &prepared));
    assert_ok(randgrid_prepared_fill_paths(prepared, gpu_ids.at, rows + 1, first_point, points,
                                           static_cast<void *>(found.at), nullptr));
    assert_ok(randgrid_fill_paths(&recipe, ids.data(), rows, first_point, points,
                                  static_cast<void *>(wanted.data())));
    found.assert_equals(wanted);
    assert_refused(randgrid_prepared_fill_paths(prepared, ids.data(), 1, 0, 1,
                                                static_cast<void *>(found.at), nullptr),
                   RANDGRID_BAD_ARGUMENT, "the ids are not");
    randgrid_prepared_close(prepared);
}

TEST(listed_paths_are_the_cpus) {
    for (const randgrid_generator generator :
         {RANDGRID_PHILOX, RANDGRID_MRG32K3A, RANDGRID_SOBOL, RANDGRID_MT19937})
        for (const randgrid_type type : {RANDGRID_FLOAT64, RANDGRID_FLOAT32}) {
            const bool is_twister = generator == RANDGRID_MT19937;
            randgrid_recipe recipe;
            randgrid_recipe_init(&recipe, generator, RANDGRID_NORMAL);
            recipe.type = type;
            recipe.nb = is_twister ? 50 : generator == RANDGRID_SOBOL ? 1 << 28 : uint64_t{1} << 47;
            recipe.nt = type == RANDGRID_FLOAT32 ? 5 : 1;
            recipe.np = 300;
            assert_listed_paths(recipe, is_twister ? 3 : 333, 1, 3);
            assert_listed_paths(recipe, 2, 30, 270);
            recipe.bridge = !is_twister && generator != RANDGRID_MRG32K3A;
            assert_listed_paths(recipe, 3, 7, 20);
        }
}

} // namespace

int main() {
    exit_unless_there_is_a_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_draws_the_hosts_bits),
        cmocka_unit_test(arrays_have_the_cpus_bits_and_name_their_first_bad_element),
        cmocka_unit_test(listed_paths_are_the_cpus),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
