"""What each ``fetch`` downloads, and the part of the study file that loads it."""

import json
from dataclasses import dataclass
from pathlib import Path
from string import Template

from oncowalk.errors import InputError
from oncowalk.loader.fetch.cache import Remote, pinned

PAPER_COHORTS = ("BRCA", "HNSC", "KIRC", "THCA")
_XENA = "https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/"
_CHANGING_REFERENCE = (
    Remote(
        "reference/hgnc_complete_set.txt",
        "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt",
        mark="hgnc_id",
    ),
    Remote(
        "reference/go-basic.obo", "https://purl.obolibrary.org/obo/go/go-basic.obo", mark="[Term]"
    ),
    Remote(
        "reference/HUMAN-uniprot.gaf.gz",
        "https://current.geneontology.org/annotations/gaf/HUMAN-uniprot.gaf.gz",
        mark="GO:",
    ),
    Remote(
        "reference/gnomad.v2.1.1.lof_metrics.by_gene.txt.bgz",
        "https://storage.googleapis.com/gcp-public-data--gnomad/release/2.1.1/constraint/"
        "gnomad.v2.1.1.lof_metrics.by_gene.txt.bgz",
        mark="oe_lof_upper",
    ),
    Remote(
        "reference/ReactomePathways.gmt.zip",
        "https://reactome.org/download/current/ReactomePathways.gmt.zip",
        mark="R-HSA-",
    ),
)


@dataclass(frozen=True)
class Recipe:
    """A study without the reference data, which every study has."""

    name: str
    title: str
    files: list[Remote]
    tables: str
    atlas: bool = False
    """Whether it loads all of TCGA's cohorts as the atlas."""


def section(template: str, **values: str) -> str:
    text = (Path(__file__).with_name("templates") / f"{template}.toml").read_text(encoding="utf-8")
    return Template(text).substitute(values)


def cohort_key(name: str) -> str:
    """The name as a TOML key, in quotes unless it is plain."""
    plain = name.isascii() and name.replace("-", "").replace("_", "").isalnum()
    return name if plain else json.dumps(name, ensure_ascii=False)


def reference_files() -> list[Remote]:
    return [*_pinned_in("reference"), *_CHANGING_REFERENCE]


def _pinned_in(folder: str) -> list[Remote]:
    return [remote for name, remote in pinned().items() if name.startswith(f"{folder}/")]


def atlas_files() -> list[Remote]:
    return _pinned_in("mc3")


def atlas_section() -> str:
    return section("atlas", files="".join(f'    "{it.name}",\n' for it in atlas_files()))


def atlas() -> Recipe:
    return Recipe("atlas", "The atlas, ready for your own cohort", [], section("own"), atlas=True)


def reference() -> Recipe:
    return Recipe("reference", "Reference data, ready for your own cohort", [], section("own"))


def paper() -> Recipe:
    cohorts = "".join(section("paper_cohort", cohort=cohort) + "\n" for cohort in PAPER_COHORTS)
    title = "The four cohorts of Wei et al. 2020 (Driver_IRW), from the authors' R files"
    return Recipe("paper", title, _pinned_in("paper"), section("paper", cohorts=cohorts))


def tcga(typed: str, cohort: str | None, with_atlas: bool) -> Recipe:
    code = typed.strip().upper().removeprefix("TCGA").lstrip("-_. ")
    variants = {Path(remote.name).stem: remote for remote in atlas_files()}
    if code not in variants:
        raise InputError(f"TCGA has no cohort {typed!r}; choose from {', '.join(variants)}.")
    calls = "Gistic2_CopyNumber_Gistic2_all_thresholded.by_genes.gz"
    files = [
        Remote(f"tcga/{code}/{name}", _XENA + address, mark="TCGA-")
        for name, address in (
            ("copy_number.tsv.gz", f"TCGA.{code}.sampleMap%2F{calls}"),
            ("expression.tsv.gz", f"TCGA.{code}.sampleMap%2FHiSeqV2.gz"),
        )
    ]
    tables = section("tcga", code=code, cohort=cohort_key(cohort or code))
    return Recipe(code, f"TCGA's {code} cohort", [variants[code], *files], tables, with_atlas)
