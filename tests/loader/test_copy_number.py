"""Segments, GISTIC's folder, absolute copies and cBioPortal's layouts."""

import tarfile
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.gene_features import read_features
from oncowalk.loader.genes import read_catalog
from oncowalk.model.genome import BUILDS, CENTROMERES, Coordinates
from tests.loader.files import resolved

MB = 1_000_000
GENES = [("gene", "chr", "start", "end")] + [
    (name, chromosome, start * MB + 1, end * MB + 1)
    for name, chromosome, start, end in (
        *(("A", 1, 10, 11), ("LONG", 1, 12, 30), ("INNER", 1, 13, 14)),
        *(("B", 8, 100, 101), ("XGENE", "X", 70, 71)),
    )
]
HEADER = ("ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean")


@cache
def features(build="hg19"):
    return [read_features(GENES, build=build).value]


def called(*rows, header=HEADER, **options):
    options = {"build": "hg19", "features": features} | options
    return calls_of(read_alterations([header, *rows], **options).value)


def calls_of(value):
    columns = value.genes[value.gene], value.samples.id[value.sample], value.kind_names
    return sorted((gene, sample, kind[:3]) for gene, sample, kind in zip(*columns, strict=True))


def test_any_part_deletes_a_gene_and_half_amplifies_it():
    rows = [
        ("lost", "chr1", 20 * MB + 5, 21 * MB + 5, 50, -2),
        ("gained", "1", 9 * MB + 5, 16 * MB + 5, 50, 1.5),
        ("noise", "1", 10 * MB + 5, 10 * MB + 90, 2, -3),
    ]
    assert called(*rows) == [
        ("A", "gained", "amp"),
        ("INNER", "gained", "amp"),
        ("LONG", "lost", "del"),
    ]


def test_calls_lie_beyond_a_tumors_arm_level_changes():
    arm = ("S1", 8, 46 * MB + 5, 146 * MB + 5, 9000, 0.9)
    man = ("S1", "X", 5, 154 * MB + 5, 9000, -1)
    focal = [(sample, 1, 9 * MB + 5, 11 * MB + 5, 50, 0.8) for sample in ("S1", "S2")]
    assert called(arm, man, *focal) == [("A", "S2", "amp")]
    assert called(arm, man, *focal, amplified=0.85) == [("B", "S1", "amp")]


@pytest.mark.parametrize(("heading", "normal", "less"), [("seg.mean", 0, -0.3), ("cn", 2, 1)])
def test_a_shallow_change_counts_only_if_it_is_focal(heading, normal, less):
    def tumor(name, end, markers=500, rest=normal):
        return [
            (name, 1, 5, end * MB + 5, markers, less),
            (name, 1, end * MB + 9, 120 * MB + 5, 5000, rest),
        ]

    rows = [*tumor("focal", 11), *tumor("arm", 110), *tumor("noise", 11, markers=8)]
    assert called(*rows, header=(*HEADER[:-1], heading)) == [("A", "focal", "los")]


def test_normal_samples_are_left_out_and_quiet_tumors_are_assayed():
    ids = {"TCGA-AA-0001-01": -2, "TCGA-AA-0001-10": -2, "TCGA-AA-0002-01": 0}
    rows = [(id, 8, 99 * MB + 5, 102 * MB + 5, 50, value) for id, value in ids.items()]
    value = read_alterations([HEADER, *rows], build="hg19", features=features).value
    assert value.samples.id.tolist() == ["TCGA-AA-0001-01", "TCGA-AA-0002-01"]
    assert len(value) == 1


def test_absolute_segments_allow_for_ploidy():
    def tumor(name, ploidy, copies):
        whole = [(name, n, 5, BUILDS["GRCh37"][n - 1] - 5, ploidy) for n in range(2, 23)]
        return [*whole, (name, 1, 9 * MB + 5, 11 * MB + 5, copies)]

    rows = [*tumor("diploid", 2, 6), *tumor("doubled", 4, 6), *tumor("none", 2, 0)]
    header = ("sample", "chr", "start", "end", "Copy_Number")
    assert called(*rows, header=header, build=None) == [
        ("A", "diploid", "amp"),
        ("A", "none", "del"),
    ]
    with pytest.raises(InputError, match="absolute copies or plain ratios"):
        called(*rows, header=(*header[:4], "seg.mean"))


@pytest.mark.parametrize(
    ("end", "options", "message"),
    [
        (83 * MB + 5, {"build": None}, "on GRCh38, which need .* those loaded are on GRCh37"),
        (83 * MB + 5, {}, "is not on GRCh37: its positions reach 83,000,005 on chromosome 17"),
        (95 * MB + 5, {"build": None}, "no human build"),
        (20 * MB + 5, {"build": None}, "Say which with --build"),
        (20 * MB + 5, {"features": tuple}, "none are loaded.*load gene-features"),
    ],
)
def test_the_build_is_checked(end, options, message):
    with pytest.raises(InputError, match=message):
        called(("S1", 17, 5, end, 50, -2), **options)


def test_several_samples_under_an_unknown_heading_are_not_taken_for_one():
    rows = [(name, 1, 9 * MB + 5, 11 * MB + 5, 50, -2) for name in "AB"]
    with pytest.raises(InputError, match="Name that column sample"):
        called(*rows, header=("Biopsy", *HEADER[1:]))


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(5, 35), st.integers(1, 9)), min_size=1, max_size=6))
def test_a_deletion_reaches_exactly_the_genes_that_it_overlaps(spans):
    rows = [(f"S{n}", 1, a * MB + 7, (a + b) * MB - 7, 9, -2) for n, (a, b) in enumerate(spans)]
    rows.append(("other", 8, 99 * MB + 5, 102 * MB + 5, 50, -2))
    expected = [
        (gene, row[0], "del")
        for gene, chromosome, start, end in GENES[1:]
        for row in rows
        if row[1] == chromosome and row[2] <= end and row[3] >= start
    ]
    assert called(*rows) == sorted(expected)


COPIES = [("Gene", "S1", "S2", "S3"), ("AA", 2, 2, 2), ("BB", 0, 1, 2), ("CC", 2, 3, 9)]


@pytest.mark.parametrize("format", [None, "copy-number"])
@pytest.mark.parametrize("genes", [2, 3])
def test_absolute_copies_never_pass_for_thresholded_calls(format, genes):
    with pytest.raises(InputError, match="--format absolute-copy-number"):
        read_alterations([*COPIES[: genes + 1], ("DD", 2, 2, 2)], format=format)


def test_a_matrix_of_absolute_copies():
    value = read_alterations(COPIES, format="absolute-copy-number").value
    assert calls_of(value) == [("BB", "S1", "del"), ("CC", "S3", "amp")]


def test_cbioportals_layouts_agree_and_isoforms_are_no_genes():
    wide = pd.DataFrame(
        {"Hugo_Symbol": ["AB2A", "AB2Ap14ARF", "CD"], "S1": [-1.5, -2, 2], "S2": [-1, -2, 0]}
    )
    long = wide.melt("Hugo_Symbol", var_name="Sample_Id", value_name="Value")
    for table in (wide, long):
        value = read_alterations(table).value
        assert calls_of(value) == [("AB2A", "S1", "del"), ("CD", "S1", "amp")]
        assert (value.genes.tolist(), len(value.samples)) == (["AB2A", "CD"], 2)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ((0.2, -0.7), "log ratios"),
        ((0.2, 0.4), "fractions"),
        ((0, 7), "counts"),
        ((310.5, 12), "expression values"),
    ],
)
def test_a_refusal_names_what_the_values_are(row, cause):
    with pytest.raises(InputError, match=cause):
        read_alterations([("gene", "S1", "S2"), ("TP53", *row)])


def test_gistics_folder_gives_its_best_file_alone(tmp_path):
    (tmp_path / "all_thresholded.by_genes.txt").write_text("Gene Symbol\tS1\tS2\nMYC\t2\t-1\n")
    for other in ("all_data_by_genes.txt", "all_lesions.conf_99.txt", "scores.gistic", "in.seg"):
        (tmp_path / other).write_text("not read\n")
    assert calls_of(read_alterations(tmp_path).value) == [("MYC", "S1", "amp")]


def test_gistics_peaks_match_an_independent_count(data):
    folder = data / "copy_number/LAML"
    lesions = pd.read_csv(folder / "all_lesions.conf_99.txt", sep="\t").iloc[:16]
    high = (lesions.iloc[:, 9:] == 2).sum(axis=1)
    by_place = dict(zip(lesions["Wide Peak Limits"].str.split("(").str[0], high, strict=True))
    listing = pd.read_csv(folder / "amp_genes.conf_99.txt", sep="\t", skiprows=3).iloc[:, 1:5]
    expected = {gene: by_place[place] for place in listing for gene in listing[place].dropna()}
    value = read_alterations(folder).value
    found = dict(zip(value.genes, value.altered_patients, strict=True))
    assert {gene: count for gene, count in found.items() if count} == expected
    assert len(value.samples) == 191


@cache
def grch37(data):
    return [read_features(data / "genes/grch37.rda").value]


def plainly_called(rows):
    """The manual's rule for the autosomes, with pandas."""
    rows = rows.assign(chr=pd.to_numeric(rows["chr"], errors="coerce"))
    rows = rows[(rows["chr"] <= 22) & (rows["markers"] >= 4)].astype({"chr": int})
    middle, size = CENTROMERES[rows["chr"] - 1], BUILDS["GRCh37"][rows["chr"] - 1]
    short = rows.assign(arm="p", size=middle, length=rows["end"].clip(upper=middle) - rows["start"])
    long = rows.assign(arm="q", size=size - middle, length=rows["end"] - rows["start"].clip(middle))
    arms = pd.concat([short, long], ignore_index=True).query("length > 0").sort_values("value")
    lengths = arms.groupby(["sample", "chr", "arm"])["length"]
    total = lengths.transform("sum")
    arms = arms[(lengths.cumsum() >= total / 2) & (total >= arms["size"] / 2)]
    medians = arms.groupby(["sample", "chr", "arm"])["value"].first().groupby("sample")
    high, low = (
        rows["sample"].map((it + 0.15).clip(0.5, 1.3)) for it in (medians.max(), -medians.min())
    )
    return rows[rows["value"] >= high], rows[rows["value"] <= -low]


@pytest.mark.parametrize(
    "name", ["HNSC.seg.gz", "PRAD/segments.seg.gz", "LAML/segments.tsv.gz", ""]
)
def test_real_segments_match_an_independent_count(data, tmp_path, name):
    path = data / "copy_number" / name
    if not name:
        with tarfile.open(data / "cohorts/prad_mskcc_2017.tar.gz") as archive:
            member = archive.extractfile("prad_mskcc_2017/prad_mskcc_2017_data_cna_hg19.seg")
            (path := tmp_path / "panel.seg").write_bytes(member.read())
    columns = ["sample", "chr", "start", "end", "markers", "value"]
    gains, losses = plainly_called(pd.read_csv(path, sep="\t", header=0, names=columns))
    value = read_alterations(path, features=lambda: grch37(data)).value
    (genes,) = Coordinates.in_features(*grch37(data))
    some = np.isin(genes.genes, ["CDKN2A", "PTEN", "CCND1", "KMT2A"])
    some[: np.searchsorted(genes.chromosome, 23) : 400] = True
    expected = []
    for chromosome, start, end in zip(
        genes.chromosome[some], genes.start[some], genes.end[some], strict=True
    ):
        gained, lost = (
            it[(it["chr"] == chromosome) & (it["start"] <= end) & (it["end"] >= start)]
            for it in (gains, losses)
        )
        share = (gained["end"].clip(upper=end) - gained["start"].clip(start) + 1) / (
            end - start + 1
        )
        share = share.groupby(gained["sample"]).sum()
        samples = {*share.index[share >= 0.5], *lost["sample"]}
        expected.append(len({sample[: 12 if name else 9] for sample in samples}))
    assert value.patients_with(genes.genes[some]).tolist() == expected
    assert max(expected) > 5


@pytest.mark.parametrize("long", [False, True])
def test_an_id_settles_a_matrix_row_with_no_symbol_or_an_ambiguous_one(long):
    genes = [("KMT2B", "MLL4", "9757"), ("KMT2D", "MLL4", "8085"), ("PTEN", "", "5728")]
    hgnc = [(f"HGNC:{n}", *row) for n, row in enumerate(genes, 1)]
    catalog = read_catalog([("hgnc_id", "symbol", "alias_symbol", "entrez_id"), *hgnc]).value
    rows = [("MLL4", "9757"), ("", "5728"), ("MYC", "4609")]
    heads, cells = (("Sample_Id", "Value"), ("S1", "-2")) if long else (("S1", "S2"), ("-2", "0"))
    table = [("Hugo_Symbol", "Entrez_Gene_Id", *heads), *((*row, *cells) for row in rows)]
    value = resolved(read_alterations(table), catalog)
    assert set(value.altered_genes) == {"KMT2B", "PTEN", "MYC"}
