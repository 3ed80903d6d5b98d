#include "formats/sql/compare/views.hpp"

#include <fmt/core.h>

#include "core/audit/evolution.hpp"
#include "core/compare/unread.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::sql {
namespace {

Type type_of(const Fact& fact, const Fact& part, const Dialect& dialect) {
  const native::View view{fact.value};
  Type type;
  type.where = fact.where;
  type.path = type.name = view.name();
  type.scope = view.scope();
  for (const Member& column : view.columns().members()) {
    Shape shape = shape_of(column.value.text(), fact.where, dialect).value_or(Shape::any(fact.where));
    shape.nullable = false;  // a null is an absent value
    type.elements.push_back({{.where = fact.where}, column.key, std::move(shape)});
  }
  const bool is_known = view.columns().is_object();
  if (!is_known) type.facts.emplace_back(Feature::OpenContent, std::vector{Shape::any(fact.where)}, fact.where);
  type.facts.emplace_back(Feature::Spelling, native::View::make("", "", {}, view.missing(), view.outline()), fact.where,
                          fact.key);
  type.facts.push_back(UnreadPart::make("", "query", is_known ? Bearing::Definition : Bearing::Unknown,
                                        UnreadPart(part).text(), UnreadPart(part).digest(), fact.where));
  mark_as_derived(type);
  return type;
}

Fact* query_of(Type& view) {
  return find_where(view.facts,
                    [](const Fact& fact) { return UnreadPart::is(&fact) && UnreadPart(fact).noun() == "query"; });
}

void set_bearing(Fact& part, Bearing bearing) {
  const UnreadPart old(part);
  part = UnreadPart::make(part.key, old.noun(), bearing, old.text(), old.digest(), part.where);
}

// A query seldom settles a size, so only another kind of type counts.
bool may_be_one_type(const Shape& was, const Shape& now) {
  return was.is(Shape::Kind::Any) || now.is(Shape::Kind::Any) || was.is(Shape::Kind::Reference) ||
         now.is(Shape::Kind::Reference) || (was.kind == now.kind && was.scalar.kind == now.scalar.kind);
}

bool was_renamed(const Element& column, const std::string& name) {
  const Fact* former = native::find(column.facts, native::kFormerNames);
  return former != nullptr &&
         std::ranges::any_of(former->value.items(), [&](const Value& one) { return lower_case(one.text()) == name; });
}

}  // namespace

void add_views(Schema& schema) {
  const Fact* named = native::find(schema.facts, native::kDialect);
  const Dialect& dialect = named != nullptr ? dialect_of(named->value.text()) : kStandard;
  Facts rest;
  for (std::size_t at = 0; at < schema.facts.size(); ++at) {
    if (native::is(schema.facts[at], native::kView)) {
      schema.add(type_of(schema.facts[at], schema.facts.at(at + 1), dialect));
      ++at;
    } else {
      rest.push_back(std::move(schema.facts[at]));
    }
  }
  schema.facts = std::move(rest);
}

void normalise_views(Type& was, Type& now) {
  const Fact* old_view = native::find(was.facts, native::kView);
  const Fact* new_view = native::find(now.facts, native::kView);
  if (old_view == nullptr && new_view == nullptr) return;
  Fact* old_query = query_of(was);
  Fact* new_query = query_of(now);
  const bool are_views = old_view != nullptr && new_view != nullptr && old_query != nullptr && new_query != nullptr;
  // What the same query gives has changed in its tables, and is told there.
  const bool is_same_query = are_views && UnreadPart(*old_query).digest() == UnreadPart(*new_query).digest();
  std::unordered_map<std::string_view, Element*> columns;
  for (Element& column : was.elements) columns[column.name] = &column;
  for (Element& column : now.elements) {
    const auto old = columns.find(column.name);
    if (old == columns.end() || (!is_same_query && !may_be_one_type(old->second->shape, column.shape))) continue;
    old->second->shape = column.shape = Shape::any(column.where);
  }
  if (!are_views) return;
  const bool is_unknown = has(was.facts, Feature::OpenContent) || has(now.facts, Feature::OpenContent);
  // Columns that came or went say enough.
  const bool is_minor = !std::ranges::equal(was.elements, now.elements, {}, &Element::name, &Element::name) ||
                        native::View{old_view->value}.outline() == native::View{new_view->value}.outline();
  for (Fact* query : {old_query, new_query})
    set_bearing(*query, is_unknown ? Bearing::Unknown : is_minor ? Bearing::Note : Bearing::Definition);
  for (Type* side : {&was, &now}) {
    if (is_unknown) side->elements.clear();
    take(side->facts, Feature::OpenContent);
  }
}

void hide_query_columns(Type& was, Type& now) {
  if (has(now.facts, Feature::OpenContent) || take(was.facts, Feature::OpenContent).empty()) return;
  std::set<std::string_view> known;
  for (const Element& column : was.elements) known.insert(column.name);
  std::erase_if(now.elements, [&](const Element& column) { return !known.contains(column.name); });
  for (Type* side : {&was, &now}) std::erase_if(side->facts, [](const Fact& fact) { return fact.is_constraint(); });
}

void report_broken_views(const Estate& after, std::vector<Finding>& findings) {
  const DatasetsBySubject datasets = datasets_by_subject(after);
  std::map<std::pair<std::string, std::string>, std::string> gone;
  for (const Finding& finding : findings) {
    const auto found = datasets.find(finding.dataset);
    if (finding.code != "field-removed" || found == datasets.end()) continue;
    const Type& table = after.schema.types[found->second];
    const std::string column = lower_case(finding.field);
    // Some servers take a view along when a column is renamed.
    if (std::ranges::none_of(table.elements, [&](const Element& one) { return was_renamed(one, column); }))
      gone[{lower_case(table.name), column}] = finding.subject();
  }
  for (const Dataset& dataset : after.datasets) {
    const Type& type = after.type_of(dataset);
    const Fact* view = gone.empty() ? nullptr : native::find(type.facts, native::kView);
    if (view == nullptr) continue;
    for (const Value& read : native::View{view->value}.missing().items()) {
      const std::vector<std::string> names = read.texts();
      const auto found =
          names.size() == 2 ? gone.find({lower_case(names[0]), lower_case(subject_part(names[1]))}) : gone.end();
      if (found == gone.end()) continue;
      findings.push_back({.section = Section::Drift,
                          .severity = Severity::Error,
                          .code = "downstream-broken",
                          .dataset = type.path,
                          .field = "",
                          .message = fmt::format("It still reads {}, which is gone.", found->second),
                          .position = type.where.position(),
                          .before = found->second});
    }
  }
}

}  // namespace coremodels::sql
