#include "host/exchange/rectangle.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "host/base/error.hpp"
#include "host/exchange/limits.hpp"
#include "host/exchange/names.hpp"

namespace pufstation::exchange {
namespace {

constexpr std::uint32_t kNone = UINT32_MAX;
using Numbers = std::vector<std::uint32_t>;

// A run may list a challenge more than once. Listing n, for n below the count of distinct
// challenges, is challenge n's first; further ones are numbered as they turn up.
class Listings {
 public:
  explicit Listings(std::size_t challenges)
      : latest_(challenges, kNone), next_(challenges, kNone) {}

  std::size_t count() const { return next_.size(); }
  bool is_repeat(std::uint32_t listing) const { return listing >= latest_.size(); }
  std::uint32_t challenge_of(std::uint32_t listing) const {
    return is_repeat(listing) ? repeated_[listing - latest_.size()] : listing;
  }

  // The listing of each response. The result lasts until the next call.
  const Numbers& of(const Series& series) {
    if (std::exchange(listed_, &series) == &series) return found_;
    series.list_challenges(found_);
    for (std::uint32_t& number : found_) {
      std::uint32_t& latest = latest_[number];
      if (latest != kNone && next_[latest] == kNone) {
        next_[latest] = next_.size();
        next_.push_back(kNone);
        repeated_.push_back(number);
      }
      number = latest = latest == kNone ? number : next_[latest];
    }
    for (const std::uint32_t listing : found_) latest_[challenge_of(listing)] = kNone;
    return found_;
  }

 private:
  Numbers latest_;
  Numbers next_;
  Numbers repeated_;
  const Series* listed_ = nullptr;
  Numbers found_;
};

// A group is one board at one delay, and holds a series for each round.
struct Grid {
  std::vector<std::vector<Series>> groups;
  Listings listings{0};
  Numbers places;  // of each listing in the run; kNone if it is dropped
  bool rounds_from_repeats = false;
};

// The n-th response to a challenge goes to the n-th round. `repeats` is zero before and after.
// Among many random challenges a few recur by chance; they make no round and stay where they are.
void split_into_rounds(Series series, std::size_t distinct, Numbers& repeats,
                       std::vector<Series>& rounds) {
  constexpr std::size_t kRowsPerChanceRepeat = 20;
  if (series.is_one_stretch()) return rounds.push_back(std::move(series));
  repeats.resize(distinct);
  Numbers challenges;
  series.list_challenges(challenges);
  std::size_t most = 0;
  std::size_t repeated = 0;
  for (const std::uint32_t challenge : challenges) {
    repeated += repeats[challenge] > 0 ? 1 : 0;
    most = std::max<std::size_t>(most, ++repeats[challenge]);
  }
  for (const std::uint32_t challenge : challenges) repeats[challenge] = 0;
  const std::size_t first = rounds.size();
  if (first + most > kMostRounds) {
    throw BadInput("a board has over {} rounds; check what the rows are", kMostRounds);
  }
  if (repeated * kRowsPerChanceRepeat <= challenges.size())
    return rounds.push_back(std::move(series));
  rounds.resize(first + most, Series(series.responses().width()));
  for (std::size_t at = 0; at < challenges.size(); ++at) {
    Series& round = rounds[first + repeats[challenges[at]]++];
    round.add_challenge(challenges[at]);
    round.add_response(series.responses().bytes(), at);
  }
  for (const std::uint32_t challenge : challenges) repeats[challenge] = 0;
}

std::vector<std::uint32_t> shared_delays(const Dataset& data,
                                         const std::map<SeriesKey, Series>& all_series, bool trim) {
  std::map<std::uint32_t, std::size_t> boards_from_first;
  for (const auto& [key, series] : all_series) {
    std::size_t& boards = boards_from_first[key.delay];
    if (boards == key.board) ++boards;
  }
  std::vector<std::uint32_t> delays;
  for (const auto& [delay, boards] : boards_from_first) {
    if (boards == data.boards.size()) {
      delays.push_back(delay);
    } else if (!trim) {
      throw BadInput(
          "board '{}' has nothing at delay {}; supply it, or add --trim to keep only "
          "what all boards share",
          excerpt(data.boards[boards].serial), delay);
    }
  }
  if (delays.empty()) throw BadInput("the boards share no delay; import them as separate runs");
  if (delays.size() > kMostDelays) {
    throw BadInput("there are over {} delays; check that column, or ignore it with --columns",
                   kMostDelays);
  }
  return delays;
}

void fill_groups(Grid& grid, const Dataset& data, std::map<SeriesKey, Series>& all_series,
                 const ReadOptions& options) {
  grid.groups.resize(data.boards.size() * data.delays.size());
  Numbers repeats;
  for (auto& [key, series] : all_series) {
    const auto delay = std::ranges::find(data.delays, key.delay);
    if (delay == data.delays.end()) continue;
    auto& rounds = grid.groups[key.board * data.delays.size() + (delay - data.delays.begin())];
    if (key.round || options.repeats_are_challenges) {
      rounds.push_back(std::move(series));
    } else {
      const std::size_t before = rounds.size();
      split_into_rounds(std::move(series), data.challenges.rows(), repeats, rounds);
      grid.rounds_from_repeats |= rounds.size() > before + 1;
    }
  }
}

// Counting series round by round and then group by group: the first that lacks each listing.
Numbers first_gaps(Grid& grid) {
  Numbers gaps;
  std::vector<std::pair<std::uint64_t, const Series*>> ordered;
  for (std::size_t group = 0; group < grid.groups.size(); ++group) {
    for (std::size_t round = 0; round < grid.groups[group].size(); ++round) {
      ordered.emplace_back(round * grid.groups.size() + group, &grid.groups[group][round]);
    }
  }
  std::ranges::sort(ordered);
  for (const auto& [position, series] : ordered) {
    const Numbers& listings = grid.listings.of(*series);
    gaps.resize(grid.listings.count());
    for (const std::uint32_t listing : listings) gaps[listing] += gaps[listing] == position ? 1 : 0;
  }
  return gaps;
}

[[noreturn]] void refuse_gap(const Dataset& data, const Grid& grid, std::uint32_t listing,
                             std::uint64_t gap, const std::vector<std::string>& labels) {
  const std::uint32_t number = grid.listings.challenge_of(listing);
  const std::size_t bits = data.challenges.width();
  const std::string challenge = bits > 0         ? to_bit_string(data.challenges.row(number), bits)
                                : labels.empty() ? fmt::format("number {}", number + 1)
                                                 : labels[number];
  const std::size_t group = gap % grid.groups.size();
  const std::size_t round = gap / grid.groups.size();
  const std::size_t delays = data.delays.size();
  throw BadInput(
      "the readouts are uneven: board '{}' lacks {}challenge {}{} in round {} of {}; supply it, or "
      "add --trim to keep only what all boards and rounds share{}",
      excerpt(data.boards[group / delays].serial),
      grid.listings.is_repeat(listing) ? "a second listing of " : "", excerpt(challenge),
      delays > 1 ? fmt::format(" at delay {}", data.delays[group % delays]) : "", round + 1,
      data.rounds,
      grid.rounds_from_repeats && round > 0
          ? ", or --repeats challenges if a challenge recurs only by chance"
          : "");
}

// The number of leading rounds at which the complete challenges hold the most readouts.
std::size_t best_rounds(const Numbers& gaps, std::size_t groups, std::size_t most_rounds) {
  std::vector<std::uint64_t> ending_after(most_rounds + 1);
  for (const std::uint64_t gap : gaps) ++ending_after[gap / groups];
  std::size_t best = 0;
  std::uint64_t best_readouts = 0;
  for (std::uint64_t rounds = most_rounds, complete = 0; rounds > 0; --rounds) {
    complete += ending_after[rounds];
    if (rounds * complete > best_readouts)
      std::tie(best, best_readouts) = std::pair(rounds, rounds * complete);
  }
  if (best == 0) throw BadInput("the boards share no challenge; import them as separate runs");
  return best;
}

void place_challenges(Dataset& data, Grid& grid, const Numbers& gaps) {
  grid.places.assign(gaps.size(), kNone);
  std::uint32_t placed = 0;
  bool in_place = true;
  for (const std::uint32_t listing : grid.listings.of(grid.groups.front().front())) {
    if (gaps[listing] < data.rounds * grid.groups.size()) continue;
    in_place &= listing == placed;
    grid.places[listing] = placed++;
  }
  if (in_place && placed == data.challenges.rows()) return;
  BitMatrix ordered(placed, data.challenges.width());
  for (std::uint32_t listing = 0; listing < gaps.size(); ++listing) {
    if (grid.places[listing] == kNone) continue;
    copy_bytes(data.challenges.row(grid.listings.challenge_of(listing)),
               ordered.row(grid.places[listing]));
  }
  data.challenges = std::move(ordered);
}

// As most files are. Their responses then need no arranging.
bool is_in_order(const Grid& grid, const Dataset& data) {
  return std::ranges::all_of(grid.groups, [&](const std::vector<Series>& rounds) {
    return rounds.size() == data.rounds && std::ranges::all_of(rounds, [&](const Series& series) {
             return series.is_in_order(data.challenges.rows());
           });
  });
}

// Settles the run's rounds and challenges, and the place of each listing among them.
void line_up(Dataset& data, Grid& grid, const std::vector<std::string>& labels, bool trim) {
  grid.listings = Listings(data.challenges.rows());
  const Numbers gaps = first_gaps(grid);
  const auto earliest = std::ranges::min_element(gaps);
  if (*earliest < data.rounds * grid.groups.size()) {
    if (!trim) refuse_gap(data, grid, earliest - gaps.begin(), *earliest, labels);
    data.rounds = best_rounds(gaps, grid.groups.size(), data.rounds);
  }
  data.repeated_challenges = gaps.size() - data.challenges.rows();
  place_challenges(data, grid, gaps);
}

void arrange(Grid& grid, const Series& series, Responses& round) {
  const Numbers& listings = grid.listings.of(series);
  for (std::size_t first = 0, end = 1; first < listings.size(); first = end++) {
    const std::uint32_t place = grid.places[listings[first]];
    if (place == kNone) continue;
    while (end < listings.size() && grid.places[listings[end]] == place + end - first) ++end;
    round.copy_from(series.responses().bytes(), first, place, end - first);
  }
}

}  // namespace

void fit_rectangle(Dataset& data, std::map<SeriesKey, Series> all_series,
                   const std::vector<std::string>& labels, const ReadOptions& options) {
  std::uint64_t readouts_found = 0;
  for (const auto& [key, series] : all_series) readouts_found += series.size();
  if (readouts_found == 0) throw BadInput("there are no readouts; check the files");
  data.delays = shared_delays(data, all_series, options.trim);
  const auto grid = std::make_shared<Grid>();
  fill_groups(*grid, data, all_series, options);

  const std::size_t groups = grid->groups.size();
  for (const auto& rounds : grid->groups) data.rounds = std::max(data.rounds, rounds.size());
  const bool in_order = is_in_order(*grid, data);
  if (!in_order) line_up(data, *grid, labels, options.trim);
  if (data.rounds > kMostRounds) {
    throw BadInput("there are over {} rounds; check what the rows are", kMostRounds);
  }
  data.readouts_dropped = readouts_found - groups * data.rounds * data.challenges.rows();

  data.deliver = [grid, in_order, delays = data.delays.size(), rounds = data.rounds,
                  count = data.challenges.rows(), bits = data.response_bits](const auto& sink) {
    Readouts readouts;
    readouts.reshape(rounds, in_order ? 0 : count, bits);
    for (std::size_t group = 0; group < grid->groups.size(); ++group) {
      for (std::size_t round = 0; round < rounds; ++round) {
        Series& series = grid->groups[group][round];
        if (in_order) {
          readouts.rounds[round] = std::move(series).take_responses();
        } else {
          arrange(*grid, series, readouts.rounds[round]);
        }
      }
      grid->groups[group].clear();
      sink(group / delays, group % delays, readouts);
    }
  };
}

}  // namespace pufstation::exchange
