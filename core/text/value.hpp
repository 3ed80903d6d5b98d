#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/text/source.hpp"

namespace coremodels {

struct Member;

// The tree that JSON and YAML are read into: ordered, located, with each number as it was spelled.
class Value {
 public:
  enum class Kind : std::uint8_t { Null, Boolean, Number, String, Array, Object };

  Value();
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  template <std::integral Integer>
  Value(Integer value) : Value(std::to_string(value)) {
    kind_ = std::same_as<Integer, bool> ? Kind::Boolean : Kind::Number;
  }
  // Out of line, so that the recursive variant is compiled once.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  static Value number(std::string text);
  static Value array(std::vector<Value> items = {});
  static Value strings(const std::vector<std::string>& texts);
  static Value object();
  static Value object(std::vector<Member> members);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::Null; }
  bool is_boolean() const { return kind_ == Kind::Boolean; }
  bool is_number() const { return kind_ == Kind::Number; }
  bool is_string() const { return kind_ == Kind::String; }
  bool is_array() const { return kind_ == Kind::Array; }
  bool is_object() const { return kind_ == Kind::Object; }
  bool is_true() const { return is_boolean() && text() == "1"; }
  bool is_text(std::string_view wanted) const { return is_string() && text() == wanted; }

  // Each of these is empty for a value of another kind.
  const std::string& text() const;
  const std::vector<Value>& items() const;
  const std::vector<Member>& members() const;
  std::vector<std::string> texts() const;
  std::optional<std::int64_t> integer() const;
  const Value* find(std::string_view key) const;
  Value* find(std::string_view key);
  const Value& operator[](std::string_view key) const;  // null when absent

  // These make the value an array or an object if it is none yet.
  std::vector<Value>& edit_items();
  std::vector<Member>& edit_members();
  void push(Value item);
  void add(std::string key, Value value);  // the key must be new
  Value& slot(std::string_view key);       // found, or added as null
  void erase(std::string_view key);
  // Copies of this object then cost nothing: they share its members, and one that is edited first takes its own.
  void share();

  Span where;

 private:
  using SharedMembers = std::shared_ptr<const std::vector<Member>>;

  Kind kind_ = Kind::Null;
  std::variant<std::string, std::vector<Value>, std::vector<Member>, SharedMembers> content_;
};

struct Member {
  std::string key;
  Value value;
  Span where{};  // of the key
};

// "a string", "an object": for messages.
std::string_view describe(Value::Kind kind);

// The keys that an object spelled twice. As in every common reader the last one counts, and the others go here.
using RepeatedKeys = std::vector<Member>;
void keep_last_of_repeated_keys(Value& object, RepeatedKeys* repeated);

}  // namespace coremodels
