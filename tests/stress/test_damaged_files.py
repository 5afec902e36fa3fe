"""Cut short and mutated files of every kind either load or are refused in plain words.

LINCLASS_MUTANTS sets how many of each kind. They are read in a process with capped memory.
"""

import contextlib
import gzip
import io
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tomllib
import zipfile
from argparse import Namespace
from pathlib import Path

import pandas as pd
import pytest
import tomli_w
from PIL import Image

import linclass_gui as lc
from linclass_gui.cli.check import check
from linclass_gui.data import edits
from linclass_gui.files.saved_run import save_experiment
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.metrics import score
from tests.images import GREY, cifar_files, idx_files, tarred, write_all

MUTANTS = int(os.environ.get("LINCLASS_MUTANTS", 20))
ODD_VALUES = [
    None,
    -1,
    0,
    1,
    7,
    10**12,
    1.5,
    "",
    "x",
    "arrays/0.npy",
    "arrays/4.npy",
    [],
    [9],
    {},
    True,
]
TABLE = 'id,length,mass,pet\n1,5.1,3,cat\n2,4.9,"3,5",dog\n3,6,2,cat\n4,5,1e2,dog\n5,7,?,cat\n'
LESSON = r"""
format = 2
[[page]]
title = "At step {step}"
text = '**Bold**, $\frac{w_1}{\|w\|}$, $$\sum_i x_i^2$$ and ![a](a.png) at {accuracy}'
source = "xor"
settings = { hidden = [2], expand = ["product"] }
layers = [{ weights = [[1, 2, 3], [4, 5, 6]], bias = [0, 1] }]
view = { name = "inside", lift = 0.5, projection = [1, 2, 3, 4, 5, 6] }
ask = { question = "q", goal = { step = [5, 9] }, slips = [{ when = { step = 0 }, says = "s" }] }
[[page]]
title = "b"
text = "b"
source = "fruit"
ask = { question = "q", line = 2, within = 0.1, slips = [{ when = "far", says = "s" }] }
[[page]]
title = "c"
text = "c"
source = "and"
ask = { question = "q", choices = [{ text = "$x$", right = true }, { text = "y", says = "s" }] }
[[page]]
title = "d"
text = "d"
source = "or"
ask = { question = "q", point = [1, 1], slips = [{ point = [0, 0], says = "s" }] }
"""


def mutated(content, chance):
    content, at = bytearray(content), chance.randrange(len(content))
    near_start = chance.randrange(min(24, len(content)))
    match chance.randrange(5):
        case 0:
            del content[at:]
        case 1:
            del content[at : at + chance.randint(1, 12)]
        case 2:
            content[at:at] = chance.choice(
                [b'"', b"\n", b",", b";", b"\0", b"9999", b"-", b"[", b" "]
            )
        case 3:
            content[near_start] = chance.randrange(256)
        case 4:
            for _ in range(chance.randint(1, 4)):
                content[chance.randrange(len(content))] ^= 1 << chance.randrange(8)
    return bytes(content)


def with_an_odd_value(document, chance, values):
    node = document
    while True:
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (node[key] and isinstance(node[key], dict | list)) or chance.random() < 0.1:
            break
        node = node[key]
    node[key] = chance.choice(values)
    return document


def with_an_odd_page(text, chance):
    """One page of a lesson, with a value changed. The other pages would only take time."""
    lesson = tomllib.loads(text)
    lesson["page"] = [chance.choice(lesson["page"])]
    return tomli_w.dumps(with_an_odd_value(lesson, chance, ODD_VALUES[1:]))


def mutated_within(content, chance):
    """A sound zip with one member changed, which no checksum gives away."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if "run.json" in members and chance.random() < 0.7:
        members["run.json"] = json.dumps(
            with_an_odd_value(json.loads(members["run.json"]), chance, ODD_VALUES)
        )
    else:
        name = chance.choice(list(members))
        members[name] = mutated(members[name], chance)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return buffer.getvalue()


def use_run(path):
    run = lc.open_run(path)
    score(run.learner, run.model, run.steps)
    assert all(str(run.explain(step)) for step in {1, run.steps, run.reached} - {0} if run.reached)


def use_lesson(path):
    with contextlib.redirect_stdout(io.StringIO()):
        check(Namespace(source=path, json=True))


def use_data(path):
    assert len(lc.load(path).y)


def originals(folder):
    """For each kind: the file to damage, the path to open, and how to use it."""
    run = lc.train(lc.load("iris"), epochs=1)
    run.edited(table=edits.switch_class(run.data, 0, False), forced_row=60).at(150).save(
        folder / "a.linclass"
    )
    network = lc.train(lc.load("xor"), hidden="3,2", expand="product", epochs=1)
    comparison = Experiment.varying(network, "activation", ["relu", "tanh"]).at(70)
    save_experiment(folder / "b.linclass", comparison, View("inside"))
    pd.read_csv(io.StringIO(TABLE)).to_excel(folder / "a.xlsx", index=False)
    arff = "@relation r\n@attribute a real\n@attribute class {x,y}\n@data\n1,x\n2,y\n3,'x'\n"
    files = {
        "a.toml": (Path(__file__).parents[1] / "released/0.1.0/lesson.toml").read_bytes(),
        "b.toml": LESSON.encode(),
        "a.libsvm": b"+1 1:0.5 3:2\n-1 2:1e-3 # a note\n+1 qid:3 1:2 2:3\n-1 3:7\n",
        "a.tab": b"a\tb\tname\tpet\nc\tc\ts\td\n\t\tmeta\tclass\n1\t2\ta\tcat\n4\t5\tc\tdog\n",
        "b.csv": b"C#length,mS#name,i#skip,cD#pet\n1,a,2,cat\n3,b,4,dog\n",
        "a.csv": TABLE.encode(),
        "a.txt": TABLE.replace(",", "  ").encode("utf-16"),
        "a.csv.gz": gzip.compress(TABLE.encode(), mtime=0),
        "a.json": pd.read_csv(io.StringIO(TABLE)).to_json(orient="records").encode(),
        "a.arff": arff.encode(),
        "a.tar.gz": tarred(cifar_files()),
    }
    write_all(folder, files)
    Image.fromarray(GREY[0]).save(folder / "a.png")
    shutil.copy(Path(__file__).parents[1] / "released/0.1.0/trees.csv", folder)
    uses = {".linclass": use_run, ".toml": use_lesson}
    for name in ("a.linclass", "b.linclass", "a.xlsx", *files):
        yield folder / name, folder / name, uses.get(Path(name).suffix, use_data)
    (folder / "c.toml").write_text("[[page]]".join(LESSON.split("[[page]]")[:2]), "utf-8")
    yield folder / "a.png", folder / "c.toml", use_lesson
    for kind, members in (("idx", idx_files(False)), ("gz", idx_files()), ("cifar", cifar_files())):
        yield write_all(folder / kind, members) / next(iter(members)), folder / kind, use_data
    for suffix in ("png", "jpg", "pgm"):
        (folder / "pictures" / suffix).mkdir(parents=True)
        Image.fromarray(GREY[0]).save(picture := folder / "pictures" / suffix / f"1.{suffix}")
        yield picture, folder / "pictures", use_data


def try_mutants(folder):
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30, 3 * 2**30))
    chance, count = random.Random(0), 0
    for file, path, use in originals(folder):
        content = file.read_bytes()
        use(path)
        for _ in range(MUTANTS * (4 if use is use_run else 1)):
            within = content.startswith(b"PK") and chance.random() < 0.75
            file.write_bytes((mutated_within if within else mutated)(content, chance))
            if use is use_lesson and file.suffix == ".toml" and chance.random() < 0.6:
                file.write_text(with_an_odd_page(content.decode(), chance), "utf-8")
            signal.alarm(20)
            with contextlib.suppress(lc.LinclassError):
                use(path)
            count += 1
        file.write_bytes(content)
    signal.alarm(0)
    print(count)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.timeout(180 + MUTANTS)
def test_each_loads_or_is_refused(tmp_path):
    command = [sys.executable, "-m", "tests.stress.test_damaged_files", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    assert int(result.stdout) == 27 * MUTANTS


if __name__ == "__main__":
    try_mutants(Path(sys.argv[1]))
