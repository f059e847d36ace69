#include "host/analysis/entropy/rate.hpp"

#include <fmt/core.h>

#include "host/analysis/entropy/binary.hpp"
#include "host/analysis/entropy/fleets.hpp"
#include "host/base/wording.hpp"

namespace pufstation::entropy {
namespace {

constexpr std::size_t kLeastBatches = 4;
constexpr std::size_t kShuffledColumns = 1 << 17;

// More boards make each column both surer and dearer.
std::size_t sample_bits(std::size_t boards) {
  constexpr std::size_t kMostBits = 81'920;
  return std::clamp(kMostBits * 256 / boards, kMostBits / 8, kMostBits);
}

Tally whole_tally(const Survey& survey, Symbols symbols, Control& control) {
  return symbols.bits() == 1 ? control.tally_bits(survey.ones) : survey.whole;
}

double min_entropy_of(std::span<const std::uint64_t> ones) {
  const std::size_t boards = ones.size() - 1;
  Tally tally;
  for (std::size_t count = 0; count <= boards; ++count) {
    const auto commoner = static_cast<double>(std::max(count, boards - count));
    tally.add(std::log2(static_cast<double>(boards) / commoner), ones[count]);
  }
  return *tally.mean();
}

// From a handful of boards, a bit's normalised estimate lies between 4 p (1 - p) and h(p), and the
// jackknife cannot tell where. This is the most entropy that bits with such a mean can have.
double most_entropy_behind(double rate) {
  return binary_entropy((1 - std::sqrt(1 - std::min(rate, 1.0))) / 2);
}

}  // namespace

std::optional<Mean> response_bits_of(const Survey& survey, Symbols symbols,
                                     std::size_t response_bits, Control& control) {
  const Tally whole = whole_tally(survey, symbols, control);
  const bool has_narrow = symbols.bits() > 1 && survey.narrow.columns() > 0;
  if (!whole.mean() || (has_narrow && !survey.narrow.mean())) return std::nullopt;
  // Further passes over the same responses are no further evidence.
  const double repeats = symbols.bits() > 1 ? std::sqrt(static_cast<double>(survey.passes)) : 1;
  return Mean{
      symbols.per_response(response_bits, *whole.mean(), has_narrow ? *survey.narrow.mean() : 0),
      symbols.per_response(response_bits, repeats * whole.error(), 0)};
}

RateMeter::RateMeter(const FleetShape& shape, const Choice& choice, Progress& progress)
    : shape_(shape),
      jackknife_(shape.boards),
      control_(make_control(shape, choice.method)),
      replicate_control_(choice.method, jackknife_.windows().empty()
                                            ? shape.boards
                                            : jackknife_.windows()[0].count) {
  const Symbols symbols = choose_symbols(shape, choice, control_, progress);
  sample_challenges_ = choose_sample(shape, choice, symbols.order, sample_bits(shape.boards));
  if (sample_challenges_ >= kLeastBatches * symbols.order) {
    batch_challenges_ = stretch_length(sample_challenges_, symbols.order);
  }
  chosen_ = make_scale(symbols, progress);
  first_order_ = symbols.bits() == 1 ? chosen_ : make_scale({}, progress);
}

RateMeter::Scale RateMeter::make_scale(Symbols symbols, Progress& progress) {
  const auto columns_in = [&](std::size_t challenges) {
    return challenges * shape_.response_bits / symbols.bits();
  };
  Scale scale{symbols, judge(control_, symbols.bits(), progress)};
  const bool with_replicates =
      !jackknife_.windows().empty() && scale.verdict.reach != Reach::kBlind;
  const auto fair = [&](std::uint32_t bits) {
    return bits == 0 ? Mean{}
                     : control_.fair_symbol(bits, progress, 4 * columns_in(shape_.challenges));
  };
  const auto shift = [&](std::uint32_t bits) {
    if (bits == 0 || !with_replicates) return 0.0;
    return control_.fair_shift(bits, jackknife_.windows(), columns_in(sample_challenges_),
                               progress);
  };
  const std::size_t width = shape_.response_bits;
  const std::uint32_t narrow_bits = symbols.narrow_bits(width);
  const Mean whole = fair(symbols.bits());
  const Mean narrow = fair(narrow_bits);
  scale.all_boards = {symbols.per_response(width, whole.value, narrow.value),
                      symbols.per_response(width, whole.error, narrow.error)};
  scale.fewer_boards = scale.all_boards.value +
                       symbols.per_response(width, shift(symbols.bits()), shift(narrow_bits));
  return scale;
}

double RateMeter::normalized(const Survey& survey, const Scale& scale) {
  const bool is_replicate = survey.ones.size() <= shape_.boards;
  const double fair = is_replicate ? scale.fewer_boards : scale.all_boards.value;
  const auto bits = response_bits_of(survey, scale.symbols, shape_.response_bits,
                                     is_replicate ? replicate_control_ : control_);
  return bits && fair > 0 ? bits->value / fair : 0;
}

Rate RateMeter::rate_of(const Scale& scale, const Surveys& surveys) {
  constexpr double kMostUndefined = 0.05;
  const Survey& all = surveys.all;
  Tally columns = whole_tally(all, scale.symbols, control_);
  if (scale.symbols.bits() > 1) columns += all.narrow;
  Rate rate{scale.symbols, columns.columns(), columns.undefined()};
  rate.verdict = scale.verdict;
  const std::optional<Mean> bits =
      response_bits_of(all, scale.symbols, shape_.response_bits, control_);
  const double fair = scale.all_boards.value;
  if (bits) rate.bits = bits->value;
  if (fair > 0) rate.fair_bits = fair;
  const double undefined = 1.0 * columns.undefined() / static_cast<double>(columns.columns());
  if (rate.verdict.reach != Reach::kBlind && (!bits || undefined > kMostUndefined)) {
    rate.verdict = {Reach::kBlind, fmt::format("pml_free is undefined for {:.0f} % of the symbols; "
                                               "use cdm_dber",
                                               100 * undefined)};
  }
  if (rate.verdict.reach != Reach::kBlind) rate.per_bit = figure_of(scale, surveys, *bits);
  return rate;
}

Figure RateMeter::figure_of(const Scale& scale, const Surveys& surveys, Mean bits) {
  const Mean& fair = scale.all_boards;
  Figure figure{.value = bits.value / fair.value};
  // Too few groups for batches leave only the scatter of columns, which includes fixed positions.
  figure.other_error =
      std::hypot(surveys.batches.empty() ? bits.error : 0, figure.value * fair.error) / fair.value;
  const double in_sample = normalized(surveys.sample, scale);
  for (const Survey& replicate : surveys.replicates) {
    figure.shifts.push_back(normalized(replicate, scale) - in_sample);
  }
  const double to_whole_run =
      std::sqrt(static_cast<double>(batch_challenges_) / static_cast<double>(shape_.challenges));
  for (const Survey& batch : surveys.batches) {
    figure.batches.push_back(to_whole_run * (normalized(batch, scale) - in_sample));
  }
  return figure;
}

void RateMeter::add_interval(Rate& rate) const {
  constexpr std::uint64_t kLeastColumns = 10;
  constexpr double kWidestInterval = 0.25;
  if (!rate.per_bit) return;
  Figure& figure = *rate.per_bit;
  const std::size_t columns = shape_.challenges * shape_.response_bits / rate.symbols.bits();
  if (columns < kLeastColumns) {
    rate.verdict = {Reach::kBlind,
                    fmt::format("the run holds only {} a board; collect more challenges",
                                counted(columns, "symbol"))};
    rate.per_bit.reset();
    return;
  }
  if (rate.verdict.reach == Reach::kRough) return;
  if (shape_.boards < kLeastJackknifeBoards) {
    figure.slack_above = std::max(0.0, most_entropy_behind(figure.value) - figure.value);
  }
  rate.interval = jackknife_.interval(figure).limited(0, 1);
  if (rate.is_sound() && rate.interval->high - rate.interval->low > kWidestInterval) {
    rate.verdict = {Reach::kLoose,
                    fmt::format("the rate may be anywhere from {:.2f} to {:.2f}; collect from more "
                                "boards, or more challenges",
                                rate.interval->low, rate.interval->high)};
  }
  // The truth lies in [0, 1], but noise can carry the estimate beyond.
  rate.interval = {std::min(rate.interval->low, figure.value),
                   std::max(rate.interval->high, figure.value)};
}

RateMeter::Surveys RateMeter::take_surveys(const Fleet& fleet, const Fleet& sample,
                                           const std::string& stage, Progress& progress) const {
  const std::size_t batches = batch_challenges_ == 0 ? 0 : sample_challenges_ / batch_challenges_;
  progress.begin(stage, shape_.challenges + sample_challenges_ + batches * batch_challenges_);
  SurveyPlan plan{control_.method(), chosen_.symbols, {{0, shape_.boards}}, kShuffledColumns};
  Surveys surveys{survey(fleet, plan, progress)[0]};

  plan.least_columns = 0;
  if (chosen_.verdict.reach == Reach::kBlind) plan.symbols = {};
  for (std::size_t batch = 0; batch < batches; ++batch) {
    const MemoryFleet part = take_sample(sample, batch_challenges_, batch * batch_challenges_);
    surveys.batches.push_back(survey(part, plan, progress)[0]);
  }
  plan.windows.insert(plan.windows.begin(), jackknife_.windows().begin(),
                      jackknife_.windows().end());
  surveys.replicates = survey(sample, plan, progress);
  surveys.sample = surveys.replicates.back();
  surveys.replicates.pop_back();
  return surveys;
}

MemoryFleet RateMeter::sample_of(const Fleet& fleet) const {
  return spread_sample(fleet, sample_challenges_, chosen_.symbols.order);
}

Rates RateMeter::measure(const Fleet& fleet, const Fleet& sample, const std::string& stage,
                         Progress& progress) {
  const Surveys surveys = take_surveys(fleet, sample, stage, progress);
  Rates rates{rate_of(chosen_, surveys), rate_of(first_order_, surveys),
              min_entropy_of(surveys.all.ones)};
  if (rates.chosen.per_bit && rates.first_order.per_bit && chosen_.symbols.bits() > 1) {
    // Biased bits pull a symbol's estimate down and unseen dependence lifts it. Their sum may
    // hardly change with the boards, so the first gets an allowance of its own.
    rates.chosen.per_bit->slack_above = std::max(0.0, -jackknife_.bias(*rates.first_order.per_bit));
  }
  add_interval(rates.chosen);
  add_interval(rates.first_order);
  if (rates.chosen.is_sound()) {
    rates.matched_drop =
        normalized(surveys.sample, first_order_) - normalized(surveys.sample, chosen_);
  }
  return rates;
}

}  // namespace pufstation::entropy
