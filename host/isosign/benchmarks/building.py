"""The images that benchmarks run when the user names none."""

from pathlib import Path

from .. import resources
from ..emulators import images
from ..errors import DeviceError, InputError


def own_image(board: images.Board, kernels: str) -> Path:
    """The project's image with "assembly" or "portable" kernels. In a checkout, it is brought up to date first."""
    checkout = resources.checkout()
    if checkout is None:
        if kernels == "portable":
            raise InputError("only a checkout can build the portable kernels: run there, or name an image with --image")
        return images.find(board)
    arguments = f"bench-image-{kernels}", f"BENCH_BOARD={board.name}"
    if not images.make(checkout, *arguments):
        raise DeviceError(f"the firmware did not build: run `make {' '.join(arguments)}` in {checkout} to see why")
    return checkout / "build" / "bench" / kernels / board.name / board.file
