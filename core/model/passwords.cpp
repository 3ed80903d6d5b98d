#include "core/model/passwords.hpp"

#include <unordered_set>

#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/passwords.hpp"

namespace coremodels {
namespace {

bool hide_in_all(auto&... texts) { return (static_cast<int>(hide_passwords(texts)) + ...) > 0; }

bool hide_in(Fact& fact) {
  const bool is_pattern = fact.feature == Feature::Pattern || fact.feature == Feature::PatternContent;
  return !is_pattern && hide_in_all(fact.key, fact.value, fact.explanation);
}
bool hide_in(Type& type) { return hide_in_all(type.name, type.scope, type.path); }
bool hide_in(Element& element) { return hide_in_all(element.name, element.choice); }
bool hide_in(Choice& choice) { return hide_passwords(choice.name); }
bool hide_in(Term& term) { return hide_passwords(term.name); }
bool hide_in(Shape& /*shape*/) { return false; }

// Two names may have differed in their passwords alone.
void settle_namesakes(Type& type) {
  std::unordered_set<std::string> values;
  std::erase_if(type.terms, [&](const Term& term) { return !values.insert(term.name).second; });
  NameScope names;
  for (Element& element : type.elements) {
    if (element.name.find("://") != std::string::npos) element.name = names.claim(element.name);
  }
}

}  // namespace

std::vector<Span> hide_passwords(Schema& schema) {
  std::vector<Span> places;
  hide_passwords(schema.name);
  walk(schema, [&](auto& node) {
    if (hide_in(node)) places.push_back(node.where);
  });
  if (!places.empty()) {
    for (Type& type : schema.types) settle_namesakes(type);
  }
  return places;
}

void hide_passwords(Estate& estate) {
  for (Edge& edge : estate.lineage) hide_in_all(edge.from, edge.to, edge.owner);
  hide_passwords(estate.schema);
}

}  // namespace coremodels
