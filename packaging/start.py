"""The program that the self-contained app runs."""

import sys

from linclass_gui.cli import main
from linclass_gui.engine import warm_up
from linclass_gui.engine.background import COMPILE_FLAG

if sys.argv[1:2] == [COMPILE_FLAG]:
    warm_up(sys.argv[2])
else:
    sys.exit(main())
