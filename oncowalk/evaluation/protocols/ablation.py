"""What each part of a method adds: its recovery with that part switched off."""

from collections.abc import Sequence
from typing import Any

from oncowalk.evaluation.curves import CurveOptions
from oncowalk.evaluation.protocol import Evaluation, Protocol, Trial
from oncowalk.evaluation.protocols.recovery import compare
from oncowalk.model import Progress
from oncowalk.ranking.method import Method
from oncowalk.ranking.options import Options, choices


def ablations(method: Method[Any], options: Options) -> list[tuple[str, object]]:
    """Each setting that switches a part off, picks another way to do it, or waives an input."""
    chosen, found = options.as_dict(), list[tuple[str, object]]()
    for name, declared in options.declared().items():
        others = (False,) if declared.default is True else choices(declared)
        found += [(name, value) for value in others]
    found += method.without.values()
    return [(name, value) for name, value in dict.fromkeys(found) if chosen[name] != value]


def measure(trials: Sequence[Trial], options: CurveOptions, progress: Progress) -> Evaluation:
    labeled = []
    for trial in trials:
        labeled.append((trial.method.name, trial))
        for name, value in ablations(trial.method, trial.options):
            label = f"{trial.method.name} {name}={value}".lower()
            labeled.append((label, trial.with_options({name: value})))
    return compare(labeled, options.top, progress)


def _objection(method: Method[Any], options: Options) -> str | None:
    return None if ablations(method, options) else "has no part left to switch off"


PROTOCOL = Protocol(
    name="ablation",
    summary="Recovery with each part of a method switched off in turn",
    options=CurveOptions,
    measure=measure,
    methods=("driver-irw",),
    benchmark="required",
    objection=_objection,
)
