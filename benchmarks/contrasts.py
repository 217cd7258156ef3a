"""``compare``, ``survival`` and ``timing``: agreement, nulls, known biology and growth.

With a cohort's name, it times the commands on that cohort of the current workspace instead.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.pairs import cpu_time, multiplied
from benchmarks.timing import best_time, print_table
from oncowalk.analyses import analysis_named
from oncowalk.analyses.numerics.hazards import cox, log_rank
from oncowalk.analyses.numerics.likelihood import effect_of
from oncowalk.analyses.numerics.logistic import logistic
from oncowalk.loader.clinical import read_clinical
from oncowalk.model import Clinical
from oncowalk.ranking.quality import checked
from tests.analyses.oracles import cox_by_statsmodels, logistic_by_statsmodels
from tests.ranking.planted_faults import silent_null
from tests.ranking.tcga_cohorts import cohort
from tests.real_data import DATA

COHORTS = ("BRCA", "GBM", "HNSC", "KIRC", "BLCA")
SHUFFLES = 20
AGE = "age_at_initial_pathologic_diagnosis"


@cache
def described(name):
    inputs = checked(cohort(name))[0]
    paths = ["clinical/tcga_cdr.tsv.gz", *["subtypes/HNSC_hpv_clinical.txt"] * (name == "HNSC")]
    tables = [read_clinical(DATA / path).value for path in paths]
    return replace(inputs, clinical=Clinical.joined(tables, inputs.calls.samples))


def table_of(analysis, inputs, **options):
    found = analysis_named(analysis)
    return found.run(inputs, found.options.parse(options)).table


def agreement():
    """GBM's eight most altered drivers: survival given age, and alteration by sex given age."""
    inputs = described("GBM")
    calls, (patients, patient) = inputs.calls, inputs.calls.patients
    column = partial(inputs.clinical.of_patients, patients=patients)
    known = pd.concat(map(column, ("OS.time", "OS", AGE, "gender")), axis=1).dropna()
    days, dead, age = known.iloc[:, :3].to_numpy(float).T
    dead, age, male = dead > 0, stats.zscore(age), (known["gender"] == "MALE").to_numpy(bool)
    table = table_of("survival", inputs, covariates=AGE).nlargest(8, "altered")
    rows = []
    for row in table.itertuples():
        own = calls.altering & (calls.genes[calls.gene] == row.gene)
        altered = known.index.isin(patients[patient[calls.sample[own]]])
        by_gene, by_sex = np.column_stack([altered, age]), np.column_stack([male, age, age**0])
        reported = row.hazard_ratio, row.hazard_ratio_low, row.hazard_ratio_high, row.p_value
        for model, ours, theirs in (
            (
                "Cox",
                partial(effect_of, cox(by_gene, days, dead), 2),
                partial(cox_by_statsmodels, by_gene, days, dead),
            ),
            (
                "logistic",
                partial(effect_of, logistic(by_sex, altered), 3),
                partial(logistic_by_statsmodels, by_sex, altered),
            ),
        ):
            start, expected = time.process_time(), theirs()
            seconds = time.process_time() - start
            error = np.abs(np.divide(reported if model == "Cox" else ours(), expected) - 1).max()
            rows.append((model, error, seconds / cpu_time(ours)))
        sides = (
            stats.CensoredData.right_censored(days[it], ~dead[it]) for it in (altered, ~altered)
        )
        error = abs(log_rank(days, dead, altered)[1] / stats.logrank(*sides).pvalue - 1)
        rows.append(("log-rank", error, np.nan))
    table = pd.DataFrame(rows, columns=["model", "largest relative error", "times as fast"])
    summary = {"largest relative error": "max", "times as fast": "median"}
    return table.groupby("model", as_index=False).agg(summary).to_dict("records")


def evenness(label, tables):
    p = pd.concat(tables)["p_value"]
    shares = {f"p < {level:g}": float((p < level).mean()) for level in (0.5, 0.05, 0.01, 0.001)}
    hits = f"{sum(table['significant'].any() for table in tables)} of {len(tables)}"
    return {"null": label, "tests": len(p), **shares, "runs with a finding": hits}


def nulls():
    random, found = np.random.default_rng(0), {}
    for name in COHORTS:
        inputs = described(name)
        patients, patient = inputs.calls.patients
        drivers = table_of("timing", inputs)["gene"].tolist()
        ids = inputs.calls.samples.id
        outcome = pd.DataFrame(
            {it: inputs.clinical.of_patients(it, patients) for it in ("OS.time", "OS")}
        )
        for _ in range(SHUFFLES):
            draw = random.random(len(patients))
            columns = outcome.sample(frac=1, random_state=random).assign(
                half=draw < 0.5, tenth=draw < 0.1
            )
            shuffled = replace(
                inputs, clinical=Clinical.of(columns.iloc[patient], ids, patients[patient])
            )
            for label, analysis, options in (
                ("survival, outcomes shuffled", "survival", {}),
                ("compare, random halves", "compare", {"by": "half"}),
                ("compare, a random tenth", "compare", {"by": "tenth"}),
            ):
                found.setdefault(label, []).append(
                    table_of(analysis, shuffled, genes=drivers, **options)
                )
        silent = replace(inputs, alterations=(silent_null(inputs.calls),))
        frequent = partial(table_of, "timing", genes="frequent", max_genes=300)
        found.setdefault("timing, silent calls", []).append(frequent(silent))
        others = frequent(inputs)
        found.setdefault("timing, frequent genes not selected", []).append(
            others[~others["gene"].isin(drivers)]
        )
    return [evenness(label, tables) for label, tables in found.items()]


def biology():
    pair = table_of("pairs", described("THCA")).iloc[0]
    rows = [
        {
            "first row": f"THCA: {pair.gene1} and {pair.gene2}",
            "ratio": pair.ratio,
            "q": pair.q_value,
        }
    ]
    for name, analysis, effect, options in (
        ("HNSC", "compare", "odds_ratio", {"by": "HPV_STATUS"}),
        ("GBM", "survival", "hazard_ratio", {}),
    ):
        row = table_of(analysis, described(name), **options).iloc[0]
        interval = f"{row[f'{effect}_low']:.2g} to {row[f'{effect}_high']:.2g}"
        rows.append(
            {
                "first row": f"{name}: {row.gene}",
                "ratio": row[effect],
                "q": row.q_value,
                "interval": interval,
            }
        )
    return rows


def growth(times):
    """The same genes at each size; choosing them is timed in ``benchmarks.pairs``."""
    inputs = described("BRCA")
    genes, calls = table_of("timing", inputs)["gene"].tolist(), multiplied(inputs.calls, times)
    original = [id.rpartition(".")[0] for id in calls.samples.id]
    columns = {it: inputs.clinical.of_samples(it, original) for it in ("OS.time", "OS")}
    columns["older"] = inputs.clinical.of_samples(AGE, original) > 60
    clinical = Clinical.of(columns, calls.samples.id, calls.samples.patient)
    inputs = replace(inputs, alterations=(calls,), clinical=clinical)
    row = {"patients": len(calls.patients[0]), "genes": len(genes)}
    for analysis, options in (("compare", {"by": "older"}), ("survival", {}), ("timing", {})):
        row[f"{analysis}, s"] = cpu_time(
            partial(table_of, analysis, inputs, genes=genes, **options)
        )
    return row


def commands(name):
    """The cohort needs mutations, survival, and subtypes that include Basal."""
    with tempfile.TemporaryDirectory() as folder:
        for words in (["pairs"], ["compare", "--set", "groups=Basal"], ["survival"], ["timing"]):
            command = [sys.executable, "-m", "oncowalk", "analyze", *words, name]
            row = {"analysis": words[0]}
            for label, more in (("table", []), ("PNG", ["--figure", f"{folder}/a.png"])):
                run = partial(subprocess.run, command + more, check=True, capture_output=True)
                before = sum(os.times()[2:4])
                row[f"{label}, wall s"] = best_time(run, 2)
                row[f"{label}, CPU s"] = (sum(os.times()[2:4]) - before) / 2
            yield row


def main():
    if len(sys.argv) > 1:
        print_table(list(commands(sys.argv[1])))
        return
    for rows in (agreement, biology, lambda: [growth(1), growth(10)], nulls):
        print_table(rows())


if __name__ == "__main__":
    main()
