#include "host/daemon/run_settings.hpp"

#include <algorithm>

#include "host/daemon/board_choice.hpp"
#include "host/daemon/puf_choice.hpp"

namespace pufstation::daemon {
namespace {

std::uint64_t choose_seed(const api::CollectRequest& request) {
  if (request.has_seed()) return request.seed();
  // Shards can be merged only if they draw the same challenges.
  const std::uint64_t seed =
      request.boards().has_shard() ? seed_from_text(request.run()) : secure_seed();
  return seed >> 11;  // exact in a double, and so in any reader of JSON
}

bool has_puf_flags(const api::PufChoice& choice) { return choice.ByteSizeLong() != 0; }

bool is_same_puf(api::PufChoice choice, const PufSpec& puf) {
  if (!choice.has_puf()) choice.set_puf(puf.name);
  if (choice.puf() != puf.name) return false;
  if (!choice.has_bits()) choice.set_bits(puf.challenge_bits);
  if (!choice.has_xor_()) choice.set_xor_(puf.chains);
  const PufSpec given = choose_puf(choice);
  const bool is_shaped = choice.has_loops() || choice.has_wiring() || choice.has_upper_xor();
  return is_shaped ? given == puf
                   : given.challenge_bits == puf.challenge_bits && given.chains == puf.chains;
}

}  // namespace

store::Run plan_run(const api::CollectRequest& request) {
  const api::BoardChoice& boards = request.boards();
  store::Run run{.name = request.run()};
  run.seed = choose_seed(request);
  const PufSpec puf = choose_puf(request.puf());
  run.settings = {.puf = puf,
                  .votes = request.votes(),
                  .rounds = request.rounds(),
                  .delays = request.has_delays() ? choose_delays(request.delays(), puf)
                                                 : std::vector{puf.default_delay},
                  .settle_cycles = request.settle_cycles()};
  if (is_simulated_fleet(boards)) {
    run.fleet_seed = boards.fleet_seed();
    run.noise = boards.noise();
    run.skew = boards.skew();
  }
  if (boards.has_temperature()) run.temperature = boards.temperature();
  if (request.labels().has_voltage()) run.voltage = request.labels().voltage();
  run.tags.assign(request.labels().tag().begin(), request.labels().tag().end());
  return run;
}

void check_against_run(const api::CollectRequest& given, const store::Run& run) {
  const Settings& settings = run.settings;
  if (settings.puf.name.empty()) {
    throw BadInput("run '{}' was imported, so it cannot be resumed; collect a new run", run.name);
  }
  const auto refuse_if = [&](bool differs, std::string_view flag) {
    if (differs) {
      throw BadInput("{} differs from how run '{}' began; leave it out, or start a new run", flag,
                     run.name);
    }
  };
  const api::BoardChoice& boards = given.boards();
  if (boards.has_shard() && !boards.has_boards()) {
    throw BadInput("--shard takes a part of --boards; give both, or neither");
  }
  const std::string& kind = run.challenge_kind;
  const std::string_view source = std::string_view(kind).substr(0, kind.find(','));
  const bool is_file = given.challenges().starts_with("file:");  // judged by what it holds
  refuse_if(has_puf_flags(given.puf()) && !is_same_puf(given.puf(), settings.puf), "the PUF");
  refuse_if(given.has_challenges() && !is_file && given.challenges() != source, "--challenges");
  refuse_if(
      given.has_gray_restart() && !kind.ends_with(fmt::format("restart {}", given.gray_restart())),
      "--gray-restart");
  refuse_if(given.min_distance() != 0 &&
                !kind.ends_with(fmt::format("distance {}", given.min_distance())),
            "--min-distance");
  refuse_if(given.has_votes() && given.votes() != settings.votes, "--votes");
  refuse_if(given.has_rounds() && given.rounds() != settings.rounds, "--rounds");
  refuse_if(given.has_delays() && choose_delays(given.delays(), settings.puf) != settings.delays,
            "--delays");
  refuse_if(given.has_settle_cycles() && given.settle_cycles() != settings.settle_cycles,
            "--settle-cycles");
  refuse_if(given.has_seed() && given.seed() != run.seed, "--seed");
  refuse_if(boards.has_fleet_seed() && boards.fleet_seed() != run.fleet_seed,
            "--fleet-seed, and so every chip,");
  refuse_if(boards.has_noise() && boards.noise() != run.noise, "--noise");
  refuse_if(boards.has_skew() && boards.skew() != run.skew, "--skew");
  refuse_if(boards.has_temperature() && boards.temperature() != run.temperature, "--temperature");
  refuse_if(given.labels().has_voltage() && given.labels().voltage() != run.voltage, "--voltage");
  for (const std::string& tag : given.labels().tag()) {
    refuse_if(std::ranges::count(run.tags, tag) == 0, "--tag");
  }
  refuse_if(boards.has_boards() && is_simulated_fleet(boards) != run.fleet_seed.has_value(),
            "the kind of --boards");
}

api::BoardChoice with_run_conditions(api::BoardChoice choice, const store::Run& run) {
  if (run.fleet_seed) choice.set_fleet_seed(*run.fleet_seed);
  if (run.noise) choice.set_noise(*run.noise);
  if (run.skew) choice.set_skew(*run.skew);
  if (run.temperature) choice.set_temperature(*run.temperature);
  return choice;
}

}  // namespace pufstation::daemon
