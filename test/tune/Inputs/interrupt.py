"""usage: interrupt.py SIGNAL COMMAND...

Sends the signal once the workload has blocked, and prints what became of both.
"""

import fcntl
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

signal.signal(signal.SIGINT, signal.default_int_handler)  # lit may have it ignored
tuner = subprocess.Popen(sys.argv[2:])
while not Path("blocked").exists():
    assert tuner.poll() is None
    time.sleep(0.01)
tuner.send_signal(signal.Signals[sys.argv[1]])
print("status", tuner.wait())
fcntl.flock(os.open(".uclang-tune", os.O_RDONLY), fcntl.LOCK_EX)


def workload_lives():
    try:
        return Path("/proc", Path("blocked").read_text(), "cmdline").read_bytes() != b""
    except OSError:
        return False


for _ in range(1000):
    if not workload_lives():
        print("the workload has ended")
        break
    time.sleep(0.01)
