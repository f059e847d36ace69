#include "host/cli/process.hpp"

#include <google/protobuf/stubs/logging.h>
#include <hwy/targets.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <map>

#include "host/base/error.hpp"

namespace pufstation::cli {
namespace {

std::atomic<bool> interrupted = false;

void catch_once(int signal) {
  struct sigaction action {};
  ::sigaction(signal, nullptr, &action);
  if (signal == SIGHUP && action.sa_handler == SIG_IGN) return;  // under nohup
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  ::sigaction(signal, &action, nullptr);
}

void limit_instruction_set(std::string_view name) {
  // Highway gives better targets lower bits.
  const std::map<std::string_view, std::int64_t> best = {
      {"avx512", 1}, {"avx2", HWY_AVX2}, {"sse4", HWY_SSE4}, {"portable", HWY_EMU128}};
  if (!best.contains(name)) {
    throw BadInput("PUFSTATION_SIMD takes avx512, avx2, sse4 or portable, not '{}'", name);
  }
  hwy::DisableTargets(best.at(name) - 1);
}

}  // namespace

void prepare_process() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) catch_once(signal);
  // A file size limit should fail a write, like a full disk. Children get the default back.
  std::signal(SIGXFSZ, [](int) {});
  // Each USB board, client and reading thread holds descriptors.
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::min<rlim_t>(files.rlim_max, std::max<rlim_t>(files.rlim_cur, 8192));
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
  // A client's bad message is reported to that client, not to the log.
  google::protobuf::SetLogHandler(nullptr);
  if (const char* name = std::getenv("PUFSTATION_SIMD")) limit_instruction_set(name);
}

bool is_interrupted() { return interrupted; }

}  // namespace pufstation::cli
