#include "host/cli/commands.hpp"

#include <algorithm>

#include "host/base/text.hpp"

namespace pufstation::cli {

std::vector<const daemon::Operation*> commands() {
  std::vector<const daemon::Operation*> sorted = daemon::Operation::all();
  std::ranges::sort(sorted, {}, [](const auto* operation) { return operation->command().name(); });
  return sorted;
}

std::vector<daemon::FlagField> flags_of(const daemon::Operation& operation) {
  return daemon::FlagField::all_of(*operation.prototype().GetDescriptor());
}

std::string summary_of_group(const std::string& group) {
  std::vector<std::string> members;
  for (const daemon::Operation* operation : commands()) {
    const std::string& name = operation->command().name();
    if (name.starts_with(group + " ")) members.push_back(name.substr(group.size() + 1));
  }
  return "One of: " + list_some(members, members.size());
}

std::string help_of(const daemon::FlagField& flag) {
  const api::Flag& options = flag.options();
  std::string help = options.help();
  if (const auto& choices = options.choices(); !choices.empty()) {
    help += ": " + list_some({choices.begin(), choices.end()}, choices.size());
  }
  if (!options.default_value().empty()) help += " (default: " + options.default_value() + ")";
  if (options.required()) help += " (required)";
  if (flag.field().is_repeated() && !options.positional()) help += " (may be repeated)";
  return help;
}

std::string value_name_of(const daemon::FlagField& flag) {
  using google::protobuf::FieldDescriptor;
  if (flag.is_switch()) return {};
  if (!flag.options().value_name().empty()) return flag.options().value_name();
  if (flag.field().type() == FieldDescriptor::TYPE_STRING)
    return flag.options().path() ? "PATH" : "TEXT";
  return flag.field().type() == FieldDescriptor::TYPE_DOUBLE ? "X" : "N";
}

}  // namespace pufstation::cli
