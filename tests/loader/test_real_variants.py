"""Each real file's patients per gene, against counts made here without the readers."""

import csv
import gzip
import re
import warnings
from collections import Counter, defaultdict

import pytest

from oncowalk.loader.alterations import read_alterations
from tests.loader.files import plain_rows, records

ALTERING = re.compile(
    "missense|nonsense|nonstop|nonsynonymous|frame_?shift|in_?frame.|stop_?gain|stop_?los|start_lost"
    "|splice_(site|acceptor|donor)|^splicing|^translation|protein_altering|initiator|^ITD"
    "|^start_codon|^stop_codon",
    re.IGNORECASE,
)


def assert_counts(path, rows):
    """``rows`` are genes, patients and classes."""
    altered = {
        (gene, patient) for gene, patient, effect in rows if gene and ALTERING.search(effect)
    }
    value = read_alterations(path).value
    assert len(altered) > 5
    assert +Counter(dict(zip(value.genes, value.altered_patients, strict=True))) == Counter(
        gene for gene, _ in altered
    )


@pytest.mark.parametrize("name", ["HCC1395.mutect2.vep95", "strelka.vep93", "hartwig.snpeff"])
def test_vcfs(data, name):
    path = data / f"vcf/{name}.vcf.gz"
    declared = re.search('Format: ([^"]*)', gzip.decompress(path.read_bytes()).decode())
    fields = declared[1] if declared else "Allele|Consequence||SYMBOL||||BIOTYPE"
    rows = []
    for cells in plain_rows(path):
        found = re.search("(?:CSQ|ANN)=([^;]*)", cells[7])
        by_gene = defaultdict(list)
        for entry in found[1].split(",") if found and cells[6] in ("PASS", ".") else ():
            it = dict(zip(fields.split("|"), entry.split("|"), strict=False))
            if float(it.get("AF") or 0) <= 0.01:
                marks = (
                    it.get("PICK", ""),
                    it.get("CANONICAL", ""),
                    it["BIOTYPE"] == "protein_coding",
                )
                effect = it["Consequence"]
                gene = it["SYMBOL"] or it.get("Gene")
                by_gene[gene].append((marks, bool(ALTERING.search(effect)), effect))
        rows += [(gene, "", max(entries)[2]) for gene, entries in by_gene.items()]
    assert_counts(path, rows)


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("formats/icgc_ssm.head.tsv.gz", "gene_affected icgc_donor_id consequence_type"),
        ("formats/annovar_multianno.txt", "Gene.ensGene Tumor_Sample_Barcode ExonicFunc.ensGene"),
        ("formats/maf_with_itd.maf.gz", "Hugo_Symbol Tumor_Sample_Barcode Variant_Classification"),
        ("formats/xena_mutect2_snv.head.tsv.gz", "gene Sample_ID effect"),
        (
            "cohorts/brca_cptac_2020.maf.gz",
            "Hugo_Symbol Tumor_Sample_Barcode Variant_Classification",
        ),
    ],
)
def test_tables(data, name, columns):
    rows = ([row[column] for column in columns.split()] for row in records(data / name))
    assert_counts(data / name, [(gene.removesuffix("_ITD"), *rest) for gene, *rest in rows])


def test_metabric(data):
    path = data / "cohorts/metabric.variants.tsv.gz"
    with gzip.open(path, "rt") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert_counts(
        path, [(it["gene"], it["sample"], it["location"] + it["mutationType"]) for it in rows]
    )
    value = read_alterations(path).value
    changes = Counter(value.changes[value.change[value.genes[value.gene] == "PIK3CA"]])
    assert changes.most_common(1)[0][0] == "p.H1047R"


def test_a_maftools_object(data):
    with warnings.catch_warnings(action="ignore"):
        other_parser = pytest.importorskip("rds2py")
        slot = other_parser.parse_rds(str(data / "atlas/PCPG.RDs"))["attributes"]["data"]
    vectors = dict(zip(slot["attributes"]["names"]["data"], slot["data"], strict=True))
    factor = vectors["Variant_Classification"]
    effects = [factor["attributes"]["levels"]["data"][code - 1] for code in factor["data"]]
    genes, patients = (vectors[it]["data"] for it in ("Hugo_Symbol", "Tumor_Sample_Barcode_min"))
    assert_counts(data / "atlas/PCPG.RDs", zip(genes, patients, effects, strict=True))
