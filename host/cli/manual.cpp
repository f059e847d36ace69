#include <map>
#include <set>

#include "host/cli/commands.hpp"
#include "host/report/text/view.hpp"
#include "proto/station.pb.h"

namespace pufstation::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
  }
  return escaped;
}

std::string roff_flag(std::string_view name, std::string_view value_name, std::string_view help) {
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(name), roff(value_name), roff(help));
}

std::string manual_page() {
  std::string page = fmt::format(
      ".TH PUFSTATION 1\n.ad l\n.SH NAME\npufstation \\- {}\n.SH SYNOPSIS\n"
      "\\fBpufstation\\fR \\fICOMMAND\\fR [\\fIFLAG\\fR]...\n.SH DESCRIPTION\n"
      "Measures real or simulated boards into an SQLite database, and analyses what it holds.\n"
      "Results go to standard output; progress, warnings and errors to standard error.\n"
      ".SH FLAGS OF EVERY COMMAND\n",
      kSummary);
  for (const CommonFlag& flag : kCommonFlags)
    page += roff_flag(flag.name, flag.value_name, flag.help);
  page += ".SH COMMANDS\n";
  for (const daemon::Operation* operation : commands()) {
    const api::Command& command = operation->command();
    page += fmt::format(".SS {}\n{}.\n", roff(command.name()), roff(command.summary()));
    for (const daemon::FlagField& flag : flags_of(*operation)) {
      page += roff_flag(flag.name(), flag.options().positional() ? "" : value_name_of(flag),
                        help_of(flag));
    }
    page += fmt::format(".PP\nExample: \\fB{}\\fR\n", roff(command.example()));
  }
  return page +
         ".SH EXIT STATUS\n0 done; 1 failed, incomplete or rejected; 2 bad usage or bad input.\n"
         ".SH ENVIRONMENT\n" +
         roff_flag("PUFSTATION_SIMD", "",
                   "The best instruction set to use: avx512, avx2, sse4 or portable.") +
         ".SH SEE ALSO\nThe pages in share/doc/pufstation.\n";
}

std::string bash_completion() {
  std::map<std::string, std::set<std::string>> words_after;
  for (const daemon::Operation* operation : commands()) {
    const std::string& name = operation->command().name();
    const std::size_t space = name.find(' ');
    words_after[""].insert(name.substr(0, space));
    if (space != name.npos) words_after[name.substr(0, space)].insert(name.substr(space + 1));
    for (const daemon::FlagField& flag : flags_of(*operation)) {
      if (!flag.options().positional()) words_after[name].insert(flag.name());
    }
    for (const CommonFlag& flag : kCommonFlags) words_after[name].insert(flag.name);
  }
  std::string table;
  for (const auto& [command, words] : words_after) {
    table += fmt::format("    [\"pufstation{}{}\"]=\"", command.empty() ? "" : " ", command);
    for (const std::string& word : words) table += word + " ";
    table += "\"\n";
  }
  return fmt::format(R"bash(_pufstation() {{
  local -A words_after=(
{}  )
  local command=pufstation current=${{COMP_WORDS[COMP_CWORD]}} word
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    [[ $word =~ ^[a-z-]+$ && ${{words_after["$command $word"]-}} ]] && command+=" $word"
  done
  # Anything but a flag after a whole command is left to the completion of file names.
  [[ ${{words_after[$command]}} == -* && $current != -* ]] && return
  mapfile -t COMPREPLY < <(compgen -W "${{words_after[$command]}}" -- "$current")
}}
complete -o default -F _pufstation pufstation
)bash",
                     table);
}

api::ManualResult print_manual(const api::ManualRequest& request, daemon::Call&) {
  api::ManualResult result;
  result.set_text(request.format() == "man" ? manual_page() : bash_completion());
  return result;
}

std::string render(const api::ManualResult& result) { return result.text(); }

const daemon::Operation kOperation(print_manual);
const report::TextView kView(render);

}  // namespace
}  // namespace pufstation::cli
