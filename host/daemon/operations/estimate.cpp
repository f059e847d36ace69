#include "host/analysis/estimators/estimator.hpp"
#include "host/daemon/operation.hpp"
#include "host/exchange/integers.hpp"
#include "proto/entropy.pb.h"

namespace pufstation::daemon {
namespace {

std::vector<std::uint32_t> read_samples(const api::EstimateRequest& request, Call& call) {
  const std::vector<std::uint64_t> integers =
      exchange::read_integers(request.file(), (std::uint64_t{1} << request.symbol_bits()) - 1,
                              [&](const std::string& message) { call.warn(message); });
  if (integers.size() > estimators::kMostSamples) {
    throw BadInput("{} holds more than {} integers; estimate a part of it", request.file(),
                   estimators::kMostSamples);
  }
  return {integers.begin(), integers.end()};
}

api::EstimateResult estimate(const api::EstimateRequest& request, Call& call) {
  std::vector<std::uint32_t> samples = read_samples(request, call);
  estimators::Setup setup{.samples = static_cast<std::uint32_t>(samples.size()),
                          .symbol_bits = request.symbol_bits()};
  const std::vector<estimators::Term> profile = estimators::profile_of(std::move(samples));

  api::EstimateResult result;
  result.set_symbol_bits(setup.symbol_bits);
  result.set_samples(setup.samples);
  result.set_distinct_symbols(estimators::distinct_symbols(profile));
  api::EstimatorBits& all = *result.mutable_bits();
  for (const estimators::Method method : estimators::kMethods) {
    setup.method = method;
    const std::string name(name_of(method));
    if (const auto bits = estimators::make_estimator(setup)->estimate(profile)) {
      all.GetReflection()->SetDouble(&all, all.GetDescriptor()->FindFieldByName(name), *bits);
    } else {
      result.add_cautions(name +
                          " is undefined: it fits best with infinitely many unseen symbols.");
    }
    if (const auto reason = estimators::overstates(setup)) result.add_cautions(*reason + ".");
  }
  if (result.distinct_symbols() == result.samples()) {
    result.add_cautions(
        "No symbol occurs twice, so these figures show the estimators' assumptions "
        "more than the data.");
  }
  return result;
}

const Operation kOperation(estimate);

}  // namespace
}  // namespace pufstation::daemon
