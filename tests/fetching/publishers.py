"""A loopback mirror that answers the publishers' addresses from the folder of real data."""

import gzip
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from zipfile import ZipFile

XENA = "tcga-xena-hub.s3.us-east-1.amazonaws.com/download/"
GEO = "ftp.ncbi.nlm.nih.gov/geo/"
HGNC = "storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt"
ONTOLOGY = "purl.obolibrary.org/obo/go/go-basic.obo"
ANNOTATIONS = "current.geneontology.org/annotations/gaf/HUMAN-uniprot.gaf.gz"
GNOMAD = (
    "storage.googleapis.com/gcp-public-data--gnomad/release/2.1.1/constraint/"
    "gnomad.v2.1.1.lof_metrics.by_gene.txt.bgz"
)
REACTOME = "reactome.org/download/current/ReactomePathways.gmt.zip"
MATRICES = GEO + "series/GSE14nnn/GSE14520/matrix/"
SERIES = MATRICES + "GSE14520-GPL571_series_matrix.txt.gz"
PLATFORM = GEO + "platforms/GPLnnn/GPL571/annot/GPL571.annot.gz"


def unpacked(path):
    return gzip.decompress(path.read_bytes())


def zipped(content):
    with ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr("ReactomePathways.gmt", content)
    return archive.getvalue()


def in_blocks(content):
    """As bgzip writes it: a gzip member for each 64 KB."""
    starts = range(0, len(content), 1 << 16)
    return b"".join(gzip.compress(content[at : at + (1 << 16)], 1, mtime=0) for at in starts)


def head(path, lines):
    with gzip.open(path) as file:
        return b"".join(islice(file, lines))


def listing(*stems):
    names = (f"{stem}_series_matrix.txt.gz" for stem in stems)
    return f"<html><pre>{''.join(f'<a href={name!r}>{name}</a>' for name in names)}".encode()


def published(data):
    """Each address's content. The reference files that are not pinned are small stand-ins."""
    rows = [line.split("\t") for line in (data / "upstream.tsv").read_text().splitlines()[1:]]
    files = {url.removeprefix("https://"): (data / name).read_bytes() for name, url, *_ in rows}
    return files | {
        HGNC: unpacked(data / "genes/hgnc_complete_set.txt.gz"),
        ONTOLOGY: (data / "formats/goslim_generic.obo").read_bytes(),
        ANNOTATIONS: (data / "formats/goa_human_sample.gaf.gz").read_bytes(),
        GEO + "datasets/GDSnnn/GDS507/soft/GDS507.soft.gz": (
            data / "geo/GDS507.soft.gz"
        ).read_bytes(),
        GNOMAD: in_blocks(head(data / "genes/gnomad_v2.1.1_constraint.tsv.gz", 500)),
        REACTOME: zipped(head(data / "pathways/reactome.gmt.gz", 20)),
        MATRICES: listing("GSE14520-GPL571", "GSE14520-GPL3921"),
        SERIES: (data / "geo/GSE14520-GPL571_series_matrix.txt.gz").read_bytes(),
        # GPL96 has the same probes as GPL571.
        PLATFORM: (data / "geo/GPL96.txt.gz").read_bytes(),
    }


class Mirror(ThreadingHTTPServer):
    def __init__(self, files, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.files = files
        self.cut_short = set()
        self.failures = {}
        """For an address, the statuses of its next answers; None hangs up."""
        self.asked = []
        self.agents = set()
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = self.path[1:]
        self.server.asked.append(address)
        self.server.agents.add(self.headers["User-Agent"])
        if failures := self.server.failures.get(address):
            if status := failures.pop(0):
                self.send_error(status)
            return
        if address not in self.server.files:
            self.send_error(404)
            return
        content = self.server.files[address]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:-100] if address in self.server.cut_short else content)

    def do_CONNECT(self):
        """As a proxy that wants a password."""
        self.send_error(407)

    def log_message(self, *arguments):
        pass
