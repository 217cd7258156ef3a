"""The name of a tumour whose file gives it none, or only a placeholder such as TUMOR."""

import re
from collections import Counter
from collections.abc import Sequence

from oncowalk.loader.table.file_sets import stem
from oncowalk.loader.table.origin import Origin
from oncowalk.loader.table.streams import Stream

_PLACEHOLDER = re.compile(r"tumou?r([-_ ]?sample)?|sample|primary|default|unnamed", re.IGNORECASE)
_PIPELINE_WORD = re.compile(
    r"(?<![^._ -])(mutect2?|strelka2?|varscan2?|muse|(somatic)?sniper|vardict|lofreq|pindel"
    r"|freebayes|sage|lancet|octopus|tnscope|dragen|deepsomatic|caveman|gatk[34]?|vep(\d{2,3})?"
    r"|snpeff|purple|pave|clairs|bcftools|sentieon|(strelka)?(somatic)?workflow|analysis|calling"
    r"|annotations?|all(?=\.somatic)|(?<=\.)(hc|norm|raw)|normali[sz]ed|sorted|unfiltered"
    r"|chr(\d\d?|[xym]t?)"
    r"|annovar|funcotat(or|ed)|oncotat(or|ed)|ann|annotated|filter(ed)?|pass(ed)?|somatic|snvs?"
    r"|star[._-]?fusion|arriba|fusions?|predictions|abridged|coding_effect|outdir"
    r"|cnvkit|facets|cncf|segments|called"
    r"|snps?|indels?|variants?|mutations?|calls|results?|outputs?|mafs?|vcfs?|hg\d\d|grch\d\d"
    r"|multianno)"
    r"(?![^._ -])[._ -]*",
    re.IGNORECASE,
)


def is_placeholder(name: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(name))


def named_after_file(stream: Stream) -> str:
    """``tumor_name``, which the account of a file that is loaded alone then states."""
    name = tumor_name(stream.origin)
    if stream.origin.tumor is None:
        stream.notes.append(f"The file does not name its tumour, so that is called {name!r}.")
    return name


def tumor_name(origin: Origin) -> str:
    """The file's name without a pipeline's words; if nothing is left, its folder's.

    Examples
    --------
    >>> from oncowalk.loader.table.origin import origin_of
    >>> tumor_name(origin_of("P1.strelka.indels.vep.vcf.gz"))
    'P1'
    >>> tumor_name(origin_of("P2/results/variants/somatic.snvs.vcf"))
    'P2'
    """
    if origin.tumor is not None:
        return origin.tumor
    folders = [folder.name for folder in origin.path.absolute().parents] if origin.path else []
    own = map(_without_pipeline, (stem(origin.name), *folders))
    name = next((it for it in own if it and not is_placeholder(it)), origin.name)
    return name.encode(errors="replace").decode()


def names_no_tumor(path: str) -> bool:
    """Whether a file's own name has nothing but a pipeline's words."""
    own = _without_pipeline(stem(path.rpartition("/")[2]))
    return not own or is_placeholder(own)


def _without_pipeline(name: str) -> str:
    return _PIPELINE_WORD.sub("", name).strip("._ -")


def tumor_names(paths: Sequence[str], folder: str) -> list[str]:
    """What to call each file's tumour, should it have no name of its own.

    Files differ in their tumours unless their paths differ only in callers and a pipeline's words.

    Examples
    --------
    >>> tumor_names(["P1.mutect2.vcf.gz", "strelka/P1.indels.vcf", "P2/somatic.maf"], "calls")
    ['P1', 'P1', 'P2']
    >>> tumor_names(["P1/T1.maf", "P2/T1.maf", "P2/T2.maf"], "calls")
    ['P1_T1', 'P2_T1', 'T2']
    """
    keys = []
    for path in paths:
        *folders, file = path.split("/")
        steps = map(_without_pipeline, (*folders, stem(file)))
        own = (step for step in steps if step and not is_placeholder(step))
        keys.append(tuple(dict.fromkeys(own)) or (folder,))
    while len(set(keys)) > 1 and len({key[-1] for key in keys}) == 1 < min(map(len, keys)):
        keys = [key[:-1] for key in keys]
    endings = Counter(key[start:] for key in set(keys) for start in range(len(key)))
    shortest = (
        next((key[-n:] for n in range(1, len(key)) if endings[key[-n:]] == 1), key) for key in keys
    )
    return ["_".join(key).encode(errors="replace").decode() for key in shortest]
