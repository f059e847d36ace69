#pragma once

#include "host/link/transport.hpp"
#include "host/usb/channel.hpp"

namespace pufstation::usb {

// Streams bytes through the channel with asynchronous transfers, which the bus's thread completes.
std::unique_ptr<link::Transport> make_transport(Channel channel);

}  // namespace pufstation::usb
