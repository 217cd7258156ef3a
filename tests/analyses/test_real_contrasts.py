import pytest

from oncowalk.analyses import analysis_named
from oncowalk.loader.alterations import read_alterations
from oncowalk.loader.clinical import read_clinical
from oncowalk.model import Clinical, Inputs


@pytest.mark.parametrize(
    ("cohort", "table", "name", "options", "best"),
    [
        (
            "HNSC",
            "subtypes/HNSC_hpv_clinical.txt",
            "compare",
            {"by": "HPV status"},
            ["TP53", "HPV-"],
        ),
        ("GBM", "clinical/tcga_cdr.tsv.gz", "survival", {}, ["IDH1", "better"]),
    ],
)
def test_known_biology_comes_first_unprompted(data, cohort, table, name, options, best):
    calls = read_alterations(data / f"mutations/{cohort}.maf.gz").value
    clinical = Clinical.joined([read_clinical(data / table).value], calls.samples)
    analysis, inputs = analysis_named(name), Inputs(alterations=(calls,), clinical=clinical)
    assert analysis.run(inputs, analysis.options.parse(options)).table.iloc[0, :2].tolist() == best
