"""Later releases may add keys and names. They may not drop one, or change an answer."""

import inspect
import json
import re
from operator import attrgetter
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import linclass_gui as lc
from linclass_gui.base.progress import unwatched
from linclass_gui.files.saved_run import read_experiment
from linclass_gui.runs.metrics import score
from linclass_gui.teaching.lessons import read_lesson
from linclass_gui.teaching.live_numbers import State
from tests.released import answers
from tests.saving import read_run, save_run

FOLDER = Path(__file__).parent / "0.1.0"
RELEASED = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))
FORMAT_2 = json.loads((FOLDER.with_name("format-2") / "answers.json").read_text(encoding="utf-8"))
NUMBER = re.compile(r"(\d+\.\d+(?:e-?\d+)?)")


def assert_holds(now, then, tolerance, where=""):
    """`now` has all that `then` had. Numbers, in text too, may differ by rounding."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key], tolerance, f"{where}/{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, tolerance, f"{where}/{index}")
    elif "/explained/" in where:
        results = iter(worked_results(now))  # It may have gained lines.
        for old in worked_results(then):
            assert any(abs(new - old) <= max(5e-3 * abs(old), 1e-9) for new in results), where
    elif now == "given weights" or where.endswith("/settings/slope"):
        pass  # Weights that were set by hand are now the start. They are compared at step 0.
    elif isinstance(then, str):
        new, old = NUMBER.split(now), NUMBER.split(then)
        assert new[::2] == old[::2], where
        assert_holds(*([float(n) for n in text[1::2]] for text in (new, old)), tolerance, where)
    elif isinstance(then, float):
        assert abs(now - then) <= tolerance * max(1, abs(then)), where
    else:
        assert now == then, where


def worked_results(text):
    """What each line of arithmetic comes to. The words round it are free to change."""
    results = re.findall(r"^  \S+ = .* [=≈] (\S+)$", text, re.M)
    assert results
    return [float(result.replace("−", "-")) for result in results]


def tolerance_for(then):
    """Images train in float32."""
    return 1e-4 if "pixel" in json.dumps(then) else 1e-10


@pytest.mark.parametrize("name", RELEASED["runs"])
def test_a_saved_run_opens_whole_and_can_be_saved_again(name, tmp_path):
    then = RELEASED["runs"][name]
    run, view = read_run(FOLDER / name)
    assert_holds(answers.of_run(run, view), then, tolerance_for(then))
    save_run(tmp_path / name, run, view)
    assert_holds(answers.of_run(*read_run(tmp_path / name)), then, tolerance_for(then))


@pytest.mark.parametrize("index", range(len(RELEASED["pages"])))
def test_a_lesson_shows_what_it_showed(index):
    page, then = read_lesson(FOLDER / "lesson.toml").pages[index], RELEASED["pages"][index]
    experiment, view, _ = page.set_up(unwatched)
    run = experiment.run
    markdown = page.text_at(State(run, score(run.learner, run.model, run.steps), view))
    text = re.sub(r"\\(.)", r"\1", markdown)
    now = answers.of_run(run, view) | {"text": text, "controls": sorted(page.controls)}
    assert_holds(now, then, tolerance_for(then))


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_prints_what_it_printed(command, monkeypatch):
    monkeypatch.chdir(FOLDER)
    then = RELEASED["commands"][command]
    now = answers.of_command(command.split())
    if isinstance(now["printed"], str):  # The text has gained two lines and a column.
        now["printed"] = re.sub(
            r"The features are .*\nstart .*\n| +updates +[\d,]+", "", now["printed"]
        )
    assert_holds(now, then, tolerance_for(then))


@pytest.mark.parametrize("name", FORMAT_2)
def test_a_run_of_format_2_keeps_its_own_steps(name, tmp_path):
    path = FOLDER.with_name("format-2") / name
    lc.open_run(path).save(tmp_path / name)
    for experiment, view in map(read_experiment, (path, tmp_path / name)):
        now = [answers.of_run(run, view) for run in experiment.runs]
        assert_holds(now, FORMAT_2[name], tolerance_for(FORMAT_2[name]))


@pytest.mark.parametrize("name", ["network", "tipped-tie", "untrained"])
def test_an_old_run_starts_again_from_its_old_start_but_with_exact_ties(name):
    old = lc.open_run(FOLDER.with_name("format-2") / f"{name}.linclass")
    again = old.restarted(old.newest, old.settings)
    assert_array_equal(again.model.all_layers[0].weights, old.model_at(0).all_layers[0].weights)
    if name != "network":
        model = (old if name == "untrained" else again).at(80).model
        assert [*model.weights[0], *model.bias] == pytest.approx([0.3, 0.2, -0.4])


DOCUMENTED = {
    "load": "source label features classes encoding sheet header_row size noise seed",
    "train": "data",
    "compare": "data vary repeats folds",
    "open_run": "path",
    "show": "data",
    "softmax": "scores",
    "Rule": "name error loss lr",
    "Model": "weights bias confidence threshold",
    "Dataset.from_arrays": "X y",
    "Dataset.from_frame": "df label",
    "Run.model_at": "step",
    "Run.explain": "step",
    "Run.save": "path",
    "Run.plot": "view step",
    "Run.animate": "view step",
    "Comparison.plot": "",
    **{
        f"Model.{name}": "X"
        for name in ["scores", "probabilities", "distances", "predict", "transform"]
    },
}


@pytest.mark.parametrize("name", DOCUMENTED)
def test_every_documented_function_keeps_its_parameters(name):
    assert set(DOCUMENTED[name].split()) <= set(inspect.signature(attrgetter(name)(lc)).parameters)


def test_an_old_run_goes_on_with_exact_ties(tmp_path):
    lc.open_run(FOLDER.with_name("format-2") / "one-epoch.linclass").at(9).save(tmp_path / "a")
    model = lc.open_run(tmp_path / "a").at(80).model
    assert [*model.weights[0], *model.bias] == pytest.approx([0.3, 0.2, -0.4])


def test_an_old_lesson_reads_its_table_as_it_did(tmp_path):
    rows = [
        f"7{'AB'[n % 2]},{n}.5,{'mf'[n % 3 > 0]},{n % 7}.1,{['no', 'yes'][n > 9]}"
        for n in range(30)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["class,hours,sex,sleep,passed", *rows]))
    page = 'title = "a"\ntext = "b"\nsource = "t.csv"\nfeatures = "all"\n'
    (tmp_path / "a.toml").write_text(f"format = 2\n[[page]]\n{page}")
    run = read_lesson(tmp_path / "a.toml").pages[0].set_up().experiment.run
    assert (run.data.label_name, run.data.feature_names) == ("class", ("hours", "sleep"))
    assert run.settings.rule == "softmax"


@pytest.mark.parametrize(
    ("ask", "shown"), [("", "descent"), ('ask = { question = "Where next?", line = 5 }', "plane")]
)
def test_an_old_page_shows_weight_space_unless_it_asks_for_a_drawing(tmp_path, ask, shown):
    page = f'title = "a"\ntext = "b"\nsource = "blobs"\nview = {{ pane = "landscape" }}\n{ask}'
    (tmp_path / "a.toml").write_text(f"format = 2\n[[page]]\n{page}")
    assert read_lesson(tmp_path / "a.toml").pages[0].set_up().view.name == shown
