#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/model/schema.hpp"
#include "core/model/walk.hpp"
#include "core/transform/ledger.hpp"

namespace coremodels {

class DomainTally;

// The account of one conversion. Passes and the encoder say what became of each node that they handle; `close` reports
// every other node of the source as lost, so forgetting a feature yields a record and never silence.
class Tally {
 public:
  // `target` is how explanations name the output: "Avro", "Postgres".
  Tally(NodeId node_count, std::string target);
  ~Tally();

  const std::string& target() const { return target_; }
  DomainTally& domains() const { return *domains_; }

  // For encoders: this very node of the lowered schema, not a copy of it, is in the output.
  void keep(const Node& node) { kept_.push_back(&node); }
  void keep_all(const auto& node) {
    walk(node, [this](const Node& inner) { keep(inner); });
  }
  void change(const Node& node, Cause cause, std::string explanation);
  // For a type, element or term that is written as `written`.
  void keep_named(const Node& node, std::string_view name, std::string_view written, bool invented);

  // For passes: the node is taken out of the schema, and nothing is lost with it.
  void settle(const Node& node) { settled_[node.id] = true; }
  void settle_all(const Facts& facts);
  void replace(const Node& node, Cause cause, std::string explanation);

  // A record, which says nothing on whether the node is kept.
  void note(const Node& node, Cause cause, std::string explanation);
  // The same, unless the fact turns out to be lost altogether.
  void note_if_carried(const Fact& fact, Cause cause, std::string explanation);
  // Takes back what was noted before it was known what the target makes of the node.
  void withdraw(const Node& node, Cause cause);
  // The edge values of domains.hpp that only the target takes, and those that only the source does.
  void note_edges(const Shape& shape, std::uint8_t gained, std::uint8_t lost);
  // A record with the path `Element[id]`.
  void note_by_plan_id(const Element& element, Cause cause, std::string explanation);

  // The records in the source's order.
  using PlanIdOf = std::function<std::string(NodeId)>;
  Ledger close(const Schema& source, const Schema& written, const PlanIdOf& plan_id_of) const;

 private:
  friend class LedgerCloser;
  struct Note {
    Cause cause;
    std::string explanation;
    bool by_plan_id = false;
    bool if_carried = false;
    bool operator==(const Note&) const = default;
  };
  void add(NodeId id, Note note);

  std::string target_;
  std::vector<const Node*> kept_;
  std::vector<bool> settled_;
  std::unordered_map<NodeId, std::vector<Note>> notes_;
  std::vector<std::array<std::uint8_t, 2>> edges_;  // by id; nearly every field has some, so they are no notes
  std::unique_ptr<DomainTally> domains_;
};

}  // namespace coremodels
