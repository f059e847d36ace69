#include "host/link/frame.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>

#include "host/link/fields.hpp"
#include "proto/wire.hpp"

namespace pufstation::link {
namespace {

using Cursor = const std::uint8_t*;

Cursor find(Cursor from, Cursor end, std::uint8_t byte) {
  const void* found = from == end ? nullptr : std::memchr(from, byte, end - from);
  return found == nullptr ? end : static_cast<Cursor>(found);
}

void append_escaped(ByteSpan plain, Bytes& wire) {
  Cursor at = plain.data();
  const Cursor end = at + plain.size();
  Cursor delimiter = find(at, end, wire::kSlipEnd);
  Cursor escape = find(at, end, wire::kSlipEscape);
  while (true) {
    const Cursor special = std::min(delimiter, escape);
    wire.insert(wire.end(), at, special);
    if (special == end) return;
    at = special + 1;
    wire.push_back(wire::kSlipEscape);
    if (special == delimiter) {
      wire.push_back(wire::kSlipEscapedEnd);
      delimiter = find(at, end, wire::kSlipEnd);
    } else {
      wire.push_back(wire::kSlipEscapedEscape);
      escape = find(at, end, wire::kSlipEscape);
    }
  }
}

bool unescape(ByteSpan escaped, Bytes& plain) {
  plain.clear();
  Cursor at = escaped.data();
  const Cursor end = at + escaped.size();
  while (true) {
    const Cursor escape = find(at, end, wire::kSlipEscape);
    plain.insert(plain.end(), at, escape);
    if (escape == end) return true;
    const std::uint8_t code = escape + 1 == end ? 0 : escape[1];
    if (code != wire::kSlipEscapedEnd && code != wire::kSlipEscapedEscape) return false;
    plain.push_back(code == wire::kSlipEscapedEnd ? wire::kSlipEnd : wire::kSlipEscape);
    at = escape + 2;
  }
}

std::uint32_t crc32(std::uint32_t so_far, ByteSpan bytes) {
  return bytes.empty() ? so_far : libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

}  // namespace

void encode_frame(const Frame& frame, Bytes& wire) {
  std::array<std::uint8_t, wire::kFrameHeaderBytes> header{frame.type};
  store<std::uint32_t>(header, 1, frame.sequence);
  std::array<std::uint8_t, wire::kFrameCrcBytes> crc{};
  store<std::uint32_t>(crc, 0, crc32(crc32(0, header), frame.payload));

  // The leading delimiter cuts off any line noise before the frame.
  wire.push_back(wire::kSlipEnd);
  append_escaped(header, wire);
  append_escaped(frame.payload, wire);
  append_escaped(crc, wire);
  wire.push_back(wire::kSlipEnd);
}

std::optional<Frame> FrameDecoder::next(ByteSpan& wire) {
  while (!wire.empty()) {
    const std::size_t length =
        find(wire.data(), wire.data() + wire.size(), wire::kSlipEnd) - wire.data();
    keep(wire.first(length));
    const bool delimited = length < wire.size();
    wire = wire.subspan(delimited ? length + 1 : length);
    if (!delimited || (escaped_.empty() && !overlong_)) continue;
    if (const std::optional<Frame> frame = finish()) return frame;
    ++damaged_frames_;
  }
  return std::nullopt;
}

void FrameDecoder::keep(ByteSpan piece) {
  overlong_ = overlong_ || escaped_.size() + piece.size() > 2 * kMostFrameBytes;
  if (!overlong_) escaped_.insert(escaped_.end(), piece.begin(), piece.end());
}

std::optional<Frame> FrameDecoder::finish() {
  const bool well_formed = !overlong_ && unescape(escaped_, body_);
  escaped_.clear();
  overlong_ = false;
  if (!well_formed || body_.size() < wire::kFrameHeaderBytes + wire::kFrameCrcBytes) return {};
  const ByteSpan covered = ByteSpan(body_).first(body_.size() - wire::kFrameCrcBytes);
  if (crc32(0, covered) != load<std::uint32_t>(body_, covered.size())) return {};
  return Frame{covered[0], load<std::uint32_t>(covered, 1),
               covered.subspan(wire::kFrameHeaderBytes)};
}

}  // namespace pufstation::link
