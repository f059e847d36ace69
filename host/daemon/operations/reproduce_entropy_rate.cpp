#include <algorithm>

#include "host/analysis/entropy/binary.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/sweeps.hpp"

namespace pufstation::daemon {
namespace {

struct Size {
  std::string_view name;
  std::uint32_t chips;
  std::uint32_t challenges;
  const char* delays;
};

constexpr std::array<Size, 4> kSizes = {{{"tiny", 40, 20, "5-11"},
                                         {"demo", 218, 90, "1-14"},
                                         {"large", 218, 2000, "1-20"},
                                         {"paper", 218, 65536, "1-20"}}};

// From section 6 of the paper, in bits per bit.
constexpr std::uint32_t kPaperDelay = 8;
constexpr double kPaperFirstOrder = 233.547 / 256;
constexpr double kPaperRate = 231.6895 / 256;
constexpr double kPaperCorrection = 0.043;
constexpr double kPaperCloningError = 0.29;
constexpr double kPaperGrayCloningError = 0.18;

const api::DelayPoint& at_paper_delay(const api::AnalyzeDelayResult& sweep) {
  return *std::find_if(sweep.delays().begin(), sweep.delays().end(),
                       [](const auto& point) { return point.delay() == kPaperDelay; });
}

void compare_with_paper(api::ReproduceEntropyRateResult& result) {
  const auto add = [&](const std::string& figure, bool is_defined, double model, double paper) {
    api::PaperComparison& row = *result.add_comparisons();
    row.set_figure(figure);
    if (is_defined) row.set_model(model);
    row.set_paper(paper);
  };
  const api::DelayPoint& random = at_paper_delay(result.random());
  const api::DelayPoint& gray = at_paper_delay(result.gray());
  add("best_delay", result.has_best_delay(), result.best_delay(), kPaperDelay);
  add("first_order_rate", random.has_first_order_rate(), random.first_order_rate(),
      kPaperFirstOrder);
  add("entropy_rate", random.has_entropy_rate(), random.entropy_rate(), kPaperRate);
  add("voted_error", true, random.voted_error(), entropy::cloning_error(kPaperCorrection));
  add("correction_cost", true, random.correction_cost(), kPaperCorrection);
  add("net_rate", random.has_net_rate(), random.net_rate(), kPaperRate - kPaperCorrection);
  add("cloning_error", random.has_cloning_error(), random.cloning_error(), kPaperCloningError);
  add("gray_entropy_rate", gray.has_entropy_rate(), gray.entropy_rate(),
      entropy::binary_entropy(kPaperGrayCloningError) + kPaperCorrection);
  add("gray_cloning_error", gray.has_cloning_error(), gray.cloning_error(), kPaperGrayCloningError);
}

api::ReproduceEntropyRateResult reproduce(const api::ReproduceEntropyRateRequest& request,
                                          Call& call) {
  constexpr std::uint32_t kGrayGroup = 10;
  const Size& size = *std::ranges::find(kSizes, request.size(), &Size::name);
  const std::uint32_t challenges =
      request.has_challenges() ? request.challenges() : size.challenges;
  const std::string prefix =
      free_prefix(request.has_run() ? std::optional(request.run()) : std::nullopt, "paper",
                  {"-random", "-gray"}, call);
  api::CollectRequest sweep;
  sweep.mutable_boards()->set_boards(
      fmt::format("model:{}", request.has_chips() ? request.chips() : size.chips));
  sweep.mutable_boards()->set_fleet_seed(request.fleet_seed());
  sweep.mutable_puf()->set_puf("hbn");
  sweep.set_delays(size.delays);
  sweep.set_seed(request.seed());
  const auto measure = [&](std::string_view kind) {
    sweep.set_run(fmt::format("{}-{}", prefix, kind));
    sweep.set_challenges(fmt::format("{}:{}", kind, challenges));
    return collect_and_analyze(sweep, {}, call);
  };

  api::ReproduceEntropyRateResult result;
  *result.mutable_random() = measure("random");
  sweep.set_gray_restart(kGrayGroup);
  *result.mutable_gray() = measure("gray");
  result.set_simulated(result.random().provenance().simulated());
  result.set_size(request.size());
  if (result.random().has_best_delay()) result.set_best_delay(result.random().best_delay());
  compare_with_paper(result);
  result.set_caveat(
      "The simulated HBN was fitted to the paper's figures. Agreement shows that the "
      "model is calibrated; it is no evidence about silicon.");
  return result;
}

const Operation kOperation(reproduce);

}  // namespace
}  // namespace pufstation::daemon
