import numpy as np
import pytest

from oncowalk.errors import ConvergenceError
from oncowalk.ranking.numerics.walks import BLOCK_CELLS, blocks, restart_walk


@pytest.fixture
def walk():
    rng = np.random.default_rng(0)
    moves = rng.random((12, 12)) ** 8
    return moves / moves.sum(axis=0), rng.random((12, 4)) * [1, 1e-3, 10, 0]


@pytest.mark.parametrize("restart", [0.3, np.linspace(0.1, 0.9, 12)])
def test_the_walk_solves_its_linear_system(walk, restart):
    moves, restarts = walk
    chance = np.reshape(restart, (-1, 1))
    exact = np.linalg.solve(np.eye(12) - (1 - chance) * moves, chance * restarts)
    assert restart_walk(moves.dot, restarts, restart) == pytest.approx(exact, abs=1e-8)


def test_a_column_does_not_depend_on_those_beside_it(walk):
    moves, restarts = walk
    together = restart_walk(moves.dot, restarts, 0.1, tolerance=1e-3)
    for column in range(4):
        alone = restart_walk(moves.dot, restarts[:, [column]], 0.1, tolerance=1e-3)
        assert together[:, column] == pytest.approx(alone[:, 0], abs=1e-13)


def test_reaching_the_cap_is_an_error(walk):
    moves, restarts = walk
    with pytest.raises(ConvergenceError, match=r"after 3 steps.*max_steps"):
        restart_walk(moves.dot, restarts, 0.1, max_steps=3)


@pytest.mark.parametrize("size", [1, 20_000, 10 * BLOCK_CELLS])
def test_blocks_cover_every_vector_once_in_bounded_memory(size):
    runs = [range(255)[block] for block in blocks(255, size)]
    assert [each for run in runs for each in run] == list(range(255))
    assert max(map(len, runs)) * size <= max(BLOCK_CELLS, size)
