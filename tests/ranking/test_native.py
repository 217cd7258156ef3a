"""The store of compiled kernels, as new processes meet it."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="moves the cache folder by XDG")

PROGRAM = """
import sys
import numpy as np
from oncowalk.model import Expression, Network, Samples, names
from oncowalk.ranking.numerics.centrality import betweenness
from oncowalk.ranking.numerics.coexpression import differential_coexpression

network = Network.from_pairs(["AB", "BC", "CD", "DA", "DE"])
samples = Samples(names("stuvwxyz"), names("stuvwxyz"), np.arange(8) < 4)
expression = Expression(network.genes, samples, np.arange(40, dtype=np.float32).reshape(5, 8))
print(betweenness(network, directed=False).tolist(), end=" ")
print(differential_coexpression(network, expression).r_tumor.min().round(9), "numba" in sys.modules)
"""
RESULT = "[1.0, 0.5, 1.0, 3.5, 0.0] 1.0"


def run(cache):
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.check_output(command, env=environment, text=True).strip()


def test_numba_is_imported_only_to_compile_or_to_replace_damaged_code(tmp_path):
    assert run(tmp_path) == f"{RESULT} True"
    assert run(tmp_path) == f"{RESULT} False"
    (stored,) = tmp_path.glob("oncowalk/correlation-*")
    whole = stored.read_bytes()
    stored.write_bytes(whole[:-100])
    assert run(tmp_path) == f"{RESULT} True"
    assert stored.stat().st_size > len(whole) - 100


def test_kernels_run_where_nothing_can_be_stored(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path / "file") == f"{RESULT} True"
