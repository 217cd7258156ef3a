"""A small made-up cBioPortal study. Two spaces stand for a tab."""

from tests.loader.files import write


def meta(type, datatype, file, id="x"):
    fields = {"genetic_alteration_type": type, "datatype": datatype, "data_filename": file}
    return "".join(f"{key}: {value}\n" for key, value in (fields | {"stable_id": id}).items())


def cases(ending, samples):
    return f"cancer_study_identifier: toy\nstable_id: toy_{ending}\ncase_list_ids: {samples}\n"


MAF = "Hugo_Symbol  Tumor_Sample_Barcode  Variant_Classification\n"
_MUTATED = [("TP53", "A1"), ("TP53", "A2"), ("TP53", "D"), ("KRAS", "B"), ("TTN", "D")]
STUDY = {
    "meta_study.txt": "cancer_study_identifier: toy\n",
    "meta_a.txt": meta("MUTATION_EXTENDED", "MAF", "calls.txt", "mutations"),
    "calls.txt": MAF + "".join(f"{gene}  {it}  Missense_Mutation\n" for gene, it in _MUTATED),
    "meta_b.txt": meta("COPY_NUMBER_ALTERATION", "DISCRETE", "copies.txt", "gistic"),
    "copies.txt": "Hugo_Symbol  A1  B  C\nTP53  -2  -1  NA\nMYC  0  2  NA\nERG  0  0  NA\n",
    "meta_c.txt": meta("STRUCTURAL_VARIANT", "SV", "breaks.txt", "structural_variants"),
    "breaks.txt": "Sample_Id  SV_Status  Site1_Hugo_Symbol  Site2_Hugo_Symbol\n"
    "A2  SOMATIC  TMPRSS2  ERG\n",
    "meta_panels.txt": meta("GENE_PANEL_MATRIX", "GENE_PANEL_MATRIX", "panels.txt"),
    "panels.txt": "SAMPLE_ID  mutations\nA1  SMALL\nA2  SMALL\nB  LARGE\nC  LARGE\nD  NA\nE  NA\n",
    "data_gene_panel_small.txt": "stable_id: SMALL\ndescription: Two\ngene_list: TP53  ERG\n",
    "gene_panels/large.txt": "stable_id: LARGE\ngene_list:  TP53  KRAS  MYC  ERG\n",
    "meta_who.txt": meta("CLINICAL", "SAMPLE_ATTRIBUTES", "who.txt"),
    "who.txt": "#Sample  Patient  Type\n#A  B  C\n#STRING  STRING  STRING\n#1  1  1\n"
    "SAMPLE_ID  PATIENT_ID  SAMPLE_TYPE\nA1  P1  Primary\nA2  P1  Metastasis\nB  P2  Primary\n"
    "C  P3  Unspecified\nD  P4  Primary\nE  P5  Primary\n",
    "meta_ages.txt": meta("CLINICAL", "PATIENT_ATTRIBUTES", "ages.txt"),
    "ages.txt": "PATIENT_ID  AGE\nP1  61\nP2  70\n",
    "meta_z.txt": meta("MRNA_EXPRESSION", "Z-SCORE", "z.txt", "rna_seq_v2_mrna_median_Zscores"),
    "z.txt": "Hugo_Symbol  A1  B\nTP53  -0.7  0.7\nKRAS  0.7  -0.7\n",
    "meta_rna.txt": meta("MRNA_EXPRESSION", "CONTINUOUS", "rna.txt", "rna_seq_mrna"),
    "rna.txt": "Hugo_Symbol  Entrez_Gene_Id  A1  B\nTP53  7157  10.5  800\nKRAS  3845  300  20\n",
    "case_lists/cases_sequenced.txt": cases("sequenced", "A1  A2  B  C  D"),
    "case_lists/second.txt": cases("cna", "A1  B"),
    "case_lists/cases_log2_cna.txt": cases("log2_cna", "A1  B  C"),
    "case_lists/cases_sv.txt": cases("sv", "A2  B  C"),
}
SEGMENTS = {
    "copies.txt": None,
    "meta_b.txt": meta("COPY_NUMBER_ALTERATION", "SEG", "s.seg") + "reference_genome_id: hg19\n",
    "s.seg": "ID  chrom  loc.start  loc.end  num.mark  seg.mean\n"
    "A1  8  1  146000000  900  -0.02\nB  8  128000000  129000000  50  2.1\n",
}
"""The changes that leave segments as its only copy number."""
COORDINATES = "gene  chromosome  start  end\nMYC  8  128748315  128753680\n"


def study_folder(parent, changes=None):
    """``changes`` gives other texts; None leaves a file out."""
    for name, text in (STUDY | (changes or {})).items():
        if text is not None:
            path = parent / "study" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            write(path.parent, text, path.name)
    return parent / "study"
