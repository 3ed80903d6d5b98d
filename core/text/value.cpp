#include "core/text/value.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/text/collections.hpp"
#include "core/text/number.hpp"

namespace coremodels {
namespace {

template <class Content, class Variant>
const Content& content_or_empty(const Variant& variant) {
  static const Content empty;
  const Content* content = std::get_if<Content>(&variant);
  return content != nullptr ? *content : empty;
}

bool has_repeated_key(const std::vector<Member>& members) {
  constexpr std::size_t kFewKeys = 8;
  if (members.size() <= kFewKeys) {
    for (auto member = members.begin(); member != members.end(); ++member) {
      if (std::any_of(members.begin(), member, [&](const Member& other) { return other.key == member->key; }))
        return true;
    }
    return false;
  }
  auto keys = collect<std::string_view>(members, &Member::key);
  std::sort(keys.begin(), keys.end());
  return std::adjacent_find(keys.begin(), keys.end()) != keys.end();
}

}  // namespace

Value::Value() = default;
Value::Value(std::string text) : kind_(Kind::String), content_(std::move(text)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value Value::number(std::string text) {
  Value value(std::move(text));
  value.kind_ = Kind::Number;
  return value;
}

Value Value::array(std::vector<Value> items) {
  Value value;
  value.edit_items() = std::move(items);
  return value;
}

Value Value::strings(const std::vector<std::string>& texts) { return array({texts.begin(), texts.end()}); }

Value Value::object() { return object({}); }

Value Value::object(std::vector<Member> members) {
  Value value;
  value.edit_members() = std::move(members);
  return value;
}

const std::string& Value::text() const { return content_or_empty<std::string>(content_); }
const std::vector<Value>& Value::items() const { return content_or_empty<std::vector<Value>>(content_); }

const std::vector<Member>& Value::members() const {
  const auto* shared = std::get_if<SharedMembers>(&content_);
  return shared != nullptr && *shared ? **shared : content_or_empty<std::vector<Member>>(content_);
}

std::vector<std::string> Value::texts() const {
  return collect<std::string>(items(), [](const Value& item) { return item.text(); });
}

std::optional<std::int64_t> Value::integer() const {
  if (!is_number()) return std::nullopt;
  const std::optional<std::int64_t> as_spelled = parse_integer(text());
  return as_spelled ? as_spelled : parse_integer(Number(text()).plain().value_or(""));
}

const Value* Value::find(std::string_view key) const {
  for (const Member& member : members()) {
    if (member.key == key) return &member.value;
  }
  return nullptr;
}

Value* Value::find(std::string_view key) {
  if (is_object()) edit_members();
  return const_cast<Value*>(std::as_const(*this).find(key));
}

const Value& Value::operator[](std::string_view key) const {
  static const Value absent;
  const Value* found = find(key);
  return found != nullptr ? *found : absent;
}

std::vector<Value>& Value::edit_items() {
  if (std::exchange(kind_, Kind::Array) != Kind::Array) content_.emplace<std::vector<Value>>();
  return std::get<std::vector<Value>>(content_);
}

std::vector<Member>& Value::edit_members() {
  if (std::exchange(kind_, Kind::Object) != Kind::Object) content_.emplace<std::vector<Member>>();
  if (std::holds_alternative<SharedMembers>(content_)) content_ = std::vector(members());
  return std::get<std::vector<Member>>(content_);
}

void Value::push(Value item) { edit_items().push_back(std::move(item)); }

void Value::add(std::string key, Value value) { edit_members().push_back({std::move(key), std::move(value)}); }

Value& Value::slot(std::string_view key) {
  if (Value* found = find(key)) return *found;
  add(std::string(key), {});
  return edit_members().back().value;
}

void Value::erase(std::string_view key) {
  if (is_object()) std::erase_if(edit_members(), [&](const Member& member) { return member.key == key; });
}

void Value::share() {
  if (auto* own = std::get_if<std::vector<Member>>(&content_))
    content_ = std::make_shared<const std::vector<Member>>(std::move(*own));
}

std::string_view describe(Value::Kind kind) {
  constexpr std::array kNouns{"null", "a boolean", "a number", "a string", "an array", "an object"};
  return kNouns.at(static_cast<std::size_t>(kind));
}

void keep_last_of_repeated_keys(Value& object, RepeatedKeys* repeated) {
  if (object.members().size() < 2 || !has_repeated_key(object.members())) return;
  std::vector<Member> kept;
  std::unordered_map<std::string, std::size_t> index;
  for (Member& member : object.edit_members()) {
    const auto [entry, first] = index.try_emplace(member.key, kept.size());
    if (first) {
      kept.push_back(std::move(member));
      continue;
    }
    Member shadowed = std::exchange(kept[entry->second], std::move(member));
    if (repeated != nullptr) repeated->push_back(std::move(shadowed));
  }
  object.edit_members() = std::move(kept);
}

}  // namespace coremodels
