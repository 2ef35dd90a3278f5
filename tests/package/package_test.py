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
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
DEPENDENCIES = [f"-D{name}={os.environ[name]}" for name in ("Eigen3_DIR", "Boost_DIR")]


def run(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{shlex.join(words)}\n{done.stdout}")
    return done.stdout


class Package(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.consumer = Path(shutil.copytree(SOURCE / "tests/package/consumer", self.folder / "consumer"))
        self.build = self.folder / "build"

    def configure_rootnet(self) -> Path:
        build = self.folder / "rootnet-build"
        run(CMAKE, "-S", SOURCE, "-B", build, "-DBUILD_TESTING=OFF", *DEPENDENCIES)
        return build

    def install_and_move(self) -> Path:
        run(CMAKE, "--install", self.configure_rootnet(), "--prefix", self.folder / "installed")
        return (self.folder / "installed").rename(self.folder / "moved")

    def configure_consumer(self, *options: str) -> None:
        run(CMAKE, "-S", self.consumer, "-B", self.build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            f"-DCMAKE_CXX_FLAGS={' '.join(WARNINGS)}", *DEPENDENCIES, *options)

    def check_solves(self, program: Path) -> None:
        self.assertEqual(run(program), f"{VERSION} (1,0) (2,0) (3,0)")

    def check_builds_and_solves(self) -> None:
        run(CMAKE, "--build", self.build)
        self.check_solves(self.build / "consumer")

    def check_nothing_leaks(self) -> None:
        commands = json.loads((self.build / "compile_commands.json").read_text())
        self.assertEqual([Path(command["file"]).name for command in commands], ["main.cpp"])
        flags = [word for word in shlex.split(commands[0]["command"]) if word.startswith("-")]
        expected = ("-I", "-isystem", "-std=", "-pthread", "-o", "-c", "-DBOOST_", *WARNINGS)
        self.assertEqual([flag for flag in flags if not flag.startswith(expected)], [])
        self.assertNotRegex((self.build / "CMakeCache.txt").read_text(), "\n(BUILD_TESTING|CPACK_)")
        run(CMAKE, "--install", self.build, "--prefix", self.folder / "theirs")
        self.assertFalse((self.folder / "theirs").exists())

    def test_install_serves_two_translation_units(self) -> None:
        prefix = self.install_and_move()
        for file in (prefix / "share").rglob("*.*"):
            self.assertNotIn(str(SOURCE), file.read_text(), file)
        self.configure_consumer(f"-DCMAKE_PREFIX_PATH={prefix}", f"-DROOTNET_VERSION_WANTED={VERSION}",
                                "-DEXTRA_SOURCES=second.cpp", f"-DCMAKE_CXX_FLAGS=-O2 {' '.join(WARNINGS)}")
        self.check_builds_and_solves()
        with self.assertRaisesRegex(AssertionError, "compatible"):
            self.configure_consumer("-DROOTNET_VERSION_WANTED=99")

    def test_archive(self) -> None:
        build = self.configure_rootnet()
        run(CMAKE, "--build", build, "--target", "package")
        run(CMAKE, "-E", "chdir", self.folder, CMAKE, "-E", "tar", "xf", build / f"rootnet-{VERSION}.tar.gz")
        self.configure_consumer(f"-DCMAKE_PREFIX_PATH={self.folder}/rootnet-{VERSION}")
        self.check_builds_and_solves()

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_fetch_content(self) -> None:
        # A repository of its own, so that uncommitted changes are tested, and source archives too.
        repository = self.folder / "repository"
        for name in ("cmake", "include", "examples", "tests"):
            shutil.copytree(SOURCE / name, repository / name)
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(SOURCE / name, repository)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "--no-gpg-sign", "--message=test")
        self.configure_consumer(f"-DROOTNET_GIT_URL={repository.as_uri()}")
        self.check_builds_and_solves()
        self.check_nothing_leaks()

    def test_add_subdirectory(self) -> None:
        # FetchContent ends in add_subdirectory, so the test above has compiled the same command.
        self.configure_consumer(f"-DROOTNET_FOLDER={SOURCE}")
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
        search = [f"{self.install_and_move()}/share/pkgconfig", os.environ.get("PKG_CONFIG_PATH", "")]
        ask = [CMAKE, "-E", "env", f"PKG_CONFIG_PATH={os.pathsep.join(search)}", "pkg-config", "rootnet"]
        self.assertEqual(run(*ask, "--modversion").strip(), VERSION)
        flags = shlex.split(run(*ask, "--cflags", "--libs"))
        program = self.folder / "program"
        run(os.environ["CXX"], "-std=c++20", self.consumer / "main.cpp", *flags, "-o", program)
        self.check_solves(program)


if __name__ == "__main__":
    unittest.main(verbosity=2)
