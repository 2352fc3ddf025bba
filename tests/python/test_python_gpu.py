"""What only a GPU can show: no copies, the order of streams, and the same bits as the CPU."""

import time
from types import SimpleNamespace

import pytest

import lockstep as ls
from lockstep import reduce

SPIN_CYCLES = 2 * 10**9  # about a second
SPIN = """extern "C" __global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {}
}"""


@pytest.fixture(params=["cupy", "torch"])
def card(request, gpu):
    """The same few verbs for both libraries."""
    module = gpu(request.param)
    if request.param == "cupy":
        kernel = module.RawKernel(SPIN, "spin")
        pool = module.get_default_memory_pool()
        pool.free_all_blocks()
        return SimpleNamespace(
            zeros=lambda *shape: module.zeros(shape),
            fill=lambda array, value: array.fill(value),
            spin=lambda cycles: kernel((1,), (1,), (module.int64(cycles),)),
            new_stream=lambda: module.cuda.Stream(non_blocking=True),
            on=lambda stream: stream or module.cuda.Stream.null,
            is_idle=lambda: module.cuda.get_current_stream().done,
            wait=module.cuda.runtime.deviceSynchronize,
            reserved=pool.total_bytes,
        )
    module.cuda.empty_cache()
    return SimpleNamespace(
        zeros=lambda *shape: module.zeros(shape, dtype=module.float64, device="cuda"),
        fill=lambda array, value: array.fill_(value),
        spin=module.cuda._sleep,
        new_stream=module.cuda.Stream,
        on=lambda stream: module.cuda.stream(stream or module.cuda.default_stream()),
        is_idle=lambda: module.cuda.current_stream().query(),
        wait=module.cuda.synchronize,
        reserved=module.cuda.memory_reserved,
    )


def test_gpu_arrays_are_not_copied(card):
    side = 2**14
    x = card.zeros(side, side)
    card.fill(x, 0.5)
    assert float(reduce.sum(x)) == side**2 / 2
    reserved = card.reserved()
    # A view that no one stride walks, and the rest.
    assert float(reduce.sum(x[:, 1:][::2])) == side * (side - 1) / 4
    assert float(reduce.dot(x.T, x.T)) == side**2 / 4
    assert float(reduce.mean(x[:, ::2])) == 0.5
    assert float(reduce.nrm2(x, axis=0)[5]) == float(reduce.nrm2(x, axis=1)[7]) == 64
    # Both libraries keep what they have allocated, so a copy of even a quarter of these 2 GiB would show.
    assert card.reserved() - reserved < 2**26

    began = time.perf_counter()
    for _ in range(10):
        total = reduce.sum(x)
    card.wait()
    # No link to the host carries 100 GB/s.
    assert 10 * x.shape[0] * x.shape[1] * 8 / (time.perf_counter() - began) > 1e11
    assert type(total) is type(x)


@pytest.mark.parametrize("has_own_stream", [True, False])
def test_gpu_work_takes_its_turn_in_the_stream(card, has_own_stream):
    with card.on(card.new_stream() if has_own_stream else None):
        x = card.zeros(2**20)

        def sum_between_two_fills(cycles):
            card.spin(cycles)
            card.fill(x, 1.0)
            doubled = reduce.sum(x) * 2
            card.fill(x, 3.0)
            return doubled

        # The first round loads the kernels and makes the workspace, which waits for the card.
        sum_between_two_fills(1)
        card.wait()
        doubled = sum_between_two_fills(SPIN_CYCLES)
        assert not card.is_idle(), "the call has waited for the stream"
        assert float(doubled) == 2**21


def test_gpu_streams_do_not_share_a_workspace(card):
    streams = [card.new_stream() for _ in range(4)]
    arrays = [card.zeros(2**22) + index for index in range(4)]
    card.wait()
    results = []
    for _ in range(50):
        for stream, array in zip(streams, arrays, strict=True):
            with card.on(stream):
                results.append(reduce.sum(array))
    card.wait()
    assert [float(result) for result in results] == [index * 2**22 for index in range(4)] * 50


def test_gpu_and_host_arrays_do_not_mix(card):
    with pytest.raises(ValueError, match="one device"):
        reduce.dot(card.zeros(2), [1.0, 2.0])


def test_gpu_tensors_with_a_gradient_or_a_conjugation(gpu):
    torch = gpu("torch")
    x = torch.tensor([1 + 2j, 3 + 4j], device="cuda", requires_grad=True)
    assert complex(reduce.sum(x.conj())) == 4 - 6j
    assert float(reduce.sum(x.conj().imag)) == -6


def test_gpu_simulations_have_the_bits_of_the_cpu(gpu):
    gpu()

    def hashes(device):
        seen = []
        with ls.Simulation(device=device, log=f"{device}.log") as simulation:
            simulation.load_lattice("fcc", 0.85, 10)
            simulation.thermalize(1.5, seed=7)
            simulation.add(ls.pair.LJ(epsilon=1, sigma=1, cutoff=2.5))
            simulation.add(ls.fix.NVT(temperature=(1.5, 1), damping=0.5))
            look = ls.output.Callback(lambda s: seen.append((s.state_hash, s.forces.tobytes())), every=70)
            simulation.add(look)
            simulation.run(200)
            simulation.velocities = -simulation.velocities
            simulation.run(200)
            return [*seen, simulation.state_hash, simulation.thermo["press"].tolist()]

    assert hashes("gpu") == hashes("cpu")
