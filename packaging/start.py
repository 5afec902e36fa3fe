"""The program that the self-contained app runs."""

import sys

from linclass_gui.cli import main
from linclass_gui.engine.loading import COMPILE_FLAG, compile_everything

if sys.argv[1:2] == [COMPILE_FLAG]:
    compile_everything()
else:
    sys.exit(main())
