#include "host/exchange/read_dataset.hpp"

#include <algorithm>

#include "host/exchange/arrays/array_reader.hpp"
#include "host/exchange/arrays/run_archive.hpp"
#include "host/exchange/names.hpp"
#include "host/exchange/text/table_reader.hpp"

namespace pufstation::exchange {
namespace {

using Paths = std::vector<std::filesystem::path>;

// "challenges.txt" beside "responses.txt" needs no flag.
void find_challenge_file(Paths& files, ReadOptions& options) {
  const auto is_about = [](std::string_view word, std::string_view other) {
    return [=](const std::filesystem::path& file) {
      const std::string stem = lower_case(file.stem().string());
      return stem.find(word) != stem.npos && stem.find(other) == stem.npos;
    };
  };
  const auto about_challenges = is_about("chal", "resp");
  if (!options.challenge_file.empty() || std::ranges::count_if(files, about_challenges) != 1 ||
      std::ranges::none_of(files, is_about("resp", "chal"))) {
    return;
  }
  const auto found = std::ranges::find_if(files, about_challenges);
  options.challenge_file = *found;
  options.warn(fmt::format("{}: by its name, took this for the challenges of the other files",
                           shown(found->string())));
  files.erase(found);
}

std::vector<BoardLabel> boards_for_files(const Paths& files, const ReadOptions& options) {
  const std::vector<std::string> names = names_for_files(files);
  std::vector<BoardLabel> boards;
  for (const std::string& name : names) {
    BoardLabel& board = boards.emplace_back(BoardLabel{name, std::nullopt});
    if (options.simulated || name.ends_with(kSimulatedSuffix)) board.simulated = true;
    const std::string bare = name.substr(0, name.size() - kSimulatedSuffix.size());
    if (name.ends_with(kSimulatedSuffix) && !bare.empty() && std::ranges::count(names, bare) == 0) {
      board.serial = bare;
    }
    if (options.files_are_rounds) board.serial = boards.front().serial;
  }
  return boards;
}

std::uint64_t total_bytes(const Paths& files) {
  std::uint64_t total = 0;
  for (const std::filesystem::path& file : files) {
    std::error_code unknown;
    const std::uint64_t size = file_size(file, unknown);
    if (!unknown) total += size;
  }
  return total;
}

void add_run(const Dataset& run, Collector& collector) {
  collector.declare(run.readings.front(), {.bits = run.challenges.width()}, run.response_bits);
  std::vector<std::uint32_t> numbers;
  if (run.challenges.width() > 0) numbers = collector.identify(run.challenges);
  while (numbers.size() < run.challenges.rows()) {
    numbers.push_back(collector.identify_position(numbers.size()));
  }
  run.deliver([&](std::size_t index, std::size_t delay, const Readouts& readouts) {
    const auto board = collector.board(run.boards[index].serial, run.boards[index].simulated);
    for (std::size_t round = 0; round < run.rounds; ++round) {
      Series& series = collector.series(board, run.delays[delay], round);
      for (const std::uint32_t number : numbers) series.add_challenge(number);
      series.add_responses(readouts.rounds[round]);
    }
  });
}

// A whole run in one file is already lined up, so it need not be held in memory.
Dataset stream_run(const std::shared_ptr<InputFile>& file, const std::shared_ptr<Archive>& archive,
                   const BoardLabel& own_board) {
  struct Open {
    std::shared_ptr<InputFile> file;
    std::shared_ptr<Archive> archive;
    std::function<void(const Dataset::Sink&)> deliver;  // last, so that it is closed first
  };
  Dataset run = read_run_archive(*archive, own_board.serial);
  for (BoardLabel& board : run.boards) {
    if (own_board.simulated) board.simulated = true;
  }
  run.deliver = [open = Open{file, archive, std::move(run.deliver)}](const Dataset::Sink& sink) {
    open.deliver(sink);
  };
  return run;
}

}  // namespace

Dataset read_dataset(Paths files, ReadOptions options, Progress& progress) {
  find_challenge_file(files, options);
  progress.begin("reading (bytes)", total_bytes(files) + total_bytes({options.challenge_file}));
  std::optional<ChallengeList> separate;
  if (!options.challenge_file.empty()) {
    ReadOptions for_challenges{.challenge = options.challenge, .warn = options.warn};
    separate = read_challenge_list(options.challenge_file, for_challenges, &progress);
  }
  Collector collector(options, std::move(separate));
  const std::vector<BoardLabel> boards = boards_for_files(files, options);
  for (std::size_t index = 0; index < files.size(); ++index) {
    const auto file = std::make_shared<InputFile>(files[index], &progress);
    collector.begin_file(*file, boards[index]);
    if (file->kind() == InputFile::Kind::kNpy) {
      NpyReader reader(*file);
      read_array(reader, collector);
    } else if (file->kind() != InputFile::Kind::kZip) {
      read_table(*file, collector);
    } else if (const auto archive = std::make_shared<Archive>(*file); !is_run_archive(*archive)) {
      read_array_archive(*archive, collector);
    } else if (files.size() == 1 && collector.separate_challenges() == 0) {
      return stream_run(file, archive, boards[index]);
    } else {
      add_run(read_run_archive(*archive, boards[index].serial), collector);
    }
  }
  return collector.finish();
}

}  // namespace pufstation::exchange
