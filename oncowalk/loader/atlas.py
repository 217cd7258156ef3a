"""A cohort of the atlas: a file of variants, or the name of a cohort that is loaded."""

from oncowalk.errors import InputError
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.table.origin import Data, LoadedCohort, origin_of
from oncowalk.model import Account, Alterations, Loaded
from oncowalk.model.atlas import AtlasInput


def read_atlas(
    path: Data, *, panel: Data | None = None, samples: Data | None = None, pass_only: bool = False
) -> Loaded[AtlasInput]:
    """Other cohorts' variants, from which rankings learn what cancers select.

    Parameters
    ----------
    path : Data
        A file of variants for each cohort, as for `load mutations`; or a loaded cohort's name.
    panel : Data, optional
        The genes that a targeted panel covers.
    samples : Data, optional
        A sample sheet with the columns sample and patient.
    pass_only : bool
        Keep only calls whose FILTER is PASS.

    Returns
    -------
    Loaded[AtlasInput]
        One cohort's calls.

    Examples
    --------
    >>> calls = [("TP53", sample, "missense_variant") for sample in ("S1", "S2")]
    >>> len(read_atlas([("gene", "sample", "effect"), *calls]).value)
    2
    """
    if isinstance(path, LoadedCohort):
        if panel is not None or samples is not None or pass_only:
            raise InputError(
                f"{path.name} joins the atlas as it was loaded; leave out the options."
            )
        account = Account("a loaded cohort", "variants", 0)
        return Loaded(AtlasInput(Alterations.from_pairs([]), path.name), account)
    loaded = read_alterations(path, panel=panel, samples=samples, pass_only=pass_only)
    if loaded.value.assay != "variants":
        raise InputError(
            f"{origin_of(path)} is not a list of variants alone ({loaded.account.format}), and "
            "the atlas takes nothing else.\nLoad it with `oncowalk load mutations --cohort NAME`; "
            "`oncowalk load atlas NAME` then takes any variants in it."
        )
    if len(loaded.value.samples) < 2:
        raise InputError(
            f"{origin_of(path)} has one tumour, but each file of the atlas is a cohort.\nLoad such "
            "files with `oncowalk load mutations --cohort NAME`, then `oncowalk load atlas NAME`."
        )
    return Loaded(AtlasInput(loaded.value), loaded.account)
