#include "host/analysis/chips/survey.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "host/analysis/chips/restart.hpp"
#include "host/analysis/estimators/estimator.hpp"
#include "host/base/random.hpp"
#include "host/bits/byte_text.hpp"

namespace pufstation::chips {
namespace {

// With this many samples for each possible symbol, all estimators agree.
constexpr std::size_t kSamplesPerSymbol = 20;
constexpr std::size_t kMostEntropyBytes = std::size_t{64} << 20;
// Comparing all pairs is quadratic in the boards, so large fleets compare fewer bits.
constexpr std::size_t kComparedBytes = std::size_t{2} << 30;
constexpr std::size_t kLeastLeadingBits = 2048;
constexpr std::size_t kMostLeadingBits = 262144;
// Of the false alarms allowed for periods.
constexpr double kShareOfRestarts = 0.01;

using ByteCounts = std::array<std::uint32_t, 256>;

std::optional<double> entropy_of(const ByteCounts& bytes, std::size_t symbol_bits) {
  std::vector<std::uint32_t> counts(std::size_t{1} << symbol_bits);
  std::uint32_t samples = 0;
  for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
    for (std::size_t shift = 0; shift < 8; shift += symbol_bits) {
      counts[(byte >> shift) % counts.size()] += bytes[byte];
      samples += bytes[byte];
    }
  }
  if (samples == 0) return std::nullopt;
  std::vector<estimators::Term> profile;
  for (const std::uint32_t count : counts) {
    if (count != 0) profile.push_back({.count = count, .symbols = 1});
  }
  const auto estimator =
      estimators::make_estimator({.method = estimators::Method::kMillerMadow,
                                  .samples = samples,
                                  .symbol_bits = static_cast<std::uint32_t>(symbol_bits),
                                  .table_bytes = 0});
  return std::min(1.0, estimator->estimate(profile).value() / static_cast<double>(symbol_bits));
}

ByteSpan without_padding(const Responses& responses, Bytes& scratch) {
  const std::size_t width = responses.width();
  const std::size_t stride = Responses::stride_bits(width);
  if (stride == width) return responses.bytes();
  scratch.assign(bytes_for(responses.count() * width), 0);
  for (std::size_t index = 0; index < responses.count(); ++index) {
    copy_bits(responses.bytes(), index * stride, scratch, index * width, width);
  }
  return scratch;
}

// Sets in `changed` the positions at which some response differs from `first`.
void mark_changes(const Responses& responses, ByteSpan first, Bytes& changed) {
  if (responses.width() == 1) {
    const std::size_t if_constant = get_bit(first, 0) ? responses.count() : 0;
    if (count_ones(responses.bytes()) != if_constant) changed[0] = 0x80;
    return;
  }
  for (std::size_t at = 0; at < responses.bytes().size(); at += first.size()) {
    for (std::size_t byte = 0; byte < first.size(); ++byte) {
      changed[byte] |= responses.bytes()[at + byte] ^ first[byte];
    }
    if (at % (64 * first.size()) == 0 && count_ones(changed) == responses.width()) return;
  }
}

}  // namespace

SurveyPlan::SurveyPlan(const FleetShape& shape, double false_alarms)
    : restart_chance(kShareOfRestarts * false_alarms / static_cast<double>(shape.boards)) {
  const std::size_t bits = shape.challenges * shape.response_bits;
  symbol_bits = 8;
  while (symbol_bits > 1 && bits / symbol_bits < (kSamplesPerSymbol << symbol_bits))
    symbol_bits /= 2;

  const std::size_t pairs = std::max<std::size_t>(1, shape.boards * (shape.boards - 1) / 2);
  leading_bits =
      std::min(bits, std::clamp(8 * (kComparedBytes / pairs), kLeastLeadingBits, kMostLeadingBits));

  if (shape.challenges < Signals::kLeastChallenges) return;
  const std::size_t lines = std::bit_ceil(std::min(shape.challenges, Signals::kMostChallenges)) /
                            2 * Signals(shape.response_bits).all().size();
  spectral_threshold =
      std::log(static_cast<double>(lines * shape.boards) / ((1 - kShareOfRestarts) * false_alarms));
}

Survey survey_chip(const Fleet& fleet, std::size_t board, const SurveyPlan& plan,
                   Progress& progress) {
  const FleetShape& shape = fleet.shape();
  const std::size_t width = shape.response_bits;
  Survey survey{.leading = Bytes(bytes_for(plan.leading_bits))};
  Signals signals(width);
  RestartSearch restarts(width);
  ByteCounts byte_counts{};
  Bytes first_response;
  Bytes changed(bytes_for(width));
  Responses responses;
  Bytes scratch;
  for (std::size_t first = 0; first < shape.challenges; first += shape.block_challenges) {
    const std::size_t count = std::min(shape.block_challenges, shape.challenges - first);
    fleet.read_reference(board, first, count, responses);
    if (first == 0)
      first_response.assign(&responses.bytes()[0], &responses.bytes()[0] + changed.size());
    mark_changes(responses, first_response, changed);
    signals.append(responses);
    restarts.append(responses);

    const ByteSpan stream = without_padding(responses, scratch);
    survey.digest = derive_seed(survey.digest, std::hash<std::string_view>()(as_text(stream)));
    if (first * width / 8 < kMostEntropyBytes) {
      for (const std::uint8_t byte : stream.first(count * width / 8)) ++byte_counts[byte];
    }
    if (first * width < plan.leading_bits) {
      copy_bits(stream, 0, survey.leading, first * width,
                std::min(count * width, plan.leading_bits - first * width));
    }
    progress.advance(count);
  }

  survey.entropy = entropy_of(byte_counts, plan.symbol_bits);
  for (std::uint32_t position = 0; position < width; ++position) {
    if (!get_bit(changed, position)) survey.constant_positions.push_back(position);
  }
  if (plan.spectral_threshold) {
    survey.spectrum = spectrum_of(signals);
    if (survey.spectrum.peak > *plan.spectral_threshold) survey.period = period_of(signals);
    survey.restart = restarts.find(plan.restart_chance);
  }
  return survey;
}

}  // namespace pufstation::chips
