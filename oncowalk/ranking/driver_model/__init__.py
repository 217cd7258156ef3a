"""The Bayesian model behind the ``oncowalk`` method; docs/oncowalk-method.md has its equations.

``hyperparameters``
    Every constant, in one value that the other modules are handed.
``screens``, ``background``, ``coverage``, ``likelihood``
    A cohort's distinct calls, and how many a gene would have without selection.
``excess``, ``hotspots``, ``segments``, gathered by ``evidence``
    Bayes factors from too many calls, recurrent residues, and gains or losses.
``prior``, ``empirical_bayes``, ``posterior``
    What the graph suggests, the weights that the cohort gives it, and the sum.
``bootstrap``, ``influence``, ``roles``, ``discounts``, ``notes``
    How firm a rank is, a gene's sources, role and uncounted calls, and what a run used.
"""
