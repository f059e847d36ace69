"""The commands that follow a campaign, on simulated HBN chips at the paper's size."""

from harness import print_table, pufstation, scratch

COMMANDS = [
    "analyze entropy",
    "analyze delay",
    "analyze chips",
    "analyze predict",
    "report --out report.html",
]


def campaign() -> None:
    with scratch() as folder:
        flags = "--boards model:218 --puf hbn --challenges random:65536 --votes 3 --noise 0"
        pufstation(f"collect --run a {flags}", folder)
        timings = [pufstation(f"{command} --run a", folder) for command in COMMANDS]
        page_bytes = (folder / "report.html").stat().st_size
    print_table(
        f"218 boards, 65,536 challenges, two rounds; the report has {page_bytes / 1e6:.1f} MB",
        ["Command", "Seconds", "Peak MB"],
        [
            [command, f"{timing.seconds:.1f}", f"{timing.peak_megabytes:.0f}"]
            for command, timing in zip(COMMANDS, timings, strict=True)
        ],
    )


def learning() -> None:
    rows = []
    for chains, challenges in [(1, 10_000), (4, 50_000)]:
        errors, seconds = [], []
        for fleet_seed in range(1, 7):
            with scratch() as folder:
                pufstation(
                    f"collect --run a --boards model:1 --fleet-seed {fleet_seed} --puf arbiter "
                    f"--xor {chains} --challenges random:{challenges} --noise 0",
                    folder,
                )
                timing = pufstation("analyze predict --run a", folder)
            errors.append(timing.result["predictors"][-1]["error"])
            seconds.append(timing.seconds)
        rows.append([chains, challenges, f"{1 - max(errors):.1%}", f"{max(seconds):.2f}"])
    print_table(
        "Learning a 64-stage Arbiter PUF: the worst of six chips",
        ["XOR width", "Responses", "Held-out accuracy", "Seconds"],
        rows,
    )


if __name__ == "__main__":
    campaign()
    learning()
