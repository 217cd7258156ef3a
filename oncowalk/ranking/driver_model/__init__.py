"""The Bayesian model behind the ``oncowalk`` method; docs/oncowalk-method.md has its equations.

``hyperparameters``
    Every constant, in one value that the other modules are handed.
``screens``, ``background``, ``coverage``, ``likelihood``, gathered by ``variant_fit``
    A cohort's distinct calls, and how many a gene would have without selection.
``excess``, ``hotspots``, ``segments``, gathered by ``evidence``
    Bayes factors from too many calls, recurrent residues, and gains or losses.
``prior``, ``atlas``, ``empirical_bayes``, ``posterior``, gathered by ``graph_prior``
    What the graph and other cancers suggest, the weights that the cohort gives it, and the sum.
``probability``, ``roles``, gathered by ``verdict``; ``effects``, ``call_probability``
    Which genes are drivers, of what sort and how strongly selected, and which calls drive.
``bootstrap``, ``influence``, ``discounts``, ``notes``
    How firm a rank is, a gene's sources and uncounted calls, and what a run used.
"""
