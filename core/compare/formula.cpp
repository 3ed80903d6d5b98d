#include "core/compare/formula.hpp"

#include "core/text/limits.hpp"

namespace coremodels::comparison {

Formulas::Id Formulas::add(Operator what, std::vector<Id> parts) {
  nodes_.push_back({what, std::move(parts)});
  return nodes_.size() - 1;
}

Formulas::Truth Formulas::evaluate(Id id, Id& open) {
  using enum Truth;
  --steps_left_;
  const Node& node = nodes_[id];
  if (node.what == Operator::Variable) {
    open = id;
    return node.assigned;
  }
  std::size_t trues = 0;
  std::size_t opens = 0;
  for (const Id part : node.parts) {
    Id its_open = 0;
    const Truth truth = evaluate(part, its_open);
    if (truth == Open && opens++ == 0) open = its_open;
    trues += truth == True ? 1U : 0U;
    if (node.what == Operator::All && truth == False) return False;
    if (node.what == Operator::Any && truth == True) return True;
  }
  if (node.what == Operator::AtMostOne) return trues > 1 ? False : trues + opens > 1 ? Open : True;
  if (opens > 0) return Open;
  return node.what == Operator::All || (node.what == Operator::Not && trues == 0) ? True : False;
}

bool Formulas::search(Id formula, int depth) {
  if (steps_left_ <= 0 || depth > kMaxDepth) return true;
  Id open = 0;
  const Truth truth = evaluate(formula, open);
  if (truth != Truth::Open) return truth == Truth::True;
  bool is_found = false;
  for (const Truth guess : {Truth::True, Truth::False}) {
    nodes_[open].assigned = guess;
    is_found = is_found || search(formula, depth + 1);
  }
  nodes_[open].assigned = Truth::Open;
  return is_found;
}

bool Formulas::may_hold(Id formula) { return search(formula, 0); }

}  // namespace coremodels::comparison
