// CUDA graphs, and several streams at once. The stand-in has no graphs, so this needs a real GPU.
#include "gpu/on_gpu.h"
#include "support/cases.h"

enum { COUNT = 3000000, STREAMS = 8 };
static float found[COUNT], wanted[COUNT];

static randgrid_recipe normals(uint32_t generator, uint64_t seed) {
    randgrid_recipe recipe = rg_recipe_default(generator, RANDGRID_NORMAL);
    recipe.type = RANDGRID_FLOAT32;
    recipe.nb = 3;
    recipe.nt = 100;
    recipe.np = COUNT / 300;
    recipe.seed = seed;
    return recipe;
}

static void assert_holds(const randgrid_recipe *recipe, const void *on_device) {
    assert_cuda(cudaMemcpy(found, on_device, sizeof found, cudaMemcpyDeviceToHost));
    assert_ok(randgrid_fill(recipe, 0, COUNT, wanted));
    assert_same_values(recipe, (rg_run){0, COUNT}, found, wanted);
}

static void assert_replays(const randgrid_recipe *recipe, cudaGraph_t graph, void *values,
                           cudaStream_t stream) {
    cudaGraphExec_t runnable;
    assert_cuda(cudaGraphInstantiate(&runnable, graph, 0));
    for (int replay = 0; replay < 3; replay++) {
        assert_cuda(cudaMemsetAsync(values, 0, sizeof found, stream));
        assert_cuda(cudaGraphLaunch(runnable, stream));
        assert_cuda(cudaStreamSynchronize(stream));
        assert_holds(recipe, values);
    }
    assert_cuda(cudaGraphExecDestroy(runnable));
}

TEST(a_captured_fill_replays_rightly_or_is_refused_and_spoils_nothing) {
    void *values;
    cudaStream_t stream;
    assert_cuda(cudaMalloc(&values, sizeof found));
    assert_cuda(cudaStreamCreate(&stream));
    for (uint32_t generator = 0; generator < RG_GENERATOR_COUNT; generator++) {
        const randgrid_recipe recipe = normals(generator, 1);
        cudaGraph_t graph;
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        const randgrid_status status = randgrid_fill_device(&recipe, 0, COUNT, values, stream);
        assert_cuda(cudaStreamEndCapture(stream, &graph));
        if (rg_generators[generator]->has_slow_jumps)
            assert_refused(status, RANDGRID_UNSUPPORTED, "CUDA graph");
        else
            assert_replays(&recipe, graph, values, stream);
        assert_cuda(cudaGraphDestroy(graph));
        assert_ok(randgrid_fill_device(&recipe, 0, COUNT, values, stream));
        assert_holds(&recipe, values);
    }
    assert_cuda(cudaStreamDestroy(stream));
    assert_cuda(cudaFree(values));
}

TEST(fills_on_several_streams_at_once_keep_apart) {
    void *values[STREAMS];
    cudaStream_t streams[STREAMS];
    randgrid_recipe recipes[STREAMS];
    for (uint32_t k = 0; k < STREAMS; k++) {
        assert_cuda(cudaMalloc(&values[k], sizeof found));
        assert_cuda(cudaStreamCreateWithFlags(&streams[k], cudaStreamNonBlocking));
    }
    for (uint32_t round = 0; round < 4; round++)
        for (uint32_t k = 0; k < STREAMS; k++) {
            recipes[k] = normals((k + round) % RG_GENERATOR_COUNT, k + round);
            assert_ok(randgrid_fill_device(&recipes[k], 0, COUNT, values[k], streams[k]));
        }
    assert_cuda(cudaDeviceSynchronize());
    for (uint32_t k = 0; k < STREAMS; k++) {
        assert_holds(&recipes[k], values[k]);
        assert_cuda(cudaStreamDestroy(streams[k]));
        assert_cuda(cudaFree(values[k]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_captured_fill_replays_rightly_or_is_refused_and_spoils_nothing),
        cmocka_unit_test(fills_on_several_streams_at_once_keep_apart),
    };
    exit_unless_there_is_a_gpu();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
