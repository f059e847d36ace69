#pragma once

#include <bit>
#include <cstring>

#include "host/base/error.hpp"
#include "host/bits/bit_matrix.hpp"

namespace pufstation::link {

static_assert(std::endian::native == std::endian::little, "fields are copied as they lie");

// An intact frame whose payload does not follow the protocol.
class ProtocolError : public Failure {
  using Failure::Failure;
};

template <class Field>
Field load(ByteSpan bytes, std::size_t offset) {
  if (offset + sizeof(Field) > bytes.size()) throw ProtocolError("a frame is too short");
  Field value;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

template <class Field>
void store(std::span<std::uint8_t> bytes, std::size_t offset, std::type_identity_t<Field> value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
}

template <class Field>
Field take(ByteSpan& bytes) {
  const auto value = load<Field>(bytes, 0);
  bytes = bytes.subspan(sizeof value);
  return value;
}

template <class Field>
void append(Bytes& bytes, std::type_identity_t<Field> value) {
  bytes.resize(bytes.size() + sizeof value);
  store<Field>(bytes, bytes.size() - sizeof value, value);
}

}  // namespace pufstation::link
