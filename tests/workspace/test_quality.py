"""What is known of each variant, and what quality control finds, reaches every command."""

import base64
import gzip
import json
import re

import numpy as np
import pandas as pd
import pytest

from tests.servers import cypher, wipe
from tests.toy import snapshot


def calls(rows):
    columns = ["Hugo_Symbol", "Tumor_Sample_Barcode", "HGVSp_Short"]
    return pd.DataFrame(rows, columns=columns).assign(Variant_Classification="Missense_Mutation")


def passengers(samples, each, seed=0):
    random = np.random.default_rng(seed)
    draws = [(s, *random.integers(1, [3000, 900])) for s in samples for _ in range(each)]
    return [(f"PASS{gene}", sample, f"p.A{residue}V") for sample, gene, residue in draws]


def report_data(path):
    """All that a report holds, its compressed data included."""
    text = path.read_text()
    blobs = re.findall(r"H4sI[A-Za-z0-9+/=]{100,}", text)
    return text + "".join(
        gzip.decompress(base64.b64decode(blob)).decode("latin-1") for blob in blobs
    )


def test_a_variants_details_are_on_its_edge(workspace, address):
    table = calls([("KRAS", "S1", "p.G12D"), ("TP53", "S2", "p.R175H")])
    table = table.assign(
        Chromosome=["chr12", ""], Start_Position=["25398284", ""], Center=["lab", ""]
    )
    table = table.assign(
        Reference_Allele=["C", ""], Tumor_Seq_Allele2=["T", ""], FILTER=["PASS", ""]
    )
    workspace.load_mutations(table.assign(t_alt_count=[30, None], t_ref_count=[70, None]), "C")
    rows = cypher(
        address, "MATCH (g)-[a:ALTERED_IN]->() RETURN properties(a) AS a ORDER BY g.symbol"
    )
    known, bare = ({k: v for k, v in row["a"].items() if k != "source_id"} for row in rows)
    assert bare == {"kind": "missense", "protein_change": "p.R175H"}
    assert json.dumps(known, sort_keys=True) == json.dumps(
        {"kind": "missense", "protein_change": "p.G12D", "chromosome": "12", "position": 25398284}
        | {"ref": "C", "alt": "T", "vaf": 0.3, "depth": 100, "filter": "PASS", "center": "lab"},
        sort_keys=True,
    )
    assert "edited" not in set(workspace.status()["state"])
    cypher(address, "MATCH ()-[a:ALTERED_IN {vaf: 0.3}]->() SET a.vaf = 0.4")
    assert workspace.status()["content"][0].endswith("1 edge changed")


def test_patients_with_copy_number_alone_are_in_no_variants_denominator(workspace, tmp_path):
    everyone = [f"S{n}" for n in range(200)]
    exomes = everyone[:10]
    rows = [("TP53", sample, f"p.R{n + 1}H") for n, sample in enumerate(exomes[:7])]
    rows += [("PTEN", sample, f"p.R{n + 1}Q") for n, sample in enumerate(exomes[6:9])]
    workspace.load_mutations(calls(rows + passengers(exomes, 30)), "C", name="exomes")
    copies = pd.DataFrame(0, pd.Index(["TP53", "MYC", "RARE1"], name="Hugo_Symbol"), everyone)
    copies.loc["TP53", ["S7", "S150"]], copies.loc["RARE1", "S9"] = -2, 2
    copies.loc["MYC", everyone[5:45]] = 2
    workspace.load_mutations(copies, "C", name="arrays")

    table = workspace.rank("C", "frequency").set_index("gene")
    columns = ["altered_patients", "assayed_patients", "frequency", "rare"]
    assert table.loc[["TP53", "PTEN", "MYC", "RARE1"], columns].to_numpy().tolist() == [
        [9, 10, 0.8, False],
        [3, 10, 0.3, False],
        [40, 200, 0.2, False],
        [1, 200, 0.005, True],
    ]
    text = str(workspace.explain("TP53", "C"))
    assert "in 8 of 10 patients (80.0%)" in text
    assert "by copy-number: 2 of 200 patients (1.0%)" in text

    every = workspace.query("rare-genes", {"cohort": "C", "percent": 101, "top": 1000})
    assert every["percent"].tolist() == pytest.approx((100 * table["frequency"]).tolist())
    assert (
        workspace.query("unexplained-patients", {"cohort": "C", "top": 1})["patient"].tolist()
        == exomes[:5]
    )
    assert '"assayed_patients":[200,10,' in report_data(workspace.report("C", tmp_path / "r.html"))


def test_regions_of_one_tumour_become_one_patient_whichever_file_holds_them(
    workspace, address, tmp_path
):
    first = calls(passengers([f"CASE{n}" for n in range(12)], 40))
    region = first[first["Tumor_Sample_Barcode"] == "CASE3"].assign(Tumor_Sample_Barcode="REGION")
    workspace.load_mutations(first, "C", name="first")
    alone = snapshot(address)
    account = str(workspace.load_mutations(region, "C", name="region"))
    assert re.search("Warning for C: .*CASE3.*REGION", account)
    flagged = (
        "MATCH (s:Sample) WHERE s.flags CONTAINS 'related' RETURN s.id, s.patient ORDER BY s.id"
    )
    one, other = cypher(address, flagged)
    assert (one["s.id"], other["s.id"], one["s.patient"]) == ("CASE3", "REGION", other["s.patient"])

    table = workspace.rank("C")
    assert table.attrs["runs"][0].notes[0] == "On 12 patients."
    assert "REGION" in table.attrs["warnings"][0]
    assert "REGION" not in report_data(workspace.report("C", tmp_path / "r.html"))
    workspace.remove("scores", cohort="C")
    workspace.remove("mutations", "region", cohort="C")
    assert snapshot(address) == alone


def test_explain_says_when_only_hypermutators_have_a_gene(workspace, address, cli, tmp_path):
    rows = passengers([f"S{n}" for n in range(30)], 30) + passengers(["HYPER1", "HYPER2"], 2500, 1)
    rows += [("BYSTANDER", "HYPER1", "p.A5V"), ("BYSTANDER", "HYPER2", "p.A9V")]
    workspace.load_mutations(calls(rows), "C")
    workspace.rank("C")
    assert "all its variants lie in hypermutators" in str(workspace.explain("BYSTANDER", "C"))
    heavy = cypher(address, "MATCH (s:Sample {flags: 'hypermutator'}) RETURN s.id ORDER BY s.id")
    assert [row["s.id"] for row in heavy] == ["HYPER1", "HYPER2"]
    done = cli("qc", "c", "--output", "qc.tsv")
    assert "Hypermutators: 2 tumours" in done.stderr
    table = pd.read_csv(tmp_path / "qc.tsv", sep="\t")
    assert table.dropna(subset="flags")["sample"].tolist() == ["HYPER1", "HYPER2"]


def test_leaked_germline_calls_are_flagged_and_discounted_everywhere(workspace, address, data):
    maf = pd.read_csv(data / "noisy" / "ACC.maf.gz", sep="\t", dtype=str)
    halves = [maf[maf["Tumor_Sample_Barcode"].factorize()[0] % 2 == half] for half in (0, 1)]
    flagged = "MATCH (g)-[a:ALTERED_IN]->(s) WHERE a.flags IS NOT NULL "
    flagged += "RETURN g.symbol AS gene, s.id, a.position, a.flags ORDER BY gene, s.id, a.position"
    workspace.load_mutations(halves[0], "ACC", name="half")
    of_half = cypher(address, flagged)
    assert "Warning for ACC" in str(workspace.load_mutations(halves[1], "ACC", name="rest"))
    of_both = cypher(address, flagged)
    workspace.remove("mutations", "rest", cohort="ACC")
    assert cypher(address, flagged) == of_half != of_both
    wipe(address)
    workspace.load_mutations(maf, "ACC")
    assert cypher(address, flagged) == of_both

    gene = pd.DataFrame(of_both)["gene"].mode()[0]
    everything = workspace.rank("ACC", options={"count_all": True}).set_index("gene")
    assert "Discounted" not in str(workspace.explain(gene, "ACC"))
    top = workspace.query("top-genes", {"cohort": "ACC"})
    assert top["altered_patients"].tolist() == everything["altered_patients"].head(20).tolist()
    table = workspace.rank("ACC").set_index("gene")
    assert table["altered_patients"].get(gene, 0) < everything.loc[gene, "altered_patients"] / 2
    assert "Discounted" in str(workspace.explain(gene, "ACC"))
    top = workspace.query("top-genes", {"cohort": "ACC", "top": 200})
    assert top["altered_patients"].tolist() == table["altered_patients"].head(200).tolist()
    assert gene in set(workspace.qc("ACC").sites["gene"])
    assert set(workspace.status()["state"]) == {"loaded", "current"}
