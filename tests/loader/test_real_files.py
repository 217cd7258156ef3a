"""Every real input, against counts made here with the standard library."""

import gzip
import re
from collections import Counter

import numpy as np
import pytest

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.coexpression import read_coexpression
from oncowalk.loader.expression import read_expression
from oncowalk.loader.gene_features import read_features
from oncowalk.loader.genes import read_catalog
from oncowalk.loader.go import read_ontology
from oncowalk.loader.identity import Resolver
from oncowalk.loader.networks import read_network
from oncowalk.loader.seeds import cancer_types_apply, read_gene_list, read_gene_status
from oncowalk.loader.subtypes import read_subtypes
from oncowalk.model import AlterationKind, names
from tests.loader.files import calls, edges, plain_rows, records, resolved

PAPER = ["BRCA", "HNSC", "KIRC", "THCA"]
COHORTS = [*PAPER, "BLCA", "GBM", "KIRP", "LAML", "LIHC", "PRAD"]
ALTERING = re.compile("Missense|Nonsense|Nonstop|Frame_|Splice_Site|Translation")


def unordered(pairs):
    return {tuple(sorted(pair)) for pair in pairs}


@pytest.fixture(scope="module")
def dawnrank(data):
    return read_network(data / "networks/dawnrank_network.csv", directed=True, reverse=True)


@pytest.fixture(scope="module")
def catalog(data):
    return read_catalog(data / "genes/hgnc_complete_set.txt.gz").value


def test_dawnrank_network(data, dawnrank):
    rows = plain_rows(data / "networks/dawnrank_network.csv")[1:]
    named = [(b, a) for a, b in rows if not (a.isdigit() or b.isdigit())]
    human = {
        pair
        for pair in named
        if all(gene.replace("orf", "").isupper() or not gene[0].isalpha() for gene in pair)
    }
    account = dawnrank.account
    assert account.read == len(rows) == 211_794
    assert account.dropped["with a bare id among symbols"] == len(rows) - len(named)
    assert edges(dawnrank.value) == human
    assert (
        account.kept == len(resolved(dawnrank)) == len({(a.upper(), b.upper()) for a, b in human})
    )
    assert "99% of the one-way edges" in account.warnings[0]


@pytest.mark.parametrize("cohort", PAPER)
def test_the_papers_subgraph_and_genes_come_out_exactly(data, dawnrank, cohort):
    path = data / f"driver_irw/{cohort}.network.tsv.gz"
    published = set(map(tuple, plain_rows(path)[1:]))
    pairs = read_coexpression(path)
    differential = edges(resolved(pairs))
    assert pairs.account.kept == len(unordered(published))
    subgraph = {edge for edge in edges(resolved(dawnrank)) if tuple(sorted(edge)) in differential}
    assert subgraph == published

    path = data / f"driver_irw/{cohort}.mutations.tsv.gz"
    matrix = read_alterations(path)
    assert matrix.account.kept == gzip.decompress(path.read_bytes()).count(b"\t1")
    ranked = {row[0] for row in plain_rows(data / f"expected/driver_irw.{cohort}.tsv")[1:]}
    assert set(resolved(matrix).altered_genes) & {g for edge in subgraph for g in edge} == ranked


@pytest.mark.parametrize("cohort", PAPER)
def test_the_authors_r_files_equal_their_text(data, cohort):
    folder = data / "driver_irw/original" / cohort
    network = read_network(folder / f"{cohort}_diff_Dawn_net_TCGAhub.rda", directed=True).value
    text = plain_rows(data / f"driver_irw/{cohort}.network.tsv.gz")[1:]
    assert edges(network) == set(map(tuple, text))
    seeds = read_gene_list(folder / f"{cohort}_seeds.rda").value.genes
    assert set(seeds) == set((data / f"seeds/{cohort}.txt").read_text().split())
    matrix = read_alterations(folder / "mutation.rda")
    text = gzip.decompress((data / f"driver_irw/{cohort}.mutations.tsv.gz").read_bytes())
    assert matrix.account.kept == text.count(b"\t1")
    assert set(matrix.value.samples.id) == set(text[: text.index(b"\n")].decode().split()[1:])


@pytest.mark.parametrize(
    ("name", "separator", "header", "ends"),
    [
        ("networks/biogrid.txt", " ", 1, (0, 1)),
        ("dawnrank_example/network.tsv", "\t", 1, (0, 1)),
        ("formats/menche2015_entrez.head.sif", " ", 0, (0, 2)),
    ],
)
def test_edge_lists(data, name, separator, header, ends):
    rows = plain_rows(data / name, separator)[header:]
    expected = unordered((row[ends[0]], row[ends[1]]) for row in rows)
    loaded = read_network(data / name)
    assert (loaded.account.read, loaded.account.kept) == (len(rows), len(expected))
    assert unordered(edges(loaded.value)) == expected


@pytest.mark.parametrize("kind", ["links", "links.detailed"])
@pytest.mark.parametrize(("given", "least"), [(None, 400), (500, 500), (0.2, 200)])
def test_string(data, kind, given, least):
    info = data / "formats/9606.protein.info.v12.0.txt.gz"
    path = data / f"formats/9606.protein.{kind}.v12.0.sample.txt.gz"
    symbol = {row[0]: row[1] for row in plain_rows(info)}
    strong = [row for row in plain_rows(path, " ")[1:] if int(row[-1]) >= least]
    value = read_network(path, info=info, min_score=given).value
    assert edges(value) == {(symbol[row[0]], symbol[row[1]]) for row in strong}
    assert value.weight.tolist() == [int(row[-1]) / 1000 for row in strong]


def test_biogrid_and_mitab(data):
    path = data / "formats/BIOGRID-GENE-111808-4.4.214.tab3.txt"
    rows = plain_rows(path)
    human = [row for row in rows if row[15] == row[16] == "9606"]
    loaded = read_network(path)
    assert edges(loaded.value) == {(row[7], row[8]) for row in human if row[12] == "physical"}
    assert edges(read_network(path, genetic=True).value) == {(row[7], row[8]) for row in human}
    assert loaded.account.dropped["of other species"] == len(rows) - len(human) > 0
    intact = read_network(data / "formats/intact_10075675.mitab.txt")
    assert edges(resolved(intact)) == {("SEC23A", "SEC24B"), ("SEC23A", "SEC24C")}
    assert (intact.account.read, intact.account.kept) == (3, 2)


def test_pairs_with_statistics(data):
    rows = records(data / "expected/coexpression.tsv.gz")
    value = read_coexpression(data / "expected/coexpression.tsv.gz").value
    assert value.differential.tolist() == [row["differential"] == "1" for row in rows]
    assert value.r_normal.tolist() == [float(row["r_normal"]) for row in rows]


@pytest.mark.parametrize(
    "name",
    [
        *(f"mutations/{cohort}.maf.gz" for cohort in COHORTS),
        "formats/tcga_laml.maf.gz",
        "formats/cbioportal_data_mutations.txt",
    ],
)
def test_mafs(data, name):
    rows = records(data / name)
    loaded = read_alterations(data / name)
    value, cut = loaded.value, 9 if "cbioportal" in name else 12
    assert loaded.account.read == len(rows)
    assert set(loaded.account.dropped) <= {"joined to an adjacent base"}
    assert len(value) > 0.98 * len(rows)
    assert set(value.samples.patient) == {row["Tumor_Sample_Barcode"][:cut] for row in rows}
    altered = {
        (row["Hugo_Symbol"], row["Tumor_Sample_Barcode"][:cut])
        for row in rows
        if ALTERING.search(row["Variant_Classification"])
    }
    counts = dict(zip(value.genes, value.altered_patients, strict=True))
    assert +Counter(counts) == Counter(gene for gene, _ in altered)
    changes = (row.get("HGVSp_Short", row.get("Protein_Change")) for row in rows)
    found = (re.match(r"(?:p\.[A-Za-z*-]*|[A-Z*])(\d+)", change) for change in changes)
    residues = Counter(int(match[1]) if match else 0 for match in found)
    assert (residues - Counter(value.residue.tolist())).total() == len(rows) - len(value)


def test_maf_options(data):
    path = data / "mutations/THCA.maf.gz"
    rows = records(path)
    passed = read_alterations(path, pass_only=True)
    failed = sum(row["FILTER"] != "PASS" for row in rows)
    assert passed.account.dropped["that did not PASS"] == failed
    assert len(passed.value.samples) == len({row["Tumor_Sample_Barcode"][:15] for row in rows})
    later = read_alterations(path, primary_only=True).account.dropped[
        "in metastases and recurrences"
    ]
    assert later == sum(row["Tumor_Sample_Barcode"][13:15] != "01" for row in rows)
    with pytest.raises(InputError, match="8,313 that did not PASS"):
        read_alterations(data / "mutations/LAML.maf.gz", pass_only=True)


def test_sites_that_a_region_does_not_show_are_left_out(data):
    account = read_alterations(data / "noisy/multiregion_CRC.maf.gz").account
    assert account.dropped["without a variant read"] == 24_058


def test_hotspots_with_a_fraction_of_zero_are_kept(data):
    assert read_alterations(data / "noisy/TGCT.maf.gz").account.dropped == {}


def test_xena_variants(data):
    path = data / "formats/xena_mutect2_snv.head.tsv.gz"
    rows, value = records(path), read_alterations(path).value
    assert calls(value) == {(row["gene"], row["Sample_ID"][:15]) for row in rows}
    missense = sum(row["effect"].startswith("missense") for row in rows)
    joined = missense - np.count_nonzero(value.kind == AlterationKind.MISSENSE)
    assert 0 <= joined <= len(rows) - len(value) == 20


@pytest.mark.parametrize(
    ("name", "first", "deep"),
    [
        ("formats/gistic_all_thresholded.by_genes.txt.gz", 3, ("2", "-2")),
        ("formats/cbioportal_data_cna.txt", 1, ("2", "-2")),
        ("dawnrank_example/mutations.tsv.gz", 1, ("1",)),
    ],
)
def test_call_matrices(data, name, first, deep):
    header, *rows = plain_rows(data / name)
    value = read_alterations(data / name).value
    cells = ((row[0], header[i], row[i]) for row in rows for i in range(first, len(header)))
    found = {(gene, sample.removesuffix(".1")) for gene, sample in calls(value)}
    assert found == {(gene, sample) for gene, sample, cell in cells if cell in deep}
    assert len(value.samples) == len(header) - first


def test_continuous_gistic_does_not_pass_for_calls(data):
    with pytest.raises(InputError, match=r"0\.069 for ACAP3 .* continuous"):
        read_alterations(data / "formats/gistic_continuous.head.tsv.gz")


@pytest.mark.parametrize(
    ("name", "scale"),
    [
        *((f"{cohort}_paired_3800genes.tsv.gz", "log") for cohort in PAPER),
        ("KIRP_paired32.tsv.gz", "linear"),
        ("BRCA_30T_30N_star_counts.tsv.gz", "counts"),
        ("BRCA_TNBC_9pairs.tsv.gz", "counts"),
        ("GSE16873_DCIS_6pairs.tsv.gz", "log"),
        ("GSE183947_fpkm.csv.gz", "linear"),
    ],
)
def test_expression(data, name, scale):
    header, *rows = plain_rows(data / "expression" / name, "," if "csv" in name else "\t")
    expected = np.array([row[1:] for row in rows], dtype=float)
    if scale == "counts":
        expected *= 1e6 / expected.sum(axis=0)
    value = read_expression(data / "expression" / name).value
    assert value.genes.tolist() == [row[0] for row in rows]
    assert value.samples.normal.tolist() == [sample[13:15] == "11" for sample in header[1:]]
    logs = expected if scale == "log" else np.log2(expected + 1)
    np.testing.assert_allclose(value.values, logs, atol=1e-4)


def test_tumors_and_normals_in_two_files(data):
    folder = data / "dawnrank_example"
    value = read_expression(folder / "tumor.tsv.gz", normal=folder / "normal.tsv.gz").value
    tumors, normals = (
        value.samples.take(~value.samples.normal),
        value.samples.take(value.samples.normal),
    )
    assert value.values.shape == (1492, 533 + 62)
    assert (len(set(tumors.id)), len(set(tumors.patient))) == (533, 530)
    assert len(set(tumors.id) & set(normals.id)) == 61
    assert np.isnan(value.values).sum() == 1


@pytest.mark.parametrize(("name", "normals"), [("GDS360", 0), ("GDS507", 8)])
def test_geo_data_sets(data, name, normals):
    header, *rows = plain_rows(data / f"geo/{name}.soft.gz")
    loaded = read_expression(data / f"geo/{name}.soft.gz")
    kept = [row for row in rows if not row[1].startswith("--") and "///" not in row[1]]
    assert loaded.account.read == len(rows)
    assert loaded.value.genes.tolist() == [row[1] for row in kept]
    assert loaded.value.samples.id.tolist() == header[2:]
    assert loaded.value.samples.normal.sum() == normals
    assert loaded.value.values[0, 0] == pytest.approx(np.log2(float(kept[0][2]) + 1))


def test_geo_series_with_its_platform(data):
    series, platform = data / "geo/GSE14520-GPL571_series_matrix.txt.gz", data / "geo/GPL96.txt.gz"
    symbol = {row[0]: set(row[10].split(" /// ")) for row in plain_rows(platform)}
    genes = [symbol.get(row[0], {""}) for row in plain_rows(series)[1:]]
    value = read_expression(series, platform=platform).value
    assert value.genes.tolist() == [min(gene) for gene in genes if len(gene) == 1 and min(gene)]
    titles = next(row for row in plain_rows(series, comments=()) if row[0] == "!Sample_title")
    assert value.samples.normal.tolist() == [
        "Non-Tumor" in title or "healthy" in title.lower() or "Normal" in title
        for title in titles[1:]
    ]
    with pytest.raises(InputError, match="GPL571's table with --platform"):
        read_expression(series)


def test_gct(data):
    size, header, *rows = plain_rows(data / "formats/all_aml_train.gct.gz")
    loaded = read_expression(data / "formats/all_aml_train.gct.gz")
    assert loaded.value.values.shape == tuple(map(int, size)) == (len(rows), len(header) - 2)
    assert "--platform" in loaded.account.warnings[0]


def test_seed_lists(data):
    paths = sorted((data / "seeds").glob("*.txt"))
    assert len(paths) == 11
    for path in paths:
        assert read_gene_list(path).value.genes.tolist() == path.read_text().split()
        assert not cancer_types_apply(path)


def test_benchmarks(data):
    def genes(name, **options):
        return set(read_gene_list(data / name, **options).value.genes)

    name = "benchmarks/intogen2020_compendium.tsv"
    kidney = {row["SYMBOL"] for row in records(data / name) if row["CANCER_TYPE"] == "RCCC"}
    assert genes(name, cancer_type="KIRC") == genes(name, cancer_type="rccc") == kidney
    assert cancer_types_apply(data / name)
    assert all(genes(name, cancer_type=cohort) for cohort in COHORTS)

    name, citations = "benchmarks/cancermine_v47.tsv.gz", Counter()
    for row in records(data / name):
        if row["cancer_normalized"] == "breast cancer":
            citations[row["gene_normalized"]] += int(row["citation_count"])
    assert genes(name, cancer_type="BRCA") == {gene for gene, n in citations.items() if n >= 2}
    assert genes(name, cancer_type="Breast cancer", min_score=1) == set(citations)
    assert all(genes(name, cancer_type=cohort) for cohort in COHORTS)

    name = "benchmarks/vogelstein2013.tsv"
    assert genes(name) == {row["Gene Symbol"] for row in records(data / name)}
    name = "formats/h.all.v6.2.symbols.gmt"
    second = plain_rows(data / name)[1]
    assert genes(name, gene_set=second[0].lower()) == set(second[2:])

    rows = records(data / "benchmarks/ncg6_cancergenes.tsv.gz")
    expected = {row["symbol"]: "candidate" for row in rows}
    expected |= {row["symbol"]: "known" for row in rows if row["type"] == "Known Cancer"}
    status = read_gene_status(data / "benchmarks/ncg6_cancergenes.tsv.gz").value
    assert dict(zip(status.genes, status.status, strict=True)) == expected


def test_hgnc(data, catalog):
    rows = records(data / "genes/hgnc_complete_set.txt.gz")
    for field, column in {
        "genes": "symbol",
        "entrez_id": "entrez_id",
        "previous": "prev_symbol",
    }.items():
        assert getattr(catalog, field).tolist() == [row[column] for row in rows]
    assert Resolver(None).resolve(catalog.genes).symbols.tolist() == catalog.genes.tolist()
    same = {"MLL2": "KMT2D", "2-Sep": "SEPTIN2", "15-Sep": "SELENOF", "P04637": "TP53"}
    assert Resolver(catalog).resolve(names(same)).symbols.tolist() == list(same.values())
    naming = Resolver(catalog).resolve(names(["1-Mar", "MLL4"]))
    assert naming.outcome.tolist() == ["ambiguous"] * 2
    assert naming.detail.tolist() == ["MARCHF1, MTARC1", "KMT2B, KMT2D"]


def test_gene_features(data):
    lengths = {gene: int(n) for gene, n in plain_rows(data / "genes/gene_length.txt")[1:]}
    value = read_features(data / "genes/gene_length.txt").value
    assert value.columns.tolist() == ["coding_length"]
    found = dict(zip(value.genes, value.values[:, 0], strict=True))
    assert found == {gene: n for gene, n in lengths.items() if n > 0}

    path = data / "genes/mutsigcv_gene_features.txt"
    rows = [row for row in records(path) if row["gene"]]
    value = read_features(path).value
    column = dict(zip(value.columns, value.values.T, strict=True))
    assert value.genes.tolist() == [row["gene"] for row in rows]
    times = [float(row["replication_time"] or "nan") for row in rows]
    np.testing.assert_array_equal(column["replication_time"], times)
    assert np.count_nonzero(column["chromosome"] == 23) == sum(
        row["chr"] in ("X", "23") for row in rows
    )


@pytest.mark.parametrize(
    ("ontology", "annotations", "columns"),
    [
        ("go/go-basic.obo.gz", "go/human.gaf.gz", (2, 4, 6, 3)),
        ("formats/goslim_generic.obo", "formats/goa_human_sample.gaf.gz", (2, 4, 6, 3)),
        ("formats/goslim_generic.obo", "formats/gene2go_sample.tsv", (1, 2, 3, 4)),
    ],
)
def test_go(data, ontology, annotations, columns):
    raw = (data / ontology).read_bytes()
    text = (gzip.decompress(raw) if ontology.endswith("gz") else raw).decode()
    stanzas = [
        s for s in text.split("\n\n") if s.startswith("[Term]") and "is_obsolete: t" not in s
    ]
    term = {id: s[11:21] for s in stanzas for id in re.findall(r"(?m)^(?:alt_)?id: (\S+)", s)}
    rows = [[row[i] for i in columns] for row in plain_rows(data / annotations)]
    expected = {(g, term[t], e) for g, t, e, q in rows if t in term and "NOT" not in q}
    loaded = read_ontology(data / ontology, data / annotations)
    value = loaded.value
    found = value.genes[value.gene], value.terms[value.term], value.evidence_codes[value.evidence]
    assert set(zip(*found, strict=True)) == expected
    assert (loaded.account.read, loaded.account.kept) == (len(rows), len(expected))
    assert len(value.terms) == len(stanzas)
    assert np.count_nonzero(~value.part_of) == sum(s.count("\nis_a: GO") for s in stanzas)
    assert value.part_of.sum() == sum(s.count("\nrelationship: part_of GO") for s in stanzas)


@pytest.mark.parametrize(
    ("name", "column"), [("BRCA_pam50.tsv", None), ("HNSC_hpv_clinical.txt", "hpv status")]
)
def test_subtypes(data, name, column):
    expected = {
        row[0]: row[1] for row in plain_rows(data / "subtypes" / name)[1:] if row[1] != "NA"
    }
    value = read_subtypes(data / "subtypes" / name, column=column).value
    assert dict(zip(value.patient, value.subtype, strict=True)) == expected


READERS = {
    "networks/biogrid.txt": read_network,
    "mutations/LAML.maf.gz": read_alterations,
    "expression/GSE16873_DCIS_6pairs.tsv.gz": read_expression,
    "seeds/GBM.txt": read_gene_list,
    "subtypes/BRCA_pam50.tsv": read_subtypes,
    "genes/gene_length.txt": read_features,
    "formats/goslim_generic.obo": None,
    "formats/goa_human_sample.gaf.gz": None,
}
TAKES_ITS_GENES = {
    (read_gene_list, "genes/gene_length.txt"),
    (read_gene_list, "expression/GSE16873_DCIS_6pairs.tsv.gz"),
}


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("read", [read_catalog, *filter(None, READERS.values())])
def test_a_file_of_the_wrong_kind_is_refused(data, read, name):
    if read is READERS[name] or (read, name) in TAKES_ITS_GENES:
        assert read(data / name).account.kept
    else:
        with pytest.raises(InputError, match=re.escape(name)):
            read(data / name)
