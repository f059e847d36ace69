#include "host/daemon/operation.hpp"
#include "proto/runs.pb.h"
#include "sim/physics/catalog.hpp"

namespace pufstation::daemon {
namespace {

api::PufsResult list_pufs(const api::PufsRequest&, Call&) {
  api::PufsResult result;
  for (const sim::PufKind& kind : sim::puf_kinds()) {
    api::PufsResult::Puf& puf = *result.add_pufs();
    puf.set_name(std::string(kind.name));
    puf.set_summary(std::string(kind.summary));
    puf.set_flags(std::string(kind.flags));
    puf.set_default_bits(kind.specify({}).challenge_bits);
  }
  return result;
}

const Operation kOperation(list_pufs);

}  // namespace
}  // namespace pufstation::daemon
