"""`python -m linclass_gui` is the `linclass` command."""

from linclass_gui.cli import main

raise SystemExit(main())
