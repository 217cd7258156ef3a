import io
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from os import environ
from urllib.parse import quote

import openpyxl
import pandas as pd
import pytest
import requests

from oncowalk import Workspace
from oncowalk.errors import ServerError
from oncowalk.queries.adhoc.library import saved_questions
from oncowalk.queries.adhoc.parameters import defaults_of, with_literals
from oncowalk.web.access import Access
from oncowalk.web.problems import explained
from oncowalk.workspace.live.cohorts import cohort_view
from oncowalk.workspace.live.state import Kept
from oncowalk.workspace.live.warming import warm
from oncowalk.workspace.report.gather import Gatherer
from tests.browser import chromium
from tests.servers import cypher, variables_for
from tests.toy import PATIENTS
from tests.web.service import (
    CARRIERS,
    ODD,
    ODD_PATH,
    Client,
    all_text,
    load_study,
    serving,
)

PAGES = [
    *("/cohorts", "/cohorts/TOY", "/cohorts/RAW", ODD_PATH, "/cohorts/TOY (HPV+)"),
    *("/cohorts/TOY/quality", "/genes/GENE0", "/search?q=gene", "/queries"),
    f"/compare?cohort=TOY&cohort={quote(ODD)}",
]
PRIVATE = ["/cohorts/TOY/patients", f"/cohorts/TOY/patients/{PATIENTS[0]}"]


@pytest.fixture(scope="module")
def study(module_workspace, tmp_path_factory):
    return load_study(module_workspace, tmp_path_factory.mktemp("served"))


@pytest.fixture(scope="module")
def site(study, address):
    with serving(address, public_url="https://lab.example") as client:
        yield client


def test_the_api_agrees_with_the_workspace(site, module_workspace):
    cohorts = {it["cohort"]: it for it in site.rows("/api/cohorts", "cohorts")}
    assert set(cohorts) == {"TOY", "TOY (HPV+)", ODD, "RAW"}
    assert (cohorts["TOY"]["best_genes"][0], cohorts["RAW"]["method"]) == ("GENE0", None)

    explained = module_workspace.explain("GENE0", "TOY")
    gene = site.json("/api/genes/old0")
    assert gene["about"]["driver_in"] == [ODD, "TOY"]
    rows = {it["cohort"]: it for it in gene["tables"]["cohorts"]["rows"]}
    assert rows["TOY"]["probability"] == explained.working["probability"]
    assert rows["RAW"]["altered_patients"] == explained.altered
    evidence = gene["tables"]["evidence"]["rows"][0]
    parts = sum(it or 0 for name, it in evidence.items() if name.endswith("_part"))
    assert evidence["baseline"] < 0 < evidence["score"]
    assert evidence["baseline"] + parts == pytest.approx(evidence["score"])
    hotspot = site.rows("/api/genes/GENE0", "changes", cohort="raw")[0]
    assert (hotspot["change"], hotspot["patients"]) == ("p.G12D", len(CARRIERS))

    saved = module_workspace.query("top-genes", {"cohort": ODD, "top": 7})["gene"].tolist()
    served = site.rows("/api/queries/top-genes", "rows", cohort=ODD, top=7)
    assert [it["gene"] for it in served] == saved
    paged, following = [], f"/api{ODD_PATH}?table=genes&page_size=7"
    while following:
        table = site.json(following)["tables"]["genes"]
        paged, following = paged + [it["gene"] for it in table["rows"]], table["next"]
    assert (paged[:7], len(set(paged))) == (saved, table["total"])


def test_every_page_has_a_twin_and_a_download(site, address):
    described = site.json("/openapi.json")["paths"]
    assert {"/api/cohorts/{name}", "/api/genes/{symbol}", "/api/query"} <= set(described)
    for path in PAGES + PRIVATE:
        page = site.get(path)
        assert page.status_code == 200, path
        assert "<img" not in page.text
        assert address.password not in all_text(page.text)
        assert "script-src 'self';" in page.headers["Content-Security-Policy"]
        twin = re.search(r'class="twin" href="([^"]+)"', page.text)[1].replace("&amp;", "&")
        first = next(iter(site.json(twin)["tables"].values()))
        assert site.get(twin, params={"format": "tsv"}).text.count("\n") == first["total"] + 1

    assert "not seeds" not in site.get(PAGES[-1]).text

    formula = "/api/query?cypher=RETURN '=SUM(1)' AS gene&format="
    assert site.get(f"{formula}csv").text == "gene\n'=SUM(1)\n"
    cell = openpyxl.load_workbook(io.BytesIO(site.get(f"{formula}xlsx").content)).active["A2"]
    assert (cell.value, cell.data_type) == ("=SUM(1)", "s")


def test_a_search_accounts_for_every_name(site):
    found = site.json("/api/search", q="gene3, OLD0; foo HGNC:5")
    assert [it["gene"] for it in found["tables"]["genes"]["rows"]] == ["GENE3", "GENE0", "GENE5"]
    assert found["notes"] == ["No gene is called foo."]
    twins = site.rows("/api/search", "genes", q="TWIN")
    assert [it["gene"] for it in twins] == ["GENE1", "GENE2", "TWIN"]
    assert site.get("/search?q=old0,").url.endswith("/genes/old0")
    assert site.rows("/api/search", "cohorts", q="hpv") == [{"cohort": "TOY (HPV+)"}]


def test_errors_name_their_cause(site):
    for path, status, cause in [
        ("/cohorts/nope", 404, "choose from A/b"),
        ("/genes/nope", 404, "mentions the gene 'nope'"),
        ("/cohorts/TOY?method=rwr", 404, "no stored ranking 'rwr'"),
        ("/cohorts/TOY?table=x", 404, "choose from genes"),
        ("/cohorts?page=0", 400, "page: "),
        ("/compare?cohort=TOY&cohort=RAW", 404, "RAW has no stored ranking"),
        ("/queries/top-genes", 400, "needs cohort"),
        ("/queries/top-genes?cohort=TOY&top=x", 400, "whole number"),
        ("/queries/RETURN 1", 404, "no saved query"),
        ("/query?cypher=RETRUN 1", 400, "line 1, column 1"),
    ]:
        answer = site.get(f"/api{path}")
        assert (answer.status_code, cause in answer.json()["error"]) == (status, True), answer.text


def test_no_data_without_the_token(site):
    wrong = site.token[::-1]
    with Client(site.link) as guest:
        guest.headers.clear()
        for path in ("/", "/genes/GENE0", "/api/cohorts", "/openapi.json", f"/?token={wrong}é"):
            for headers in ({}, {"Authorization": f"Bearer {wrong}"}):
                answer = guest.get(path, headers=headers)
                assert (answer.status_code, "TOY" in answer.text) == (401, False)
        answer = guest.get(f"//compare?token={site.token}&cohort=TOY", allow_redirects=False)
        assert answer.headers["Location"] == "/compare?cohort=TOY"
        cookie, *attributes = answer.headers["Set-Cookie"].split("; ")
        assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(attributes)
        assert site.token not in cookie
        assert guest.get("/api/cohorts", headers={"Cookie": cookie}).status_code == 200
        assert guest.get("/api/cohorts", headers={"Cookie": cookie + "0"}).status_code == 401


def test_other_hosts_and_origins_are_refused(site):
    for headers, status in [
        ({"Host": "rebound.example"}, 400),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Origin": site.root}, 200),
        ({"Host": "lab.example", "Origin": "https://lab.example"}, 200),
    ]:
        assert site.get("/api/cohorts", headers=headers).status_code == status, headers
    assert site.cypher("RETURN $x", x="x" * 70_000).status_code == 413
    shared = Access(site.token, "0.0.0.0")
    assert [shared.knows(it) for it in ("192.0.2.7", "rebound.example")] == [True, False]


def test_the_console_only_reads_the_graph(site, address):
    nested = "MATCH (g:Gene) RETURN [x IN keys(g) | COLLECT {{ {} RETURN 1 }}]".format
    for text, cause in [
        ("CREATE (:Note)", "change"),
        ("MATCH (g:Gene) CALL (g) { DETACH DELETE g }", "change"),
        ("SHOW USERS", "manage"),
        ("SHOW SETTINGS", "ShowSettings"),
        ("SHOW TRANSACTIONS", "ShowTransactions"),
        ("TERMINATE TRANSACTION 'neo4j-transaction-0'", "TerminateTransactions"),
        ("LOAD CSV FROM 'file:///none.csv' AS row RETURN row", "LoadCSV"),
        (nested("load /**/ csv FROM 'file:///none.csv' AS row"), "LOAD CSV"),
        ("CALL `dbms`.listConfig()", "manage"),
        ("CALL db.info()", "cannot call db.info"),
        (nested("call db.info() YIELD id"), "procedure"),
        ("MATCH (p:Packed) RETURN p", "Packed"),
        ("MATCH (n) UNWIND n.bytes AS b RETURN b", "Packed"),
        ("MATCH (n) RETURN n['by' + 'tes'][0]", "Packed"),
        ("MATCH (n:$($label)) RETURN [k IN keys(n) | n[k]]", "Packed"),
        ("MATCH (cache) UNWIND cache['by' + 'tes'] AS b RETURN b", "Packed"),
        (nested("MATCH (n) WHERE n['by' + x] IS NULL"), "Packed"),
        (nested("MATCH (g)--(), (n) WHERE n['by' + x] IS NULL"), "Packed"),
        (nested("MATCH (m)-[*0..1]-(n) WHERE n['by' + x] IS NULL"), "Packed"),
        ("RETURN reduce(s = 0, x IN range(1, 900000) | s + x)", "could not stop"),
        ("RETURN reduce(s = 0, x IN range(1, 999 * 999) | s + x)", "could not stop"),
        ("RETURN reduce(s = 'a', x IN range(1, 9) | s + s)", "doubles"),
        ("MATCH (g:Gene) WHERE g.symbol =~ '(.*a){20}' RETURN g", "repeated group"),
        ("MATCH (g:Gene) WHERE g.symbol =~ $pattern RETURN g", "repeated group"),
        ("MATCH (g:Gene) WHERE g.symbol =~ '(.*a)' + g.name RETURN g", "one string"),
        ("WITH [rand()] AS l RETURN any(a IN l WHERE any(b IN l WHERE a > b))", "could not stop"),
    ]:
        answer = site.cypher(text, label="Packed", **{"pattern": "(a+)+b"} if "$p" in text else {})
        assert (answer.status_code, cause in answer.text) == (403, True), (text, answer.text)
    assert site.cypher("USE system CALL dbms.components()").status_code in (400, 403)
    assert not cypher(address, "MATCH (n:Note) RETURN n")
    for text in [
        "MATCH (n) RETURN labels(n), count(*)",
        "MATCH (run:Run), (g:Gene {symbol: $gene}) RETURN g[run.rank_property]",
        "MATCH p = shortestPath((:Gene {symbol: $gene})-[*..3]-(:Cohort)) "
        "RETURN [i IN range(0, length(p) - 1) | nodes(p)[i]]",
        "MATCH p = (:Gene {symbol: $gene})-[:INTERACTS*2..3]-() RETURN p LIMIT 2",
        "CALL db.labels()",
        "MATCH (n) RETURN labels(n)[0], count(*)",
        "MATCH (g:Gene) WHERE g.symbol =~ '(?i)gene[0-9]+' AND g.name =~ '.*e.*' RETURN g",
        "RETURN [i IN range(1, 5) | i * i]",
        "MATCH p = (:Gene {symbol: $gene})--() WITH collect(p) AS paths "
        "RETURN [p IN paths | [n IN nodes(p) | n.symbol]]",
        "MATCH (r:Run) RETURN [a IN [b IN r.top_genes WHERE b <> $gene] | toLower(a)]",
    ]:
        answer = site.cypher(text, gene="GENE0")
        assert answer.status_code == 200, (text, answer.text)
        assert answer.json()["tables"]["rows"]["total"]


def test_every_saved_query_can_be_edited_in_the_console(site):
    given = {"cohort": "TOY", "gene": "GENE0", "patient": PATIENTS[0], "term": "GO:1"}
    for name, query in saved_questions().items():
        text = with_literals(query.cypher, defaults_of(query.parameters) | given)
        answer = site.cypher(f"EXPLAIN {text}")
        assert answer.status_code == 200, (name, answer.text)


def test_runaway_queries_are_stopped(site, address):
    many = site.cypher("UNWIND range(1, 1000000000) AS n RETURN n").json()
    assert (many["tables"]["rows"]["total"], many["about"]["cut"]) == (25_000, True)
    wide = site.cypher("UNWIND range(1, 1000) AS n RETURN $text", text="x" * 50_000).json()
    assert "16 MB" in wide["notes"][0]
    cut = site.get("/api/query?cypher=UNWIND range(0, 25000) AS n RETURN n&format=csv")
    assert (cut.status_code, "was cut" in cut.text) == (400, True)
    hoard = "UNWIND range(1, 1000000000) AS n RETURN size(collect([n, 'x' + n]))"
    assert "memory limit" in site.cypher(hoard).text
    endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN max(a % b)"
    with serving(address, query_seconds=1.5) as strict, ThreadPoolExecutor(3) as pool:
        strict.json("/api/schema")
        asked = pool.map(strict.cypher, [endless] * 3)
        assert strict.rows("/api/queries/top-genes", "rows", cohort="TOY")
        answers = sorted(asked, key=lambda it: it.status_code)
    assert "time limit of 1.5 s" in answers[0].text
    assert {it.status_code for it in answers} <= {400, 429}


def test_hidden_ids_appear_nowhere(site, study, address, module_workspace):
    sites = pd.DataFrame({"patient": PATIENTS, "site": ["Atlantis"] * 2 + ["Paris"] * 22})
    module_workspace.load_clinical(study.write("sites.tsv", sites), "TOY")
    module_workspace.analyze("compare", "TOY", options={"by": "site", "genes": "GENE0"})
    assert "Atlantis" in site.get("/api/cohorts/TOY").text
    expression = study.expression.rename(study.folder / f"{PATIENTS[2]} and others.tsv")
    module_workspace.load_expression(expression, "RAW")
    rewired = "/api/queries/rewired-edges?cohort=RAW"
    given = {"cohort": "TOY", "gene": "GENE0", "patient": PATIENTS[0], "term": "GO:1"}

    def leaks(client, paths):
        return {it for it in paths if re.search("TCGA.ZZ|Atlantis", all_text(client.get(it).text))}

    views = [f"{api}{path}" for path in PAGES + PRIVATE for api in ("", "/api")]
    views += ["/api/cohorts?table=loads&format=csv", "/api/cohorts/TOY/patients/nobody", rewired]
    views += [
        f"/api/queries/{name}?"
        + "&".join(f"{it.name}={given[it.name]}" for it in query.parameters if it.name in given)
        for name, query in saved_questions().items()
    ]
    telling = {"/cohorts", "/cohorts/TOY", "/genes/GENE0", "/cohorts/TOY/quality", *PRIVATE}
    telling.add(rewired)
    assert leaks(site, telling) == telling
    with serving(address, hide_ids=True) as discreet:
        assert not leaks(discreet, views)
        assert {discreet.get(path).status_code for path in PAGES} == {200}
        for path in (*PRIVATE, "/console", "/api/schema", "/api/nodes/1", "/api/query?cypher=1"):
            assert discreet.get(path).status_code == 403
        real, made_up = (
            discreet.get(f"/api/queries/gene-pairs?cohort=TOY&subtype={it}").text.replace(it, "")
            for it in (PATIENTS[0], "TCGA-ZZ-9999")
        )
        assert real == made_up


def test_warming_leaves_no_cohort_to_gather(study, address, monkeypatch):
    with Workspace(address=address) as workspace:
        warm(live := workspace.live())
        monkeypatch.delattr(Gatherer, "_cohort")
        view = live.read(lambda it: cohort_view(it, "TOY", "HPV+", None))
    assert view.about["method"] == "frequency"


@pytest.mark.filterwarnings("ignore:Edited in Cypher")
def test_pages_follow_loads_rankings_and_edits(site, study, module_workspace):
    def states():
        return {it["cohort"]: it["stale"] for it in site.rows("/api/cohorts", "cohorts")}

    assert "NEW" not in states()
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(study.load, module_workspace, "mutations", "seeds", cohort="NEW")
        while not loading.done():
            site.json("/api/genes/GENE0")
    assert "has not been ranked" in site.get("/cohorts/NEW").text
    module_workspace.rank("NEW")
    assert (states()["NEW"], site.json("/api/cohorts/NEW")["about"]["stale"]) == (False, False)
    module_workspace.query("MATCH ()-[s:SEED_OF]->() WITH s LIMIT 1 DELETE s", write=True)
    assert (states()["NEW"], site.json("/api/cohorts/NEW")["about"]["stale"]) == (True, True)
    assert "is stale" in site.get("/genes/GENE0").text
    module_workspace.remove("cohort", "NEW")
    assert site.get("/cohorts/NEW").status_code == 404


def test_the_command_prints_a_link_and_logs_no_secret(study, address):
    command = [sys.executable, "-m", "oncowalk", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environ | variables_for(address), **pipes) as process:
        try:
            link = process.stdout.readline().strip()
            answer = requests.get(link, timeout=60)
        finally:
            process.send_signal(signal.SIGTERM)
        said = "".join(process.communicate())
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{43}", link)
    assert ("TOY" in all_text(answer.text), "token" in answer.url) == (True, False)
    assert not re.search(f"{link[-43:]}|{address.password}|Traceback", said)


def test_readers_are_not_told_where_neo4j_is():
    status, message = explained(ServerError("Neo4j at bolt://db:7687 refused the user 'admin'"))
    assert (status, "bolt" in message, "admin" in message) == (503, False, False)


def test_a_value_is_made_once_and_the_oldest_go():
    made, kept = [], Kept(2)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: kept("a", lambda: made.append("a") or 1), range(32)))
    kept("b", lambda: 2)
    kept("c", lambda: 3)
    assert (made, [kept.get(key) for key in "abc"]) == (["a"], [None, 2, 3])


def test_a_biologist_goes_from_the_link_to_a_gene_a_patient_and_a_graph(study, address):
    with serving(address) as site, chromium() as visit:
        page = visit.page

        def follow(target):
            with page.expect_navigation():
                target.press("Enter")
            page.wait_for_selector("[data-ready]", state="attached")

        def link(name):
            return page.get_by_role("link", name=name, exact=True).first

        page.goto(site.link)
        assert page.url == f"{site.root}/"
        follow(link(ODD))
        assert ODD in page.inner_text("h1")
        follow(link("Patients"))
        follow(link(CARRIERS[1]))
        assert "GENE0 p.G12D" in page.inner_text(".lede")

        page.fill(".find input", "old0")
        follow(page.locator(".find input"))
        assert f"A driver in {ODD}, TOY." in page.inner_text(".lede")
        assert "G12D" in page.text_content("[data-figure=lollipop] svg")
        page.locator("#neighbors th button", has_text="gene").click()
        before = page.inner_text("#neighbors tbody")
        page.reload()
        assert page.inner_text("#neighbors:has([aria-sort]) tbody") == before
        page.set_viewport_size({"width": 390, "height": 800})
        page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
        page.set_viewport_size({"width": 1300, "height": 900})

        follow(link("Compare"))
        for name in (ODD, "TOY (HPV+)"):
            page.get_by_label(name, exact=True).check()
        follow(page.get_by_role("button", name="Compare"))
        follow(link("TOY (HPV+)"))
        assert "frequency" in page.inner_text(".lede.faint")

        follow(link("Queries"))
        follow(page.locator("a[href$='/top-genes']"))
        page.fill("[name=cohort]", "toy")
        follow(page.get_by_role("button", name="Run"))
        with page.expect_download() as saved:
            link("Excel").click()
        sheet = openpyxl.load_workbook(io.BytesIO(saved.value.path().read_bytes())).active
        assert sheet["B2"].value == "GENE0"

        follow(link("Console"))
        assert "ALTERED_IN" in page.inner_text(".schema")
        page.fill("textarea", "MATCH (g:Gene) DELETE g")
        follow(page.get_by_role("button", name="Run"))
        assert "could change" in page.get_by_role("alert").inner_text()
        page.fill("textarea", "MATCH (c:Cohort), (g:Gene {symbol: 'GENE0'}) RETURN c, g")
        follow(page.get_by_role("button", name="Run"))
        assert page.inner_text("figure [role=status]") == "4 nodes and 0 edges."
        page.click("[data-figure=graph] [data-gene=GENE0]")
        page.wait_for_selector("[data-figure=graph] [data-gene^=TCGA]")
        assert (visit.errors, visit.outside, visit.blocked) == ([], [], [])
