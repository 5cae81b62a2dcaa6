"""`fill` into CuPy's and PyTorch's arrays, where those and a GPU are there."""

import sys

import numpy as np
import pytest

import randgrid
from harness import execute

PHILOX = dict(generator="philox", seed=1)
ARRAYS = [
    randgrid.normal(**PHILOX, shape=(300, 50, 4), type="float32"),
    randgrid.normal(generator="sobol", seed=1, shape=(256, 50, 4), bridge=True, correlation=0.5),
    randgrid.poisson(seed=1, mean=30, nb=9, np=50, nt=33),
    randgrid.gamma(generator="mt19937", seed=1, alpha=2, shape=(9, 50, 4)),
]
INDICES = [..., np.s_[2:7, 11:40, 1:3], np.s_[-1], np.s_[3, 4, 1], np.s_[2:2]]


@pytest.fixture
def torch():
    module = pytest.importorskip("torch")
    if not module.cuda.is_available():
        pytest.skip("no GPU")
    return module


@pytest.fixture
def cupy():
    module = pytest.importorskip("cupy")
    if not module.cuda.is_available():
        pytest.skip("no GPU")
    return module


@pytest.mark.parametrize("z", ARRAYS, ids=repr)
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_pytorch_gets_the_cpus_bits(torch, z, device):
    for index in INDICES:
        wanted = np.asarray(z[index])
        settings = dict(dtype=getattr(torch, z.dtype.name), device=device)
        around = torch.zeros((*wanted.shape, 2), **settings)
        for out in (torch.empty(wanted.shape, **settings), around[..., 1]):
            assert np.array_equal(z.fill(out, index).cpu().numpy(), wanted)
        assert not around[..., 0].any()


@pytest.mark.parametrize("z", ARRAYS, ids=repr)
def test_cupy_gets_the_cpus_bits(cupy, z):
    for index in INDICES:
        wanted = np.asarray(z[index])
        for order in "CF":
            out = cupy.empty(wanted.shape, z.dtype, order)
            assert np.array_equal(z.fill(out, index).get(), wanted)


def test_a_fill_waits_its_turn_in_pytorchs_current_stream(torch):
    z = ARRAYS[0]
    out = z.fill(torch.empty(z.shape, device="cuda"))
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**8)
        out.zero_()
        assert np.array_equal((z.fill(out) * 2).cpu().numpy(), z[...] * 2)


def test_a_fill_waits_its_turn_in_cupys_current_stream(cupy):
    z = ARRAYS[0]
    out, busy = z.fill(cupy.empty(z.shape, z.dtype)), cupy.zeros(2**28)
    cupy.cuda.runtime.deviceSynchronize()
    with cupy.cuda.Stream(non_blocking=True):
        for _ in range(50):
            busy.fill(0)
        out.fill(0)
        assert np.array_equal(z.fill(out).get(), z[...])


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_autograd_notices_that_a_saved_tensor_was_filled_again(torch, device):
    z = ARRAYS[0]
    noise = z.fill(torch.empty(z.shape, device=device))
    loss = (torch.ones_like(noise, requires_grad=True) * noise).sum()
    z.like(replicate=1).fill(noise)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.inference_mode():
        assert np.array_equal(z.fill(torch.empty(z.shape, device=device)).cpu().numpy(), z)


@pytest.mark.parametrize("allocator", ["native", "cudaMallocAsync"])
def test_a_fill_can_be_captured_in_pytorchs_graph_and_made_in_a_new_thread(torch, allocator):
    script = """
import concurrent.futures, randgrid, torch
z = randgrid.normal(generator="philox", seed=1, shape=(300, 50))
first = torch.empty(z.shape, dtype=torch.float64, device="cuda")
concurrent.futures.ThreadPoolExecutor().submit(z.fill, first).result()
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    out = z.fill(torch.empty_like(first))
graph.replay()
assert (z == out.cpu().numpy()).all() and (z == first.cpu().numpy()).all()
"""
    execute([sys.executable, "-c", script], env={"PYTORCH_CUDA_ALLOC_CONF": f"backend:{allocator}"})


def test_what_cannot_be_filled_is_refused(torch):
    z = randgrid.normal(**PHILOX, count=4, type="float32")
    with pytest.raises(TypeError, match="out is float16"):
        z.fill(torch.zeros(4, dtype=torch.float16, device="cuda"))
    with pytest.raises(ValueError, match="gradient"):
        z.fill(torch.zeros(4, device="cuda", requires_grad=True))
    with pytest.raises(ValueError, match="step of 1"):
        z.fill(torch.zeros(2, device="cuda"), np.s_[::2])
    with pytest.raises(RuntimeError, match="single memory location"):
        z.fill(torch.zeros(1, device="cuda").expand(4))


def test_torchs_first_uniforms_are_the_first_of_philoxs_substreams(torch):
    torch.manual_seed(42)
    theirs = torch.rand(1000, device="cuda")[:2].cpu().numpy()
    ours = randgrid.uniform(
        generator="philox", seed=42, no_stream=True, type="float32", shape=(2, 1)
    )
    assert np.array_equal(ours[:, 0], theirs)
