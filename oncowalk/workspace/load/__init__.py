"""``load``, and the one kind of change that ``load``, ``remove`` and ``run`` all make."""
