"""Wei et al.'s results, through a database with a 1 GB heap."""

import numpy as np
import pandas as pd
import pytest

from tests.servers import cypher

TABLE_1 = {
    "BRCA": "TP53 JUN CTNNB1 EGFR AR PIK3R1 SRC RELA PAK1 MYC",
    "HNSC": "TP53 AKT1 EGFR PIK3CA ERBB3 MAPK1 CTNNB1 MAPK3 STAT3 PIK3R1",
    "KIRC": "CTNNB1 TP53 PIK3R1 PIK3CA RELA MAX PAK1 SRC HIF1A EGFR",
    "THCA": "HRAS EIF1AX SRC TP53 NRAS AKT1 KRAS TRIM24 CTNNB1 HSP90AA1",
}


def expected(data, name):
    return pd.read_csv(data / "expected" / name, sep="\t", keep_default_na=False, na_values="NA")


@pytest.fixture(scope="module")
def paper(module_workspace, data):
    network = data / "networks" / "dawnrank_network.csv"
    module_workspace.load_network(network, name="dawnrank", directed=True, reverse=True)
    return module_workspace


# All four are checked in memory, and Table 1 in the fetched study.
@pytest.mark.parametrize("cohort", ["THCA", "KIRC"])
def test_driver_irw_gives_the_authors_scores(paper, cli, address, data, cohort):
    paper.load_coexpression(data / "driver_irw" / f"{cohort}.network.tsv.gz", cohort)
    paper.load_mutations(data / "driver_irw" / f"{cohort}.mutations.tsv.gz", cohort)
    cli("load", "seeds", data / "seeds" / f"{cohort}.txt", "--cohort", cohort)
    printed = cli("rank", cohort, "--method", "driver-irw", "--top", 10).stdout.splitlines()
    assert [line.split("\t")[1] for line in printed[1:]] == TABLE_1[cohort].split()

    stem = f"g.{cohort.lower()}_driver_irw"
    top = f"MATCH (g:Gene) WHERE {stem}_rank <= 10 RETURN g.symbol ORDER BY {stem}_rank"
    assert cli("query", top).stdout.split()[1:] == TABLE_1[cohort].split()
    rows = cypher(
        address,
        f"MATCH (g:Gene) WHERE {stem}_rank > 0 "
        f"RETURN g.symbol AS gene, {stem}_score AS score ORDER BY {stem}_rank",
    )
    ours, theirs = pd.DataFrame(rows), expected(data, f"driver_irw.{cohort}.tsv")
    assert ours["gene"][:100].tolist() == theirs["gene"][:100].tolist()
    assert set(ours["gene"]) == set(theirs["gene"])
    scores = ours.set_index("gene")["score"][theirs["gene"]]
    np.testing.assert_allclose(scores, theirs["score"], rtol=0, atol=1e-6)
