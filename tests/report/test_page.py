"""The report as its reader meets it, in Chromium."""

import pytest

from tests.browser import chromium
from tests.report.study import MARKUP_COHORT, MARKUP_FILE, MARKUP_GENES, MARKUP_LABEL, Study

SECTIONS = ["overview", "ranking", "network", "oncoprint", "agreement", "go", "benchmark", "inputs"]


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

    def opened(path, width=1400):
        browser.page.set_viewport_size({"width": width, "height": 900})
        browser.page.goto(path.as_uri())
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


def test_every_section_is_drawn(open_report, toy_report):
    view = open_report(toy_report)
    assert sections(view) == SECTIONS
    assert view.locator(".figure svg").count() == view.locator(".figure").count() == 9
    assert "planted <i>process</i>" in view.locator("[data-figure=terms]").text_content()
    assert "Wei et al. 2020" in view.locator("[data-section=inputs]").inner_text()


def test_the_table_sorts_pages_and_filters(open_report, toy_report, module_workspace):
    table = module_workspace.rank("TOY", "oncowalk")
    view = open_report(toy_report)
    assert listed(view) == table["gene"].tolist()[:20]
    view.get_by_role("button", name="Next").click()
    assert listed(view) == table["gene"].tolist()[20:]
    view.get_by_role("button", name="Gene", exact=True).click()
    assert listed(view) == sorted(table["gene"])[:20]
    view.get_by_role("button", name="Patients altered").click()
    most = table.sort_values("altered_patients", ascending=False, kind="stable")
    assert listed(view) == most["gene"].tolist()[:20]
    view.get_by_label("In the benchmark").check()
    assert listed(view) == ["GENE1", "GENE2", "GENE3"]
    view.get_by_label("Not seeds").check()
    view.get_by_role("button", name="Patients altered").click()
    assert listed(view) == ["GENE3", "GENE1"]


def test_search_takes_a_symbol_a_name_or_a_list(open_report, toy_report):
    view = open_report(toy_report)
    search = view.get_by_label("Search genes")
    search.fill("gene2")
    assert listed(view)[0] == "GENE2"
    assert len(listed(view)) > 1
    assert view.locator(".card h3").first.inner_text() == "GENE2"
    search.fill("gene 4")
    assert listed(view) == ["GENE4"]
    search.fill("GENE5, gene1 NOSUCH")
    assert listed(view) == ["GENE1", "GENE5"]
    search.fill("NOSUCH")
    assert listed(view) == []
    assert "No gene" in view.get_by_role("status").inner_text()


def test_a_click_explains_a_gene(open_report, toy_report):
    view = open_report(toy_report)
    card = view.locator("[data-section=network] .card")
    seed, other = (view.locator(f".genes [aria-label={gene}]") for gene in ("GENE2", "GENE3"))
    assert seed.get_attribute("fill") != other.get_attribute("fill")
    other.click()
    assert card.locator("h3").inner_text() == "GENE3"
    for fact in ("In 13 of 24 patients (54%)", "p.G12D\u00a0(13)", "hotspot", "driver-irw"):
        assert fact in card.inner_text()
    card.get_by_role("button", name="GENE1", exact=True).click()
    assert card.locator("h3").inner_text() == "GENE1"
    assert "Seeds: GENE2" in card.inner_text()
    view.locator(".ranking tbody tr", has_text="GENE5").click()
    assert view.locator(".card h3").all_inner_texts() == ["GENE5", "GENE5"]


def test_a_figure_can_be_saved(open_report, toy_report):
    view = open_report(toy_report)
    for name, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with view.page.expect_download() as saving:
            view.locator("[data-section=oncoprint]").get_by_role("button", name=name).click()
        assert saving.value.path().read_bytes().startswith(start)


def test_a_phone_needs_no_sideways_scrolling(open_report, toy_report):
    page = open_report(toy_report, width=390).page
    assert page.evaluate("document.documentElement.scrollWidth") == 390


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
    assert "under frequency" in view.locator(".lede").inner_text()
    assert page.locator(".tabs a").all_inner_texts() == ["Comparison", "TOY", MARKUP_COHORT]
    dot = view.locator("[data-figure=landscape] .role-mark [aria-label*='</SCRIPT><B>X']")
    dot.hover()
    assert MARKUP_COHORT in page.locator("#vg-tooltip-element").inner_text()
    assert page.locator("#vg-tooltip-element :is(img, b)").count() == 0
    dot.click()

    view = shown(page, "#cohort2")
    assert view.locator("h1").inner_text() == f"Driver genes in {MARKUP_COHORT}"
    assert view.locator(".card h3").first.inner_text() == MARKUP_GENES[1]
    assert listed(view)[:4] == MARKUP_GENES
    assert set(MARKUP_GENES) < set(
        view.locator(".genes path").evaluate_all("all => all.map(it => it.ariaLabel)")
    )
    for text in (MARKUP_FILE, MARKUP_LABEL, "<b>matrix.tsv"):
        assert text in view.inner_text()
    assert page.locator("img").count() == 0
    assert page.evaluate("window.ran") is None
    page.go_back()
    assert sections(shown(page, "#comparison")) == ["shared", "benchmark"]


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
    assert sections(view) == ["overview", "ranking", "oncoprint", "inputs"]
    assert listed(view) == ["LONELY"]
    assert "20 of 24 (83%)" in view.locator("[data-section=oncoprint]").inner_text()
