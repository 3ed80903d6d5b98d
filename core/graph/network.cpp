#include "core/graph/network.hpp"

#include <array>
#include <deque>

#include "core/model/naming.hpp"
#include "core/model/subjects.hpp"
#include "core/text/strings.hpp"

namespace coremodels {

std::string_view name_of(Step step) {
  return std::array{"dataset", "value", "filter", "sameAs"}.at(static_cast<std::size_t>(step));
}

bool overlaps(std::string_view field, std::string_view other) {
  if (field.size() > other.size()) std::swap(field, other);
  return (field.size() == other.size() || other[field.size()] == '.') &&
         std::equal(field.begin(), field.end(), other.begin(),
                    [](char a, char b) { return to_lower(a) == to_lower(b); });
}

class Network::Walker {
 public:
  Walker(const Network& network, Direction direction, std::size_t most)
      : network_(network), is_downstream_(direction == Direction::Downstream), most_(most) {}

  Reach run(const Key& start, const std::string& field) {
    start_ = start;
    for (waiting_.push_back({start, field}); !waiting_.empty() && !reach_.is_cut; waiting_.pop_front()) {
      const Stop& stop = waiting_.front();
      const auto found = network_.nodes_.find(stop.key);
      if (found == network_.nodes_.end()) continue;
      for (const Twin& twin : found->second.twins) cross(stop, twin);
      for (const auto& [next, edge] : is_downstream_ ? found->second.downstream : found->second.upstream) {
        if (!reach_.is_cut) follow(stop, {stop.key.first, next}, edge);
      }
    }
    return std::move(reach_);
  }

 private:
  struct Stop {
    Key key;
    std::string field;  // empty for the whole dataset
    std::size_t index = Reached::kStart;
    std::size_t distance = 0;
  };

  // Only top-level fields are linked. Where none is, the twin may have no fields to link, and still be read by name.
  void cross(const Stop& stop, const Twin& twin) {
    if (stop.field.empty()) return visit(stop, twin.key, "", Step::SameAs);
    const std::string top = split_subject(stop.field).front();
    auto same = twin.fields.find(top);
    if (same == twin.fields.end())
      same = std::find_if(twin.fields.begin(), same, [&](const auto& link) { return overlaps(link.first, top); });
    const bool is_linked = same != twin.fields.end();
    visit(stop, twin.key, is_linked ? same->second : to_word(top), Step::SameAs, is_linked);
  }

  void follow(const Stop& stop, const Key& next, const Edge& edge) {
    for (const ColumnEdge& column : edge.columns()) {
      if (stop.field.empty()) break;
      if (column.kind == ColumnEdge::Kind::Filter) {
        if (!is_downstream_) visit(stop, next, column.from, Step::Filter);
        if (is_downstream_ && overlaps(column.from, stop.field)) visit(stop, next, "", Step::Filter);
      } else if (column.from == "*") {
        visit(stop, next, stop.field, Step::Value, false);
      } else if (column.gives_value() && overlaps(is_downstream_ ? column.from : column.to, stop.field)) {
        visit(stop, next, is_downstream_ ? column.to : column.from, Step::Value);
      }
    }
    if (stop.field.empty() || !edge.is_traced()) visit(stop, next, "", Step::Dataset);
  }

  // A field that is not known to be there is followed, and its dataset is listed for it.
  void visit(const Stop& from, const Key& key, const std::string& field, Step step, bool is_known = true) {
    if (reach_.is_cut || key == start_ || !seen_.emplace(key, lower_case(field)).second) return;
    const bool lists_field = !field.empty() && is_known;
    const auto listed = datasets_.find(key);
    reach_.is_cut = reach_.nodes.size() + (lists_field ? 1 : 0) + (listed == datasets_.end() ? 1 : 0) > most_;
    if (reach_.is_cut) return;
    std::size_t index = from.index;
    if (lists_field) index = list({key.first, key.second + "." + field, index, from.distance + 1, step});
    if (listed == datasets_.end()) {
      datasets_[key] = list({key.first, key.second, index, from.distance + 1, step, lists_field});
    } else if (Reached& holder = reach_.nodes[listed->second]; holder.only_holds && field.empty()) {
      holder = {key.first, key.second, index, holder.distance, step};
    }
    waiting_.push_back({key, field, lists_field ? index : datasets_[key], from.distance + 1});
  }

  std::size_t list(Reached node) {
    if (const std::string* owner = network_.owner_of({node.estate, node.subject})) reach_.owners.insert(*owner);
    reach_.nodes.push_back(std::move(node));
    return reach_.nodes.size() - 1;
  }

  const Network& network_;
  bool is_downstream_;
  std::size_t most_;
  Key start_;
  Reach reach_;
  std::deque<Stop> waiting_;
  std::set<std::pair<Key, std::string>> seen_;
  std::map<Key, std::size_t> datasets_;  // their places in the reach
};

void Network::add(const std::string& estate, const std::vector<Edge>& lineage) {
  for (const Edge& edge : lineage) {
    nodes_[{estate, edge.from}].downstream.insert_or_assign(edge.to, edge);
    nodes_[{estate, edge.to}].upstream.insert_or_assign(edge.from, edge);
    if (!edge.owner.empty()) owners_[{estate, edge.to}] = edge.owner;
  }
}

void Network::add(const std::string& estate, const std::vector<Link>& links) {
  for (const Link& link : links) {
    nodes_[{estate, link.dataset}].twins.push_back(
        {{link.other_estate, link.other_dataset}, {link.fields.begin(), link.fields.end()}});
  }
}

void Network::add_owners(const std::string& estate, std::function<Owners()> find) {
  unsought_owners_[estate].push_back(std::move(find));
}

const std::string* Network::owner_of(const Key& key) const {
  if (const auto unsought = unsought_owners_.extract(key.first)) {
    for (const auto& find : unsought.mapped()) {
      for (const auto& [subject, owner] : find()) owners_.try_emplace({key.first, subject}, owner);
    }
  }
  const auto found = owners_.find(key);
  return found != owners_.end() ? &found->second : nullptr;
}

Reach Network::walk(const std::string& estate, const std::string& dataset, const std::string& field,
                    Direction direction, std::size_t most) const {
  return Walker(*this, direction, most).run({estate, dataset}, field);
}

}  // namespace coremodels
