"""Formats and options of which there is no real sample."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.coexpression import read_coexpression
from oncowalk.loader.expression import read_expression
from oncowalk.loader.genes import read_catalog
from oncowalk.loader.go import read_ontology
from oncowalk.loader.networks import read_network
from oncowalk.loader.seeds import read_gene_list, read_gene_status
from oncowalk.loader.subtypes import read_subtypes
from oncowalk.model import AlterationKind as Kind
from tests.loader.files import calls, edges, resolved, write

MAF = "Hugo_Symbol  Tumor_Sample_Barcode  Variant_Classification\n"


@pytest.fixture
def file(tmp_path):
    return lambda text, name="input.txt": write(tmp_path, text, name)


@pytest.mark.parametrize(
    "text",
    [
        "TP53  MDM2\nTP53  HLA-A\n",
        "upstream  downstream\nTP53  MDM2\nTP53  HLA-A\n",
        "target  evidence  source\nMDM2  y2h  TP53\nHLA-A  y2h  TP53\n",
        "# a comment\n#node1  node2\nTP53  MDM2\nTP53  HLA-A\n",
        "TP53 pp MDM2 HLA-A\nTP53 pd MDM2\nLONE1\n",
        "TP53  controls-state-change-of  MDM2\nTP53  controls-expression-of  HLA-A\n",
        "TP53  MDM2  HLA.A\nTP53  0  1  1\nMDM2  0  0  0\nHLA-A  0  0  0\n",
        ",MDM2,HLA-A,TP53\nTP53,TRUE,TRUE,FALSE\nMDM2,FALSE,FALSE,FALSE\nHLA-A,FALSE,FALSE,FALSE\n",
    ],
)
def test_networks(file, text):
    value = read_network(file(text), directed=True).value
    assert edges(value) == {("TP53", "MDM2"), ("TP53", "HLA-A")}
    assert value.weight is None


def test_genes_that_look_like_headings_are_data(file):
    for text in (
        "TCF3  MYOD1\nID1  ID2\nTOB1  IDS\n",
        "GENE1  GENE2\nGENE3  GENE4\nGENE5  GENE6\n",
    ):
        assert read_network(file(text)).account.kept == 3


def test_kept_edges_are_those_that_reach_the_graph(file):
    path = file("from,to,weight\nTP53,MDM2,1\nmdm2,Tp53,3\nTP53,,1\nMYC,MAX,0.1\nMYC,MYC,2\n")
    loaded = read_network(path, min_score=0.5)
    assert loaded.account.dropped == {"without two genes": 1, "scoring below 0.5": 1, "repeats": 1}
    assert loaded.account.kept == len(resolved(loaded)) == 2
    assert resolved(loaded).weight.tolist() == [3, 2]


def test_only_alphabetical_directions_are_warned_of(file):
    def warnings(flipped):
        pairs = [(f"A{i}X", f"B{i}X")[:: -1 if i < flipped else 1] for i in range(100)]
        path = file("".join(f"{a},{b}\n{a},{a}\n" for a, b in pairs))
        return read_network(path, directed=True).account.warnings

    assert warnings(2)[0].startswith("98%")
    assert warnings(97)[0].startswith("97%")
    assert not warnings(30)


def test_biogrids_mitab(file):
    def row(second, taxon):
        names = (f"biogrid:1|entrez gene/locuslink:{gene}" for gene in ("MAP2K4", second))
        ids = ["entrez gene/locuslink:6416", "entrez gene/locuslink:2318"]
        return "  ".join([*ids, *names, *"-----", "taxid:9606", f"taxid:{taxon}", *"----"]) + "\n"

    header = "#ID Interactor A  ID Interactor B" + "  x" * 13 + "\n"
    loaded = read_network(file(header + row("FLNC", 9606) + row("Flnc", 10090)))
    assert edges(loaded.value) == {("MAP2K4", "FLNC")}
    assert loaded.account.dropped == {"of other species": 1}


def test_pairs_are_differential_by_the_papers_rule_where_the_table_does_not_say(file):
    text = "gene1  gene2  p_tumour  p_normal\nAR  SRC  0.01  0.5\nAR  JUN  0.01  0.02\n"
    assert read_coexpression(file(text)).value.differential.tolist() == [True, False]


def test_variant_vocabularies_and_protein_changes(file):
    text = (
        "#version 2.4\nsample  gene  effect  Amino_Acid_Change  Mutation_Status\n"
        "S1  BRAF  missense_variant,splice_region_variant  V600E\n"
        "s1  TP53  intron_variant&splice_donor_variant  .\n"
        "S2  TP53  START_CODON_SNP  ENSP1.2:p.Met1?\n"
        "S2  APC  silent  p.T12%3D\n"
        "S3  Unknown  IGR\n"
        "S3  BRCA1  stopgain  p.Q9*  Germline\n"
    )
    loaded = read_alterations(file(text))
    value = loaded.value
    assert value.kind.tolist() == [Kind.MISSENSE, Kind.SPLICE, Kind.START_LOST, Kind.SILENT]
    assert value.changes[value.change].tolist() == ["p.V600E", "", "p.M1?", "p.T12="]
    assert value.residue.tolist() == [600, 0, 1, 12]
    assert value.samples.id.tolist() == ["S1", "S2", "S3"]
    assert loaded.account.dropped == {"without a gene": 1, "not somatic": 1}


def test_normal_samples_are_not_tumors(file):
    rows = (
        "TP53  TCGA-AB-0001-01A  Silent\nMYC  tcga.ab.0001.01b  Silent\n"
        "AR  TCGA-AB-0002-11  Silent\n"
    )
    loaded = read_alterations(file(MAF + rows))
    assert loaded.value.samples.id.tolist() == ["TCGA-AB-0001-01"]
    assert loaded.account.dropped == {"in normal samples": 1}


def test_a_sheet_gives_the_patients_of_calls(file):
    sheet = file("sample,tissue,patient\nS1,tumor,P1\nS2,tumor,P1\nS3,normal,P1\n", "sheet.csv")
    maf = file(MAF + "".join(f"AR  S{i}  Missense\n" for i in (1, 2, 3)))
    value = read_alterations(maf, samples=sheet).value
    assert (value.samples.id.tolist(), value.altered_patients.tolist()) == (["S1", "S2"], [1])


@pytest.mark.parametrize("separator", ["\t", " "])
@pytest.mark.parametrize("targets", [[9, 1, 1, 1], [1, 9, 8, 7], [2, 1, 0, 5]])
def test_no_line_of_a_ragged_sif_is_taken_for_a_title(file, separator, targets):
    lines = ([f"A{i}X", *["pp"][:n], *(f"B{j}X" for j in range(n))] for i, n in enumerate(targets))
    assert read_network(file("\n".join(map(separator.join, lines)))).account.kept == sum(targets)


def test_a_panel_keeps_its_genes_and_only_those(file):
    maf = file(MAF + "TP53  S1  Missense_Mutation\nTTN  S2  Missense_Mutation\n")
    value = resolved(read_alterations(maf, panel=file("tp53\nKRAS\n", "panel.txt")))
    assert calls(value) == {("TP53", "S1")}
    assert value.genes[value.panel].tolist() == ["KRAS", "TP53"]
    assert len(value.samples) == 2


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    cells=st.lists(st.booleans(), min_size=24, max_size=24).filter(any),
    stem=st.sampled_from(["TCGA-AB-000", "Pat", "sample_"]),
    corner=st.sampled_from(["", "id", "sample"]),
    transposed=st.booleans(),
)
def test_a_matrix_of_ones_reads_the_same_either_way_round(file, cells, stem, corner, transposed):
    genes, samples = ["TP53", "KRAS", "MYC", "APC"], [f"{stem}{i}" for i in range(6)]
    ones = np.reshape(cells, (4, 6)).astype(int)
    grid = np.array([[corner, *samples], *([g, *row] for g, row in zip(genes, ones, strict=True))])
    text = "\n".join(map(",".join, grid.T if transposed else grid))
    value = read_alterations(file(text)).value
    assert calls(value) == {(genes[i], samples[j]) for i, j in np.argwhere(ones)}
    assert len(value.samples) == 6


@pytest.mark.parametrize(
    ("text", "genes"),
    [
        (
            "Hugo_Symbol  Entrez_Gene_Id  S1  S2\nTP53  7157  1.5  2\n  4609  3  4\n",
            ["TP53", "4609"],
        ),
        (
            "Hybridization REF  S1  S2\ngene_id  normalized_count  normalized_count\n"
            "TP53|7157  1.5  2\n?|4609  3  4\n",
            ["TP53", "4609"],
        ),
        ("sample  S1  S2\nTP53  1.5  2\nMYC  3  4\n", ["TP53", "MYC"]),
        ("sample  TP53  MYC\nS1  1.5  3\nS2  2  4\n", ["TP53", "MYC"]),
        (
            "#1.2\n2  2\nName  Description  S1  S2\nTP53  na  1.5  2\nMYC  na  3  4\n",
            ["TP53", "MYC"],
        ),
        (
            "#1.3\n2  2  1  2\nid  kind  S1  S2\ndose  na  5  6\nsex  na  f  m\n"
            "TP53  x  1.5  2\nMYC  x  3  4\n",
            ["TP53", "MYC"],
        ),
        (
            "Geneid  Chr  Length  S1  S2\nTP53  17  900  1.5  2\nMYC  8  800  3  4\n",
            ["TP53", "MYC"],
        ),
    ],
    ids=["cBioPortal", "Firehose", "Xena", "by sample", "GCT 1.2", "GCT 1.3", "featureCounts"],
)
def test_expression_layouts(file, text, genes):
    value = resolved(read_expression(file(text)))
    assert value.samples.id.tolist() == ["S1", "S2"]
    found = dict(zip(value.genes, value.values.tolist(), strict=True))
    assert found == {genes[0]: [1.5, 2], genes[1]: [3, 4]}


@pytest.mark.parametrize(
    ("scale", "first"), [(None, 750_000), ("counts", 750_000), ("linear", 300), ("log", None)]
)
def test_scales(file, scale, first):
    path = file("gene  S1  S2\nTP53  300  1\nMYC  100  1\n__no_feature  9000  9000\n")
    expected = np.log2(first + 1) if first else 300
    assert read_expression(path, scale=scale).value.values[0, 0] == pytest.approx(expected)


def test_normals_are_matched_by_gene_not_by_row(file):
    tumors = file("gene  P1\nTP53  1.5\nMYC  2.5\nAR  3.5\n")
    loaded = read_expression(tumors, normal=file("gene  P1\nmyc  0.25\nTP53  0.5\n", "n.txt"))
    assert loaded.value.values.tolist() == [[1.5, 0.5], [2.5, 0.25]]
    assert loaded.value.samples.normal.tolist() == [False, True]
    assert loaded.account.dropped == {"that the normals lack": 1}
    with pytest.raises(InputError, match="different scales"):
        read_expression(tumors, normal=file("gene  P1\nMYC  900.5\nTP53  70\n", "n.txt"))


def test_sample_sheet(file):
    matrix = file("gene  X1.a  B  C\nTP53  1.5  2.5  3.5\n")
    sheet = file("Patient,Sample,Tissue\np1,1-a,Primary Tumor\np1,b,Solid Tissue Normal\n", "s.csv")
    loaded = read_expression(matrix, samples=sheet)
    assert loaded.value.samples.normal.tolist() == [False, True]
    assert loaded.value.samples.patient.tolist() == ["P1", "P1"]
    assert "'C'" in loaded.account.warnings[0]
    with pytest.raises(InputError, match="line 2: the tissue of 'B' is 'liver'"):
        read_expression(matrix, samples=file("sample,tissue\nB,liver\n", "s.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "TP53\nID1\nNA\n",
        "Gene Symbol\nTP53\n\nID1 # an inhibitor\nNA\ntp53\n",
        "My favourite genes\nTP53\nID1\nNA\n",
        "TP53, ID1, NA",
        "TP53 ID1 NA\n",
        '"x"\n"1" "TP53"\n"2" "ID1"\n"3" "NA"\n',
        "TP53  0.9\nID1  0.5\nNA  0.1\n",
        "rank,symbol\n1,TP53\n2,ID1\n3,NA\n",
        "SET  http://example.org  TP53  ID1  NA\n",
    ],
)
def test_gene_lists(file, text):
    assert read_gene_list(file(text)).value.genes.tolist() == ["TP53", "ID1", "NA"]


def test_licensed_exports(file):
    def genes(text, **options):
        return read_gene_list(file(text), **options).value.genes.tolist()

    census = (
        "Gene Symbol,Tier,Tumour Types(Somatic),Tumour Types(Germline)\n"
        'AAA1,1,"lung, breast",\nBBB1,2,,breast cancer\nCCC1,1,T-ALL,\nDDD1,1,gallbladder,\n'
    )
    assert (
        genes(census, cancer_type="BRCA") == genes(census, cancer_type="breast") == ["AAA1", "BBB1"]
    )
    assert genes(census, cancer_type="ALL") == ["CCC1"]
    assert read_gene_status(file(census)).value.status[:2].tolist() == ["tier 1", "tier 2"]
    with pytest.raises(InputError, match=r"no cancer type 'bladder'.*gallbladder"):
        genes(census, cancer_type="bladder")
    disgenet = (
        "geneId  geneSymbol  diseaseName  score\n1  AAA1  Breast Carcinoma  0.7\n"
        "2  BBB1  Mammary Neoplasms  0.2\n3  CCC1  Asthma  0.9\n"
        "4  DDD1  Fibrocystic Breast Disease  0.9\n"
    )
    assert genes(disgenet, cancer_type="BRCA") == ["AAA1", "BBB1"]
    assert genes(disgenet, cancer_type="breast carcinoma", min_score=0.3) == ["AAA1"]
    assert genes("Hugo Symbol  Entrez Gene ID  OncoKB Annotated\nAAA1  1  Yes\n") == ["AAA1"]


def test_go_leaves_out_not_obsolete_and_other_species_and_follows_alt_ids(file):
    obo = file(
        "format-version: 1.2\n\n[Term]\nid: GO:1\nname: root\nnamespace: biological_process\n\n"
        "[Term]\nid: GO:2\nname: part\nalt_id: GO:9\nrelationship: part_of GO:1 ! root\n"
        "relationship: regulates GO:1\n\n[Term]\nid: GO:3\nis_obsolete: true\n\n"
        "[Typedef]\nid: part_of\nis_a: overlaps\n",
        "go.obo",
    )
    rows = [("", "GO:9", 9606), ("NOT|enables", "GO:1", 9606), ("", "GO:3", 9606), ("", "GO:1", 1)]
    gaf = "!gaf-version: 2.1\n" + "".join(
        f"DB\t1\tAR\t{qualifier}\t{term}\t-\tIDA\t\tP\t\t\tgene\ttaxon:{taxon}\t2020\tDB\n"
        for qualifier, term, taxon in rows
    )
    gene2go = "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\n" + "".join(
        f"{taxon}\t367\t{term}\tIDA\t{qualifier or '-'}\n" for qualifier, term, taxon in rows
    )
    for annotations in (gaf, gene2go):
        loaded = read_ontology(obo, file(annotations))
        value = loaded.value
        assert value.terms.tolist() == ["GO:1", "GO:2"]
        assert (value.child.tolist(), value.parent.tolist(), value.part_of.tolist()) == (
            [1],
            [0],
            [True],
        )
        assert value.term.tolist() == [1]
        reasons = ("of other species", "marked NOT", "to obsolete terms")
        assert loaded.account.dropped == dict.fromkeys(reasons, 1)


def test_hgnc_custom_download(file):
    text = (
        "HGNC ID  Approved symbol  Status  Previous symbols\n"
        "HGNC:1  AAA1  Approved  OLD1, OLD2\nHGNC:2  BBB1  Symbol Withdrawn  \n"
    )
    value = read_catalog(file(text)).value
    assert (value.genes.tolist(), value.previous.tolist()) == (["AAA1"], ["OLD1|OLD2"])


def test_subtypes_join_on_the_patient(file):
    text = "TCGA-AB-0001-01,LumA\nTCGA.AB.0001.06,luma\nTCGA-AB-0001-11,Normal\nTCGA-AB-0002,LumA\n"
    value = read_subtypes(file(text)).value
    assert value.patient.tolist() == ["TCGA-AB-0001", "TCGA-AB-0002"]
    assert value.subtype.tolist() == ["LumA", "LumA"]


SOFT = "^DATASET = GDS1\n{}!dataset_table_begin\nID_REF  IDENTIFIER  GSM1\n1_at  TP53  5.5\n"


@pytest.mark.parametrize(
    ("read", "text", "options", "message"),
    [
        (read_network, "A1  B1\n", {"format": "xml"}, "--format must be one of edges, sif"),
        (read_network, "A1  B1\n", {"reverse": True}, "Add --directed"),
        (read_network, "A1  B1\n", {"min_score": 1}, "no weights"),
        (read_network, "A1  B1  -0.5\n", {}, "negative weights"),
        (read_network, "from  to  weight\nA1  B1  1\nA1  C1  NA\n", {}, "weight for A1 and C1"),
        (read_network, "protein1 protein2 combined_score\n9606.ENSP1 9606.ENSP2 5\n", {}, "--info"),
        (read_network, "A1 pp B1\nA1 C1\n", {"format": "sif"}, "not SIF"),
        (read_alterations, MAF + "AR  S1  Silent\nAR  S1  Odd\n", {}, "line 3: unknown .* 'Odd'"),
        (read_alterations, "gene  sample\nAR  S1\n", {}, "no column for the class"),
        (read_alterations, "gene  S1  S2\nAR  2  1\n", {}, "--format copy-number"),
        (read_expression, "gene  S1\n" + "AR  1\nMYC  0\n" * 15, {}, "calls, not expression"),
        (read_expression, "AR  1.5  2.5\nMYC  3.5  4.5\n", {}, "no name"),
        (read_expression, "AR  15  25\nMYC  35  45\n", {}, "no name"),
        (read_expression, "gene  logFC  padj\nAR  1.5  0.1\n", {}, "not a matrix"),
        (read_expression, SOFT.format(""), {}, "truncated"),
        (read_expression, SOFT.format("!dataset_sample_organism = Mus musculus\n"), {}, "Mus mus"),
        (read_gene_list, "A  http://a  AR\nB  http://b  MYC\n", {}, "--gene-set: 'A', 'B'"),
        (read_gene_list, "AR\n", {"cancer_type": "BRCA"}, "--cancer-type does not apply"),
        (read_gene_list, "gene\nAR\n", {"column": "hugo"}, "no column 'hugo'"),
        (read_subtypes, "patient  a  b\nP1  x  y\n", {}, "--column: 'a', 'b'"),
        (read_subtypes, "patient  subtype\nP1  x\np1  y\n", {}, "line 3: P1 is both x and y"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else None,
)
def test_what_would_mislead_is_refused(file, read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(file(text), **options)
