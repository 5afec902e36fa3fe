"""The processor time of `linclass worksheet` with the arguments given, from Python's start on."""

import os
import sys
import time

from linclass_gui.cli import main

os.chdir(os.environ["BENCH_SCRATCH"])
assert main(["worksheet", *sys.argv[1:]]) == 0
print(time.process_time())
