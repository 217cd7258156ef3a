"""cBioPortal studies."""

from oncowalk.loader.cbioportal.reader import read_cbioportal

__all__ = ["read_cbioportal"]
