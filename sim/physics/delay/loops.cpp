#include "sim/physics/delay/loops.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pufstation::sim {
namespace {

Loop parse_loop(std::string_view text, std::uint32_t stages) {
  const std::vector<std::string_view> ends = split(text, ':');
  if (ends.size() != 2) {
    throw BadInput("--loops: '{}' is not a loop; give a count, or TAP:FEED,... such as 6:16,14:24",
                   printable(text));
  }
  const Loop loop{static_cast<std::uint32_t>(parse_count(ends[0], "a tap in --loops", 1, stages)),
                  static_cast<std::uint32_t>(parse_count(ends[1], "a feed in --loops", 1, stages))};
  if (loop.tap >= loop.feed) {
    throw BadInput("--loops: {} does not run forward; give a tap below its feed", text);
  }
  return loop;
}

Loops parse_chain(std::string_view text, std::uint32_t bits) {
  if (text.find_first_of(":,") == text.npos) {
    return evenly_placed_loops(bits, parse_count(text, "--loops", 0, kMostLoops));
  }
  const std::vector<std::string_view> items = split(text, ',');
  if (items.size() > kMostLoops) {
    throw BadInput("--loops lists {} loops; give at most {}", items.size(), kMostLoops);
  }
  Loops loops;
  for (const std::string_view item : items) loops.push_back(parse_loop(item, bits + items.size()));
  std::ranges::sort(loops, {}, &Loop::feed);
  if (const auto shared = std::ranges::adjacent_find(loops, {}, &Loop::feed);
      shared != loops.end()) {
    throw BadInput("--loops: two loops feed stage {}; give each a stage of its own", shared->feed);
  }
  return loops;
}

}  // namespace

Loops evenly_placed_loops(std::uint32_t bits, std::uint32_t count) {
  constexpr std::uint32_t kFewestBits = 4;
  if (count == 0) return {};
  if (bits < kFewestBits) {
    throw BadInput("loops cannot be spread over {} bits; give --bits {} or more, or TAP:FEED,...",
                   bits, kFewestBits);
  }
  const std::uint32_t spacing = 1 + (bits - kFewestBits) / count;
  Loops loops;
  for (std::uint32_t later = count; later-- > 0;) {
    const std::uint32_t feed = bits + count - later * spacing;
    loops.push_back({feed - spacing - 2, feed});
  }
  return loops;
}

std::vector<Loops> parse_loops(std::string_view text, std::uint32_t bits) {
  std::vector<Loops> chains;
  for (const std::string_view chain : split(text, '/')) chains.push_back(parse_chain(chain, bits));
  return chains;
}

std::string format_loops(const std::vector<Loops>& chains) {
  std::vector<std::string> texts;
  for (const Loops& loops : chains) {
    std::vector<std::string> items;
    for (const Loop& loop : loops) items.push_back(fmt::format("{}:{}", loop.tap, loop.feed));
    texts.push_back(loops.empty() ? "0" : fmt::to_string(fmt::join(items, ",")));
  }
  return fmt::to_string(fmt::join(texts, "/"));
}

std::uint32_t position_at_stage(const Loops& loops, std::uint32_t stage) {
  return stage - std::ranges::count_if(loops, [&](Loop loop) { return loop.feed <= stage; });
}

}  // namespace pufstation::sim
