"""bench on real firmware: a copy of the source, built with one parameter set."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from unittest.mock import patch

import pytest

import isosign
from isosign.errors import Unsupported
from isosign.protocol import wire
from isosign.protocol.commands import Command
from isosign.protocol.device import Device
from support.commandline import ROOT

FIELD = {"research": True, "operations": ["fp2-*"]}
#: Takes about 5% of the cycles that the kernel does, and adds nothing to its stack and little to its size.
DELAY = "  mov x9, #19\n9:\n  subs x9, x9, #1\n  b.ne 9b\n"


def build(source):
    subprocess.run(["cmake", "--build", "build", "--target", "isosign-image"], cwd=source, check=True)
    return source / "build" / "isosign.elf"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for folder in ("boards", "cmake", "firmware"):
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.copy(ROOT / "CMakeLists.txt", copy)
    options = ["-DISOSIGN_PORT=bare", "-DISOSIGN_BENCH=ON", "-DISOSIGN_SETS=sidh503"]
    subprocess.run(["cmake", "-Bbuild", "-GNinja", "--toolchain=cmake/aarch64.cmake", *options], cwd=copy, check=True)
    return copy


@pytest.fixture(scope="module")
def image(source):
    return shutil.copy(build(source), source / "original.elf")


def test_a_kernel_that_is_5_percent_slower_fails_the_gate(cli, source, image):
    kernels = source / "firmware/arch/aarch64/p503.S"
    kernels.write_text(kernels.read_text().replace("\np503_routine_mul:\n", f"\np503_routine_mul:\n{DELAY}"))
    for name, built in (("old.json", image), ("same.json", image), ("new.json", build(source))):
        cli("bench", "--image", built, "--research", "--operation", "fp2-mul", "--operation", "fp2-sqr", "-o", name)
    cli("compare", "old.json", "same.json", "--threshold", "0")
    failures = cli.json("compare", "old.json", "new.json", status=1)["failures"]
    assert [failure["result"] for failure in failures] == [f"sidh503 fp2-mul (aarch64, cortex-a5{n})" for n in "73"]
    assert all("more cycles in p503_routine_mul" in failure["problems"][1] for failure in failures)
    cli("compare", "old.json", "new.json", "--threshold", "6.5")


def test_counts_are_the_same_on_every_run_and_the_stack_is_the_models(image):
    first, second = (isosign.bench(source="count", image=image, research=True) for _ in range(2))
    assert first.results == second.results
    modelled = {result.operation: result for result in isosign.bench(image=image, research=True).results}
    assert [result.operation for result in first.results] == list(modelled)
    for counted in first.results:
        assert counted.stack == pytest.approx(max(256, modelled[counted.operation].stack), abs=64)
    assert sum(modelled["exchange"].profile.values()) == pytest.approx(modelled["exchange"].mean, abs=100)


def test_a_running_device_is_reached_over_its_port(cli, image):
    with cli.emulating("qemu-a57:state", "--image", image):
        options = ["--device", cli.folder / "port", "--research", "--operation", "fp2-mul"]
        run = cli.json("bench", *options, "-o", "run.csv", "-o", "run.md", "-o", "run.json")
        assert (run["source"], run["results"][0]["core"]) == ("count", "cortex-a57")
        assert json.loads(cli.read("run.json")) | {"ok": True} == run
        assert "counts instructions" in cli.fails("bench", *options, "--source", "board")

        # No board is at hand, so this one claims to count cycles.
        info, call, port = Device.info, Device.call, str(cli.folder / "port")

        def stuck(device, command, arguments=b""):
            reply = call(device, command, arguments)
            return wire.Reader(bytes(4 + 8)) if command == Command.BENCH and b"fp2" in arguments else reply

        with patch.object(Device, "info", lambda device: replace(info(device), counter="board")):
            with patch.dict(sys.modules, capstone=None, elftools=None, unicorn=None):  # A board needs no extra.
                assert isosign.bench(device=port, **FIELD).unit == "cycles on a board"
            with patch.object(Device, "call", stuck), pytest.raises(isosign.InputError, match="stands still"):
                isosign.bench(device=port, **FIELD)


def test_the_device_refuses_what_it_cannot_time(tmp_path):
    with isosign.connect(f"native:{tmp_path}/state") as signer:
        scheme = wire.text("signhd329")
        with pytest.raises(Unsupported, match="no benchmark named 'nothing'"):
            signer.device.call(Command.BENCH, scheme + wire.text("nothing") + bytes(32))
        with pytest.raises(isosign.InputError, match="malformed"):
            signer.device.call(Command.BENCH, scheme + wire.text("fp2-mul") + bytes(31))
        with pytest.raises(isosign.InputError, match="--research"):
            signer.device.call(Command.BENCH, wire.text("sidh503"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"schemes": ["sidh503"]}, "--research"),
        ({"schemes": ["sidh5"]}, "choose from sidh503"),
        ({"operations": ["mul"], "research": True}, "choose from exchange"),
        ({"seed": "12"}, "64 hexadecimal"),
        ({"source": "board"}, "no board"),
        ({"source": "board", "device": "qemu:state"}, "no cycles"),
        ({"device": "native:state"}, "no instructions"),
        ({"kernels": "both"}, "leave out --kernels"),
        ({"image": ROOT / "README.md"}, "not an ELF"),
        ({"image": shutil.which("true")}, "no benchmarks"),
    ],
)
def test_bad_input_names_its_cause(image, options, words):
    with pytest.raises(isosign.InputError, match=words):
        isosign.bench(**{"image": image} | options)


def test_an_output_that_cannot_be_written_is_refused_first(cli):
    assert "must end in" in cli.fails("bench", "--output", "run.txt")
    assert "folder" in cli.fails("bench", "--output", "nowhere/run.json")
