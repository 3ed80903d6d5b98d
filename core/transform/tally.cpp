#include "core/transform/tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <map>

#include "core/text/json.hpp"
#include "core/transform/domains.hpp"
#include "core/transform/topics.hpp"

namespace coremodels {
namespace {

std::string explain_lost(const Fact& fact, std::string_view target) {
  if (!fact.explanation.empty()) return fact.explanation;
  if (fact.feature == Feature::OpenContent) {
    return fmt::format("The source allows properties that it does not declare; {} has no place for them.", target);
  }
  if (fact.feature == Feature::Untyped) {
    return fmt::format("The source states no type, so other kinds of value pass too; in {} they do not.", target);
  }
  const bool constrains = fact.is_constraint() && fact.feature != Feature::NativeType;
  return fmt::format("The {} is not {} {}.", describe(fact), constrains ? "enforced by" : "carried into", target);
}

std::string path_of_schema_fact(const Fact& fact) {
  if (fact.feature == Feature::Import) return "imports";
  return fact.feature == Feature::Service ? fact.key : "$";
}

}  // namespace

// Learns from the written schema what became of each id, then goes through the source and writes the records.
class LedgerCloser {
 public:
  using PlanIdOf = Tally::PlanIdOf;

  LedgerCloser(const Tally& tally, const Schema& source, const Schema& written, const PlanIdOf& plan_id_of)
      : tally_(tally),
        source_(source),
        plan_id_of_(plan_id_of),
        kept_(tally.kept_.begin(), tally.kept_.end(), tally.kept_.size()),
        carried_(tally.settled_),
        missed_(carried_.size()),
        mistyped_(carried_.size()) {
    walk(written, [&](const Node& node) { (is_kept(node) ? carried_ : missed_)[node.id] = true; });
    walk(written, [&](const Element& element) {
      if (is_kept(element)) find_mistyped(element.shape);
    });
  }

  Ledger close() {
    for (const Fact& fact : source_.facts) visit(fact, path_of_schema_fact(fact));
    for (const Type& type : source_.types) visit(type);
    return std::move(ledger_);
  }

 private:
  bool is_kept(const Node& node) const { return kept_.contains(&node); }

  void find_mistyped(const Shape& shape) {
    if (!is_kept(shape)) {
      mistyped_[shape.id] = true;
    } else if (!shape.is(Shape::Kind::Map)) {
      for (const Shape& member : shape.members) find_mistyped(member);
    } else {
      if (!shape.members[0].is(Primitive::String)) find_mistyped(shape.members[0]);
      find_mistyped(shape.item());
    }
  }

  // Flattening copies nodes: data is at risk where any copy is missed.
  bool is_lost(const Node& node) const { return !carried_[node.id] || missed_[node.id]; }

  void record(const Node& node, Cause cause, const std::string& path, std::string explanation) {
    ledger_.push_back({cause, path, std::move(explanation), node.where.position()});
  }

  void record_notes(const Node& node, const std::string& path) {
    const auto found = tally_.notes_.find(node.id);
    if (found == tally_.notes_.end()) return;
    for (const Tally::Note& note : found->second) {
      if (note.if_carried && is_lost(node)) continue;
      const std::string id = note.by_plan_id ? plan_id_of_(node.id) : "";
      record(node, note.cause, id.empty() ? path : fmt::format("Element[{}]", id), note.explanation);
    }
  }

  void record_edges(const Shape& shape, const std::string& path) {
    for (const Cause cause : {Cause::EdgeRelaxed, Cause::EdgeTightened}) {
      const bool is_gain = cause == Cause::EdgeRelaxed;
      const EdgeValues edges = tally_.edges_[shape.id][is_gain ? 0 : 1];
      if (edges == 0) continue;
      std::string& explanation = edge_explanations_[{cause, edges}];
      if (explanation.empty()) {
        explanation = is_gain ? fmt::format("{} takes {}, and the source does not.", tally_.target(), describe(edges))
                              : fmt::format("The source takes {}, and {} does not.", describe(edges), tally_.target());
      }
      record(shape, cause, path, explanation);
    }
  }

  const Tally::Note* find_note(const Node& node, Cause cause) const {
    const auto found = tally_.notes_.find(node.id);
    if (found == tally_.notes_.end()) return nullptr;
    return find_where(found->second, [&](const Tally::Note& one) { return one.cause == cause; });
  }

  // Whoever took the node out may have said why.
  void record_loss(const Node& node, Cause cause, const std::string& path, std::string_view what) {
    const Tally::Note* reason = carried_[node.id] ? nullptr : find_note(node, cause);
    record(node, cause, path,
           reason != nullptr ? reason->explanation
                             : fmt::format("The {} is not in the {} output.", what, tally_.target()));
  }

  void visit_all(const Facts& facts, const std::string& path) {
    for (const Fact& fact : facts) visit(fact, path);
  }

  void visit(const Fact& fact, const std::string& path) {
    const bool lost = fact.is_constraint() ? is_lost(fact) : !carried_[fact.id];
    record_notes(fact, path);
    if (lost && fact.role() != Role::Form) {
      record(fact, topics::cause_when_lost(fact), path, explain_lost(fact, tally_.target()));
    }
    // The record covers the shapes; their fields belong to types, which have their turn. But where alternatives are
    // written and only overlap, each has its own losses.
    for (const Shape& shape : fact.shapes) {
      if (!lost || (fact.feature == Feature::OneOf && carried_[shape.id])) visit(shape, path);
    }
  }

  void visit(const Shape& shape, const std::string& path) {
    record_notes(shape, path);
    record_edges(shape, path);
    if (mistyped_[shape.id]) {
      record(shape, Cause::TypeApproximated, path,
             fmt::format("{} has no exact type for {}.", tally_.target(), source_.describe(shape)));
    }
    for (const Shape& member : shape.members) visit(member, path);
    visit_all(shape.facts, path);
  }

  void visit(const Element& element, const std::string& path) {
    if (is_lost(element)) {
      record_loss(element, Cause::FieldDropped, path, "field");
      if (!carried_[element.id]) return;
    }
    visit(element.shape, path);
    record_notes(element, path);
    visit_all(element.facts, path);
  }

  void visit_lost(const Type& type) {
    if (type.is(Type::Kind::Taxonomy)) {
      const std::string listed = compact_json(Value::strings(collect(type.terms, &Term::name)));
      record(type, type.anonymous ? Cause::EnumNotEnforced : Cause::TypeDropped, type.path,
             fmt::format("The enum {} is not in the {} output.", listed, tally_.target()));
    } else if (!type.anonymous) {
      record_loss(type, Cause::TypeDropped, type.path, "type");
    }
  }

  void visit(const Type& type) {
    const bool carried = carried_[type.id];
    if (carried) {
      record_notes(type, type.path);
      visit_all(type.facts, type.path);
      if (type.is(Type::Kind::Alias)) visit(type.aliased, type.path);
      for (const Term& term : type.terms) visit(term, type.path + "." + term.name);
      // An enum's values are data, as a field's name is not.
      if (std::ranges::any_of(type.terms,
                              [&](const Term& term) { return find_note(term, Cause::NameChanged) != nullptr; })) {
        record(type, Cause::EnumRespelled, type.path,
               "Some values have another spelling, so data must be converted too.");
      }
      for (const Choice& choice : type.choices) visit(choice, type.path + "." + choice.name);
    } else {
      visit_lost(type);
    }
    for (const Element& element : type.elements) visit(element, type.path + "." + element.name);
  }

  void visit(const Term& term, const std::string& path) {
    if (is_lost(term)) {
      record_loss(term, Cause::EnumValueDropped, path, "value");
      return;
    }
    record_notes(term, path);
    visit_all(term.facts, path);
  }

  void visit(const Choice& choice, const std::string& path) {
    if (is_lost(choice)) {
      record(choice, Cause::ExclusivityDropped, path,
             fmt::format("{} does not enforce that {} one field of this group is set.", tally_.target(),
                         choice.required ? "exactly" : "at most"));
    }
    record_notes(choice, path);
    visit_all(choice.facts, path);
  }

  const Tally& tally_;
  const Schema& source_;
  const PlanIdOf& plan_id_of_;
  boost::unordered_flat_set<const Node*> kept_;
  std::vector<bool> carried_;
  std::vector<bool> missed_;
  std::vector<bool> mistyped_;
  std::map<std::pair<Cause, EdgeValues>, std::string> edge_explanations_;
  Ledger ledger_;
};

Tally::Tally(NodeId node_count, std::string target)
    : target_(std::move(target)), settled_(node_count), edges_(node_count), domains_(std::make_unique<DomainTally>()) {}

Tally::~Tally() = default;

void Tally::add(NodeId id, Note note) {
  std::vector<Note>& notes = notes_[id];
  // Copies of one node would say the same once for each use.
  constexpr std::ptrdiff_t kMostOfOneCause = 4;
  const auto same_cause = [&](const Note& other) { return other.cause == note.cause; };
  if (std::find(notes.begin(), notes.end(), note) == notes.end() &&
      std::ranges::count_if(notes, same_cause) < kMostOfOneCause) {
    notes.push_back(std::move(note));
  }
}

void Tally::note(const Node& node, Cause cause, std::string explanation) {
  add(node.id, {cause, std::move(explanation)});
}

void Tally::note_if_carried(const Fact& fact, Cause cause, std::string explanation) {
  add(fact.id, {.cause = cause, .explanation = std::move(explanation), .if_carried = true});
}

void Tally::withdraw(const Node& node, Cause cause) {
  const auto found = notes_.find(node.id);
  if (found != notes_.end()) std::erase_if(found->second, [&](const Note& note) { return note.cause == cause; });
}

void Tally::note_edges(const Shape& shape, EdgeValues gained, EdgeValues lost) {
  edges_[shape.id][0] |= gained;
  edges_[shape.id][1] |= lost;
}

void Tally::note_by_plan_id(const Element& element, Cause cause, std::string explanation) {
  add(element.id, {cause, std::move(explanation), true});
}

void Tally::change(const Node& node, Cause cause, std::string explanation) {
  keep(node);
  note(node, cause, std::move(explanation));
}

void Tally::keep_named(const Node& node, std::string_view name, std::string_view written, bool invented) {
  keep(node);
  if (invented || name == written) return;
  note(node, Cause::NameChanged, fmt::format("'{}' is written as '{}' in {}.", name, written, target_));
}

void Tally::settle_all(const Facts& facts) {
  for (const Fact& fact : facts) settle(fact);
}

void Tally::replace(const Node& node, Cause cause, std::string explanation) {
  settle(node);
  note(node, cause, std::move(explanation));
}

Ledger Tally::close(const Schema& source, const Schema& written, const PlanIdOf& plan_id_of) const {
  return LedgerCloser(*this, source, written, plan_id_of).close();
}

}  // namespace coremodels
