"""The wall time and the peak memory of a whole process tree."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 5
ENV = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


@dataclass(frozen=True)
class Job:
    command: Sequence[object]
    folder: Path
    cache: Path
    prepare: Callable[[], None] = lambda: None
    status: int = 0  # of a run that worked

    def start(self) -> subprocess.Popen[bytes]:
        env = ENV | {"XDG_CACHE_HOME": str(self.cache)}
        return subprocess.Popen(list(map(str, self.command)), cwd=self.folder, env=env, stdout=subprocess.DEVNULL)


@dataclass(frozen=True)
class Cost:
    runs: Sequence[float]  # seconds
    megabytes: float = 0

    @property
    def seconds(self) -> float:
        return statistics.median(self.runs)

    def times(self, other: "Cost") -> float:
        """The median of the rounds' ratios."""
        return statistics.median(ours / theirs for ours, theirs in zip(self.runs, other.runs, strict=True))


def measure(jobs: Sequence[Job]) -> list[Cost]:
    """The jobs take turns, so that a busy moment hits them all. Memory has a run of its own, which also warms up."""
    memory = [_peak_megabytes(job) for job in jobs]
    times = zip(*([_seconds(job) for job in jobs] for _ in range(ROUNDS)), strict=True)
    return [Cost(each, peak) for each, peak in zip(times, memory, strict=True)]


def _seconds(job: Job) -> float:
    job.prepare()
    start = time.perf_counter()
    _finish(job, job.start())
    return time.perf_counter() - start


def _peak_megabytes(job: Job) -> float:
    """The proportional set size, in which a page that workers share counts once. Needs Linux; elsewhere it is 0."""
    job.prepare()
    process, peak = job.start(), 0
    while process.poll() is None:
        peak = max(peak, sum(_kilobytes(process.pid)))
        time.sleep(0.01)
    _finish(job, process)
    return peak / 1024


def _kilobytes(pid: int) -> Iterator[int]:
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        yield from (int(line.split()[1]) for line in lines if line.startswith("Pss:"))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from _kilobytes(int(child))


def _finish(job: Job, process: subprocess.Popen[bytes]) -> None:
    if process.wait() != job.status:
        raise SystemExit(f"{process.args} exited with status {process.returncode}")
