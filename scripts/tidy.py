"""Runs clang-tidy on source files in parallel, CUDA included.

Usage: tidy.py BUILD_FOLDER FILE...
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLANG_TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parents[1]
SOURCE_SUFFIXES = (".c", ".cpp", ".cu")
INCLUDED_FILE = re.compile(r'^#include "(.*)"', re.MULTILINE)
START_OF_FINDING = re.compile(r"^(?=.*: error: )", re.MULTILINE)


def compile_commands(build: Path) -> dict[Path, list[list[str]]]:
    """A file that is built once for each instruction set has several."""
    commands: dict[Path, list[list[str]]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        commands.setdefault(Path(entry["file"]).resolve(), []).append(shlex.split(entry["command"]))
    return commands


def portable_flags(command: list[str]) -> list[str]:
    """The flags of a GCC or nvcc command that change what is parsed, as clang spells them."""
    flags: list[str] = []
    words = iter(command[1:])
    for word in words:
        if word == "-isystem":
            flags += [word, next(words)]
        elif word.startswith("-isystem="):
            flags += word.split("=", 1)
        elif word.startswith(("-I", "-D", "-U", "-m", "-std=", "-fopenmp", "-Wall", "-Wextra", "-Wno-")):
            flags.append(word)
    return flags


def cuda_flags(nvcc: str) -> list[str]:
    toolkit = Path(nvcc).resolve().parents[1]
    return [
        *("-x", "cuda", "--cuda-host-only", "--cuda-gpu-arch=sm_75", "-Wno-unknown-cuda-version"),
        *(f"--cuda-path={toolkit}", "-isystem", str(toolkit / "include/cccl")),
        *("-include", str(ROOT / "scripts/tidy_cuda.cuh")),
    ]


def fallback_command(source: Path) -> list[str]:
    """For a file that this build does not compile, such as one of a project that tests the installed library."""
    compiler = "nvcc" if source.suffix == ".cu" else "c++"
    return [compiler, "-std=c11" if source.suffix == ".c" else "-std=c++20", f"-I{ROOT / 'src'}"]


def batches_of(commands: dict[Path, list[list[str]]]) -> dict[Path, Path]:
    """The file that includes each source of a batch. Checking that one parses the batch's headers once."""
    return {
        Path(source).resolve(): batch
        for batch in commands
        if batch.parent.name == "Unity"
        for source in INCLUDED_FILE.findall(batch.read_text())
    }


def settings_of(source: Path) -> Path:
    return next(file for folder in source.parents if (file := folder / ".clang-tidy").exists())


def variants(source: Path, commands: list[list[str]]) -> list[list[str]]:
    """The step kernel's differ in constants alone, and its first and last have both layouts and both precisions."""
    return [commands[0], commands[-1]] if source.name == "step_kernel.cu" and len(commands) > 2 else commands


def findings(source: Path, settings: Path, command: list[str]) -> str:
    flags = portable_flags(command)
    if source.suffix == ".cu":
        nvcc = shutil.which(command[0])
        if nvcc is None:
            print(f"skipped {source}: there is no nvcc", flush=True)
            return ""
        flags += cuda_flags(nvcc)
    options = ["--quiet", f"--config-file={settings}"]
    run = subprocess.run([CLANG_TIDY, *options, source, "--", *flags], capture_output=True, text=True, check=False)
    return "" if run.returncode == 0 else run.stdout or f"{source}: status {run.returncode}\n{run.stderr}"


def main(build: str, *files: str) -> int:
    commands = compile_commands(Path(build))
    batches = batches_of(commands)
    sources = [Path(file).resolve() for file in files if file.endswith(SOURCE_SUFFIXES)]
    units = {batches.get(source, source): settings_of(source) for source in sources}
    jobs = [
        (unit, settings, command)
        for unit, settings in units.items()
        for command in variants(unit, commands.get(unit, [fallback_command(unit)]))
    ]
    seen: set[str] = set()
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))) as pool:
        for text in pool.map(lambda job: findings(*job), jobs):
            # A finding in a header comes again from every file that includes it.
            for finding in filter(None, START_OF_FINDING.split(text)):
                headline = finding.partition("\n")[0]
                if headline not in seen:
                    seen.add(headline)
                    print(finding, end="", flush=True)
    print(f"clang-tidy: {len(jobs)} translation units, {len(seen)} findings")
    return 0 if jobs and not seen else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
