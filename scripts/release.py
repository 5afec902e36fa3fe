"""Make dist/ ready to publish: add its checksums, and print the changelog's entry.

Usage: python scripts/release.py TAG REPOSITORY_ADDRESS
"""

import hashlib
import re
import runpy
import sys
from pathlib import Path

DOWNLOADS = {
    "windows-amd64.zip": "Windows",
    "macos-arm64.zip": "A Mac with Apple silicon",
    "macos-x86_64.zip": "A Mac with an Intel processor",
    "linux-x86_64.tar.xz": "Linux",
}

tag, address = sys.argv[1:]
version = runpy.run_path("linclass_gui/base/version.py")["VERSION"]
if tag != f"v{version}":
    sys.exit(f"The tag is {tag}, but the source is version {version}.")

changelog = Path("CHANGELOG.md").read_text(encoding="utf-8")
entry = re.search(rf"^## {re.escape(version)}\n(.*?)(?=^## |\Z)", changelog, re.M | re.S)
if not entry:
    sys.exit(f"CHANGELOG.md has no entry for {version}.")

files = {f"linclass-{version}-{ending}": system for ending, system in DOWNLOADS.items()}
files[f"linclass_gui-{version}-py3-none-any.whl"] = "Python and notebooks"
if missing := [name for name in files if not Path("dist", name).is_file()]:
    sys.exit(f"dist/ lacks {', '.join(missing)}.")
sums = [f"{hashlib.sha256(Path('dist', name).read_bytes()).hexdigest()}  {name}" for name in files]
Path("dist/SHA256SUMS").write_text("\n".join(sums) + "\n", encoding="utf-8")

rows = "".join(f"| {system} | `{name}` |\n" for name, system in files.items())
notes = f"| For | Download |\n|---|---|\n{rows}\nSee [Installing](docs/install.md).\n{entry[1]}"
# A release's page is not in the repository, so its links must be whole addresses.
print(re.sub(r"\]\((?!\w+:)", f"]({address}/blob/{tag}/", notes))
