"""The demo: a simulated study, put where it overwrites nothing of the user's."""

import filecmp
import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from oncowalk.errors import InputError
from oncowalk.loader.simulation import COHORT, LOAD_NAME, simulate
from oncowalk.model import InputKind
from oncowalk.queries.store.database import Database
from oncowalk.workspace import edits
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.load.accounts import ChangeResult
from oncowalk.workspace.naming import folded
from oncowalk.workspace.report.gather import write
from oncowalk.workspace.requests import ReportRequest
from oncowalk.workspace.run.runner import run_study
from oncowalk.workspace.run.study import read_study

REPORT = "report.html"


@dataclass(frozen=True)
class Demo:
    cohort: str
    study: Path
    planted: Path
    report: Path
    rankings: pd.DataFrame
    """As ``run`` returns them, with a column that says which genes were ``planted``."""
    recovery: pd.DataFrame
    """For each method, the planted drivers ``found`` in a ``top`` as long as their list."""


def run_demo(
    database: Database, folder: Path, on_loaded: Callable[[ChangeResult], None] | None
) -> Demo:
    with TemporaryDirectory() as scratch:
        simulated = Path(scratch)
        files = simulate(simulated, context=True)
        _require_free_folder(simulated, folder)
        edits.read(database, [], partial(_require_free_names, simulated))
        folder.mkdir(parents=True, exist_ok=True)
        for file in simulated.iterdir():
            shutil.copyfile(file, folder / file.name)
    study, planted = folder / files.study.name, folder / files.planted[COHORT].name
    rankings = run_study(database, read_study(study), on_loaded).with_attrs()
    report = write(database, ReportRequest.of(COHORT, folder / REPORT, benchmark=planted))
    return Demo(COHORT, study, planted, report, *_scored(rankings, planted))


def _require_free_folder(simulated: Path, folder: Path) -> None:
    """The folder may hold anything, but under the demo's file names only an earlier demo."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; give --to a folder.")
    pairs = [(file, folder / file.name) for file in sorted(simulated.iterdir())]
    there = [(file, target) for file, target in pairs if target.exists()]
    foreign = [target for file, target in there if not filecmp.cmp(file, target, shallow=False)]
    if not there and (folder / REPORT).exists():
        foreign.append(folder / REPORT)
    if foreign:
        raise InputError(
            f"The demo would overwrite {foreign[0]}, which is not as it writes it. "
            "Give --to another folder."
        )


def _require_free_names(simulated: Path, contents: Contents) -> None:
    """Whatever the demo's loads would replace or join must have come from the same files."""
    own = {hashlib.sha256(file.read_bytes()).hexdigest() for file in simulated.iterdir()}
    atlas = {folded(file.stem) for file in simulated.glob("*.maf")}
    for source in contents.sources:
        name = source.name if source.cohort is None else source.cohort
        taken = folded(name) == folded(LOAD_NAME if source.cohort is None else COHORT)
        taken |= source.kind == InputKind.ATLAS and folded(name) in atlas
        if taken and source.sha256 and not own.issuperset(source.sha256.split(", ")):
            raise InputError(
                f"The demo needs the name {name!r}, but your {source.full_title} has it.\n"
                "Remove that, or run the demo in another workspace by setting ONCOWALK_HOME."
            )


def _scored(rankings: pd.DataFrame, planted: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """``Demo``'s two tables."""
    truth = pd.read_csv(planted, sep="\t")
    rankings = rankings.assign(planted=rankings["gene"].isin(truth["gene"]))
    best = rankings.groupby("method", sort=False).head(len(truth))
    counts = best.assign(
        found=best["planted"], not_seeds=best["gene"].isin(truth["gene"][~truth["seed"]])
    )
    recovery = counts.groupby("method", sort=False)[["found", "not_seeds"]].sum()
    return rankings, recovery.reset_index().assign(top=len(truth))
