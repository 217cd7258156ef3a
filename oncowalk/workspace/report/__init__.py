"""Gather what a report says, from the stored rankings and the data now loaded."""
