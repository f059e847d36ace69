// Archer, Park and Pillow, "Bayesian entropy estimation for binary spike train data using
// parametric prior knowledge" (2013): the posterior mean under a mixture of Dirichlet priors,
// centred on a distribution that gives all symbols of one weight the same share.
//
// Evidence and entropy are linear in the profile, with coefficients that depend only on a symbol's
// share and count. These rows are computed once and shared by columns, which leaves sums of rows.
#include <boost/sort/spreadsort/integer_sort.hpp>

#include "host/analysis/estimators/cdm_kernels.hpp"
#include "host/analysis/estimators/cdm_quadrature.hpp"
#include "host/analysis/estimators/memo.hpp"
#include "host/analysis/estimators/methods.hpp"

namespace pufstation::estimators {
namespace {

constexpr std::size_t kWeights = 33;

std::vector<NodeCell> prepare_nodes(const Setup& setup) {
  const std::vector<Node> rule = cdm_nodes(setup);
  std::vector<NodeCell> nodes((rule.size() + Cell::kNodes - 1) / Cell::kNodes);
  for (std::size_t at = 0; at < nodes.size() * Cell::kNodes; ++at) {
    const Node node = at < rule.size() ? rule[at] : Node{rule.back().concentration, 0};
    nodes[at / Cell::kNodes].concentration[at % Cell::kNodes] = node.concentration;
    nodes[at / Cell::kNodes].weight[at % Cell::kNodes] = node.weight;
  }
  std::vector<Cell> before(nodes.size());
  std::vector<Cell> after(nodes.size());
  std::vector<Cell> prior(nodes.size());
  fill_gamma_row(nodes, 1, 0, nullptr, before.data());
  fill_gamma_row(nodes, 1, setup.samples, nullptr, after.data());
  fill_prior_row(nodes, 1, before.data(), prior.data());
  for (std::size_t cell = 0; cell < nodes.size(); ++cell) {
    for (std::size_t lane = 0; lane < Cell::kNodes; ++lane) {
      nodes[cell].trigamma[lane] = prior[cell].first[lane];
      nodes[cell].log_rising[lane] = after[cell].first[lane] - before[cell].first[lane];
      nodes[cell].scaled_digamma[lane] = after[cell].second[lane];
    }
  }
  return nodes;
}

// The integral, for a centre that the priors below choose.
class Cdm : public Estimator {
 protected:
  explicit Cdm(const Setup& setup)
      : setup_(setup), nodes_(prepare_nodes(setup)), prior_(nodes_.size()), seen_(nodes_.size()) {
    for (std::uint32_t weight = 1; weight <= setup.symbol_bits; ++weight) {
      alike_[weight] = alike_[weight - 1] * (setup.symbol_bits + 1 - weight) / weight;
    }
  }

  const Setup& setup() const { return setup_; }
  double symbols_of_weight(std::uint32_t weight) const { return alike_[weight]; }
  std::size_t table_bytes() const { return used_cells_ * sizeof(Cell); }

  void forget_rows() {
    rows_.forget();
    used_cells_ = 0;
  }

  // Until forget_rows(), a name (of 32 bits) must always mean the same share.
  void set_share(std::uint32_t weight, std::uint64_t name, double share) {
    shares_[weight] = {name << 32, share};
  }

  void sum_prior() {
    summands_.resize(setup_.symbol_bits + 1);
    for (std::uint32_t weight = 0; weight < summands_.size(); ++weight) {
      summands_[weight] = {unseen_row(shares_[weight]) + nodes_.size(), alike_[weight]};
    }
    sum_rows(table_.data(), summands_, prior_);
  }

  double integrate(Profile profile) {
    summands_.resize(profile.size());
    for (std::size_t at = 0; at < profile.size(); ++at) {
      const Term& term = profile[at];
      summands_[at] = {seen_row(shares_[term.weight], term.count), 1.0 * term.symbols};
    }
    sum_rows(table_.data(), summands_, seen_);
    return kBitsPerNat * posterior_mean(nodes_, setup_.samples, prior_.data(), seen_.data());
  }

 private:
  struct Share {
    std::uint64_t key = 0;
    double value = 0;
  };

  std::size_t new_row() {
    const std::size_t row = std::exchange(used_cells_, used_cells_ + nodes_.size());
    if (used_cells_ > table_.size()) table_.resize(used_cells_);
    return row;
  }

  // The gamma row at count 0. The prior row follows it.
  std::size_t unseen_row(const Share& share) {
    return rows_.get(share.key, [&] {
      const std::size_t row = new_row();
      const std::size_t prior = new_row();
      fill_gamma_row(nodes_, share.value, 0, nullptr, &table_[row]);
      fill_prior_row(nodes_, share.value, &table_[row], &table_[prior]);
      return row;
    });
  }

  std::size_t seen_row(const Share& share, std::uint32_t count) {
    return rows_.get(share.key | count, [&] {
      const std::size_t unseen = unseen_row(share);
      const std::size_t row = new_row();
      fill_gamma_row(nodes_, share.value, count, &table_[unseen], &table_[row]);
      return row;
    });
  }

  Setup setup_;
  std::vector<NodeCell> nodes_;
  std::array<double, kWeights> alike_ = {1};
  std::array<Share, kWeights> shares_;
  std::vector<Cell> table_;
  std::size_t used_cells_ = 0;
  Memo<std::uint32_t> rows_;
  std::vector<Summand> summands_;
  std::vector<Cell> prior_;
  std::vector<Cell> seen_;
};

// Centred on independent bits with the column's share of ones. Rows for every such share would not
// fit in any cache, so columns wait, sorted by their number of ones, and are then taken together.
class BernoulliCdm final : public Cdm {
 public:
  explicit BernoulliCdm(const Setup& setup) : Cdm(setup) {}

  std::optional<double> estimate(Profile profile) override {
    const std::uint64_t ones = ones_in(profile);
    if (ones == 0 || ones == bits()) return 0.0;
    centre_on(ones);
    return integrate(profile);
  }

  void add(Profile profile, Tally& tally) override {
    const std::uint64_t ones = ones_in(profile);
    if (ones == 0 || ones == bits()) return tally.add(0.0);
    // Inverting every bit changes no estimate, and halves the number of centres.
    const bool invert = 2 * ones > bits();
    if (waiting_.empty()) waiting_.reserve(setup().table_bytes / 2 / sizeof(Term));
    queue_.push_back((invert ? bits() - ones : ones) << kPlaceBits | waiting_.size());
    waiting_.push_back({.symbols = static_cast<std::uint32_t>(profile.size()), .weight = invert});
    waiting_.insert(waiting_.end(), profile.begin(), profile.end());
    if (waiting_.size() + setup().samples >= waiting_.capacity()) flush(tally);
  }

  void flush(Tally& tally) override {
    constexpr std::size_t kAhead = 2;
    boost::sort::spreadsort::integer_sort(queue_.begin(), queue_.end());
    std::uint64_t centre = 0;
    for (std::size_t at = 0; at < queue_.size(); ++at) {
      if (at + kAhead < queue_.size()) prefetch(header_of(queue_[at + kAhead]));
      const std::uint64_t ones = queue_[at] >> kPlaceBits;
      if (std::exchange(centre, ones) != ones) centre_on(ones);
      Term* header = header_of(queue_[at]);
      const std::span terms(header + 1, header->symbols);
      if (header->weight != 0) {
        for (Term& term : terms) term.weight = setup().symbol_bits - term.weight;
      }
      tally.add(integrate(terms));
    }
    queue_.clear();
    waiting_.clear();
  }

 private:
  static constexpr int kPlaceBits = 28;

  std::uint64_t bits() const { return std::uint64_t{setup().samples} * setup().symbol_bits; }

  Term* header_of(std::uint64_t entry) { return &waiting_[entry % (1 << kPlaceBits)]; }

  static void prefetch(const Term* header) {
    constexpr std::size_t kUsualBytes = 512;
    for (std::size_t at = 0; at < kUsualBytes; at += 64) {
      __builtin_prefetch(reinterpret_cast<const char*>(header) + at);
    }
  }

  void centre_on(std::uint64_t ones) {
    constexpr double kLeastShare = 1e-250;  // stays a normal number when multiplied by a node
    const auto all = static_cast<double>(bits());
    const auto set = static_cast<double>(ones);
    double share = std::pow((all - set) / all, setup().symbol_bits);
    forget_rows();
    for (std::uint32_t weight = 0; weight <= setup().symbol_bits; ++weight) {
      set_share(weight, weight, std::max(share, kLeastShare));
      share *= set / (all - set);
    }
    sum_prior();
  }

  // Each column is a header and its terms. The header holds their number as `symbols`, and as
  // `weight` whether they are to be inverted.
  std::vector<Term> waiting_;
  std::vector<std::uint64_t> queue_;  // a column's ones, above the place of its header
};

// Centred on the column's own distribution of weights.
class SynchronyCdm final : public Cdm {
 public:
  explicit SynchronyCdm(const Setup& setup) : Cdm(setup) {}

  std::optional<double> estimate(Profile profile) override {
    if (table_bytes() > setup().table_bytes) forget_rows();
    std::array<std::uint32_t, kWeights> samples{};
    for (const Term& term : profile) samples[term.weight] += term.count * term.symbols;
    const std::uint32_t bits = setup().symbol_bits;
    for (std::uint32_t weight = 0; weight <= bits; ++weight) {
      const std::uint64_t name =
          std::uint64_t{samples[weight]} * (bits / 2 + 1) + std::min(weight, bits - weight);
      set_share(weight, name,
                (samples[weight] + 1.0 / (bits + 1)) /
                    ((setup().samples + 1.0) * symbols_of_weight(weight)));
    }
    sum_prior();
    return integrate(profile);
  }
};

}  // namespace

std::unique_ptr<Estimator> make_cdm(const Setup& setup) {
  if (setup.method == Method::kCdmDsyn) return std::make_unique<SynchronyCdm>(setup);
  return std::make_unique<BernoulliCdm>(setup);
}

}  // namespace pufstation::estimators
