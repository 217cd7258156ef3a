"""The atlas in the database: a summary of each of its cohorts, and all of them pooled."""
