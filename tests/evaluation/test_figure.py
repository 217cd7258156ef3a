import struct
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oncowalk.errors import InputError
from oncowalk.evaluation.chart import Axis, Chart, PanelPair
from tests.evaluation.drawing import drawn, save

PAIR = PanelPair(Axis("x", "Across"), Axis("y_{}", "Up"))


def chart(x=(0, 1, 4), y_all=(0, 2, 1), y_new=(1, 1, 0), pair=PAIR, cohort="BRCA", method="rwr"):
    columns = {"cohort": cohort, "method": method, "x": x, "y_all": y_all, "y_new": y_new}
    return Chart(pd.DataFrame(columns), (pair,))


def in_units(curve, origin, unit):
    return (np.array(curve) - origin) / np.subtract(unit, origin)


def test_both_panels_draw_their_points_on_the_same_scales(tmp_path):
    figure = drawn(chart(), tmp_path)
    left, right = figure.curves
    origin, unit = left[0], (left[1][0], left[2][1])
    np.testing.assert_allclose(in_units(left, origin, unit), [(0, 0), (1, 2), (4, 1)], atol=1e-3)
    np.testing.assert_allclose(in_units(right, origin, unit), [(0, 1), (1, 1), (4, 0)], atol=1e-3)
    assert {"BRCA: all genes", "BRCA: seeds removed", "Across", "Up", "rwr"} <= set(figure.texts)
    assert "chance" not in figure.texts


def test_a_log_axis_spaces_decades_evenly_and_chance_is_in_the_legend(tmp_path):
    pair = replace(PAIR, x=Axis("x", "Rank", log=True), chance=0.5)
    figure = drawn(chart(x=(1, 10, 1000), pair=pair), tmp_path)
    first, second, third = (x for x, _ in figure.curves[0])
    assert (first, third) == pytest.approx((0, 3 * second), abs=0.01)
    assert {"10", "100", "1,000", "chance"} <= set(figure.texts)


def test_missing_values_are_left_out_and_a_lone_point_is_marked(tmp_path):
    figure = drawn(chart(y_all=(np.nan, 0, np.nan), y_new=[np.nan] * 3), tmp_path)
    assert [len(curve) for curve in figure.curves] == [1, 0]
    assert len(figure.markers) == 1


def test_a_long_curve_is_thinned_but_keeps_its_peak(tmp_path):
    x = np.arange(100_000)
    curve, _ = drawn(chart(x, (x == 54_321) * 1.0, 0.0), tmp_path).curves
    assert len(curve) < 2000
    peak = min(curve, key=lambda point: point[1])
    assert peak[0] / curve[-1][0] == pytest.approx(0.543, abs=1e-3)


def test_names_stay_text(tmp_path):
    cohort, method = "<b>&amp;'\"$x_{$\\\x01", "</text><image href='x'/>{datum.x}"
    figure = drawn(chart(cohort=cohort, method=method), tmp_path)
    assert {cohort.replace("\x01", "\ufffd") + ": all genes", method} <= set(figure.texts)
    assert figure.root.find(".//{*}image") is None


def test_long_names_and_many_methods_fit_the_page_without_shrinking(tmp_path):
    name = " ".join(["Lung adenocarcinoma"] * 3)
    parts = [
        chart(cohort=f"{name} {cohort}", method=f"oncowalk coexpression={method}").data
        for cohort in range(4)
        for method in range(9)
    ]
    figure = drawn(Chart(pd.concat(parts), (PAIR,)), tmp_path)
    assert f"{name} 3 seeds removed" in figure.texts
    assert float(figure.root.get("viewBox").split()[2]) < 830


def test_each_format_has_the_same_size_and_the_same_bytes_each_time(tmp_path):
    for stem in "ab":
        save(chart(), *(f"{tmp_path}/{stem}.{suffix}" for suffix in ("PNG", "pdf", "svg")))
    png, pdf, svg = (path.read_bytes() for path in sorted(tmp_path.glob("a.*")))
    assert [path.read_bytes() for path in sorted(tmp_path.glob("b.*"))] == [png, pdf, svg]
    inches = struct.unpack(">I", png[16:20])[0] / 300
    assert 6.9 < inches <= 7.2
    assert float(pdf.split(b"/MediaBox")[1].split()[2]) / 72 == pytest.approx(inches, abs=0.01)
    assert float(svg.split(b' width="')[1].split(b"pt")[0]) / 72 == pytest.approx(inches, abs=0.01)


@pytest.mark.parametrize(("name", "message"), [("b.eps", "end in .pdf"), ("c/b.png", "no folder")])
def test_one_bad_path_writes_nothing(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        save(chart(), tmp_path / "a.pdf", tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_a_failed_write_leaves_the_old_figure(tmp_path, monkeypatch):
    path = tmp_path / "a.svg"
    path.write_text("old")

    def fill_the_disk(draft, content):
        draft.write_text("half")
        raise OSError("full")

    monkeypatch.setattr("pathlib.Path.write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="full"):
        save(chart(), path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
