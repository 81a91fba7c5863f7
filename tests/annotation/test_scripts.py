import gzip
import re

from annotation.scripts import joined


def test_a_module_comes_once_after_those_it_needs(tmp_path):
    modules = {
        "main": 'import { b } from "./b.js";\nimport { a } from "./a.js";\nrun(a, b);\n',
        "b": '/** Needs a. */\nimport { a } from "./a.js";\nconst own = 2;\nexport const b = a + own;\n',
        "a": "const own = 1;\nexport const a = own;\n",
        "unused": "export const never = 0;\n",
    }
    for name, code in modules.items():
        (tmp_path / f"{name}.js").write_text(code)
    assert re.findall(r"return \{ (.*) \}", joined(tmp_path / "main.js")) == ["a", "b", ""]


def test_a_pages_script_is_kept_by_browsers_only_under_its_own_digest(study):
    ann = study.person("ann")
    [address] = re.findall(r'src="(/scripts/[^"]+)"', ann.get("annotate/").text)
    current = ann.client.get(address, headers={"Accept-Encoding": "gzip"})
    other = ann.client.get(f"{address}0")
    assert gzip.decompress(current.content) == other.content
    assert ("immutable" in current["Cache-Control"], other["Cache-Control"]) == (True, "no-store")
    assert ann.client.get("/scripts/api.js").status_code == 404
