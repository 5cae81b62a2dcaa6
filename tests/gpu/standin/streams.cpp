// The stand-in's streams: queues that run in one of three orders, all of which CUDA allows.
//
//   late           nothing runs until it is waited for, which shows reading a result too soon
//   eager          everything runs at once, which shows overwriting what the host still reads
//   kernels-first  as late, but a wait first runs the kernels of the other streams, which shows a
//                  missing dependency between streams
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <list>
#include <memory>
#include <string>

#include "standin.h"

namespace {

// A point in a stream that others can wait for.
struct mark {
    cudaStream_t stream;
    bool passed;
};

struct operation {
    std::function<void()> work;
    bool is_kernel;
    std::shared_ptr<mark> waits_for;
};

} // namespace

struct CUstream_st {
    std::deque<operation> queue;
    cudaGraph_t capture = nullptr;
};

// A graph is its own executable form.
struct CUgraph_st {
    std::deque<operation> operations;
    bool is_spoiled = false;
};

struct CUevent_st {
    std::shared_ptr<mark> latest;
};

namespace {

// The newest first, then one that stands for every thread's own default stream, and the legacy one.
std::list<CUstream_st> streams(2);
thread_local cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;

CUstream_st &stream_of(cudaStream_t stream) {
    if (stream == cudaStreamPerThread)
        return *std::next(streams.rbegin());
    return stream ? *stream : streams.back();
}

bool schedule_is(const std::string &name) {
    const char *schedule = getenv("STANDIN_SCHEDULE");
    return schedule && name == schedule;
}

void run_next(CUstream_st &stream);

void run_until(const std::shared_ptr<mark> &point) {
    while (point && !point->passed)
        run_next(stream_of(point->stream));
}

void run_next(CUstream_st &stream) {
    const operation next = std::move(stream.queue.front());
    stream.queue.pop_front();
    run_until(next.waits_for);
    const standin::device_access access;
    next.work();
}

void push(cudaStream_t stream, operation next) {
    const cudaGraph_t capture = stream_of(stream).capture;
    (capture ? capture->operations : stream_of(stream).queue).push_back(std::move(next));
    if (schedule_is("eager"))
        standin::drain(stream);
}

void let_other_kernels_overtake(cudaStream_t awaited) {
    const auto is_kernel = [](const operation &each) { return each.is_kernel; };
    for (CUstream_st &stream : streams)
        while (schedule_is("kernels-first") && &stream != &stream_of(awaited) &&
               std::any_of(stream.queue.begin(), stream.queue.end(), is_kernel))
            run_next(stream);
}

} // namespace

void standin::enqueue(cudaStream_t stream, bool is_kernel, std::function<void()> work) {
    push(stream, {std::move(work), is_kernel, nullptr});
}

void standin::drain(cudaStream_t stream) {
    while (!stream_of(stream).queue.empty())
        run_next(stream_of(stream));
}

void standin::drain_all() {
    for (CUstream_st &stream : streams)
        drain(&stream);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned) {
    STANDIN_ENTER();
    *pStream = &streams.emplace_front();
    standin::count_resource(1);
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    standin::drain(stream);
    streams.remove_if([=](const CUstream_st &each) { return &each == stream; });
    standin::count_resource(-1);
    return standin::enter(__func__);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    STANDIN_ENTER();
    standin::make_unsafe_call();
    let_other_kernels_overtake(stream);
    standin::drain(stream);
    return cudaSuccess;
}

bool standin::is_capturing(cudaStream_t stream) { return stream_of(stream).capture != nullptr; }

void standin::make_unsafe_call() {
    for (const CUstream_st &stream : streams)
        if (stream.capture && capture_mode != cudaStreamCaptureModeRelaxed)
            stream.capture->is_spoiled = true;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
    std::swap(*mode, capture_mode);
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *pCaptureStatus) {
    STANDIN_ENTER();
    standin::need_context();
    *pCaptureStatus =
        standin::is_capturing(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
    stream_of(stream).capture = new CUgraph_st;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph) {
    *pGraph = std::exchange(stream_of(stream).capture, nullptr);
    return (*pGraph)->is_spoiled ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long) {
    *pGraphExec = reinterpret_cast<cudaGraphExec_t>(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
    for (const operation &each : reinterpret_cast<cudaGraph_t>(graphExec)->operations)
        push(stream, each);
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *, size_t *numNodes) {
    *numNodes = graph->operations.size();
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t) { return cudaSuccess; }

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData) {
    standin::enqueue(stream, false, [=] { fn(userData); });
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
    standin::drain_all();
    return standin::enter(__func__);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
    STANDIN_ENTER();
    *event = new CUevent_st;
    standin::count_resource(1);
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    standin::count_resource(-1);
    return standin::enter(__func__);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    STANDIN_ENTER();
    const auto point = event->latest = std::make_shared<mark>(mark{stream, false});
    push(stream, {[point] { point->passed = true; }, false, nullptr});
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
    STANDIN_ENTER();
    push(stream, {[] {}, false, event->latest});
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    STANDIN_ENTER();
    if (event->latest)
        let_other_kernels_overtake(event->latest->stream);
    run_until(event->latest);
    return cudaSuccess;
}
