#pragma once

#include <cstdint>
#include <vector>

namespace coremodels::comparison {

// Formulas of propositional logic over shared variables, each known by its number.
class Formulas {
 public:
  using Id = std::size_t;

  Id variable() { return add(Operator::Variable, {}); }
  Id all(std::vector<Id> parts) { return add(Operator::All, std::move(parts)); }  // of none: true
  Id any(std::vector<Id> parts) { return add(Operator::Any, std::move(parts)); }  // of none: false
  Id at_most_one(std::vector<Id> parts) { return add(Operator::AtMostOne, std::move(parts)); }
  Id exactly_one(const std::vector<Id>& parts) { return all({any(parts), at_most_one(parts)}); }
  Id negation(Id part) { return add(Operator::Not, {part}); }
  Id implication(Id from, Id to) { return any({negation(from), to}); }

  // Also true where the search runs out of steps, so that only a proof makes a change harmless.
  bool may_hold(Id formula);

 private:
  enum class Operator : std::uint8_t { Variable, Not, All, Any, AtMostOne };
  enum class Truth : std::uint8_t { False, Open, True };
  struct Node {
    Operator what;
    std::vector<Id> parts;
    Truth assigned = Truth::Open;
  };

  Id add(Operator what, std::vector<Id> parts);
  // `open` becomes a variable on which an open result depends.
  Truth evaluate(Id id, Id& open);
  bool search(Id formula, int depth);

  std::vector<Node> nodes_;
  std::int64_t steps_left_ = 4'000'000;
};

}  // namespace coremodels::comparison
