// The stand-in's kernels: a fiber for each thread, which runs until its next barrier.
#undef _FORTIFY_SOURCE // which would take a jump between fibers' stacks for corruption
#include <csetjmp>
#include <cstring>
#include <sys/mman.h>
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
    const struct barrier *awaited; // null if the thread has not yet reached any
    unsigned openings;             // how often that barrier had opened when the thread reached it
};

struct barrier {
    unsigned arrived, openings;
};

barrier named_barriers[16], warp_barriers[MAX_THREADS / 32];
char *dynamic_shared_memory;

fiber fibers[MAX_THREADS];
alignas(64) char stacks[MAX_THREADS][STACK_BYTES + 64];
jmp_buf scheduler;
const std::function<void()> *kernel;

__attribute__((noinline)) void give_way() {
    if (!_setjmp(fibers[threadIdx.x].paused))
        _longjmp(scheduler, 1);
}

void wait_at(barrier &reached, unsigned threads) {
    fibers[threadIdx.x].awaited = &reached;
    fibers[threadIdx.x].openings = reached.openings;
    if (++reached.arrived == threads)
        reached = {0, reached.openings + 1};
    give_way();
}

bool can_run(const fiber &thread) {
    return !thread.finished && (!thread.awaited || thread.awaited->openings != thread.openings);
}

// Dynamic shared memory is poisoned for each thread block, and ends at a guard page.
void renew_shared_memory(size_t bytes) {
    constexpr size_t MOST = 256 << 10;
    static char *const pages =
        static_cast<char *>(mmap(nullptr, 2 * MOST, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (!dynamic_shared_memory)
        mprotect(pages, MOST, PROT_READ | PROT_WRITE);
    dynamic_shared_memory = pages + (MOST - bytes) / 16 * 16;
    memset(dynamic_shared_memory, 0xa5, bytes);
}

void live() {
    for (;;) {
        (*kernel)();
        fibers[threadIdx.x].finished = true;
        give_way();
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
    for (unsigned thread = 0; thread < blockDim.x; thread++) {
        fibers[thread].finished = false;
        fibers[thread].awaited = nullptr;
    }
    for (unsigned finished = 0; finished < blockDim.x; backwards = !backwards) {
        bool has_run = false;
        for (unsigned turn = 0; turn < blockDim.x; turn++) {
            const unsigned thread = backwards ? blockDim.x - 1 - turn : turn;
            if (!can_run(fibers[thread]))
                continue;
            resume(thread);
            has_run = true;
            finished += fibers[thread].finished;
        }
        if (!has_run)
            standin::misuse("only some of the threads that a barrier needs reached it");
    }
}

} // namespace

void __syncthreads() { wait_at(named_barriers[0], blockDim.x); }
void __syncwarp() { wait_at(warp_barriers[threadIdx.x / 32], 32); }

void rg_sync_team(unsigned number, unsigned threads) {
    if (number == 0 || number > 15 || threads % 32 != 0)
        standin::misuse("a barrier's number or its count of threads is not valid");
    wait_at(named_barriers[number], threads);
}

char *rg_dynamic_shared_memory() { return dynamic_shared_memory; }

cudaError_t standin::launch(const void *function, std::function<void()> thread, dim3 grid,
                            dim3 block, size_t shared_bytes, cudaStream_t stream) {
    if (const cudaError_t planted = enter("cudaLaunchKernel"))
        return planted;
    if (block.x == 0 || block.x > MAX_THREADS || block.y * block.z * grid.z != 1 || grid.x == 0 ||
        grid.y == 0 || grid.y > 65535)
        misuse("a launch's shape is not valid, or is one that the stand-in lacks");
    check_shared_memory(function, shared_bytes);
    enqueue(stream, true, [thread = std::move(thread), grid, block, shared_bytes] {
        kernel = &thread;
        gridDim = grid;
        blockDim = block;
        // Last to first, since no block may count on an earlier one.
        for (unsigned k = grid.x * grid.y; k-- > 0;) {
            blockIdx = {k % grid.x, k / grid.x, 0};
            renew_shared_memory(shared_bytes);
            run_block();
        }
    });
    return cudaSuccess;
}
