"""`barpoint`, with its garbage collections written down, and with switches for what is being measured."""

import gc
import os
import signal
import time
from pathlib import Path
from unittest import mock

from barpoint import cli, datadir

UNTUNED = "UNTUNED_COLLECTOR"
COLLECTIONS = "collections.log"
"""Beside the data folder. Each line is the CPU seconds of one collection."""
STOP_GIVING_WAY, GIVE_WAY = signal.SIGUSR1, signal.SIGUSR2


def main() -> None:
    if os.environ.get(UNTUNED):
        mock.patch.multiple(gc, freeze=mock.DEFAULT, set_threshold=mock.DEFAULT).start()
    no_waiting = mock.patch("barpoint.runtime.backlog.Backlog.wait_until_empty", lambda *_: None)
    signal.signal(STOP_GIVING_WAY, lambda *_: no_waiting.start())
    signal.signal(GIVE_WAY, lambda *_: no_waiting.stop())
    began = 0.0
    with Path(os.environ[datadir.VARIABLE]).with_name(COLLECTIONS).open("wb", buffering=0) as log:

        def note(phase: str, details: object) -> None:
            nonlocal began
            if phase == "start":
                began = time.thread_time()
            else:
                log.write(b"%f\n" % (time.thread_time() - began))

        gc.callbacks.append(note)
        try:
            cli.main()
        finally:
            gc.callbacks.remove(note)


if __name__ == "__main__":
    main()
