"""Networks as their publishers write them, and files that only look like networks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.clinical import read_clinical
from oncowalk.loader.coexpression import read_coexpression
from oncowalk.loader.gene_features import read_features
from oncowalk.loader.networks import read_network
from oncowalk.loader.pathways import read_pathways
from tests.loader.files import edges, write


@pytest.fixture
def file(tmp_path):
    return lambda text, name="input.txt": write(tmp_path, text, name)


def arrows(loaded):
    return " ".join(sorted(f"{a}>{b}" for a, b in edges(loaded.value)))


@pytest.mark.parametrize("first", [0, 1])
def test_numbered_genes_need_their_index(file, first):
    pairs = [(0, 1), (0, 2), (3, 2), (1, 3)]
    path = file("".join(f"{a + first} {b + first} 1\n" for a, b in pairs))
    with pytest.raises(InputError, match=r"numbers its 4 genes in order.* index file .* --info"):
        read_network(path)
    with pytest.raises(InputError, match="Write gene symbols instead"):
        read_coexpression(path)
    lines = [f"{i} {gene}\t0\n" for i, gene in enumerate(["AR", "JUN", "MYC", "SRC"], first)]
    loaded = read_network(path, info=file("".join(lines), "index"))
    assert arrows(loaded) == "AR>JUN AR>MYC JUN>SRC SRC>MYC"
    with pytest.raises(InputError, match=f"names no gene for '{first + 3}'"):
        read_network(path, info=file("".join(lines[:3]), "index"))


def test_entrez_ids_are_not_row_numbers(file):
    assert arrows(read_network(file("1 2\n2 9\n9 7157\n"))) == "1>2 2>9 9>7157"


@pytest.mark.parametrize(
    ("header", "relation", "more"),
    [
        ("PARTICIPANT_A  INTERACTION_TYPE  PARTICIPANT_B\n", "controls-expression-of", ""),
        ("PARTICIPANT_A  INTERACTION_TYPE  PARTICIPANT_B  PUBMED\n", "catalysis-precedes", "  1;2"),
        ("Upstream  Effect  Downstream\n", "activates", ""),
        ("node1  link  node2\n", "X", ""),
        ("", "INTERACTS_WITH", ""),
        ("", "Activation", ""),
        ("", "->", ""),
        ("", "1", ""),
        ("", "pp", "  0.5"),
    ],
)
def test_a_relation_is_no_gene(file, header, relation, more):
    rows = (f"{a}  {relation}  {b}{more}\n" for a, b in [("AR", "JUN"), ("MYC", "SRC")])
    assert arrows(read_network(file(header + "".join(rows)))) == "AR>JUN MYC>SRC"


def test_an_unknown_relation_is_told_by_its_neighbours_or_asked_about(file):
    chain = "".join(f"G{i}X  Y2H  G{i + 1}X\n" for i in range(6))
    assert "Y2H" not in read_network(file(chain)).value.genes
    unrelated = file("".join(f"A{i}X  Y2H  B{i}X\n" for i in range(6)))
    with pytest.raises(InputError, match="--format edges or --format sif"):
        read_network(unrelated)
    assert len(read_network(unrelated, format="sif").value.genes) == 12
    assert len(read_network(unrelated, format="edges").value.genes) == 7


def test_pathway_commons_without_its_chemicals_and_its_second_table(file):
    text = (
        "PARTICIPANT_A  INTERACTION_TYPE  PARTICIPANT_B  SOURCE  PUBMED_ID  PATHWAYS  MEDIATORS\n"
        "MYC  controls-expression-of  AR  CTD  1    a\n"
        "JUN  in-complex-with  SRC  CORUM  2    b\n"
        "CHEBI:1  chemical-affects  AR  CTD  3    c\n\n"
        "PARTICIPANT  PARTICIPANT_TYPE  PARTICIPANT_NAME  UNIFICATION_XREF  RELATIONSHIP_XREF\n"
        "AR  ProteinReference  ANDR_HUMAN  uniprot:1  hgnc:1\n"
    )
    assert arrows(read_network(file(text))) == "JUN>SRC MYC>AR"
    assert arrows(read_network(file(text), directed=True)) == "JUN>SRC MYC>AR SRC>JUN"


@given(st.lists(st.sampled_from(["->", "-|", "<-", "|-", "-", "<->", "|-|", "<-|"]), min_size=1))
def test_arrows_are_followed(marks):
    rows = [(f"A{i}X", f"B{i}X", "binds", mark, i + 1) for i, mark in enumerate(marks)]
    table = [("Gene1", "Gene2", "Annotation", "Direction", "Score"), *rows]
    expected = {(a, b, w) for a, b, _, mark, w in rows if mark not in ("<-", "|-")}
    expected |= {(b, a, w) for a, b, _, mark, w in rows if mark not in ("->", "-|")}
    loaded = read_network(table, directed=True)
    value = loaded.value
    found = zip(value.genes[value.source], value.genes[value.target], value.weight, strict=True)
    assert set(found) == expected
    assert loaded.account.kept == len(expected)
    assert edges(read_network(table, directed=True, reverse=True).value) == {
        (b, a) for a, b, _ in expected
    }
    assert read_network(table).account.kept == len(rows)


def test_a_direction_may_be_a_sign_but_is_not_guessed(file):
    text = "from  to  direction\nAR  JUN  {}\nMYC  SRC  {}\n"
    assert arrows(read_network(file(text.format("+", "-")), directed=True)) == "AR>JUN MYC>SRC"
    with pytest.raises(InputError, match="line 3: '2to1' is not a direction"):
        read_network(file(text.format("->", "2to1")), directed=True)


def test_omnipath(file):
    text = (
        "source  target  source_genesymbol  target_genesymbol  is_directed  is_stimulation\n"
        "P1  P2  AR  JUN  1  1\nP3  P4  MYC  SRC  0  0\nCOMPLEX:P2_P5  P1  FOS_JUN  AR  1  0\n"
    )
    loaded = read_network(file(text), directed=True)
    assert arrows(loaded) == "AR>JUN MYC>SRC SRC>MYC"
    assert loaded.account.dropped == {"with a chemical, a complex or a family": 1}


def test_signor(file):
    text = (
        "ENTITYA  TYPEA  IDA  DATABASEA  ENTITYB  TYPEB  IDB  DATABASEB  EFFECT  SCORE\n"
        "SRC  protein  P1  UNIPROT  JUN  protein  P2  UNIPROT  up-regulates  0.7\n"
        "MYC  protein  P3  UNIPROT  Apoptosis  phenotype  PH2  SIGNOR  down-regulates  0.7\n"
        "ERK1/2  proteinfamily  PF1  SIGNOR  MYC  protein  P3  UNIPROT  up-regulates  0.2\n"
    )
    loaded = read_network(file(text), directed=True)
    assert (arrows(loaded), loaded.value.weight.tolist()) == ("SRC>JUN", [0.7])


def mitab(second, type):
    names = (f"entrez gene/locuslink:{gene}" for gene in ("AR", second))
    cells = ["biogrid:1", "biogrid:2", *names, *"-----", *["taxid:9606"] * 2, type, *"---"]
    return "  ".join(cells) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        "Official Symbol Interactor A  Official Symbol Interactor B  Experimental System Type\n"
        "AR  JUN  physical\nAR  MYC  genetic\n",
        "Official Symbol Interactor A  Official Symbol Interactor B  Experimental System\n"
        "AR  JUN  Affinity Capture-MS\nAR  MYC  Dosage Rescue\n",
        mitab("JUN", "psi-mi:MI:0407(direct interaction)")
        + mitab("MYC", "psi-mi:MI:2370(synthetic lethality (sensu biogrid))"),
    ],
    ids=["types", "systems", "MITAB"],
)
def test_genetic_interactions_count_only_when_asked_for(file, text):
    loaded = read_network(file(text))
    assert (arrows(loaded), loaded.account.dropped) == ("AR>JUN", {"genetic, not physical": 1})
    assert arrows(read_network(file(text), genetic=True)) == "AR>JUN AR>MYC"


@pytest.mark.parametrize(
    "text",
    [
        "pathway  gene\nWNT  APC\nWNT  AXIN1\n",
        "AR  in-complex-with\nJUN  in-complex-with\n",
        "sample  patient\nS1  P1\nS2  P1\n",
        "barcode  type  age\nTCGA-ZZ-0001  ACC  50\n",
        "".join(f"ENSG0000000000{i}  G{i}X\n" for i in range(5)),
        "AR  androgen receptor\nJUN  Jun proto-oncogene\n",
    ],
)
def test_other_tables_of_two_names_are_no_networks(file, text):
    with pytest.raises(InputError, match="is not a network"):
        read_network(file(text))


@pytest.mark.parametrize(
    ("read", "table", "message"),
    [
        (read_pathways, [("source", "target"), ("AR", "JUN")], "Load it as a network"),
        (read_pathways, [("TCGA-ZZ-0001", "LumA"), ("TCGA-ZZ-0002", "LumA")], "not genes"),
        (read_clinical, [("sample", "chrom", "start"), ("S1", 1, 5)], "variants or segments"),
        (
            read_features,
            [("ID", "chrom", "start", "end"), ("TCGA-ZZ-0001", 1, 5, 9)],
            "for samples",
        ),
    ],
)
def test_readers_of_any_table_refuse_other_kinds(read, table, message):
    with pytest.raises(InputError, match=message):
        read(table)
