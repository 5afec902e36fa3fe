"""The program that the self-contained app runs."""

import sys

from linclass_gui.cli import main
from linclass_gui.learning.compiled import warm_up
from linclass_gui.learning.compiled.background import COMPILE_FLAG

if sys.argv[1:2] == [COMPILE_FLAG]:
    warm_up(sys.argv[2])
else:
    sys.exit(main())
