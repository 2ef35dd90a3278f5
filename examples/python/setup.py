"""Builds the extension with the CMake project around this folder. CMAKE_ARGS holds further options for it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup  # type: ignore
from setuptools.command.build_ext import build_ext  # type: ignore

PROJECT = Path(__file__).resolve().parents[2]


class BuildWithCMake(build_ext):  # type: ignore
    def build_extension(self, extension: Extension) -> None:
        build = Path(self.build_temp).resolve()
        package = Path(self.get_ext_fullpath(extension.name)).resolve().parent
        # An earlier run may have cached paths into a build environment that pip has since removed.
        (build / "CMakeCache.txt").unlink(missing_ok=True)
        options = ["-DCMAKE_BUILD_TYPE=Release", "-DBUILD_TESTING=OFF", "-DROOTNET_BUILD_EXAMPLES=ON",
                   "-DROOTNET_BUILD_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}",
                   *shlex.split(os.environ.get("CMAKE_ARGS", ""))]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))
        subprocess.check_call(["cmake", "-S", PROJECT, "-B", build, *options])
        subprocess.check_call(["cmake", "--build", build, "--config", "Release", "-j", jobs, "-t", "rootnet_python"])
        package.mkdir(parents=True, exist_ok=True)
        shutil.copy(build / "python/rootnet" / Path(self.get_ext_filename(extension.name)).name, package)
        shutil.copy(PROJECT / "LICENSE", package)


version = re.findall(r"#define ROOTNET_VERSION_\w+ (\d+)", (PROJECT / "include/rootnet/version.hpp").read_text())
setup(version=".".join(version), ext_modules=[Extension("rootnet._core", [])], cmdclass={"build_ext": BuildWithCMake})
