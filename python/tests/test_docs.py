"""Follows the analyst's page as a reader would. FIGHTLAB_ACCEPT=1 rewrites the output it shows."""

import os
import re
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/python.md"


def test_the_page_prints_what_it_shows(capsys):
    shutil.copytree(ROOT / "scenarios/grinweld", "scenarios/grinweld")
    page, names = PAGE.read_text("utf-8"), {}

    def follow(block):
        if block[1] == "python":
            exec(block[2], names)
            return block[0]
        lines = capsys.readouterr().out.rstrip().splitlines()
        return "\n".join(["```text", *map(str.rstrip, lines), "```"])

    followed = re.sub(r"```(python|text)\n(.*?)```", follow, page, flags=re.DOTALL)
    if os.environ.get("FIGHTLAB_ACCEPT"):
        PAGE.write_text(followed, "utf-8")
    else:
        assert followed == page
    assert "fightlab" in names
    assert not Path("results").exists()
