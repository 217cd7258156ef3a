"""Other programs' tables of variants, and the names of their samples, genes and classes."""

import numpy as np
import pytest

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.genes import read_catalog
from oncowalk.loader.samples import identify
from oncowalk.model import Samples, names
from oncowalk.model.samples import with_respellings
from tests.loader.files import calls, resolved, variant_table, write


def rows_of(folder, text, name="P3.txt", **options):
    value = read_alterations(write(folder, text, name), **options).value
    columns = value.genes[value.gene], value.samples.id[value.sample], value.kind_names
    return sorted(zip(*columns, value.changes[value.change], strict=True))


def test_annovar(tmp_path):
    text = """Chr  Start  Func.refGeneWithVer  Gene.refGeneWithVer  ExonicFunc.refGeneWithVer  AAChange.refGeneWithVer
17  10  exonic  TP53  nonsynonymous SNV  TP53:N1:exon1:c.1:p.R43H,TP53:N2:exon5:c.5:p.R175H,TP53:N3:exon4:c.4:p.R136H
13  20  exonic  BIVM-ERCC5;ERCC5  stopgain  BIVM-ERCC5:N4:exon9:c.9:p.Q900X,ERCC5:N5:exon2:c.2:p.Q46X
10  30  splicing  PTEN(N6:exon2:c.80-1G>A,N7:exon3:c.9-1G>A)  .  .
1  40  intergenic  A1;B1  .  .
2  50  intronic  C1;D1  .  .
"""  # noqa: E501
    assert rows_of(tmp_path, text, "P3.hg38_multianno.txt") == [
        ("BIVM-ERCC5", "P3", "nonsense", "p.Q900X"),
        ("C1", "P3", "noncoding", ""),
        ("ERCC5", "P3", "nonsense", "p.Q46X"),
        ("PTEN", "P3", "splice", ""),
        ("TP53", "P3", "missense", "p.R175H"),
    ]


def test_annovar_keeps_the_filter_of_its_vcf(tmp_path):
    row = "exonic  {}  stopgain  0.5  .  9  1  5  .  C  T  .  {}  DP=9  GT:AD  0/1:5,4\n"
    text = "Func.refGene  Gene.refGene  ExonicFunc.refGene  Otherinfo\n"
    text += row.format("APC", "PASS") + row.format("TTN", "weak_evidence")
    assert [row[0] for row in rows_of(tmp_path, text)] == ["APC"]


VEP = "## VEP\n#Uploaded_variation  Location  Allele  Gene  Consequence"
VEP += "  Protein_position  Amino_acids"


@pytest.mark.parametrize(
    ("header", "ends"),
    [
        ("SYMBOL  CANONICAL  AF", ["BRAF  -  -", "BRAF  YES  -", "NEAR1  YES  -", "AR  YES  0.3"]),
        (
            "Extra",
            ["SYMBOL=BRAF", "SYMBOL=BRAF;CANONICAL=YES", "SYMBOL=NEAR1", "SYMBOL=AR;AF=0.3"],
        ),
    ],
    ids=["tab", "default"],
)
def test_vep_tables(tmp_path, header, ends):
    starts = [
        "v1  7:50  T  ENSG1  missense_variant  640  V/E",
        "v1  7:50  T  ENSG1  missense_variant,splice_region_variant  600  V/E",
        "v1  7:50  T  ENSG2  upstream_gene_variant  -  -",
        "v2  X:9-10  -  ENSG3  frameshift_variant  3  K/X",
    ]
    text = "".join(f"{a}  {b}\n" for a, b in zip([VEP, *starts], [header, *ends], strict=True))
    assert rows_of(tmp_path, text) == [("BRAF", "P3", "missense", "p.V600E")]


def test_depmap(tmp_path):
    text = """ModelID,IsDefaultEntryForModel,Chrom,Pos,AF,RefCount,AltCount,VariantInfo,ProteinChange,HugoSymbol
ACH-1,Yes,chr12,25,0.5,5,5,missense_variant&splice_region_variant,p.G12D,KRAS
ACH-1,No,chr17,75,0.5,5,5,stop_gained,p.R196Ter,TP53
"""  # noqa: E501
    assert rows_of(tmp_path, text) == [("KRAS", "ACH-1", "missense", "p.G12D")]


@pytest.mark.parametrize(
    "columns",
    [
        {"gene": "Locus", "sample": "Who", "class": "Outcome", "change": "AA"},
        {"gene": "Locus,sample=who, class=Outcome,change=AA"},
    ],
)
def test_the_user_names_the_columns(tmp_path, columns):
    text = "Locus  Who  Outcome  AA  gene\nKRAS  A  Missense  Gly12Asp  other\n"
    assert rows_of(tmp_path, text, columns=columns) == [("KRAS", "A", "missense", "p.G12D")]


@pytest.mark.parametrize(
    ("typed", "change", "residue"),
    [
        ("p.(Arg213Ter)", "p.R213*", 213),
        ("ENSP1.2:p.Glu746_Ala750del", "p.E746_A750del", 746),
        ("Lys12SerfsTer3", "p.K12Sfs*3", 12),
    ],
)
def test_three_letters_are_one(tmp_path, typed, change, residue):
    value = read_alterations(variant_table(tmp_path, HGVSp=[typed])).value
    assert (value.changes[value.change[0]], value.residue[0]) == (change, residue)


def test_a_consequence_beats_a_type_of_snv(tmp_path):
    text = "gene  sample  Mutation_Type  Consequence\nAPC  S1  SNV  stop_gained\n"
    assert rows_of(tmp_path, text) == [("APC", "S1", "nonsense", "")]


def test_a_few_unknown_classes_are_left_out_and_many_refused(tmp_path):
    known = ["Missense_Mutation", "DE_NOVO_START_OUT_FRAME", "Unknown", "sequence_feature"]
    loaded = read_alterations(variant_table(tmp_path, effect=[*known, "Odd"]))
    assert loaded.value.altered_genes.tolist() == ["G0X"]
    assert loaded.account.dropped == {"of an unknown class": 1}
    assert "'Odd'" in loaded.account.warnings[0]
    with pytest.raises(InputError, match="line 6: unknown variant class 'Odd', in 3 of 7"):
        read_alterations(variant_table(tmp_path, effect=[*known, *["Odd"] * 3], note="Odd"))


@pytest.mark.parametrize("sample", ["TUMOR", "NA", "__UNKNOWN__", "."])
def test_a_placeholder_takes_the_name_of_the_file(tmp_path, sample):
    assert rows_of(tmp_path, f"gene  sample  effect\nAR  {sample}  Silent\n")[0][1] == "P3"


def test_a_placeholder_among_names_is_no_sample(tmp_path):
    loaded = read_alterations(variant_table(tmp_path, sample=["S1", "NA", ".", "__UNKNOWN__"]))
    assert loaded.value.samples.id.tolist() == ["S1"]
    assert loaded.account.dropped == {"without a sample": 3}


def test_a_header_alone_is_a_sequenced_tumor(tmp_path):
    header = "Hugo_Symbol  Entrez_Gene_Id  Tumor_Sample_Barcode  Variant_Classification  pos\n"
    write(tmp_path, header + "AR  367  TUMOR  Silent  5\n", "A.maf")
    write(tmp_path, header, "B.maf")
    write(tmp_path, VEP + "  Extra\n", "C.txt")
    write(tmp_path, "Func.refGene  Gene.refGene  ExonicFunc.refGene  AAChange.refGene\n", "D.txt")
    assert read_alterations(tmp_path).value.samples.id.tolist() == ["A", "B", "C", "D"]


def test_samples_that_start_with_a_hash_are_rows(tmp_path):
    header = "sample  gene  effect\n"
    text = "#1  AR  Silent\n# a note\n#B2  AR  Silent\nS3  AR  Silent\n#S3  APC  Silent\n"
    loaded = read_alterations(write(tmp_path, header + text))
    assert calls(loaded.value) == {("AR", "#1"), ("AR", "#B2"), ("AR", "S3")}
    assert loaded.account.dropped == {"commented out": 1}
    assert rows_of(tmp_path, header + "#1  AR  Silent\n") == [("AR", "#1", "silent", "")]


def test_an_id_settles_an_ambiguous_or_missing_symbol(tmp_path):
    hgnc = [
        ("hgnc_id", "symbol", "alias_symbol", "entrez_id"),
        ("HGNC:1", "KMT2B", "MLL4", "9757"),
        ("HGNC:2", "KMT2D", "MLL4", "8085"),
        ("HGNC:3", "AR", "", "367"),
    ]
    genes, ids = ["MLL4", "", "Unknown", "AR", ""], ["9757", "9757.0", "9757", "8085", "0"]
    path = variant_table(tmp_path, gene=genes, Entrez_Gene_Id=ids, sample=list("ABCDE"))
    value = resolved(read_alterations(path), read_catalog(hgnc).value)
    assert dict(zip(value.genes, value.altered_patients, strict=True)) == {"KMT2B": 3, "AR": 1}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("id  chr  pos  ref  mut\nS1  1  5  G  C\n", {}, "Annotate these variants first"),
        ("gene  effect  who\nAR  Silent  A\n", {}, "--columns sample=COLUMN"),
        ("gene  who  n\nAR  A  1\nAPC  B  1\n", {}, "neither .* 'who' holds text"),
        ("gene  no  n\n" + "AR  1  1\n" * 4, {}, "neither .* repeat the names"),
        ("Gene.refGene  ExonicFunc.refGene  Case_No\nAR  stopgain  1\n", {}, "for the sample"),
        (
            "Gene.refGene  Func.refGene  ExonicFunc.refGene  AAChange\nAR  exonic  .  p.A2V\n",
            {},
            "class",
        ),
        ("gene  sample  effect\n", {}, "sequenced tumour.*with the other"),
        ("a  b\n1  2\n", {"columns": {"gen": "a"}}, "no role 'gen'"),
        ("a  b\n1  2\n", {"columns": {"gene": "c"}}, "no column 'c'"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(tmp_path, text, options, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(tmp_path, text, **options)


def test_genie_ids_name_their_patients():
    ids = [
        "GENIE-ABC-0001-11",
        "GENIE.ABC.0001.unk.2",
        "GENIE-MSK-P-0000001-T01-IM3",
        "GENIE-A-P-1",
    ]
    patients = ["GENIE-ABC-0001", "GENIE-ABC-0001", "GENIE-MSK-P-0000001", "GENIE-A-P-1"]
    assert [identify(id).patient for id in ids] == patients


@pytest.mark.parametrize(
    ("files", "patients"),
    [
        ([["A-1", "2B"], ["A.1", "X2B"]], {"A-1", "2B"}),
        ([["007"], ["7"], ["X007"], ["7.0"]], {"007"}),
        ([["A-1=P1"], ["A.1"]], {"P1"}),
        ([["S=P-1"], ["P.1"]], {"P-1"}),
        ([["01", "1"], ["X1"]], {"01", "1", "X1"}),
        ([["01"], ["001"], ["A-1"], ["A+1"]], {"01", "001", "A-1", "A+1"}),
        ([["A-1=P1"], ["A.1=P2"]], {"P1", "P2"}),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_respelled_ids_join_where_the_match_is_unique(files, patients, order):
    def samples(typed):
        ids, own = (names(it.split("=")[i] for it in typed) for i in (0, -1))
        return Samples(ids, own, np.zeros(len(ids), dtype=bool))

    files = list(map(samples, files))[::order]
    known = with_respellings({}, files)
    assert {it for file in files for it in file.with_patients(known).patient} == patients
