#include "host/daemon/bitflip_scores.hpp"
#include "host/daemon/operation.hpp"
#include "sim/study/paper_tables.hpp"

namespace pufstation::daemon {
namespace {

api::ReproduceBitflipTablesResult handle(const api::ReproduceBitflipTablesRequest& request,
                                         Call& call) {
  std::vector<sim::PaperFamily> families;
  for (const sim::PaperFamily& family : sim::paper_families()) {
    if (!request.has_family() || family.name == request.family()) families.push_back(family);
  }
  std::vector<std::uint32_t> columns = {10, 100, 1000};
  if (request.has_instances()) columns = {request.instances()};

  api::ReproduceBitflipTablesResult result;
  result.set_simulated(true);
  result.set_challenge_bits(sim::kPaperBits);
  result.set_base_challenges(request.base_challenges());
  for (const sim::PaperEntry& entry :
       compute_tables(families, columns, request.base_challenges(), call.progress)) {
    result.set_i2o1_ideal(entry.mean_i2o1.ideal);
    api::BitflipTableRow& row = *result.add_rows();
    row.set_family(std::string(entry.family));
    row.set_size(entry.size);
    row.set_instances(entry.instances);
    row.set_i2o1(entry.mean_i2o1.value);
    row.set_a2o1(entry.a2o1);
    if (const auto& range = entry.mean_i2o1.interval) {
      *row.mutable_i2o1_interval() = to_message(*range);
    }
  }
  return result;
}

const Operation kOperation(handle);

}  // namespace
}  // namespace pufstation::daemon
