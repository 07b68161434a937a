"""The command that tests a board and writes a report."""

import os
import tempfile
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from .. import __version__
from ..benchmarks.building import own_image
from ..benchmarks.checkup import Checkup, check_up
from ..benchmarks.extras import require_extra
from ..benchmarks.measure import bench
from ..benchmarks.reports import markdown_table, markdown_text, text_table
from ..benchmarks.results import Result
from ..client.connection import connect, emulator_of
from ..client.signer import Signer
from ..emulators import images
from ..errors import DeviceError, IsosignError
from ..schemes.registry import DEFAULT_SCHEME
from . import terminal
from .context import Context, Yes
from .declarations import Option, command
from .outputs import WRITTEN, shown

_TITLE = "# isosign checkup\n"
_PHASES = ("keygen", "offline", "online")
_UNITS = {"board": "cycles on this board", "instructions": "instructions", "nanoseconds": "nanoseconds"}
_Report = Option("--output", "-o", metavar="FILE", help="Where the report goes.")


@command(example="isosign checkup --device /dev/ttyUSB0")
def checkup(context: Context, output: Annotated[Path, WRITTEN, _Report] = Path("checkup.md"), yes: Yes = False) -> None:
    """Test a blank board: line, known answers, entropy, counter, storage and speed. The report holds no secret."""
    write = context.output(output, yes, ours=lambda start: start.startswith(_TITLE.encode()))
    found = _check_device(context)
    checks = [("Check", "Result", "Detail"), *((each.check, each.verdict, each.detail) for each in found.findings)]
    modelled, why_not = _model(context) if found.counts else ([], "")
    speed = _speed(found, modelled)
    board = _board(found)

    parts = [_TITLE.strip(), markdown_table([("Part", "Is"), *board.items()]), markdown_table(checks)]
    parts += [markdown_table(speed), markdown_text(why_not)] if found.counts else []
    write("\n\n".join(filter(None, parts)) + "\n")
    verdict = f"{'No' if found.passed else 'A'} check failed. The report is in {shown(output)}."
    text = "\n\n".join(filter(None, [text_table(checks), text_table(speed) if found.counts else "", why_not, verdict]))
    model = [{"phase": each.operation, "core": each.core, "modelled_cycles": each.mean} for each in modelled]
    data = {**board, "checks": list(map(asdict, found.findings)), "measured": found.counts, "model": model}
    context.report({**data, "counter": found.info.counter, "report": output}, text, good=found.passed)
    if not found.passed:
        raise SystemExit(DeviceError.exit_status)


def _check_device(context: Context) -> Checkup:
    """An emulator runs on a state of its own, and starts anew with each connection."""
    name = context.device or os.environ.get("ISOSIGN_DEVICE") or ""
    emulated = emulator_of(name)

    def restart() -> bool:
        if emulated or not terminal.can_answer():
            return bool(emulated)
        context.progress.clear()
        terminal.ask("Switch the board off and on, give it time to start, and press Enter. ")
        return True

    with tempfile.TemporaryDirectory(prefix="isosign-") as folder:

        def opened(passphrase: str) -> AbstractContextManager[Signer]:
            return connect(
                f"{emulated[0]}:{folder}/state" if emulated else name,
                passphrase=passphrase,
                image=context.image,
                cores=context.cores,
                timeout=context.timeout,
                wait=context.wait,
                baud=context.baud,
                create=True,
                progress=context.progress,
            )

        return check_up(opened, restart)


def _model(context: Context) -> tuple[list[Result], str]:
    """The modelled cycles of the same phases, or else why there are none."""
    try:
        require_extra("bench", "the model")
        image = own_image(images.VIRT, "assembly")  # The board's own image is for another port, and has no benchmarks.
        run = bench(
            source="model", schemes=[DEFAULT_SCHEME], operations=_PHASES, image=image, progress=context.progress
        )
        return run.results, ""
    except IsosignError as error:
        return [], f"The model did not run: {error}."


def _speed(found: Checkup, modelled: Sequence[Result]) -> list[Sequence[str]]:
    cores = sorted({each.core for each in modelled})
    cycles = {(each.operation, each.core): f"{each.mean:,}" for each in modelled}
    head = [DEFAULT_SCHEME, _UNITS.get(found.info.counter, ""), *(f"modelled cycles, {core}" for core in cores)]
    rows = [[phase, f"{count:,}", *(cycles[phase, core] for core in cores)] for phase, count in found.counts.items()]
    return [head, *rows]


def _board(found: Checkup) -> dict[str, str]:
    info = found.info
    return {
        "board": f"{info.board} ({info.port} port)",
        "cpu": f"{info.cores} × {info.cpu}, with the {info.kernels} routines",
        "button": "yes" if info.button else "none",
        "firmware": f"{info.firmware.version}, image {info.firmware.image}",
        "host": f"isosign {__version__}",
    }
