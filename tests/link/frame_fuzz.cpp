#include <cstdlib>

#include "host/link/frame.hpp"
#include "host/link/messages.hpp"

using namespace pufstation;

// Any bytes may come off the wire, and any payload must survive the way there and back.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const ByteSpan input(data, size);
  link::FrameDecoder decoder;
  for (ByteSpan unread = input; decoder.next(unread);) {
  }

  Bytes wire;
  link::encode_frame({1, 0xC0DBC0DB, input}, wire);
  ByteSpan unread = wire;
  std::optional<link::Frame> last;
  while (!unread.empty()) last = decoder.next(unread);
  if (!last ||
      !std::equal(input.begin(), input.end(), last->payload.begin(), last->payload.end())) {
    std::abort();
  }

  try {
    if (size % 2 == 0) {
      link::decode_identity(input);
    } else {
      link::decode_measure(input);
    }
  } catch (const link::ProtocolError&) {
    return 0;
  }
  return 0;
}
