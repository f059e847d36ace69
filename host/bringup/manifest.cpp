#include "host/bringup/manifest.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pufstation::bringup {
namespace {

constexpr std::uintmax_t kMostFileBytes = 256 << 20;
// Each takes one value. Other options of openFPGALoader write or erase flash, or pick a device.
constexpr auto kHarmlessOptions = std::to_array<std::string_view>(
    {"-b", "--board", "-c", "--cable", "--fpga-part", "--freq", "--index-chain"});

std::string read_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error && size > kMostFileBytes) {
    throw BadInput("{} is over {} MiB, so it is no image; check the path", printable(path.string()),
                   kMostFileBytes >> 20);
  }
  std::string content(error ? 0 : size, '\0');
  if (error || !std::ifstream(path, std::ios::binary).read(content.data(), std::ssize(content))) {
    throw BadInput("cannot read {}; build an image and its manifest as docs/bring-up.md shows",
                   printable(path.string()));
  }
  return content;
}

std::string sha256(const std::string& content) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(content.data()),
                     content.size());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

void require_harmless(const std::vector<std::string>& arguments) {
  for (std::size_t at = 0; at < arguments.size(); at += 2) {
    if (std::ranges::count(kHarmlessOptions, arguments[at]) == 0 || at + 1 == arguments.size() ||
        arguments[at + 1].starts_with('-')) {
      throw BadInput("the manifest gives the loader '{}'; it may give only {}, each with a value",
                     printable(arguments[at]), fmt::join(kHarmlessOptions, ", "));
    }
  }
}

}  // namespace

Manifest read_manifest(const std::filesystem::path& path) {
  std::filesystem::path json_path = path;
  if (path.extension() == ".rbf") json_path.replace_extension(".json");
  Manifest manifest;
  std::string stated_hash;
  try {
    const nlohmann::json json = nlohmann::json::parse(read_file(json_path));
    manifest = {json.at("board"), json.at("part"), json.at("image"),
                json_path.parent_path() / json.at("bitstream").get<std::string>(),
                json.at("loader_args")};
    json.at("sha256").get_to(stated_hash);
  } catch (const nlohmann::json::exception&) {
    throw BadInput(
        "{} is not an image manifest; give the JSON file with board, part, image, bitstream, "
        "sha256 and loader_args that the firmware's build writes",
        printable(json_path.string()));
  }
  require_harmless(manifest.loader_args);
  if (path != json_path && path.lexically_normal() != manifest.bitstream.lexically_normal()) {
    throw BadInput("{} describes another bitstream; give the manifest of {}",
                   printable(json_path.string()), printable(path.string()));
  }
  if (sha256(read_file(manifest.bitstream)) != stated_hash) {
    throw BadInput(
        "{} does not have the SHA-256 that its manifest states; build or copy both again",
        printable(manifest.bitstream.string()));
  }
  return manifest;
}

}  // namespace pufstation::bringup
