"""Which samples are normal, by what their names or GEO's descriptions say."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from oncowalk.loader.samples import says_normal, says_tumor
from oncowalk.model import Flags

_TISSUE = re.compile(
    r"tissue|disease|diagnosis|histolog|patholog|specimen"
    r"|(sample|cell|tumou?r|cancer).?type|tumou?r.{1,4}normal|normal.{1,4}tumou?r"
)
_CLASSIFICATION = re.compile(r"sub.?type|pam50|molecular|intrinsic|karyo|cytogen|treat")
_VAGUE = re.compile(r"((sample|patient|study).?)?(group|type|status|condition|class|phenotype)?")
TITLES = ("source name", "title")
_OF_SOMETHING_ELSE = re.compile(
    r"normal.?(karyo|cytogen|weight|diet|(breast.)?like|subtype)|(cytogenetically|karyotype).{1,2}normal"
)
_CONTROL = re.compile(r"(?<![a-z])(control|ctrl|uninvolved|unaffected|non.?neoplastic)s?(?![a-z])")
_CANCER = re.compile(r"omas?(?![a-z])|leuka?emia|neoplas")
_BREAST_SUBTYPE = re.compile(r"lum(inal)?.?[ab]|basal(.like)?|her2.*")


def _is_tumor(text: str) -> bool:
    return (says_tumor(text) or bool(_CANCER.search(text))) and not says_normal(text)


def _normals(descriptions: Sequence[str], of_tissue: bool = False) -> Flags:
    """A control is a normal only beside cancers, or as a tissue: else it may be untreated."""
    texts = [_OF_SOMETHING_ELSE.sub("", text.lower()) for text in descriptions]
    if set(texts) == {"n", "t"}:
        return np.array(texts) == "n"
    others = [text for text in texts if text and not (_CONTROL.search(text) or says_normal(text))]
    controls = of_tissue or (bool(others) and all(map(_is_tumor, others)))
    return np.array(
        [
            says_normal(text) or (controls and bool(_CONTROL.search(text)) and not says_tumor(text))
            for text in texts
        ]
    )


def normals_by_name(names: Sequence[str]) -> Flags | None:
    """None unless every name says which it is."""
    normal = _normals(names)
    return (
        normal
        if all(it or says_tumor(name) for it, name in zip(normal, names, strict=True))
        else None
    )


def normals_by_traits(traits: Mapping[str, Sequence[str]]) -> tuple[Flags, str] | None:
    """The normals, and a trait that says so. Each trait, in lower case, has a value a sample.

    Traits of the tissue or the disease come first, then vague ones such as "group", then titles.
    "Normal" as a subtype, a karyotype or a weight makes no sample normal.
    """
    clear = {
        trait: _normals(values, of_tissue=True)
        for trait, values in traits.items()
        if _TISSUE.search(trait) and not _CLASSIFICATION.search(trait)
    }
    telling = [trait for trait, normal in clear.items() if normal.any() and not normal.all()]
    if telling:
        return np.any([clear[trait] for trait in telling], axis=0), telling[0]
    vague = [
        trait
        for trait, values in traits.items()
        if _VAGUE.fullmatch(trait) and not any(_BREAST_SUBTYPE.fullmatch(v.lower()) for v in values)
    ]
    vague += [trait for trait in TITLES if trait in traits]
    tumor = np.any([[_is_tumor(v.lower()) for v in traits[trait]] for trait in clear], axis=0)
    others = (values for trait, values in traits.items() if trait not in (*clear, *vague))
    explained = tumor & np.any([_normals(values) for values in others], axis=0)
    for trait in vague:
        normal = _normals(traits[trait]) & ~explained
        if normal.any() and not normal.all():
            return normal, trait
    whole = [trait for trait, normal in clear.items() if normal.all()]
    if whole and not any(_is_tumor(v.lower()) for trait in (*clear, *vague) for v in traits[trait]):
        return clear[whole[0]], whole[0]
    return None
