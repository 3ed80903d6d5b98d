#include "core/audit/mover.hpp"

#include <algorithm>

#include "core/audit/evolution.hpp"
#include "core/model/subjects.hpp"
#include "core/model/walk.hpp"

namespace coremodels {

void Mover::add(const Use& subject, const std::string& shared) {
  if (subject.field.empty()) {
    datasets_.insert(subject.dataset);
  } else if (std::set<std::string>& its = fields_[subject]; offered_.contains(shared)) {
    its.insert(shared);
  }
}

void Mover::add_everything() {
  for (const Estate* side : {static_cast<const Estate*>(&governed_), &fresh_}) {
    for (const Dataset& dataset : side->datasets) datasets_.insert(side->type_of(dataset).path);
  }
  datasets_.insert("");
}

void Mover::run() {
  std::erase_if(fields_,
                [&](const auto& field) { return datasets_.contains(field.first.dataset) && field.second.empty(); });
  std::map<std::string, TypeId> known;
  for (const auto& [subject, id] : datasets_by_subject(governed_)) known.emplace(subject, id);
  Graft graft = copy_datasets(fresh_, datasets_, governed_);
  std::set<std::string> others;
  for (const auto& [field, shared] : fields_) {
    const bool is_on_both_sides = known.contains(field.dataset) && offered_.contains(field.dataset);
    if (is_on_both_sides) move_field(known.at(field.dataset), field, shared, graft);
    if (!known.contains(field.dataset) && !offered_.contains(field.dataset)) others.insert(field.dataset);
  }
  for (const std::string& subject : datasets_) {
    if (!known.contains(subject) && !offered_.contains(subject)) others.insert(subject);
  }
  if (!others.empty()) move_schema_facts(others, graft);
  std::erase_if(governed_.datasets,
                [&](const Dataset& dataset) { return is_removed(governed_.type_of(dataset).path); });
  move_edges();
}

// Gives the path its own copy of each record along it.
void Mover::unshare(TypeId record, const std::vector<std::string>& path, std::size_t depth) {
  Schema& schema = governed_.schema;
  for (Element& element : schema.types[record].elements) {
    if (depth + 1 >= path.size() || subject_part(element.name) != path[depth]) continue;
    walk(element.shape, [&](Shape& shape) {
      if (schema.record_of(shape) == nullptr) return;
      shape.target = schema.add(Type(schema.types[shape.target]));
      schema.types[shape.target].imported = !schema.types[shape.target].anonymous;
      unshare(shape.target, path, depth + 1);
    });
  }
}

void Mover::move_field(TypeId known, const Use& field, const std::set<std::string>& shared, Graft& graft) {
  unshare(known, split_subject(field.field), 0);
  const std::optional<FieldPlace> was = find_field(governed_.schema, known, field.field);
  const std::optional<FieldPlace> now = find_field(fresh_.schema, offered_.at(field.dataset), field.field);
  if (!was || !now) return;
  Type& record = governed_.schema.types[was->record];
  auto place = record.elements.begin() + static_cast<std::ptrdiff_t>(was->index.value_or(record.elements.size()));
  if (was->index) place = record.elements.erase(place);
  if (!now->index) return;

  std::vector<std::pair<TypeId, TypeId>> stand_ins;
  for (const std::string& subject : shared) {
    const TypeId id = offered_.at(subject);
    if (!graft.copy_of(id)) continue;
    stand_ins.emplace_back(id, *graft.copy_of(id));
    graft.identify(id, governed_.schema.add({}));
    graft.overwrite(id);
    governed_.schema.types[*graft.copy_of(id)].imported = true;
  }
  const Element& element = fresh_.schema.types[now->record].elements[*now->index];
  record.elements.insert(place, graft.copy_element(element, record.path));
  adopt_choice(record, element);
  for (const auto& [id, dataset] : stand_ins) graft.identify(id, dataset);
}

// A finding may be on what is no type: a view, a routine, a package. Its subject is then the key of a fact, or else
// it stands for all of them.
void Mover::move_schema_facts(const std::set<std::string>& subjects, Graft& graft) {
  std::set<std::string> keys;
  for (const Schema* side : {static_cast<const Schema*>(&governed_.schema), &fresh_.schema}) {
    for (const Fact& fact : side->facts) {
      // Where a service stands among the facts says which file it is of.
      if (!fact.key.empty() && (fact.feature != Feature::Service || is_operation(fact))) keys.insert(fact.key);
    }
  }
  if (!std::includes(keys.begin(), keys.end(), subjects.begin(), subjects.end()))
    return copy_schema_facts(fresh_, governed_, graft);
  std::erase_if(governed_.schema.facts, [&](const Fact& fact) { return subjects.contains(fact.key); });
  for (const Fact& fact : fresh_.schema.facts) {
    if (subjects.contains(fact.key)) governed_.schema.facts.push_back(graft.copy_fact(fact, ""));
  }
}

void Mover::move_edges() {
  const std::set<Edge> present(fresh_.lineage.begin(), fresh_.lineage.end());
  std::erase_if(governed_.lineage, [&](const Edge& edge) {
    return datasets_.contains(edge.to) || (is_removed(edge.from) && !present.contains(edge));
  });
  std::copy_if(present.begin(), present.end(), std::back_inserter(governed_.lineage),
               [&](const Edge& edge) { return datasets_.contains(edge.to); });
}

}  // namespace coremodels
