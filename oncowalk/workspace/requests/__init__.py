"""One request for each command. A new field is at once a CLI option, a keyword and a study key.

The requests of ``load`` are made from the readers, in ``load/loads.py``.
"""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, field_validator, model_validator

from oncowalk.errors import InputError
from oncowalk.workspace.requests.base import File, Name, Names, Request, Settings, as_list, field

_MOST_TOP_GENES = 200
_LONGEST_TIMEOUT = 1e9


def _subtype() -> Any:
    return field(None, "Only these tumours: a subtype, COLUMN=VALUE, or the value alone.", "S")


def _cohorts() -> Any:
    return field(
        ..., "One or more loaded cohorts.", "COHORT...", argument=True, key="cohorts", min_length=1
    )


def _stored_method() -> Any:
    return field(None, "A stored ranking; default: oncowalk's, if any.", "M", "--method", "-m")


def _settings() -> Any:
    return field({}, "Options, by name.", "OPTION=VALUE", "--set", key="set")


def _cancer_type() -> Any:
    return field(None, "Keep one cancer's genes of an IntOGen, Census or similar table.", "TYPE")


class Selection(Request):
    """Which of the loaded inputs to use; whatever is left out is chosen from what is loaded."""

    network: Names = field(
        [], "Needed when several could serve; give more for their union.", "N", key="networks"
    )
    subgraph: Literal["differential", "whole"] | None = field(
        None, "Default: differential for driver-irw, else whole.", "differential|whole"
    )
    seeds: Names = field([], "The seed sets; default: all the cohort's.", "SET")
    expression: Name | None = field(None, "The expression data to use.", "DATASET")
    subtype: Name | None = _subtype()
    gene_features: Names = field(
        [], "The tables of gene features; where they disagree, the first named wins.", "N"
    )
    go: Name | None = field(None, "The ontology, where several could serve.", "N")
    pathways: Names = field([], "The pathways that an analysis takes; default: all.", "N")
    without: Names = field([], "Kinds of input to leave out, such as network or go.", "KIND")

    @property
    def by_kind(self) -> dict[str, list[str]]:
        """The loads that it names, for each kind of input."""
        return {
            "network": self.network,
            "seeds": self.seeds,
            "gene-features": self.gene_features,
            "go": as_list(self.go),
            "pathways": self.pathways,
        }

    @property
    def selection(self) -> "Selection":
        """These fields alone, of a request that has more."""
        return Selection(**{name: getattr(self, name) for name in Selection.model_fields})


class _Methods(Request):
    cohort: Names = _cohorts()
    method: Names = field(
        [], "One or more of `oncowalk methods`, or all.", "M", "--method", "-m", key="methods"
    )
    options: Settings = _settings()


class MethodsRequest(Selection, _Methods):
    """Methods to run on cohorts."""


class RankEntry(MethodsRequest):
    """What a study's ``[[rank]]`` table may ask."""

    label: Name | None = field(
        None, "Store beside the method's own scores, under this label.", "LABEL", "--as", key="as"
    )
    split: Name | None = field(None, "Rank each group of a clinical column on its own.", "COLUMN")

    @model_validator(mode="after")
    def _selects_once(self) -> Self:
        if self.split is not None and self.subtype is not None:
            raise InputError("Give --subtype for one group or --split for every one, not both.")
        return self


class RankRequest(RankEntry):
    positional = ("cohort", "method")
    drivers: bool = field(False, "Give only the genes that are called drivers; all are stored.")
    annotate: File | None = field(None, "Add each gene's status in a list such as NCG.", "LIST")
    patient: Name | None = field(None, "Give a patient's own ranking (dawnrank).", "ID|all")


class EvaluateRequest(MethodsRequest):
    positional = ("protocol", "cohort", "method")
    protocol: Name = field(
        ...,
        "recovery, ablation, seed-deletion, lambda, held-out, go-noise or random-noise.",
        "PROTOCOL",
        argument=True,
    )
    benchmark: File | None = field(None, "The genes to look for: a list or a compendium.", "FILE")
    cancer_type: Name | None = _cancer_type()
    output: File | None = field(
        None,
        "The folder for the tables and the figure. The CLI's default is `evaluation`.",
        "DIR",
        "--output",
        "-o",
    )


class _Analysis(Request):
    analysis: Name = field(..., "Such as pairs.", "ANALYSIS", argument=True)
    cohort: Names = _cohorts()
    options: Settings = _settings()
    output: File | None = field(
        None,
        "Write the table (.tsv, .csv, .json, .parquet, .xlsx) or the figure (.svg, .png, .pdf).",
        "FILE",
        "--output",
        "-o",
    )
    figure: File | None = field(None, "Write the figure as .svg, .png or .pdf.", "FILE")


class AnalyzeRequest(Selection, _Analysis):
    positional = ("analysis", "cohort")


class QcRequest(Request):
    positional = ("cohort",)
    cohort: Name = field(..., "A cohort with mutations.", "COHORT", argument=True)


class RunRequest(Request):
    positional = ("study",)
    study: File = field(..., "What to load and rank.", "STUDY.toml", argument=True)


class ExplainRequest(Request):
    positional = ("gene", "cohort")
    gene: Name = field(..., "A symbol, old symbol or id.", "GENE", argument=True)
    cohort: Name = field(..., "The cohort's name.", "C")
    subtype: Name | None = _subtype()


class FiguresRequest(Request):
    positional: ClassVar[tuple[str, ...]] = ("cohort",)
    cohort: Names = _cohorts()
    method: Name | None = _stored_method()
    subtype: Name | None = _subtype()
    benchmark: File | None = field(None, "Known drivers, to mark and to measure against.", "FILE")
    cancer_type: Name | None = _cancer_type()
    top: int = field(50, "How many genes the figures are about.", "K")

    @model_validator(mode="after")
    def _is_drawable(self) -> Self:
        if not 1 <= self.top <= _MOST_TOP_GENES:
            raise InputError(
                f"--top takes 1 to {_MOST_TOP_GENES}, not {self.top}: a figure can show no more. "
                "The report's table always has every ranked gene."
            )
        if self.cancer_type is not None and self.benchmark is None:
            raise InputError("--cancer-type picks genes from a benchmark; add --benchmark FILE.")
        return self


class ReportRequest(FiguresRequest):
    positional = ("cohort", "output")
    output: File = field(Path("report.html"), "The HTML file to write.", "FILE", "--output", "-o")


class ExportRequest(Request):
    positional = ("cohort", "output", "method")
    cohort: Name = field(..., "A ranked cohort.", "COHORT", argument=True)
    output: File = field(..., "A .graphml file.", "FILE", "--output", "-o")
    method: Name | None = _stored_method()
    subtype: Name | None = _subtype()
    top: int | None = field(None, "Only this many of the best genes; default: all.", "K", ge=1)


class BrowseRequest(Request):
    positional = ("cohort", "method")
    cohort: Name | None = field(None, "Default: the one ranked last.", "COHORT", argument=True)
    method: Name | None = _stored_method()
    subtype: Name | None = _subtype()


class QueryRequest(Request):
    positional = ("cypher", "parameters")
    cypher: str = field(
        "",
        "Cypher, or a saved query's name. The CLI also takes a .cypher file, or - for its input.",
        "CYPHER|NAME|FILE",
        argument=True,
    )
    parameters: Settings = field(
        {}, "Values for its parameters; NAME:text=2020 is text.", "NAME=VALUE", "--param", "-p"
    )
    write: bool = field(False, "Let the query change the database.")
    timeout: Annotated[float, BeforeValidator(lambda seconds: seconds or 0)] = field(
        120, "Stop it after this many seconds; 0 is no limit.", "SECONDS"
    )

    @field_validator("timeout")
    @classmethod
    def _is_seconds(cls, timeout: float) -> float:
        if not 0 <= timeout <= _LONGEST_TIMEOUT:
            raise InputError(f"--timeout takes seconds, or 0 for no limit, not {timeout}.")
        return timeout


class RemoveRequest(Request):
    positional = ("what", "name")
    what: Name = field(
        ..., "cohort, study, scores, or a kind such as network or seeds.", "WHAT", argument=True
    )
    name: str | File | None = field(
        None, "Which one; default: all of that kind.", "[NAME]", argument=True
    )
    cohort: Name | None = field(None, "The cohort's name.", "C")


class NamesRequest(Request):
    positional = ("load",)
    load: Name | None = field(None, "One load's name; default: all.", "[LOAD]", argument=True)
    cohort: Name | None = field(None, "The cohort's name.", "C")


class FetchRequest(Request):
    positional = ("what", "id")
    what: Name = field(..., "paper, reference, atlas, tcga or geo.", "WHAT", argument=True)
    id: Name | None = field(
        None, "For tcga, a cohort (LUAD); for geo, a GDS or GSE id.", "[ID]", argument=True
    )
    to: File | None = field(None, "The study's folder; default: oncowalk-NAME.", "DIR")
    cohort: Name | None = field(None, "The cohort's name in the study; default: the id.", "C")
    refresh: bool = field(False, "Download again what publishers change in place.")
    no_atlas: bool = field(False, "For tcga, do without the other 32 cohorts' variants.")


class DemoRequest(Request):
    positional = ("to",)
    to: File = field(Path("oncowalk-demo"), "The folder for its files and report.", "DIR")


class ServeRequest(Request):
    host: Name = field("127.0.0.1", "The address to listen on; 0.0.0.0 is all.", "H", min_length=1)
    port: int | None = field(None, "Default: 8765, or a free one.", "P", ge=0, le=65535)
    public_url: Name | None = field(None, "The address that readers use, behind a proxy.", "URL")
    hide_ids: bool = field(False, "Show no patient's or sample's id. The console is then off.")
    query_seconds: float = field(10, "Stop a console query after this long.", "S", ge=0.1, le=600)


class StartRequest(Request):
    bolt_port: int | None = field(None, "Default: a free one.", "PORT", ge=1, le=65535)
    http_port: int | None = field(None, "Default: a free one.", "PORT", ge=1, le=65535)
    accept_loss: bool = field(
        False, "After damage to the transaction log, go on with what is left."
    )


class BackupRequest(Request):
    positional = ("file",)
    file: File = field(..., "A Neo4j dump, such as lab.dump.", "FILE", argument=True)
