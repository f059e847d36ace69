"""The netlists that are synthesised, with delays, against models that know nothing of LUTs.

Each comparison is a function, so that it can also be shown to fail on a miswired netlist.
"""

import random
import re
from functools import cache, reduce
from operator import xor

import project
import pytest
from timed_bank import CYCLE_PS, Launch, Outcome, TimedBank

ARBITER, RING, HBN, OSCILLATORS = 1, 2, 3, 4
STAGES = 8
TUNING_RANGE = 5
TUNING_PS = 15

ARBITER_ROW = f"arbiter_fabric, {ARBITER}, 0, {STAGES}, 1, 3, 0, {TUNING_RANGE}, 8, 8"
RING_ROW = f"bistable_ring_fabric, {RING}, 0, {STAGES}, 1, 1, 0, 0, 2, 64"
OSCILLATORS_ROW = f"ring_oscillator_fabric, {OSCILLATORS}, 0, 4, 1, 1, 0, 0, 4, 512"


def hbn_row(variant):
    return f"hbn_fabric, {HBN}, {variant}, 256, 256, 1, 20, 0, 3, 3"


def silicon(chip, mean=500, spread=10, key=lambda way: way):
    """Random delays. Ways through a cell with the same key are equally long."""

    @cache
    def delay(cell, kind):
        return round(random.Random(f"{chip} {cell} {kind}").gauss(mean, spread))

    return lambda cell, way: delay(cell, key(way))


def cell(fabric_place, chain, path):
    return f"g_place[{8 * fabric_place + chain}].g_chain.u_fabric.{path}.u_lut"


def bit(word, index):
    return word >> index & 1


# The Arbiter.

straight_or_crossed = silicon("arbiter", spread=20, key=lambda way: bit(way, 2))


def arbiter_delays(name, way):
    if "g_switch" in name:
        return straight_or_crossed(name, way)
    return 500 + (TUNING_PS if "g_tuning" in name and way >> 1 == 0b111 else 0)


def additive_model(chain, challenge, tuning):
    """The delay difference as a sum of weights times parities (Lim, 2004)."""
    weights = [0.0] * (STAGES + 1)
    for stage in range(STAGES):
        upper, lower = (cell(0, chain, f"g_switch[{stage}].u_{p}") for p in ("upper", "lower"))
        straight, crossed = (arbiter_delays(upper, w) - arbiter_delays(lower, w) for w in (0, 4))
        weights[stage] += (straight - crossed) / 2
        weights[stage + 1] += (straight + crossed) / 2
    parities = [(-1) ** (challenge >> stage).bit_count() for stage in range(STAGES + 1)]
    steps = max(-TUNING_RANGE, min(TUNING_RANGE, tuning))
    return sum(w * p for w, p in zip(weights, parities, strict=True)) + TUNING_PS * steps


def arbiter_mistakes(bank):
    rng = random.Random(1)
    launches = [Launch(ARBITER, challenge) for challenge in range(2**STAGES)]
    for _ in range(300):
        tuning = [rng.choice([-128, 127, *range(-6, 7)]) for _ in range(3)]
        launches.append(Launch(ARBITER, rng.getrandbits(STAGES), rng.randint(1, 7), tuning))
    cases = []
    for launch in launches:
        tuning = launch.tuning or [0] * 3
        chains = [chain for chain in range(3) if bit(launch.chains, chain)]
        values = [additive_model(chain, launch.challenge, tuning[chain]) for chain in chains]
        if 0 not in values:
            cases.append((launch, Outcome(reduce(xor, (value < 0 for value in values)), True)))
    assert 150 < sum(expected.response for _, expected in cases) < 400
    outcomes = bank.run(arbiter_delays, [launch for launch, _ in cases])
    return sum(found != expected for found, (_, expected) in zip(outcomes, cases, strict=True))


def test_arbiter_follows_the_additive_model_with_any_tuning_and_chains(tmp_path):
    bank = TimedBank(tmp_path, [ARBITER_ROW, RING_ROW])
    assert len(bank.cells) == 3 * (2 * (STAGES + TUNING_RANGE) + 2) + 3 * STAGES
    assert arbiter_mistakes(bank) == 0
    assert not bank.run(arbiter_delays, [Launch(ARBITER, 0, run_ps=3000)])[0].settled


@pytest.mark.parametrize(
    "right, wrong",
    [
        (".a_i(lower[i]), .b_i(upper[i])", ".a_i(lower[i]), .b_i(i == 3 ? lower[i] : upper[i])"),
        ("8'(i)", "8'(i == 1 ? 2 : i)"),
    ],
)
def test_a_miswired_arbiter_stage_is_noticed(tmp_path, right, wrong):
    assert arbiter_mistakes(TimedBank(tmp_path, [ARBITER_ROW], ("arbiter_fabric.sv", right, wrong)))


# The Bistable Ring.


def ring_imbalance(delays, challenge):
    """Two kinds of edge circle the ring, and the faster leaves its pattern behind. This is how
    much sooner the one gets round that sets the last stage to 1: a sum with a term a stage."""
    imbalance = 0
    for stage in range(STAGES):
        second = bit(challenge, stage)
        gate = cell(0, 0, f"g_stage[{stage}].u_{'second' if second else 'first'}")
        mux = cell(0, 0, f"g_stage[{stage}].u_mux")
        rise = delays(gate, 4 * second + 0b10) + delays(mux, 4 * second + 1 + second)
        fall = delays(gate, 4 * second + 0b11) + delays(mux, 4 * second)
        imbalance += fall - rise if stage % 2 == 1 else rise - fall
    return imbalance


def ring_responses(bank, chip):
    """What the netlist gives and what the model does, for challenges that have time to settle."""
    delays = silicon(chip)
    challenges = [c for c in range(0, 2**STAGES, 3) if abs(ring_imbalance(delays, c)) >= 10]
    outcomes = bank.run(delays, [Launch(RING, c, run_ps=64 * CYCLE_PS) for c in challenges])
    expected = [Outcome(ring_imbalance(delays, c) > 0, True) for c in challenges]
    return dict(zip(challenges, outcomes, strict=True)), dict(
        zip(challenges, expected, strict=True)
    )


def test_ring_settles_to_a_state_that_depends_on_challenge_and_delays(tmp_path):
    bank = TimedBank(tmp_path, [RING_ROW])
    chips = []
    for chip in range(3):
        found, expected = ring_responses(bank, chip)
        assert found == expected
        assert {outcome.response for outcome in found.values()} == {0, 1}
        chips.append(found)
    assert any(chips[0][c] != chips[1][c] for c in chips[0].keys() & chips[1].keys())


def test_ring_says_when_it_has_not_settled(tmp_path):
    bank = TimedBank(tmp_path, [RING_ROW])

    def nearly_balanced(name, way):
        return 500 + 10 * (name == cell(0, 0, "g_stage[0].u_mux") and way == 0)

    launches = [Launch(RING, 0, run_ps=cycles * CYCLE_PS) for cycles in (12, 64, 12)]
    assert [o.settled for o in bank.run(nearly_balanced, launches)] == [False, True, False]
    assert not bank.run(lambda *_: 500, launches)[1].settled


@pytest.mark.parametrize(
    "right, wrong",
    [
        ("(i + ChallengeBits - 1)", "(i + ChallengeBits - (i == 3 ? 3 : 1))"),
        (".b_i(second), .c_i(challenge_i[i])", ".b_i(second), .c_i(challenge_i[i == 3 ? 2 : i])"),
    ],
)
def test_a_miswired_ring_stage_is_noticed(tmp_path, right, wrong):
    bank = TimedBank(tmp_path, [RING_ROW], ("bistable_ring_fabric.sv", right, wrong))
    found, expected = ring_responses(bank, 0)
    assert found != expected


# The HBN, at its full size.

ALL_ONES = 2**256 - 1


def xor_network(variant, state, steps):
    text = (project.RTL / "fabrics/hbn_wiring_pkg.sv").read_text()
    graph = [bytes.fromhex(node) for node in re.findall(r"24'h(\w+)", text)][256 * variant :][:256]
    for _ in range(steps):
        state = sum(
            (bit(state, a) ^ bit(state, b) ^ bit(state, c)) << node
            for node, (a, b, c) in enumerate(graph)
        )
    return state


def hbn_follows_xor_network(bank, variant, spread, taps):
    """A node is two cells and so is a tap, so tap k falls within step k of the clocked network."""
    rng = random.Random(1)
    launches = [
        Launch(HBN, rng.getrandbits(256), tap=t, run_ps=7000 if t < 9 else 12000) for t in taps
    ]
    outcomes = bank.run(silicon(1, 250, spread), launches)
    return outcomes == [Outcome(xor_network(variant, x.challenge, x.tap), True) for x in launches]


def hbn_keeps_its_fixed_points(bank):
    launches = [
        Launch(HBN, word, tap=t, run_ps=CYCLE_PS) for t in (1, 8, 20) for word in (0, ALL_ONES)
    ]
    outcomes = bank.run(silicon(1, 250, 40), launches)
    return [outcome.response for outcome in outcomes] == [x.challenge for x in launches]


@pytest.mark.parametrize("variant", [0, 1], ids=["regular", "self"])
def test_hbn_is_the_xor_network_at_early_taps_and_has_two_fixed_points(tmp_path, variant):
    bank = TimedBank(tmp_path, [hbn_row(variant)])
    assert sum("g_node" in name for name in bank.cells) == 2 * 256
    assert hbn_follows_xor_network(bank, variant, spread=5, taps=range(1, 5))
    assert hbn_keeps_its_fixed_points(bank)


def test_hbn_taps_are_in_order_and_late_ones_tell_chips_apart(tmp_path):
    bank = TimedBank(tmp_path, [hbn_row(0)])
    assert hbn_follows_xor_network(bank, 0, spread=0, taps=range(1, 21))
    launch = Launch(HBN, random.Random(1).getrandbits(256), tap=20, run_ps=13000)
    first, again = bank.run(silicon(1, 250, 30), [launch, launch])
    (other,) = bank.run(silicon(2, 250, 30), [launch])
    assert first == again
    assert 96 < (first.response ^ other.response).bit_count() < 160


def test_a_miswired_hbn_node_is_noticed(tmp_path):
    right = ".c_i(node[Inputs[7:0]])"
    miswire = ("hbn_fabric.sv", right, ".c_i(i == 77 ? 1'b0 : node[Inputs[7:0]])")
    bank = TimedBank(tmp_path, [hbn_row(0)], miswire)
    assert not hbn_follows_xor_network(bank, 0, spread=5, taps=range(1, 5))
    assert not hbn_keeps_its_fixed_points(bank)


# The Ring Oscillator.


def oscillator_mistakes(bank):
    delays = silicon(1, key=lambda way: 0)
    periods = [
        sum(delays(name, 0) for name in bank.cells if f"g_ring[{ring}]" in name)
        for ring in range(4)
    ]
    pairs = [(first, second) for first in range(4) for second in range(4)]
    # Position 1 is the highest bit of the first ring's number.
    challenges = [int(f"{first:02b}{second:02b}"[::-1], 2) for first, second in pairs]
    outcomes = bank.run(delays, [Launch(OSCILLATORS, c, run_ps=260 * CYCLE_PS) for c in challenges])
    expected = [Outcome(periods[first] <= periods[second], True) for first, second in pairs]
    return sum(found != wanted for found, wanted in zip(outcomes, expected, strict=True))


def test_oscillators_name_the_faster_ring(tmp_path):
    bank = TimedBank(tmp_path, [OSCILLATORS_ROW])
    assert oscillator_mistakes(bank) == 0
    assert not bank.run(lambda *_: 500, [Launch(OSCILLATORS, 0b0100)])[0].settled


def test_a_miswired_oscillator_is_noticed(tmp_path):
    miswire = ("ring_oscillator_fabric.sv", "first[NumberBits-1-i] ", "first[i]")
    assert oscillator_mistakes(TimedBank(tmp_path, [OSCILLATORS_ROW], miswire))
