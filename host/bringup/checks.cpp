#include "host/bringup/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/base/text.hpp"
#include "host/base/wording.hpp"

namespace pufstation::bringup {
namespace {

// Limits of plausibility, chosen from the models and not from silicon.
constexpr double kMostBias = 0.25;
constexpr double kUsableNoise = 0.10;
constexpr double kHopelessNoise = 0.30;
constexpr double kLeastMovement = 0.10;
constexpr double kMostUnsettled = 0.05;

constexpr std::string_view kCalibrate = "run 'pufstation calibrate'";

Check judge(std::string name, bool sound, Verdict otherwise, std::string finding,
            std::string_view advice) {
  return {std::move(name), sound ? Verdict::kPass : otherwise, std::move(finding),
          std::string(sound ? "" : advice)};
}

double share(std::uint64_t bits, const Responses& responses) {
  return static_cast<double>(bits) / static_cast<double>(responses.count() * responses.width());
}

std::vector<double> shares(std::span<const Readouts> all, double (*share_of)(const Readouts&)) {
  std::vector<double> values(all.size());
  std::ranges::transform(all, values.begin(), share_of);
  return values;
}

std::string percent_range(const std::vector<double>& per_chain) {
  const auto [least, most] = std::ranges::minmax(per_chain);
  if (per_chain.size() == 1) return percent(most);
  return fmt::format("{:.1f} to {} over {} chains", 100 * least, percent(most), per_chain.size());
}

bool is_stuck(const Responses& responses, std::size_t position) {
  for (std::size_t index = 1; index < responses.count(); ++index) {
    if (responses.bit(index, position) != responses.bit(0, position)) return false;
  }
  return true;
}

}  // namespace

double share_of_ones(const Readouts& readouts) {
  const auto& rounds = readouts.rounds;
  return share(count_ones(rounds[0].bytes()) + count_ones(rounds[1].bytes()), rounds[0]) / 2;
}

double share_of_noise(const Readouts& readouts) {
  const auto& rounds = readouts.rounds;
  return share(hamming_distance(rounds[0].bytes(), rounds[1].bytes()), rounds[0]);
}

Check check_link(const LinkErrors& errors, std::uint64_t bytes_sent) {
  const bool clean = errors == LinkErrors{};
  const std::string losses =
      clean ? "nothing lost"
            : fmt::format("{} damaged frames, {} retries, {} timeouts, {} overruns",
                          errors.damaged_frames, errors.retries, errors.timeouts, errors.overruns);
  return judge(
      "link", clean, Verdict::kFail,
      fmt::format("{} KiB of challenges, {}", bytes_sent / 1024, losses),
      "try a shorter cable or a powered hub; on a wired module, check RTS, CTS and ground");
}

Check check_fixed_points(std::span<const Readouts> per_tap) {
  std::vector<std::uint32_t> moved;
  for (std::size_t tap = 0; tap < per_tap.size(); ++tap) {
    const bool holds = std::ranges::all_of(per_tap[tap].rounds, [](const Responses& round) {
      const BitMatrix rows = round.to_matrix();
      return count_ones(rows.row(0)) == 0 && count_ones(rows.row(1)) == rows.width();
    });
    if (!holds) moved.push_back(tap + 1);
  }
  return judge("fixed points", moved.empty(), Verdict::kFail,
               moved.empty() ? fmt::format("all-0 and all-1 hold at {} taps", per_tap.size())
                             : "all-0 or all-1 moves at taps " + format_numbers(moved),
               "a node is miswired or glitches on release; check Quartus's fitter report for "
               "merged or moved cells, and build the image again");
}

Check check_noise_against_delay(std::span<const Readouts> per_tap, const BitMatrix& challenges) {
  const Responses& last = per_tap.back().rounds[0];
  if (share(hamming_distance(last.bytes(), challenges.bytes()), last) < kLeastMovement) {
    return judge("noise", false, Verdict::kFail, "even the last tap still shows the challenge",
                 "the capture comes before the network runs; lengthen the delay line");
  }
  const std::vector<double> noise = shares(per_tap, share_of_noise);
  const std::size_t usable =
      std::ranges::find_if(noise, [](double each) { return each > kUsableNoise; }) - noise.begin();
  const std::string trend = fmt::format("{} at tap 1, {} at tap {}", percent(noise.front()),
                                        percent(noise.back()), noise.size());
  if (usable == 0) {
    return judge("noise", false, Verdict::kFail, trend,
                 "the network is chaotic before the first capture; check the supply, or delay "
                 "the network's release to match the capture path");
  }
  return judge("noise", usable < noise.size(), Verdict::kWarn,
               fmt::format("{}; under {} up to tap {}", trend, percent(kUsableNoise), usable),
               "no tap reaches chaos, so the best delay may lie beyond the last; lengthen the "
               "delay line");
}

Check check_stuck_bits(std::span<const Readouts> per_chain, bool tunable) {
  const std::size_t width = per_chain[0].rounds[0].width();
  std::vector<std::uint32_t> stuck;
  for (std::size_t bit = 0; bit < per_chain.size() * width; ++bit) {
    if (is_stuck(per_chain[bit / width].rounds[0], bit % width)) stuck.push_back(bit + 1);
  }
  const std::string_view unit = width == 1 ? "chains" : "bits";
  return judge("stuck bits", stuck.empty(), Verdict::kFail,
               stuck.empty() ? fmt::format("none of {} {}", per_chain.size() * width, unit)
                             : fmt::format("{} that never change: {}", unit, format_numbers(stuck)),
               tunable ? kCalibrate
                       : "if every board shows it, build the image again with another placement; "
                         "if one does, leave that board out");
}

Check check_bias(std::span<const Readouts> per_chain, bool tunable) {
  const std::vector<double> ones = shares(per_chain, share_of_ones);
  const auto is_even = [](double each) { return std::abs(each - 0.5) <= kMostBias; };
  return judge("bias", std::ranges::all_of(ones, is_even), Verdict::kWarn,
               "ones: " + percent_range(ones),
               tunable ? kCalibrate
                       : "responses carry less entropy; use a wider --xor where the PUF has one, "
                         "or build the image again with another placement");
}

Check check_noise(std::span<const Readouts> per_chain) {
  const std::vector<double> noise = shares(per_chain, share_of_noise);
  const double worst = std::ranges::max(noise);
  return judge("noise", worst <= 1.5 * kUsableNoise,
               worst > kHopelessNoise ? Verdict::kFail : Verdict::kWarn, percent_range(noise),
               "check the supply and the temperature, and take more --votes");
}

Check check_settling(std::uint64_t unsettled, std::uint64_t evaluations) {
  const double part = static_cast<double>(unsettled) / static_cast<double>(evaluations);
  return judge("settling", part <= kMostUnsettled, Verdict::kWarn,
               fmt::format("{} of {} evaluations did not settle", unsettled, evaluations),
               "give collect a longer --settle-cycles");
}

}  // namespace pufstation::bringup
