"""A firmware image built with benchmarks, as its ELF file describes it."""

import io
from bisect import bisect_right
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.constants import P_FLAGS, SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from ..emulators import images
from ..errors import InputError
from ..formats.files import read_start

MAX_IMAGE_BYTES = 256 << 20


class Function(NamedTuple):
    address: int
    size: int
    name: str


class Segment(NamedTuple):
    address: int
    size: int
    data: bytes
    executable: bool


class Image:
    def __init__(self, path: Path) -> None:
        self.path = path
        if read_start(path, 4) != images.ELF_MAGIC:
            raise InputError(f"the image {path} is not an ELF file")
        content = read_start(path, min(path.stat().st_size, MAX_IMAGE_BYTES))
        try:
            self._read(ELFFile(io.BytesIO(content)))
        except (ELFError, ValueError, OverflowError) as error:
            raise InputError(f"the image {path} is damaged: {error}") from error
        if "bench_measure" not in self.symbols:
            raise InputError(
                f"the image {path} has no benchmarks, or no symbols: "
                "build it with -DISOSIGN_BENCH=ON, or for Zephyr -DCONFIG_ISOSIGN_BENCH=y"
            )

    def _read(self, elf: ELFFile) -> None:
        self.machine: str = elf.get_machine_arch()
        self.segments = [
            Segment(part["p_vaddr"], part["p_memsz"], part.data(), bool(part["p_flags"] & P_FLAGS.PF_X))
            for part in elf.iter_segments("PT_LOAD")
        ]
        table = elf.get_section_by_name(".symtab")
        symbols = list(table.iter_symbols()) if isinstance(table, SymbolTableSection) else []
        self.symbols: dict[str, int] = {symbol.name: symbol["st_value"] for symbol in symbols}
        # The compiler's clones, such as walk.part.0, go by the name of their original.
        self.functions = sorted(
            Function(symbol["st_value"], symbol["st_size"], symbol.name.partition(".")[0])
            for symbol in symbols
            if symbol["st_info"]["type"] == "STT_FUNC"
        )
        loaded = [part for part in elf.iter_sections("SHT_PROGBITS") if part["sh_flags"] & SH_FLAGS.SHF_ALLOC]
        self.size: int = sum(part["sh_size"] for part in loaded)  #: of code and constants

    def function_at(self, address: int) -> int:
        """An index into `functions`."""
        return max(0, bisect_right(self.functions, address, key=lambda function: function.address) - 1)

    def function_sizes(self) -> dict[str, int]:
        sizes: Counter[str] = Counter()
        for function in self.functions:
            sizes[function.name] += function.size
        return dict(sorted(sizes.items()))

    def bytes_at(self, address: int, size: int) -> bytes:
        """Up to `size` bytes."""
        for segment in self.segments:
            if 0 <= (start := address - segment.address) < len(segment.data):
                return segment.data[start : start + size]
        return b""

    def text_at(self, address: int) -> str:
        return self.bytes_at(address, 255).partition(b"\0")[0].decode(errors="replace")
