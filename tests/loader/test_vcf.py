"""Annotated VCFs: which consequence counts, which sample is the tumour, and who carries what."""

import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.alterations.vcf import header
from tests.loader.files import calls, write

FIELDS = "Allele|Consequence|SYMBOL|BIOTYPE|HGVSp|CANONICAL|gnomAD_AF"
MISSENSE = "missense_variant"


def csq(gene="KRAS", term=MISSENSE, allele="T", change="", canonical="", frequency=""):
    return f"{allele}|{term}|{gene}|protein_coding|{change}|{canonical}|{frequency}"


def record(*entries, ref="C", alt="T", filter="PASS", info="", reads="GT:AD 0/1:6,4", at=None):
    annotation = "CSQ=" + ",".join(entries or [csq()]) if entries != (None,) else ""
    return [at, ".", ref, alt, ".", filter, ";".join(it for it in (info, annotation) if it), reads]


def vcf_text(*records, samples="S1", meta=(), fields=FIELDS):
    about = f'Description="Consequence annotations from Ensembl VEP. Format: {fields}"'
    declared = [f"##INFO=<ID=CSQ,Number=.,Type=String,{about}>"] if fields else []
    columns = "#CHROM POS ID REF ALT QUAL FILTER INFO" + (f" FORMAT {samples}" if samples else "")
    rows = [
        " ".join(["chr1", str(at or 100 * (i + 1)), *rest]) for i, (at, *rest) in enumerate(records)
    ]
    table = ("\t".join(row.split()) for row in (columns, *rows))
    return "\n".join(["##fileformat=VCFv4.2", *meta, *declared, *table, ""]).encode()


@pytest.fixture
def read(tmp_path):
    def read(*records, samples="S1", meta=(), fields=FIELDS, sheet=None, **options):
        text = vcf_text(*records, samples=samples, meta=meta, fields=fields)
        return read_alterations(
            write(tmp_path, text, "P7.mutect2.vep.vcf"), samples=sheet, **options
        )

    return read


def effects(loaded):
    value = loaded.value
    return sorted(
        zip(value.genes[value.gene], value.kind_names, value.changes[value.change], strict=True)
    )


def test_a_call_keeps_its_site_and_reads(read):
    it = read(record(csq(allele="-"), ref="CAT", alt="C")).value.variants
    assert [it.text(name)[0] for name in ("chromosome", "ref", "alt")] == ["1", "AT", "-"]
    assert (it.position[0], it.depth[0], it.vaf[0]) == (101, 10, pytest.approx(0.4))


def test_the_canonical_transcript_decides_and_neighbours_get_nothing(read):
    entries = [
        csq("CSDE1", "downstream_gene_variant", canonical="YES"),
        csq("NRAS", "stop_gained", change="ENSP2:p.Gln9Ter"),
        csq("NRAS", change="ENSP1:p.Gln61Lys", canonical="YES"),
        csq("OVER1", "synonymous_variant", change="ENSP3:p.Leu5%3D"),
    ]
    expected = [("NRAS", "missense", "p.Q61K"), ("OVER1", "silent", "p.L5=")]
    assert effects(read(record(*entries))) == effects(read(record(*entries[::-1]))) == expected


def test_a_variant_that_is_coding_nowhere_is_one_call(read):
    loaded = read(record(csq("A1", "intron_variant"), csq("B1", "upstream_gene_variant")))
    assert effects(loaded) == [("A1", "noncoding", "")]


def test_without_hgvs_the_change_comes_from_the_amino_acids(read):
    fields = "Allele|Consequence|Gene|Protein_position|Amino_acids"
    rows = (
        record("T|missense_variant|ENSG1|12/189|G/D"),
        record("T|frameshift_variant|ENSG2|7-8|KL/X"),
    )
    assert [it[2] for it in effects(read(*rows, fields=fields))] == ["p.G12D", "p.K7fs"]


def test_undeclared_snpeff_takes_the_longest_protein_and_no_feature(read):
    def ann(term, change="", length="", gene="TP53"):
        return f"T|{term}|HIGH|{gene}|E1|transcript|T1|protein_coding||c.1C>T|{change}|||{length}||"

    entries = [
        ann("structural_interaction_variant"),
        ann(MISSENSE, "p.Arg43His", "43/261"),
        ann(MISSENSE, "p.Arg175His", "175/393"),
    ]
    between = record(None, info="ANN=" + ann("intergenic_region", gene="A1-B1"))
    loaded = read(record(None, info="ANN=" + ",".join(entries)), between, fields=None)
    assert effects(loaded) == [("TP53", "missense", "p.R175H")]
    assert loaded.account.dropped == {"without a gene": 1}


@pytest.mark.parametrize(
    ("ref", "alt", "first", "second"),
    [
        ("C", "T,G", "T", "G"),
        ("CA", "C,CAA", "-", "AA"),
        ("C", "CT,T", "CT", "T"),
        ("CAG", "CTG,CGG", "T", "G"),
    ],
    ids=["substitutions", "trimmed", "untrimmed", "minimal"],
)
def test_each_sample_gets_its_own_allele(read, ref, alt, first, second):
    entries = csq("B1", allele=second), csq("A1", allele=first)
    reads = "GT:AD 0/1:5,5,0 0/2:5,0,5 0/0:9,1,0 ./.:. 1|2:0,4,4"
    loaded = read(record(*entries, ref=ref, alt=alt, reads=reads), samples="a b c d e")
    assert calls(loaded.value) == {("A1", "a"), ("B1", "b"), ("A1", "e"), ("B1", "e")}
    assert len(loaded.value.samples) == 5
    assert "'c', 'd' carry no variant" in loaded.account.warnings[0]


def test_a_row_split_after_annotation_ignores_the_other_allele(read):
    loaded = read(record(csq(term="stop_gained", allele="A"), csq(term="synonymous_variant")))
    assert effects(loaded) == [("KRAS", "silent", "")]


@pytest.mark.parametrize(
    ("samples", "meta", "options", "name"),
    [
        ("NORMAL TUMOR", [], {}, "P7"),
        ("a b", ["##normal_sample=a", "##tumor_sample=b"], {}, "b"),
        ("a b", ["##tumor_sample=b"], {}, "b"),
        ("NORMAL TUMOR", ["##tumor_sample=b"], {}, "b"),
        ("a b", ["##PEDIGREE=<Derived=b,Original=a>"], {}, "b"),
        ("NORMAL TUMOR", ["##SAMPLE=<ID=TUMOR,NAME=b,BAM=x>"], {}, "b"),
        ("a b", ["##SAMPLE=<ID=NORMAL,SampleName=a>"], {}, "b"),
        ("P1_N P1_T", [], {}, "P1_T"),
        ("TCGA-ZZ-0001-10A TCGA-ZZ-0001-01A", [], {}, "TCGA-ZZ-0001-01"),
        ("a b", [], {"tumor": "B"}, "b"),
        ("a b", [], {"tumor": "#2"}, "b"),
        ("xR xT", [], {"tumor": "*T"}, "xT"),
        ("a b", [], {"sheet": [("sample", "tissue"), ("a", "normal"), ("b", "tumor")]}, "b"),
    ],
)
def test_the_tumor_is_found(read, samples, meta, options, name):
    row = record(reads="GT:AD 0/0:9,0 0/1:6,2")
    value = read(row, samples=samples, meta=meta, **options).value
    assert (value.samples.id.tolist(), value.variants.vaf.tolist()) == ([name], [0.25])


@pytest.mark.parametrize(
    ("reads", "ref", "vaf", "depth"),
    [
        ("DP:AU:CU:GU:TU 21:0,0:15,16:0,1:5,9", "C", 0.25, 20),
        ("DP:TAR:TIR 21:15,16:5,9", "TA", 0.25, 20),
        ("GT:DP:RD:AD:FREQ 0/1:21:15:5:25%", "C", 0.25, 20),
        ("GT:RO:AO 0/1:15:5", "C", 0.25, 20),
        ("GT:DP4 0/1:7,8,2,3", "C", 0.25, 20),
        ("GT:DP:AF 0/1:20:0.25", "C", 0.25, 20),
        ("GT:FREQ 0/1:25%", "C", 0.25, 0),
        ("GT:AD:DP 1/1", "C", np.nan, 0),
    ],
)
def test_each_callers_reads(read, reads, ref, vaf, depth):
    it = read(record(ref=ref, reads=reads)).value.variants
    np.testing.assert_equal((it.vaf[0], it.depth[0]), (vaf, depth))


def test_columns_that_every_patients_file_has_take_the_files_name(read):
    value = read(record(reads="GT 0/0 0/1 0/1"), samples="NORMAL TUMOR RELAPSE").value
    assert calls(value) == {("KRAS", "P7_TUMOR"), ("KRAS", "P7_RELAPSE")}


def test_lines_are_counted_through_a_long_header(read):
    meta = [f"##contig=<ID={i},note={'x' * 500}>" for i in range(3000)]
    with pytest.raises(InputError, match="line 3005: POS"):
        read(record(), record(at="x"), meta=meta)


def test_sites_only_and_empty_files_are_tumors(read, tmp_path):
    assert calls(read(record(reads=""), samples="").value) == {("KRAS", "P7")}
    write(tmp_path, vcf_text(samples="NORMAL TUMOR", fields=None), "P8.vcf")
    assert read_alterations(tmp_path).value.samples.id.tolist() == ["P7", "P8"]


def test_what_is_not_a_somatic_call_is_left_out(read):
    pair = "GT:AD:FT 0/0:9,0:PASS 0/1:5,5:PASS"
    rows = [
        record(csq("KEPT1"), reads=pair, filter="."),
        record(csq("KEPT2"), reads="GT:AD 0/1:19,1 0/1:5,5"),
        record(csq("WEAK"), reads=pair, filter="weak_evidence"),
        record(csq("OWN"), reads="GT:FT 0/0:PASS 0/1:lowDP"),
        record(reads=pair, info="SS=1"),
        record(reads="GT:AD 0/1:5,5 0/1:5,5"),
        record(reads="GT:AD 0/0:9,0 0/1:9,0"),
        record(csq(frequency="0.2"), reads=pair),
        record(reads=pair, info="AF=0.5;gnomAD_AF=0.3"),
        record(reads=pair, alt="<DEL>"),
        record(None, reads=pair, info="DP=3"),
    ]
    meta = ['##INFO=<ID=gnomAD_AF,Number=A,Type=Float,Description="">']
    loaded = read(*rows, samples="NORMAL TUMOR", meta=meta)
    assert set(loaded.value.altered_genes) == {"KEPT1", "KEPT2"}
    assert loaded.account.dropped == {
        "that did not PASS": 2,
        "not somatic": 2,
        "that no tumour carries": 1,
        "common in the population": 2,
        "structural": 1,
        "without annotation": 1,
    }
    every = read(*rows, samples="NORMAL TUMOR", meta=meta, keep_filtered=True)
    assert set(every.value.altered_genes) == {"KEPT1", "KEPT2", "WEAK", "OWN"}


TWO = record(reads="GT 0/1 0/1")


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([record(None, info="DP=3")], {"fields": None}, "vep --cache .* -o P7.mutect2.vep.vep.vcf"),
        ([TWO], {"samples": "a b"}, "which is the tumour.*--tumor"),
        ([TWO], {"samples": "a b", "tumor": "c"}, "no sample that --tumor 'c' names"),
        ([record()], {"samples": "NORMAL"}, "only normal samples"),
        ([record(), TWO], {}, "line 5: has 11 cells where the VCF has 10"),
        ([record(), record(at="1e-3")], {}, "line 5: POS"),
        ([record(alt="<DUP>")], {}, "only structural"),
        ([record()], {"meta": ["##filtering_status=Warning: unfiltered"]}, "FilterMutectCalls"),
    ],
)
def test_refusals_name_their_cause(read, rows, options, cause):
    with pytest.raises(InputError, match=cause):
        read(*rows, **options)


def test_two_files_run_together_are_refused(tmp_path):
    with pytest.raises(InputError, match="line 7: a second VCF"):
        read_alterations(write(tmp_path, vcf_text(record(), samples="TUMOR") * 2))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"".join(gzip.compress(part) for part in (text[:200], text[200:], b"")),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\t\t\r\n\r\n"),
        lambda text: text.replace(b"0/1:6,4", b'"0/1:6,4"').rstrip(),
        lambda text: text + b"   \n",
    ],
    ids=["bgzip", "windows", "quoted", "spaces"],
)
def test_as_it_may_be_saved(tmp_path, saved):
    value = read_alterations(write(tmp_path, saved(vcf_text(record(), record(csq("AR")))))).value
    assert calls(value) == {("KRAS", "S1"), ("AR", "S1")}
    assert value.variants.depth.tolist() == [10, 10]


GENOTYPES = st.sampled_from(["0/0", "0/1", "1|1", "0/2", "1/2", "./.", "."])


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.booleans(), *[GENOTYPES] * 3), max_size=8), st.integers(1, 300))
def test_a_joint_vcf_in_blocks_of_any_size(tmp_path_factory, sites, size):
    sites = [(True, "0/1", "0/0", "0/0"), *sites]
    rows = [
        record(
            *(csq(f"G{i}N{number}", allele=base) for number, base in ((1, "T"), (2, "G"))),
            alt="T,G",
            filter="PASS" if passed else "low",
            reads=" ".join(["GT", *genotypes]),
        )
        for i, (passed, *genotypes) in enumerate(sites)
    ]
    path = write(tmp_path_factory.mktemp("vcf"), vcf_text(*rows, samples="a b c"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(header, "_BLOCK_BYTES", size)
        found = calls(read_alterations(path).value)
    assert found == {
        (f"G{i}N{number}", sample)
        for i, (passed, *genotypes) in enumerate(sites)
        for sample, genotype in zip("abc", genotypes, strict=True)
        for number in "12"
        if passed and number in genotype
    }
