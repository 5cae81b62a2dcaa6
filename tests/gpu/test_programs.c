// What ordinary CUDA programs do around a fill: threads, graph captures and busy streams.
#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cuda/gpu.h"
#include "cuda/runtime.h"
#include "gpu/on_gpu.h"
#include "support/cases.h"

enum { PATHS = 64, POINTS = 1000, COUNT = PATHS * POINTS };
static double found[COUNT], wanted[COUNT];

typedef struct {
    randgrid_recipe recipe;
    randgrid_prepared *prepared;
    double *values;
    cudaStream_t stream;
    randgrid_status status;
} fixture;

static fixture set_up(uint32_t generator) {
    fixture self = {.recipe = rg_recipe_default(generator, RANDGRID_NORMAL)};
    assert_ok(randgrid_recipe_set_shape(&self.recipe, 2, (uint64_t[]){PATHS, POINTS},
                                        (const char *[]){"path", "step"}));
    assert_cuda(cudaMalloc((void **)&self.values, sizeof found));
    assert_cuda(cudaStreamCreateWithFlags(&self.stream, cudaStreamNonBlocking));
    return self;
}

static void check_values_and_tear_down(fixture *self) {
    assert_cuda(cudaStreamSynchronize(self->stream));
    assert_cuda(cudaMemcpy(found, self->values, sizeof found, cudaMemcpyDeviceToHost));
    assert_ok(randgrid_fill(&self->recipe, 0, COUNT, wanted));
    assert_same_values(&self->recipe, (rg_run){0, COUNT}, found, wanted);
    randgrid_prepared_close(self->prepared);
    assert_cuda(cudaStreamDestroy(self->stream));
    assert_cuda(cudaFree(self->values));
}

static void run_in_new_thread(void *(*work)(void *), fixture *self) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, work, self), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(self->status, RANDGRID_OK);
}

static void end_capture_and_run(cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    assert_cuda(cudaStreamEndCapture(stream, &graph));
    assert_cuda(cudaGraphInstantiate(&runnable, graph, 0));
    assert_cuda(cudaGraphLaunch(runnable, stream));
    assert_cuda(cudaStreamSynchronize(stream));
    assert_cuda(cudaGraphExecDestroy(runnable));
    assert_cuda(cudaGraphDestroy(graph));
}

// This must be the first test, while the process has no context.
TEST(going_back_to_no_context_creates_none) {
    CUresult (*get_state)(CUdevice, unsigned *, int *);
    unsigned flags;
    int is_active;
    int devices;
    assert_cuda(cudaGetDeviceCount(&devices));
    const rg_gpu_context none = rg_gpu_save_context();
    assert_true(none.is_known && !none.context);
    if (devices > 1)
        rg_gpu_make_current(1);
    rg_gpu_restore_context(none);
    get_state = rg_driver_function("cuDevicePrimaryCtxGetState");
    assert_int_equal(get_state(0, &flags, &is_active), CUDA_SUCCESS);
    assert_false(is_active);
}

static void *fill_prepared(void *context) {
    fixture *self = context;
    self->status = randgrid_prepared_fill(self->prepared, 0, COUNT, self->values, self->stream);
    return NULL;
}

TEST(a_fill_can_be_a_threads_first_cuda_call) {
    fixture self = set_up(RANDGRID_PHILOX);
    assert_ok(randgrid_prepare_device(&self.recipe, &self.prepared));
    run_in_new_thread(fill_prepared, &self);
    check_values_and_tear_down(&self);
}

TEST(memory_that_a_graph_allocates_can_be_filled_and_host_memory_cannot) {
    fixture self = set_up(RANDGRID_MRG32K3A);
    double *in_graph;
    assert_ok(randgrid_prepare_device(&self.recipe, &self.prepared));
    assert_cuda(cudaStreamBeginCapture(self.stream, cudaStreamCaptureModeGlobal));
    assert_cuda(cudaMallocAsync((void **)&in_graph, sizeof found, self.stream));
    assert_ok(randgrid_prepared_fill(self.prepared, 0, COUNT, in_graph, self.stream));
    assert_refused(randgrid_prepared_fill(self.prepared, 0, COUNT, found, self.stream),
                   RANDGRID_BAD_ARGUMENT, "memory that the GPU can use");
    end_capture_and_run(self.stream);
    assert_cuda(cudaFree(self.values));
    self.values = in_graph;
    check_values_and_tear_down(&self);
}

static void *prepare_fill_and_close(void *context) {
    fixture *self = context;
    self->status = randgrid_prepare_device(&self->recipe, &self->prepared);
    randgrid_prepared_close(self->prepared);
    self->prepared = NULL;
    if (self->status == RANDGRID_OK)
        self->status = randgrid_fill_device(&self->recipe, 0, COUNT, self->values, self->stream);
    return NULL;
}

TEST(work_in_another_thread_spoils_no_capture) {
    for (uint32_t generator = RANDGRID_MT19937; generator <= RANDGRID_SOBOL; generator++) {
        fixture capturing = set_up(RANDGRID_PHILOX);
        fixture other = set_up(generator);
        assert_ok(randgrid_prepare_device(&capturing.recipe, &capturing.prepared));
        assert_cuda(cudaStreamBeginCapture(capturing.stream, cudaStreamCaptureModeGlobal));
        run_in_new_thread(prepare_fill_and_close, &other);
        fill_prepared(&capturing);
        end_capture_and_run(capturing.stream);
        check_values_and_tear_down(&capturing);
        check_values_and_tear_down(&other);
    }
}

static atomic_bool may_go_on, gave_up;

// Keeps a stream busy until the test lets it go on. If a fill waits for that stream, this gives up.
static void keep_busy(void *unused) {
    (void)unused;
    for (int waited = 0; !may_go_on && waited < 10000; waited++)
        usleep(1000);
    gave_up = !may_go_on;
}

static void make_busy(cudaStream_t stream) {
    may_go_on = gave_up = false;
    assert_cuda(cudaLaunchHostFunc(stream, keep_busy, NULL));
}

static void assert_nothing_waited(cudaStream_t stream) {
    may_go_on = true;
    assert_cuda(cudaStreamSynchronize(stream));
    assert_false(gave_up);
}

// Resolution 32 has kernels that no earlier test has launched.
TEST(the_first_prepared_fill_waits_for_no_stream) {
    const randgrid_box box = {.axes = 2, .start = {1, 1}, .count = {5, 7}};
    for (uint32_t generator = 0; generator < RG_GENERATOR_COUNT; generator++) {
        fixture self = set_up(generator);
        self.recipe.resolution = 32;
        self.recipe.bridge = generator == RANDGRID_SOBOL;
        assert_ok(randgrid_prepare_device(&self.recipe, &self.prepared));
        make_busy(self.stream);
        assert_ok(randgrid_prepared_fill_box(self.prepared, &box, self.values, self.stream));
        assert_ok(randgrid_prepared_fill(self.prepared, 3, 1, self.values, self.stream));
        assert_ok(randgrid_prepared_fill(self.prepared, 0, COUNT, self.values, self.stream));
        assert_nothing_waited(self.stream);
        check_values_and_tear_down(&self);
    }
}

TEST(an_unprepared_fill_with_long_tables_waits_for_no_stream) {
    const uint32_t generators[] = {RANDGRID_PHILOX, RANDGRID_MTGP32_44497, RANDGRID_SOBOL};
    for (size_t k = 0; k < RG_LENGTH(generators); k++) {
        fixture self = set_up(generators[k]);
        if (generators[k] == RANDGRID_SOBOL)
            assert_ok(randgrid_recipe_set_shape(&self.recipe, 2, (uint64_t[]){4, 21201},
                                                (const char *[]){"path", "step"}));
        // The first fill loads the kernels.
        assert_ok(randgrid_fill_device(&self.recipe, 0, COUNT, self.values, self.stream));
        make_busy(self.stream);
        assert_ok(randgrid_fill_device(&self.recipe, 0, COUNT, self.values, self.stream));
        assert_nothing_waited(self.stream);
        check_values_and_tear_down(&self);
    }
}

// In per_thread.c, which is built for a default stream in each thread.
randgrid_status fill_in_default_stream(const randgrid_prepared *prepared, uint64_t count,
                                       void *values);

// A fill that went to the legacy stream would spoil the capture, or be missing from the graph.
TEST(stream_0_is_the_threads_own_where_the_program_was_built_so) {
    fixture self = set_up(RANDGRID_PHILOX);
    assert_ok(randgrid_prepare_device(&self.recipe, &self.prepared));
    assert_cuda(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    assert_ok(fill_in_default_stream(self.prepared, COUNT, self.values));
    cudaGraph_t graph;
    size_t nodes = 0;
    assert_cuda(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    assert_cuda(cudaGraphGetNodes(graph, NULL, &nodes));
    assert_int_equal(nodes, 1);
    assert_cuda(cudaGraphDestroy(graph));
    fill_prepared(&self);
    check_values_and_tear_down(&self);
}

TEST(a_typed_pointer_must_suit_the_recipe) {
    fixture self = set_up(RANDGRID_PHILOX);
    float *floats = (float *)self.values;
    assert_ok(randgrid_prepare_device(&self.recipe, &self.prepared));
    assert_refused(randgrid_prepared_fill(self.prepared, 0, 1, floats, NULL), RANDGRID_BAD_ARGUMENT,
                   "of float32");
    assert_refused(randgrid_fill_device(&self.recipe, 0, 1, floats, NULL), RANDGRID_BAD_ARGUMENT,
                   "of float32");
    fill_prepared(&self);
    check_values_and_tear_down(&self);
}

// An argument is a pattern for the tests to run.
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(going_back_to_no_context_creates_none),
        cmocka_unit_test(a_fill_can_be_a_threads_first_cuda_call),
        cmocka_unit_test(memory_that_a_graph_allocates_can_be_filled_and_host_memory_cannot),
        cmocka_unit_test(work_in_another_thread_spoils_no_capture),
        cmocka_unit_test(the_first_prepared_fill_waits_for_no_stream),
        cmocka_unit_test(an_unprepared_fill_with_long_tables_waits_for_no_stream),
        cmocka_unit_test(stream_0_is_the_threads_own_where_the_program_was_built_so),
        cmocka_unit_test(a_typed_pointer_must_suit_the_recipe),
    };
    exit_unless_there_is_a_gpu();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
