"""Files as people save them give the right roots, or a message that names the cause."""

import csv
import json
import resource
import subprocess

from command_case import COMMAND, CommandCase

# 1.5 - 3.5 x + x^2 and -2 + 0.5 x^2
ROOTS: list[list[complex]] = [[0.5, 3], [-2, 2]]


class Reading(CommandCase):
    def test_separators_and_line_ends(self) -> None:
        for separator in (",", ", ", ";", "\t", " ", "   ", "|", " | "):
            for end in ("\n", "\r\n", "\r", "\r\r\n"):
                self.check_roots("-a", f"1.5,-3.5,1{end}-2,0,0.5".replace(",", separator), ROOTS)

    def test_decimal_commas(self) -> None:
        for separator in (";", "\t", " "):
            self.check_roots("-a", "1,5;-3,5;1\n-2;0;0,5\n".replace(";", separator), ROOTS)
        self.check_roots("-a", '"1,5","-3,5",1\n-2,0,"0,5"\n', ROOTS)
        self.check_roots("-d", '"1,0","-3,5",3', [[1.5, 2]])
        self.check_roots("-a", "1,500;-3,500;1,000\n-2,000;0,000;0,500\n", ROOTS)

    def test_what_surrounds_the_rows(self) -> None:
        for text in ("\ufeff1.5,-3.5,1\n-2,0,0.5\n",
                     "\n\n1.5,-3.5,1\n,,\n \n-2,0,0.5\n\n",
                     "1.5,-3.5,1,,\n-2,0,0.5,,\n",
                     "# made today\n1.5 -3.5 1\n% and\n-2 0 0.5\n",
                     "# a0 + a1 x + a2 x^2\n1.5 -3.5 1\n-2 0 0.5\n",
                     "# a0 and a1\n1.5 -3.5 1\n-2 0 0.5\n",
                     '# a 5" note\n' * 3000 + "1.5 -3.5 1\n-2 0 0.5\n",
                     "[1.5, -3.5, 1]\n[-2, 0, 0.5];\n",
                     "[[ 1.5 -3.5  1. ]\n [-2.   0.   0.5]]\n",
                     "{{1.5, -3.5, 1},\n {-2, 0, 0.5}}\n",
                     "   1.5000000e+00  -3.5000000e+00   1.0000000e+00\n  -2.0e+00   0.0e+00   5.0e-01\n",
                     "0.15D+01 \u22123.5 +1\n-2. 0 .5\n"):
            self.check_roots("-a", text, ROOTS)

    def test_a_title_is_skipped_with_a_note(self) -> None:
        text = "Run 3 of 2024,,\n\n1.5,-3.5,1\n-2,0,0.5\n"
        self.check_roots("-a", text, ROOTS)
        self.assertIn("line 1 is skipped as a title", self.rootnet("solve -a", text).errors)

    def test_a_title_may_be_in_any_script(self) -> None:
        for title in ("\u7cfb\u65701", "\u00b51", "Results\u2013final", "V1"):
            self.check_roots("-a", title + "\n1.5\n-3.5\n1\n", ROOTS[:1])
        self.check_roots("-a", "Results \u2013 final\n1.5 -3.5 1\n-2 0 0.5\n", ROOTS)
        self.check_roots("-d", "p =\n\n   2  -7   3\n", ROOTS[:1])

    def test_a_mistyped_first_value_is_no_title(self) -> None:
        for cell in ("\uff11", "\uff0d\uff11\uff0e\uff15", "\u0661", "\u0967", "\u00bd", "\u20131", "\u200e-1",
                     "\u20ac1", "~1.5", "pi", "<NA>", "Infinity", "missing"):
            self.check_refused("solve -d", f"{cell}\n-3\n2\n", "is not a number")
            self.check_refused("solve -d", f"{cell},{cell}\n1.5,-3\n", "line 1, column 1")
        for cell in ("sqrt(2)", "np.float64(1.5)", "a=1", "Err:502"):
            self.check_refused("solve -d", f"{cell}\n-3\n2\n", "may be a title, or a mistyped number")
        self.assertIn("is not a number", self.rootnet("solve -d", "\u20131\n2\n", code=2, encoding="cp1252").errors)

    def test_headers_give_the_order(self) -> None:
        for text in ("a0,a1,a2\n1.5,-3.5,1\n-2,0,0.5\n",
                     "A_2;A_1;A_0\n1;-3,5;1,5\n0,5;0;-2\n",
                     '"c1","c0","c2"\n-3.5,1.5,1\n0,-2,0.5\n',
                     "a0,a1 (V),a2 [V/s]\n1.5,-3.5,1\n-2,0,0.5\n",
                     "x^2 x 1\n1 -3.5 1.5\n0.5 0 -2\n",
                     "# a0 a1 a2\n1.5,-3.5,1\n-2,0,0.5\n",
                     "sep=;\nMy filters\na0;a1;a2\n1.5;-3.5;1\n-2;0;0.5\n",
                     ",a0,a1,a2\n0,1.5,-3.5,1\n1,-2,0,0.5\n",
                     'name,a0,a1,a2,note\n"a, ""b""",1.5,-3.5,1,\nc d,-2,0,0.5,"1,5"\n'):
            self.check_roots("", text, ROOTS)
        self.check_roots("--columns id,a2,a1,a0", "id,A,B,C\n7,1,-3.5,1.5\n8,0.5,0,-2\n", ROOTS)
        self.check_roots("--columns a2,a1,a0", "a0,a1,a2\n1,-3.5,1.5\n0.5,0,-2\n", ROOTS)
        self.check_roots("-d", "p1,p2,p3\n1,-3.5,1.5\n0.5,0,-2\n", ROOTS)

    def test_a_line_with_numbers_is_no_title(self) -> None:
        for title in ("NA,NA,3", "NA,NA,NA", "Filters,2024", "O.5,2,3", "4;5;6"):
            text = title + "\n1.5,-3.5,1\n-2,0,0.5\n"
            self.check_refused("solve -a", text, "--skip-rows")
            self.check_roots("-a --skip-rows 1", text, ROOTS)
        self.check_refused("solve -a", "Degree 2\n1.5 -3.5 1\n", "--skip-rows for a title")
        self.check_roots("-a --skip-rows 2", '"open\n7\n1.5 -3.5 1\n', ROOTS[:1])

    def test_the_index_of_pandas_and_r_is_a_label(self) -> None:
        for text in (",0,1,2\n0,1.5,-3.5,1\n1,-2,0,0.5\n",
                     ";c;b;a\n3;1,5;-3,5;1\n7;-2;0;0,5\n",
                     '"","V1","V2","V3"\n"1",1.5,-3.5,1\n"2",-2,0,0.5\n'):
            self.check_roots("-a", text, ROOTS)
        self.check_roots("-d", ",0\n0,1\n1,-2\n", [[2]])

    def test_what_may_be_an_index_is_asked_about(self) -> None:
        for text in ("0,1.5,-3.5,1\n1,-2,0,0.5\n",
                     '"V1" "V2" "V3"\n"1" 1.5 -3.5 1\n"2" -2 0 0.5\n',
                     "0.0e+00 1.5 -3.5 1\n1.0e+00 -2 0 0.5\n",
                     '"V1" "V2" "V3"\n"7" 1.5 -3.5 1\n"4" -2 0 0.5\n',
                     '"7" 1.5 -3.5 1\n"4" -2 0 0.5\n',
                     "V1\tV2\tV3\n1\t1.5\t-3.5\t1\n2\t-2\t0\t0.5\n",
                     "     low  mid high\n5    1.5 -3.5  1.0\n9   -2.0  0.0  0.5\n",
                     "id,alpha,beta,gamma\n17,1.5,-3.5,1\n42,-2,0,0.5\n",
                     "n,a,b,c\n17,1.5,-3.5,1\n42,-2,0,0.5\n",
                     "id,p1,p2,p3\n17,1.5,-3.5,1\n42,-2,0,0.5\n",
                     "Unnamed: 0,A,B,C\n17,1.5,-3.5,1\n42,-2,0,0.5\n",
                     "low,1.5,-3.5,1\nhigh,-2,0,0.5\n"):
            self.check_refused("solve -a", text, "--columns")
            self.check_roots("-a --columns 2-", text, ROOTS)
        self.check_roots("-a --columns 1-3", "1.5,-3.5,1,7\n-2,0,0.5,8\n", ROOTS)
        self.check_roots("-d --columns 1-2 --mixed-degrees", "1,-2\n1,-3,5,7\n", [[2], [3]])
        for text in (",,a,b\n0,5,1,-2\n0,6,1,-3\n", ",,Results\n1,-3,2\n1,-5,6\n", "power,value\n2,1\n0,-4\n",
                     "2021 1 -2\n2022 1 -3\n2023 1 -4\n2024 1 -5\n", "001 1 -2\n002 1 -3\n003 1 -4\n"):
            self.check_refused("solve -d", text, "may hold coefficients, or row labels")
        self.check_roots("-d", "2 -12\n3 -12\n4 -12\n", [[6], [4], [3]])
        sweep = "1 -6\n2 -6\n3 -6\n"
        self.check_refused("solve -d", sweep, "column 1 may hold coefficients, or row labels")
        self.check_roots("-d --columns 1-", sweep, [[6], [3], [2]])

    def test_what_may_be_the_header_of_pandas_is_asked_about(self) -> None:
        text = "0,1,2\n1.5,-3.5,1\n-2,0,0.5\n"
        self.check_refused("solve -a", text, "--skip-rows 0 to read it, or 1 to drop it")
        self.check_refused("solve --columns a2,a1,a0", text, "--skip-rows 0")
        self.check_refused("solve -a", "0\n1.5\n-3.5\n1.0\n", "--skip-rows 0")
        self.check_roots("-a --skip-rows 1", text, ROOTS)
        self.check_roots("-a --skip-rows 0", text, [[-0.5, 0], *ROOTS])
        self.check_roots("-a 0 1 2", "", [[-0.5, 0]])

    def test_other_formats_are_refused(self) -> None:
        for text in ("! a line\ndri\n0\n1\n-6\n2\n", "Dense;\nComplex;\nDegree = 1;\n-6 0\n2 0\n",
                     "re,im\n-6,0\n2,0\n", "# re im\n-6 0\n2 0\n", ",re,im\n0,-6,0\n1,2,0\n",
                     "# type: int32 matrix\n# ndims: 2\n 1 2\n -6\n 2\n", "# type: diagonal matrix\n1\n2\n",
                     "# name: r\n# type: double_range\n1 5 1\n"):
            self.check_refused("solve -a", text, "not every number is a coefficient")
        self.check_roots("-a --skip-rows 4", "! a line\ndri\n0\n1\n-6\n2\n", [[3]])

    def test_labels_are_carried_into_every_format(self) -> None:
        labels = ["x", 'two\nlines, "quoted"', "Total"]
        text = 'name,a0,a1\nx,1,1\n"two\nlines, ""quoted""",3,1\nTotal,4,2\n'
        self.check_roots("", text, [[-1], [-3], [-2]])
        self.assertEqual([row["label"] for row in json.loads(self.rootnet("solve -f json", text).output)], labels)
        lines = csv.DictReader(self.rootnet("solve -f csv", text).output.splitlines(keepends=True))
        self.assertEqual([line["label"] for line in lines], labels)
        table = self.rootnet("solve", text).output.splitlines()
        self.assertEqual([line.split()[-1] for line in table], ["label", "x", '"quoted"', "Total"])
        self.check_refused("solve", text + '"open,1,1\nz,1,1\n', "line 6: a quote is never closed")

    def test_labels_do_not_turn_rows_into_titles(self) -> None:
        rows = "a,b,1,-2\nc,d,1,-3\n"
        self.check_roots("--columns site,kind,a1,a0", rows, [[2], [3]])
        self.check_roots("--columns site,kind,a1,a0", "Site,Kind,A,B\n" + rows, [[2], [3]])
        self.check_roots("", "# site kind a1 a0\n" + rows, [[2], [3]])

    def test_a_row_that_starts_like_a_comment_is_not_dropped(self) -> None:
        for label in ("#3", "#b", "%RH", "% change"):
            self.check_refused("solve", f"id,a1,a0\n{label},1,-2\nc,1,-3\n", "line 2: ")
            self.check_refused("solve", f"id,a1,a0\nc,1,-3\n{label},1,-2\n", "may be a row or a comment")
            self.check_roots("", f'id,a1,a0\n"{label}",1,-2\n', [[2]])
            self.check_roots("--comments ''", f"id,a1,a0\nc,1,-3\n{label},1,-2\n", [[3], [2]])
            self.check_roots("--comments '#%'", f"id,a1,a0\nc,1,-3\n{label},1,-2\n", [[3]])
        for cell in ("####", "#SAKNAS", "#N/D"):
            self.check_refused("solve -d", f"1;-2\n{cell};3\n", "line 2")
        self.check_refused("solve -d", "####;3\n1;-2\n", "line 1")
        for cell in ("#N/D", "#\u041d/\u0414"):
            self.check_refused("solve -d", f"1\n{cell}\n2\n", "line 2")
        self.check_roots("-d", "# seed 7\n1 -2\n#1 -3\n# 1 -4\n####\n#a b\n", [[2]])
        self.check_roots("-d", "1\t-2\n\t# indented\n", [[2]])

    def test_complex_values(self) -> None:
        # (x - i) (x - 2 + 0.5 i)
        for text in (" (5.0e-01+2.0e+00j)  (-2.0e+00-5.0e-01j)  (1.0e+00+0.0e+00j)",
                     "(0.5+2j), (-2+-0.5j), (1+0j)",
                     "0.5+2i,-2-0.5i,1+0i",
                     "   0.5000 + 2.0000i  -2.0000 - 0.5000i   1.0000 + 0.0000i",
                     "0,5+2i;-2-0,5i;1",
                     "(0.5,2) (-2, -0.5) (1,0)",
                     "(0.5,2),(-2,-0.5),1",
                     "a0_r,a0_i,a1_r,a1_i,a2\n0.5,2,-2,-0.5,1",
                     "a0_re,a0_im,a1_re,a1_im,a2\n0.5,2,-2,-0.5,1"):
            self.check_roots("-a", text, [[1j, 2 - 0.5j]])
        self.check_roots("-a", "-i 1\n2*j 1\n3 1\n", [[1j], [-2j], [-3]])

    def test_a_column_is_one_polynomial(self) -> None:
        self.check_roots("-d", "1\n-3.5\n1.5\n", ROOTS[:1])
        self.check_roots("-a --decimal comma", "1,5\n-3,5\n1\n", ROOTS[:1])

    def test_a_column_loses_no_value_and_joins_no_other(self) -> None:
        for text in ('1\n""\n-4\n', '""\n1\n-4\n', '1\n-4\n""\n'):
            self.check_refused("solve -d", text, "the cell is empty")
        self.check_refused("solve -d", "about 2\n1\n-4\n", "may be a title, or a mistyped number")
        self.check_refused("solve -d", "NA\n1\n-4\n", '"NA" is not a number')
        for text in ("1\n\n-4\n", "1,,\n,,\n-4,,\n", "# name: a\n 1\n -3\n# name: b\n 1\n -2\n"):
            self.check_refused("solve -d", text, "may be a missing value, or start another polynomial")
        self.check_roots("-d --comments '#'", "# x\n1\n# constant\n-4\n", [[4]])
        self.check_roots("-d", "coefficients\n\n1\n-4\n\n# end\n", [[4]])

    def test_mixed_degrees(self) -> None:
        text = "1,-3.5,1.5\n1,-4,\n5\n0.5,0,-2\n"
        self.check_refused("solve -d", text, "line 2, column 3: the cell is empty")
        self.check_refused("solve -d", "1 2 3\n1 2\n", "line 2: the row has 2 cells, not 3; pass --mixed-degrees")
        self.check_roots("-d --mixed-degrees", text, [ROOTS[0], [4], [], ROOTS[1]])
        self.check_roots("-d --mixed-degrees", "5\n" + text, [[], ROOTS[0], [4], [], ROOTS[1]])
        self.check_refused("solve -d --mixed-degrees", "5\n1,2\n3,4\n", "may be separators or decimal commas")
        self.check_refused("solve -d --mixed-degrees", "1 2\n[]\n", "line 2, column 1: the cell is empty")

    def test_the_order_is_never_guessed(self) -> None:
        for text in ("1,2,3\n", "a1,a2,a3\n1,2,3\n", "A,B,C\n1,2,3\n"):
            self.check_refused("solve", text, "order of the coefficients is not stated")
        self.check_refused("solve -d", "a0,a1,a2\n1,2,3\n", "the header contradicts the stated order")
        self.check_refused("solve", "a0,a1,a3\n1,2,3\n", "no column for power 2")
        self.check_refused("solve", "a0,a1,a1\n1,2,3\n", "power 1 twice")

    def test_ambiguous_numbers(self) -> None:
        self.check_refused("solve -a", "5;-1.250\n", 'line 1, column 2: "-1.250" may have decimals or')
        self.check_roots("-a --decimal point", "5;-1.250\n", [[4]])
        self.check_refused("solve -a", "5\t-1,250\n", "line 1, column 2")
        self.check_roots("-a --decimal comma", "5\t-1,250\n", [[4]])
        self.check_refused("solve -a", "0,5;1\n1.250;1\n", 'line 2, column 1: "1.250" may have decimals or')
        self.check_refused("solve -a", '"1,234.5",2,3\n', "leave out thousands separators")
        self.check_refused("solve -a", "1 234,5;2 345,5;1\n1;2;3\n", "line 1, column 1")
        for text in ("1,5\n-3,5\n1,0\n", "1,5\n-3,5\n1\n", "1,5, -3,5, 1\n", "1, -2,5, 1"):
            self.check_refused("solve -a", text, "may be separators or decimal commas")
        self.check_roots("-a --decimal point", "1,5\n-3,5\n", [[-0.2], [0.6]])
        self.check_roots("-a --decimal comma", "1,5, -3,5, 1\n", ROOTS[:1])
        self.check_refused("solve -a", "1 234\t2 345\t1\n", "leave out thousands separators")
        for text in ('1,"(1,234.50)"\n', "1\t(1,234)\n"):
            self.check_refused("solve -d", text, "an accountant's negative; pass --decimal point")
        self.check_roots("-d --decimal point", "1 (1,234)\n", [[-1 - 234j]])
        self.check_refused("solve -d", "1 -2i\n1 -3i\n", "--delimiter space or comma")
        self.check_roots("-d --delimiter space", "1 -2i\n1\t\t-3i\n", [[2j], [3j]])
        self.check_roots("-a --delimiter comma", "2 -2i\n1 -i\n", [[-2]])

    def test_bad_cells(self) -> None:
        for cell, fault in (("abc", '"abc" is not a number'), ("", "the cell is empty"),
                            ("(3.25)", '"(3.25)" is not a number; leave out thousands separators, and write'),
                            *((cell, f'"{cell}" is not a number')
                              for cell in ("NaN", "-inf", "1/", "5%", "0x10", "--1", "1+2", "1e",
                                           "2i+3i", "1 2", "-"))):
            self.check_refused("solve -a", f"1,2,3\n\n1,{cell},3\n", f"line 3, column 2: {fault}")
        self.check_refused("solve -a", "1,2,3\n1,a" + "\u00e9" * 40 + ",3\n", '\u00e9..." is not a number')
        self.check_refused("solve -a", "1\t\t3\n", "column 2: the cell is empty")
        self.assertIn("ends in empty cells", self.rootnet("solve -a", "1,2,\n").errors)
        self.check_refused("solve -a", "O.5,2,3\n1,2,3\n", "line 1, column 1")
        self.check_refused("solve -a", "1,2,3\n#N/A,2,3\n", 'line 2: "#N/A,2,3" may be a row')
        self.check_refused("solve", "a0,a1,a2\n1,5,2,3\n", "line 2: the row has 4 cells, not 3")
        self.check_refused("solve", "a0,a1,a2\n1\n", "line 2: the row has 1 cells")

    def test_each_of_several_arguments_is_one_coefficient(self) -> None:
        self.check_refused("solve -d 1 '' -4", "", "an argument is empty")
        self.check_refused("solve -d '1 -3 2' '1 -5 6'", "", "is not a number")
        self.check_roots("-d 1 '2 -3i'", "", [[-2 + 3j]])
        self.check_roots("-d '1 -3 2'", "", [[1, 2]])

    def test_files_that_are_not_tables(self) -> None:
        self.check_refused("solve -a", "", "holds no coefficients")
        self.check_refused("solve -a", "[]\n", "holds no coefficients")
        self.check_refused("solve", "a0,a1\n", "holds no coefficients")
        self.check_refused("solve -a absent.csv", "", 'cannot open "absent.csv"')
        self.check_refused("solve -a .", "", "is a folder")
        self.assertIn("UTF-16", self.rootnet("solve -a", "1\t2\t3\n", code=2, encoding="utf-16").errors)

    def test_an_oversized_input_is_refused_in_little_memory(self) -> None:
        def cap() -> None:
            resource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))

        (self.folder / "model.json").write_text("[" * 60_000_000)
        for options, text, message in (("", b"1 " * 31_500_000, b"degree 1000000"),
                                       ("", b"7" * 70_000_000, b"64 MB"),
                                       ("", b"1\n" * 1_100_000, b"degree 1000000"),
                                       ("--seeds model.json", b"1 2 3 4", b"nested")):
            done = subprocess.run([COMMAND, "solve", "-a", *options.split()], input=text, cwd=self.folder,
                                  capture_output=True, preexec_fn=cap)
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)
