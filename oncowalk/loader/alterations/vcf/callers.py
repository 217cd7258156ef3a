"""What a VCF's header says of the program that made its calls."""

import re

from oncowalk.loader.alterations.by_products import ByProduct, Unfinished
from oncowalk.loader.alterations.vcf.header import Header

_STRUCTURAL = re.compile(r"\n##(source=(GenerateSVCandidates|TIDDIT|CNVkit|LUMPY)|gridssVersion)")
_GERMLINE = re.compile(
    r"\n##((source=|GATKCommandLine[.=](<ID=)?)(HaplotypeCaller|GenotypeGVCFs|UnifiedGenotyper)"
    r"|SentieonCommandLine\.(Haplotyper|DNAscope)|content=strelka germline|DeepVariant_version"
    r"|bcftools_callCommand)"
)
_SOMATIC = re.compile(r"\n##(tumor_sample=|INFO=<ID=SOMATIC,|FILTER=<ID=(GERMLINE|germline))")
"""DeepSomatic gives DeepVariant's version, and a merged file has each caller's lines."""


def require_small_variants(header: Header, keep_filtered: bool) -> None:
    if _STRUCTURAL.search(header.meta):
        raise structural(header)
    if not keep_filtered and any("unfiltered" in it for it in header.values("filtering_status")):
        raise Unfinished(
            f"{header.stream.origin} holds Mutect2's unfiltered calls, most of which are usually"
            " false. Run gatk FilterMutectCalls on it, or give --keep-filtered."
        )


def structural(header: Header) -> ByProduct:
    return ByProduct(
        f"{header.stream.origin} holds only structural or copy-number variants. Load the caller's"
        " table of fusions or its segments instead."
    )


def calls_germline(header: Header) -> bool:
    """Whether the caller reports inherited variants like any others."""
    return bool(_GERMLINE.search(header.meta)) and not _SOMATIC.search(header.meta)


def lists_normal_first(header: Header) -> bool:
    """SAGE names its samples nowhere else, but writes the reference before the tumour."""
    return bool(header.values("sageVersion"))
