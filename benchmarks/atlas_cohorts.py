"""An atlas of the 22 TCGA cohorts in the real data, and the lists that rankings with it meet."""

from dataclasses import replace
from functools import cache

import numpy as np

from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.gene_features import read_features
from oncowalk.model import GeneFeatures
from oncowalk.ranking.driver_model.atlas.summary import pooled, summarize
from tests.ranking import tcga_cohorts as tcga
from tests.ranking.breast_study import resolved
from tests.real_data import DATA

ORGANS = ({"KIRC", "KIRP", "KICH"}, {"LIHC", "CHOL"}, {"LAML", "DLBC"})


def files():
    return sorted([*(DATA / "atlas").glob("*.RDs"), *(DATA / "mutations").glob("*.maf.gz")])


@cache
def features(rich=True):
    """If ``rich``, with gnomAD's table and dNdScv's covariates too."""
    more = ("gnomad_v2.1.1_constraint.tsv.gz", "dndscv_covariates.rda") if rich else ()
    tables = (resolved(read_features(DATA / "genes" / name)) for name in more)
    return GeneFeatures.joined([tcga.reference().features, *tables])


@cache
def whole(rich=True):
    shared, parts = replace(tcga.reference(), features=features(rich)), []
    for path in files():
        inputs = replace(shared, alterations=(resolved(read_alterations(path)),))
        parts.append(summarize(path.name.partition(".")[0], inputs)[0])
    return pooled(parts)


def cohort(name, rich=True):
    """Its inputs, with an atlas that lacks every cancer of its organ."""
    organ, atlas = next((it for it in ORGANS if name in it), {name}), whole(rich)
    others = atlas.of_cohorts(np.array([it not in organ for it in atlas.cohorts]))
    return replace(tcga.cohort(name), features=features(rich), atlas=others)
