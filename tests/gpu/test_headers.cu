// The device header and the NAG interface, as a user's program sees them. For a real GPU this is
// built with nvcc's loosest flags short of fast maths.
#include <nag_gpu.h>
#include <randgrid/device.cuh>
#include <randgrid/philox.cuh>
#include <vector>

#include "gpu/on_gpu.h"

extern "C" {
#include "support/cases.h"
}

namespace {

template <class T> class device_array {
  public:
    explicit device_array(size_t count) : count_(count) {
        assert_cuda(cudaMalloc(reinterpret_cast<void **>(&data_), count * sizeof(T)));
        assert_cuda(cudaMemsetAsync(data_, 0, count * sizeof(T), nullptr));
    }
    ~device_array() { cudaFree(data_); }
    T *data() const { return data_; }
    std::vector<T> fetch() const {
        std::vector<T> copy(count_);
        assert_cuda(cudaMemcpy(copy.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
        return copy;
    }

  private:
    T *data_ = nullptr;
    size_t count_;
};

// One slot of eight bytes for each value.
__global__ void walk(const randgrid_device_plan plan, uint32_t type, uint64_t first_path,
                     uint64_t first_point, uint64_t points, double *slots) {
    randgrid_path path = randgrid_path_open(&plan, first_path + threadIdx.x, first_point);
    for (double *slot = slots + threadIdx.x * points; points > 0; points--, slot++)
        if (type == RANDGRID_FLOAT64)
            *slot = randgrid_next_float64(&plan, &path);
        else if (type == RANDGRID_FLOAT32)
            *reinterpret_cast<float *>(slot) = randgrid_next_float32(&plan, &path);
        else if (type == RANDGRID_INT64)
            *reinterpret_cast<int64_t *>(slot) = randgrid_next_int64(&plan, &path);
        else if (type == RANDGRID_INT32)
            *reinterpret_cast<int32_t *>(slot) = randgrid_next_int32(&plan, &path);
        else
            *reinterpret_cast<uint32_t *>(slot) = randgrid_next_bits(&plan, &path);
}

__global__ void walk_philox(const randgrid_philox_plan plan, uint32_t type, uint64_t first_path,
                            uint64_t first_point, uint64_t points, double *slots) {
    randgrid_philox_path path = randgrid_philox_open(&plan, first_path + threadIdx.x, first_point);
    double *slot = slots + threadIdx.x * points;
    const auto keep = [&](const auto &four) {
        for (int k = 0; k < 4 && points > 0; k++, points--)
            memcpy(slot++, &four.value[k], sizeof four.value[k]);
    };
    const bool is_told = plan.mapping.transform.kind == RG_TABLE_KIND && threadIdx.x == 1;
    while (points > 0)
        if (is_told && type == RANDGRID_FLOAT64)
            keep(randgrid_philox_next_float64<RANDGRID_NORMAL>(&plan, &path));
        else if (is_told && type == RANDGRID_FLOAT32)
            keep(randgrid_philox_next_float32<RANDGRID_NORMAL>(&plan, &path));
        else if (type == RANDGRID_FLOAT64)
            keep(randgrid_philox_next_float64(&plan, &path));
        else if (type == RANDGRID_FLOAT32)
            keep(randgrid_philox_next_float32(&plan, &path));
        else if (type == RANDGRID_INT64)
            keep(randgrid_philox_next_int64(&plan, &path));
        else if (type == RANDGRID_INT32)
            keep(randgrid_philox_next_int32(&plan, &path));
        else
            keep(randgrid_philox_next_bits(&plan, &path));
}

template <class Plan, class Kernel>
void assert_walks(seeded_dice &dice, randgrid_recipe recipe,
                  randgrid_status (*init)(Plan *, const randgrid_prepared *), Kernel *kernel) {
    randgrid_prepared *prepared;
    Plan plan;
    assert_ok(randgrid_prepare_device(&recipe, &prepared));
    assert_ok(init(&plan, prepared));
    const uint64_t paths = rg_min_u64(3, recipe.nb * recipe.nt);
    uint64_t points = rg_min_u64(11, recipe.np);
    uint64_t first_path = roll_below(&dice, recipe.nb * recipe.nt - paths + 1);
    uint64_t first_point = roll_below(&dice, recipe.np - points + 1);
    const device_array<double> slots(paths * points);
    double *on_device = slots.data();
    void *arguments[] = {&plan, &recipe.type, &first_path, &first_point, &points, &on_device};
    assert_cuda(
        cudaLaunchKernel<Kernel>(kernel, dim3(1), dim3((unsigned)paths), arguments, 0, nullptr));
    const std::vector<double> found = slots.fetch();
    randgrid_prepared_close(prepared);
    for (uint64_t k = 0; k < found.size(); k++) {
        const uint64_t path = first_path + k / points;
        const uint64_t row = path / recipe.nt * recipe.np + first_point + k % points;
        const rg_run one = {row * recipe.nt + path % recipe.nt, 1};
        double wanted = 0;
        assert_ok(randgrid_fill(&recipe, one.first, 1, (void *)&wanted));
        assert_same_values(&recipe, one, &found[k], &wanted);
    }
}

void a_users_kernel_draws_the_datasets_values(void **) {
    seeded_dice dice = {9};
    for (int round = 0; round < 300; round++)
        assert_walks(dice, random_recipe(&dice, RANDGRID_MRG32K3A, round % 2),
                     randgrid_device_plan_init, walk);
}

void a_users_kernel_draws_a_philox_datasets_values(void **) {
    seeded_dice dice = {10};
    for (int round = 0; round < 300; round++) {
        const randgrid_recipe recipe = random_recipe(&dice, RANDGRID_PHILOX, round % 2);
        if (recipe.sequence_version > 1 || !RG_IS_VERSION_1_KIND(recipe.distribution)) {
            assert_walks(dice, recipe, randgrid_philox_plan_init, walk_philox);
            continue;
        }
        randgrid_prepared *prepared;
        randgrid_philox_plan plan;
        assert_ok(randgrid_prepare_device(&recipe, &prepared));
        assert_refused(randgrid_philox_plan_init(&plan, prepared), RANDGRID_UNSUPPORTED, "draw.h");
        randgrid_prepared_close(prepared);
    }
}

void assert_both_plans_refuse(const randgrid_recipe &recipe, const char *words) {
    randgrid_prepared *prepared;
    randgrid_device_plan plan;
    randgrid_philox_plan other;
    assert_ok(randgrid_prepare_device(&recipe, &prepared));
    assert_refused(randgrid_device_plan_init(&plan, prepared), RANDGRID_UNSUPPORTED, words);
    assert_refused(randgrid_philox_plan_init(&other, prepared), RANDGRID_UNSUPPORTED, words);
    randgrid_prepared_close(prepared);
}

void a_plan_refuses_what_its_kernels_cannot_draw(void **) {
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_MT19937, RANDGRID_UNIFORM);
    assert_both_plans_refuse(recipe, "not mt19937");
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_NORMAL);
    recipe.bridge = 1;
    assert_both_plans_refuse(recipe, "bridge");
}

const unsigned V1[3] = {1, 2, 3};
const unsigned V2[3] = {4, 5, 6};

void nag_misuse_is_reported_and_writes_nothing(void **) {
    const device_array<float> x(8);
    const unsigned zeros[3] = {};
    nag_gpu_mrg32k3a_uniform(2, 2, 2, x.data());
    assert_int_equal(nag_gpu_utilCheckMsg("expected, before init"), 1);
    nag_gpu_mrg32k3a_init(V1, zeros, 0);
    assert_int_equal(nag_gpu_utilCheckMsg("expected, a bad state"), 1);
    nag_gpu_mrg32k3a_init(V1, V2, 0);
    assert_int_equal(nag_gpu_utilCheckMsg("init"), 0);
    nag_gpu_mrg32k3a_normal(2, 0, 2, x.data());
    assert_int_equal(nag_gpu_utilCheckMsg("expected, no threads"), 1);
    nag_gpu_mrg32k3a_exponential(-2, -2, 2, x.data());
    assert_int_equal(nag_gpu_utilCheckMsg("expected, negative sizes"), 1);
    assert_true(x.fetch() == std::vector<float>(8));
}

template <class FP>
void assert_nag_call(void (*call)(int, int, int, FP *), randgrid_distribution distribution,
                     uint64_t offset) {
    const device_array<FP> x(3 * 40 * 7);
    call(3, 40, 7, x.data());
    assert_int_equal(nag_gpu_utilCheckMsg("fill"), 0);
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_MRG32K3A, distribution);
    recipe.type = sizeof(FP) == 4 ? RANDGRID_FLOAT32 : RANDGRID_FLOAT64;
    recipe.nb = 3;
    recipe.nt = 40;
    recipe.np = 7;
    recipe.offset = offset;
    recipe.resolution = 32;
    recipe.sequence_version = 1;
    memcpy(recipe.state, V1, sizeof V1);
    memcpy(recipe.state + 3, V2, sizeof V2);
    std::vector<FP> wanted(840);
    assert_ok(randgrid_fill(&recipe, 0, wanted.size(), wanted.data()));
    assert_true(x.fetch() == wanted);
}

void each_nag_call_goes_on_where_the_last_stopped(void **) {
    const uint64_t offset = UINT64_C(1) << 40;
    nag_gpu_mrg32k3a_init(V1, V2, offset);
    assert_nag_call<double>(nag_gpu_mrg32k3a_exponential, RANDGRID_EXPONENTIAL, offset);
    assert_nag_call<float>(nag_gpu_mrg32k3a_uniform, RANDGRID_UNIFORM, offset + 840);
    assert_nag_call<float>(nag_gpu_mrg32k3a_normal, RANDGRID_NORMAL, offset + 1680);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_users_kernel_draws_the_datasets_values),
        cmocka_unit_test(a_users_kernel_draws_a_philox_datasets_values),
        cmocka_unit_test(a_plan_refuses_what_its_kernels_cannot_draw),
        cmocka_unit_test(nag_misuse_is_reported_and_writes_nothing),
        cmocka_unit_test(each_nag_call_goes_on_where_the_last_stopped),
    };
    exit_unless_there_is_a_gpu();
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
