"""The report as its reader meets it, in Chromium."""

import csv
import io
from urllib.parse import quote_plus

import pandas as pd
import pytest

from tests.browser import chromium
from tests.report.study import (
    DRIVERS,
    MARKUP_COHORT,
    MARKUP_DOMAIN,
    MARKUP_FILE,
    MARKUP_GENES,
    MARKUP_LABEL,
    MARKUP_VALUE,
    MISREAD_GENES,
    Study,
)

SECTIONS = "overview ranking oncoprint pairs network agreement go benchmark quality inputs".split()  # noqa: SIM905
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll('.figure text')].map(
    it => parseFloat(getComputedStyle(it).fontSize) * it.ownerSVGElement.getScreenCTM().a))"""
CUT_OFF = """() => [...document.querySelectorAll('table, .figure svg')].filter(
    it => it.getBoundingClientRect().right > it.closest('.panel').getBoundingClientRect().right
).length"""


@pytest.fixture(scope="module")
def study(module_workspace, tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("study"))
    study.rank_everything(module_workspace)
    return study


@pytest.fixture(scope="module")
def toy_report(module_workspace, study):
    return module_workspace.report("TOY", study.folder / "a.html", benchmark=study.benchmark, top=6)


@pytest.fixture(scope="module")
def browser():
    with chromium() as visit:
        yield visit


@pytest.fixture
def open_report(browser):
    """Opens a file; whatever the test then does, nothing may fail or be requested."""

    def opened(path, address="", width=1400):
        browser.page.goto("about:blank")
        browser.page.set_viewport_size({"width": width, "height": 900})
        browser.page.goto(path.as_uri() + address)
        return shown(browser.page)

    browser.errors.clear()
    yield opened
    assert browser.errors == []
    assert browser.requests == []


def shown(page, view=""):
    view = page.locator(f"{view}.view[data-ready]:not([hidden])")
    view.wait_for()
    return view


def sections(view):
    return view.locator("section").evaluate_all("all => all.map(it => it.dataset.section)")


def listed(view):
    return view.locator(".ranking tbody .gene").all_inner_texts()


def explained(view):
    return view.locator(".card h3").all_inner_texts()[:1]


def labelled(view, figure):
    labels = shown(view.page).locator(f"[data-figure={figure}] [role=button]")
    return labels.all_text_contents()


def saved(view, button):
    with view.page.expect_download() as saving:
        button.click()
    return saving.value.suggested_filename, saving.value.path().read_bytes()


def test_a_reader_takes_the_drivers_to_a_paper(open_report, toy_report, module_workspace):
    table = module_workspace.rank("TOY", "oncowalk")
    drivers = table[table["call"] == "driver"]
    genes = drivers["gene"].tolist()
    assert set(DRIVERS) <= set(genes)
    view = open_report(toy_report)
    assert sections(view) == SECTIONS
    assert view.locator(".figure svg").count() == view.locator(".figure").count() == 11
    named = f"{', '.join(genes[:-1])} and {genes[-1]}"
    opening = f"In 24 patients, {len(genes)} genes are called drivers: {named}."
    assert view.locator(".lede").first.inner_text() == opening
    assert "planted <i>process</i>" in view.locator("[data-figure=terms]").text_content()
    assert MARKUP_VALUE in view.locator("[data-figure=oncoprint]").text_content()
    assert "Wei et al. 2020" in view.locator("[data-section=inputs]").inner_text()

    assert len(labelled(view, "oncoprint")) > len(genes)
    view.get_by_label("Genes to show").select_option("Drivers")
    assert listed(view) == genes
    for figure in ("oncoprint", "evidence"):
        assert sorted(labelled(view, figure)) == sorted(genes)
    assert set(DRIVERS) <= set(labelled(view, "network")) <= set(genes)
    name, content = saved(view, view.locator(".ranking").get_by_role("button", name="Save CSV"))
    rows = pd.read_csv(io.BytesIO(content), encoding="utf-8-sig")
    assert (name, rows["gene"].tolist()) == ("TOY-oncowalk.csv", genes)
    assert rows["probability"].tolist() == pytest.approx(drivers["probability"].tolist(), abs=1e-3)
    parts = rows.filter(regex="_part$|^baseline$").sum(axis=1)
    assert parts.tolist() == pytest.approx(drivers["score"].tolist(), abs=0.051)

    oncoprint = view.locator("[data-section=oncoprint]")
    name, content = saved(view, oncoprint.get_by_role("button", name="SVG"))
    assert name == "TOY-Alterations-in-each-patient.svg"
    assert b">Alterations in each patient: TOY<" in content
    assert b">Drivers only<" in content
    pairs = view.locator("[data-section=pairs]")
    assert saved(view, pairs.get_by_role("button", name="PNG"))[1].startswith(b"\x89PNG")
    name_box = view.locator(".contents > b").bounding_box()
    assert view.page.evaluate("scrollY") > 1000 > 40 > name_box["y"] >= 0
    pairs.locator("summary").click()
    assert pairs.locator("tbody tr").count() == 10


def test_the_table_sorts_pages_and_filters_and_the_address_remembers(
    open_report, toy_report, module_workspace
):
    table = module_workspace.rank("TOY", "oncowalk")
    view = open_report(toy_report)
    page, ranking = view.page, view.locator(".ranking")
    assert listed(view) == table["gene"].tolist()[:20]
    ranking.get_by_role("button", name="Next").click()
    assert listed(view) == table["gene"].tolist()[20:]
    ranking.get_by_role("button", name="Gene", exact=True).click()
    assert listed(view) == sorted(table["gene"])[:20]
    ranking.get_by_role("button", name="Patients altered").click()
    most = table.sort_values("altered_patients", ascending=False, kind="stable")
    assert listed(view) == most["gene"].tolist()[:20]
    view.get_by_label("In the benchmark").check()
    assert listed(view) == ["GENE1", "GENE2", "GENE3"]
    view.get_by_label("Not seeds").check()
    ranking.get_by_role("button", name="Patients altered").click()
    view.get_by_label("Search genes").press_sequentially("gene")
    ranking.get_by_role("button", name="GENE3").click()
    assert page.url.endswith("#cohort=TOY&gene=GENE3&search=gene&only=new+benchmark&sort=patients")

    page.reload()
    view = shown(page)
    assert (listed(view), explained(view)) == (["GENE3", "GENE1"], ["GENE3"])
    assert view.get_by_label("Not seeds").is_checked()
    for _ in ("the gene", "the search", "the sort"):
        page.go_back()
    view.locator("[aria-sort=descending]").wait_for()
    assert listed(view) == ["GENE1", "GENE3"]
    assert view.get_by_label("Search genes").input_value() == ""

    page.goto(toy_report.as_uri() + "#cohort1-network")
    page.wait_for_function("() => document.querySelector('.ranking tbody').rows.length === 20")
    assert 0 <= shown(page).locator("[data-section=network]").bounding_box()["y"] < 100
    page.goto(toy_report.as_uri() + "#cohort=OTHER&gene=GENE3")
    page.get_by_text("This report has no cohort OTHER.").wait_for()


def test_search_takes_a_symbol_a_name_or_a_list(open_report, toy_report):
    view = open_report(toy_report)
    search, remarks = view.get_by_label("Search genes"), view.locator(".remarks p")
    search.fill("gene2")
    assert listed(view)[0] == "GENE2"
    assert len(listed(view)) > 1
    assert explained(view) == ["GENE2"]
    search.fill("gene 4")
    assert (listed(view), remarks.count()) == (["GENE4"], 0)
    search.fill("“GENE3”|GENE2/GENE4.")
    assert (sorted(listed(view)), remarks.count()) == (["GENE2", "GENE3", "GENE4"], 0)
    search.fill('GENE5, old1; "GENE39" <img> OLD38')
    assert listed(view) == ["GENE1", "GENE5"]
    assert remarks.all_inner_texts() == [
        "Renamed: old1 → GENE1",
        "Not assayed: GENE39, OLD38 → GENE38",  # So small a genome is taken for a panel.
        "Unknown: <img>",
    ]
    view.get_by_label("In the benchmark").check()
    assert remarks.last.inner_text() == "Hidden by the filters: GENE5"
    for failing in ("NOSUCH", "GENE39"):
        search.fill(failing)
        assert (listed(view), explained(view)) == ([], [])
        assert view.locator("[data-figure=lollipop]").is_hidden()


def test_a_click_or_a_key_explains_a_gene(open_report, toy_report):
    view = open_report(toy_report)
    card = view.locator("[data-section=network] .card")
    view.locator(".genes [aria-label=GENE3]").click()
    for fact in ("In 13 of 24 patients (54%)", "p.G12D\u00a0(13)", "missense dN/dS", "driver-irw"):
        assert fact in card.inner_text()
    assert "driver Probability > 0.99" in card.inner_text()
    parts = card.locator(".part", has_text="Parts of the score")
    *added, score = (
        float(it.replace("−", "-")) for it in parts.locator(".number").all_inner_texts()
    )
    assert "baseline" in parts.inner_text()
    assert sum(added) == pytest.approx(score)
    lollipop = shown(view.page).locator("[data-figure=lollipop]")
    assert "G12D" in lollipop.text_content()
    assert MARKUP_DOMAIN in lollipop.text_content()
    card.get_by_role("button", name="GENE1", exact=True).click()
    assert "Seeds: GENE2" in card.inner_text()

    figures = {"excess": 2, "evidence": 3, "oncoprint": 4, "analysis": 5, "ranks": 1}
    for figure, number in figures.items():
        view.locator(f"[data-figure={figure}] [data-gene=GENE{number}]").first.click()
        assert view.locator(".card h3").all_inner_texts() == [f"GENE{number}"] * 2
    view.locator("[data-section=oncoprint]").get_by_role("button", name="PNG").focus()
    for key in ("Tab", "ArrowDown", "ArrowDown", "Enter"):
        view.page.keyboard.press(key)
    assert explained(view) == ["GENE2"]


def test_it_can_be_read_on_a_phone_and_on_paper(open_report, toy_report):
    page = open_report(toy_report, width=390).page
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate(SMALLEST_TEXT) >= 11
    assert page.evaluate(CUT_OFF) > 0  # On a screen, these scroll.
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 900})  # A4, less its margins
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    cut_off, smallest = page.evaluate(CUT_OFF), page.evaluate(SMALLEST_TEXT)
    page.emulate_media(media="null")
    assert cut_off == 0
    assert smallest >= 9


def test_the_policy_forbids_requests_and_other_scripts(open_report, toy_report, browser):
    page = open_report(toy_report).page
    # With no policy, a data address is fetched, and the script runs.
    assert page.evaluate("fetch('data:,').then(() => 'fetched', () => 'refused')") == "refused"
    script = "Object.assign(document.createElement('script'), {text: 'window.ran = 1'})"
    page.evaluate(f"void document.body.append({script})")
    assert page.evaluate("window.ran") is None
    browser.errors.clear()


def test_markup_stays_text_and_cohorts_are_compared(open_report, module_workspace, study):
    benchmark = study.rank_markup(module_workspace)
    path = module_workspace.report(
        ["TOY", MARKUP_COHORT], study.folder / "b.html", benchmark=benchmark
    )
    view = open_report(path)
    page = view.page
    assert sections(view) == ["shared", "benchmark"]
    assert "the top 50 genes stand in for them" in view.locator(".lede").last.inner_text()
    assert page.locator(".tabs a").all_inner_texts() == ["Comparison", "TOY", MARKUP_COHORT]
    dot = view.locator("[data-figure=landscape] .role-mark [aria-label*='</SCRIPT><B>X']")
    dot.hover()
    assert MARKUP_COHORT in page.locator("#vg-tooltip-element").inner_text()
    assert page.locator("#vg-tooltip-element :is(img, b)").count() == 0
    dot.click()

    view = shown(page, "#cohort2")
    assert view.locator("h1").inner_text() == f"Driver genes in {MARKUP_COHORT}"
    assert f"#cohort={quote_plus(MARKUP_COHORT)}&gene=" in page.url
    assert view.locator(".card h3").first.inner_text() == MARKUP_GENES[1]
    assert listed(view)[:4] == MARKUP_GENES
    assert set(MARKUP_GENES) < set(
        view.locator(".genes path").evaluate_all("all => all.map(it => it.ariaLabel)")
    )
    for text in (MARKUP_FILE, MARKUP_LABEL, "<b>matrix.tsv"):
        assert text in view.inner_text()
    _, content = saved(view, view.get_by_role("button", name="Save CSV"))
    genes = [row["gene"] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))]
    assert genes[:6] == [*MARKUP_GENES, *(f"'{gene}" for gene in MISREAD_GENES)]
    view.get_by_role("button", name="Copy").click()
    view.get_by_label("Search genes").press("ControlOrMeta+v")
    assert "\t'MARCH1\t" in view.get_by_label("Search genes").input_value()
    page.go_back()
    assert page.locator("img").count() == 0
    assert page.evaluate("window.ran") is None
    page.go_back()
    assert sections(shown(page, "#comparison")) == ["shared", "benchmark"]


def test_cohorts_share_drivers_and_not_top_genes(open_report, module_workspace, study):
    calls = pd.read_csv(study.mutations, sep="\t")
    calls["Tumor_Sample_Barcode"] = calls["Tumor_Sample_Barcode"].str.replace("ZZ", "YY")
    calls = calls.replace(
        {"Hugo_Symbol": {"GENE1": "GENE31", "GENE4": "GENE34", "GENE5": "GENE35"}}
    )
    module_workspace.load_mutations(calls, "TWIN")
    tables = module_workspace.rank(["TOY", "TWIN"])
    both = tables.query("call == 'driver'")["gene"].value_counts().loc[lambda it: it == 2].index
    view = open_report(module_workspace.report(["TOY", "TWIN"], study.folder / "e.html"))
    opening, _, shared = view.locator(".lede").first.inner_text().rstrip(".").partition(": ")
    assert opening == f"{len(both)} genes are drivers in more than one cohort"
    assert {"GENE2", "GENE3"} <= set(shared.split(", ")) == set(both)
    view.get_by_role("button", name="GENE34").click()
    assert explained(shown(view.page, "#cohort2")) == ["GENE34"]

    module_workspace.analyze("pairs", "TWIN", options={"genes": "GENE2,GENE3"})
    module_workspace.load_mutations(calls[1:], "TWIN", name="table")
    rows = [(f"G{n}", f"S{n % 24}", "Missense_Mutation", f"p.C{n + 1}W") for n in range(600)]
    rows += [("GENE2", f"S{n}", "Nonsense_Mutation", f"p.C{n + 50}*") for n in range(20)]
    other = pd.DataFrame(rows, columns=calls.columns)
    module_workspace.load_atlas([study.write("OTHER.maf", other), study.write("SAME.maf", calls)])
    view = open_report(module_workspace.report("TWIN", study.folder / "e.html"), "#gene=old2")
    assert "Stale." in view.locator("[data-section=pairs] .warning").inner_text()
    assert (
        "Selected in 1 of the atlas’s 1 other cohort: OTHER."
        in view.locator(".card").first.inner_text()
    )
    module_workspace.remove("atlas")
    module_workspace.rank("TOY")  # The atlas made it stale.


def test_sections_without_data_are_left_out(open_report, module_workspace, study):
    module_workspace.load_seeds(study.seeds, "BARE")
    module_workspace.rank("BARE", "rwr")
    view = open_report(module_workspace.report("BARE", study.folder / "c.html"))
    assert sections(view) == ["overview", "ranking", "network", "inputs"]
    assert view.locator(".ranking th").all_inner_texts() == ["Rank", "Gene", "Score", "Status"]
    assert view.locator(".warning").count() == 0

    module_workspace.remove("seeds", cohort="BARE")
    view = open_report(module_workspace.report("BARE", study.folder / "c.html"))
    assert "Stale: rwr" in view.locator(".warning").inner_text()
    assert len(listed(view)) == 20


def test_a_cohort_of_one_gene_apart_from_the_network(open_report, module_workspace, study):
    module_workspace.load_mutations(study.matrix("one.tsv", ["LONELY"]), "ONE")
    module_workspace.rank("ONE", "frequency")
    view = open_report(module_workspace.report("ONE", study.folder / "d.html"))
    assert sections(view) == ["overview", "ranking", "oncoprint", "quality", "inputs"]
    assert listed(view) == ["LONELY"]
    view.get_by_label("Search genes").fill("lonely GENE1")
    assert view.locator(".remarks").inner_text() == "Not altered: GENE1"
    assert "20 of 24 (83%)" in view.locator("[data-section=oncoprint]").inner_text()
