"""Turn the ```cpp blocks of Markdown pages into one doctest source file.

A page's blocks are pasted, in order, into one test case under `using namespace rootnet`. A block with
`int main()` is a whole program instead: it gets a namespace and a test case of its own, and must return 0.
Each `assert` becomes a doctest check, so it holds under NDEBUG, is counted, and fails with its page and line.
"""

import argparse
import json
import re
from pathlib import Path

BLOCK = re.compile(r"^( *)```(?:cpp|c\+\+) *\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^ *#include.*$", re.MULTILINE)
MAIN = re.compile(r"^int main\(\) \{.*?^(?=\})", re.MULTILINE | re.DOTALL)


def test_cases(page: Path, text: str, number: int) -> list[str]:
    cases, statements = [], ""
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(2)) + 1
        code = f"#line {line} {json.dumps(str(page))}\n{INCLUDE.sub('', block[2])}"
        if "int main" not in code:
            statements += code
            continue
        # Only the real main may leave out its return.
        program, found = MAIN.subn(r"\g<0> return 0; ", code)
        if found != 1:
            raise SystemExit(f"{page}:{line}: expected `int main() {{` and `}}` at the start of their lines")
        name = f"program_{number}_{line}"
        cases.append(f"namespace {name} {{\n{program}}}\n"
                     f'TEST_CASE("{page.name}:{line}") {{ CHECK({name}::main() == 0); }}\n')
    if statements:
        cases.append(f'TEST_CASE("{page.name}") {{\nusing namespace rootnet;\n{statements}}}\n')
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("pages", type=Path, nargs="*")
    parser.add_argument("--without", metavar="HEADER", help="leave out the pages that include this header")
    arguments = parser.parse_args()

    includes = {"#include <doctest/doctest.h>", "#include <rootnet/rootnet.hpp>"}
    cases: list[str] = []
    for number, page in enumerate(arguments.pages):
        text = page.read_text(encoding="utf-8")
        needed = {line.strip() for block in BLOCK.finditer(text) for line in INCLUDE.findall(block[2])}
        if arguments.without and any(arguments.without in line for line in needed):
            print(f"{page.name} is left out: it needs {arguments.without}")
            continue
        includes |= needed
        cases += test_cases(page, text, number)

    # With one parameter, as the standard macro has, a comma that would stop a reader's build stops this one.
    live_asserts = ["#undef assert", "#define assert(condition) CHECK(static_cast<bool>(condition))"]
    source = "\n".join([*sorted(includes), *live_asserts, *cases])
    # A change to the prose alone need not cost a compilation.
    if not arguments.output.exists() or arguments.output.read_text(encoding="utf-8") != source:
        arguments.output.write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main()
