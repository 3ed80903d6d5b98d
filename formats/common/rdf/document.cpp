#include "formats/common/rdf/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/text/json.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "formats/common/semantic/xsd.hpp"

namespace coremodels::rdf {
namespace {

std::size_t offset_of(Span where) { return where.source != nullptr ? where.offset : SIZE_MAX; }

bool is_canonical_integer(std::string_view text) {
  constexpr std::size_t kMostDigits = 15;  // JSON readers round a longer one
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.size() <= kMostDigits && (text[0] != '0' || text.size() == 1) &&
         std::ranges::all_of(text, is_digit);
}

}  // namespace

void state(Description& description, std::string predicate, Value object, Span where) {
  if (where.source != nullptr) object.where = where;
  description.push_back({std::move(predicate), std::move(object)});
}

void state(Description& description, Word predicate, Value object, Span where) {
  state(description, iri_of(predicate), std::move(object), where);
}

void append(Description& description, Description more) {
  std::move(more.begin(), more.end(), std::back_inserter(description));
}

Value link(std::string_view iri) {
  Value object;
  object.add("@id", iri);
  return object;
}

Value link(Word word) { return link(iri_of(word)); }

Value literal(std::string_view text, std::string_view datatype, std::string_view language) {
  if (datatype.empty() && language.empty()) return text;
  Value object;
  object.add("@value", text);
  object.add(language.empty() ? "@type" : "@language", language.empty() ? datatype : language);
  return object;
}

std::optional<Value> literal_for(const Value& value, std::string_view datatype) {
  const auto typed = [&](std::string_view text, std::string_view natural) {
    return literal(text, fmt::format("{}{}", semantic::kXsd, datatype.empty() ? natural : datatype));
  };
  if (value.is_string())
    return datatype.empty() || datatype == "string" ? literal(value.text()) : typed(value.text(), "");
  if (value.is_boolean()) return typed(value.is_true() ? "true" : "false", "boolean");
  if (!value.is_number()) return std::nullopt;
  const Number number(value.text());
  const std::optional<std::string> digits = number.plain();
  if (!digits) return literal(value.text(), fmt::format("{}double", semantic::kXsd));
  return typed(*digits, number.is_integer() ? "integer" : "decimal");
}

Value list_of(std::vector<Value> items) {
  Value object;
  object.add("@list", Value::array(std::move(items)));
  return object;
}

Value node_of(Description description) {
  Value node = Value::object();
  std::unordered_map<std::string_view, std::size_t> places;
  std::unordered_set<std::string> said;
  for (Statement& statement : description) {
    const auto [place, is_new] = places.try_emplace(statement.predicate, places.size());
    if (is_new) node.add(statement.predicate, Value::array());
    if (said.insert(fmt::format("{} {}", place->second, compact_json(statement.object))).second) {
      node.edit_members()[place->second].value.push(std::move(statement.object));
    }
  }
  return node;
}

const std::string* bare_text(const Value& object) {
  const std::string& text = object["@value"].text();
  const auto [space, type] = semantic::split_iri(object["@type"].text());
  const bool is_bare =
      type == "boolean" ? is_one_of(text, {"true", "false"}) : type == "integer" && is_canonical_integer(text);
  return is_bare && space == semantic::kXsd ? &text : nullptr;
}

Description& Document::about(const std::string& subject) {
  const auto [entry, is_new] = descriptions_.try_emplace(subject);
  if (is_new) subjects_.push_back(subject);
  return entry->second;
}

void Document::close(bool in_source_order) {
  for (const std::string& subject : subjects_) {
    Description& description = descriptions_[subject];
    if (description.empty()) continue;
    if (in_source_order) {
      std::ranges::stable_sort(description, [](const Statement& a, const Statement& b) {
        return offset_of(a.object.where) < offset_of(b.object.where);
      });
    }
    const Span where = description.front().object.where;
    Value& node = nodes.emplace_back(node_of(std::move(description)));
    node.edit_members().insert(node.edit_members().begin(), {"@id", subject});
    node.where = where;
  }
  if (!in_source_order) return;
  std::ranges::stable_sort(nodes,
                           [](const Value& a, const Value& b) { return offset_of(a.where) < offset_of(b.where); });
}

}  // namespace coremodels::rdf
