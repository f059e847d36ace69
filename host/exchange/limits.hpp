#pragma once

#include <cstddef>
#include <cstdint>

// What the readers refuse to exceed. docs/files.md lists these for users.
namespace pufstation::exchange {

inline constexpr std::size_t kMostBoards = 100'000;
inline constexpr std::size_t kMostDelays = 255;
inline constexpr std::size_t kMostRounds = 100'000;
inline constexpr std::size_t kMostSeries = 1'000'000;  // boards x delays x rounds, held in memory
inline constexpr std::size_t kMostChallenges = 100'000'000;
inline constexpr std::size_t kMostChallengeBits = 8192;
inline constexpr std::size_t kMostResponseBits = std::size_t{1} << 24;
inline constexpr std::size_t kMostNameBytes = 200;
inline constexpr std::size_t kMostLineBytes = std::size_t{64} << 20;
inline constexpr std::uint64_t kMostHeldBytes = std::uint64_t{4} << 30;

// Real bits deflate by about 64 at most, when each fills a double; filler deflates by 1000.
inline constexpr std::uint64_t kMostExpansion = 200;
inline constexpr std::uint64_t kHarmlessExpandedBytes = std::uint64_t{64} << 20;

}  // namespace pufstation::exchange
