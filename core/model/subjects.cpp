#include "core/model/subjects.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "core/model/facts/keys.hpp"
#include "core/model/walk.hpp"

namespace coremodels {
namespace {

// Those that the shape holds itself, or in its lists, maps and unions.
void find_records(const Schema& schema, const Shape& shape, std::vector<TypeId>& records) {
  if (schema.record_of(shape) != nullptr) records.push_back(shape.target);
  for (const Shape& member : shape.members) find_records(schema, member, records);
}

std::vector<TypeId> records_in(const Schema& schema, const Shape& shape) {
  std::vector<TypeId> records;
  find_records(schema, shape, records);
  return records;
}

}  // namespace

std::vector<std::string> split_subject(std::string_view subject, char mark) {
  std::vector<std::string> parts(1);
  bool is_quoted = false;
  for (const char letter : subject) {
    is_quoted ^= letter == '"';
    if (letter == mark && !is_quoted) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

void for_each_subject(Estate& estate, const std::function<void(const Subject&)>& visit) {
  std::vector<bool> is_dataset(estate.schema.types.size());
  for (const Dataset& dataset : estate.datasets) is_dataset[dataset.type] = true;
  for (const Dataset& dataset : estate.datasets) {
    Type& top = estate.schema.types[dataset.type];
    visit({top.path, dataset, nullptr, top.facts});
    std::unordered_set<TypeId> seen;
    for (std::deque<std::pair<TypeId, std::string>> records{{dataset.type, top.path}}; !records.empty();
         records.pop_front()) {
      for (Element& element : estate.schema.types[records.front().first].elements) {
        const std::string subject = field_subject(records.front().second, element.name);
        visit({subject, dataset, &element, element.facts});
        for (const TypeId inner : records_in(estate.schema, element.shape)) {
          if (!is_dataset[inner] && seen.insert(inner).second) records.emplace_back(inner, subject);
        }
      }
    }
  }
}

std::optional<FieldPlace> find_field(const Schema& schema, TypeId record, std::string_view field) {
  const std::vector<Element>& elements = schema.types[record].elements;
  std::optional<FieldPlace> found;
  for (std::size_t at = 0; at < elements.size(); ++at) {
    const std::string part = subject_part(elements[at].name);
    if (field == part) return FieldPlace{record, at};
    if (!field.starts_with(part + ".")) continue;
    for (const TypeId inner : records_in(schema, elements[at].shape)) {
      const std::optional<FieldPlace> place = find_field(schema, inner, field.substr(part.size() + 1));
      if (place && (!found || place->index)) found = place;
    }
  }
  return !found && split_subject(field).size() == 1 ? FieldPlace{record, std::nullopt} : found;
}

Graft copy_datasets(const Estate& from, const std::set<std::string>& subjects, Estate& into) {
  std::unordered_map<std::string, std::size_t> present;
  for (std::size_t at = 0; at < into.datasets.size(); ++at) present[into.type_of(into.datasets[at]).path] = at;
  Graft graft(from.schema, into.schema);
  std::vector<TypeId> copied;
  for (const Dataset& dataset : from.datasets) {
    const std::string& subject = from.type_of(dataset).path;
    const bool is_wanted = subjects.contains(subject);
    if (is_wanted && present.try_emplace(subject, into.datasets.size()).second)
      into.datasets.push_back({into.schema.add({})});
    const auto namesake = present.find(subject);
    if (namesake == present.end()) continue;
    Dataset& own = into.datasets[namesake->second];
    graft.identify(dataset.type, own.type);
    if (!is_wanted) continue;
    own = {own.type, dataset.declares_fields, dataset.evidence};
    copied.push_back(dataset.type);
  }
  for (const TypeId id : copied) graft.overwrite(id);
  return graft;
}

void copy_schema_facts(const Estate& from, Estate& into, Graft& graft) {
  into.schema.name = from.schema.name;
  into.schema.format = from.schema.format;
  into.schema.tells_absent_from_null = from.schema.tells_absent_from_null;
  into.schema.root = from.schema.root ? graft.copy_of(*from.schema.root) : std::nullopt;
  into.schema.facts.clear();
  for (const Fact& fact : from.schema.facts) into.schema.facts.push_back(graft.copy_fact(fact, ""));
}

void adopt_choice(Type& record, const Element& element) {
  const auto is_its_own = [&](const Choice& choice) { return choice.name == element.choice; };
  if (!element.choice.empty() && std::ranges::none_of(record.choices, is_its_own))
    record.choices.push_back({.name = element.choice});
}

void append_schema(Schema from, Schema& into) {
  const TypeId offset = into.types.size();
  walk(from, [&](Shape& shape) { shape.target += shape.is(Shape::Kind::Reference) ? offset : 0; });
  for (Type& type : from.types) {
    if (type.enclosing) *type.enclosing += offset;
    into.types.push_back(std::move(type));
  }
  append(into.facts, std::move(from.facts));
  if (into.format != from.format) into.format.clear();
  into.tells_absent_from_null |= from.tells_absent_from_null;
}

void rename_prefix(Estate& estate, const std::string& from, const std::string& to) {
  const auto rename = [&](std::string& subject) {
    if (subject == from || subject.starts_with(from + ".")) subject = to + subject.substr(from.size());
  };
  for (Type& type : estate.schema.types) rename(type.path);
  for (Edge& edge : estate.lineage) {
    rename(edge.from);
    rename(edge.to);
  }
  walk(estate.schema, [&](Fact& fact) {
    std::string subject = ForeignKey(fact).dataset();
    if (fact.feature != Feature::ForeignKey || subject.empty()) return;
    rename(subject);
    ForeignKey(fact).refer_to(subject);
  });
}

}  // namespace coremodels
