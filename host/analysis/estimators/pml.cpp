// Pavlichin, Jiao and Weissman, "Approximate profile maximum likelihood" (2019): symbols of similar
// counts are pooled into blocks of one probability, at the cuts that make the profile likeliest.
#include <limits>

#include "host/analysis/estimators/memo.hpp"
#include "host/analysis/estimators/methods.hpp"

namespace pufstation::estimators {
namespace {

double log_factorial(double x) {
  int sign = 0;
  return lgamma_r(x + 1, &sign);  // std::lgamma writes a global
}

// A run of adjacent counts.
struct Block {
  std::uint64_t symbols = 0;
  std::uint64_t samples = 0;

  Block operator-(const Block& below) const {
    return {symbols - below.symbols, samples - below.samples};
  }
};

// Of one block, or summed over several.
struct Fit {
  double score = 0;
  double nats = 0;  // infinite if the best fit has infinitely many unseen symbols

  Fit operator+(const Fit& other) const { return {score + other.score, nats + other.nats}; }
};

// The number of unseen symbols that gives `block` its best score. Needs a repeated symbol.
double likeliest_unseen(const Block& block) {
  const auto seen = static_cast<double>(block.symbols);
  const auto enough = [&](double unseen) {
    return std::log1p(seen / (unseen + 1)) <=
           static_cast<double>(block.samples) * std::log1p(1 / (unseen + seen));
  };
  double too_few = -1;
  double sufficient = 0;
  while (!enough(sufficient)) too_few = std::exchange(sufficient, 2 * sufficient + 1);
  while (sufficient - too_few > 1) {
    const double middle = std::floor((too_few + sufficient) / 2);
    (enough(middle) ? sufficient : too_few) = middle;
  }
  return sufficient;
}

class Pml final : public Estimator {
 public:
  explicit Pml(const Setup& setup) : setup_(setup) {}

  std::optional<double> estimate(Profile profile) override {
    accumulate(profile);
    const std::size_t counts = totals_.size() - 1;
    above_.assign(counts + 1, {});
    for (std::size_t cut = counts - 1; cut > 0; --cut) {
      above_[cut] = best_from(cut, [&](const Block& block) { return fit(block, 0); });
    }
    const double nats = best_from(0, [&](const Block& block) { return fit_lowest(block); }).nats;
    if (std::isinf(nats)) return std::nullopt;
    return kBitsPerNat * nats;
  }

 private:
  // totals_[i] covers the i lowest counts.
  void accumulate(Profile profile) {
    sorted_.assign(profile.begin(), profile.end());
    std::ranges::sort(sorted_, {}, &Term::count);
    totals_.assign(1, {});
    std::uint32_t last_count = 0;
    for (const Term& term : sorted_) {
      if (std::exchange(last_count, term.count) != term.count) totals_.push_back(totals_.back());
      totals_.back().symbols += term.symbols;
      totals_.back().samples += std::uint64_t{term.symbols} * term.count;
    }
  }

  // The best way on from a cut; a tie goes to the shortest first block.
  template <class FitBlock>
  Fit best_from(std::size_t cut, FitBlock fit_block) {
    Fit best{.score = -std::numeric_limits<double>::infinity()};
    for (std::size_t end = cut + 1; end < totals_.size(); ++end) {
      const Fit candidate = fit_block(totals_[end] - totals_[cut]) + above_[end];
      if (candidate.score > best.score) best = candidate;
    }
    return best;
  }

  // The lowest block also takes the unseen symbols.
  Fit fit_lowest(const Block& block) {
    if (setup_.method == Method::kPmlKnown) {
      return fit(block, static_cast<std::uint64_t>(setup_.alphabet()) - totals_.back().symbols);
    }
    if (block.symbols == 1) return fit(block, 0);
    if (block.symbols == block.samples) {
      return {static_cast<double>(block.samples) * (log(block.samples) - log(setup_.samples)),
              std::numeric_limits<double>::infinity()};
    }
    return free_fits_.get(block.symbols << 32 | block.samples, [&] {
      return fit(block, static_cast<std::uint64_t>(likeliest_unseen(block)));
    });
  }

  Fit fit(const Block& block, std::uint64_t unseen) {
    const Logs pooled = logs(block.symbols + unseen);
    const double log_likelihood = static_cast<double>(block.samples) *
                                  (log(block.samples) - log(setup_.samples) - pooled.plain);
    return {pooled.factorial - logs(unseen).factorial + log_likelihood,
            (0 - log_likelihood) / setup_.samples};
  }

  struct Logs {
    double plain = 0;
    double factorial = 0;
  };

  Logs logs(std::uint64_t x) {
    return logs_.get(x, [real = static_cast<double>(x)] {
      return Logs{std::log(real), log_factorial(real)};
    });
  }
  double log(std::uint64_t x) { return logs(x).plain; }

  Setup setup_;
  std::vector<Term> sorted_;
  std::vector<Block> totals_;
  std::vector<Fit> above_;  // the best fit of all counts above each cut
  Memo<Logs> logs_;
  Memo<Fit> free_fits_;
};

}  // namespace

std::unique_ptr<Estimator> make_pml(const Setup& setup) { return std::make_unique<Pml>(setup); }

}  // namespace pufstation::estimators
