"""What a report holds, what it must not hold, and what it refuses."""

import base64
import gzip
import json
import re
from dataclasses import replace

import pandas as pd
import pytest

from oncowalk.errors import InputError, MissingDataError
from oncowalk.report import html, vega
from oncowalk.report.assets import ASSETS
from oncowalk.workspace.report.gather import gathered
from oncowalk.workspace.requests import FiguresRequest
from tests.report.study import DRIVERS, SEEDS, Study
from tests.servers import cypher


@pytest.fixture(scope="module")
def study(module_workspace, tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("private-folder"))
    study.rank_everything(module_workspace)
    return study


@pytest.fixture
def report(module_workspace, study, tmp_path):
    return lambda cohort="TOY", name="report.html", **options: module_workspace.report(
        cohort, tmp_path / name, **options
    )


def payloads(path):
    packed = re.findall(r'octet-stream"[^>]*>([^<]*)<', path.read_text("utf-8"))
    return [json.loads(gzip.decompress(base64.b64decode(text))) for text in packed]


def figure(path, name, table="rows"):
    return pd.DataFrame(payloads(path)[0]["figures"][name][table])


def test_the_command_writes_the_stored_ranking(cli, study, address):
    done = cli("report", "toy", "--method", "DRIVER_IRW")
    assert done.stdout == ""
    assert "Wrote report.html" in done.stderr
    genes = pd.DataFrame(payloads(cli.folder / "report.html")[0]["genes"])
    stored = cypher(
        address,
        "MATCH (g:Gene) WHERE g.toy_driver_irw_rank > 0 RETURN g.symbol AS gene, "
        "g.toy_driver_irw_rank AS rank, g.toy_driver_irw_score AS score ORDER BY rank, gene",
    )
    pd.testing.assert_frame_equal(genes[["gene", "rank", "score"]], pd.DataFrame(stored), rtol=1e-3)
    assert set(genes.loc[genes["seed"], "gene"]) == set(SEEDS) & set(genes["gene"])


def test_nothing_private_is_in_the_file(report, study, address, module_workspace):
    for column in ("tag", "<b>site"):
        module_workspace.analyze("compare", "TOY", options={"by": column, "genes": "GENE1"})
    path = report(benchmark=study.benchmark)
    assert [it["name"] for it in payloads(path)[0]["analyses"]] == ["pairs", "compare by b_site"]
    text = path.read_text("utf-8") + json.dumps(payloads(path))
    assert "calls.maf" in text
    assert "p.G12D" in text
    assert "24 tumours of 24 patients" in text
    assert "HPV+" in text
    for private in (
        "TCGA-ZZ",
        "2019-03-04",
        "UNIQUE",
        "private-folder",
        address.password,
        address.uri.split("//")[1],
    ):
        assert private not in text
    assert path.stat().st_size < 600_000


def test_findings_and_notes_that_name_samples_lose_the_names(report, module_workspace):
    rows = [(f"G{n}", f"CASE{n % 12}", "Missense_Mutation", f"p.A{n + 1}V") for n in range(480)]
    rows += [(gene, "REGION", *rest) for gene, sample, *rest in rows if sample == "CASE3"]
    columns = ["Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification", "HGVSp_Short"]
    module_workspace.load_mutations(pd.DataFrame(rows, columns=columns), "KIN", name="case3_calls")
    module_workspace.rank("KIN", "frequency")
    assert "REGION" in str(module_workspace.analyze("pairs", "KIN"))
    path = report("KIN")
    text = path.read_text("utf-8")
    assert "2 samples share so many variants that they count as 1 patient." in text
    assert "Tested 0 genes" in text
    assert "mutations [id]_calls" in text
    assert not re.search("REGION|CASE3|case3_", text + json.dumps(payloads(path)))


def test_a_notebook_has_the_figures(module_workspace, study, tmp_path, capfd):
    figures = module_workspace.figures("toy", top=6)
    assert {"excess", "evidence", "oncoprint", "network", "pairs", "lollipop GENE3"} < set(figures)
    drawn = figures._repr_svg_()
    for title in ("Altered more often than expected", "Mutual exclusivity and co-occurrence"):
        assert f">{title}: TOY<" in drawn
    assert "ERROR" not in "".join(capfd.readouterr())  # Vega draws on after one.
    figures["lollipop GENE3"].save(tmp_path / "gene.svg")
    saved = (tmp_path / "gene.svg").read_text("utf-8")
    assert ">Variants along GENE3: TOY<" in saved
    assert saved.count(">G12D<") == 1
    assert figures.get("lollipop NOSUCH") is None
    with pytest.raises(MissingDataError, match="'lollipop GENE' for GENE1, "):
        figures["lollipop"]


def test_a_host_serves_the_assets_and_adds_its_links(module_workspace, study):
    content = gathered(module_workspace._database(), FiguresRequest.of("TOY"))
    host = html.Host("/assets/", "<b>", "/gene/{}", "/cohort/{}")
    page = html.render_report(content, host)
    assert set(re.findall(r'"/assets/([^"]*)"', page)) == set(ASSETS) - {"components.js"}
    assert "&lt;b&gt;" in page
    assert 'data-gene-page="/gene/{}"' in page
    two = replace(content, cohorts=[*content.cohorts, replace(content.cohorts[0], name="A/B")])
    page = html.render_report(two, host)
    assert 'href="/cohort/A%2FB"' in page
    assert page.count('class="view"') == 1


def test_the_network_is_the_graphs(report, address):
    path = report(method="driver-irw", top=25)
    top = figure(path, "network", "nodes")["gene"].tolist()
    stored = cypher(
        address,
        "MATCH (a:Gene)-[:INTERACTS]-(b:Gene) "
        "WHERE a.symbol IN $top AND b.symbol IN $top AND a.symbol < b.symbol "
        "RETURN DISTINCT a.symbol AS source, b.symbol AS target, "
        "EXISTS { (a)-[:COEXPRESSED {differential: true}]-(b) } AS seen ORDER BY source, target",
        top=top,
    )
    assert len(top) == 25
    assert {edge["seen"] for edge in stored} == {True, False}
    assert figure(path, "network", "edges").to_dict("records") == stored


def test_the_benchmark_is_read_with_and_without_seeds(report, study):
    path = report(benchmark=study.benchmark, method="frequency")
    # The ranking begins GENE1, GENE2 (a seed), GENE3; the list's fourth gene is never altered.
    for name, recall in (("all", [0.25, 0.5, 0.75, 0.75]), ("new", [1 / 3, 2 / 3, 2 / 3, 2 / 3])):
        curve = figure(path, f"curves {name}").query("method == 'frequency'")
        assert curve["recall"].head(4).tolist() == pytest.approx(recall, abs=1e-3)


def test_the_planted_process_is_found(report):
    (term,) = figure(report(top=5), "terms").to_dict("records")
    assert (term["id"], term["hits"], term["size"]) == ("GO:9000099", 5, 5)
    assert set(term["genes"].split(", ")) == set(DRIVERS)


def test_a_subtype_counts_only_its_patients(report, module_workspace):
    module_workspace.rank("TOY", "frequency", subtype="HPV+")
    cohort = payloads(report(subtype="hpv+"))[0]
    assert (cohort["name"], cohort["patients"]) == ("TOY (HPV+)", 12)
    assert (cohort["genes"]["gene"][0], cohort["genes"]["altered_patients"][0]) == ("GENE1", 10)
    assert [ranking["label"] for ranking in cohort["rankings"]] == ["frequency"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"cohort": "NOSUCH"}, MissingDataError, "no cohort 'NOSUCH'"),
        ({"cohort": []}, InputError, "Name a cohort"),
        ({"method": "ukin"}, MissingDataError, "choose from oncowalk, driver-irw, frequency"),
        ({"subtype": "HPV-"}, MissingDataError, "no stored ranking yet"),
        ({"top": 0}, InputError, "--top takes 1 to 200"),
        ({"top": 201}, InputError, "--top takes 1 to 200"),
        ({"cancer_type": "BRCA"}, InputError, "add --benchmark"),
        ({"benchmark": "absent.txt"}, InputError, "absent.txt"),
        ({"name": "calls.maf"}, InputError, "should end in .html"),
        ({"name": "absent/report.html"}, InputError, "no folder"),
    ],
)
def test_a_bad_request_writes_nothing(report, tmp_path, options, error, message):
    with pytest.raises(error, match=message):
        report(**options)
    assert list(tmp_path.iterdir()) == []


def test_a_failed_write_leaves_the_old_report(report, tmp_path, monkeypatch):
    before = report().read_bytes()

    def fill_the_disk(path, text, **options):
        path.write_bytes(text[:100].encode())
        raise OSError("full")

    monkeypatch.setattr(html.Path, "write_text", fill_the_disk)
    with pytest.raises(OSError, match="full"):
        report(top=3)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_vega_is_kept_and_a_damaged_copy_is_replaced(tmp_path, monkeypatch):
    built = iter(["first", "second", "third"])
    monkeypatch.setattr("vl_convert.javascript_bundle", lambda snippet: next(built))
    monkeypatch.setenv("ONCOWALK_CACHE", str(tmp_path / "oncowalk"))
    assert [vega.vega_script(), vega.vega_script()] == ["first", "first"]
    (kept,) = (tmp_path / "oncowalk").iterdir()
    kept.write_bytes(kept.read_bytes()[:-6])
    assert [vega.vega_script(), vega.vega_script()] == ["second", "second"]
    monkeypatch.setenv("ONCOWALK_CACHE", str(kept / "not a folder"))
    assert vega.vega_script() == "third"
