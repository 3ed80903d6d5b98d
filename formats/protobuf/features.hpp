#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/model/schema.hpp"

namespace coremodels::protobuf {

// What a file declares: proto2, proto3, or the year of an edition.
class Syntax {
 public:
  explicit Syntax(std::string name = "proto3") : name_(std::move(name)) {}
  explicit Syntax(const Fact& spelling) : name_(spelling.value.is_string() ? spelling.value.text() : "proto3") {}

  Fact to_fact(Span where) const;
  bool is_proto2() const { return name_.empty() || name_ == "proto2"; }
  bool is_proto3() const { return name_ == "proto3"; }
  bool is_edition() const { return !is_proto2() && !is_proto3(); }
  bool has_visibility() const { return name_ == "2024"; }
  std::string family() const { return is_edition() ? "editions" : is_proto2() ? "proto2" : "proto3"; }
  std::string statement() const;

 private:
  std::string name_;  // empty for a file that declares none, which is proto2
};

constexpr const char* kPresence = "field_presence";
constexpr const char* kEnumType = "enum_type";
constexpr const char* kMessageEncoding = "message_encoding";
constexpr const char* kUtf8 = "utf8_validation";
constexpr const char* kJsonFormat = "json_format";
constexpr const char* kJavaUtf8 = "(pb.java).utf8_validation";
constexpr const char* kCppString = "(pb.cpp).string_type";

// The features of editions, in whose terms proto2 and proto3 can be said too.
class Features {
 public:
  explicit Features(const Syntax& syntax);
  // Those that hold in a file or a type, as `add_to` left them.
  explicit Features(const Facts& facts);

  // With what the options among these facts set.
  Features under(const Facts& options) const;
  void add_to(Facts& facts, Span where) const;
  std::string_view operator[](const char* name) const;

  static bool is_set_by(const Fact& option);

 private:
  void set(const std::string& name, std::string_view value);

  std::map<std::string, std::string> values_;  // those that are not as in proto3
};

enum class Presence : std::uint8_t { Implicit, Explicit, Required };
// By its label, its oneof and its features. A message has presence whatever these say.
Presence presence_of(const Element& field, const Features& around);

// An option's value with no quotes, or `unset`.
std::string option_in(const Facts& facts, std::string_view name, std::string_view unset = "");

}  // namespace coremodels::protobuf
