"""The parts of the ``oncowalk`` method; docs/oncowalk-method.md sets out the model.

``evidence`` gathers what the cohort's calls show (from ``screens``, ``background``, ``excess``,
``hotspots`` and ``stretches``), ``prior`` what the graph suggests, ``trust`` weighs one against
the other, ``posterior`` adds them up, and ``influence`` traces a prior back to its sources.
"""
