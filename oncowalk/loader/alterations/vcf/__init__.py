"""VCFs that VEP or SnpEff has annotated."""

from oncowalk.loader.alterations.vcf.header import Header
from oncowalk.loader.alterations.vcf.reader import vcf_calls

__all__ = ["Header", "vcf_calls"]
