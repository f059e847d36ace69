#pragma once

#include "host/analysis/entropy/choice.hpp"
#include "host/analysis/entropy/jackknife.hpp"
#include "host/analysis/entropy/reach.hpp"

namespace pufstation::entropy {

// Eq. 19, in bits per response. Unset if no column's estimate is defined.
std::optional<Mean> response_bits_of(const Survey& survey, Symbols symbols,
                                     std::size_t response_bits, Control& control);

// H_{k,Nb} of a fleet, and as much as may honestly be derived from it.
struct Rate {
  Symbols symbols;
  std::uint64_t columns = 0;
  std::uint64_t undefined_columns = 0;
  std::optional<double> bits;
  std::optional<double> fair_bits;
  Verdict verdict;
  std::optional<Figure> per_bit;  // normalised; unset if blind
  std::optional<Interval> interval;

  bool is_sound() const { return verdict.reach == Reach::kSound; }
};

struct Rates {
  Rate chosen;
  Rate first_order;
  double min_entropy = 0;  // per bit
  // Chosen against first order on the sample's whole groups, so on the very same responses.
  double matched_drop = 0;
};

// Measures fleets of one shape, such as the delays of a sweep, against one set of controls.
class RateMeter {
 public:
  RateMeter(const FleetShape& shape, const Choice& choice, Progress& progress);

  Symbols symbols() const { return chosen_.symbols; }
  std::size_t sample_challenges() const { return sample_challenges_; }
  const Jackknife& jackknife() const { return jackknife_; }
  Control& control() { return control_; }

  // The challenges behind intervals and curves.
  MemoryFleet sample_of(const Fleet& fleet) const;
  Rates measure(const Fleet& fleet, const Fleet& sample, const std::string& stage,
                Progress& progress);
  Rates measure(const Fleet& fleet, const std::string& stage, Progress& progress) {
    return measure(fleet, sample_of(fleet), stage, progress);
  }

 private:
  // What fair bits give, in bits per response.
  struct Scale {
    Symbols symbols;
    Verdict verdict;
    Mean all_boards;
    double fewer_boards = 0;  // in a replicate
  };

  struct Surveys {
    Survey all;
    Survey sample;
    std::vector<Survey> replicates;  // of the sample, without one group of boards each
    std::vector<Survey> batches;     // of its challenges
  };

  Scale make_scale(Symbols symbols, Progress& progress);
  Surveys take_surveys(const Fleet& fleet, const Fleet& sample, const std::string& stage,
                       Progress& progress) const;
  double normalized(const Survey& survey, const Scale& scale);
  Rate rate_of(const Scale& scale, const Surveys& surveys);
  Figure figure_of(const Scale& scale, const Surveys& surveys, Mean bits);
  void add_interval(Rate& rate) const;

  FleetShape shape_;
  Jackknife jackknife_;
  Control control_;
  Control replicate_control_;
  std::size_t sample_challenges_ = 0;
  std::size_t batch_challenges_ = 0;
  Scale chosen_;
  Scale first_order_;
};

}  // namespace pufstation::entropy
