#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "host/exchange/challenge_file.hpp"
#include "host/exchange/challenge_index.hpp"
#include "host/exchange/dataset.hpp"
#include "host/exchange/input_file.hpp"
#include "host/exchange/series.hpp"

namespace pufstation::exchange {

// How the rows of a file say which challenge they answer.
struct ChallengeForm {
  std::size_t bits = 0;
  bool by_label = false;  // with neither, by their position

  bool operator==(const ChallengeForm&) const = default;
};

// Gathers the readouts of several files, in any order, until they can be made a run.
class Collector {
 public:
  Collector(const ReadOptions& options, std::optional<ChallengeList> separate_challenges);

  const ReadOptions& options() const { return options_; }

  // `own_board` stands for the board that a file does not name.
  void begin_file(const InputFile& file, BoardLabel own_board);
  const BoardLabel& own_board() const { return own_board_; }
  // Once a file, before its readouts. Refuses a file that does not match the earlier ones.
  void declare(Reading reading, ChallengeForm form, std::size_t response_bits);

  std::uint32_t board(std::string_view serial, std::optional<bool> simulated);
  Series& series(std::uint32_t board, std::uint32_t delay, std::optional<std::uint64_t> round);

  // The numbers that Series::add_challenge takes.
  std::vector<std::uint32_t> identify(const BitMatrix& challenges);
  std::uint32_t identify_label(std::string_view label);
  std::uint32_t identify_position(std::size_t position);
  // How many challenges a separate file lists; 0 without one.
  std::size_t separate_challenges() const { return separate_numbers_.size(); }

  Dataset finish();

 private:
  void refuse_unsettled_ones() const;

  const ReadOptions& options_;
  const InputFile* file_ = nullptr;
  std::string first_file_;
  std::uint32_t files_ = 0;
  BoardLabel own_board_;

  std::optional<ChallengeForm> form_;
  std::optional<ChallengeIndex> index_;
  std::unordered_map<std::string, std::uint32_t> labels_;
  std::size_t positions_ = 0;
  std::vector<std::uint32_t> separate_numbers_;
  std::string separate_encoding_;

  Dataset data_;
  std::set<Reading> readings_;
  std::map<std::string, std::uint32_t, std::less<>> board_numbers_;
  std::map<SeriesKey, Series> series_;
};

}  // namespace pufstation::exchange
