#include "host/daemon/sweeps.hpp"

#include <algorithm>

#include "host/daemon/operation.hpp"
#include "host/store/runs.hpp"

namespace pufstation::daemon {

std::string free_prefix(const std::optional<std::string>& given, const std::string& usual,
                        const std::vector<std::string>& suffixes, Call& call) {
  store::Database database = call.read();
  if (given) {
    for (const std::string& suffix : suffixes) store::require_free_name(database, *given + suffix);
    return *given;
  }
  std::string prefix = usual;
  const auto is_taken = [&](const std::string& suffix) {
    return store::find_run(database, prefix + suffix).has_value();
  };
  for (int number = 2; std::ranges::any_of(suffixes, is_taken); ++number) {
    prefix = fmt::format("{}-{}", usual, number);
  }
  return prefix;
}

api::AnalyzeDelayResult collect_and_analyze(const api::CollectRequest& sweep,
                                            const api::SymbolChoice& symbols, Call& call) {
  call.collects_on_the_way = true;
  invoke<api::CollectResult>(sweep, call);
  if (!call.failure().empty()) throw Failure("{}", call.failure());
  api::AnalyzeDelayRequest request;
  request.set_run(sweep.run());
  *request.mutable_symbols() = symbols;
  return invoke<api::AnalyzeDelayResult>(request, call);
}

}  // namespace pufstation::daemon
