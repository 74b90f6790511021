import pytest
from data_samples import need_chinese_font

from hermes.errors import ToolError
from hermes.tools.builtin.chart import plot_chart
from hermes.tools.drawing import Chart, draw

matplotlib = pytest.importorskip("matplotlib")
Pillow = pytest.importorskip("PIL.Image")
BLUE = (0x2F, 0x6F, 0xB3)


@pytest.fixture(autouse=True)
def settings_put_back():
    with matplotlib.rc_context():
        yield


def test_bars_from_a_query_are_as_tall_as_their_numbers(workspace, call):
    (workspace / "a.csv").write_text("k;v\na;10,5\na;9,5\nb;40\nTotal;60\n")
    sql = "SELECT k, sum(v) FROM data GROUP BY k"
    assert "Left out" in call(plot_chart, path="out/a.png", database="a.csv", sql=sql).text
    picture = Pillow.open(workspace / "out/a.png").convert("RGB")
    low, high = (
        sum(picture.getpixel((picture.width * x // 4, y)) == BLUE for y in range(picture.height))
        for x in (1, 3)
    )
    assert high / low == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize("kind", ["bar", "barh", "line", "scatter", "pie"])
def test_chinese_and_dollar_signs_are_drawn(kind):
    need_chinese_font()
    data = draw(Chart(kind, ["华北", r"$\x$"], {"销售额": [1, 2]}, "季度", "", ""))
    assert data.startswith(b"\x89PNG")


def test_a_character_that_no_font_has_is_an_error_not_a_box():
    with pytest.raises(ToolError, match="No installed font"):
        draw(Chart("bar", ["\U00013000"], {"v": [1]}, "", "", ""))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"series": {"v": [1]}}, "v has 1 values, but there are 2 labels"),
        ({"series": {"v": [1, -1]}, "kind": "pie"}, "negative"),
        ({"series": {}}, "nothing to draw"),
        ({"path": "a.py"}, "must end in .png"),
        ({"path": "../a.png"}, "outside the workspace"),
    ],
)
def test_refusals(call, workspace, arguments, cause):
    usual = {"path": "a.png", "labels": ["a", "b"], "series": {"v": [1, 2]}}
    assert cause in call(plot_chart, **usual | arguments).text
    assert not list(workspace.parent.rglob("a.*"))
