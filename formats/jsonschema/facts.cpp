// Facts as keywords, and a schema object in the source's own spelling.
#include <algorithm>
#include <unordered_map>

#include "core/text/strings.hpp"
#include "formats/jsonschema/embedded.hpp"
#include "formats/jsonschema/source_json.hpp"
#include "formats/jsonschema/writer.hpp"

namespace coremodels::jsonschema {
namespace {

bool is_dependency_keyword(std::string_view name) { return name.starts_with("dependen"); }

bool validates_beside_reference(const Value& keywords) {
  return keywords.find("$ref") != nullptr && std::ranges::any_of(keywords.members(), [](const Member& member) {
           return member.key != "$ref" && validates(find_keyword(member.key));
         });
}

Value in_order_of(const Value& spelled, Value names) {
  std::unordered_map<std::string_view, std::size_t> rank;
  for (const Value& name : spelled.items()) rank.try_emplace(name.text(), rank.size());
  const auto rank_of = [&](const Value& name) { return rank.contains(name.text()) ? rank[name.text()] : SIZE_MAX; };
  std::ranges::stable_sort(names.edit_items(), [&](const Value& a, const Value& b) { return rank_of(a) < rank_of(b); });
  return names;
}

}  // namespace

void Writer::Object::put(std::string_view keyword, Value value) {
  Value* present = keywords.find(keyword);
  if (present == nullptr) {
    keywords.add(std::string(keyword), std::move(value));
  } else if (keyword == "allOf") {
    for (Value& part : value.edit_items()) present->push(std::move(part));
  } else {
    require_also(Value::object({{std::string(keyword), std::move(value)}}));
  }
}

void Writer::Object::require_also(Value schema) { keywords.slot("allOf").push(std::move(schema)); }

void Writer::learn_spelling(const Facts& facts, Object& out) {
  const Fact* spelling = find(facts, Feature::Spelling, "");
  if (spelling != nullptr && out.spelling == nullptr) out.spelling = &spelling->value;
}

void Writer::fill_facts(const Facts& facts, Object& out) {
  for (const Fact& fact : facts) {
    if (fill_fact(fact, out)) tally_.keep(fact);
  }
}

bool Writer::fill_fact(const Fact& fact, Object& out) {
  switch (fact.feature) {
    case Feature::Untyped:
    case Feature::Exclusive: return true;
    case Feature::RequiredNames:
      for (const Value& name : fact.value.items()) out.keywords.slot("required").push(name);
      return true;
    case Feature::Mapping:
      if (fact.key.empty()) out.put("x-maps-to", fact.value);
      if (!fact.key.empty()) out.keywords.slot("x-maps-to").slot(fact.key) = fact.value;
      return true;
    case Feature::AllowedValues: out.put("enum", fact.value); return true;
    case Feature::OpenContent: put_unless_implicit("additionalProperties", fact.shapes.front(), out); return true;
    case Feature::PatternContent: {
      Value content = write(fact.shapes.front());
      out.keywords.slot("patternProperties").add(fact.key, std::move(content));
      return true;
    }
    case Feature::Tuple:
      out.put(spells_tuple_as_prefix(fact) ? "prefixItems" : "items", write_all(fact.shapes));
      return true;
    case Feature::ExclusiveMinimum:
    case Feature::ExclusiveMaximum:
      if (draft_ > Draft::V4) break;
      out.put(fact.feature == Feature::ExclusiveMinimum ? "minimum" : "maximum", fact.value);
      out.put(keyword_for(fact.feature), true);
      return true;
    case Feature::AllOf:
      if (!is_reference_keyword(fact.key)) break;
      fill(fact.shapes.front(), out);
      return true;
    case Feature::Spelling:
      if (fact.key != kIsMessage) break;
      out.put(kProtoJson, fact.value);
      return true;
    case Feature::NativeConstraint: return is_native_ ? fill_native(fact, out) : fill_embedded(fact, out);
    default: break;
  }
  const std::string_view keyword = keyword_for(fact.feature);
  if (keyword.empty()) return is_native_ ? fill_native(fact, out) : fill_embedded(fact, out);
  // A second title or description has no place, and none of them asserts anything in an `allOf`.
  if (fact.role() == Role::Annotation && out.keywords.find(keyword) != nullptr) return false;
  out.put(keyword, fact.shapes.empty() ? fact.value : write_all(fact.shapes));
  return true;
}

bool Writer::fill_native(const Fact& fact, Object& out) {
  switch (fact.feature) {
    case Feature::Spelling:
      if (keeps_layout_ && is_definitions_keyword(fact.key)) fill_definitions(fact, out);
      return true;
    case Feature::Unresolved:
    case Feature::NativeType: return keeps_layout_;  // the spelling has the reference
    case Feature::Ignored:
      if (!keeps_layout_) return false;
      if (fact.key == "$ref") {
        out.ignored_siblings.push_back(&fact);
      } else if (fact.key.empty()) {
        fill(fact.shapes.front(), out);
      } else {
        out.put(fact.key, write(fact.shapes.front()));
      }
      return true;
    case Feature::NativeNote:
    case Feature::NativeConstraint:
    case Feature::Condition:
    case Feature::Consequence:
    case Feature::Unevaluated: return fill_rule(fact, out);
    default: return false;
  }
}

bool Writer::fill_embedded(const Fact& fact, Object& out) {
  using enum Feature;
  if (!is_embedded_) return false;
  if (fact.feature == Condition || fact.feature == Consequence || fact.feature == Unevaluated)
    return fill_rule(fact, out);
  // Any other of these is a malformed keyword.
  if (fact.feature == NativeConstraint) {
    const bool is_sound = fact.key.ends_with("Contains")
                              ? fact.value.integer() >= 0
                              : is_dependency_keyword(fact.key) && fact.value.members().size() == 1 &&
                                    fact.value.members().front().value.is_array();
    return is_sound && fill_rule(fact, out);
  }
  if (fact.feature != NativeNote || out.keywords.find(fact.key) != nullptr) return false;
  if (!home_.empty() && Discriminator::is(fact)) {
    const Discriminator discriminator(fact);
    Value written = Value::object({{"propertyName", discriminator.property}});
    for (const auto& [value, type] : discriminator.mapping) written.slot("mapping").add(value, address_of(type));
    out.put(fact.key, std::move(written));
    return true;
  }
  const bool is_known = fact.key.starts_with("x-") ||
                        is_one_of(fact.key, {"readOnly", "writeOnly", "contentMediaType"}) ||
                        (!home_.empty() && is_one_of(fact.key, {"xml", "externalDocs"}));
  if (is_known) out.put(fact.key, fact.value);
  return is_known;
}

bool Writer::fill_rule(const Fact& fact, Object& out) {
  const Keyword* known = find_keyword(fact.key);
  std::string keyword = fact.key;
  if (!keeps_layout_ && is_identifier_keyword(keyword)) {
    const bool names_document = depth_ == 0 && !schema_.is_excerpt && is_one_of(keyword, {"$id", "id"}) &&
                                out.keywords.find("$schema") != nullptr &&
                                fact.value.text().find('#') >= fact.value.text().size() - 1;
    if (!names_document) return false;
    keyword = draft_ == Draft::V4 ? "id" : "$id";
  } else if (!keeps_layout_ && known != nullptr) {
    if (is_dependency_keyword(keyword) && fact.feature != Feature::NativeNote) {
      keyword = draft_ <= Draft::V7 ? "dependencies" : fact.shapes.empty() ? "dependentRequired" : "dependentSchemas";
    } else if (fact.feature == Feature::NativeNote ? known->feature != fact.feature : known->since > draft_) {
      return false;  // this draft lacks the keyword, or would read a note as one
    }
  }
  Value content = fact.shapes.empty() ? fact.value : write(fact.shapes.front());
  if (known == nullptr || !is_dependency_keyword(keyword) || fact.feature == Feature::NativeNote) {
    out.put(keyword, std::move(content));
    return true;
  }
  Member entry = fact.shapes.empty() ? content.members().front() : Member{fact.value.text(), content};
  if (!keeps_layout_ && out.keywords[keyword].find(entry.key) != nullptr) {
    out.require_also(Value::object({{keyword, Value::object({std::move(entry)})}}));
  } else {
    out.keywords.slot(keyword).edit_members().push_back(std::move(entry));
  }
  return true;
}

void Writer::fill_definitions(const Fact& listing, Object& out) {
  Value definitions = Value::object();
  for (std::size_t at = 0; at < listing.shapes.size(); ++at) {
    definitions.add(listing.value.items()[at].text(), write_type(listing.shapes[at].target));
  }
  out.put(listing.key, std::move(definitions));
}

Value Writer::finish(Object out) {
  for (const Fact* ignored : out.ignored_siblings) {
    Value siblings = write(ignored->shapes.front());
    for (Member& member : siblings.edit_members()) out.put(member.key, std::move(member.value));
  }
  if (out.spelling != nullptr && out.spelling->is_boolean()) {
    if (out.keywords.members().empty()) return *out.spelling;
    if (!out.spelling->is_true()) out.put("not", Value::object());
  } else if (out.spelling != nullptr) {
    out.keywords = respell(std::move(out.keywords), *out.spelling);
  }
  if (!keeps_layout_ && draft_ <= Draft::V7 && validates_beside_reference(out.keywords)) {
    out.require_also(Value::object({{"$ref", out.keywords["$ref"]}}));
    out.keywords.erase("$ref");
  }
  return std::move(out.keywords);
}

Value Writer::respell(Value keywords, const Value& spelling) const {
  const bool was_const = spelling.find("const") != nullptr && spelling.find("enum") == nullptr;
  if (was_const && keywords["enum"].items().size() == 1) {
    Value constant = keywords["enum"].items().front();
    keywords.erase("enum");
    keywords.add("const", std::move(constant));
  }
  std::unordered_map<std::string_view, Member*> unplaced;
  for (Member& member : keywords.edit_members()) unplaced[member.key] = &member;
  Value result = Value::object();
  for (const Member& spelled : spelling.members()) {
    const bool is_about_layout =
        is_reference_keyword(spelled.key) || spelled.key == "$schema" || spelled.key.starts_with("exclusive");
    const auto found = unplaced.find(spelled.key);
    if (spelled.key == "required" && !spelled.value.is_null()) {
      result.add(spelled.key, in_order_of(spelled.value, found != unplaced.end() ? found->second->value : Value()));
    } else if (!spelled.value.is_null() && (keeps_layout_ || !is_about_layout)) {
      result.add(spelled.key, spelled.value);
    } else if (found != unplaced.end()) {
      result.add(spelled.key, std::move(found->second->value));
    }
    if (found != unplaced.end()) unplaced.erase(found);
  }
  for (Member& member : keywords.edit_members()) {
    if (unplaced.contains(member.key)) result.add(member.key, std::move(member.value));
  }
  return result;
}

}  // namespace coremodels::jsonschema
