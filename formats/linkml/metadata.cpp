#include "formats/linkml/metadata.hpp"

#include "core/text/strings.hpp"

namespace coremodels::linkml {
namespace {

bool is_text(const Value& value) { return value.is_string() || value.is_number(); }

// Takes the key if it holds only texts.
std::optional<std::vector<std::string>> take_texts(Keys& keys, const Member* member) {
  if (member == nullptr) return std::nullopt;
  std::vector<std::string> texts;
  for (const Value* item : listed(member->value)) {
    if (!is_text(*item)) return std::nullopt;
    texts.push_back(item->text());
  }
  keys.take(member->key);
  return texts.empty() ? std::nullopt : std::optional(std::move(texts));
}

void read_text(Keys& keys, std::string_view key, Feature feature, Facts& facts) {
  const Member* member = keys.peek(key);
  if (const auto texts = take_texts(keys, member)) {
    facts.emplace_back(feature, join(*texts, "\n"), member->where);
    if (member->value.is_string() && feature != Feature::Comment) keys.mark_as_modelled(member);
  }
}

void read_deprecation(Keys& keys, Facts& facts) {
  const Member* member = keys.take("deprecated");
  if (member == nullptr || (member->value.is_boolean() && !member->value.is_true())) return;
  facts.emplace_back(Feature::Deprecated, true, member->where);
  if (member->value.is_string() && !member->value.is_text(kNoReason)) facts.push_back(native_fact(*member));
}

void read_examples(Keys& keys, Facts& facts) {
  const Member* member = keys.take("examples");
  if (member == nullptr) return;
  Value values = Value::array();
  bool says_more = false;
  for (const Value* example : listed(member->value)) {
    const Value& value = !example->is_object() ? *example : (*example)[example->find("value") ? "value" : "object"];
    if (!value.is_null()) values.push(value);
    says_more |= example->members().size() > (value.is_null() ? 0 : 1);
  }
  if (!values.items().empty()) facts.emplace_back(Feature::Examples, std::move(values), member->where);
  if (!says_more) return;
  facts.emplace_back(native_fact(*member)).explanation = "What the examples say beside their values is not carried.";
}

void add_mapping(const std::string& curie, Span where, const Document& document, Facts& facts) {
  const std::size_t before = facts.size();
  semantic::add_mapping(facts, document.expand(curie), where, document.prefixes);
  // A prefix such as `GO` ends inside the last part of its IRIs, where only the CURIE shows it.
  const std::string prefix = curie.substr(0, curie.find(':'));
  const bool is_curie = prefix.size() < curie.size() && curie.find("://") == std::string::npos;
  if (facts.size() > before && is_curie && find(facts, Feature::Mapping, prefix) == nullptr) facts.back().key = prefix;
}

void read_mappings(Keys& keys, const Document& document, const Identity& identity, Facts& facts) {
  const Member* own = keys.peek(identity.key);
  const Member* exact = keys.peek("exact_mappings");
  const auto stated = take_texts(keys, own);
  const auto matches = take_texts(keys, exact);
  if (stated) add_mapping(stated->front(), own->where, document, facts);
  if (!matches) return;
  // The first mapping is the node's own IRI, which a match must not be taken for.
  if (!stated && semantic::is_absolute_iri(identity.implicit)) {
    add_mapping(identity.implicit, exact->where, document, facts);
  }
  for (const std::string& match : *matches) add_mapping(match, exact->where, document, facts);
}

}  // namespace

Facts read_metadata(Keys& keys, const Document& document, const Identity& identity) {
  Facts facts;
  keys.skip({"name", "text"});  // a body may repeat its own name
  read_text(keys, "title", Feature::Label, facts);
  read_text(keys, "description", Feature::Description, facts);
  read_text(keys, "comments", Feature::Comment, facts);
  const Member* aliases = keys.peek("aliases");
  if (const auto names = take_texts(keys, aliases)) {
    facts.emplace_back(Feature::Aliases, Value::strings(*names), aliases->where);
  }
  read_deprecation(keys, facts);
  read_examples(keys, facts);
  read_mappings(keys, document, identity, facts);
  append(facts, keys.take_rest());
  return facts;
}

}  // namespace coremodels::linkml
