import re
import subprocess

from driver import ROOT


def test_the_demo_prints_both_analyses_beside_the_paper_and_writes_a_report():
    # Without its build step, which must not run beside the other tests.
    script = (ROOT / "scripts/demo").read_text().replace("scripts/build >&2", "")
    done = subprocess.run(
        ["bash", "-c", script, ROOT / "scripts/demo"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    arbiter, ring = map(float, re.findall(r"^Mean I2O1 +([\d.]+)", done.stdout, re.MULTILINE))
    assert abs(arbiter - 0.190) < 0.03 and abs(ring - 0.421) < 0.02  # Tables I and III
    assert re.search(r"^Best delay: [89]\b", done.stdout, re.MULTILINE)
    assert (
        abs(float(re.search(r"^Net rate +([\d.]+) +0.862", done.stdout, re.MULTILINE)[1]) - 0.862)
        < 0.02
    )
    assert "fitted" in done.stdout
    assert "simulated" in (ROOT / "build/demo/report.html").read_text()
