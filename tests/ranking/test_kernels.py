"""The cache of compiled kernels, as new processes meet it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import oncowalk

pytestmark = pytest.mark.slow

KERNELS = """
import numpy as np
from oncowalk.model import Expression, Network, Samples, names
from oncowalk.ranking.numerics.centrality import betweenness
from oncowalk.ranking.numerics.coexpression import differential_coexpression

network = Network.from_pairs(["AB", "BC", "CD", "DA", "DE"])
samples = Samples(names("stuvwxyz"), names("stuvwxyz"), np.arange(8) < 4)
expression = Expression(network.genes, samples, np.arange(40, dtype=np.float32).reshape(5, 8))
assert betweenness(network, directed=False).tolist() == [1.0, 0.5, 1.0, 3.5, 0.0]
assert differential_coexpression(network, expression).r_tumor.min().round(9) == 1

from numba import config
from oncowalk.ranking.kernels import betweenness, correlation

assert not config.CACHE_DIR
for kernel in (betweenness.add_dependencies, correlation.pearson):
    print("loaded" if kernel.stats.cache_hits else "compiled", kernel.stats.cache_path is not None)
"""
EVERY_METHOD = """
import sys
from oncowalk.ranking import METHOD_NAMES, method_named
from oncowalk.ranking.numerics import coexpression

list(map(method_named, METHOD_NAMES))
print("numba" in sys.modules)
"""


def run(program, folder, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-c", program]
    return set(
        subprocess.check_output(command, env=environment, cwd=folder, text=True).splitlines()
    )


def test_kernels_are_compiled_once_into_the_cache_folder(tmp_path):
    assert run(KERNELS, tmp_path, ONCOWALK_CACHE=tmp_path) == {"compiled True"}
    assert len(list(tmp_path.glob("kernels/*/*.nbi"))) == 2
    assert run(KERNELS, tmp_path, ONCOWALK_CACHE=tmp_path) == {"loaded True"}


@pytest.mark.skipif(sys.platform != "linux", reason="moves numba's user cache by XDG")
def test_kernels_run_where_nothing_can_be_stored(tmp_path):
    package = tmp_path / "oncowalk"
    shutil.copytree(
        Path(oncowalk.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    # A file in a folder's place stops root too, which permissions would not.
    blocked = package / "ranking/kernels/__pycache__"
    blocked.touch()
    assert run(KERNELS, tmp_path, ONCOWALK_CACHE=blocked, XDG_CACHE_HOME=blocked) == {
        "compiled False"
    }


def test_no_method_loads_numba_before_it_needs_a_kernel(tmp_path):
    assert run(EVERY_METHOD, tmp_path) == {"False"}
