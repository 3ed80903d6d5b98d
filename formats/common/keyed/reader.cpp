#include "formats/common/keyed/reader.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"

namespace coremodels::keyed {
namespace {

bool is_empty_collection(const Value& value) {
  return (value.is_array() && value.items().empty()) || (value.is_object() && value.members().empty());
}

[[noreturn]] void refuse_kind(std::string_view key, const Value& value, Value::Kind wanted) {
  throw InputError(value.where, fmt::format("'{}' must be {}, not {}.", key, describe(wanted), describe(value.kind())));
}

Value stand_in(Value says, const Value* spelled) {
  Value result;
  result.add(std::string(kSays), std::move(says));
  if (spelled != nullptr) result.add(std::string(kAs), *spelled);
  return result;
}

}  // namespace

std::optional<Value> as_text(const Value& value) {
  if (!value.is_string() && !value.is_number() && !value.is_boolean()) return std::nullopt;
  Value text = value.is_boolean() ? Value(value.is_true() ? "true" : "false") : Value(value.text());
  text.where = value.where;
  return text;
}

std::optional<Value> as_number(const Value& value) {
  if (value.is_number()) return value;
  std::optional<std::string> digits = value.is_string() ? json_number(value.text()) : std::nullopt;
  if (!digits) return std::nullopt;
  Value number = Value::number(std::move(*digits));
  number.where = value.where;
  return number;
}

std::optional<bool> as_flag(const Value& value) {
  if (value.is_boolean()) return value.is_true();
  const std::string word = lower_case(value.text());
  if (is_one_of(word, {"true", "yes", "on"})) return true;
  return is_one_of(word, {"false", "no", "off"}) ? std::optional(false) : std::nullopt;
}

Reader::Reader(const Value& mapping, std::string_view noun, std::string prefix)
    : mapping_(mapping), noun_(noun), prefix_(std::move(prefix)), taken_(mapping.members().size()) {
  if (!mapping.is_object()) {
    throw InputError(mapping.where, fmt::format("{} must be an object, not {}.", noun, describe(mapping.kind())));
  }
  layout_.reserve(taken_.size());
  for (const Member& member : mapping.members()) layout_.push_back({member.key, {}});
}

std::optional<std::size_t> Reader::claim(std::string_view key) {
  for (std::size_t at = 0; at < taken_.size(); ++at) {
    if (layout_[at].key != key) continue;
    taken_[at] = true;
    return mapping_.members()[at].value.is_null() ? std::nullopt : std::optional(at);
  }
  return std::nullopt;
}

const Value* Reader::take(std::string_view key, Value::Kind kind) {
  if (!claim(key)) return nullptr;
  const Value& value = peek(key);
  if (value.kind() != kind) refuse_kind(key, value, kind);
  if (is_empty_collection(value)) pass_over(key);
  return &value;
}

std::optional<Value> Reader::take_text(std::string_view key) {
  if (!claim(key)) return std::nullopt;
  std::optional<Value> text = as_text(peek(key));
  if (!text) refuse_kind(key, peek(key), Value::Kind::String);
  return text;
}

Value Reader::need_text(std::string_view key) {
  std::optional<Value> text = take_text(key);
  if (!text) throw InputError(where(), fmt::format("{} needs the key '{}'.", noun_, key));
  return std::move(*text);
}

bool Reader::take_flag(std::string_view key) {
  const std::optional<std::size_t> at = claim(key);
  if (!at) return false;
  const std::optional<bool> flag = as_flag(peek(key));
  if (!flag) refuse_kind(key, peek(key), Value::Kind::Boolean);
  const Value no = false;
  if (!*flag) layout_[*at].value = stand_in({}, &no);
  return *flag;
}

void Reader::take_text_as(Feature feature, std::string_view key, Facts& facts) {
  if (const std::optional<Value> text = take_text(key)) facts.emplace_back(feature, *text, text->where);
}

const std::vector<Value>& Reader::take_entries(std::string_view key) {
  const Value* list = take(key, Value::Kind::Array);
  if (list != nullptr && !list->items().empty()) layout_[*claim(key)].value = true;
  return peek(key).items();
}

void Reader::leave_as(Feature feature, std::string_view key, Facts& facts) {
  if (const auto at = claim(key)) facts.emplace_back(feature, peek(key), mapping_.members()[*at].where, full_key(key));
}

void Reader::stands_for(std::string_view key, Value written) {
  if (const std::optional<std::size_t> at = claim(key)) {
    layout_[*at].value = stand_in(std::move(written), &peek(key));
  } else if (!written.is_null()) {
    layout_.push_back({std::string(key), stand_in(std::move(written), nullptr)});
  }
}

void Reader::finish(Facts& facts) {
  for (std::size_t at = 0; at < taken_.size(); ++at) {
    const Member& member = mapping_.members()[at];
    if (taken_[at]) continue;
    if (is_empty_collection(member.value)) {
      layout_[at].value = stand_in({}, &member.value);
    } else if (!member.value.is_null()) {
      facts.emplace_back(Feature::NativeNote, member.value, member.where, full_key(member.key));
    }
  }
  facts.emplace_back(Feature::Spelling, Value::object(std::move(layout_)), where(), full_key(kLayout));
}

void note_entry(Feature feature, const std::string& key, const Value& entry, Facts& facts) {
  facts.emplace_back(feature, entry, entry.where, key);
}

void remember_entry(const std::string& key, const Value& entry, std::string says,
                    std::initializer_list<std::string_view> understood, Facts& facts) {
  facts.emplace_back(Feature::Spelling, stand_in(std::move(says), &entry), entry.where, key);
  for (const Member& member : entry.members()) {
    if (is_one_of(member.key, understood)) continue;
    facts.emplace_back(Feature::NativeNote, member.value, member.where, key + "." + member.key);
  }
}

}  // namespace coremodels::keyed
