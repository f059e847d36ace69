#include "host/analysis/estimators/estimator.hpp"

#include "host/analysis/estimators/methods.hpp"
#include "host/base/error.hpp"

namespace pufstation::estimators {
namespace {

struct Entry {
  std::string_view name;
  std::unique_ptr<Estimator> (*make)(const Setup&);
};

// In the order of Method.
constexpr std::array<Entry, kMethods.size()> kEntries = {{{"mle", make_plug_in},
                                                          {"miller_madow", make_plug_in},
                                                          {"cdm_dber", make_cdm},
                                                          {"cdm_dsyn", make_cdm},
                                                          {"jvhw", make_jvhw},
                                                          {"wy", make_wy},
                                                          {"pml_known", make_pml},
                                                          {"pml_free", make_pml}}};

const Entry& entry_of(Method method) { return kEntries.at(static_cast<std::size_t>(method)); }

}  // namespace

std::string_view name_of(Method method) { return entry_of(method).name; }

Method method_named(std::string_view name) {
  for (const Method method : kMethods) {
    if (name_of(method) == name) return method;
  }
  throw BadInput("there is no estimator '{}'; --help lists them", name);
}

std::optional<std::string> overstates(const Setup& setup) {
  if (setup.method == Method::kPmlKnown) {
    return "pml_known spreads probability over symbols that never occur, and gives even a stuck "
           "symbol its full width";
  }
  const double needed = std::ceil(setup.alphabet() / std::log(setup.alphabet()));
  if (setup.method == Method::kWy && setup.samples < needed) {
    return fmt::format("wy overstates the entropy of {}-bit symbols below {} samples",
                       setup.symbol_bits, needed);
  }
  return std::nullopt;
}

std::optional<double> SumOverSymbols::estimate(Profile profile) {
  double bits = offset();
  for (const Term& each : profile) bits += each.symbols * term(each.count);
  return std::max(bits, 0.0);
}

std::unique_ptr<Estimator> make_estimator(const Setup& setup) {
  return entry_of(setup.method).make(setup);
}

}  // namespace pufstation::estimators
