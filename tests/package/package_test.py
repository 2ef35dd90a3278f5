"""Adopt rootnet in each documented way, from outside the checkout. CTest supplies the environment."""

import json
import os
import platform
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
CMAKE = os.environ["CMAKE"]
VERSION = os.environ["ROOTNET_VERSION"]
BUILD_FLAGS = os.environ.pop("CXXFLAGS", "")  # those of ROOTNET_LIBRARY
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
DEPENDENCIES = [f"-D{name}={os.environ[name]}" for name in ("Eigen3_DIR", "Boost_DIR")]


def run(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{shlex.join(words)}\n{done.stdout}")
    return done.stdout


def files_in(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


class Package(unittest.TestCase):
    rootnet_build: Path
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        shared = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, shared)
        cls.rootnet_build = shared / "build"
        run(CMAKE, "-S", SOURCE, "-B", cls.rootnet_build, "-DBUILD_TESTING=OFF", *DEPENDENCIES)
        run(CMAKE, "--install", cls.rootnet_build, "--prefix", shared / "installed")
        cls.prefix = (shared / "installed").rename(shared / "moved")

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.consumer = Path(shutil.copytree(SOURCE / "tests/package/consumer", self.folder / "consumer"))
        self.build = self.folder / "build"

    def configure_consumer(self, *options: str) -> None:
        run(CMAKE, "-S", self.consumer, "-B", self.build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            f"-DCMAKE_CXX_FLAGS={' '.join(WARNINGS)}", *DEPENDENCIES, *options)

    def build_and_run(self) -> str:
        run(CMAKE, "--build", self.build)
        return run(self.build / "consumer")

    def compile_flags(self) -> list[str]:
        commands = json.loads((self.build / "compile_commands.json").read_text())
        self.assertEqual([Path(command["file"]).name for command in commands], ["paths.cpp"])
        return [word for word in shlex.split(commands[0]["command"]) if word.startswith("-")]

    def check_nothing_leaks(self) -> None:
        expected = ("-I", "-isystem", "-std=", "-pthread", "-o", "-c", "-DBOOST_", *WARNINGS)
        self.assertEqual([flag for flag in self.compile_flags() if not flag.startswith(expected)], [])
        self.assertNotRegex((self.build / "CMakeCache.txt").read_text(), "\n(BUILD_TESTING|CPACK_)")
        run(CMAKE, "--install", self.build, "--prefix", self.folder / "theirs")
        self.assertFalse((self.folder / "theirs").exists())

    def test_install_serves_a_program_for_version_0_1(self) -> None:
        for file in (self.prefix / "share").rglob("*.*"):
            self.assertNotIn(str(SOURCE), file.read_text(), file)
        self.configure_consumer(f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DROOTNET_VERSION_WANTED=0.1",
                                "-DPROGRAM=main.cpp")
        self.assertEqual(self.build_and_run(), f"{VERSION} (1,0) (2,0) (3,0)")
        # A definition in a header that lacks `inline` would be a strong symbol, and clash in a second file.
        symbols = run("nm", "--portability", next(self.build.rglob("main.cpp.o"))).splitlines()
        self.assertEqual([line.split()[0] for line in symbols if line.split()[1] in "BDRT"], ["main"])
        with self.assertRaisesRegex(AssertionError, "compatible"):
            self.configure_consumer("-DROOTNET_VERSION_WANTED=0.99")

    def test_c_and_restricted_cpp(self) -> None:
        prefix = Path(shutil.copytree(self.prefix, self.folder / "prefix"))
        options = [f"-DCMAKE_C_FLAGS={' '.join(WARNINGS)}",
                   f"-DCMAKE_CXX_FLAGS={BUILD_FLAGS} -std=c++17 -fno-exceptions -ffast-math {' '.join(WARNINGS)}"]
        if not os.environ.get("ROOTNET_REBUILD"):
            # Compiling the library again would take minutes. These headers check the flags that it would get.
            for source in (prefix / "share").rglob("*.cpp"):
                source.write_text("#include <rootnet/core/detail/prologue.hpp>\n"
                                  "#include <rootnet/simd/floating_point_modes.hpp>\n")
            options.append(f"-DCMAKE_CXX_STANDARD_LIBRARIES={os.environ['ROOTNET_LIBRARY']}")
        project = shutil.copytree(SOURCE / "tests/package/c_consumer", self.folder / "c_consumer")
        run(CMAKE, "-S", project, "-B", self.build, f"-DCMAKE_PREFIX_PATH={prefix}", *DEPENDENCIES, *options)
        run(CMAKE, "--build", self.build)
        self.assertEqual(run(self.build / "c99"), "")
        self.assertEqual(run(self.build / "restricted").splitlines(),
                         [f"converged {1 - 2**-26:.15g} {1 + 2**-26:.15g}", "converged 1 2", "invalid_argument 0 0"])

    def test_one_error_points_to_the_c_interface(self) -> None:
        for flags in (["-std=c++17"], ["-std=c++20", "-fno-exceptions"]):
            with self.assertRaisesRegex(AssertionError, "error: .*<rootnet/rootnet.h>") as refusal:
                run(os.environ["CXX"], *flags, "-fsyntax-only", f"-I{self.prefix}/include", self.consumer / "main.cpp")
            self.assertEqual(str(refusal.exception).count("error: "), 1)

    def test_archive_holds_the_install(self) -> None:
        run(CMAKE, "--build", self.rootnet_build, "--target", "package")
        shutil.unpack_archive(self.rootnet_build / f"rootnet-{VERSION}.tar.gz", self.folder)
        self.assertEqual(files_in(self.folder / f"rootnet-{VERSION}"), files_in(self.prefix))

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_fetch_content(self) -> None:
        # A repository of its own, so that uncommitted changes are tested, and source archives too.
        repository = self.folder / "repository"
        for name in ("cmake", "include"):
            shutil.copytree(SOURCE / name, repository / name)
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(SOURCE / name, repository)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "--no-gpg-sign", "--message=test")
        self.configure_consumer(f"-DROOTNET_GIT_URL={repository.as_uri()}")
        self.assertEqual(self.build_and_run(), VERSION)
        self.check_nothing_leaks()

    def test_boost_that_is_built_in_the_project(self) -> None:
        for way in (f"-DROOTNET_FOLDER={SOURCE}", "-DROOTNET_FOLDER="):
            self.configure_consumer(way, f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DBOOST_IN_PROJECT=ON")
            for library in ("container", "math", "multiprecision"):
                self.assertIn(f"-DBOOST_HAS_{library}", self.compile_flags())
            self.check_nothing_leaks()

    def test_lax_arithmetic_is_refused(self) -> None:
        def verdict(*flags: str) -> str:
            program = self.folder / "program"
            try:
                run(os.environ["CXX"], "-std=c++20", "-O2", *flags, f"-I{SOURCE}/include",
                    SOURCE / "tests/package/lax_arithmetic.cpp", "-o", program)
            except AssertionError as refusal:
                return str(refusal)
            return run(program)

        self.assertEqual(verdict(), "accepted\n")
        if "clang" in run(os.environ["CXX"], "--version"):
            lax = ["-fno-honor-infinities", "-fno-honor-nans", "-funsafe-math-optimizations"]
        else:
            lax = ["-DOFAST_PRAGMA"] + (["-mfpmath=both"] if platform.machine() == "x86_64" else [])
        for flag in ["-ffast-math", *lax]:
            self.assertIn("rootnet's proofs need", verdict(flag), flag)

    @unittest.skipUnless(shutil.which("pkg-config"), "needs pkg-config")
    def test_pkg_config(self) -> None:
        search = [f"{self.prefix}/share/pkgconfig", os.environ.get("PKG_CONFIG_PATH", "")]
        ask = [CMAKE, "-E", "env", f"PKG_CONFIG_PATH={os.pathsep.join(search)}", "pkg-config", "rootnet"]
        self.assertEqual(run(*ask, "--modversion").strip(), VERSION)
        flags = shlex.split(run(*ask, "--cflags", "--libs"))
        program = self.folder / "program"
        run(os.environ["CXX"], "-std=c++20", self.consumer / "paths.cpp", *flags, "-o", program)
        self.assertEqual(run(program), VERSION)


if __name__ == "__main__":
    unittest.main(verbosity=2)
