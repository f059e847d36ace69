#pragma once

#include <google/protobuf/message.h>

namespace pufstation::api {
class Flag;
}

// A request's fields, seen as the flags that proto/command_line.proto makes of them.
namespace pufstation::daemon {

class FlagField {
 public:
  // Every flag of the request, those of nested messages included, in the order of declaration.
  static std::vector<FlagField> all_of(const google::protobuf::Descriptor& request);

  const google::protobuf::FieldDescriptor& field() const { return *path_.back(); }
  const api::Flag& options() const;
  // "--fleet-seed", or "FILE" for a positional one.
  std::string name() const;
  bool is_switch() const;

  bool is_set(const google::protobuf::Message& request) const;
  // Appends if the field is repeated. Throws BadInput if the text is not of the field's type.
  void set(google::protobuf::Message& request, const std::string& text) const;
  // Throws BadInput if a value is missing or beyond the flag's limits.
  void check(const google::protobuf::Message& request) const;

 private:
  const google::protobuf::Message& owner(const google::protobuf::Message& request) const;
  void check_value(const google::protobuf::Message& message, int index) const;

  std::vector<const google::protobuf::FieldDescriptor*> path_;
};

void check_flags(const google::protobuf::Message& request);
void fill_defaults(google::protobuf::Message& request);

}  // namespace pufstation::daemon
