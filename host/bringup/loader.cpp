#include "host/bringup/loader.hpp"

#include <algorithm>
#include <thread>

#include "host/base/subprocess.hpp"
#include "host/base/text.hpp"

namespace pufstation::bringup {
namespace {

// A volatile load takes about a second, and one into flash under a minute.
constexpr auto kLongestLoad = std::chrono::minutes(5);

std::vector<std::string> loader_command(const usb::Device& device, const Manifest& manifest,
                                        Memory memory) {
  std::vector<std::string> command = {"openFPGALoader"};
  command.insert(command.end(), manifest.loader_args.begin(), manifest.loader_args.end());
  // Serials may be blank or shared. No leading zeros: the loader would read them as octal.
  command.insert(command.end(), {"--busdev-num", fmt::format("{}:{}", device.bus, device.address),
                                 memory == Memory::kFlash ? "--write-flash" : "--write-sram",
                                 "--quiet", std::filesystem::absolute(manifest.bitstream)});
  return command;
}

std::string explain(const Finished& loader) {
  std::vector<std::string_view> lines = split(loader.output, '\n');
  std::erase(lines, "");
  const bool unknown_part = loader.output.find("IDCODE") != std::string::npos;
  return fmt::format("openFPGALoader failed ({}); {}",
                     lines.empty() ? "no message" : printable(lines.back()),
                     unknown_part ? "a 10CL006 needs its version 0.13 or later"
                                  : "check the board's power and JTAG wiring");
}

void load_board(const usb::Attached& board, const Manifest& manifest, Memory memory,
                const Progress& progress) {
  if (!board.device.chip.has_jtag) {
    throw Failure("an {} has no channel left for JTAG; load the image with a separate cable",
                  board.device.chip.name);
  }
  if (usb::is_cyc1000(board.device) && manifest.board != "cyc1000") {
    throw Failure("it is a CYC1000, but the image is for {}; give the cyc1000 image",
                  printable(manifest.board));
  }
  // While the data channel is ours, no other program is measuring this board.
  const std::unique_ptr<link::Transport> claim = board.socket.connect();
  const auto deadline = std::chrono::steady_clock::now() + kLongestLoad;
  const Finished loader = run_subprocess(loader_command(board.device, manifest, memory), [&] {
    return progress.stop_requested() || std::chrono::steady_clock::now() > deadline;
  });
  if (!loader.succeeded) throw Failure("{}", explain(loader));
}

}  // namespace

std::vector<std::string> load_image(const std::vector<usb::Attached>& boards,
                                    const Manifest& manifest, Memory memory, unsigned jobs,
                                    Progress& progress) {
  progress.begin("boards loaded", boards.size());
  std::vector<std::string> problems(boards.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < boards.size() && !progress.stop_requested(); at = next++) {
      try {
        load_board(boards[at], manifest, memory, progress);
      } catch (const Error& error) {
        problems[at] = error.what();
      }
      progress.record(1);
    }
  };
  // Plain threads: they only wait for the loaders, so the number of cores is no limit.
  std::vector<std::jthread> workers(std::min<std::size_t>(jobs, boards.size()));
  for (std::jthread& worker : workers) worker = std::jthread(work);
  workers.clear();
  if (progress.stop_requested()) throw Cancelled();
  return problems;
}

}  // namespace pufstation::bringup
