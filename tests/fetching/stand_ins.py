"""The published files cut to a thousand genes, for the studies that are run on a database."""

import gzip
import hashlib
import io
import re
from dataclasses import replace

import pandas as pd

from oncowalk.loader.fetch.cache import pinned
from tests.fetching.publishers import ANNOTATIONS, HGNC, ONTOLOGY, XENA, unpacked
from tests.loader import r_files as r
from tests.workspace.test_paper import TABLE_1

_COPY_NUMBER = "Gistic2_CopyNumber_Gistic2_all_thresholded.by_genes.gz"
_IN_THE_MANUAL = ("MET", "FH", "NF2", "SETD2", "BAP1", "TFE3", "CDKN2A", "NFE2L2", "VHL", "BRCA1")
_PATIENTS = 120


def stand_ins(data, published):
    """Content by address, and the pins under which a fetch accepts it."""
    network = _read(data / "networks/dawnrank_network.csv")
    genes = {*_IN_THE_MANUAL, *" ".join(TABLE_1.values()).split()}
    genes |= {*network[(network == "MET").any(axis=1)].stack(), *sorted(set(network.stack()))[::14]}
    variants = {name: _read(data / f"mutations/{name}.maf.gz") for name in ("KIRP", "LAML")}
    variants = {name: it[it["Hugo_Symbol"].isin(genes)] for name, it in variants.items()}

    repinned = {f"mc3/{name}.RDs": _maftools(table) for name, table in variants.items()}
    repinned["reference/dawnrank_network.csv"] = _text(network[network.isin(genes).all(axis=1)])
    repinned |= _paper(data, genes) | _features(data, genes)
    pins = {name: it for name, it in pinned().items() if name in repinned or "mc3/" not in name}
    files = _xena(data, genes, variants["KIRP"]) | _unpinned(data, published, genes)
    for name, content in repinned.items():
        pins[name] = replace(pins[name], pin=hashlib.sha256(content).hexdigest())
        files[pins[name].url.removeprefix("https://")] = content
    return files, pins


def _read(path, **options):
    return pd.read_csv(path, sep="\t", dtype=str, na_filter=False, **options)


def _text(table):
    return table.to_csv(sep="\t", index=False).encode()


def _rows_of(path, genes, column=0, **options):
    header, *lines = (unpacked(path) if path.suffix == ".gz" else path.read_bytes()).splitlines()
    kept = (line for line in lines if line.split(b"\t", column + 1)[column].decode() in genes)
    return _read(io.BytesIO(b"\n".join([header, *kept])), **options)


def _paper(data, genes):
    files = {}
    for cohort in TABLE_1:
        pairs = _read(data / f"driver_irw/{cohort}.network.tsv.gz")
        calls = data / f"driver_irw/{cohort}.mutations.tsv.gz"
        files[f"paper/{cohort}/{cohort}_diff_Dawn_net_TCGAhub.rda"] = _text(
            pairs[pairs.isin(genes).all(axis=1)]
        )
        files[f"paper/{cohort}/mutation.rda"] = _text(
            _rows_of(calls, genes, usecols=range(_PATIENTS))
        )
    return files


def _features(data, genes):
    files = {
        name: _text(_rows_of(data / "genes" / name, genes))
        for name in ("gene_length.txt", "mutsigcv_gene_features.txt")
    }
    places = b"symbol\tchr\tstart\tend\n"  # Each gene lies past the other build's chromosome.
    files |= {
        "dndscv_covariates.rda": b"gene\tPC1\nMET\t0.5\nTP53\t-1.5\n",
        "grch37.rda": places + b"PGBD2\t1\t249200395\t249214145\n",
        "grch38.rda": places + b"METRNL\t17\t83079609\t83095122\n",
        "protein_domains.RDs": b"gene\tdomain\tstart\tend\nBRAF\tPkinase\t457\t717\n",
    }
    return {f"reference/{name}": content for name, content in files.items()}


def _maftools(variants):
    def frame(table):
        columns = {name: r.strings(list(cells)) for name, cells in table.items()}
        return r.frame(len(table), **columns)

    names = ["Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification", "HGVSp_Short"]
    variants, silent = variants[names], variants["Variant_Classification"] == "Silent"
    samples = variants[[names[1]]].drop_duplicates()
    days = [str(100 + 7 * number) for number in range(len(samples))]
    outcomes = {"CDR_OS": [str(int(day) % 2) for day in days], "CDR_OS.time": days}
    return r.rds(
        r.s4(
            data=frame(variants[~silent]),
            maf_silent=frame(variants[silent]),
            variants_per_sample=frame(samples),
            clinical_data=frame(samples.assign(**outcomes)),
        )
    )


def _xena(data, genes, variants):
    """KIRP's expression in Xena's layout, and other patients' copy number as theirs."""
    expression = _rows_of(data / "expression/KIRP_paired32.tsv.gz", genes)
    expression.columns = ["sample", *expression.columns[1:].str[:15]]
    calls = _rows_of(data / "formats/gistic_all_thresholded.by_genes.txt.gz", genes)
    calls = calls.iloc[:, [0, *range(3, 23)]]
    calls.columns = ["Gene Symbol", *variants["Tumor_Sample_Barcode"].str[:15].unique()[:20]]
    return {
        f"{XENA}TCGA.KIRP.sampleMap%2F{name}": gzip.compress(_text(table), 1, mtime=0)
        for name, table in (("HiSeqV2.gz", expression), (_COPY_NUMBER, calls))
    }


def _unpinned(data, published, genes):
    """HGNC's rows, and the annotations to the slim ontology and to DNA repair."""
    repair = b"[Term]\nid: GO:0006281\nname: DNA repair\nnamespace: biological_process\n\n"
    ontology = published[ONTOLOGY].replace(b"[Term]", repair + b"[Term]", 1)
    terms = set(re.findall(rb"(?m)^id: (GO:\d+)", ontology))
    annotations = [
        line
        for line in unpacked(data / "go/human.gaf.gz").splitlines(keepends=True)
        if line[:1] == b"!"
        or ((cells := line.split(b"\t", 5))[4] in terms and cells[2].decode() in genes)
    ]
    return {
        HGNC: _text(_rows_of(data / "genes/hgnc_complete_set.txt.gz", genes, column=1)),
        ONTOLOGY: ontology,
        ANNOTATIONS: gzip.compress(b"".join(annotations), 1, mtime=0),
    }
