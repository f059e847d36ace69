#include "host/analysis/quality/distances.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "host/analysis/quality/board_sums.hpp"
#include "host/bits/byte_text.hpp"

namespace pufstation::analysis {
namespace {

constexpr std::size_t kFinalists = 16;
constexpr std::size_t kFewestRankingBits = 2048;
constexpr std::size_t kMostSampleBytes = std::size_t{64} << 20;
constexpr std::size_t kFewestWordBits = 64;
constexpr std::size_t kHistogramBits = std::size_t{1} << 26;

std::vector<Responses> leading_references(const Fleet& fleet, std::size_t challenges,
                                          Progress& progress) {
  const FleetShape& shape = fleet.shape();
  progress.begin("Sampling boards", shape.boards * challenges);
  std::vector<Responses> references(shape.boards, Responses(challenges, shape.response_bits));
  tbb::parallel_for(std::size_t{0}, shape.boards, [&](std::size_t board) {
    Responses block;
    for (std::size_t first = 0; first < challenges; first += shape.block_challenges) {
      const std::size_t count = std::min(shape.block_challenges, challenges - first);
      fleet.read_reference(board, first, count, block);
      references[board].copy_from(block.bytes(), 0, first, count);
      progress.advance(count);
    }
  });
  return references;
}

std::size_t ranking_challenges(const FleetShape& shape, std::size_t most_compared_bytes) {
  const std::size_t bytes =
      std::min(most_compared_bytes / pairs_among(shape.boards), kMostSampleBytes / shape.boards);
  const std::size_t affordable = 8 * bytes / Responses::stride_bits(shape.response_bits);
  return std::min(std::max(affordable, kFewestRankingBits / shape.response_bits + 1),
                  shape.challenges);
}

using Ranked = std::vector<std::pair<std::uint64_t, BoardPair>>;

void keep_closest(Ranked& ranked) {
  const auto kept = ranked.begin() + std::min(ranked.size(), kFinalists);
  std::ranges::partial_sort(ranked, kept);
  ranked = Ranked(ranked.begin(), kept);
}

Ranked rank_pairs(const std::vector<Responses>& references, Progress& progress) {
  progress.begin("Comparing boards", pairs_among(references.size()));
  std::vector<Ranked> by_board(references.size());
  tbb::parallel_for(std::size_t{1}, references.size(), [&](std::size_t later) {
    by_board[later].reserve(later);
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      by_board[later].emplace_back(
          hamming_distance(references[earlier].bytes(), references[later].bytes()),
          BoardPair{earlier, later});
    }
    keep_closest(by_board[later]);
    progress.advance(later);
  });
  Ranked closest;
  for (const Ranked& ranked : by_board) closest.insert(closest.end(), ranked.begin(), ranked.end());
  keep_closest(closest);
  return closest;
}

void count_distances(const Responses& one, const Responses& other, std::size_t word_bytes,
                     std::vector<std::uint64_t>& histogram) {
  for (std::size_t at = 0; at < one.bytes().size(); at += word_bytes) {
    ++histogram[hamming_distance(one.bytes().subspan(at, word_bytes),
                                 other.bytes().subspan(at, word_bytes))];
  }
}

}  // namespace

std::vector<double> reference_distances(const Fleet& one, const Fleet& other,
                                        std::span<const BoardPair> pairs, std::size_t challenges,
                                        Progress& progress) {
  progress.begin("Comparing responses", pairs.size() * challenges);
  const auto distances =
      sum_over_blocks(pairs.size(), challenges, one.shape().block_challenges, progress,
                      [&](std::size_t pair, std::size_t first, std::size_t count) {
                        thread_local Responses ours;
                        thread_local Responses theirs;
                        one.read_reference(pairs[pair].first, first, count, ours);
                        other.read_reference(pairs[pair].second, first, count, theirs);
                        return hamming_distance(ours.bytes(), theirs.bytes());
                      });
  return shares_of(distances, static_cast<double>(challenges * one.shape().response_bits));
}

std::size_t common_challenges(const Fleet& one, const Fleet& other) {
  if (one.shape().challenge_bits != other.shape().challenge_bits) return 0;
  const std::size_t shorter = std::min(one.shape().challenges, other.shape().challenges);
  if (one.shape().challenge_bits == 0) return shorter;
  for (std::size_t first = 0; first < shorter; first += one.shape().block_challenges) {
    const std::size_t count = std::min(one.shape().block_challenges, shorter - first);
    const BitMatrix ours = one.challenges(first, count);
    const BitMatrix theirs = other.challenges(first, count);
    const std::size_t same =
        std::ranges::mismatch(ours.bytes(), theirs.bytes()).in1 - ours.bytes().begin();
    if (same < ours.bytes().size()) return first + same / ours.row_bytes();
  }
  return shorter;
}

ChallengeMatches match_challenges(const Fleet& one, const Fleet& other) {
  if (one.shape().challenge_bits != other.shape().challenge_bits) return {};
  const BitMatrix ours = one.challenges(0, one.shape().challenges);
  const BitMatrix theirs = other.challenges(0, other.shape().challenges);
  std::unordered_map<std::string_view, std::size_t> places(theirs.rows());
  for (std::size_t row = 0; row < theirs.rows(); ++row)
    places.emplace(as_text(theirs.row(row)), row);
  ChallengeMatches matches;
  for (std::size_t row = 0; row < ours.rows(); ++row) {
    const auto found = places.find(as_text(ours.row(row)));
    if (found != places.end()) matches.emplace_back(row, found->second);
  }
  return matches;
}

std::vector<double> matched_distances(const Fleet& one, const Fleet& other,
                                      std::span<const BoardPair> pairs,
                                      const ChallengeMatches& matches, Progress& progress) {
  const std::size_t width = one.shape().response_bits;
  progress.begin("Comparing responses", pairs.size());
  std::vector<std::uint64_t> distances(pairs.size());
  tbb::parallel_for(std::size_t{0}, pairs.size(), [&](std::size_t pair) {
    Responses ours;
    Responses theirs;
    one.read_reference(pairs[pair].first, 0, one.shape().challenges, ours);
    other.read_reference(pairs[pair].second, 0, other.shape().challenges, theirs);
    const BitMatrix our_rows = ours.to_matrix();
    const BitMatrix their_rows = theirs.to_matrix();
    for (const auto& [our_place, their_place] : matches) {
      distances[pair] += hamming_distance(our_rows.row(our_place), their_rows.row(their_place));
    }
    progress.advance();
  });
  return shares_of(distances, static_cast<double>(matches.size() * width));
}

ClosestPair closest_pair(const Fleet& fleet, Progress& progress, std::size_t most_compared_bytes) {
  const FleetShape& shape = fleet.shape();
  const std::size_t leading = ranking_challenges(shape, most_compared_bytes);
  const Ranked ranked = rank_pairs(leading_references(fleet, leading, progress), progress);
  if (leading == shape.challenges) {
    const auto& [distance, boards] = ranked.front();
    return {boards, distance / static_cast<double>(leading * shape.response_bits), leading};
  }
  std::vector<BoardPair> finalists;
  for (const auto& entry : ranked) finalists.push_back(entry.second);
  const std::vector<double> distances =
      reference_distances(fleet, fleet, finalists, shape.challenges, progress);
  const auto smallest = std::ranges::min_element(distances);
  return {finalists[smallest - distances.begin()], *smallest, leading};
}

DistanceHistograms distance_histograms(const Fleet& fleet, Progress& progress) {
  const FleetShape& shape = fleet.shape();
  const std::size_t width = shape.response_bits;
  const std::size_t word = std::min((kFewestWordBits + width - 1) / width, shape.challenges);
  const std::size_t word_bytes = Responses::packed_bytes(word, width);
  const auto sample_for = [&](std::size_t comparisons) {
    return word * std::clamp<std::size_t>(kHistogramBits / (8 * word_bytes * comparisons), 1,
                                          shape.challenges / word);
  };

  DistanceHistograms histograms{.word_bits = word * width};
  if (shape.boards > 1) {
    histograms.inter.resize(histograms.word_bits + 1);
    const auto references =
        leading_references(fleet, sample_for(pairs_among(shape.boards)), progress);
    for (std::size_t later = 1; later < shape.boards; ++later) {
      for (const Responses& earlier : std::span(references).first(later)) {
        count_distances(earlier, references[later], word_bytes, histograms.inter);
      }
      progress.advance(0);
    }
  }
  if (shape.rounds > 1) {
    histograms.intra.resize(histograms.word_bits + 1);
    Readouts readouts;
    for (std::size_t board = 0; board < shape.boards; ++board) {
      fleet.read(board, 0, sample_for(shape.boards * (shape.rounds - 1)), Counts::kSkip, readouts);
      for (std::size_t round = 1; round < shape.rounds; ++round) {
        count_distances(readouts.rounds[round - 1], readouts.rounds[round], word_bytes,
                        histograms.intra);
      }
      progress.advance(0);
    }
  }
  return histograms;
}

}  // namespace pufstation::analysis
