#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/schema.hpp"

// For formats that are a tree of mappings with fixed keys. What a decoder takes goes into the model; every other key
// becomes a native fact, and one Spelling fact holds the order, from which `keyed::Writer` restores the mapping.
namespace coremodels::keyed {

// The layout has a member for each key: null for a plain one, true for a list whose entries are facts, or a stand-in.
constexpr std::string_view kLayout = "keys";
// A stand-in, {"says": ..., "as": ...}, is how the source spelled what the model says. It is used while that holds.
constexpr std::string_view kSays = "says";
constexpr std::string_view kAs = "as";

// A scalar as text, since YAML makes a number of `2024` and `1.0`; none for anything else.
std::optional<Value> as_text(const Value& value);
// Also one in quotes.
std::optional<Value> as_number(const Value& value);
// Also in the words of YAML 1.1, such as `yes`.
std::optional<bool> as_flag(const Value& value);

class Reader {
 public:
  // `noun` starts a message: "A dataset". `prefix` tells this mapping's facts from those of others on the same node.
  Reader(const Value& mapping, std::string_view noun, std::string prefix = {});

  Span where() const { return mapping_.where; }
  const Value& peek(std::string_view key) const { return mapping_[key]; }

  // A key with no value counts as absent. A value of the wrong kind is an error.
  const Value* take(std::string_view key, Value::Kind kind);
  std::optional<Value> take_text(std::string_view key);
  Value need_text(std::string_view key);
  bool take_flag(std::string_view key);
  void take_text_as(Feature feature, std::string_view key, Facts& facts);
  // The caller passes each entry to `note_entry` or `remember_entry`.
  const std::vector<Value>& take_entries(std::string_view key);
  // Makes the key a native fact of another kind than a note.
  void leave_as(Feature feature, std::string_view key, Facts& facts);

  // The key's value, or its absence, is the source's way to say what an encoder would write as `written`.
  void stands_for(std::string_view key, Value written);
  // Its value says no more than its absence would.
  void pass_over(std::string_view key) { stands_for(key, {}); }

  std::string full_key(std::string_view key) const { return prefix_ + std::string(key); }
  void finish(Facts& facts);

 private:
  std::optional<std::size_t> claim(std::string_view key);

  const Value& mapping_;
  std::string_view noun_;
  std::string prefix_;
  std::vector<Member> layout_;
  std::vector<bool> taken_;
};

// An entry of the list under `key` that the model has no place for.
void note_entry(Feature feature, const std::string& key, const Value& entry, Facts& facts);
// An entry that states `says`, which the model holds. Its members other than `understood` become notes.
void remember_entry(const std::string& key, const Value& entry, std::string says,
                    std::initializer_list<std::string_view> understood, Facts& facts);

}  // namespace coremodels::keyed
