"""One name stands for one thing."""

import re
from collections import Counter
from pathlib import Path

import linclass_gui


def test_no_class_name_is_used_twice():
    files = Path(linclass_gui.__file__).parent.rglob("*.py")
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    counts = Counter(re.findall(r"^class (\w+)", source, re.M))
    assert counts and [name for name, count in counts.items() if count > 1] == []
