#include "host/analysis/chips/spectrum.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unsupported/Eigen/FFT>

namespace pufstation::chips {
namespace {

constexpr std::size_t kMostSignals = 8;
constexpr std::size_t kMostBands = 256;

using Fft = Eigen::FFT<float>;

Fft& thread_fft() {
  thread_local Fft fft({}, Fft::HalfSpectrum);
  return fft;
}

// The periodogram, padded with zeros to `size`, scaled to mean 1; empty for a constant signal.
std::vector<float> power_of(const std::vector<float>& signal, std::size_t size) {
  const double mean =
      std::accumulate(signal.begin(), signal.end(), 0.0) / static_cast<double>(signal.size());
  std::vector<float> centred(size);
  double energy = 0;
  for (std::size_t at = 0; at < signal.size(); ++at) {
    centred[at] = static_cast<float>(signal[at] - mean);
    energy += double{centred[at]} * centred[at];
  }
  if (energy == 0) return {};
  std::vector<std::complex<float>> lines;
  thread_fft().fwd(lines, centred);
  std::vector<float> power(lines.size());
  std::ranges::transform(lines, power.begin(), [scale = static_cast<float>(1 / energy)](auto line) {
    return scale * (line.real() * line.real() + line.imag() * line.imag());
  });
  return power;
}

}  // namespace

Signals::Signals(std::size_t response_bits)
    : signals_(response_bits <= kMostSignals ? response_bits
                                             : std::min(kMostSignals, bytes_for(response_bits))) {}

void Signals::append(const Responses& responses) {
  const std::size_t first = length();
  const std::size_t count = std::min(responses.count(), kMostChallenges - first);
  const std::size_t bytes = bytes_for(responses.width());
  for (std::size_t group = 0; group < signals_.size(); ++group) {
    std::vector<float>& signal = signals_[group];
    signal.resize(first + count);
    const std::size_t from = group * bytes / signals_.size();
    const std::size_t size = (group + 1) * bytes / signals_.size() - from;
    for (std::size_t index = 0; index < count; ++index) {
      signal[first + index] = static_cast<float>(
          responses.width() <= kMostSignals
              ? std::uint64_t{responses.bit(index, group)}
              : count_ones(responses.bytes().subspan(index * bytes + from, size)));
    }
  }
}

Spectrum spectrum_of(const Signals& signals) {
  const std::size_t size = std::bit_ceil(signals.length());
  const std::size_t lines = size / 2;
  Spectrum spectrum{.bands = std::vector<double>(std::min(lines, kMostBands)),
                    .lines = lines * signals.all().size()};
  const int band_shift = std::countr_zero(lines / spectrum.bands.size());
  for (const std::vector<float>& signal : signals.all()) {
    std::vector<float> power = power_of(signal, size);
    if (power.empty()) continue;
    power[lines] /= 2;  // that line is real, so its tail is twice as long
    for (std::size_t line = 1; line <= lines; ++line) {
      double& band = spectrum.bands[(line - 1) >> band_shift];
      band = std::max<double>(band, power[line]);
    }
  }
  spectrum.peak = std::ranges::max(spectrum.bands);
  return spectrum;
}

Period period_of(const Signals& signals) {
  const std::size_t length = signals.length();
  const std::size_t size = 2 * std::bit_ceil(length);  // so that no lag wraps around
  std::vector<std::complex<float>> total(size / 2 + 1);
  for (const std::vector<float>& signal : signals.all()) {
    const std::vector<float> power = power_of(signal, size);
    for (std::size_t line = 0; line < power.size(); ++line) total[line] += power[line];
  }
  std::vector<float> sums;
  thread_fft().inv(sums, total);
  std::vector<double> correlation(length / 2 + 1);
  for (std::size_t lag = 0; lag < correlation.size(); ++lag) {
    correlation[lag] =
        sums[lag] / sums[0] * static_cast<double>(length) / static_cast<double>(length - lag);
  }

  // A slow signal resembles its neighbours without repeating, so the search starts after it has
  // first parted from itself.
  auto start = std::ranges::find_if(correlation, [](double value) { return value <= 0; });
  if (start == correlation.end()) start = correlation.begin() + 1;
  const double best = *std::max_element(start, correlation.end());
  const double noise = 4 / std::sqrt(static_cast<double>(length));
  const double enough = best - std::min(noise, std::abs(best) / 3);
  auto found =
      std::find_if(start, correlation.end(), [&](double value) { return value >= enough; });
  while (found + 1 != correlation.end() && found[1] > found[0]) ++found;
  return {static_cast<std::size_t>(found - correlation.begin()), *found};
}

}  // namespace pufstation::chips
