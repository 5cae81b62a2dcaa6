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


@pytest.fixture(params=["cupy", "torch"])
def to_gpu(request):
    module = request.getfixturevalue(request.param)
    return module.asarray if request.param == "cupy" else lambda x: module.tensor(x, device="cuda")


def to_host(array):
    return array.cpu().numpy() if hasattr(array, "cpu") else array.get()


@pytest.mark.parametrize("z", [ARRAYS[0], ARRAYS[1], ARRAYS[3]], ids=repr)
def test_paths_by_id(to_gpu, z):
    ids = np.array([[8, -1, 0], [3, 3, 5]])
    for rest in [(), (slice(10, 20),), (7, slice(1, 3))]:
        wanted = z[(ids, *rest)]
        for given in (ids, to_gpu(ids), to_gpu(ids.T.astype(np.int32).copy()).T):
            out = z.fill(to_gpu(np.zeros_like(wanted)), (given, *rest))
            assert np.array_equal(to_host(out), wanted)
    with pytest.raises(IndexError, match="300"):
        z.fill(to_gpu(z[:1]), to_gpu(np.array([300])))
    with pytest.raises(ValueError, match="consecutive points"):
        z.fill(to_gpu(z[:1, :, 1]), ([0], slice(None), 1))


def test_quantiles_have_the_cpus_bits(to_gpu):
    u = randgrid.uniform(**PHILOX, shape=(300, 50))[...]
    shapes, trials = np.geomspace(0.1, 1000, 50), np.arange(50, dtype=np.int32)
    cases = dict(
        normal=[], poisson=[shapes], binomial=[trials, 0.3], gamma=[shapes], beta=[0.7, shapes]
    )
    for name, parameters in cases.items():
        function = getattr(randgrid.quantile, name)
        wanted = function(u, *parameters)
        assert np.array_equal(to_host(function(to_gpu(u.T.copy()).T, *parameters)), wanted)
    assert np.array_equal(
        to_host(randgrid.quantile.gamma(u, to_gpu(shapes))), randgrid.quantile.gamma(u, shapes)
    )
    with pytest.raises(ValueError, match=r"element \(0, 3\): mean"):
        randgrid.quantile.poisson(to_gpu(u), to_gpu(2.0 - np.arange(50)))


def test_quantiles_of_tensors_on_the_cpu(torch):
    u = torch.tensor([0.25, 0.5], dtype=torch.float64)
    assert (
        randgrid.quantile.gamma(u, 0.1).tolist()
        == randgrid.quantile.gamma([0.25, 0.5], 0.1).tolist()
    )
    with pytest.raises(ValueError, match="gradient"):
        randgrid.quantile.gamma(u, torch.ones(2, requires_grad=True))
