"""What emulated USB costs: one collection from Verilator boards, directly and through libusb."""

from harness import PROGRAM, print_table, scratch, time_process

WORKLOADS = {
    "2 boards, HBN, 99 votes": (2, "--puf hbn --challenges random:1000"),
    "2 boards, HBN, 1 vote": (2, "--puf hbn --challenges random:20000 --votes 1"),
    "16 boards, HBN, 99 votes": (16, "--puf hbn --challenges random:125"),
    "1 board, 1 challenge": (1, "--puf hbn --challenges random:1"),
}


def seconds(wrapper: str, boards: str, settings: str) -> float:
    prefix = [str(PROGRAM), *wrapper.split()] if wrapper else []
    command = [str(PROGRAM), "collect", "--run", "r", "--boards", boards, *settings.split()]
    with scratch() as folder:
        return time_process([*prefix, *command], folder).seconds


def main() -> None:
    rows = []
    for name, (count, settings) in WORKLOADS.items():
        direct = seconds("", f"verilator:{count}", settings)
        emulated = seconds(f"emulate --count {count} --", "usb", settings)
        rows.append([name, f"{emulated:.2f}", f"{direct:.2f}", f"{emulated / direct:.2f}"])
    print_table("Emulated USB", ["Collection", "Emulated, s", "Verilator, s", "Ratio"], rows)


if __name__ == "__main__":
    main()
