#pragma once

#include <compare>
#include <optional>

#include "host/bits/responses.hpp"

namespace pufstation::exchange {

struct SeriesKey {
  std::uint32_t board = 0;
  std::uint32_t delay = 0;
  std::uint32_t file = 0;              // 0 unless files are rounds
  std::optional<std::uint64_t> round;  // unset: a repeated challenge is a further round

  auto operator<=>(const SeriesKey&) const = default;
};

// One board's responses at one delay in one round, in the order of the file, with the number of the
// challenge that each answers.
class Series {
 public:
  explicit Series(std::size_t response_bits) : responses_(0, response_bits) {}

  // These two may run ahead of each other.
  void add_challenge(std::uint32_t number) {
    if (stretches_.empty() || stretches_.back().end != number)
      stretches_.push_back({number, number});
    ++stretches_.back().end;
  }
  void add_response(ByteSpan packed, std::size_t index = 0);
  void add_responses(const Responses& more);

  const Responses& responses() const { return responses_; }
  std::size_t size() const { return responses_.count(); }
  // If so, no challenge recurs.
  bool is_one_stretch() const { return stretches_.size() == 1; }
  // Whether it answers challenge 0, 1, ... up to `challenges`, and no others.
  bool is_in_order(std::size_t challenges) const {
    return is_one_stretch() && stretches_[0].first == 0 && stretches_[0].end == challenges;
  }
  Responses take_responses() && { return std::move(responses_); }
  void list_challenges(std::vector<std::uint32_t>& numbers) const;

 private:
  // Boards mostly list the challenges in the same order, which then takes no memory.
  struct Stretch {
    std::uint32_t first;
    std::uint32_t end;
  };

  std::vector<Stretch> stretches_;
  Responses responses_;
};

}  // namespace pufstation::exchange
