"""firmware/build, with a stand-in for Quartus, and the faults that scripts/fit must find."""

import hashlib
import json
import os
import re
import runpy
import shutil
import subprocess

import project
import pytest
from placement import place

ROOT = project.FIRMWARE.parent

# Checks that the project is whole, and leaves the files that Quartus would.
QUARTUS = """#!/bin/sh
set -e
if [ "$1" = --version ]; then echo "Version ${VERSION:-23.1}"; exit; fi
[ "$1 $2" = "--flow compile" ]
ls "$3.qpf" images.svh $(sed -n 's/.*-name \\(SYSTEMVERILOG\\|SDC\\)_FILE //p' "$3.qsf") >/dev/null
mkdir -p output_files
echo "Slack : ${SLACK:-1.5}" >"output_files/$3.sta.summary"
echo "$FITTER" >"output_files/$3.fit.rpt"
echo "$ROUTING" | cat - build_pkg.sv >"output_files/$3.rbf"
"""


@pytest.fixture
def build(tmp_path):
    quartus = tmp_path / "bin/quartus_sh"
    quartus.parent.mkdir()
    quartus.write_text(QUARTUS)
    quartus.chmod(0o755)

    def run(*arguments, **env):
        return subprocess.run(
            [project.FIRMWARE / "build", *arguments, "--out", tmp_path / "my images"],
            env={**os.environ, "PATH": f"{quartus.parent}:{os.environ['PATH']}", **env},
            capture_output=True,
            text=True,
        )

    return run


def manifest_of(done):
    assert done.returncode == 0, done.stderr
    with open(done.stdout.strip()) as file:
        return json.load(file)


def test_a_build_places_every_cell_and_describes_its_bitstream(build, tmp_path):
    manifest = manifest_of(build("cyc1000"))
    bitstream = (tmp_path / "my images" / manifest["bitstream"]).read_bytes()
    assert manifest == {
        "board": "cyc1000",
        "part": "10CL025YU256C8G",
        "image": re.search("Identity = 64'h([0-9a-f]{16});", bitstream.decode())[1],
        "bitstream": f"cyc1000-standard-{manifest['image']}.rbf",
        "sha256": hashlib.sha256(bitstream).hexdigest(),
        "loader_args": ["-b", "cyc1000"],
    }

    settings = (tmp_path / "my images/cyc1000-standard/cyc1000.qsf").read_text()
    cell_at = dict(re.findall(r'(LCCOMB_\S+) -to "(.*)"', settings))
    arbiter, ring, hbn = 2 * (64 + 31 + 1), 3 * 64, 2 * 256 + 2 * 20 + 21 + 5
    assert len(set(cell_at.values())) == 8 * arbiter + 8 * ring + hbn
    assert cell_at["LCCOMB_X23_Y2_N0"] == (
        "u_instrument|u_bank|g_place[0].g_chain.u_fabric|g_switch[0].u_lower|u_lut"
    )
    for suffix in re.findall(r'GLOBAL_SIGNAL .* -to "\*(.*)"', settings):
        assert sum(name.endswith(suffix) for name in cell_at.values()) == 1


def test_one_identity_never_names_two_bitstreams(build):
    arguments = ("qmtech_10cl006", "--image", "hbn-self")
    first = manifest_of(build(*arguments))
    assert manifest_of(build(*arguments, VERSION="24.1"))["image"] != first["image"]
    rerouted = build(*arguments, ROUTING="otherwise")
    assert rerouted.returncode == 1 and "another PUF" in rerouted.stderr


@pytest.mark.parametrize(
    "report, cause",
    [
        ({"SLACK": "-0.2"}, "misses timing"),
        ({"FITTER": "assigned to location or region, but does not exist in design"}, "placed"),
    ],
)
def test_a_doubtful_build_is_not_published(build, tmp_path, report, cause):
    done = build("qmtech_10cl006", "--image", "hbn-self", **report)
    assert done.returncode == 1 and cause in done.stderr
    assert not list((tmp_path / "my images").glob("*.*"))


def test_an_image_too_large_for_the_board_is_refused(build):
    done = build("qmtech_10cl006", "--image", "standard")
    assert done.returncode == 2 and "compact" in done.stderr


def test_too_many_cells_for_the_region_are_refused():
    board = project.boards()["qmtech_10cl006"]
    assert len(place(board, [f"u_fabric|g[{i}]" for i in range(14 * 10 * 16)])) == 2240
    with pytest.raises(project.ProjectError, match="board.toml"):
        place(board, [f"u_fabric|g[{i}]" for i in range(2241)])


@pytest.mark.parametrize(
    "rows, cause",
    [
        (['"x", a, 1, 0, 257, 1, 1, 0, 0, 1, 1'], "challenge width from 1 to 256"),
        (['"too-long-a-name", a, 1, 0, 8, 1, 1, 0, 0, 1, 1'], "1 to 8 characters"),
        (['"x", a, 1, 0, 8, 1, 1, 0, 0, 1, 1'] * 2, "different ids"),
        ([f'"x", a, {number}, 0, 8, 1, 1, 0, 0, 1, 1' for number in range(1, 6)], "at most 4"),
    ],
)
def test_a_row_beyond_the_limits_is_refused(tmp_path, rows, cause):
    (tmp_path / "images.svh").write_text("".join(f"`FABRIC({row})\n" for row in rows))
    with pytest.raises(project.ProjectError, match=cause):
        project.image_names(tmp_path / "images.svh")


FAULTY_TOP = """
module cyc1000 (input oscillator_i, uart_rx_i, uart_rts_ni, extra_i, output uart_tx_o, uart_cts_no);
  logic [4:0] clk;
  logic raw, first_q, second_q, unsafe_q;
  altpll u_pll (.inclk({1'b0, oscillator_i}), .clk(clk));
  lut_cell #(16'h5555) u_used (uart_rx_i, 1'b0, 1'b0, 1'b0, raw);
  lut_cell #(16'h5555) u_dangling (uart_rx_i, 1'b0, 1'b0, 1'b0, );
  always_ff @(posedge clk[0]) {second_q, first_q, unsafe_q} <= {first_q, raw, raw ^ extra_i};
  assign {uart_tx_o, uart_cts_no} = {second_q, unsafe_q && extra_i};
endmodule
"""


def test_fit_finds_every_kind_of_fault(tmp_path):
    folder = shutil.copytree(project.FIRMWARE / "cyc1000", tmp_path / "cyc1000")
    (folder / "cyc1000.sv").write_text(FAULTY_TOP)
    pins = folder / "cyc1000.qsf"
    pins.write_text(pins.read_text().replace("PIN_T7", "PIN_R7"))
    settings = {**project.boards()["cyc1000"].settings, "logic_elements": 1}
    check = runpy.run_path(ROOT / "scripts/fit")["check"]
    _, faults = check(project.Board("cyc1000", folder, settings), "standard")
    assert [fault.partition(": ")[2] for fault in faults] == [
        "port extra_i has no pin",
        "the pin file names led_o, which is no port",
        "pin R7 is used twice",
        "synthesis dropped 1 PUF cells, such as u_dangling|u_lut",
        "unsafe_q comes from a fabric without passing two registers",
        "it needs more than 80% of the logic_elements",
    ]
