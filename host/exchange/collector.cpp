#include "host/exchange/collector.hpp"

#include <algorithm>

#include "host/exchange/limits.hpp"
#include "host/exchange/names.hpp"
#include "host/exchange/rectangle.hpp"

namespace pufstation::exchange {
namespace {

std::string describe(ChallengeForm form, std::size_t response_bits) {
  const std::string challenges = form.bits > 0   ? fmt::format("{}-bit challenges", form.bits)
                                 : form.by_label ? "challenge ids"
                                                 : "no challenges";
  return fmt::format("{} and {}-bit responses", challenges, response_bits);
}

}  // namespace

Collector::Collector(const ReadOptions& options, std::optional<ChallengeList> separate_challenges)
    : options_(options) {
  if (!separate_challenges) return;
  index_.emplace(separate_challenges->challenges.width());
  separate_numbers_ = index_->identify(separate_challenges->challenges);
  separate_encoding_ = separate_challenges->encoding + ", from a file of their own";
}

void Collector::begin_file(const InputFile& file, BoardLabel own_board) {
  if (files_++ == 0) first_file_ = file.name();
  file_ = &file;
  own_board_ = std::move(own_board);
}

void Collector::declare(Reading reading, ChallengeForm form, std::size_t response_bits) {
  if (separate_challenges() > 0) {
    if (form != ChallengeForm()) file_->refuse("it has challenges of its own; drop --challenges");
    form.bits = index_->challenges().width();
    reading.challenges = separate_encoding_;
  }
  if (form.bits > kMostChallengeBits || response_bits > kMostResponseBits) {
    file_->refuse("it has {}, over the limits of {} and {} bits; check how it is laid out",
                  describe(form, response_bits), kMostChallengeBits, kMostResponseBits);
  }
  if (form_ && (form != form_ || response_bits != data_.response_bits)) {
    file_->refuse(
        "it has {}, but {} has {}; add --response-encoding or --challenge-encoding if one was "
        "misread, or import them as separate runs",
        describe(form, response_bits), first_file_, describe(*form_, data_.response_bits));
  }
  form_ = form;
  data_.response_bits = response_bits;
  if (form.bits > 0 && !index_) index_.emplace(form.bits);
  readings_.insert(std::move(reading));
}

std::uint32_t Collector::board(std::string_view serial, std::optional<bool> simulated) {
  if (own_board_.simulated == true) simulated = true;
  if (const auto known = board_numbers_.find(serial); known != board_numbers_.end()) {
    // Simulated if any row says so; measured only if all do.
    std::optional<bool>& mark = data_.boards[known->second].simulated;
    if (mark != simulated && mark != true) mark = simulated == true ? simulated : std::nullopt;
    return known->second;
  }
  if (const std::string fault = fault_of_name(serial); !fault.empty()) file_->refuse("{}", fault);
  if (data_.boards.size() == kMostBoards) {
    file_->refuse("there are over {} boards; check what its rows are, or split it", kMostBoards);
  }
  data_.boards.push_back({std::string(serial), simulated});
  return board_numbers_.emplace(serial, data_.boards.size() - 1).first->second;
}

Series& Collector::series(std::uint32_t board, std::uint32_t delay,
                          std::optional<std::uint64_t> round) {
  if (series_.size() > kMostSeries) {
    file_->refuse("boards times delays times rounds is over {}; split it, or save it as npz",
                  kMostSeries);
  }
  const SeriesKey key{board, delay, options_.files_are_rounds ? files_ : 0, round};
  return series_.try_emplace(key, data_.response_bits).first->second;
}

std::vector<std::uint32_t> Collector::identify(const BitMatrix& challenges) {
  return index_->identify(challenges);
}

std::uint32_t Collector::identify_label(std::string_view label) {
  return labels_.try_emplace(std::string(label), labels_.size()).first->second;
}

std::uint32_t Collector::identify_position(std::size_t position) {
  if (separate_challenges() > 0) {
    if (position < separate_challenges()) return separate_numbers_[position];
    file_->refuse("it has more responses than the {} challenges; make the files agree",
                  separate_challenges());
  }
  if (position >= kMostChallenges) {
    file_->refuse("there are over {} challenges; split the file", kMostChallenges);
  }
  positions_ = std::max(positions_, position + 1);
  return position;
}

// A file of nothing but 1s is ones in 0/1 and zeros in +1/-1, and is read without its neighbours.
void Collector::refuse_unsettled_ones() const {
  const auto some_file_has = [&](Encoding encoding) {
    return std::ranges::any_of(readings_, [&](const Reading& each) {
      return each.responses.starts_with(describe(encoding));
    });
  };
  const bool has_signs = some_file_has(Encoding::kSigns);
  if (options_.response.encoding != Encoding::kDetect || !some_file_has(Encoding::kBits) ||
      !(has_signs || separate_encoding_.starts_with(describe(Encoding::kSigns)))) {
    return;
  }
  for (const auto& [key, series] : series_) {
    const std::uint64_t ones = count_ones(series.responses().bytes());
    if (ones != series.size() * data_.response_bits && (ones != 0 || !has_signs)) continue;
    throw BadInput(
        "the responses of board '{}' never change, so they do not show whether they are 0/1 or "
        "+1/-1; add --response-encoding signs or bits",
        excerpt(data_.boards[key.board].serial));
  }
}

Dataset Collector::finish() {
  refuse_unsettled_ones();
  std::vector<std::string> labels(labels_.size());
  for (const auto& [label, number] : labels_) labels[number] = label;
  data_.challenges =
      index_ ? std::move(*index_).challenges() : BitMatrix(std::max(positions_, labels.size()), 0);
  index_.reset();
  data_.readings.assign(readings_.begin(), readings_.end());
  fit_rectangle(data_, std::move(series_), labels, options_);
  return std::move(data_);
}

}  // namespace pufstation::exchange
