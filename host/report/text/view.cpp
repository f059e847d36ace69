#include "host/report/text/view.hpp"

#include "host/base/text.hpp"

namespace pufstation::report {

std::vector<const TextView*>& TextView::registry() {
  static std::vector<const TextView*> views;
  return views;
}

std::string TextView::render(const google::protobuf::Message& result) {
  for (const TextView* view : registry()) {
    if (view->descriptor_() != result.GetDescriptor()) continue;
    const std::string rendered = view->render_(result);
    std::string text;
    for (const std::string_view line : split(rendered, '\n')) text += printable(line) + "\n";
    text.pop_back();
    return text;
  }
  throw std::logic_error(result.GetTypeName() + " has no TextView");
}

}  // namespace pufstation::report
