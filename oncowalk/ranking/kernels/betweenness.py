"""Brandes' algorithm for 32 sources at once; ``numerics.brandes`` prepares its arguments.

Each source has a lane: one bit of a node's masks, and one number in its rows of ``paths`` and
``shares``. The search lists every step along a shortest path as its two ends and a mask of the
lanes that take it. Counting paths is then one masked vector addition a step, and accumulating
dependencies is the same list backwards.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from oncowalk.model import Floats
from oncowalk.ranking.kernels.compilation import kernel

LANES = 32
ALL_LANES = (1 << LANES) - 1
ONE_PATH = 2.0**-960
"""Only ratios of path counts matter, so a tiny unit nearly doubles the range of their exponent."""

# Unsigned, which spares numba the check for negative indices.
Nodes = NDArray[np.uint32]
Masks = NDArray[np.uint32]
ZERO, ONE = np.uint64(0), np.uint64(1)


def _masked_add(typing: Any, rows: Any, into: Any, out_of: Any, mask: Any) -> Any:
    """``rows[into] += rows[out_of]`` in the lanes that the low bits of ``mask`` select."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        row = ir.VectorType(ir.DoubleType(), LANES)
        array = context.make_array(rows)(context, builder, arguments[0])
        table = builder.bitcast(array.data, row.as_pointer())
        target, source = (builder.gep(table, [at], source_etype=row) for at in arguments[1:3])
        bits = builder.trunc(arguments[3], ir.IntType(LANES))
        lanes = builder.bitcast(bits, ir.VectorType(ir.IntType(1), LANES))
        added = builder.select(lanes, builder.load(source, align=8, typ=row), row(None))
        builder.store(builder.fadd(builder.load(target, align=8, typ=row), added), target, align=8)

    return types.void(rows, types.int64, types.int64, types.int64), generate


_add_lanes: Any = intrinsic(_masked_add)


@kernel(error_model="numpy", fastmath={"reassoc", "nsz"})
def add_dependencies(
    sources: Nodes,
    senders: Floats,
    graph: tuple[Nodes, Nodes, Floats],
    steps: tuple[Nodes, Nodes, Masks],
    search: tuple[Masks, Masks, Masks, Nodes, Nodes],
    paths: Floats,
    shares: Floats,
    total: Floats,
) -> bool:
    """Add the dependencies of ``sources`` to ``total``; return False if ``steps`` is too short.

    ``senders`` (by lane) and ``receivers`` (by node) count the nodes that each stands for.
    ``paths`` and ``shares`` are nodes × lanes, flattened. ``unseen`` must be full, and
    ``arriving`` and ``paths`` zero; success leaves them so.
    """
    starts, targets, receivers = graph
    step_from, step_to, step_lanes = steps
    unseen, arriving, leaving, frontier, reached = search
    width, room = len(sources), np.uint64(len(step_from))
    for lane in range(width):
        frontier[lane] = sources[lane]
        arriving[sources[lane]] = 1 << lane
        paths[sources[lane] * LANES + lane] = ONE_PATH

    waiting, listed, found = np.uint64(width), ZERO, ZERO
    while waiting:
        for place in range(waiting):
            node = frontier[place]
            reached[found] = node
            found += np.uint64(unseen[node] == ALL_LANES)
            leaving[place] = arriving[node]
            unseen[node] ^= arriving[node]
            arriving[node] = 0
        level = listed
        for place in range(waiting):
            node, lanes = frontier[place], leaving[place]
            first, last = np.uint64(starts[node]), np.uint64(starts[node + 1])
            if listed + last - first > room:
                return False
            # Lists grow without a branch: each entry is written, and then kept or written over.
            for edge in range(first, last):
                target = targets[edge]
                taking = lanes & unseen[target]
                step_from[listed], step_to[listed], step_lanes[listed] = node, target, taking
                listed += np.uint64(taking != 0)
        waiting = ZERO
        for step in range(level, listed):
            node, lanes = step_to[step], step_lanes[step]
            _add_lanes(paths, node, step_from[step], lanes)
            earlier = arriving[node]
            arriving[node], frontier[waiting] = earlier | lanes, node
            waiting += np.uint64(earlier == 0)

    # A node's share is (receivers + dependency) / paths, which is a plain sum over its steps.
    for place in range(found):
        row, weight = reached[place] * LANES, receivers[reached[place]]
        for lane in range(LANES):
            shares[row + lane] = weight * (senders[lane] / max(paths[row + lane], ONE_PATH))
    while listed:
        listed -= ONE
        _add_lanes(shares, step_from[listed], step_to[listed], step_lanes[listed])

    for lane in range(width):
        node = sources[lane]
        beyond = ONE_PATH * shares[node * LANES + lane] / senders[lane] - receivers[node]
        total[node] += (senders[lane] - 1) * beyond
        paths[node * LANES + lane] = 0
    for place in range(found):
        node = reached[place]
        row, through = node * LANES, 0.0
        for lane in range(LANES):
            count = paths[row + lane]
            through += count * (shares[row + lane] - senders[lane] / max(count, ONE_PATH))
        for lane in range(LANES):
            paths[row + lane] = 0
        total[node] += through
        unseen[node] = ALL_LANES
    return True
