"""Array routines that the analyses rest on."""
