"""Each reader against ``pandas.read_csv`` of the same bytes: ``python -m benchmarks.readers``.

A reader does more than pandas: it recognises the format, checks the values and counts what it
drops. ``--large`` adds simulated files at ten times the real size, with each reader's peak memory.
"""

import argparse
import csv
import gzip
import multiprocessing
import resource
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.many_files import VCF_HEADER, write_tumors
from benchmarks.timing import best_time, print_table
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.cbioportal.reader import read_cbioportal
from oncowalk.loader.clinical import read_clinical
from oncowalk.loader.expression import read_expression
from oncowalk.loader.gene_features import read_features
from oncowalk.loader.genes import read_catalog
from oncowalk.loader.go import read_ontology
from oncowalk.loader.networks import read_network
from oncowalk.loader.seeds import read_gene_list
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from tests.real_data import DATA

INFO = DATA / "formats/9606.protein.info.v12.0.txt.gz"
SPACES = {"sep": " "}


@dataclass(frozen=True)
class Case:
    name: str
    read: Callable[..., object]
    path: Path
    peer: dict[str, object] = field(default_factory=dict)
    """What pandas must be told to read the file."""
    also: Path | None = None
    """A second table that the reader takes, and so pandas too."""
    tables: Callable[[], Iterable[Any]] | None = None
    """What pandas reads in place of ``path``, if that is a folder, an archive or R data."""

    def read_with_pandas(self) -> None:
        for table in self.tables() if self.tables else [self.path]:
            pd.read_csv(table, **{"sep": "\t", "low_memory": False, **self.peer})
        if self.also:
            pd.read_csv(self.also, sep="\t", skiprows=_lines_above(self.also), low_memory=False)


def _lines_above(path: Path) -> int:
    with gzip.open(path, "rt", errors="replace") as file:
        return next(i for i, line in enumerate(file) if line[0] not in "!^#\n")


def _repeated(name: str, folder: Path, *, header: bool, size: int = 30_000_000) -> Path:
    """A short native sample, lengthened to a size worth timing."""
    data = (DATA / "formats" / name).read_bytes()
    lines = (gzip.decompress(data) if name.endswith(".gz") else data).splitlines(keepends=True)
    body = b"".join(lines[header:]).rstrip(b"\n") + b"\n"
    path = folder / name.removesuffix(".gz")
    path.write_bytes(b"".join(lines[:header]) + body * (size // len(body)))
    return path


def _shifted(name: str, column: str, folder: Path, rows: int = 100_000) -> Path:
    """A short real table, with its rows again and again at new positions."""
    table = pd.read_csv(DATA / "formats" / name, sep="\t", dtype=str, keep_default_na=False)
    row = np.arange(rows)
    table = table.iloc[row % len(table)].assign(shift=100 * (row // len(table)))
    table[column] = table[column].astype(int) + table.pop("shift")
    table.to_csv(path := folder / "shifted.tsv", sep="\t", index=False)
    return path


def _genome(name: str, folder: Path, records: int) -> Path:
    """A real VCF's records again and again, at new positions."""
    lines = gzip.decompress((DATA / "vcf" / name).read_bytes()).splitlines(keepends=True)
    body = [line.split(b"\t", 2) for line in lines if not line.startswith(b"#")]
    with (path := folder / "genome.vcf").open("wb") as file:
        file.writelines(line for line in lines if line.startswith(b"#"))
        for number, (chromosome, _, rest) in enumerate(islice(cycle(body), records), 1):
            file.write(b"%s\t%d\t%s" % (chromosome, 100 * number, rest))
    return path


def _vcf_case(name: str, path: Path) -> Case:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        above = next(i for i, line in enumerate(file) if line.startswith(b"#CHROM"))
    return Case(name, read_alterations, path, {"skiprows": above, "quoting": csv.QUOTE_NONE})


def variant_cases(folder: Path) -> Iterator[Case]:
    yield _vcf_case("VCF, MuTect2 and VEP", DATA / "vcf/HCC1395.mutect2.vep95.vcf.gz")
    yield _vcf_case("VCF, Strelka and VEP", DATA / "vcf/strelka.vep93.vcf.gz")
    yield _vcf_case("VCF, SnpEff", DATA / "vcf/hartwig.snpeff.vcf.gz")
    genome = _genome("strelka.vep93.vcf.gz", folder, 20_000)
    yield _vcf_case("VCF, 20,000 Strelka records", genome)
    (packed := folder / "genome.vcf.gz").write_bytes(gzip.compress(genome.read_bytes(), 1))
    yield _vcf_case("VCF, the same compressed", packed)
    yield _vcf_case("VCF, 50,000 SnpEff records", _genome("hartwig.snpeff.vcf.gz", folder, 50_000))
    yield Case("METABRIC", read_alterations, DATA / "cohorts/metabric.variants.tsv.gz")
    yield Case("CPTAC", read_alterations, DATA / "cohorts/brca_cptac_2020.maf.gz")
    yield Case(
        "ICGC", read_alterations, _shifted("icgc_ssm.head.tsv.gz", "chromosome_start", folder)
    )
    yield Case("ANNOVAR", read_alterations, _shifted("annovar_multianno.txt", "Start", folder))
    yield Case("VEP's table", read_alterations, _vep_table(folder))
    saved, text = DATA / "atlas/READ.RDs", folder / "maftools.tsv.gz"
    slots = Table.open(Stream(saved).slot("data", "maf.silent")).stream
    text.write_bytes(gzip.compress(b"".join(slots.blocks()), 1))
    yield Case("maftools object, against its table", read_alterations, saved, tables=lambda: [text])


def bundle_cases(folder: Path) -> Iterator[Case]:
    study = DATA / "cohorts/prad_mskcc_2017.tar.gz"
    members = partial(_members, study, set(read_cbioportal(study).value.values()))
    yield Case("cBioPortal archive", read_cbioportal, study, {"comment": "#"}, tables=members)
    gistic = DATA / "copy_number/LAML"
    peaks = partial(gistic.glob, "*conf_99.txt")
    yield Case("GISTIC's peaks", read_alterations, gistic, tables=peaks)
    for layout, above in (("vcf", VCF_HEADER.count("##")), ("maf", 0)):
        (files := folder / layout).mkdir()
        write_tumors(files, layout, range(100), 500)
        name = f"100 {layout.upper()}s of 500 variants"
        yield Case(name, read_alterations, files, {"skiprows": above}, tables=files.iterdir)


def _members(path: Path, names: set[str]) -> Iterator[Any]:
    with tarfile.open(path) as archive:
        yield from (archive.extractfile(it) for it in archive if Path(it.name).name in names)


def _vep_table(folder: Path, variants: int = 30_000) -> Path:
    """Three transcripts of each variant, as ``vep --tab`` writes them."""
    header = (
        "#Uploaded_variation Location Allele Gene Feature Consequence Protein_position Amino_acids"
        " SYMBOL CANONICAL"
    )
    rows = (
        f"1_{9 * i}_C/T 1:{9 * i} T ENSG{i // 9} ENST{n} missense_variant {i % 500 + n} A/V"
        f" G{i // 9}X {'-' if n > 1 else 'YES'}"
        for i in range(1, variants)
        for n in (1, 2, 3)
    )
    (path := folder / "vep.txt").write_text("\n".join([header, *rows, ""]).replace(" ", "\t"))
    return path


def real_cases(folder: Path) -> Iterator[Case]:
    yield Case("edge list", read_network, DATA / "networks/biogrid.txt", SPACES)
    directed = partial(read_network, directed=True)
    yield Case("edge list, directed", directed, DATA / "networks/dawnrank_network.csv")
    sif = _repeated("menche2015_entrez.head.sif", folder, header=False, size=3_000_000)
    yield Case("SIF", read_network, sif, SPACES)
    links = _repeated("9606.protein.links.detailed.v12.0.sample.txt.gz", folder, header=True)
    yield Case("STRING", partial(read_network, info=INFO), links, SPACES, INFO)
    tab3 = _repeated("BIOGRID-GENE-111808-4.4.214.tab3.txt", folder, header=True)
    yield Case("BioGRID", read_network, tab3)
    yield Case("MITAB", read_network, _repeated("intact_10075675.mitab.txt", folder, header=False))
    yield Case("MAF", read_alterations, DATA / "mutations/BRCA.maf.gz")
    wide = _repeated("cbioportal_data_mutations.txt", folder, header=True)
    yield Case("cBioPortal MAF", read_alterations, wide)
    yield Case("GISTIC", read_alterations, DATA / "formats/gistic_all_thresholded.by_genes.txt.gz")
    coordinates = [read_features(DATA / "genes/grch37.rda").value]
    placed = partial(read_alterations, features=lambda: coordinates)
    yield Case("segments", placed, DATA / "copy_number/HNSC.seg.gz")
    fusions = partial(read_alterations, cancer_type="PRAD")
    yield Case("fusions", fusions, DATA / "cohorts/tcga_fusions_gao2018.tsv.gz")
    yield Case("0/1 matrix", read_alterations, DATA / "driver_irw/BRCA.mutations.tsv.gz")
    yield Case("expression", read_expression, DATA / "expression/KIRP_paired32.tsv.gz")
    yield Case("counts", read_expression, DATA / "expression/BRCA_30T_30N_star_counts.tsv.gz")
    yield Case("GCT", read_expression, DATA / "formats/all_aml_train.gct.gz", {"skiprows": 2})
    soft, platform = DATA / "geo/GDS360.soft.gz", DATA / "geo/GPL96.txt.gz"
    yield Case("GEO data set", read_expression, soft, {"skiprows": _lines_above(soft)})
    series = DATA / "geo/GSE14520-GPL571_series_matrix.txt.gz"
    by_probe = partial(read_expression, platform=platform)
    yield Case("GEO series", by_probe, series, {"skiprows": _lines_above(series)}, platform)
    yield Case("HGNC", read_catalog, DATA / "genes/hgnc_complete_set.txt.gz")
    yield Case("gene features", read_features, DATA / "genes/mutsigcv_gene_features.txt")
    yield Case("clinical", read_clinical, DATA / "clinical/tcga_cdr.tsv.gz")
    breast = partial(read_gene_list, cancer_type="BRCA")
    yield Case("CancerMine", breast, DATA / "benchmarks/cancermine_v47.tsv.gz")
    slim = partial(read_ontology, DATA / "formats/goslim_generic.obo")
    yield Case("GAF", slim, DATA / "go/human.gaf.gz", {"skiprows": 1})


def large_cases(folder: Path) -> Iterator[Case]:
    random, path = np.random.default_rng(0), folder / "large.tsv"
    genes = np.array([f"G{i}X" for i in range(20_000)], dtype=object)
    samples = np.array([f"TCGA-{i // 1000:02}-{i:04}-01" for i in range(10_000)], dtype=object)

    def write(**columns: object) -> None:
        pd.DataFrame(columns).to_csv(path, sep="\t", index=False)

    ends = random.choice(genes, (2, 2_000_000))
    write(source=ends[0], target=ends[1], weight=random.random(2_000_000).round(4))
    yield Case("2 million edges", read_network, path)

    ends = random.choice(pd.read_csv(INFO, sep="\t").iloc[:, 0].to_numpy(object), (2, 13_700_000))
    write(
        protein1=np.sort(ends[0].astype(str)),
        protein2=ends[1],
        combined_score=150 + (random.random(13_700_000) ** 6 * 850).astype(int),
    )
    yield Case("13.7 million STRING links", partial(read_network, info=INFO), path, also=INFO)

    count = 3_000_000
    write(
        Hugo_Symbol=random.choice(genes, count),
        Start_Position=random.integers(10**8, size=count),
        Variant_Classification=random.choice(["Missense_Mutation", "Silent", "Intron"], count),
        Tumor_Sample_Barcode=np.repeat(samples, count // len(samples)),
        HGVSp_Short=[
            f"p.A{i % 2000}{'CDEFGHIKLM'[i % 7]}" for i in random.integers(10**6, size=count)
        ],
    )
    yield Case("3 million variants", read_alterations, path)
    yield _vcf_case("VCF, 1 million records", _genome("hartwig.snpeff.vcf.gz", folder, 10**6))

    clinical = pd.read_csv(DATA / "clinical/tcga_cdr.tsv.gz", sep="\t", low_memory=False)
    clinical = clinical.sample(200_000, replace=True, random_state=0).iloc[:, 1:]
    ids = [f"S{number}" for number in range(len(clinical))]
    write(sample=ids, patient=[f"P{id[1:-1]}" for id in ids], **clinical.reset_index(drop=True))
    yield Case("200,000 clinical rows", read_clinical, path)

    rows = ["\t".join(f"{x:.3f}" for x in random.random(len(samples)) * 15) for _ in range(50)]
    with path.open("w") as file:
        file.write("\t".join(["gene", *samples]) + "\n")
        file.writelines(f"{gene}\t{rows[i % 50]}\n" for i, gene in enumerate(genes))
    yield Case("20,000 genes × 10,000 samples", read_expression, path, {"low_memory": True})


def _peak_megabytes(case: Case) -> int:
    case.read(case.path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak >> (20 if sys.platform == "darwin" else 10)


def compare(
    case: Case, repeats: int, clock: Callable[[], float] = time.perf_counter
) -> dict[str, object]:
    ours = best_time(partial(case.read, case.path), repeats, clock)
    peer = best_time(case.read_with_pandas, repeats, clock)
    return {"Input": case.name, "oncowalk (s)": ours, "pandas (s)": peer, "Ratio": ours / peer}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    large = parser.parse_args().large
    # A process inherits its parent's peak, so these come from a server started while it is small.
    fresh = multiprocessing.get_context("forkserver")
    with tempfile.TemporaryDirectory() as folder, fresh.Pool(1, maxtasksperchild=1) as pool:
        print_table([compare(case, 3) for case in real_cases(Path(folder))])
        cases = chain(variant_cases(Path(folder)), bundle_cases(Path(folder)))
        print_table([compare(case, 3, time.process_time) for case in cases])
        if large:
            print_table(
                [
                    compare(case, 1) | {"Peak (MB)": pool.apply(_peak_megabytes, [case])}
                    for case in large_cases(Path(folder))
                ]
            )


if __name__ == "__main__":
    main()
