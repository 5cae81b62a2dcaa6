// What needs a real GPU: CUDA graphs, vast fills, and several streams at once.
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
        if (rg_generators[generator]->has_slow_jumps || generator == RANDGRID_SOBOL)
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

TEST(every_generators_prepared_fill_can_be_captured) {
    float *values;
    cudaStream_t stream;
    assert_cuda(cudaMalloc((void **)&values, sizeof found));
    assert_cuda(cudaStreamCreate(&stream));
    for (uint32_t generator = 0; generator < RG_GENERATOR_COUNT; generator++) {
        randgrid_recipe recipe = normals(generator, 2);
        recipe.sequence_version = 2;
        randgrid_prepared *prepared;
        cudaGraph_t graph;
        assert_ok(randgrid_prepare_device(&recipe, &prepared));
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        assert_ok(randgrid_prepared_fill(prepared, 12345, COUNT - 12345, values + 12345, stream));
        assert_ok(randgrid_prepared_fill(prepared, 0, 12345, values, stream));
        assert_cuda(cudaStreamEndCapture(stream, &graph));
        cudaGraphNode_t nodes[8];
        size_t count = RG_LENGTH(nodes);
        assert_cuda(cudaGraphGetNodes(graph, nodes, &count));
        assert_int_equal(count, 2); // one launch each, and no copy or allocation
        assert_replays(&recipe, graph, values, stream);
        assert_cuda(cudaGraphDestroy(graph));
        randgrid_prepared_close(prepared);
    }
    assert_cuda(cudaStreamDestroy(stream));
    assert_cuda(cudaFree(values));
}

// A range that starts inside a path also borrows memory, which a graph can do.
TEST(a_prepared_bridge_can_be_captured) {
    float *values;
    cudaStream_t stream;
    assert_cuda(cudaMalloc((void **)&values, sizeof found));
    assert_cuda(cudaStreamCreate(&stream));
    randgrid_recipe recipe = normals(RANDGRID_SOBOL, 3);
    assert_ok(randgrid_recipe_set_shape(&recipe, 2, (uint64_t[]){COUNT / 250, 250}, NULL));
    recipe.bridge = 1;
    randgrid_prepared *prepared;
    cudaGraph_t graph;
    assert_ok(randgrid_prepare_device(&recipe, &prepared));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    assert_ok(randgrid_prepared_fill(prepared, 12345, COUNT - 12345, values + 12345, stream));
    assert_ok(randgrid_prepared_fill(prepared, 0, 12345, values, stream));
    assert_cuda(cudaStreamEndCapture(stream, &graph));
    assert_replays(&recipe, graph, values, stream);
    assert_cuda(cudaGraphDestroy(graph));
    randgrid_prepared_close(prepared);
    assert_cuda(cudaStreamDestroy(stream));
    assert_cuda(cudaFree(values));
}

// More values than one Philox launch can number.
TEST(a_fill_can_pass_2_to_the_32_values) {
    const uint64_t count = (UINT64_C(1) << 32) + COUNT;
    float *values;
    if (cudaMalloc((void **)&values, count * sizeof *values) != cudaSuccess) {
        (void)cudaGetLastError();
        skip();
    }
    for (uint64_t nt = 1; nt < 200; nt = 9 * nt + 2) {
        randgrid_recipe recipe = normals(RANDGRID_PHILOX, nt);
        recipe.nt = nt;
        recipe.np = nt == 11 ? count / 20 : count;
        assert_ok(randgrid_fill_device(&recipe, 0, count, values, NULL));
        for (uint64_t end = (1 << 30) + COUNT; end <= count; end += 1 << 30) {
            const rg_run slice = {end - COUNT - 1000, COUNT};
            assert_cuda(
                cudaMemcpy(found, values + slice.first, sizeof found, cudaMemcpyDeviceToHost));
            assert_ok(randgrid_fill(&recipe, slice.first, COUNT, wanted));
            assert_same_values(&recipe, slice, found, wanted);
        }
    }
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
        cmocka_unit_test(every_generators_prepared_fill_can_be_captured),
        cmocka_unit_test(a_prepared_bridge_can_be_captured),
        cmocka_unit_test(a_fill_can_pass_2_to_the_32_values),
        cmocka_unit_test(fills_on_several_streams_at_once_keep_apart),
    };
    exit_unless_there_is_a_gpu();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
