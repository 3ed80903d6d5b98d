#include "connectors/airbyte/native_types.hpp"

#include <algorithm>
#include <array>

#include "connectors/airbyte/airbyte.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::airbyte {
namespace {

bool is_bare(const Value& property, const Element& field) {
  const auto tells_type = [](const Member& keyword) {
    return is_one_of(keyword.key, {"type", "format", "airbyte_type"});
  };
  return field.shape.is(Shape::Kind::Scalar) && field.shape.facts.empty() && !property.members().empty() &&
         std::ranges::all_of(property.members(), tells_type);
}

}  // namespace

void NativeTypes::add(const Value& json_schema, Type& record, Schema& schema) {
  const std::vector<Member>& properties = json_schema["properties"].members();
  std::unordered_map<std::string_view, const Value*> by_name;
  const auto property_of = [&](std::size_t at) {
    if (at < properties.size() && properties[at].key == record.elements[at].name) return &properties[at].value;
    if (by_name.empty()) {
      for (const Member& property : properties) by_name[property.key] = &property.value;
    }
    return by_name[record.elements[at].name];
  };
  for (std::size_t at = 0; at < record.elements.size(); ++at) {
    Element& field = record.elements[at];
    const Value* property = property_of(at);
    if (property == nullptr || has(field.facts, Feature::Mixin)) continue;
    field.facts.emplace_back(Feature::Mixin, mixin_of(*property, field), field.where, kVendor);
    const Shape* shape = &field.shape;
    for (; shape->is(Shape::Kind::List); shape = &shape->item()) property = &(*property)["items"];
    if (schema.record_of(*shape) != nullptr) add(*property, schema.types[shape->target], schema);
  }
}

const Value& NativeTypes::mixin_of(const Value& property, const Element& field) {
  constexpr std::size_t kMostBare = 1024;
  if (const auto known = by_members_.find(&property.members()); known != by_members_.end()) return *known->second;
  const Value& mixin = mixin_by_spelling(property);
  if (bare_.size() < kMostBare && is_bare(property, field)) {
    const std::string_view text = property.where.source->text();
    const std::size_t begin = property.where.offset;
    Value& kept = bare_.try_emplace(text.substr(begin, end_of_object(text, begin) - begin), property).first->second;
    kept.share();
    by_members_[&kept.members()] = &mixin;
  }
  return mixin;
}

const Value& NativeTypes::mixin_by_spelling(const Value& property) {
  constexpr std::array<std::string_view, 4> kKeywords{"type", "format", "airbyte_type", "$ref"};
  std::string spelling;
  for (const Member& keyword : property.members()) {
    const auto* known = std::find(kKeywords.begin(), kKeywords.end(), keyword.key);
    if (known == kKeywords.end()) continue;
    spelling += static_cast<char>('0' + (known - kKeywords.begin()));
    spelling.append(compact_json(keyword.value)).push_back(' ');
  }
  Value& mixin = by_spelling_[spelling];
  if (mixin.is_object()) return mixin;
  Value& native = mixin.slot("nativeType") = Value::object();
  for (const std::string_view key : kKeywords) {
    if (!property[key].is_null()) native.add(std::string(key), property[key]);
  }
  mixin.share();
  return mixin;
}

}  // namespace coremodels::airbyte
