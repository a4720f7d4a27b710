import html
import re
import shlex
import shutil
from contextlib import chdir
from io import BytesIO
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread

import harness
from harness.plugins.catalog import names
from harness.report.design import design_paragraph

ODD = ["$x^$", "_a%", "<b> 'c'", "=A1", "NA"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    grid = "topology=m3,star", "data.n=50,200", "data.signal=0.3,1", "mrpc.fdr=0.01,0.2"
    out = tmp_path_factory.mktemp("plot") / "my $results"
    return harness.run(
        *grid, "method=mrpc,mr", replicates=6, out=out, jobs=1, tracking=False, report=False
    )


def labels(axis):
    return [text.get_text() for text in axis.get_ticklabels()]


def test_lines_show_the_summary_under_words_and_no_panel_is_empty(results):
    figure = results.plot("recall,fpr", col="topology", where={"data.signal": 1})
    assert [axes.get_ylabel() for axes in figure.axes] == ["Recall", "False-positive rate", ""]
    star = figure.axes[0]  # m3 has nothing to recall
    assert (star.get_title(), figure.axes[1].get_xlabel()) == ("star", "Sample size")
    assert labels(figure.axes[1].xaxis) == ["50", "200"]
    rows = results.summary.query("topology == 'star' and metric == 'recall' and method == 'mr'")
    rows = rows[rows["data.signal"] == 1]
    np.testing.assert_allclose(star.lines[0].get_ydata(), rows["mean"])
    band = star.collections[0].get_paths()[0].vertices[:, 1]
    assert band.max() == pytest.approx((rows["mean"] + 1.96 * rows["se"]).max())


def test_other_settings_are_averaged_and_named_but_methods_never(results):
    chart = harness.Chart.of(results, "fpr", x="data.n", col="none")
    assert chart.note.startswith("The figure averages over topology and signal strength.")
    rows = results.summary.query("metric == 'fpr' and method == 'mr' and `data.n` == 50")
    drawn = chart.table.query("method == 'mr' and `Sample size` == 50").iloc[0]
    assert drawn["mean"] == pytest.approx(rows["mean"].mean())
    assert drawn["se"] == pytest.approx(np.sqrt((rows["se"] ** 2).sum()) / 4)
    assert harness.Chart.of(results, "fpr", hue="data.signal").col == "method"
    with pytest.raises(harness.InputError, match="mix the methods"):
        results.plot("fpr", x="data.n", hue="data.signal", col="topology", row="data.n")


def test_the_other_kinds_hold_the_right_numbers(results):
    star = {"topology": "star", "method": "mrpc(fdr=0.2)"}
    means = results.means("recall").query("topology == 'star' and method == 'mrpc(fdr=0.2)'")
    tiles = results.plot("recall", kind="heatmap", where=star).axes[0].collections[0].get_array()
    np.testing.assert_allclose(
        tiles, means.pivot(index="data.signal", columns="data.n")["recall"].astype(float)
    )
    boxes = harness.Chart.of(results, "recall", kind="box", where=star).table
    assert (len(boxes), boxes["value"].mean()) == (24, pytest.approx(means["recall"].mean()))
    assert results.plot("seconds", col="none").axes[0].get_yscale() == "log"
    assert results.plot(kind="qq", col="none").axes[0].get_xlabel() == "Expected −log₁₀ p"
    option = results.plot("fpr", x="mrpc.fdr", col="none").axes[0]
    assert (labels(option.xaxis), len(option.lines)) == (["0.01", "0.2"], 1)


@pytest.mark.parametrize("kind", ["bar", "box"])
def test_the_settings_of_one_method_have_their_own_shades_as_in_the_legend(results, kind):
    figure = results.plot("fpr", kind=kind, col="none")
    keys = [to_hex(line.get_color()) for line in figure.legends[0].legend_handles]
    groups = figure.axes[0].containers
    drawn = [own[0].get_facecolor() if kind == "bar" else own[0].box.get_color() for own in groups]
    assert [*map(to_hex, drawn)] == keys and len({*keys}) == len(results.methods) == 3


def test_a_band_of_panels_has_only_the_rows_that_it_fills():
    table = pd.DataFrame({"graph": [*"abcd", *"ab"], "metric": [*"xxxxyy"], "n": 1, "mean": 0.5})
    figure = harness.Chart(table, x="n", hue=None, col="graph").draw(width=85)
    places = {axes.get_subplotspec().get_geometry()[:3] for axes in figure.axes}
    assert places == {(3, 2, place) for place in range(6)}
    assert [axes.get_xlabel() for axes in figure.axes] == ["", "", "n", "n", "n", "n"]


@pytest.mark.parametrize("kind", ["line", "bar", "curve"])
def test_the_legend_keeps_its_order_when_a_method_lacks_the_first_cell(kind):
    table = pd.DataFrame({"graph": [*"xxyyy"], "method": [*"bcabc"], "n": 1, "mean": 0.5})
    legend = harness.Chart(table, x="n", col="graph", kind=kind).draw().legends[0]
    assert [text.get_text() for text in legend.texts] == [*"abc"]


def test_a_scatter_plot_names_single_points_and_gives_groups_a_legend():
    table = pd.DataFrame({"method": [*"abb"], "n": [1, 2, 3], "mean": 0.5})
    single, groups = (harness.Chart(t, x="n", kind="scatter").draw() for t in (table[:2], table))
    assert ([text.get_text() for text in single.axes[0].texts], single.legends) == ([*"ab"], [])
    assert (len(groups.axes[0].texts), len(groups.legends[0].texts)) == (0, 2)


def test_where_takes_a_methods_name_its_label_or_its_option(results):
    def drawn(source, where, **roles):
        return [*harness.Chart.of(source, "fpr", where=where, **roles).table["method"].unique()]

    assert drawn(results, {"method": "mrpc"}) == ["mrpc(fdr=0.01)", "mrpc(fdr=0.2)"]
    assert drawn(results, {"mrpc.fdr": 0.2}) == ["mrpc(fdr=0.2)", "mr"]
    assert drawn(results, {"method": "mrpc(fdr=0.2)"}, x="mrpc.fdr") == ["mrpc"]
    options = "method=pc,mr", "pc.alpha=0.01,0.1", "pc.beta=0,0.005", "topology=star"
    both = harness.run(*options, replicates=1, out="both", jobs=1, tracking=False, report=False)
    label = "pc(alpha=0.1, beta=0)"
    assert drawn(both, {"method": f"{label},mr"}) == [label, "mr"]


def test_a_journals_width_and_the_users_styles_are_obeyed(results, cli):
    Path("mine.mplstyle").write_text("axes.facecolor: red\nsavefig.dpi: 100\ntext.usetex: True\n")
    flags = "--width", 127, "--style", "mine.mplstyle", "--out", "new/a.png"
    assert cli("plot", results.folder, "fpr", *flags)[0] == 0
    picture = imread("new/a.png")
    assert picture.shape[1] == 500 and (picture[..., :3] == (1, 0, 0)).all(axis=2).mean() > 0.3
    figure = results.plot("fpr", width=85)
    assert min(text.get_size() for text in figure.findobj(mpl.text.Text) if text.get_text()) >= 7
    Path("matplotlibrc").write_text("axes.spines.top: True\n")  # matplotlib's default, not ours
    with mpl.rc_context({"font.size": 12, "axes.prop_cycle": "cycler(color=['r', 'g', 'b'])"}):
        axes = results.plot("fpr", col="none").axes[0]
    assert axes.spines["top"].get_visible() and axes.xaxis.label.get_size() == 12
    assert [line.get_color() for line in axes.lines] == ["b", "g", "r"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("recal --out a.png", "Did you mean recall"),
        ("recall --x data.sigal --out a.png", "Did you mean data.signal"),
        ("recall --where topology=m1 --out a.png", "value of topology"),
        ("recall --where topology=m3 --out a.png", "no value is defined"),
        ("recall --kind pie --out a.png", "Choose from line"),
        ("recall --width 7 --out a.png", "millimetres"),
        ("recall --style absent --out a.png", "not a matplotlib style"),
        ("recall --out summary.csv", "must end in"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(results, cli, words, message):
    status, _, error = cli("plot", results.folder, *words.split())
    assert (status, message in error, list(Path().iterdir())) == (2, True, [])


@pytest.mark.parametrize("kind", ["line", "box", "heatmap", "folder"])
def test_a_figures_command_draws_it_again_and_names_stay_text(results, cli, kind):
    table = pd.DataFrame({"method": np.repeat(ODD, 2), "$n_$": [1, 2] * 5, "y %": range(10)})
    chart = harness.Chart.of(results, "fpr", col="none", where={"method": ["mr", "mrpc(fdr=0.2)"]})
    if kind != "folder":
        chart = harness.Chart(table, "y %", x="$n_$", kind=kind)
        chart.draw().savefig(svg := BytesIO(), format="svg")
        assert all(
            f"<!-- {html.escape(name, False)} -->" in svg.getvalue().decode() for name in ODD
        )
    Path("-a b").mkdir()
    page = harness.Page(Path("-a b"), "")
    page.chart(chart, "mine", "")
    (command,) = re.findall(r'<pre class="redraw">(.*)</pre>', page.write().read_text())
    assert cli(*shlex.split(html.unescape(command))[1:])[0] == 0
    first, again = (file.read_bytes() for file in (Path("-a b/figures/mine.pdf"), Path("mine.pdf")))
    fonts = re.compile(rb"/MediaBox \[.*?\]|/BaseFont /\S+")  # a font is named after its letters
    assert fonts.findall(first) == fonts.findall(again)
    assert len(pd.read_csv("-a b/figures/mine.csv")) == len(chart.table)


def test_every_built_in_method_has_its_own_line_and_many_become_a_heat_map():
    styles = harness.method_styles(names("method"))
    assert len({(own["color"], own["marker"]) for own in styles.values()}) == len(styles) > 30
    assert len({(own["color"], own["linestyle"]) for own in styles.values()}) == len(styles)
    table = pd.DataFrame({"method": [*styles], "n": 1, "mean": 0.5})
    assert labels(harness.Chart(table, x="n").legible().draw().axes[0].yaxis) == [*styles]


def test_a_report_does_not_clip_long_names():
    table = pd.DataFrame({"method": ["mmhc(beta=0.005)", "pc"], "n": 1, "mean": 0.5})
    harness.Page(Path(), "").chart(harness.Chart(table, x="n", kind="heatmap"), "mine", "")
    assert (imread("figures/mine.png")[:, :4] == 1).all()


def test_a_folder_of_format_1_is_drawn(tmp_path):
    with chdir(shutil.copytree(Path(__file__).parents[1] / "sweep" / "format-1", tmp_path / "old")):
        assert len(harness.Results(".").plot("recall", kind="box").axes) == 1
        with pytest.raises(harness.InputError, match="needs the p-values"):
            harness.Results(".").plot(kind="qq")


def test_the_design_says_which_built_in_was_renamed():
    words = "data=instrumental method=mr@ivw ivw.estimator=ivw replicates=1"
    assert "ivw (mr with estimator = ivw," in design_paragraph(harness.run(*words.split(), jobs=1))


def test_the_design_is_stated(results):
    text = design_paragraph(results)
    for fact in (
        "the generator linear of mendelbench, on the graphs m3 and star",
        "sample size (50, 200)",
        "mrpc (fdr = 0.01), mrpc (fdr = 0.2) and mr.",
        "8 cells and 48 data sets, from the root seed 0",
        "given 6 replicates",
        f"numpy {np.__version__}",
    ):
        assert fact in text
