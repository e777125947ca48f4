"""The real command, with a fault at its Nth step: `python faulty.py N FAULT ARGUMENT...`.

A step is the start of a process, or a change to a file under the current folder or TMPDIR. With N = 0 nothing
goes wrong, and the last line of stderr gives the number of steps.
"""

import atexit
import errno
import itertools
import os
import signal
import sys
import threading

from ndx.cli.main import main

CHANGES = {"os.rename", "os.remove", "os.link", "os.mkdir", "os.rmdir", "os.chmod"}
NEED_ROOM = {"open", "os.mkdir", "os.link"}


def is_step(event, arguments):
    if event == "subprocess.Popen":
        return True
    writes = event in CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    return writes and str(arguments[0]).startswith(folders)


def hook(event, arguments):
    if not is_step(event, arguments) or (step := next(steps)) < fatal or not fatal:
        return
    if fault == "full-disk" and event in NEED_ROOM:  # and it stays full
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(arguments[0]))
    if fault == "SIGKILL-during-git" and event == "subprocess.Popen" and arguments[0] == "git":
        threading.Timer(0.002, os.kill, [os.getpid(), signal.SIGKILL]).start()
    if fault in signal.Signals.__members__ and step == fatal:
        os.kill(os.getpid(), signal.Signals[fault])


if __name__ == "__main__":
    fatal, fault = int(sys.argv.pop(1)), sys.argv.pop(1)
    folders, steps = (os.getcwd(), os.environ["TMPDIR"]), itertools.count(1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it as ignored
    if not fatal:
        atexit.register(lambda: print(next(steps) - 1, file=sys.stderr))
    sys.addaudithook(hook)
    main()
