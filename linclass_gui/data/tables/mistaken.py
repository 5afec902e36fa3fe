"""Name the texts that people save by mistake in place of a table."""

import re

from linclass_gui.base.errors import LinclassError

_TAGS = "html|head|body|meta|title|link|script|style|div|span|main|section|table|pre|h1"
_WEB_PAGE = re.compile(
    rf"\s*+(?:(?:<\?xml.*?>|<!--.*?-->)\s*+)*+<(?:!doctype\s+html|{_TAGS})[\s>]", re.I | re.S
)


def refuse_if_mistaken(text: str) -> None:
    """Raise an error that says what the text is, if it is known to be no table."""
    if _WEB_PAGE.match(text) or "\nContent-Type: multipart/related" in text[:1000]:
        raise LinclassError(
            "It is a saved web page, not a table. Go back to the page and use its link to "
            "download the raw file, or copy the table's cells and paste them."
        )
    if text.startswith("<?xml"):
        raise LinclassError("It is XML, which cannot be read. Save the table as CSV or xlsx.")
    if text.startswith("version https://git-lfs"):
        raise LinclassError(
            "It is a Git LFS pointer, which only stands for the table. Download the file itself."
        )
