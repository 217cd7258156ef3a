"""A folder of one file for each tumour, as it grows: ``python -m benchmarks.many_files``.

Each size is read in a fresh process, for its CPU time and peak memory. The peer reads the same
files with ``pandas.read_csv`` and joins them, which takes no VCF's fields apart.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import print_table
from oncowalk.loader.alterations import read_alterations

VCF_HEADER = (
    "##fileformat=VCFv4.2\n"
    '##INFO=<ID=CSQ,Number=.,Type=String,Description="Consequence annotations from Ensembl VEP. '
    'Format: Allele|Consequence|IMPACT|SYMBOL|Feature|BIOTYPE|HGVSp|CANONICAL">\n'
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNORMAL\tTUMOR\n"
)
VCF_ROW = (
    "{chromosome}\t{position}\t.\tC\tT\t.\tPASS\tCSQ=T|{effect}|MODERATE|GENE{gene}|ENST1|"
    "protein_coding|ENSP1:p.Ala{residue}Val|YES,T|intron_variant|MODIFIER|GENE{gene}|ENST2|"
    "protein_coding||\tGT:AD:DP\t0/0:60,0:60\t0/1:60,{reads}:{depth}\n"
)
MAF_HEADER = (
    "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\tChromosome\tStart_Position\t"
    "Reference_Allele\tTumor_Seq_Allele2\tHGVSp_Short\tt_alt_count\tt_depth\n"
)
MAF_ROW = (
    "GENE{gene}\tTUMOR\t{effect}\t{chromosome}\t{position}\tC\tT\tp.A{residue}V\t{reads}\t{depth}\n"
)
LAYOUTS = {"vcf": (VCF_HEADER, VCF_ROW), "maf": (MAF_HEADER, MAF_ROW)}


def write_tumors(folder: Path, layout: str, numbers: range, rows: int) -> None:
    header, row = LAYOUTS[layout]
    for number in numbers:
        draws = np.random.default_rng(number).integers(1, [18000, 600, 40], (rows, 3)).tolist()
        lines = (
            row.format(
                gene=gene,
                chromosome=gene % 22 + 1,
                position=gene * 5000 + 3 * residue,
                residue=residue,
                effect="missense_variant" if residue % 4 else "synonymous_variant",
                reads=reads,
                depth=60 + reads,
            )
            for gene, residue, reads in draws
        )
        (folder / f"P{number}.{layout}").write_text(header + "".join(lines))


def _peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure(folder: Path) -> dict[str, object]:
    paths = sorted(folder.iterdir())
    read_alterations(paths[0])
    idle, start = _peak_megabytes(), time.process_time()
    value = read_alterations(folder).value
    own, peak, start = time.process_time() - start, _peak_megabytes(), time.process_time()
    skipped = VCF_HEADER.count("##") if paths[0].suffix == ".vcf" else 0
    pd.concat([pd.read_csv(path, sep="\t", skiprows=skipped) for path in paths])
    return {
        "tumours": len(value.samples),
        "calls": len(value),
        "MB of text": sum(path.stat().st_size for path in paths) / 1e6,
        "CPU s": own,
        "ms a file": 1000 * own / len(paths),
        "× pandas": own / (time.process_time() - start),
        "MB of memory added": peak - idle,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--rows", type=int, default=500, help="variants in each file")
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=list(LAYOUTS))
    options = parser.parse_args()
    table = []
    for layout in options.layouts:
        with tempfile.TemporaryDirectory() as folder:
            sizes = sorted(options.files)
            for written, files in zip([0, *sizes], sizes, strict=False):
                write_tumors(Path(folder), layout, range(written, files), options.rows)
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    table.append({"files": layout.upper()} | pool.apply(measure, [Path(folder)]))
    print_table(table)


if __name__ == "__main__":
    main()
