from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from oncowalk.errors import InputError, MissingDataError
from oncowalk.evaluation import PROTOCOL_NAMES, Trial, protocol_named
from oncowalk.evaluation.metrics import average_precision
from oncowalk.model import InputKind, Ranking, names
from oncowalk.ranking import method_named, rank
from oncowalk.ranking.inputs import seeds_in
from oncowalk.ranking.method import Method
from oncowalk.ranking.methods.noise_tolerant.go_set import GoSetOptions, GoSets
from oncowalk.ranking.options import Options
from tests.evaluation.drawing import drawn
from tests.ranking.simulated_study import study

INPUTS = study()
GENES, SEEDS = INPUTS.network.genes, INPUTS.seeds
BENCHMARK = GENES[:120:4]
QUICK = {"repeats": 3, "max_ratio": 3, "tops": "20,40", "intervals": 5, "top": 30}


def trial(method, benchmark=None, cohort="DEMO", inputs=INPUTS, **options):
    method = method_named(method) if isinstance(method, str) else method
    return Trial(cohort, method, method.options.parse(options), inputs, benchmark)


def run(name, *trials, **settings):
    protocol = protocol_named(name)
    return protocol.run(trials, protocol.split(QUICK | settings)[0])


def usual(name, method=None, **changes):
    method = method or ("noise-tolerant" if name == "lambda" else "driver-irw")
    return trial(
        method, BENCHMARK if protocol_named(name).benchmark == "required" else None, **changes
    )


def probe(scores):
    """A method that scores genes by ``scores(seeds)``, and the seed sets that it has been given."""
    given = []

    def score(inputs, options, seed_sets):
        given.extend(set(seeds) for seeds in seed_sets)
        return [Ranking(GENES, scores(seeds).astype(float)) for seeds in seed_sets]

    return Method("probe", "", "", Options, score, frozenset({InputKind.SEEDS})), given


def seeds_first(seeds):
    return np.isin(GENES, seeds) * 1000 - np.arange(len(GENES))


@pytest.mark.parametrize("name", PROTOCOL_NAMES)
def test_each_protocol_is_repeatable_and_draws_its_figure(name, tmp_path):
    first = run(name, usual(name))
    reordered = usual(name, inputs=replace(INPUTS, seeds=SEEDS[::-1]))
    both = run(name, replace(usual(name), cohort="OTHER"), reordered)
    again = both.table[both.table["cohort"] == "DEMO"].reset_index(drop=True)
    pd.testing.assert_frame_equal(first.table, again)
    for table in (first.table, first.summary):
        twins = {column[:-3] + "new" for column in table if column.endswith("_all")}
        assert twins and twins <= set(table)
    lines = drawn(first.chart, tmp_path).curves
    assert lines and all(lines)


@pytest.mark.parametrize("name", PROTOCOL_NAMES[2:])
def test_another_random_seed_draws_other_genes(name):
    assert not run(name, usual(name)).table.equals(run(name, usual(name), random_seed=1).table)


def test_recovery_gives_each_cohort_and_the_mean():
    other = replace(INPUTS, seeds=GENES[1:9])
    summary = run("recovery", trial("rwr", BENCHMARK), trial("rwr", BENCHMARK, "B", other)).summary
    assert list(summary["cohort"]) == ["DEMO", "B", "(mean)"]
    for column, removed in (("ap_all", False), ("ap_new", True)):
        each = [
            average_precision(
                rank(i, "rwr"), BENCHMARK, exclude=i.seeds if removed else None, top=30
            )
            for i in (INPUTS, other)
        ]
        np.testing.assert_allclose(summary[column], [*each, np.mean(each)])


def test_recovery_says_when_its_figures_mean_little():
    seedless = trial("frequency", names(["ELSEWHERE"]), inputs=replace(INPUTS, seeds=names([])))
    notes = " ".join(run("recovery", seedless, trial("rwr", SEEDS, "B")).notes)
    for phrase in ("ranks no benchmark gene in DEMO", "DEMO has no seeds", "is a seed of B"):
        assert phrase in notes


def test_ablation_runs_the_papers_two_variants_and_keeps_other_options():
    summary = run("ablation", trial("driver-irw", BENCHMARK, damping=0.5)).summary
    variants = {"": {}, " steps=uniform": {"steps": "uniform"}, " seeds=false": {"seeds": False}}
    assert list(summary["method"]) == [f"driver-irw{label}" for label in variants]
    rankings = [rank(INPUTS, "driver-irw", damping=0.5, **each) for each in variants.values()]
    expected = [average_precision(each, BENCHMARK, top=30) for each in rankings]
    np.testing.assert_allclose(summary["ap_all"], expected)


def test_seed_deletion_averages_over_subsets_of_the_seeds():
    method, given = probe(seeds_first)
    summary = run("seed-deletion", trial(method, BENCHMARK), top=12).summary
    assert [len(seeds) for seeds in given] == [12] + [11] * 3 + [8] * 3 + [6] * 3
    assert all(seeds <= set(SEEDS) for seeds in given)
    halved = [Ranking(GENES, seeds_first(list(seeds))) for seeds in given[-3:]]
    recovered = [average_precision(each, BENCHMARK, top=12) for each in halved]
    kept = [each.table()["gene"][:12].isin(SEEDS).mean() for each in halved]
    last = summary.iloc[-1]
    assert last["ap_all"] == pytest.approx(np.mean(recovered))
    assert last["sd_ap_all"] == pytest.approx(np.std(recovered))
    assert last["overlap_all"] == pytest.approx(np.mean(kept))
    assert (summary["overlap_new"] == 1).all()


def test_held_out_genes_are_never_given_to_the_method():
    method, given = probe(seeds_first)
    table = run("held-out", trial(method)).table
    for seeds, (_, split) in zip(given, table.groupby("split"), strict=True):
        assert (len(seeds), set(split["gene"])) == (8, set(SEEDS) - seeds)
        ranks = pd.Series(rankdata(-seeds_first(list(seeds))), GENES)[split["gene"]]
        np.testing.assert_array_equal(split["rank_all"], ranks)
        np.testing.assert_array_equal(split["rank_new"], ranks - 8)


def test_a_second_list_is_held_out_whole():
    second = names([SEEDS[0], GENES[1], GENES[3], GENES[199], "ELSEWHERE"])
    evaluation = run("held-out", trial(probe(seeds_first)[0], second))
    row = evaluation.summary.iloc[0]
    assert (row["ranked"], row["in_top_all"], row["top_rank_all"]) == (0.75, 0.5, 14)
    assert row["mean_rank_new"] == pytest.approx((1 + 3 + 188) / 3)
    assert any("not ranked" in note for note in evaluation.notes)


def test_the_lambda_sweep_equals_ranking_with_each_lambda():
    table = run("lambda", trial("noise-tolerant", lambda_=0), top_percent=50).table.set_index(
        "lambda"
    )
    assert list(table.index) == [0, 0.2, 0.4, 0.6, 0.8, 1]
    for weight in (0, 0.2, 1):
        direct = trial("noise-tolerant", lambda_=weight)
        held = run("held-out", direct, top_percent=50).summary.iloc[0]
        assert table.loc[weight, "p_score_new"] == pytest.approx(held["top_rank_new"])
        assert table.loc[weight, "in_top_new"] == pytest.approx(held["in_top_new"])
    ranks = rankdata(-rank(INPUTS, "noise-tolerant").score)[np.isin(GENES, SEEDS)]
    assert table.loc[0.2, "p_score_all"] == pytest.approx(ranks[ranks <= 120].mean())


def test_go_noise_against_plain_loops():
    method, given = probe(seeds_first)
    table = run("go-noise", trial(method)).table
    go_set = GoSets(INPUTS.ontology, GENES, GoSetOptions()).of(seeds_in(GENES, SEEDS))
    assert list(table["method"].unique()) == ["probe", "degree"]
    rows = table.query("method == 'probe' and top == 40").set_index(["ratio", "fold"])
    for ratio in range(4):
        folds = given[5 * ratio : 5 * ratio + 5]
        every = set().union(*folds)
        assert len(every) == 12 * (1 + ratio)
        assert every - set(SEEDS) <= set(GENES[go_set.members])
        assert sum(len(every - training) for training in folds) == len(every)
        for fold, training in enumerate(folds, 1):
            order = list(GENES[np.argsort(-seeds_first(list(training)))])
            positives = set(SEEDS) - training
            assert len(positives) in (2, 3)
            unseeded = [gene for gene in order if gene not in training]
            for column, ranked in (("f_all", order), ("f_new", unseeded)):
                predicted = set(ranked[:40]) & (every - training)
                f = 2 * len(predicted & positives) / (len(predicted) + len(positives))
                assert rows.loc[(ratio, fold), column] == pytest.approx(f)


def test_go_noise_stops_at_the_largest_ratio_that_fits():
    evaluation = run("go-noise", trial("rwr"), max_ratio=50, folds=2)
    largest = evaluation.table["ratio"].max()
    assert 0 < largest < 20
    assert any(f"stopped at ratio {largest}" in note for note in evaluation.notes)


def test_random_noise_tells_a_gullible_method_from_an_indifferent_one():
    gullible, given = probe(lambda seeds: np.isin(GENES, seeds))
    evaluation = run("random-noise", trial(gullible), ratios="1, 3, 99")
    assert [len(seeds - set(SEEDS)) for seeds in given] == [12] * 3 + [36] * 3
    np.testing.assert_allclose(evaluation.summary["in_top_all"], [1, 24 / 48])
    np.testing.assert_allclose(evaluation.summary["in_top_new"], [1, 22 / 36])
    assert any("Stopped at ratio 3" in note for note in evaluation.notes)
    indifferent, _ = probe(lambda seeds: np.zeros(len(GENES)))
    np.testing.assert_allclose(run("random-noise", trial(indifferent)).table["in_top_all"], 0.1)


@pytest.mark.parametrize(
    ("name", "refused", "message"),
    [
        ("seed-deletion", trial("frequency"), "frequency, which ignores the seeds"),
        ("random-noise", trial("driver-irw", seeds=False), "ignores the seeds with these options"),
        ("lambda", trial("rwr"), "has no λ"),
        ("ablation", trial("rwr", BENCHMARK), "no part left to switch off"),
        ("recovery", trial("rwr"), "add --benchmark"),
        ("recovery", trial("rwr", names([])), "benchmark has no genes"),
        ("go-noise", trial("rwr", BENCHMARK), "leave out --benchmark"),
    ],
)
def test_a_senseless_request_is_refused(name, refused, message):
    with pytest.raises(InputError, match=message):
        run(name, refused)


@pytest.mark.parametrize(
    ("name", "gap", "message"),
    [
        ("go-noise", {"ontology": None}, "oncowalk load go"),
        ("go-noise", {"seeds": SEEDS[:4]}, "takes 5 at least, and DEMO has 4"),
        ("held-out", {"seeds": SEEDS[:1]}, "takes 2 at least"),
        ("seed-deletion", {"seeds": names([])}, "oncowalk load seeds"),
        ("lambda", {"expression": {}}, "oncowalk load expression"),
    ],
)
def test_missing_data_is_named(name, gap, message):
    with pytest.raises(MissingDataError, match=message):
        run(name, usual(name, inputs=replace(INPUTS, **gap)))


@pytest.mark.parametrize("text", ["", "ten", "10,100", "nan"])
def test_a_bad_list_of_numbers_is_refused(text):
    with pytest.raises(InputError, match="Option deleted takes numbers from 1 to 99"):
        run("seed-deletion", trial("rwr"), deleted=text)


def test_a_repeated_trial_counts_once_unless_its_options_differ():
    once = trial("rwr", BENCHMARK)
    assert len(run("recovery", once, once).summary) == 1
    with pytest.raises(InputError, match="twice with different options"):
        run("recovery", once, trial("rwr", BENCHMARK, restart=0.5))


def test_settings_are_split_between_the_protocol_and_the_methods():
    settings = {"Random-Seed": "7", "altered_only": "true", "restart": "0.5"}
    options, rest = protocol_named(" Held_Out").split(settings)
    assert (options.random_seed, rest) == (7, {"altered_only": "true", "restart": "0.5"})
    with pytest.raises(InputError, match="choose from recovery"):
        protocol_named("recall")
