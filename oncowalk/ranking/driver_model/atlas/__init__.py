"""What other cohorts teach the driver model; docs/atlas.md has the equations.

``summary``
    A cohort's calls reduced to what an atlas keeps of it.
``overlap``
    Which of the atlas's cohorts share tumours with the one being ranked.
``genes``
    How likely each gene is to be selected in a further cancer, and in one like this.
``patterns``
    How a gene is selected, if it is: its class of variant, its residues, and its background rate.
"""
