#include "core/compare/sharing.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "core/text/limits.hpp"

namespace coremodels::comparison {
namespace {

// Types that each use the next twice have exponentially many paths.
constexpr std::size_t kMostPaths = 1000;

std::string path_from(const Use& start, const Use& end) {
  return end.field.substr(std::min(start.field.size() + (start.field.empty() ? 0 : 1), end.field.size()));
}

}  // namespace

Sharing::Node Sharing::add_dataset(const std::string& subject) {
  entries_.push_back({{subject, ""}, true});
  datasets_.try_emplace(subject, entries_.size() - 1);
  return entries_.size() - 1;
}

Sharing::Node Sharing::add_type(const Use& first_met_at) {
  entries_.push_back({first_met_at});
  return entries_.size() - 1;
}

void Sharing::add_use(Node node, Node within, const Use& at, Effect reached) {
  entries_[node].sites.push_back({within, path_from(entries_[within].first, at), reached});
}

// Within datasets. What uses a dataset in its turn is that dataset's matter.
const Sharing::Places& Sharing::places_of(Node node, int depth) {
  Entry& entry = entries_[node];
  if (entry.places.list) return entry.places;
  entry.places = {std::make_shared<const std::vector<Use>>(), depth > kMaxDepth};  // what a cycle sees of it
  if (entry.places.is_cut) return entry.places;
  std::set<Use> found;
  bool is_cut = false;
  for (const Site& site : entry.sites) {
    if (entries_[site.within].is_dataset) {
      found.insert(entries_[site.within].first.inside(site.path));
      continue;
    }
    const Places& outer = places_of(site.within, depth + 1);
    is_cut |= outer.is_cut;
    for (const Use& place : *outer.list) {
      is_cut |= found.size() >= kMostPaths + entry.sites.size();
      if (is_cut && &place != outer.list->data()) break;
      found.insert(place.inside(site.path));
    }
  }
  return entry.places = {std::make_shared<const std::vector<Use>>(found.begin(), found.end()), is_cut};
}

Uses Sharing::uses_of(Node node, const Use& change) {
  if (!entries_[node].is_dataset) {
    const Places& own = places_of(node, 0);
    if (own.list->size() > 1) return {own.list, path_from(entries_[node].first, change), own.is_cut};
    node = datasets_.at(change.dataset);
  }
  const Places& of_dataset = places_of(node, 0);
  return of_dataset.list->empty() ? Uses{} : Uses{of_dataset.list, change.field, of_dataset.is_cut};
}

std::vector<Effect> Sharing::reach_from(const std::vector<Node>& roots) {
  std::vector<std::vector<std::pair<Node, Effect>>> inside(entries_.size());
  for (Node node = 0; node < entries_.size(); ++node) {
    for (const Site& site : entries_[node].sites) inside[site.within].emplace_back(node, site.reached);
  }
  std::vector<Effect> reach(entries_.size());
  for (const Node root : roots) {
    reach[root] = kEither;
    entries_[root].is_root = true;
  }
  for (std::vector<Node> waiting = roots; !waiting.empty();) {
    const Node outer = waiting.back();
    waiting.pop_back();
    for (const auto& [node, through] : inside[outer]) {
      const Effect wider = reach[node] | (reach[outer] & through);
      if (std::exchange(reach[node], wider) != wider) waiting.push_back(node);
    }
  }
  return reach;
}

Uses Sharing::roots_above(std::vector<Node> nodes, Effect direction) {
  const auto [entry, is_new] = roots_above_.try_emplace({nodes, direction.tightens});
  if (!is_new) return entry->second;
  std::vector<Use> roots;
  std::unordered_set<Node> seen;
  while (!nodes.empty()) {
    const Entry& inner = entries_[nodes.back()];
    const bool is_first_visit = seen.insert(nodes.back()).second;
    nodes.pop_back();
    if (!is_first_visit) continue;
    if (inner.is_root) roots.push_back(inner.first);
    for (const Site& site : inner.sites) {
      if ((site.reached & direction).any()) nodes.push_back(site.within);
    }
  }
  std::sort(roots.begin(), roots.end());
  return entry->second = {std::make_shared<const std::vector<Use>>(std::move(roots))};
}

}  // namespace coremodels::comparison

namespace coremodels {

Uses roots_of(const std::vector<const Change*>& changes, Effect direction) {
  comparison::Sharing* sharing = nullptr;
  std::vector<comparison::Sharing::Node> nodes;
  for (const Change* change : changes) {
    for (const Site& site : change->sites) {
      sharing = site.sharing;
      if ((site.reached & direction).any()) nodes.push_back(site.node);
    }
  }
  return sharing != nullptr ? sharing->roots_above(std::move(nodes), direction) : Uses{};
}

}  // namespace coremodels
