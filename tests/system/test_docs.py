"""Every command block of the manual that needs no hardware works as it is written."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from driver import BUILD, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(page):
    return re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", list(filter(blocks_of, PAGES)), ids=lambda page: page.name)
def test_the_commands_of_a_page_run_in_order(page, tmp_path):
    environment = {
        **os.environ,
        "PATH": f"{BUILD}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PUFSTATION_DATA": str(ROOT),
        "PUFSTATION_DOCS": str(ROOT / "docs"),
    }
    script = "".join(blocks_of(page))
    with (tmp_path / ".output").open("w+") as output:
        shell = subprocess.Popen(
            ["bash", "-eux", "-c", script],
            cwd=tmp_path,
            env=environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        if shell.wait(900) != 0:
            with suppress(ProcessLookupError):  # whatever the page left in the background
                os.killpg(shell.pid, signal.SIGKILL)
        output.seek(0)
        assert shell.returncode == 0, output.read()[-3000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
