"""The Debian package, unpacked anywhere, is the whole product."""

import re
import subprocess

import pytest
from driver import BUILD


def output_of(*arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return next(folder.glob("*.deb"))


@pytest.fixture(scope="module")
def prefix(package):
    output_of("dpkg-deb", "--extract", package, package.parent / "some where")
    return package.parent / "some where" / "usr"


def test_it_depends_on_what_it_loads_and_runs(package):
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    for name in ["libsqlite3", "libprotobuf", "libusb", "libhwy", "gnuplot", "umockdev"]:
        assert name in depends


def test_it_holds_what_a_lab_needs(prefix):
    for path in [
        "lib/udev/rules.d/60-pufstation.rules",
        "lib/systemd/user/pufstation.service",
        "share/pufstation/proto/station.proto",
        "share/pufstation/firmware/cyc1000/cyc1000.qsf",
        "share/doc/pufstation/docs/collecting.md",
        "share/man/man1/pufstation.1.gz",
    ]:
        assert (prefix / path).is_file(), path
    assert list((prefix / "share/pufstation/rtl").rglob("*.sv"))


def test_it_runs_the_main_job_and_names_no_path_of_the_build(prefix, tmp_path):
    program = prefix / "bin/pufstation"
    assert str(BUILD).encode() not in program.read_bytes()
    run = ["--puf", "arbiter", "--challenges", "flip:2", "--votes", "3", "--run"]
    output_of(program, "collect", "--boards", "verilator:2", *run, "a", cwd=tmp_path)
    output_of(program, "emulate", "--count", "1", "--", program, "collect", *run, "b", cwd=tmp_path)
    assert "I2O1" in output_of(program, "analyze", "bitflip", "--run", "a", cwd=tmp_path)
    output_of(program, "report", "--run", "a", "--out", "a.html", cwd=tmp_path)
    version = output_of(program, "--version")
    assert re.fullmatch(r"pufstation [\d.]+ \(schema \d+, wire \d+\)\n", version)


def test_every_help_has_an_example_and_every_command_is_in_the_manual(station):
    manual = station.run("manual").stdout.replace("\\-", "-")
    names = re.findall(r"^\.SS \\&(.*)", manual, re.MULTILINE)
    assert {"collect", "analyze entropy", "enroll"} <= set(names)
    for name in ["", "analyze", "reproduce", *names]:
        assert f"pufstation {name}" in station.run(f"{name} --help").stdout.split("Example:")[1]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("coll", "collect"), ("analyze ent", "entropy"), ("analyze entropy --run x --ord", "--order")],
)
def test_bash_completes_commands_and_flags(prefix, typed, offered):
    script = f"""source "$0"; COMP_WORDS=(pufstation {typed}); COMP_CWORD={len(typed.split())}
        _pufstation; echo "${{COMPREPLY[@]}}" """
    completion = prefix / "share/bash-completion/completions/pufstation"
    assert output_of("bash", "-c", script, completion) == offered + "\n"
