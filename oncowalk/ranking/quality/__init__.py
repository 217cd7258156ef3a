"""Quality control of a cohort's calls, by the cohort's own evidence."""
