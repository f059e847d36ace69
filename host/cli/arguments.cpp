#include "host/cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/daemon/station.hpp"
#include "proto/wire.hpp"

namespace pufstation::cli {
namespace {

using daemon::FlagField;

// The daemon has another working folder.
std::string with_absolute_path(const std::string& value, const api::Flag& options) {
  const std::string& prefix = options.path_prefix();
  const bool is_path = options.path() || !prefix.empty();
  if (!is_path || !value.starts_with(prefix) || value == prefix) return value;
  if (value == prefix + "-")
    throw BadInput("'-' is not a file here; name one, or /dev/stdin to read");
  return prefix + std::filesystem::absolute(value.substr(prefix.size())).string();
}

CLI::Option* add_option(CLI::App& app, const FlagField& flag) {
  if (flag.is_switch())
    return app.add_flag(flag.name(), static_cast<const std::string>(help_of(flag)));
  CLI::Option* option = app.add_option(flag.name(), CLI::callback_t(), help_of(flag));
  option->type_name(flag.options().positional() ? "" : value_name_of(flag));
  if (flag.field().is_repeated()) {
    option->take_all()->allow_extra_args(flag.options().positional());
    if (flag.options().positional()) option->expected(1, -1);
  }
  return option;
}

void add_common_options(CLI::App& app, Invocation& invocation) {
  const auto add = [&](const CommonFlag& flag, auto store) {
    app.add_option_function<std::string>(flag.name, store, flag.help)
        ->type_name(flag.value_name)
        ->group("Every command");
  };
  add(kDatabaseFlag, [&](const std::string& value) { invocation.database = value; });
  add(kSocketFlag, [&](const std::string& value) { invocation.socket = value; });
  add(kThreadsFlag, [&](const std::string& value) {
    invocation.threads = parse_count(value, "--threads", 1, daemon::Station::kMostThreads);
  });
  app.add_flag_callback(
         kJsonFlag.name, [&] { invocation.json = true; }, kJsonFlag.help)
      ->group("Every command");
  app.add_flag_callback(
         kDetachFlag.name, [&] { invocation.detach = true; }, kDetachFlag.help)
      ->group("Every command");
}

void add_command(CLI::App& parent, const std::string& name, const daemon::Operation& operation,
                 Invocation& invocation) {
  CLI::App& app = *parent.add_subcommand(name, operation.command().summary());
  app.footer("Example:\n  " + operation.command().example());
  std::vector<std::pair<FlagField, const CLI::Option*>> options;
  for (const FlagField& flag : flags_of(operation))
    options.emplace_back(flag, add_option(app, flag));
  add_common_options(app, invocation);
  app.callback([&operation, &invocation, options] {
    invocation.operation = &operation;
    invocation.request.reset(operation.prototype().New());
    for (const auto& [flag, option] : options) {
      if (!flag.is_switch() && !flag.field().is_repeated() && option->count() > 1) {
        throw BadInput("{} is given twice; keep one", flag.name());
      }
      for (const std::string& value : option->results()) {
        const std::string resolved = with_absolute_path(value, flag.options());
        flag.set(*invocation.request, resolved);
        const std::string_view path = std::string_view(resolved).substr(
            resolved.starts_with(flag.options().path_prefix()) ? flag.options().path_prefix().size()
                                                               : 0);
        if (path.starts_with("/dev/std") || path.starts_with("/dev/fd/"))
          invocation.uses_own_streams = true;
      }
    }
  });
}

void add_commands(CLI::App& app, Invocation& invocation) {
  std::map<std::string, CLI::App*> groups;
  for (const daemon::Operation* operation : commands()) {
    const std::string& name = operation->command().name();
    const std::size_t space = name.find(' ');
    if (space == name.npos) {
      add_command(app, name, *operation, invocation);
      continue;
    }
    const std::string group_name = name.substr(0, space);
    CLI::App*& group = groups[group_name];
    if (group == nullptr) {
      group = app.add_subcommand(group_name, summary_of_group(group_name));
      add_common_options(*group, invocation);
      group->footer("Example:\n  " + operation->command().example());
    }
    add_command(*group, name.substr(space + 1), *operation, invocation);
  }
}

// "pufstation analyze", as far as the arguments were understood.
std::string command_reached(const CLI::App& app) {
  const std::vector<CLI::App*> next = app.get_subcommands();
  return app.get_name() + (next.empty() ? "" : " " + command_reached(*next.front()));
}

// The letters that two words share at their start and at their end.
std::size_t likeness(std::string_view one, std::string_view other) {
  const std::size_t head = std::ranges::mismatch(one, other).in1 - one.begin();
  const std::size_t tail =
      std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin();
  return std::min(head + tail, std::min(one.size(), other.size()));
}

std::string describe_unexpected(const CLI::App& app) {
  if (app.remaining().empty()) return describe_unexpected(*app.get_subcommands().at(0));
  const std::string word = app.remaining().front();
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  const auto is_like = [&](const std::string& name) { return likeness(word, name); };
  const std::string closest = std::ranges::max(known, {}, is_like);
  const bool is_close = 4 * is_like(closest) >= 3 * std::max(word.size(), closest.size());
  return fmt::format("'{}' was not expected{}", word,
                     is_close ? " (did you mean " + closest + "?)" : "");
}

}  // namespace

std::optional<Invocation> parse_arguments(int count, const char* const* arguments) {
  Invocation invocation;
  CLI::App app(kSummary, "pufstation");
  app.require_subcommand(0, 1);
  app.set_version_flag("--version",
                       fmt::format("pufstation {} (schema {}, wire {})", PUFSTATION_VERSION,
                                   store::schema_version(), wire::kWireVersion));
  add_commands(app, invocation);
  add_common_options(app, invocation);
  app.footer(
      "Example:\n  pufstation collect --run first --boards model:8 --puf hbn --challenges "
      "random:100\n  pufstation analyze quality --run first");
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return std::nullopt;
  } catch (const CLI::ExtrasError&) {
    throw BadInput("{}; see '{} --help'", describe_unexpected(app), command_reached(app));
  } catch (const CLI::ParseError& error) {
    throw BadInput("{}; see '{} --help'", error.what(), command_reached(app));
  }
  if (invocation.operation == nullptr) {
    throw BadInput("a command is needed; '{} --help' lists them", command_reached(app));
  }
  return invocation;
}

}  // namespace pufstation::cli
