// Pairs the datasets, and compares each pair and what is said of the whole.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/compare/comparer.hpp"
#include "core/model/walk.hpp"

namespace coremodels::comparison {
namespace {

std::string whole_subject(const Schema& schema) {
  return schema.root ? schema.types[*schema.root].path : subject_part(schema.name);
}

// By key, which is the subject of a change to it.
void add_notes(const Side& side, ReachedFacts Versions<ReachedFacts>::*member,
               std::map<std::string, Versions<ReachedFacts>>& notes) {
  for (const Fact& fact : side.schema.facts) {
    if (side.bearing_of(fact) != Bearing::None) (notes[fact.key].*member).push_back({&fact});
  }
}

// Of all that the schema spells out in place.
std::unordered_set<std::string> digests_in_place(Side& side) {
  std::unordered_set<std::string> digests;
  walk(side.schema, [&](const Shape& shape) {
    const bool is_reference = shape.is(Shape::Kind::Reference);
    if (is_reference && side.schema.types[shape.target].anonymous) digests.insert(side.digests().of(shape.target));
    digests.insert(side.digests().of(shape));
  });
  return digests;
}

std::vector<TypeId> chosen_roots(const Estate& estate, const Pairing& pairing) {
  std::vector<TypeId> roots;
  for (const Dataset& dataset : estate.datasets) {
    if (pairing.is_root != nullptr && pairing.is_root(estate.type_of(dataset))) roots.push_back(dataset.type);
  }
  return roots;
}

}  // namespace

std::vector<Change> Comparer::list_changes() {
  pair_datasets();
  std::vector<Sharing::Node> roots;
  for (const auto [before, after] : datasets_) {
    if (before == nullptr || after == nullptr) continue;
    compare_dataset(*before, *after);
    const bool is_root = old_.schema.root == before->type && new_.schema.root == after->type;
    const auto is_chosen = context_.pairing.is_root;
    if (is_chosen != nullptr ? is_chosen(new_.estate.type_of(*after))
                             : is_root || !old_.schema.root || !new_.schema.root)
      roots.push_back(nodes_of_datasets_[before->type]);
  }
  if (roots.empty() && old_.schema.root && new_.schema.root) {
    const Place place{{whole_subject(new_.schema), ""},
                      new_.schema.types[*new_.schema.root].where,
                      roots.emplace_back(sharing_.add_dataset(whole_subject(new_.schema)))};
    compare_shapes({{&old_.reference_to(*old_.schema.root)}, {&new_.reference_to(*new_.schema.root)}}, place, {});
    drain();
  }
  const std::vector<Effect> reach = sharing_.reach_from(roots);
  for (std::size_t at = 0; at < changes_.size(); ++at) {
    Change& change = changes_[at];
    if (context_.pairing.is_root != nullptr) {
      change.sites = {{&sharing_, nodes_[at], change.reached}};
    } else {
      change.uses = sharing_.uses_of(nodes_[at], {change.dataset, change.field});
    }
    change.reached = change.reached & reach[nodes_[at]];
  }
  report_unpaired_datasets();
  compare_schema_facts();
  const std::set<Edge> edges(new_.estate.lineage.begin(), new_.estate.lineage.end());
  for (const Edge& edge : old_.estate.lineage) {
    if (!edges.contains(edge))
      report(Kind::LineageRemoved, {}, {{edge.to, ""}}).detail = fmt::format("{} → {}", edge.from, edge.to);
  }

  // The branches of a union may each hold what changed.
  std::map<std::tuple<Kind, std::string, std::string, std::string, std::string, std::string>, std::size_t> told;
  std::vector<Change> distinct;
  for (Change& change : changes_) {
    const auto [first, is_new] = told.try_emplace({change.kind, change.dataset, change.field, change.part + change.what,
                                                   change.text.before, change.text.after + change.detail},
                                                  distinct.size());
    if (is_new) {
      distinct.push_back(std::move(change));
    } else {
      distinct[first->second].effect = distinct[first->second].effect | change.effect;
      distinct[first->second].reached = distinct[first->second].reached | change.reached;
      std::ranges::copy(change.sites, std::back_inserter(distinct[first->second].sites));
    }
  }
  changes_ = {};
  return distinct;
}

void Comparer::pair_datasets() {
  std::multimap<std::string_view, const Dataset*> unpaired;
  for (const Dataset& dataset : old_.estate.datasets) unpaired.emplace(old_.estate.type_of(dataset).path, &dataset);
  std::vector<const Type*> gained;
  std::vector<std::size_t> places;
  std::optional<std::size_t> place_of_root;
  for (const Dataset& dataset : new_.estate.datasets) {
    const Type& type = new_.estate.type_of(dataset);
    if (new_.schema.root == dataset.type) place_of_root = datasets_.size();
    const auto first = unpaired.lower_bound(type.path);
    const bool is_found = first != unpaired.end() && first->first == type.path;
    if (!is_found && !new_.schema.format.empty()) {
      gained.push_back(&type);
      places.push_back(datasets_.size());
    }
    datasets_.push_back({is_found ? unpaired.extract(first).mapped() : nullptr, &dataset});
  }
  // A type's subject has its scope only while another type has its name.
  std::vector<const Type*> lost;
  for (const auto& [subject, dataset] : unpaired) lost.push_back(&old_.estate.type_of(*dataset));
  const auto heirs = pair_by_name(lost, gained, context_.pairing.follows_aliases);
  auto heir = heirs.begin();
  for (const auto& [subject, dataset] : unpaired) {
    std::optional<std::size_t> place = *heir ? std::optional(places[**heir]) : std::nullopt;
    ++heir;
    // A root is often named after its file, and two versions may be two files.
    if (!place && old_.schema.root == dataset->type && !context_.pairing.is_nominal) place = place_of_root;
    (place && datasets_[*place].before == nullptr ? datasets_[*place] : datasets_.emplace_back()).before = dataset;
  }

  partners_.assign(old_.schema.types.size(), kNoType);
  nodes_of_datasets_.resize(old_.schema.types.size());
  is_inlined_.resize(old_.schema.types.size());
  is_newcomer_.resize(new_.schema.types.size());
  for (const auto [before, after] : datasets_) {
    if (before == nullptr) is_newcomer_[after->type] = true;
    if (before == nullptr || after == nullptr) continue;
    partners_[before->type] = after->type;
    nodes_of_datasets_[before->type] = sharing_.add_dataset(new_.estate.type_of(*after).path);
  }
}

void Comparer::compare_dataset(const Dataset& before, const Dataset& after) {
  const Type& was = old_.estate.type_of(before);
  const Type& now = new_.estate.type_of(after);
  const Versions<const Values*> values{&old_.open_dataset(before.type), &new_.open_dataset(after.type)};
  const Place place{.at = {now.path, ""},
                    .where = now.where,
                    .node = nodes_of_datasets_[before.type],
                    .route = &routes_.emplace_back(Route{.values = values})};
  const std::size_t known = changes_.size();
  compare_notes({values.before->notes, values.after->notes}, place);
  for (std::size_t at = known; at < changes_.size(); ++at) changes_[at].type = {&was, &now};
  if (!after.declares_fields && !was.elements.empty()) {
    report(Kind::FieldsUnknown, {}, place).detail =
        fmt::format("{} governed field(s) could not be checked.", was.elements.size());
    const Pair pair{&values.before->branches.front(), &values.after->branches.front()};
    return compare_rules({pair.before->facts, pair.after->facts}, {}, false, place);
  }
  compare_values(*values.before, *values.after, place, true);
  drain();
}

void Comparer::report_unpaired_datasets() {
  Newcomers newcomers;
  // What a root uses is compared in its place, so where it went is of no account.
  const std::vector<bool> is_under_root =
      reachable_from(old_.schema, chosen_roots(old_.estate, context_.pairing), false);
  const auto is_missed = [&](const Dataset* before, const Dataset* after) {
    return after == nullptr && !is_under_root[before->type];
  };
  const bool any_is_lost = std::any_of(datasets_.begin(), datasets_.end(),
                                       [&](const auto& pair) { return is_missed(pair.before, pair.after); });
  for (const auto [before, after] : datasets_) {
    if (after != nullptr || is_missed(before, after)) continue;
    const Type& type = old_.estate.type_of(*before);
    report(Kind::DatasetRemoved, kTightens, {{type.path, ""}}).type.before = &type;
  }
  for (const auto [before, after] : datasets_) {
    if (before != nullptr) continue;
    const Type& type = new_.estate.type_of(*after);
    report(Kind::DatasetAdded, {}, {{type.path, ""}, type.where}).type.after = &type;
    if (any_is_lost && !type.elements.empty()) newcomers.add(new_.digests().of(after->type), type.path);
  }
  if (!any_is_lost) return;
  std::vector<TypeId> waiting;
  for (TypeId id = 0; id < is_inlined_.size(); ++id) {
    if (is_inlined_[id]) waiting.push_back(id);
  }
  const std::vector<bool> is_inlined = reachable_from(old_.schema, std::move(waiting), false);
  const bool may_be_inlined = old_.schema.tells_absent_from_null && !context_.is_across_formats;
  const std::unordered_set<std::string> in_place =
      may_be_inlined ? digests_in_place(new_) : std::unordered_set<std::string>();
  for (const auto [before, after] : datasets_) {
    if (!is_missed(before, after)) continue;
    const Type& type = old_.estate.type_of(*before);
    if (is_inlined_[before->type] || (may_be_inlined && is_inlined[before->type])) continue;
    const std::string digest =
        type.is(Type::Kind::Alias) ? old_.digests().of(type.aliased) : old_.digests().of(before->type);
    const bool lives_on = in_place.contains(digest);
    Change& removed = report(Kind::DatasetRemoved, lives_on ? Effect{} : kTightens, {{type.path, ""}});
    removed.type.before = &type;
    removed.detail =
        lives_on ? "What it defined is still written out elsewhere." : newcomers.hint_for(digest, type.path);
  }
}

void Comparer::compare_schema_facts() {
  std::map<std::string, Versions<ReachedFacts>> notes;
  add_notes(old_, &Versions<ReachedFacts>::before, notes);
  add_notes(new_, &Versions<ReachedFacts>::after, notes);
  const Schema& schema = new_.schema.types.empty() ? old_.schema : new_.schema;
  for (auto& [key, sides] : notes) compare_notes(std::move(sides), {{key.empty() ? whole_subject(schema) : key, ""}});
}

bool Comparer::are_partners(TypeId before, TypeId after) const {
  return purpose_ == Purpose::List && before != kNoType && after != kNoType && partners_[before] == after;
}

void Comparer::note_use(TypeId dataset, const Place& place) {
  sharing_.add_use(nodes_of_datasets_[dataset], place.node, place.at, place.reached);
}

// One whose place a new dataset has taken was renamed, and whoever refers to it by name misses it.
void Comparer::note_inlining(const Values& was, const Values& now) {
  if (purpose_ != Purpose::List || context_.pairing.is_nominal) return;
  for (const TypeId id : datasets_in(was)) {
    if (partners_[id] != kNoType) continue;
    const std::set<TypeId> others = datasets_in(now);
    if (std::none_of(others.begin(), others.end(), [&](TypeId other) { return is_newcomer_[other]; }))
      is_inlined_[id] = true;
  }
}

}  // namespace coremodels::comparison
