#include "core/model/estate.hpp"

#include "core/model/facts/keys.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

bool has_reference(const Element& element) {
  bool is_found = false;
  walk(element, [&](const Shape& shape) { is_found |= shape.is(Shape::Kind::Reference); });
  return is_found;
}

}  // namespace

std::string subject_part(std::string_view name) {
  const auto is_mark = [](char c) { return c == '.' || c == '"' || c == '\'' || c == '*'; };
  const bool is_plain = !name.empty() && std::ranges::none_of(name, is_mark);
  return is_plain ? std::string(name) : enclose(name, '"', '"');
}

std::string field_subject(std::string_view owner, std::string_view field_name) {
  return owner.empty() ? subject_part(field_name) : std::string(owner) + "." + subject_part(field_name);
}

std::shared_ptr<const Trace> make_trace(std::vector<ColumnEdge> columns, bool is_complete) {
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return std::make_shared<const Trace>(Trace{std::move(columns), is_complete});
}

const std::vector<ColumnEdge>& Edge::columns() const {
  static const std::vector<ColumnEdge> none;
  return trace != nullptr ? trace->columns : none;
}

DatasetsBySubject datasets_by_subject(const Estate& estate) {
  DatasetsBySubject datasets;
  for (const Dataset& dataset : estate.datasets) datasets[estate.type_of(dataset).path] = dataset.type;
  return datasets;
}

Schema to_schema(Estate estate) {
  const DatasetsBySubject datasets = datasets_by_subject(estate);
  for (Type& type : estate.schema.types) {
    for (Fact& fact : type.facts) {
      const ForeignKey key(fact);
      if (fact.feature != Feature::ForeignKey || key.has_target()) continue;
      if (const auto target = datasets.find(key.dataset()); target != datasets.end()) {
        key.refer_to(target->second);
      } else {
        fact.explanation = "The foreign key refers to '" + key.dataset() + "', which is not included.";
        fact.feature = Feature::Unread;
      }
    }
  }
  return std::move(estate.schema);
}

TypeId Graft::enqueue(TypeId id, const std::string& subject) {
  const auto [entry, is_new] = copies_.try_emplace(id, into_.types.size());
  if (is_new) {
    unfinished_.push_back(into_.add(spent_ != nullptr ? std::move(spent_->types[id]) : Type(from_.types[id])));
    into_.types.back().path = subject;
    into_.types.back().enclosing.reset();
  }
  return entry->second;
}

void Graft::redirect(auto& node, const std::string& subject) {
  walk(node, [&](Shape& shape) {
    if (shape.is(Shape::Kind::Reference)) shape.target = enqueue(shape.target, subject);
  });
}

void Graft::drain() {
  while (!unfinished_.empty()) {
    for (const TypeId id : std::exchange(unfinished_, {})) {
      Type& type = into_.types[id];
      for (Element& element : type.elements) {
        if (has_reference(element)) redirect(element, field_subject(type.path, element.name));
      }
      for (Fact& fact : type.facts) redirect(fact, type.path + ".*");
      redirect(type.aliased, type.path);
    }
  }
}

std::optional<TypeId> Graft::copy_of(TypeId id) const {
  const auto found = copies_.find(id);
  return found != copies_.end() ? std::optional(found->second) : std::nullopt;
}

void Graft::overwrite(TypeId id) {
  Type& type = into_.types[unfinished_.emplace_back(copies_.at(id))];
  type = from_.types[id];
  if (type.enclosing) type.enclosing = copy_of(*type.enclosing);
  drain();
}

TypeId Graft::copy_type(TypeId id, const std::string& subject) {
  const TypeId copy = enqueue(id, subject);
  drain();
  return copy;
}

Element Graft::copy_element(Element element, std::string_view owner_subject) {
  redirect(element, field_subject(owner_subject, element.name));
  drain();
  return element;
}

Fact Graft::copy_fact(Fact fact, std::string_view owner_subject) {
  redirect(fact, std::string(owner_subject) + ".*");
  drain();
  return fact;
}

}  // namespace coremodels
