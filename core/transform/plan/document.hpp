#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels {

[[noreturn]] void refuse(Span where, std::string_view path, std::string_view why);

// A part of a guide or a plan. What is not as it should be is refused with its path: a typo that runs is worse than
// one that fails.
class Part {
 public:
  Part(const Value& value, std::string path) : value_(value), path_(std::move(path)) {}

  const Value& value() const { return value_; }
  const std::string& path() const { return path_; }
  [[noreturn]] void refuse(std::string_view why) const { coremodels::refuse(value_.where, path_, why); }

  // It must be an object with no other keys.
  void allow_keys(const std::vector<std::string>& keys) const;
  Part optional(std::string_view key) const;  // null when absent
  Part required(std::string_view key) const;

  // Null gives the empty value of each.
  bool flag() const;
  const std::string& text() const;
  std::vector<Part> items() const;
  std::vector<std::string> texts() const;  // one text stands for a list of it
  // The place of the text among `choices`, in any letter case.
  std::size_t choice(const std::vector<std::string>& choices) const;

 private:
  void expect(Value::Kind kind) const;

  const Value& value_;
  std::string path_;
};

}  // namespace coremodels
