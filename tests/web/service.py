"""The service on a port of its own, in a thread, and a toy study for it with awkward names."""

import base64
import gzip
import re
import threading
from contextlib import contextmanager
from urllib.parse import quote

import pandas as pd
import requests

from oncowalk import Workspace
from oncowalk.web.access import Access, chosen_token
from oncowalk.web.serving import link, listening, server_for
from tests.toy import GENES, PATIENTS, Toy

ODD = "A/b <img src=x onerror=alert(1)> 50%"
ODD_PATH = f"/cohorts/{quote(ODD, safe='')}"
CARRIERS = PATIENTS[:16]
"""The patients with GENE0's hotspot."""


def load_study(workspace, folder):
    """TOY and its subtype HPV+ and ODD are ranked, with GENE0 a driver; RAW is not ranked."""
    toy = Toy(folder)
    hgnc = pd.read_csv(toy.hgnc, sep="\t", dtype=str)
    hgnc.loc[[1, 2], "alias_symbol"] = "TWIN"
    toy.write(toy.hgnc.name, hgnc)
    calls = pd.read_csv(toy.mutations, sep="\t")
    planted = [(GENES[0], f"{it}-01A", "Missense_Mutation", "p.G12D") for it in CARRIERS]
    planted += [("TWIN", f"{PATIENTS[0]}-01A", "Missense_Mutation", "p.A2V")]
    calls = pd.concat([calls, pd.DataFrame(planted, columns=calls.columns)])
    toy.mutations = toy.write(f"{PATIENTS[1].replace('-', '_')} and others.maf", calls)
    toy.load(workspace, "genes", "features", "network", "mutations", "subtypes")
    for cohort in (ODD, "RAW"):
        workspace.load_mutations(toy.mutations, cohort)
    workspace.rank(["TOY", ODD])
    workspace.rank("TOY", "frequency", subtype="HPV+")
    return toy


class Client(requests.Session):
    def __init__(self, link):
        super().__init__()
        self.link, self.trust_env = link, False
        self.root, _, self.token = link.partition("/?token=")
        self.headers["Authorization"] = f"Bearer {self.token}"

    def request(self, method, path, **options):
        return super().request(method, self.root + path, timeout=60, **options)

    def json(self, path, **params):
        answer = self.get(path, params=params)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def rows(self, path, table, **params):
        return self.json(path, table=table, **params)["tables"][table]["rows"]

    def cypher(self, text, /, **parameters):
        return self.post("/api/query", json={"cypher": text, "parameters": parameters})


@contextmanager
def serving(address, public_url=None, **options):
    access = Access(chosen_token(), public_url=public_url)
    with Workspace(address=address) as workspace, listening(access.host, 0) as listener:
        server = server_for(workspace.live(**options), access)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with Client(link(Access(access.token), listener.getsockname()[1])) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def all_text(page):
    """A page with the data that it holds packed."""
    packed = re.findall(r'type="application/octet-stream"[^>]*>([^<]+)<', page)
    return page + "".join(gzip.decompress(base64.b64decode(it)).decode() for it in packed)
