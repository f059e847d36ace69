#include <unistd.h>

#include <iostream>

#include "host/cli/process.hpp"
#include "host/cli/progress_display.hpp"
#include "host/cli/service.hpp"
#include "host/daemon/station.hpp"
#include "host/report/json.hpp"
#include "host/report/text/view.hpp"
#include "proto/command_line.pb.h"

namespace pufstation::cli {
namespace {

using daemon::Message;

api::Outcome left_running(const api::JobStatus& job) {
  api::StatusResult result;
  result.set_daemon(true);
  *result.add_jobs() = job;
  api::Outcome outcome;
  outcome.mutable_result()->PackFrom(result);
  return outcome;
}

// A detached job is watched until it has begun its work, so that a mistake is still reported.
bool is_under_way(const api::JobStatus& job, std::chrono::steady_clock::time_point began) {
  return job.stage() == "readouts stored" ||
         std::chrono::steady_clock::now() - began > std::chrono::seconds(2);
}

api::Outcome follow_job(const Invocation& invocation) {
  const std::unique_ptr<Service> service = open_service(invocation);
  api::Request request;
  request.mutable_command()->PackFrom(*invocation.request);
  request.set_threads(invocation.threads);
  request.set_emulation(daemon::current_emulation());
  if (service->is_daemon() && invocation.database && !invocation.socket.empty()) {
    request.set_database(std::filesystem::absolute(*invocation.database));
  }
  service->start(request);

  const auto began = std::chrono::steady_clock::now();
  ProgressDisplay display;
  for (bool is_stopping = false;;) {
    api::Reply reply = service->next_reply();
    display.show(reply);
    if (reply.has_outcome()) return std::move(*reply.mutable_outcome());
    if (invocation.detach && is_under_way(reply.job(), began)) return left_running(reply.job());
    if (!is_interrupted() || std::exchange(is_stopping, true)) continue;
    if (service->is_daemon() && invocation.operation->command().keeps_running()) {
      throw Failure("job {0} goes on in the daemon; stop it with 'pufstation cancel {0}'",
                    reply.job().id());
    }
    service->request_stop();
  }
}

std::unique_ptr<Message> result_of(const api::Outcome& outcome) {
  const std::string& url = outcome.result().type_url();
  const auto* type = google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(
      url.substr(url.rfind('/') + 1));
  std::unique_ptr<Message> result(
      type == nullptr
          ? nullptr
          : google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  if (result == nullptr || !outcome.result().UnpackTo(result.get())) {
    throw Failure("cannot read the result; if a daemon of another version is running, restart it");
  }
  return result;
}

bool is_live_status(const Invocation& invocation, const Message& result) {
  const auto* request = dynamic_cast<const api::StatusRequest*>(invocation.request.get());
  if (request == nullptr || request->once() || invocation.json || ::isatty(STDOUT_FILENO) == 0) {
    return false;
  }
  const auto& jobs = dynamic_cast<const api::StatusResult&>(result).jobs();
  return std::any_of(jobs.begin(), jobs.end(), [](auto& job) { return job.state() == "running"; });
}

api::Outcome run(const Invocation& invocation) {
  constexpr std::string_view kClearScreen = "\033[H\033[2J";
  for (bool was_live = false;; was_live = true) {
    api::Outcome outcome = follow_job(invocation);
    if (!outcome.has_result()) return outcome;
    const std::unique_ptr<Message> result = result_of(outcome);
    const bool is_live = is_live_status(invocation, *result);
    if (is_live || was_live) std::cout << kClearScreen;
    std::cout << (invocation.json ? report::render_json(*result)
                                  : report::TextView::render(*result));
    if (!std::cout.flush()) throw Failure("cannot write the result; check where the output goes");
    if (is_live) std::this_thread::sleep_for(std::chrono::milliseconds(500));
    if (!is_live || is_interrupted()) return outcome;
  }
}

}  // namespace
}  // namespace pufstation::cli

int main(int count, char** arguments) {
  using namespace pufstation;
  api::Outcome outcome;
  try {
    cli::prepare_process();
    if (const auto invocation = cli::parse_arguments(count, arguments))
      outcome = cli::run(*invocation);
  } catch (...) {
    outcome = daemon::outcome_of_current_exception();
  }
  if (!outcome.error().empty()) std::cerr << "pufstation: " + outcome.error() + "\n";
  return static_cast<int>(outcome.exit_status());
}
