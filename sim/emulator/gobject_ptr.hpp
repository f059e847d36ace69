#pragma once

#include <glib-object.h>

#include <memory>

namespace pufstation::emulator {

struct Unreference {
  void operator()(gpointer object) const { g_object_unref(object); }
};

template <class Object>
using GObjectPtr = std::unique_ptr<Object, Unreference>;

}  // namespace pufstation::emulator
