"""VCFs as pipelines leave them: beside germline calls and unannotated twins, under few names."""

import gzip

import pytest

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.alterations.file_names import tumor_names
from tests.loader.files import calls, write
from tests.loader.studies import MAF
from tests.loader.test_many_files import folder_of
from tests.loader.test_vcf import csq, record, vcf_text

PAIR = "GT:AD 0/0:9,0 0/1:6,4"
HAPLOTYPE_CALLER = '##GATKCommandLine=<ID=HaplotypeCaller,CommandLine="HaplotypeCaller -I a.cram">'
DEEP_VARIANT = "##DeepVariant_version=1.6.1"


def pair(*genes, start=100, samples="NORMAL TUMOR", meta=(), **site):
    rows = (record(csq(it), reads=PAIR, at=start + 10 * i, **site) for i, it in enumerate(genes))
    return vcf_text(*rows, samples=samples, meta=meta)


def alone(sample, *meta):
    return vcf_text(record(csq("BRCA2"), at=900), samples=sample, meta=meta)


def unannotated(samples="NORMAL TUMOR", meta=()):
    return vcf_text(record(None, info="DP=9", reads=PAIR), samples=samples, meta=meta, fields=None)


def test_a_pipelines_results_give_only_the_somatic_calls(tmp_path):
    both, roles = "P1_a P1_b", ["##normal_sample=P1_a", "##tumor_sample=P1_b"]
    done, raw = (
        "annotation/{0}/{1}/{1}.{0}{2}_VEP.ann.vcf",
        "variant_calling/{0}/{1}/{1}.{0}{2}.vcf",
    )
    files = {
        done.format("mutect2", "b_vs_a", ".filtered"): pair("KRAS", samples=both, meta=roles),
        raw.format("mutect2", "b_vs_a", ".filtered"): unannotated(both, roles),
        raw.format("mutect2", "b_vs_a", ""): unannotated(both, ["##filtering_status=unfiltered"]),
        done.format("strelka", "b_vs_a", ".somatic_snvs"): pair("KRAS", "TP53"),
        raw.format("strelka", "b_vs_a", ".somatic_snvs"): unannotated(),
        done.format("manta", "b_vs_a", ".somatic_sv"): pair(
            "PTEN", samples=both, meta=["##source=GenerateSVCandidates 1.6.0"]
        ),
        done.format("haplotypecaller", "b", ""): alone("P1_b", HAPLOTYPE_CALLER),
        done.format("strelka", "c", ".variants"): alone(
            "P2_c", "##content=strelka germline small-variant calls"
        ),
        done.format("freebayes", "a", ""): alone("P1_a"),
        done.format("freebayes", "d", ""): alone("P3_N"),
    }
    loaded = read_alterations(folder_of(tmp_path, files))
    assert calls(loaded.value) == {("KRAS", "P1_b"), ("TP53", "P1_b")}
    assert (len(loaded.value), len(loaded.value.samples)) == (2, 1)
    notes = " ".join(loaded.account.notes)
    assert "3 files with an annotated twin" in notes
    assert "5 files of germline or structural variants" in notes


@pytest.mark.parametrize("other", ["P1/somatic.indels.vcf", "P2/somatic.snvs.vcf"])
def test_an_unannotated_file_without_a_twin_is_refused(tmp_path, other):
    files = {"P1/somatic.snvs.vep.vcf": pair("KRAS"), other: unannotated()}
    with pytest.raises(InputError, match=r"Annotate it first.*-o somatic\.\w+\.vep\.vcf"):
        read_alterations(folder_of(tmp_path, files))


@pytest.mark.parametrize("caller", [HAPLOTYPE_CALLER, DEEP_VARIANT])
def test_a_germline_callers_variants_are_no_tumours(tmp_path, caller):
    folder = folder_of(tmp_path, {"S1.vcf": alone("S1", caller)})
    for path in (folder, folder / "S1.vcf"):
        with pytest.raises(InputError, match=r"germline caller.*--tumor '\*'"):
            read_alterations(path)
    assert "may be inherited" in read_alterations(folder, tumor="*").account.warnings[0]


def test_deepsomatic_and_a_pair_called_jointly_are_read(tmp_path):
    files = {
        "a.vcf": alone("S1", DEEP_VARIANT, '##FILTER=<ID=GERMLINE,Description="Not somatic">'),
        "b.vcf": pair("KRAS", samples="S2_N S2_T", meta=[HAPLOTYPE_CALLER]),
    }
    found = calls(read_alterations(folder_of(tmp_path, files)).value)
    assert found == {("BRCA2", "S1"), ("KRAS", "S2_T")}


@pytest.mark.parametrize(
    ("meta", "options"),
    [([], {"tumor": "xT"}), (["##tumor_sample=xT"], {}), (["##sageVersion=3.4"], {})],
)
def test_the_other_sample_of_a_pair_is_its_normal(tmp_path, meta, options):
    inherited = record(csq("BRCA2"), reads="GT:RO:AO 0/1:5:5 0/1:5:5")
    text = vcf_text(record(reads=PAIR), inherited, samples="xR xT", meta=meta)
    loaded = read_alterations(write(tmp_path, text), **options)
    assert (calls(loaded.value), loaded.account.dropped) == ({("KRAS", "xT")}, {"not somatic": 1})


@pytest.mark.parametrize("meta", [["##tumor_sample=b", "##tumor_sample=c"], ["##sageVersion=3.4"]])
def test_the_sample_that_is_left_beside_several_tumours_is_their_normal(tmp_path, meta):
    text = vcf_text(record(reads="GT 0/0 0/1 0/1"), samples="a b c", meta=meta)
    assert read_alterations(write(tmp_path, text)).value.samples.id.tolist() == ["b", "c"]


def test_the_splice_site_of_a_non_coding_rna_alters_no_gene(tmp_path):
    rna = csq("LINC1", "splice_donor_variant&non_coding_transcript_variant")
    text = vcf_text(record(rna), record(csq("TP53", "splice_donor_variant&intron_variant")))
    assert read_alterations(write(tmp_path, text)).value.altered_genes.tolist() == ["TP53"]


@pytest.mark.parametrize("name", ["T", "T1", "tumor_dna", "sample2"])
def test_a_name_that_every_patients_file_uses_joins_no_tumours(tmp_path, name):
    files = {f"P{n}.vcf": pair("KRAS", samples=f"N {name}") for n in (1, 2)}
    loaded = read_alterations(folder_of(tmp_path, files))
    assert calls(loaded.value) == {("KRAS", f"P1_{name}"), ("KRAS", f"P2_{name}")}
    assert f"so it has 'P1_{name}'" in " ".join(loaded.account.notes)


def test_regions_that_every_patient_numbers_alike_stay_apart(tmp_path):
    text = vcf_text(record(reads="GT 0/0 0/1 0/1"), samples="N T1 T2")
    value = read_alterations(folder_of(tmp_path, {"P1.vcf": text, "P2.vcf": text})).value
    assert value.samples.id.tolist() == ["P1_T1", "P1_T2", "P2_T1", "P2_T2"]


def test_such_a_name_is_one_tumour_if_the_calls_agree(tmp_path):
    files = {f"{it}.vcf": pair("A1", "B1", "C1", it, samples="N T1") for it in ("OURS", "THEIRS")}
    assert read_alterations(folder_of(tmp_path, files)).value.samples.id.tolist() == ["T1"]


def test_such_a_name_is_one_tumour_if_a_file_has_it_too(tmp_path):
    files = {"T1.vcf": pair("A1", samples="N T1"), "T1.rescued.vcf": pair("B1", samples="N T1")}
    assert read_alterations(folder_of(tmp_path, files)).value.samples.id.tolist() == ["T1"]


def test_files_that_only_their_folder_names_are_one_tumour_only_if_they_can_be(tmp_path):
    genes = "A1", "B1", "C1"
    files = {
        "strelka.vep93.vcf": pair(*genes),
        "somatic.indels.vcf": pair(*genes, start=500, ref="CA", alt="C"),
        "mutect2.vcf": pair(*genes, "D1"),
    }
    value = read_alterations(folder_of(tmp_path, files)).value
    assert (value.samples.id.tolist(), len(value)) == (["calls"], 7)
    folder = folder_of(tmp_path, {"strelka.vep94.vcf": pair(*genes, start=9000)})
    with pytest.raises(InputError, match=r"strelka\.vep94\.vcf name no tumour"):
        read_alterations(folder)


@pytest.mark.parametrize(
    ("paths", "tumors"),
    [
        (["strelka1.vcf", "strelka3.vcf", "vep1.vcf"], ["strelka1", "strelka3", "vep1"]),
        (["P1/all.somatic.snvs.vcf", "P1/passed.somatic.snvs.vcf"], ["P1", "P1"]),
        (
            ["P1.chr1.vcf", "P1.chrX.norm.vcf", "ALL_1.vcf", "HC_2.vcf"],
            ["P1", "P1", "ALL_1", "HC_2"],
        ),
        (["P1/StrelkaSomaticWorkflow/results/somatic.snvs.vcf"], ["P1"]),
    ],
)
def test_a_pipelines_words_name_no_tumour(paths, tumors):
    assert tumor_names(paths, "calls") == tumors


@pytest.mark.parametrize(
    ("text", "options", "tumors"),
    [
        (vcf_text(samples="NORMAL TUMOR"), {}, ["P1"]),
        (vcf_text(samples="S9", fields=None), {}, ["S9"]),
        ("#sequenced_samples: S1 S2\n" + MAF, {}, ["S1", "S2"]),
        (MAF, {"columns": {"sample": "-"}}, ["P1"]),
    ],
)
def test_a_file_with_no_call_loads_alone_if_it_is_clearly_a_tumours(
    tmp_path, text, options, tumors
):
    loaded = read_alterations(write(tmp_path, text, "P1.txt"), **options)
    assert (loaded.value.samples.id.tolist(), len(loaded.value)) == (tumors, 0)


def test_a_cohorts_table_that_is_cut_short_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no rows.*--columns sample=-"):
        read_alterations(write(tmp_path, MAF))


def test_a_compressed_file_that_is_damaged_within_is_refused(tmp_path):
    packed = gzip.compress(pair("KRAS"))
    with pytest.raises(InputError, match="truncated or damaged"):
        read_alterations(write(tmp_path, packed[:10] + b"\xff" * 20 + packed[30:]))
