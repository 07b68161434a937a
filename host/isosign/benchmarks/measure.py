"""Running the benchmarks: on a board, in an emulator or in the model."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, NamedTuple

from .. import __version__, emulators, resources
from ..client.connection import connect, emulator_of
from ..errors import InputError, ResearchOnly, Unsupported
from ..formats.files import StrPath
from ..protocol import wire
from ..protocol.commands import Command
from ..protocol.device import Device, scheme_name
from ..records import Progress
from ..schemes.registry import scheme_names, scheme_table
from ..workers import Workers
from .building import own_image
from .extras import require_extra
from .results import UNITS, Result, Run

Source = Literal["board", "count", "model"]
Kernels = Literal["assembly", "portable", "both"]

SEED = "29cdbaabf2fbe3467cc254f81be8e78d765a2e63339fc99a66320db73158a35a"  # any would do
#: Seconds. A device is silent while it times, and a whole Yoo signature in portable C takes a board minutes.
TIMEOUT = 60
_SOURCE_OF_COUNTER = {"board": "board", "instructions": "count"}


class _Found(NamedTuple):
    source: str
    machine: str
    compiler: str
    results: list[Result]
    sizes: dict[str, dict[str, int]]


@dataclass(frozen=True)
class _Plan:
    schemes: Sequence[str]
    operations: Sequence[str]
    research: bool
    seed: bytes
    progress: Callable[[Progress], None]

    def choose_schemes(self, offered: Iterable[str]) -> list[str]:
        offered = list(offered)
        allowed = [name for name in offered if self.research or not _is_research(name)]
        for pattern in [*self.schemes, *(each.partition(":")[0] for each in self.operations if ":" in each)]:
            if not any(fnmatchcase(name, pattern) for name in offered):
                raise InputError(f"the firmware has no scheme {pattern[:64]!r}: choose from {', '.join(offered)}")
            if not any(fnmatchcase(name, pattern) for name in allowed):
                raise ResearchOnly(f"{pattern} is broken or too weak to trust: pass --research to time it")
        if not allowed:
            raise ResearchOnly("the firmware has only research schemes: pass --research to time them")
        return [name for name in allowed if any(fnmatchcase(name, pattern) for pattern in self.schemes or "*")]

    def choose(self, offered: Mapping[str, Iterable[str]]) -> list[tuple[str, str]]:
        """The schemes and operations to run."""
        pairs = [(scheme, operation) for scheme in self.choose_schemes(offered) for operation in offered[scheme]]
        if not self.operations:
            return [pair for pair in pairs if not pair[1].startswith("whole-")]
        chosen = set()
        for pattern in self.operations:
            if not (found := {p for p in pairs if fnmatchcase(":".join(p) if ":" in pattern else p[1], pattern)}):
                names = ", ".join(dict.fromkeys(operation for _, operation in pairs))
                raise InputError(f"these schemes have no operation {pattern[:64]!r}: choose from {names}")
            chosen |= found
        return [pair for pair in pairs if pair in chosen]


def bench(
    *,
    source: Source | None = None,
    schemes: Sequence[str] = (),
    operations: Sequence[str] = (),
    kernels: Kernels = "assembly",
    device: str | None = None,
    image: StrPath | None = None,
    research: bool = False,
    seed: str = SEED,
    timeout: float | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Run:
    """Times operations on throwaway keys, with the inputs that `seed` gives: 32 bytes in hexadecimal.

    `schemes` and `operations` are names or shell patterns, and an operation may be SCHEME:OPERATION. Without them,
    all run but Yoo's whole signatures. Without `source`, it is what `device` counts, or else the model. `device` and
    `image` default to ISOSIGN_DEVICE and ISOSIGN_IMAGE; a count needs neither, and then runs in QEMU.
    """
    plan = _Plan(schemes, operations, research, _seed_of(seed), progress or (lambda _: None))
    device, image = device or os.environ.get("ISOSIGN_DEVICE"), image or os.environ.get("ISOSIGN_IMAGE")
    if source is not None and source not in UNITS:
        raise InputError(f"the source is one of {', '.join(UNITS)}")
    if source == "board" and not device:
        raise InputError("no board: pass --device with its serial port, or use --source count or model")
    modelled = source == "model" or not (source or device)
    emulated = ("qemu", None) if modelled or not device else emulator_of(device)
    if emulated and (source == "board" or emulated[0] == "native" or emulators.KINDS[emulated[0]].board.zephyr):
        raise InputError(
            f"{emulated[0]} counts no {UNITS[source or 'count']}: use --source model, or --source count with "
            "qemu or renode, or --source board with a board's serial port"
        )
    if (image or not emulated) and kernels != "assembly":
        raise InputError("a board or a given image has the kernels that it was built with: leave out --kernels")

    if emulated or image:  # A board's counts need no image to be read.
        require_extra("bench", "bench")

    commit, parts = _commit(), []
    for kind in ("assembly", "portable") if kernels == "both" else (kernels,):
        path = Path(image) if image else own_image(emulators.KINDS[emulated[0]].board, kind) if emulated else None
        if modelled and path:
            parts.append(_from_model(plan, path))
            continue
        with tempfile.TemporaryDirectory(prefix="isosign-") as folder:  # An emulator's own state stays untouched.
            name = f"{emulated[0]}:{folder}/state" if emulated else device
            parts.append(_from_device(plan, name, path, source, timeout or TIMEOUT))
    first = parts[0]
    results = [result for part in parts for result in part.results]
    sizes = {kind: table for part in parts for kind, table in part.sizes.items()}
    date = datetime.now(UTC).isoformat(timespec="seconds")
    return Run(first.source, first.machine, commit, first.compiler, date, plan.seed.hex(), results, sizes)


def _from_model(plan: _Plan, path: Path) -> _Found:
    from .image import Image
    from .model import Machine

    image = Image(path)
    with Machine(image) as machine:
        offered = machine.operations()
    jobs = plan.choose(offered)
    running: set[Machine] = set()

    def measure(job: tuple[str, str]) -> list[Result]:
        with Machine(image) as machine:
            running.add(machine)
            try:
                workers.checkpoint()
                return machine.measure(*offered[job[0]][job[1]], plan.seed)
            finally:
                running.discard(machine)

    results = []
    with Workers() as workers:
        try:
            plan.progress(Progress("benchmarks", 0, len(jobs)))
            for done, found in enumerate(workers.each(measure, jobs), 1):
                results += found
                plan.progress(Progress("benchmarks", done, len(jobs)))
        finally:
            workers.stop()
            for unfinished in running.copy():
                unfinished.stop()
    return _Found("model", "the pipeline model", image.text_at(image.symbols["bench_compiler"]), results, {})


def _from_device(plan: _Plan, name: str | None, path: Path | None, wanted: str | None, timeout: float) -> _Found:
    sizes = None
    if path and path.suffix == ".elf":
        from .image import Image

        sizes = Image(path).function_sizes()
    with connect(name, image=path, research=plan.research) as signer:
        device, info = signer.device, signer.device.info()
        source = _SOURCE_OF_COUNTER.get(info.counter)
        if source is None or wanted not in (None, source):
            has = f"counts {UNITS[source]}: use --source {source}" if source else "counts no cycles or instructions"
            raise InputError(f"the device {has}")
        offered: dict[str, list[str]] = {scheme: [] for scheme in info.schemes}
        for scheme in plan.choose_schemes(info.schemes):
            reply = _list(device, scheme)
            compiler, kernels, size = reply.text(), reply.text(), reply.number(4)
            while reply:
                offered[scheme].append(reply.text())
        jobs = plan.choose(offered)
        # A repeated request would interrupt the core, and show in its count.
        device.line.resends, device.line.timeout = False, timeout
        results = []
        for done, (scheme, operation) in enumerate(jobs):
            plan.progress(Progress("benchmarks", done, len(jobs)))
            reply = device.call(Command.BENCH, scheme_name(scheme) + wire.text(operation) + plan.seed)
            stack, samples = reply.number(4), []
            while reply:
                samples.append(reply.number(8))
            results.append(Result(scheme, operation, kernels, info.cpu, samples, stack, size))
    return _Found(source, f"{info.port} on {info.board}", compiler, results, {kernels: sizes} if sizes else {})


def _list(device: Device, scheme: str) -> wire.Reader:
    try:
        return device.call(Command.BENCH, scheme_name(scheme))
    except Unsupported as error:
        raise Unsupported(
            "this firmware has no benchmarks: build it with -DISOSIGN_BENCH=ON, or for Zephyr -DCONFIG_ISOSIGN_BENCH=y"
        ) from error


def _is_research(scheme: str) -> bool:
    return scheme not in scheme_names() or bool(scheme_table(scheme, research=True).research)


def _seed_of(text: str) -> bytes:
    try:
        seed = bytes.fromhex(text)
    except ValueError:
        seed = b""
    if len(seed) != len(SEED) // 2:
        raise InputError(f"a seed is {len(SEED)} hexadecimal digits")
    return seed


def _commit() -> str:
    """Of the checkout, or else of the repository in which this runs."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=10"]
    try:
        return subprocess.check_output(command, cwd=resources.checkout(), text=True, stderr=subprocess.DEVNULL).strip()
    except (OSError, subprocess.CalledProcessError):
        return f"none (isosign {__version__})"
