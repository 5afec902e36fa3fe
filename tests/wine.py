"""A pytest plug-in that skips the tests that fail only because Wine is not Windows."""

import pytest

NO_LINKS = "Wine's CreateSymbolicLink reports success and makes nothing"
REASONS = {
    "test_no_output_replaces_an_input[train mine.csv --script ./link.py]": NO_LINKS,
    "test_each_fault_is_named_with_its_page_and_key[text = '![a](link.png)'": NO_LINKS,
}


def pytest_collection_modifyitems(items):
    for item in items:
        for beginning, reason in REASONS.items():
            if item.name.startswith(beginning):
                item.add_marker(pytest.mark.skip(reason))
