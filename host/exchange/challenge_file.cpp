#include "host/exchange/challenge_file.hpp"

#include "host/base/wording.hpp"
#include "host/exchange/arrays/bit_array.hpp"
#include "host/exchange/arrays/run_archive.hpp"
#include "host/exchange/challenge_index.hpp"
#include "host/exchange/limits.hpp"
#include "host/exchange/text/table.hpp"

namespace pufstation::exchange {
namespace {

ChallengeList from_array(NpyReader& reader, const ReadOptions& options) {
  const std::size_t bits = options.challenge.bits;
  const Shape& shape = reader.shape();
  // A known length tells packed bytes from bits.
  const bool packed =
      reader.holds_bytes() && bits > 1 && shape.size() == 2 && shape[1] == bytes_for(bits);
  const BitArray array =
      read_bit_array(reader, "challenge", packed ? Encoding::kBytes : options.challenge.encoding,
                     Encoding::kBits, options.has_flags);
  return {array.rows_of(bits, reader.source()), std::string(describe(array.encoding))};
}

ChallengeList from_table(InputFile& file, const ReadOptions& options) {
  Table table(file, options, Role::kChallenge);
  Field field = table.field(Role::kChallenge);
  BitMatrix challenges(0, field.bits());
  while (table.next() && challenges.rows() <= kMostChallenges) {
    challenges.append(field.read(table.cells(), table.line()));
  }
  if (!table.has(Role::kResponse)) return {std::move(challenges), field.description()};
  ChallengeIndex index(field.bits());
  index.identify(challenges);
  return {index.challenges(), field.description()};
}

ChallengeList from_file(InputFile& file, const ReadOptions& options) {
  if (file.kind() == InputFile::Kind::kNpy) {
    NpyReader reader(file);
    return from_array(reader, options);
  }
  if (file.kind() != InputFile::Kind::kZip) return from_table(file, options);
  const Archive archive(file);
  if (is_run_archive(archive)) {
    return {read_packed_challenges(archive), std::string(describe(Encoding::kBytes))};
  }
  const std::vector<std::string> names = archive.names();
  return from_array(*archive.open(names.size() == 1 ? names.front() : "challenges"), options);
}

// The width that the file has when nothing is expected of it; 0 if it cannot be read even so.
std::size_t own_width(const std::filesystem::path& path) {
  try {
    return read_challenge_list(path, {.has_flags = false}).challenges.width();
  } catch (const BadInput&) {
    return 0;
  }
}

}  // namespace

ChallengeList read_challenge_list(const std::filesystem::path& path, const ReadOptions& options,
                                  Progress* progress) {
  InputFile file(path, progress);
  ChallengeList list = from_file(file, options);
  const std::size_t width = list.challenges.width();
  if (options.challenge.bits != 0 && width != options.challenge.bits) {
    file.refuse("its challenges have {}, not {}; give a file that fits", counted(width, "bit"),
                options.challenge.bits);
  }
  if (list.challenges.rows() > kMostChallenges) {
    file.refuse("there are over {} challenges; split the file", kMostChallenges);
  }
  return list;
}

BitMatrix read_challenges(const std::filesystem::path& path, std::size_t bits, const Warn& warn) {
  ReadOptions options{.challenge = {.bits = bits}, .has_flags = false};
  if (warn) options.warn = warn;
  try {
    return read_challenge_list(path, options).challenges;
  } catch (const BadInput& refusal) {
    const std::size_t own = own_width(path);
    if (own == 0 || own == bits) throw;
    throw BadInput("{0}, or give --bits {1}, which all its challenges have", refusal.what(), own);
  }
}

}  // namespace pufstation::exchange
