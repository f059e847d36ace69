#pragma once

#include <array>

#include "host/daemon/flags.hpp"
#include "host/daemon/operation.hpp"
#include "proto/command_line.pb.h"

// The commands and flags as users read about them: in --help, the manual page and completion.
namespace pufstation::cli {

struct CommonFlag {
  const char* name;
  const char* value_name;
  const char* help;
};

inline constexpr CommonFlag kDatabaseFlag{"--db", "FILE", "The database (default: pufstation.db)"};
inline constexpr CommonFlag kJsonFlag{"--json", "", "Print the result as one JSON object"};
inline constexpr CommonFlag kThreadsFlag{"--threads", "N", "Threads to use (default: all cores)"};
inline constexpr CommonFlag kSocketFlag{
    "--socket", "PATH", "The daemon's socket (default: the database's name + .sock)"};
inline constexpr CommonFlag kDetachFlag{"--detach", "", "Hand the job to the daemon and return"};
inline constexpr std::array kCommonFlags = {kDatabaseFlag, kJsonFlag, kThreadsFlag, kSocketFlag,
                                            kDetachFlag};

inline constexpr const char* kSummary = "A measurement station for physically unclonable functions";

// In order of name.
std::vector<const daemon::Operation*> commands();
std::vector<daemon::FlagField> flags_of(const daemon::Operation& operation);
std::string summary_of_group(const std::string& group);
std::string help_of(const daemon::FlagField& flag);
std::string value_name_of(const daemon::FlagField& flag);

}  // namespace pufstation::cli
