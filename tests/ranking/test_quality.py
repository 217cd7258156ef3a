"""Related samples, panels, the tumours' table and what methods are given."""

import inspect
import json
import re
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oncowalk.loader.alterations import read_alterations
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Inputs, names
from oncowalk.ranking import METHOD_NAMES, method_named, rank
from oncowalk.ranking.quality import THRESHOLDS, Thresholds, check_cohort
from tests.ranking import tcga_cohorts as tcga
from tests.ranking.breast_study import resolved
from tests.ranking.faulty_cohorts import hits, one_file, other_regions, relabeled, rows_of, unnamed
from tests.ranking.simulated_cohorts import Design, alterations, gene_names
from tests.real_data import require_data

MANUAL = Path(__file__).parents[2] / "docs" / "quality.md"
GENES = gene_names(18_000)
EXOME = Inputs(features=Design(patients=1).draw(0).features)


def cohort(tumors, **patients):
    """From each sample's variants, which are numbers; one in four is silent."""
    rows = [(number, site) for number, sites in enumerate(tumors.values()) for site in sites]
    sample, site = np.array(rows).T
    kind = np.where(site % 4 == 3, Kind.SILENT, Kind.MISSENSE)
    calls = alterations("variants", GENES, len(tumors), site % 17_989, sample, kind, site // 99 + 1)
    owners = names(patients.get(id, id) for id in tumors)
    return replace(calls, samples=replace(calls.samples, id=names(tumors), patient=owners))


class Sites:
    """Hands out variants that no one has yet."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self._unused = iter(self.random.choice(5_000_000, 50_000, replace=False).tolist())

    def __call__(self, count):
        return [next(self._unused) for _ in range(count)]

    def strangers(self, count, burden):
        return {f"S{number:03}": self(burden) for number in range(count)}

    def some(self, sites, chance):
        return [site for site in sites if self.random.random() < chance]


def groups(*files):
    tumors = check_cohort(files).tumors
    return [ids for ids in tumors.groupby("patient")["sample"].agg(list) if len(ids) > 1]


def read_on(tag, genes, tumors, burden, seed=0):
    """Tumours with passengers spread evenly over these genes."""
    random = np.random.default_rng([seed, len(genes)])
    gene = np.concatenate([random.choice(genes, burden, replace=False) for _ in range(tumors)])
    sample, residue = np.repeat(np.arange(tumors), burden), random.integers(1, 900, len(gene))
    calls = alterations("variants", GENES, tumors, gene, sample, Kind.MISSENSE, residue)
    return relabeled(calls, tag + "{}")


def exomes(tumors, burden, seed=0):
    return read_on("E", np.arange(len(GENES)), tumors, burden, seed)


def panels_of(*files):
    """For each inferred panel, its genes' number and the first letters of its tumours."""
    return {
        int(file.panel.sum()): "".join(sorted({id[0] for id in file.samples.id}))
        for file in check_cohort(files).files
        if file.panel is not None
    }


class TestRelatedSamples:
    @pytest.mark.parametrize(
        ("strangers", "regions", "trunk", "private"),
        [(4, 4, 6, 0), (20, 2, 4, 3), (50, 3, 20, 60), (0, 8, 40, 20), (30, 80, 60, 15)],
    )
    def test_regions_become_one_patient(self, strangers, regions, trunk, private):
        sites = Sites()
        shared = sites(trunk)
        own = {f"R{number:02}": shared + sites(private) for number in range(regions)}
        calls = cohort(own | sites.strangers(strangers, trunk + private))
        assert groups(calls) == [list(own)]
        assert "R00, R01" in check_cohort([calls]).warnings[0]

    def test_files_are_matched_by_protein_change_where_only_one_has_positions(self):
        def file(sample, *more):
            rows = [(f"G{n}", sample, "Missense_Mutation", f"p.A{n}V", "1", n) for n in range(1, 7)]
            header = "gene", "sample", "effect", "HGVSp_Short", *more
            return read_alterations([header, *(row[: len(header)] for row in rows)]).value

        assert groups(file("A", "Chromosome", "Start_Position"), file("B")) == [["A", "B"]]

    def test_a_joined_patient_is_renamed_in_copy_number_too(self):
        shared = Sites()(10)
        variants = cohort({"A": shared, "B": shared})
        gains = replace(variants, assay="copy-number", kind=variants.kind * 0 + Kind.AMPLIFICATION)
        assert check_cohort([gains, variants]).files[0].samples.patient.tolist() == ["A", "A"]

    @pytest.mark.parametrize("seed", range(3))
    @pytest.mark.parametrize(
        ("tumors", "carriers", "burden", "common", "chance"),
        [
            (300, 300, 2, 8, 0.3),
            (60, 60, 40, 300, 0.2),
            (200, 30, 20, 12, 0.6),
            (20, 20, 1, 2, 0.5),
        ],
        ids=["hotspots", "germline", "batch", "few tumours"],
    )
    def test_strangers_stay_apart(self, tumors, carriers, burden, common, chance, seed):
        sites = Sites(seed)
        every, recurrent = sites.strangers(tumors, burden), sites(common)
        for id in list(every)[:carriers]:
            every[id] += sites.some(recurrent, chance)
        assert groups(cohort(every)) == []

    def test_without_normals_only_one_persons_samples_are_joined(self):
        sites = Sites()
        common = sites(1000) + [site | 3 for site in sites(500)]
        genomes = [sites.some(common, 0.6) for _ in range(4)]
        tumors = {
            id: own + sites(50) for id, own in zip("ABCDE", [*genomes, genomes[0]], strict=True)
        }
        assert groups(cohort(tumors)) == [["A", "E"]]

    def test_a_contaminated_sample_does_not_join_its_sources(self):
        sites = Sites()
        every = sites.strangers(40, 50)
        every["X"] = sites(50) + [site for own in list(every.values())[:8] for site in own[:25]]
        tumors = check_cohort([cohort(every)]).tumors.set_index("sample")
        assert tumors["patient"].is_unique
        assert "mixed" in tumors.loc["X", "flags"]

    @pytest.mark.parametrize(("shared", "joined"), [(15, False), (45, True)])
    def test_only_near_copies_overrule_names(self, shared, joined):
        sites = Sites()
        trunk = sites(shared)
        pair = {id: trunk + sites(50 - shared) for id in "AB"}
        calls = cohort(pair | sites.strangers(20, 50), A="ANN", B="BEA")
        assert groups(calls) == [["A", "B"]] * joined
        (finding,) = (it for it in check_cohort([calls]).findings if "different" in it.text)
        assert ("A, B" in finding.text, finding.serious) == (True, joined)

    def test_a_sample_takes_the_name_of_its_relatives_patient(self):
        shared = Sites()(10)
        quality = check_cohort([cohort({"A": shared, "B": shared}, B="ZOE")])
        assert quality.tumors["patient"].tolist() == ["ZOE", "ZOE"]


class TestPanels:
    @pytest.mark.parametrize("seed", range(3))
    @pytest.mark.parametrize("pooled", [False, True])
    def test_a_panel_beside_exomes_makes_no_gene_significant(self, pooled, seed):
        files = read_on("A", np.arange(8), 28, 2, seed), exomes(60, 30, seed)
        files = (one_file(*files),) if pooled else files
        assert panels_of(*files) == {8: "A"}
        assert hits(EXOME, *files) == set()
        unchecked = (replace(file, flags=np.zeros(len(file), dtype=np.uint8)) for file in files)
        assert hits(EXOME, *unchecked)

    def test_a_few_small_exomes_are_told_from_it(self):
        assert panels_of(one_file(read_on("A", np.arange(8), 28, 2), exomes(8, 11))) == {8: "A"}

    def test_several_panels_in_one_file(self):
        small, large = read_on("A", np.arange(12), 60, 4), read_on("B", np.arange(8, 68), 80, 8)
        assert panels_of(one_file(small, large, exomes(40, 30))) == {12: "A", 60: "B"}

    def test_one_panel_in_two_files_stays_one(self):
        halves = [read_on(tag, np.arange(200), 60, 6, seed) for seed, tag in enumerate("AB")]
        first, second = (file.genes[file.panel] for file in check_cohort(halves).files)
        assert first.tolist() == second.tolist()

    def test_tumours_with_no_call_stay_with_their_files_panel(self):
        panel = read_on("A", np.arange(20), 50, 3)
        quality = check_cohort([panel.of_calls(panel.sample >= 5), exomes(20, 30)])
        assert quality.tumors["assay"].value_counts().to_dict() == {"panel": 50, "exome": 20}

    @pytest.mark.parametrize("seed", range(3))
    def test_quiet_exomes_with_frequent_drivers_are_no_panel(self, seed):
        design = Design(patients=200, burden=2, hypermutators=0, suppressors=6, driven=0.3)
        assert panels_of(design.draw(seed).calls) == {}

    def test_a_declared_panel_is_believed(self):
        declared = replace(read_on("A", np.arange(8), 28, 2), panel=np.arange(len(GENES)) < 100)
        assert panels_of(declared) == {100: "A"}


class TestTumors:
    HEADER = (
        *("Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification", "Chromosome"),
        *("Start_Position", "Reference_Allele", "Tumor_Seq_Allele2", "t_ref_count", "t_alt_count"),
    )
    ROWS = (
        ("A", "S1", "Missense_Mutation", "1", 100, "C", "T", 90, 10),
        ("B", "S1", "Silent", "1", 200, "G", "A", 40, 10),
        ("C", "S1", "Frame_Shift_Del", "1", 300, "G", "-", 10, 10),
        ("D", "S1", "Nonsense_Mutation", "1", 400, "A", "C", 28, 12),
        ("E", "S1", "Intron", "1", 500, "G", "T", 6, 4),
    )

    @pytest.mark.parametrize("copies", [1, 2])
    def test_a_row_describes_its_calls_however_many_files_repeat_them(self, copies):
        calls = read_alterations([self.HEADER, *self.ROWS]).value
        row = check_cohort([calls] * copies).tumors.iloc[0]
        expected = {"calls": 5, "burden": 4, "silent_share": 0.25, "indel_share": 0.25}
        expected |= {"C>T": 0.5, "T>G": 0.25, "C>A": 0.25, "median_vaf": 0.3, "median_depth": 40}
        assert row[list(expected)].to_dict() == expected

    def test_hypermutators_are_judged_within_their_assay_and_lose_nothing(self):
        files = [exomes(30, 60), read_on("H", np.arange(len(GENES)), 1, 600, seed=1)]
        files += [read_on("A", np.arange(100), 90, 4), read_on("B", np.arange(100), 1, 40, seed=1)]
        quality = check_cohort([one_file(*files)])
        flags = quality.tumors.set_index("sample")["flags"]
        heavy = flags[flags.str.contains("hypermutator")].to_dict()
        assert heavy == {"BP0000": "hypermutator; panel", "HP0000": "hypermutator"}
        assert sum(len(file.counted()) for file in quality.files) == sum(map(len, files))
        assert [it.serious for it in quality.findings if "Hypermutators" in it.text] == [False]

    def test_a_tumour_rich_in_silent_calls_is_named(self):
        sites = Sites()
        every = sites.strangers(10, 200) | {"X": [site | 3 for site in sites(100)] + sites(100)}
        texts = [it.text for it in check_cohort([cohort(every)]).findings if "germline" in it.text]
        assert [text.split(": ")[1] for text in texts] == ["1 tumour (X)."]

    @pytest.mark.parametrize("assay", ["matrix", "copy-number"])
    def test_other_assays_are_left_alone(self, assay):
        kind = Kind.UNSPECIFIED if assay == "matrix" else Kind.DELETION
        calls = alterations(assay, GENES[:9], 30, *np.divmod(np.arange(270), 30), kind)
        quality = check_cohort([calls])
        (file,) = quality.files
        assert (file.samples is calls.samples, file.panel, file.flags.any()) == (True, None, False)
        assert (quality.warnings, set(quality.tumors["assay"])) == ((), {assay})
        assert "no variants" in quality.findings[0].text


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_files_and_rows_does_not_matter(seed):
    inputs = Design(patients=40, burden=20).draw(seed)
    files = [inputs.calls, *other_regions(inputs, [0, 1]), read_on("A", np.arange(30), 50, 3, seed)]
    random = np.random.default_rng(seed)
    shuffled = [rows_of(file, random.permutation(len(file))) for file in reversed(files)]
    one, other = check_cohort(files), check_cohort(shuffled)
    pd.testing.assert_frame_equal(one.tumors, other.tumors)
    assert one.findings == other.findings
    assert len(one.warnings) == 2


def test_memory_grows_in_step_with_a_cohort_full_of_hotspots():
    def peak(patients):
        calls = Design(patients=patients, burden=5, oncogenes=4, driven=0.5).draw(0).calls
        tracemalloc.start()
        check_cohort([calls])
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(8000) < 5 * peak(2000)


class TestRunner:
    def flagged(self):
        calls = Design(genes=3000, patients=60, burden=20, oncogenes=2, driven=0.5).draw(0).calls
        return Inputs(alterations=(replace(calls, flags=(calls.gene == 0).astype(np.uint8)),))

    def test_discounted_calls_count_only_on_request(self):
        usual, every = (rank(self.flagged(), "frequency", count_all=it) for it in (False, True))
        assert GENES[0] not in usual.genes
        assert GENES[0] in every.table()["gene"][:2].tolist()
        assert "count_all" in every.notes[0]

    def test_only_oncowalk_is_given_them(self):
        assert [name for name in METHOD_NAMES if method_named(name).reads_flags] == ["oncowalk"]
        assert GENES[0] in rank(self.flagged()).genes

    def test_a_ranking_has_the_warnings_and_the_constants(self):
        shared = Sites()(10)
        ranking = rank(Inputs(alterations=(cohort({"A": shared, "B": shared}),)), "frequency")
        assert "count as 1 patient: (A, B)." in ranking.notes[0]
        assert Thresholds.model_validate_json(ranking.facts["quality_thresholds"]) == THRESHOLDS


def test_the_manual_lists_every_column_and_constant():
    text = MANUAL.read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \| (.*) \|$", text, re.MULTILINE)
    meanings = re.findall(r'^    """(.*)\."""$', inspect.getsource(Thresholds), re.MULTILINE)
    defaults = THRESHOLDS.model_dump()
    assert [(name, json.loads(value), meaning) for name, value, meaning in rows] == list(
        zip(defaults, defaults.values(), meanings, strict=True)
    )
    assert [name for name in check_cohort([exomes(2, 2)]).tumors if f"`{name}`" not in text] == []


@pytest.mark.slow
class TestRealCohorts:
    def noisy(self, name):
        return resolved(read_alterations(require_data() / f"noisy/{name}.maf.gz"))

    def test_regions_need_no_sheet(self):
        calls = self.noisy("multiregion_CRC")
        assert [len({id[:4] for id in ids}) for ids in groups(calls)] == [1] * 6
        found = hits(tcga.reference(), calls)
        assert {"APC", "KRAS"} <= found
        assert len(found) <= 6

    @pytest.mark.parametrize("name", ["ACC", "LIHC"])
    def test_leakage_and_contamination_join_no_one(self, name):
        assert groups(self.noisy(name)) == []

    @pytest.mark.parametrize("name", ["LAML", "THCA"])
    def test_quiet_exomes_are_neither_panels_nor_each_others_relatives(self, name):
        require_data()
        calls = unnamed(tcga.cohort(name).calls)
        assert panels_of(calls) == {}
        assert all(len({id[:12] for id in ids}) == 1 for ids in groups(calls))

    @pytest.mark.parametrize("name", ["KIRC", "KIRP"])
    def test_repeats_and_other_regions_hardly_change_the_hits(self, name):
        table = pd.read_csv(require_data() / f"mutations/{name}.maf.gz", sep="\t", dtype=str)
        inputs = tcga.cohort(name)
        usual = hits(inputs, inputs.calls)
        repeated = resolved(read_alterations(pd.concat([table, table[::3]])))
        regions = one_file(inputs.calls, *other_regions(inputs, np.arange(0, 280, 10)))
        assert max(len(hits(inputs, calls) ^ usual) for calls in (repeated, regions)) <= 2
