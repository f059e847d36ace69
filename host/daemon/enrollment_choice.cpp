#include "host/daemon/enrollment_choice.hpp"

#include "host/base/text.hpp"
#include "host/daemon/board_choice.hpp"
#include "host/enroll/secret_challenges.hpp"

namespace pufstation::daemon {

enroll::Workbench open_workbench(const api::BoardChoice& boards, Call& call) {
  const auto sockets = [boards, &call](const PufSpec& puf) {
    return open_sockets(boards, puf, secure_seed(), call);
  };
  return {call.database_path, sockets, call.threads, call.progress, call.boards};
}

std::size_t choose_pair_count(bool is_given, std::string_view text) {
  constexpr std::string_view kRandom = "random:";
  if (!is_given) return 0;
  if (!text.starts_with(kRandom)) {
    throw BadInput(
        "enrolled challenges must be secret, so they are always random; give --challenges "
        "random:COUNT");
  }
  return parse_count(text.substr(kRandom.size()), "COUNT of --challenges", 1, enroll::kMostPairs);
}

void fail_for(const std::vector<const enroll::Finding*>& failed, std::size_t boards,
              std::string_view done, Call& call) {
  if (failed.empty()) return;
  std::vector<std::string> serials;
  serials.reserve(failed.size());
  for (const enroll::Finding* finding : failed) serials.push_back(finding->serial);
  call.fail(fmt::format("{} of {} not {}: {}. {}: {}", failed.size(), boards, done,
                        list_some(serials), failed.front()->serial, failed.front()->reason));
}

}  // namespace pufstation::daemon
