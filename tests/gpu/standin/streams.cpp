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
};

struct CUevent_st {
    std::shared_ptr<mark> latest;
};

namespace {

// The newest first, and the default stream last.
std::list<CUstream_st> streams(1);

CUstream_st &stream_of(cudaStream_t stream) { return stream ? *stream : streams.back(); }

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
    stream_of(stream).queue.push_back(std::move(next));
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
    let_other_kernels_overtake(stream);
    standin::drain(stream);
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus *pCaptureStatus) {
    STANDIN_ENTER();
    *pCaptureStatus = cudaStreamCaptureStatusNone;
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
