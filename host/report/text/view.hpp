#pragma once

#include <google/protobuf/message.h>

#include <functional>

namespace pufstation::report {

// How one kind of result reads on a terminal. A constant of this type in text/ registers it.
class TextView {
 public:
  template <class Result>
  explicit TextView(std::string (*to_text)(const Result&))
      : descriptor_(&Result::descriptor),
        render_([to_text](const google::protobuf::Message& result) {
          return to_text(static_cast<const Result&>(result));
        }) {
    registry().push_back(this);
  }

  // Whole lines, free of control characters.
  static std::string render(const google::protobuf::Message& result);

 private:
  static std::vector<const TextView*>& registry();

  const google::protobuf::Descriptor* (*descriptor_)();
  std::function<std::string(const google::protobuf::Message&)> render_;
};

}  // namespace pufstation::report
