// The stand-in's kernels: a fiber for each thread, which runs until its next barrier.
#undef _FORTIFY_SOURCE // which would take a jump between fibers' stacks for corruption
#include <csetjmp>
#include <ucontext.h>

#include "standin.h"

uint3 threadIdx, blockIdx;
dim3 blockDim, gridDim;

namespace {

constexpr unsigned MAX_THREADS = 1024;
constexpr size_t STACK_BYTES = 64 << 10;

// swapcontext makes a system call, so it only starts a fiber. After that it is switched by longjmp.
struct fiber {
    jmp_buf paused;
    bool started, finished;
};

fiber fibers[MAX_THREADS];
alignas(64) char stacks[MAX_THREADS][STACK_BYTES + 64];
jmp_buf scheduler;
const std::function<void()> *kernel;

void live() {
    for (;;) {
        (*kernel)();
        fibers[threadIdx.x].finished = true;
        __syncthreads();
    }
}

__attribute__((noinline)) void resume(unsigned thread) {
    threadIdx = {thread, 0, 0};
    if (_setjmp(scheduler))
        return;
    if (std::exchange(fibers[thread].started, true))
        _longjmp(fibers[thread].paused, 1);
    ucontext_t start;
    getcontext(&start);
    start.uc_stack = {stacks[thread], 0, STACK_BYTES};
    makecontext(&start, live, 0);
    setcontext(&start);
}

// The threads take their turns forwards and backwards, so that a missing barrier shows.
void run_block() {
    static bool backwards = false;
    for (unsigned thread = 0; thread < blockDim.x; thread++)
        fibers[thread].finished = false;
    for (unsigned finished = 0; finished < blockDim.x; backwards = !backwards) {
        for (unsigned turn = 0; turn < blockDim.x; turn++) {
            const unsigned thread = backwards ? blockDim.x - 1 - turn : turn;
            resume(thread);
            finished += fibers[thread].finished;
        }
        if (finished != 0 && finished != blockDim.x)
            standin::misuse("only some of a block's threads reached a barrier");
    }
}

} // namespace

__attribute__((noinline)) void __syncthreads() {
    if (!_setjmp(fibers[threadIdx.x].paused))
        _longjmp(scheduler, 1);
}

cudaError_t standin::launch(std::function<void()> thread, dim3 grid, dim3 block,
                            cudaStream_t stream) {
    if (const cudaError_t planted = enter("cudaLaunchKernel"))
        return planted;
    if (block.x == 0 || block.x > MAX_THREADS || block.y * block.z * grid.z != 1 || grid.x == 0 ||
        grid.y == 0 || grid.y > 65535)
        misuse("a launch's shape is not valid, or is one that the stand-in lacks");
    enqueue(stream, true, [thread = std::move(thread), grid, block] {
        kernel = &thread;
        gridDim = grid;
        blockDim = block;
        // Last to first, since no block may count on an earlier one.
        for (unsigned k = grid.x * grid.y; k-- > 0;) {
            blockIdx = {k % grid.x, k / grid.x, 0};
            run_block();
        }
    });
    return cudaSuccess;
}
