import re

from tests.support.tools import ROOT


def test_the_examples_print_what_they_say(capsys):
    code = "\n".join(
        re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    )
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.+)", code)
