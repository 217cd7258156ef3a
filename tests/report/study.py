"""The toy study with five planted drivers, and cohorts that each lack something."""

import pandas as pd

from tests.toy import GENES, PATIENTS, Toy

DRIVERS = {"GENE1": 20, "GENE2": 16, "GENE3": 13, "GENE4": 11, "GENE5": 9}
"""How many patients each is planted in."""
SEEDS = ["GENE2", "GENE20", "GENE21"]
MARKUP_COHORT = '</script><img src=x onerror="window.ran=1">'
MARKUP_GENES = ["<IMG/SRC=X>", "</SCRIPT><B>X", "<!--", "A&AMP;B"]
MISREAD_GENES = ["=SUM(A1)", "MARCH1"]
"""A spreadsheet takes these for a formula and a date."""
MARKUP_FILE = "<img src=x onerror=window.ran=1>.txt"
MARKUP_DOMAIN, MARKUP_VALUE = "<img src=y>", "<img src=z>"
MARKUP_LABEL = "<img src=x>{{7*7}}"


class Study(Toy):
    def __init__(self, folder):
        super().__init__(folder)
        planted = [
            (gene, f"{patient}-01A", "Missense_Mutation", "p.G12D")
            for gene, count in DRIVERS.items()
            for patient in PATIENTS[:count]
        ]
        calls = pd.read_csv(self.mutations, sep="\t")
        calls = calls[~calls["Hugo_Symbol"].isin(DRIVERS)]
        self.write("calls.maf", pd.concat([calls, pd.DataFrame(planted, columns=calls.columns)]))
        self.seeds.write_text("\n".join(SEEDS))
        self.benchmark = folder / "known.txt"
        self.benchmark.write_text("\n".join(["GENE1", "GENE2", "GENE3", "GENE39"]))
        with self.network.open("a") as network:
            network.write("GENE1\tGENE2\nGENE1\tGENE3\n" + "\t".join(MARKUP_GENES[:2]) + "\n")
            network.write("\t".join(MARKUP_GENES[1:3]) + "\n")
        with self.ontology.open("a") as ontology:
            ontology.write(
                "\n[Term]\nid: GO:9000099\nname: planted <i>process</i>\n"
                "namespace: biological_process\nis_a: GO:9000000\n"
            )
        last = self.annotations.read_text().splitlines()[-1].split("\t")
        with self.annotations.open("a") as annotations:
            for gene in DRIVERS:
                print("X", gene, gene, last[3], "GO:9000099", *last[5:], sep="\t", file=annotations)

    def matrix(self, name, genes):
        """A 0/1 matrix in which the gene at place n is altered in 20 − 2n patients."""
        rows = [[gene, *(int(p < 20 - 2 * n) for p in range(24))] for n, gene in enumerate(genes)]
        return self.write(name, pd.DataFrame(rows, columns=["gene", *PATIENTS]))

    def rank_everything(self, workspace):
        self.load(workspace, *self.loads(workspace))
        workspace.load_domains(
            [("gene", "domain", "start", "end"), ("GENE3", MARKUP_DOMAIN, 1, 11)]
        )
        clinical = {"patient": PATIENTS, "<b>site": [MARKUP_VALUE] * 12 + ["lung"] * 12}
        clinical |= {"seen": ["2019-03-04", "2020-05-06"] * 12, "tag": ["UNIQUE"] + ["same"] * 23}
        workspace.load_clinical(pd.DataFrame(clinical), "TOY")
        workspace.rank("TOY", ["oncowalk", "driver-irw", "frequency"])
        workspace.analyze("pairs", "TOY", options={"genes": ",".join(DRIVERS)})

    def rank_markup(self, workspace):
        matrix = self.matrix("<b>matrix.tsv", [*MARKUP_GENES, *MISREAD_GENES, *GENES[:4]])
        workspace.load_mutations(matrix, MARKUP_COHORT)
        workspace.rank(MARKUP_COHORT, "frequency")
        workspace.rank(MARKUP_COHORT, "oncowalk", label=MARKUP_LABEL)
        listed = self.folder / MARKUP_FILE
        listed.write_text("\n".join(["GENE1", "GENE2"]))
        return listed
