#include "core/graph/network.hpp"

#include <deque>
#include <set>
#include "core/model/subjects.hpp"

namespace coremodels {

void Network::add(const std::string& estate, const std::vector<Edge>& lineage, const std::vector<Link>& links) {
  for (const Edge& edge : lineage) {
    nodes_[{estate, edge.from}].downstream.push_back(edge.to);
    nodes_[{estate, edge.to}].upstream.push_back(edge.from);
  }
  for (const Link& link : links) {
    nodes_[{estate, link.dataset}].twins.push_back(
        {{link.other_estate, link.other_dataset}, {link.fields.begin(), link.fields.end()}});
  }
}

Reach Network::walk(const std::string& estate, const std::string& dataset, const std::string& field,
                    Direction direction, std::size_t most) const {
  struct Stop {
    Key key;
    std::string field;
    std::size_t index = Reached::kStart;
    std::size_t distance = 0;
  };
  Reach reach;
  // Only top-level fields are linked, so a nested one goes by the field that holds it.
  std::deque<Stop> waiting{{{estate, dataset}, split_subject(field).front()}};
  std::set<Key> seen{waiting.front().key};
  const auto visit = [&](const Stop& from, const Key& key, const std::string& own_field, bool is_same) {
    if (reach.is_cut || !seen.insert(key).second) return;
    reach.is_cut = reach.nodes.size() + (own_field.empty() ? 1 : 2) > most;
    if (reach.is_cut) return;
    std::size_t before = from.index;
    if (!own_field.empty()) {
      reach.nodes.push_back({key.first, key.second + "." + own_field, before, from.distance + 1, true});
      before = reach.nodes.size() - 1;
    }
    waiting.push_back({key, own_field, reach.nodes.size(), from.distance + 1});
    reach.nodes.push_back({key.first, key.second, before, from.distance + 1, is_same});
  };
  for (; !waiting.empty() && !reach.is_cut; waiting.pop_front()) {
    const Stop& stop = waiting.front();
    const auto found = nodes_.find(stop.key);
    if (found == nodes_.end()) continue;
    for (const Twin& twin : found->second.twins) {
      const auto same = twin.fields.find(stop.field);
      visit(stop, twin.key, same != twin.fields.end() ? same->second : "", true);
    }
    for (const std::string& next :
         direction == Direction::Downstream ? found->second.downstream : found->second.upstream) {
      visit(stop, {stop.key.first, next}, "", false);
      if (reach.is_cut) break;
    }
  }
  return reach;
}

}  // namespace coremodels
