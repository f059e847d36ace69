#include "host/daemon/job.hpp"

#include <tbb/task_arena.h>

#include "host/base/text.hpp"

namespace pufstation::daemon {
namespace {

std::string run_named_in(const Message& request) {
  const auto* field = request.GetDescriptor()->FindFieldByName("run");
  if (field == nullptr || field->is_repeated()) return {};
  if (field->message_type() == nullptr) return request.GetReflection()->GetString(request, field);
  return run_named_in(request.GetReflection()->GetMessage(request, field));
}

api::Outcome failed_with(unsigned exit_status, std::string_view error) {
  api::Outcome outcome;
  outcome.set_exit_status(exit_status);
  outcome.set_error(printable(error));
  return outcome;
}

}  // namespace

api::Outcome outcome_of_current_exception() {
  try {
    throw;
  } catch (const BadInput& error) {
    return failed_with(2, error.what());
  } catch (const std::bad_alloc&) {
    return failed_with(1, "out of memory; try a smaller job, or fewer --threads");
  } catch (const std::exception& error) {
    return failed_with(1, error.what());
  }
}

api::BoardState to_message(const acquire::BoardStatus& status) {
  api::BoardState state;
  state.set_serial(status.serial);
  state.set_state(status.state);
  state.set_cause(printable(status.cause));
  state.set_simulated(status.simulated);
  state.set_readouts(status.readouts);
  state.set_damaged_frames(status.errors.damaged_frames);
  state.set_retries(status.errors.retries);
  state.set_timeouts(status.errors.timeouts);
  state.set_overruns(status.errors.overruns);
  state.set_rejoins(status.errors.rejoins);
  return state;
}

Job::Job(std::uint64_t id, std::unique_ptr<Message> request, Station& station,
         std::filesystem::path database, unsigned threads)
    : id_(id),
      request_(std::move(request)),
      operation_(Operation::find(request_->GetTypeName())),
      run_name_(run_named_in(*request_)),
      call_(station, std::move(database), threads),
      thread_([this] { work(); }) {}

api::Outcome Job::carry_out() {
  try {
    const std::unique_ptr<Message> result =
        tbb::task_arena(static_cast<int>(call_.threads)).execute([&] {
          return operation_.run(*request_, call_);
        });
    api::Outcome outcome = failed_with(call_.failure().empty() ? 0 : 1, call_.failure());
    outcome.mutable_result()->PackFrom(*result);
    return outcome;
  } catch (const std::exception&) {
    return outcome_of_current_exception();
  }
}

void Job::work() {
  api::Outcome outcome = carry_out();
  std::unique_lock lock(mutex_);
  outcome_ = std::move(outcome);
  final_progress_ = call_.progress.snapshot();
  finished_.notify_all();
  const std::vector<std::function<void()>> listeners = std::move(listeners_);
  lock.unlock();
  for (const std::function<void()>& notify : listeners) notify();
}

bool Job::is_finished() const {
  const std::scoped_lock lock(mutex_);
  return outcome_.has_value();
}

bool Job::wait_for(std::chrono::milliseconds timeout) const {
  std::unique_lock lock(mutex_);
  return finished_.wait_for(lock, timeout, [&] { return outcome_.has_value(); });
}

void Job::when_finished(std::function<void()> notify) {
  std::unique_lock lock(mutex_);
  if (!outcome_) {
    listeners_.push_back(std::move(notify));
    return;
  }
  lock.unlock();
  notify();
}

api::JobStatus Job::status(bool with_boards) const {
  api::JobStatus status;
  status.set_id(id_);
  status.set_command(command().name());
  status.set_run(run_name_);
  if (with_boards) {
    for (const acquire::BoardStatus& board : call_.boards.snapshot()) {
      *status.add_per_board() = to_message(board);
    }
  }
  const std::scoped_lock lock(mutex_);
  const Progress::Snapshot progress = outcome_ ? final_progress_ : call_.progress.snapshot();
  status.set_stage(printable(progress.stage));
  status.set_done(progress.done);
  status.set_total(progress.total);
  status.set_per_second(progress.per_second);
  if (!outcome_) {
    status.set_state("running");
    if (progress.per_second > 0 && progress.total >= progress.done) {
      status.set_seconds_left(static_cast<double>(progress.total - progress.done) /
                              progress.per_second);
    }
  } else if (outcome_->exit_status() == 0) {
    status.set_state("done");
  } else {
    status.set_state(call_.progress.stop_requested() ? "cancelled" : "failed");
    status.set_error(outcome_->error());
  }
  return status;
}

api::Reply Job::next_reply() {
  // In this order, the last reply holds every warning.
  const bool is_last = is_finished();
  api::Reply reply;
  *reply.mutable_job() = status(false);
  for (const std::string& warning : call_.warnings(warnings_sent_)) {
    reply.add_warnings(printable(warning));
    ++warnings_sent_;
  }
  if (is_last) {
    const std::scoped_lock lock(mutex_);
    google::protobuf::Any* result = outcome_->release_result();
    *reply.mutable_outcome() = *outcome_;
    reply.mutable_outcome()->set_allocated_result(result);
  }
  return reply;
}

}  // namespace pufstation::daemon
