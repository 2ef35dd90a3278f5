"""`rootnet solve` and `rootnet train`."""

import csv
import json
import os
import random
import subprocess
import sys
import unittest
from xml.etree import ElementTree

from command_case import COMMAND, CommandCase, needs_gnuplot


def random_rows(count: int, degree: int) -> str:
    generator = random.Random(1)
    return "".join(",".join(str(generator.random()) for _ in range(degree + 1)) + "\n" for _ in range(count))


class Solve(CommandCase):
    def test_arguments_and_files(self) -> None:
        (self.folder / "my rows.csv").write_text("1,-6,11,-6\n")
        for arguments in ("-d 1 -6 11 -6", "-6 11 -6 1 --ascending", "-d 1,-6,11,-6", "-d '[1, -6, 11, -6]'",
                          "-d '1 -6 11 -6'", "-d -- -.5 3 -5.5 3", "-d 0 0 1 -6 11 -6", "-d 'my rows.csv'"):
            self.check_roots(arguments, "", [[1, 2, 3]])
        self.check_refused("solve -d 1 two 3", "", 'column 2: "two" is not a number')

    def test_every_method_and_seeder(self) -> None:
        for method in ("aberth", "dk"):
            for seeds in ("polygon", "cauchy", "pretrained"):
                self.check_roots(f"-d --method {method} --seeds {seeds}", "1 -6 11 -6\n1 -i -1 i\n0 1 -1 0\n",
                                 [[1, 2, 3], [-1, 1j, 1], [0, 1]])
        self.check_refused("solve -d --seeds pretrained 1 2 3", "", "degrees 3 to 25")
        self.check_refused("solve -d --seeds best 1 2 3", "", "not polygon, cauchy, pretrained, or a file")

    def test_formats_agree(self) -> None:
        text = "1 -2 2 -2 1\n1 0 0 0 -2\n"  # (x - 1)^2 (x^2 + 1) comes first
        rows = json.loads(self.rootnet("solve -d -f json", text).output)
        self.assertEqual(rows[0]["multiplicity"], [1, 1, 2, 2])
        self.assertLessEqual(abs(rows[1]["real"][3] - 2**0.25), rows[1]["radius"][3] + 2e-16)
        names = ("real", "imag", "radius", "multiplicity")
        expected = [[row["row"], *root] for row in rows for root in zip(*(row[name] for name in names))]
        lines = csv.DictReader(self.rootnet("solve -d -f csv", text).output.splitlines())
        self.assertEqual([[float(line[name]) for name in ("row", *names)] for line in lines], expected)
        table = self.rootnet("solve -d", text).output.splitlines()[1:]
        self.assertEqual(len(table), len(expected))
        for line, exact in zip(table, expected):
            row, real, imag, radius, multiplicity = map(float, line.split())
            self.assertEqual([row, real, imag, exact[3], multiplicity], exact)
            self.assertTrue(exact[3] <= radius <= 1.11 * exact[3])

    def test_the_longest_numbers_fit(self) -> None:
        root = -2.2250738585072014e-308
        for form in ("table", "csv", "json"):
            output = self.rootnet(f"solve -d -f {form}", f"1 {-root}+{-root}i\n" * 3000).output
            self.assertEqual(output.count(str(root)), 6000)

    def test_a_zero_row_is_reported_and_harms_no_other(self) -> None:
        outcome = self.rootnet("solve -d -f csv", "1 -1\n0 0\n1 -3\n", code=1)
        lines = [line.split(",") for line in outcome.output.splitlines()[1:]]
        self.assertEqual([(line[1], line[5]) for line in lines],
                         [("1", "converged"), ("nan", "invalid_input"), ("3", "converged")])
        self.assertIn("row 2: all its coefficients are zero", outcome.errors)

    def test_long_input_keeps_its_order_up_to_a_bad_row(self) -> None:
        count = 30_000
        text = "".join(f"1 -{k + 1}\n" for k in range(count))
        for threads in (1, 3):
            self.check_roots(f"-d -j {threads}", text, [[k + 1] for k in range(count)])
            outcome = self.rootnet(f"solve -d -f csv -j {threads}", text + "1 ?\n1 2\n", code=2)
            self.assertEqual(outcome.output.count("\n"), count + 1)
            self.assertIn(f"line {count + 1}, column 2", outcome.errors)

    def test_a_large_degree(self) -> None:
        (row,) = json.loads(self.rootnet("solve -d -f json -j 2", "1 " + "0 " * 2499 + "-1").output)
        self.assertEqual(len(set(zip(row["real"], row["imag"]))), 2500)
        self.assertLess(max(abs(complex(*z) ** 2500 - 1) for z in zip(row["real"], row["imag"])), 1e-11)

    @unittest.skipUnless(sys.platform == "linux", "reads /proc")
    def test_memory_does_not_grow_with_the_input(self) -> None:
        with subprocess.Popen([COMMAND, "solve", "-a", "-f", "csv", "-j", "1"], stdin=subprocess.PIPE,
                              stdout=subprocess.DEVNULL) as process:
            assert process.stdin is not None
            peaks = []
            for rows in (50_000, 400_000):
                process.stdin.write(b"0.123456789,0.987654321,0.555555555\n" * rows)
                with open(f"/proc/{process.pid}/status") as status:
                    peaks += [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
        self.assertEqual(process.returncode, 0)
        self.assertLess(peaks[1] - peaks[0], 2000, "kB")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_is_an_error(self) -> None:
        with open("/dev/full", "w") as full:
            done = subprocess.run([COMMAND, "solve", "-d", "1", "2"], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write", done.stderr)

    @needs_gnuplot
    def test_pictures(self) -> None:
        self.assertEqual(self.rootnet("solve -d -f plot 1 0 0 0 0 -1").output.count("*"), 5)
        self.assertEqual(self.rootnet("solve -d -f plot 1 -2").output.count("*"), 1)
        svg = ElementTree.fromstring(self.rootnet("solve -d -f svg 1 0 0 0 0 -1").output)
        self.assertEqual(len(svg.findall(".//{*}g/{*}use")), 5)


class Train(CommandCase):
    def test_trained_seeds_save_sweeps_and_change_no_root(self) -> None:
        (self.folder / "rows.csv").write_text(random_rows(2000, 8))
        report = self.rootnet("train -a rows.csv -o seeds.json --iterations 500 --units 32").output
        self.assertIn("1800 rows trained on, 200 held out", report)
        words = report.splitlines()[1].split()
        self.assertLess(float(words[-3]), float(words[-7]), report)

        plain = json.loads(self.rootnet("solve -a rows.csv -f json").output)
        roots = [[complex(*z) for z in zip(row["real"], row["imag"])] for row in plain]
        self.check_roots("-a rows.csv --seeds seeds.json --method dk", "", roots)
        self.check_refused("solve -a --seeds seeds.json 1 2 3 4", "", "the seeds are for degree 8")

    def test_bad_requests_lose_nothing(self) -> None:
        text = random_rows(20, 4)
        (self.folder / "rows.csv").write_text(text)
        self.check_refused("train -a rows.csv -o ./rows.csv", "", "would replace the input")
        self.check_refused("train -a rows.csv -o absent/seeds.json", "", "cannot save")
        self.check_refused("train -a -o seeds.json", text + "1,2,x,4,5\n", "line 21, column 3")
        self.check_refused("solve -a --seeds rows.csv 1 2 3 4", "", "not JSON")
        self.assertEqual([file.read_text() for file in self.folder.iterdir()], [text])
