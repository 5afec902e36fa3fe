"""The web page in a real browser. `make browser-check` runs this, and `make test` does not."""

import re
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.teaching.homework import flat, made

SCREENSHOTS = Path(__file__).parents[2] / "build/browser"
NO_NETWORK = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=[*NO_NETWORK, "--disable-gpu"])


@pytest.fixture
def opened(browser, capsys, tmp_path, monkeypatch):
    """Open a worksheet on a small phone. It may ask for no other file, and raise no error."""
    monkeypatch.chdir(tmp_path)
    page = browser.new_page(viewport={"width": 320, "height": 640}, offline=True)
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))

    def open_sheet(words):
        versions = made(capsys, f"{words} --out sheet.html")
        page.goto((tmp_path / "sheet.html").as_uri())
        return page, versions

    yield open_sheet
    page.close()
    assert len(requests) == 1 and not errors


def tab_to(page, name):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.ariaLabel") == name:
            return
    pytest.fail(f"Tab never reaches {name}.")


def answer(page, values):
    """Type into the box that has the focus and those after it, and press Enter."""
    for place, value in enumerate(values):
        if place:
            page.keyboard.press("Tab")
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(str(value))
    page.keyboard.press("Enter")


@pytest.mark.parametrize(
    ("name", "words", "scheme"),
    [
        ("perceptron", "--versions 2", "light"),
        ("network", "--hidden 2 --activation sigmoid --notation theta", "light"),
        ("momentum", "--optimizer momentum --batch-size 4", "dark"),
        ("iris", "iris --steps 2", "light"),
    ],
)
def test_axe_finds_no_fault_and_it_fits_a_phone(opened, name, words, scheme):
    page, _ = opened(words)
    page.emulate_media(color_scheme=scheme)
    tab_to(page, page.locator("input").first.get_attribute("aria-label"))
    answer(page, [77])
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.screenshot(path=SCREENSHOTS / f"{name}.png", full_page=True)
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_keys_alone_finish_a_sheet_and_each_slip_is_named(opened):
    page, (version,) = opened("--lr 0.5 --seed 1")
    old = flat(version)
    for form, step in zip(page.locator("form").all(), version["steps"], strict=True):
        new, status = flat(step), form.get_by_role("status")
        tab_to(page, "new w₁")
        if new[0] != old[0]:
            slips = {
                "wrong way": 2 * old - new,
                "as it was": old,
                "by the rate|delta rule": 2 * new - old,
            }
            for words, values in (slips | {"not a number": ["1..2"]}).items():
                answer(page, values)
                expect(status).to_contain_text(re.compile(words))
                expect(form.get_by_label("new w₁")).to_be_focused()
            expect(form.get_by_label("new w₁")).to_have_attribute("aria-invalid", "true")
        answer(page, [f"{new[0]}".replace(".", ",").replace("-", "−"), f"{2 * new[1]}/2", new[2]])
        expect(status).to_have_text("Right.")
        old = new
    expect(page.locator(".givens:not([open])")).to_have_count(0)


def test_a_forward_pass_is_not_right_until_it_is_whole(opened):
    page, _ = opened("--hidden 2 --start 1,0,0/0,1,0//0,0,0 --activation tanh --rule logistic")
    tab_to(page, "score for the output")
    answer(page, [0])
    expect(page.get_by_role("status").first).to_contain_text("Fill in sum for h₁")


def test_each_version_has_its_own_answers_and_keeps_what_was_typed(opened):
    page, versions = opened("--versions 2")
    page.get_by_label("score").first.fill("9")
    page.get_by_label("Version").select_option("2")
    tab_to(page, "new w₁")
    answer(page, flat(versions[1]["steps"][0]))
    expect(page.get_by_role("status").first).to_have_text("Right.")
    page.get_by_label("Version").select_option("1")
    expect(page.get_by_label("score").first).to_have_value("9")
