"""What the vocabularies of MAF files, Sequence Ontology and ANNOVAR mean."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from oncowalk.loader.table.layout import key
from oncowalk.model import AlterationKind as Kind

_TERMS = {
    Kind.FUSION: "Fusion",
    Kind.FRAMESHIFT: """Frame_Shift_Del Frame_Shift_Ins Frame_Shift frameshift_variant
        frameshift_deletion frameshift_insertion frameshift_substitution frameshift_truncation
        frameshift_elongation large_deletion frameshift_indel frameshift
        frameshift_block_substitution""",
    Kind.NONSENSE: "Nonsense_Mutation Nonsense nonsense_SNV stop_gained stopgain stopgain_SNV",
    Kind.SPLICE: """Splice_Site Splice_Site_SNP Splice_Site_Del Splice_Site_Ins splicing splice
        splice_acceptor_variant splice_donor_variant transcript_ablation exon_loss_variant
        exon_loss Splice_Site_DNP Splice_Site_ONP splice_site_variant Essential_Splice""",
    Kind.START_LOST: """Translation_Start_Site start_lost startloss initiator_codon_variant
        Start_Codon_SNP Start_Codon_Del Start_Codon_Ins Start_Codon_DNP Start_Codon_ONP""",
    Kind.NONSTOP: """Nonstop_Mutation Nonstop stop_lost stoploss stoploss_SNV Read-through
        Stop_Codon_Del Stop_Codon_Ins Stop_Codon_SNP Stop_Codon_DNP""",
    Kind.INFRAME: """In_Frame_Del In_Frame_Ins In_Frame inframe_deletion inframe_insertion
        disruptive_inframe_deletion disruptive_inframe_insertion conservative_inframe_deletion
        conservative_inframe_insertion protein_altering_variant nonframeshift_deletion
        nonframeshift_insertion nonframeshift_substitution nonframeshift_block_substitution
        inframe_indel inframe_variant ITD""",
    Kind.MISSENSE: """Missense_Mutation Missense missense_SNV missense_variant nonsynonymous_SNV
        nonsynonymous conservative_missense_variant rare_amino_acid_variant""",
    Kind.SILENT: """Silent synonymous_variant synonymous_SNV synonymous stop_retained_variant
        start_retained_variant incomplete_terminal_codon_variant silent_SNV start_retained
        stop_retained""",
    Kind.NONCODING: """3'UTR 5'UTR 3'Flank 5'Flank Intron IGR RNA lincRNA Targeted_Region
        Splice_Region De_novo_Start_InFrame De_novo_Start_OutOfFrame FIVE_PRIME_UTR THREE_PRIME_UTR
        FIVE_PRIME_FLANK THREE_PRIME_FLANK COULD_NOT_DETERMINE 3_prime_UTR_variant
        5_prime_UTR_variant 5_prime_UTR_premature_start_codon_gain_variant intron_variant
        upstream_gene_variant downstream_gene_variant intergenic_variant intergenic_region
        intragenic_variant splice_region_variant splice_donor_5th_base_variant
        splice_donor_region_variant splice_polypyrimidine_tract_variant coding_sequence_variant
        non_coding_transcript_exon_variant non_coding_transcript_variant non_coding_exon_variant
        nc_transcript_variant exon_variant coding_transcript_variant NMD_transcript_variant
        mature_miRNA_variant regulatory_region_variant regulatory_region_ablation
        regulatory_region_amplification TF_binding_site_variant TFBS_ablation TFBS_amplification
        transcript_amplification feature_elongation feature_truncation sequence_variant UTR3 UTR5
        intronic intergenic upstream downstream ncRNA_exonic ncRNA_intronic ncRNA_splicing
        ncRNA ncRNA_UTR3 ncRNA_UTR5 exonic other Unknown DE_NOVO_START_OUT_FRAME Promoter
        sequence_feature structural_interaction_variant protein_protein_contact gene_variant
        transcript_variant conserved_intron_variant conserved_intergenic_variant exon_region miRNA
        5_prime_UTR_truncation 3_prime_UTR_truncation chromosome_number_variation chromosome
        duplication inversion feature_ablation gene_fusion bidirectional_gene_fusion
        rearranged_at_DNA_level non_canonical_start_codon custom""",
}
"""From the most to the least severe."""

_KINDS = {key(term): kind for kind, terms in _TERMS.items() for term in terms.split()}
_SEVERITY = list(_TERMS)
_NO_PROTEIN = {key("non_coding_transcript_variant"), key("nc_transcript_variant")}


@lru_cache(maxsize=4096)
def kind_of(variant_class: str) -> int:
    """The most severe of the terms given, or -1 if any is unknown."""
    terms = [key(term) for term in re.split(r"[,;&+]|\\x3b", variant_class)]
    kinds = [_KINDS.get(term) for term in terms]
    if not _NO_PROTEIN.isdisjoint(terms):  # A lncRNA has splice sites too.
        kinds = [Kind.NONCODING if kind == Kind.SPLICE else kind for kind in kinds]
    known = [kind for kind in kinds if kind is not None]
    return min(known, key=_SEVERITY.index) if len(known) == len(kinds) else -1


def severity(kinds: NDArray[np.int8]) -> NDArray[np.int8]:
    """A number for each call that is the higher, the more severe its kind."""
    rank = np.zeros(max(Kind) + 1, dtype=np.int8)
    rank[_SEVERITY] = np.arange(len(_SEVERITY), 0, -1)
    return rank[kinds]
