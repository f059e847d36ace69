#include "host/report/json.hpp"

#include <nlohmann/json.hpp>

#include "proto/command_line.pb.h"

namespace pufstation::report {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;
using Json = nlohmann::ordered_json;

Json to_json(const Message& message);

Json value_of(const Message& message, const FieldDescriptor* field, int index) {
  const Reflection* reflection = message.GetReflection();
  const auto get = [&](auto single, auto repeated) -> decltype(auto) {
    return field->is_repeated() ? (reflection->*repeated)(message, field, index)
                                : (reflection->*single)(message, field);
  };
  using R = Reflection;
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return get(&R::GetInt32, &R::GetRepeatedInt32);
    case FieldDescriptor::CPPTYPE_INT64:
      return get(&R::GetInt64, &R::GetRepeatedInt64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return get(&R::GetUInt32, &R::GetRepeatedUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return get(&R::GetUInt64, &R::GetRepeatedUInt64);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return get(&R::GetDouble, &R::GetRepeatedDouble);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return get(&R::GetFloat, &R::GetRepeatedFloat);
    case FieldDescriptor::CPPTYPE_BOOL:
      return get(&R::GetBool, &R::GetRepeatedBool);
    case FieldDescriptor::CPPTYPE_STRING:
      return get(&R::GetString, &R::GetRepeatedString);
    case FieldDescriptor::CPPTYPE_ENUM:
      return get(&R::GetEnum, &R::GetRepeatedEnum)->name();
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  return to_json(field->is_repeated() ? reflection->GetRepeatedMessage(message, field, index)
                                      : reflection->GetMessage(message, field));
}

Json to_json(const Message& message) {
  const Reflection* reflection = message.GetReflection();
  Json object = Json::object();
  for (int number = 0; number < message.GetDescriptor()->field_count(); ++number) {
    const FieldDescriptor* field = message.GetDescriptor()->field(number);
    if (field->is_repeated()) {
      Json& list = object[field->name()] = field->is_map() ? Json::object() : Json::array();
      for (int index = 0; index < reflection->FieldSize(message, field); ++index) {
        Json item = value_of(message, field, index);
        if (field->is_map()) {
          list[item["key"].get<std::string>()] = item["value"];
        } else {
          list.push_back(std::move(item));
        }
      }
    } else if (field->options().GetExtension(api::flatten)) {
      object.update(value_of(message, field, 0));
    } else {
      const bool is_unset = field->has_presence() && !reflection->HasField(message, field);
      object[field->name()] = is_unset ? Json() : value_of(message, field, 0);
    }
  }
  return object;
}

}  // namespace

std::string render_json(const Message& result) { return to_json(result).dump() + "\n"; }

}  // namespace pufstation::report
