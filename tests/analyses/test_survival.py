from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncowalk.analyses import Findings
from oncowalk.analyses.endpoints import EndpointOptions, endpoint_of
from oncowalk.analyses.survival import ANALYSIS, SurvivalOptions, survival
from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import Clinical, Inputs
from tests.analyses.cohorts import calls_of, passengers, texts_of

N = np.arange(200)
IDS = [f"p{n}" for n in N]


def cohort(hazard, event=N % 7 > 0, columns=(), **rows):
    time = np.random.default_rng(0).exponential(30 / np.broadcast_to(hazard, 200))
    table = Clinical.of({"OS_MONTHS": time, "OS_STATUS": event.astype(int), **dict(columns)}, IDS)
    return Inputs(alterations=(calls_of(rows | passengers(np.full(200, 0.03))),), clinical=table)


def table_of(inputs, **options):
    return survival(inputs, SurvivalOptions(**options)).table.set_index("gene")


def test_drivers_that_change_the_hazard_are_found_unprompted_and_drawn():
    rows = {"A": N < 60, "B": N >= 140, "C": N % 3 == 0}
    findings = survival(
        cohort(np.select([N < 60, N >= 140], [3, 0.3], 1), **rows), SurvivalOptions()
    )
    table = findings.table.set_index("gene")
    assert table["prognosis"].to_dict() == {"A": "worse", "B": "better", "C": ""}
    assert table.loc["A", "median_altered"] < table.loc["A", "median_unaltered"]
    assert {"Overall survival: X", "Months", "Altered", "60"} <= texts_of(ANALYSIS, findings)


@pytest.mark.parametrize("stage", [np.where(N < 100, "III", "I"), np.where(N < 100, 3, 1)])
def test_a_covariate_explains_a_gene_that_only_marks_it(stage):
    stage = [None] * 4 + stage[4:].tolist()
    inputs = cohort(np.where(N < 100, 5, 1), columns={"Stage": stage}, A=(N < 100) ^ (N % 5 == 0))
    assert table_of(inputs, genes="A")["p_value"]["A"] < 1e-4
    adjusted = table_of(inputs, genes="A", covariates="stage, burden").loc["A"]
    assert (adjusted["patients"], adjusted["significant"]) == (196, False)


def test_few_events_give_no_significance():
    time = {"OS_MONTHS": N + 1.0}
    row = table_of(cohort(1, N < 6, time, A=N % 40 == 0), genes="A").loc["A"]
    assert row["p_value"] > 0.1  # The log-rank test's is 0.02.
    assert np.isnan(row["logrank_p"])
    findings = survival(cohort(1, N < 4, time, A=N < 5), SurvivalOptions(genes="A"))
    assert findings.table.empty
    assert "under 5 events" in findings.notes[-1]


def test_patients_whose_panel_lacks_the_gene_do_not_count():
    inputs = cohort(1, A=N % 2 == 0)
    own = np.isin(inputs.calls.samples.id, IDS[:120])
    panel = replace(inputs.calls.of_samples(~own), panel=inputs.calls.genes != "A")
    files = inputs.calls.of_samples(own), panel.of_calls(panel.genes[panel.gene] != "A")
    table = table_of(replace(inputs, alterations=files), genes="A")
    assert table.loc["A", ["patients", "altered"]].tolist() == [120, 60]


def test_a_module_is_altered_in_whoever_has_any_of_its_genes():
    inputs = cohort(np.where(N < 40, 4, 1), A=N < 20, B=(N >= 15) & (N < 40))
    modules = Findings(
        pd.DataFrame(
            {
                "module": ["M1", "M2"],
                "genes": ["A, B, UNCALLED", "A, G1"],
                "significant": [True, False],
            }
        )
    )
    findings = survival(replace(inputs, other={"modules": (modules,)}), SurvivalOptions(genes="A"))
    assert findings.table.iloc[0][["gene", "prognosis", "altered"]].tolist() == [
        "module M1",
        "worse",
        40,
    ]
    of_genes, of_modules = (it.of(findings) for it in ANALYSIS.edges)
    assert (of_genes.start.keys.tolist(), len(of_modules)) == (["A"], 3)


def read(columns, **options):
    table = Clinical.of(columns, "abc")
    found = endpoint_of(table, table.rows.patient, SurvivalOptions(**options))
    return found.time[:2].tolist(), found.event[:2].tolist()


TIMES, DATES = [10, 20, None], ["2001-01-11", "2001-01-21", None]


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"PFI.time": [1, 1, 1], "PFI": [0, 1, 0], "OS.time": TIMES, "OS": [1.0, 0, None]}, {}),
        (
            {"OS.time": [1, 1, 1], "OS": [0, 1, 0], "PFI.time": TIMES, "PFI": [1, 0, 0]},
            {"endpoint": "pfi"},
        ),
        ({"Time": TIMES, "Event": [1, 0, 0]}, {}),
        ({"CDR_OS.time": TIMES, "CDR_OS": [1, 0, 0]}, {}),
        ({"OS_MONTHS": TIMES, "OS_STATUS": ["1:DECEASED", "0:LIVING", None]}, {}),
        ({"DFS_MONTHS": TIMES, "DFS_STATUS": ["Recurred/Progressed", "DiseaseFree", None]}, {}),
        (
            {
                "days_to_death": [10, None, None],
                "days_to_last_follow_up": [3, 20, 1],
                "vital_status": ["Dead", "Alive", "Alive"],
            },
            {},
        ),
        ({"t": TIMES, "status": [2, 1, 1]}, {"time": "t", "event": "status", "event_values": "2"}),
        (
            {"from": ["2001-01-01"] * 3, "to": DATES, "death": [True, False, False]},
            {"time": "to", "start": "from", "event": "death"},
        ),
    ],
)
def test_the_usual_columns_are_found_and_others_can_be_named(columns, options):
    assert read(columns, **options) == ([10, 20], [True, False])


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("OS_STATUS", [2, 1, 1]),
        ("OS_STATUS", ["1:LIVING", "0:DECEASED", None]),
        ("OS_STATUS", ["Died of Disease", "Died of Other Causes", "Living"]),
        ("alive", [1, 0, 0]),
        ("censored", [True, False, False]),
        ("status", ["D", "A", "A"]),
    ],
)
def test_the_coding_of_an_event_is_never_guessed(column, values):
    with pytest.raises(InputError, match="--set event_values=VALUE"):
        read({"t": TIMES, column: values}, time="t", event=column)


def test_the_note_names_no_rare_value():
    table = Clinical.of(
        {"t": range(9), "fate": ["emigrated"] + ["died"] * 3 + ["well"] * 5}, "abcdefghi"
    )
    options = EndpointOptions(time="t", event="fate", event_values="died")
    note = endpoint_of(table, table.rows.patient, options).note
    assert note.endswith("= died. Censored: well, values that under 5 patients have.")


def test_columns_that_cannot_serve_are_refused_with_a_remedy():
    with pytest.raises(MissingDataError, match="--set time=COLUMN"):
        read({"OS.time": TIMES, "OS": [1, 0, 0], "relapse": [0, 1, 0]}, event="relapse")
    with pytest.raises(InputError, match="--set start=COLUMN"):
        read({"OS.time": DATES, "OS": [1, 0, 0]})
    with pytest.raises(InputError, match="Most patients with the event have no time"):
        read({"days_to_last_followup": TIMES, "vital_status": ["Alive", "Alive", "Dead"]})
    with pytest.raises(InputError, match="takes values of os: 0, 1"):
        read({"OS.time": TIMES, "OS": [1, 0, 0]}, event_values="dead")
