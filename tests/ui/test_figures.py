"""Figures for slides: the dialog, `render`, and the web page."""

import base64
import gzip
import json
import re
import shutil
import subprocess
from contextlib import suppress
from functools import partial
from html.parser import HTMLParser
from itertools import accumulate
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, QRectF, QSettings, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

import linclass_gui as lc
from linclass_gui.api import launch
from linclass_gui.base.progress import unwatched
from linclass_gui.cli import main
from linclass_gui.core.geometry import Box
from linclass_gui.files.catalogue import figures
from linclass_gui.files.figure_style import FigureStyle, why_not_drawn
from linclass_gui.files.opening import Opened, open_data
from linclass_gui.files.slider_page import Slide, slider_page
from linclass_gui.runs.experiment import Experiment
from linclass_gui.ui import theme
from linclass_gui.ui.drawing.axes import ChartScale
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.figures.animation import animation_steps
from linclass_gui.ui.figures.figure import FigureWidget

pytestmark = pytest.mark.usefixtures("start")
CLASSES, FEATURES = ["</script><b>", "$x$ & y"], ["<i>a", "b&amp;"]
POINTS = [[1, 2], [3, 1]]


def awkward_run():
    data = lc.Dataset.from_arrays(POINTS, CLASSES, FEATURES)
    return lc.train(data, rule="perceptron", lr=1, epochs=2, order="listed", standardize=False)


def words_in(path):
    return [text.strip() for text in ElementTree.parse(path).getroot().itertext() if text.strip()]


def render(words, out):
    return main(["render", *words.split(), "--out", str(out)])


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, wanted):
        return [attributes for tag, attributes in self.tags if tag == wanted]


def frames_of(page):
    """Each frame's step, drawing and worked step, unpacked as the page's script does."""
    content = json.loads(gzip.decompress(base64.b64decode(re.search('packed = "(.*)"', page)[1])))
    return [
        (
            frame["step"],
            "\n".join(content["lines"][number] for number in accumulate(frame["jumps"])),
            frame["working"],
        )
        for frame in content["frames"]
    ]


def test_the_dialog_previews_and_writes_a_dark_figure_while_the_window_stays_light(start, tmp_path):
    app = start("fruit")
    app.keys("Right", "Ctrl+E")
    dialog, sheet = app.dialog(), QApplication.instance().styleSheet()
    assert dialog.width() <= 1024 and dialog.height() <= 700
    assert dialog.preview.image.pixelColor(0, 0).name() == "#ffffff"
    app.choose("Figure", "Before and after", dialog)
    app.choose("Format", "PNG at 1", dialog)
    app.press("Dark", dialog)
    assert dialog.preview.image.pixelColor(0, 0).name() == "#16191f"
    assert theme.scheme() is theme.LIGHT and QApplication.instance().styleSheet() == sheet
    for typed, note in (("7", "from 100 to 8,000"), ("1000", "1,000 × 720 pixels")):
        dialog.activateWindow()
        app.until(dialog.isActiveWindow)
        app.control("Width", dialog).setFocus()
        app.type(typed)
        assert dialog.isVisible() and note in dialog.note.text()
    app.answer("Export")
    app.name_file(tmp_path / "a")
    with Image.open(tmp_path / "a.png") as png:
        assert (png.size, png.getpixel((0, 0))[:3]) == ((1000, 720), (0x16, 0x19, 0x1F))
    assert QSettings().value("scheme") is None


def test_the_dialog_offers_only_what_can_be_drawn(start):
    app = start("iris")
    app.keys("Ctrl+E")
    box = app.control("Figure", app.dialog())
    offered = {box.itemText(index) for index in range(box.count())}
    assert {"Plane", "Softmax", "Confusion matrix", "Descent"} <= offered
    assert not offered & {"Images", "Network diagram", "The step in a picture", "Compare"}
    app.answer("Cancel")


def test_the_window_exports_its_confusion_matrix(start, tmp_path):
    app = start()
    app.keys("Ctrl+E")
    app.choose("Figure", "Confusion matrix", app.dialog())
    app.answer("Export")
    app.name_file(tmp_path / "a.svg")
    assert "versicolor" in words_in(tmp_path / "a.svg")


def test_the_window_exports_a_web_page(start, tmp_path):
    app = start("fruit")
    app.keys("Right", "Right")
    app.pick("File", "Export", "Web page")
    app.name_file(tmp_path / "a")
    app.until_notice("Exported a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert [step for step, _, _ in frames_of(page)] == [0, 1, 2]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("iris --view softmax", "0.6974"),  # e^2.1 ÷ (e^2.1 + e^1.2 + e^−1.5)
        ("iris --view curves --track accuracy", "100%"),
        ("blobs --rule perceptron --view curves --track mistakes-log-scale", "mistakes, log"),
        ("iris --view confusion", "versicolor"),
        ("iris --view bars", "score, their sum"),
        ("fruit --view before-after --step 2", "Before step 2"),
        ("clouds --view step --step 1", "update"),
        ("xor --hidden 3 --view network", "h₃"),
    ],
)
def test_each_figure_says_its_piece(words, expected, tmp_path):
    assert render(f"{words} --epochs 1 --width 1000 --height 600", tmp_path / "a.svg") == 0
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert (root.get("width"), root.get("height")) == ("1000", "600")
    assert any(expected in text for text in words_in(tmp_path / "a.svg"))


def test_before_and_after_score_their_own_models(tmp_path):
    data = lc.Dataset.from_arrays([[1, 0], [-1, 0]], ["a", "b"])
    run = lc.train(data, rule="perceptron", lr=1, order="listed", bias=False, start="zero")
    run.plot("before-after", step=1).save(tmp_path / "a.svg")
    titles = {"Before step 1: 50.0% right", "After step 1: 100.0% right"}
    assert titles <= set(words_in(tmp_path / "a.svg"))


@pytest.mark.parametrize("view", figures())
def test_every_option_changes_a_figure_or_is_refused(view, tmp_path):
    data = lc.load({"images": "digits", "roc": "overlap"}.get(view, "iris"))
    data = data.with_rows(np.arange(0, len(data.y), 3))
    if view == "compare":
        plot = lc.compare(data, {"lr": [0.01, 0.1]}, epochs=1).plot
    else:
        run = lc.train(data, epochs=1, hidden=[2] * (view in ("network", "backprop")))
        plot = partial(run.plot, view)

    def drawn(**options):
        plot(**({"width": 640} | options)).save(tmp_path / "a.png")
        return (tmp_path / "a.png").read_bytes()

    usual, obeyed = drawn(), set()
    options = {"equation": True, "grid": True, "marks": False, "track": "accuracy"}
    for option, value in (options | {"dark": True, "font_size": 7}).items():
        with suppress(lc.LinclassError):
            assert drawn(**{option: value}) != usual, option
            obeyed.add(option)
    of_the_plane, of_a_chart = {"equation", "grid", "marks"}, {"track"}
    own = {"plane": of_the_plane, "before-after": of_the_plane, "inside": of_the_plane}
    own |= {"curves": of_a_chart, "compare": of_a_chart}
    assert obeyed == {"dark", "font_size"} | own.get(view, set())


def test_an_animation_takes_a_scale(tmp_path):
    awkward_run().animate(step=1, width=320, scale=2).save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.size == (640, 360)


@pytest.mark.parametrize(
    ("view", "words"),
    [("plane", "2 of 13 features"), ("curves", "2 of 13 features"), ("pairs", "4 of 13 features")],
)
def test_a_figure_says_when_it_leaves_features_out(view, words, tmp_path):
    opened = open_data(lc.load("wine"), {})
    launch.render(opened, view, tmp_path / "a.svg", FigureStyle())
    assert words in words_in(tmp_path / "a.svg")


def test_weight_space_names_what_it_holds_fixed(tmp_path):
    run = lc.train(lc.load("overlap"), epochs=1, standardize=False)
    run.plot("weights").save(tmp_path / "a.svg")
    bias = f"b = {run.optimum().bias[0]:.2f}".replace("-", "−")
    assert bias in " ".join(words_in(tmp_path / "a.svg"))


def test_the_bars_that_fit_are_the_largest_weights_in_order(tmp_path):
    X = np.random.default_rng(0).normal(size=(60, 30))
    data = lc.Dataset.from_arrays(X, X[:, -1] > 0)
    run = lc.train(data, rule="logistic", epochs=2, standardize=False)
    run.plot("bars").save(tmp_path / "a.svg")
    shown = [word for word in words_in(tmp_path / "a.svg") if word in data.feature_names]
    by_size = [data.feature_names[j] for j in np.argsort(-np.abs(run.model.weights[0]))]
    assert 5 <= len(shown) < 30 and shown == by_size[: len(shown)]


def test_a_curve_that_is_off_the_scale_leaves_the_chart(tmp_path):
    scale = ChartScale.holding(np.array([0.02, 0.5]), is_share=False, is_log=True)
    below, inside, above = scale.heights(np.array([0, 0.1, 1e300]))
    assert below < scale.low - 1 and inside == -1 and above > scale.high + 1
    wild = lc.compare(lc.load("overlap"), {"lr": [0.01, 5]}, rule="delta", epochs=1)
    wild.plot().save(tmp_path / "a.svg")
    assert any("leaves the chart" in text for text in words_in(tmp_path / "a.svg"))


@pytest.mark.parametrize("view", ["plane", "before-after", "step", "weights", "roc", "confusion"])
def test_a_name_of_400_characters_is_cut_short(view, tmp_path):
    names = ["very long " * 40 + end for end in "abcd"]
    data = lc.Dataset.from_arrays(POINTS, names[:2], names[2:])
    options = {"equation": True} if view == "plane" else {}
    lc.train(data, rule="logistic", epochs=1).plot(view, **options).save(tmp_path / "a.svg")
    assert not any("very long " * 6 in text for text in words_in(tmp_path / "a.svg"))


def test_the_switches(tmp_path):
    def drawn(flags):
        assert render(f"fruit --step 3 {flags}", tmp_path / "a.svg") == 0
        return (tmp_path / "a.svg").read_text(encoding="utf-8")

    usual = drawn("")
    assert "this step" in usual and "this step" not in drawn("--no-marks")
    assert " = " not in usual and " = " in drawn("--equation")
    assert drawn("--grid").count("<polyline") > usual.count("<polyline") + 10


@pytest.mark.parametrize(
    ("flags", "size"),
    [("--width 333 --height 777", (333, 777)), ("--height 360 --scale 2", (1280, 720))],
)
def test_a_png_has_exactly_the_size_asked_for(flags, size, tmp_path):
    assert render(f"fruit {flags}", tmp_path / "a.png") == 0
    with Image.open(tmp_path / "a.png") as png:
        assert png.size == size


@pytest.mark.parametrize(
    ("words", "out", "reason"),
    [
        ("missing.csv --width 100000", "a.png", "from 100 to 8,000"),
        ("missing.csv --width 8000 --scale 4", "a.png", "64 million"),
        ("missing.csv --font-size nan", "a.png", "font size"),
        ("missing.csv --width 300 --font-size 40", "a.pdf", "smaller type"),
        ("missing.csv --width 4000", "a.gif", "1920 × 1200"),
        ("missing.csv", "a.jpg", ".pdf, .gif or .html"),
        ("iris --view network", "a.png", "no hidden units"),
        ("iris --view step --step 0", "a.png", "No step"),
        ("missing.csv --scale 2", "a.svg", "no scale"),
        ("missing.csv --scale 2", "a.html", "no scale"),
        ("iris --view confusion --grid", "a.png", "no grid"),
        ("iris --view pairs --step 3", "a.png", "every step"),
        ("iris --view softmax --epochs 1", "a.gif", "every step"),
        ("blobs --rule perceptron --view curves --track loss", "a.png", "from mistakes"),
    ],
)
def test_what_cannot_be_drawn_is_refused_first(words, out, reason, tmp_path, capsys):
    assert render(words, tmp_path / out) == 2
    assert reason in capsys.readouterr().err and not (tmp_path / out).exists()


def test_a_pdf_is_a_slide_of_vectors(tmp_path):
    awkward_run().plot("curves", width=1280).save(tmp_path / "a.pdf")
    content = (tmp_path / "a.pdf").read_bytes()
    box = re.search(rb"/MediaBox \[(.*?)\]", content)[1]
    assert list(map(float, box.split())) == [0, 0, 960, 540]
    assert b"/Subtype /Image" not in content and b"/FontFile" in content


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")
def test_users_text_stays_text_in_a_pdf_and_has_its_size(tmp_path):
    heights = []
    for points in (12, 24):
        awkward_run().plot(width=1280, font_size=points).save(tmp_path / "a.pdf")
        command = ["pdftotext", "-bbox", tmp_path / "a.pdf", "-"]
        page = Page(subprocess.run(command, capture_output=True, text=True).stdout)
        assert all(word in page.text for name in CLASSES + FEATURES for word in name.split())
        heights.append(np.median([float(w["ymax"]) - float(w["ymin"]) for w in page.all("word")]))
    assert heights[1] == pytest.approx(2 * heights[0], rel=0.05) and 22 < heights[1] < 36


def test_users_text_stays_text_in_svg_and_html(tmp_path):
    run = awkward_run()
    run.plot().save(tmp_path / "a.svg")
    assert {*CLASSES, *FEATURES} <= set(words_in(tmp_path / "a.svg"))
    assert "sans-serif" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    (frame,) = Page(run.animate()._repr_html_()).all("iframe")
    _, drawing, working = frames_of(frame["srcdoc"])[1]
    assert set(CLASSES) <= set(ElementTree.fromstring(drawing).itertext())
    assert working == run.explain(1)._repr_html_() and CLASSES[0] in Page(working).text
    assert "</script>" not in working and "$x$" not in working


def pixels_of(drawing):
    image = QImage(1280, 720, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(drawing.encode()).render(painter)
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


def test_a_page_works_each_step_draws_it_as_the_svg_does_and_refers_to_nothing_outside(tmp_path):
    run = awkward_run()
    run.animate(step=2, width=640).save(tmp_path / "a.html")
    run.plot(step=2, width=640).save(tmp_path / "a.svg")
    text, still = ((tmp_path / name).read_text(encoding="utf-8") for name in ("a.html", "a.svg"))
    _, (_, _, working), (_, drawing, _) = frames_of(text)
    assert "Step 1: x = (1, 2)" in Page(working).text
    assert np.abs(pixels_of(drawing) - pixels_of(still)).max() < 64
    assert "://" not in text and "default-src 'none'" in text


def test_a_hundred_frames_of_iris_would_take_under_a_megabyte(tmp_path):
    assert render("iris --step 19 --width 1280", tmp_path / "a.html") == 0
    assert len(frames_of((tmp_path / "a.html").read_text(encoding="utf-8"))) == 20
    assert (tmp_path / "a.html").stat().st_size < 1e6 / 5


def test_frames_that_will_not_compress_are_thinned_to_fit():
    noise = np.random.default_rng(0).bytes
    slides = [Slide(step, base64.b64encode(noise(100_000)).decode(), None) for step in range(40)]
    text = slider_page("noise", slides, False, unwatched)
    assert len(text) < 5e6 and [step for step, _, _ in frames_of(text)] == [*range(0, 40, 2), 39]


def test_a_figures_label_leaves_a_crowd_to_find_free_ground():
    crowd = np.random.default_rng(0).uniform([0, 0], [400, 300], (20_000, 2))
    image = QImage(QSize(600, 300), QImage.Format.Format_RGB32)
    image.fill("#000000")
    with theme.figure_context(theme.LIGHT), QPainter(image) as painter:
        canvas = Canvas(painter, Coordinates(Box(0, 600, 0, 300), QRectF(0, 0, 600, 300)))
        canvas.keep_clear(crowd)
        canvas.label(QPointF(100, 150), "error 1.5")
    green = np.frombuffer(image.constBits(), np.uint8).reshape(300, 600, 4)[:, :, 1]
    backing = np.flatnonzero((green > 200).any(axis=0))
    assert len(backing) > 20 and 400 < backing.min() < 440


def test_a_perceptrons_page_has_a_frame_for_each_update_and_no_idle_ones():
    run = lc.train(lc.load("blobs"))
    weights = np.array([run.model_at(step).weights.ravel() for step in range(run.steps + 1)])
    updates = np.flatnonzero(np.diff(weights, axis=0).any(axis=1)) + 1
    assert animation_steps(Experiment.of(run), run.steps) == [0, *updates, run.steps]


@pytest.mark.parametrize("options", [{}, {"hidden": 2}, {"expand": "product"}, {"rule": "slope"}])
def test_every_figure_copes_with_every_class_switched_off(start, options):
    app = start("xor", **options)
    for index in (0, 1):
        app.session.editor.switch_class(index, False)
    app.settle()
    opened = Opened.of(app.document.run, app.document.view)
    for name in figures().values():
        if not why_not_drawn(name, app.document.experiment):
            figure = FigureWidget(opened, name, parent=app.window, style=FigureStyle(equation=True))
            figure.present(app.document.frame)
            assert figure.image().width() > 100
            figure.finish()
