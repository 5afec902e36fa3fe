"""Later releases may add keys and names. They may not drop one, or change an answer."""

import json
import re
from pathlib import Path

import pytest

from linclass_gui.base.progress import unwatched
from linclass_gui.core.metrics import score
from linclass_gui.files.saved_run import read_run, save_run
from linclass_gui.teaching.lessons import read_lesson
from linclass_gui.teaching.live_numbers import State
from tests.released import answers

FOLDER = Path(__file__).parent / "0.1.0"
RELEASED = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))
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
        assert worked_results(now) == pytest.approx(worked_results(then), rel=5e-3, abs=1e-9), where
    elif isinstance(then, str):
        new, old = NUMBER.split(now), NUMBER.split(then)
        assert new[::2] == old[::2], where
        assert_holds(*([float(n) for n in text[1::2]] for text in (new, old)), tolerance, where)
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=tolerance, abs=tolerance), where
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
    run, view, *_ = page.set_up(unwatched)
    markdown = page.text_at(State(run, score(run.learner, run.model, run.steps), view))
    text = re.sub(r"\\(.)", r"\1", markdown)
    now = answers.of_run(run, view) | {"text": text, "controls": sorted(page.controls)}
    assert_holds(now, then, tolerance_for(then))


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_prints_what_it_printed(command, monkeypatch):
    monkeypatch.chdir(FOLDER)
    then = RELEASED["commands"][command]
    assert_holds(answers.of_command(command.split()), then, tolerance_for(then))


def test_every_public_name_keeps_its_parameters():
    now = answers.public_names()
    for name, parameters in RELEASED["names"].items():
        assert now[name][: len(parameters)] == parameters, name
