#include "sim/physics/hbn/hbn.hpp"

#include <algorithm>
#include <cstring>

#include "host/base/error.hpp"
#include "host/base/random.hpp"
#include "host/base/text.hpp"
#include "proto/wire.hpp"
#include "sim/physics/hbn/dynamics.hpp"
#include "sim/physics/hbn/tally.hpp"

namespace pufstation::sim {
namespace {

static_assert(static_cast<int>(HbnWiring::kRegular) == wire::kWiringRegular &&
              static_cast<int>(HbnWiring::kSelf) == wire::kWiringSelf);

constexpr std::uint32_t kUsualNodes = 256;
constexpr std::uint32_t kFittedBestDelay = 8;
// A multiple of every instruction set's lane count.
constexpr std::size_t kEvaluationsAtOnce = 64;

// Votes on a query's evaluations, which arrive by challenge, then round, then vote.
class Ballot {
 public:
  Ballot(const ReadoutTable& table, std::size_t words, std::uint32_t rounds, std::uint32_t votes)
      : table_(table),
        rounds_(rounds),
        tally_(table.layout.delays * words, votes),
        majority_(words) {}

  void add(std::span<const std::uint64_t> evaluation) {
    tally_.add(evaluation);
    if (!tally_.complete()) return;
    const std::size_t challenge = decided_ / rounds_;
    const std::size_t first_round = decided_++ % rounds_;
    for (std::size_t delay = 0; delay < table_.layout.delays; ++delay) {
      const std::uint32_t outvoted = tally_.decide(delay * majority_.size(), majority_);
      // One evaluated round stands for all when there is no noise.
      for (std::size_t round = first_round; round < table_.layout.rounds; round += rounds_) {
        std::memcpy(table_.response(challenge, delay, round).data(), majority_.data(),
                    table_.layout.response_bytes);
        table_.set_outvoted(challenge, delay, round, outvoted);
      }
    }
  }

 private:
  ReadoutTable table_;
  std::uint32_t rounds_;
  hbn::Tally tally_;
  std::vector<std::uint64_t> majority_;
  std::size_t decided_ = 0;
};

class HbnChip final : public Chip {
 public:
  HbnChip(const hbn::Circuit& circuit, std::uint64_t identity)
      : network_(circuit), identity_(identity) {}

  std::uint32_t measure(const Query& query, const ReadoutTable& table) override {
    check(query.delays);
    const bool noisy = network_.noise_bound != 0;
    const std::uint32_t votes = noisy ? query.votes : 1;
    const std::uint32_t rounds = noisy ? query.rounds : 1;
    const std::size_t total = query.count * rounds * votes;
    const std::size_t words = hbn::words_for(network_.nodes.size());
    const std::size_t evaluation_words = query.delays.size() * words;

    Ballot ballot(table, words, rounds, votes);
    std::vector<hbn::Evaluation> evaluations;
    std::vector<std::uint64_t> responses(std::min(total, kEvaluationsAtOnce) * evaluation_words);
    for (std::size_t first = 0; first < total; first += kEvaluationsAtOnce) {
      evaluations.clear();
      for (std::size_t at = first; at < std::min(total, first + kEvaluationsAtOnce); ++at) {
        evaluations.push_back(
            evaluation(query, at / votes / rounds, at / votes % rounds, at % votes));
      }
      hbn::evolve(network_, evaluations, query.delays, responses);
      for (std::size_t at = 0; at < evaluations.size(); ++at) {
        ballot.add(std::span(responses).subspan(at * evaluation_words, evaluation_words));
      }
    }
    return 0;  // capture does not wait for the network to settle
  }

 private:
  static void check(std::span<const std::uint32_t> delays) {
    if (delays.empty() || delays.front() < 1 || delays.back() > hbn::kTaps) {
      throw BadInput("an HBN has taps 1 to {}; give --delays among them", hbn::kTaps);
    }
  }

  hbn::Evaluation evaluation(const Query& query, std::size_t challenge, std::uint32_t round,
                             std::uint32_t vote) const {
    const std::size_t bytes = bytes_for(network_.nodes.size());
    return {query.challenges.subspan(challenge * bytes, bytes),
            derive_seed(query.noise_seed, identity_, query.first_index + challenge, round, vote)};
  }

  hbn::Network network_;
  std::uint64_t identity_;
};

}  // namespace

PufSpec specify_hbn(const PufOptions& options) {
  const std::uint32_t nodes = options.bits.value_or(kUsualNodes);
  check_hbn_size(nodes);
  const std::string wiring = options.wiring.value_or("regular");
  if (wiring != "regular" && wiring != "self") {
    throw BadInput("there is no HBN wiring '{}'; give --wiring regular or self", printable(wiring));
  }
  return {.variant = wiring == "self" ? wire::kWiringSelf : wire::kWiringRegular,
          .challenge_bits = nodes,
          .response_bits = nodes,
          .taps = hbn::kTaps,
          .default_delay = kFittedBestDelay,
          .description = fmt::format("HBN, {} nodes, {} wiring", nodes, wiring)};
}

std::unique_ptr<Chip> make_hbn_chip(const PufSpec& puf, const ChipConditions& conditions) {
  return make_hbn_chip_of(hbn::fitted_process(HbnWiring{puf.variant}), puf.challenge_bits,
                          conditions);
}

std::unique_ptr<Chip> make_hbn_chip_of(const hbn::Process& process, std::uint32_t nodes,
                                       const ChipConditions& conditions) {
  return std::make_unique<HbnChip>(hbn::make_circuit(nodes, process, conditions),
                                   derive_seed(conditions.fleet_seed, conditions.number));
}

}  // namespace pufstation::sim
