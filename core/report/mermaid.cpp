#include "core/report/mermaid.hpp"

#include <fmt/core.h>

#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::mermaid {
namespace {

// For between double quotes. What could close them, or open markup or a directive, becomes an entity code.
std::string label(std::string_view raw) {
  constexpr std::size_t kLongest = 120;
  std::string text;
  for (const char letter : printable(abbreviate(raw, kLongest))) {
    const bool is_plain = is_word_character(letter) || !is_ascii(letter) ||
                          std::string_view(" .,-/").find(letter) != std::string_view::npos;
    text += is_plain ? std::string(1, letter) : fmt::format("#{};", static_cast<int>(letter));
  }
  return text.empty() ? " " : text;
}

std::set<std::string> fields_of(const Type& record, Feature feature) {
  std::set<std::string> names;
  for (const Fact& fact : record.facts) {
    if (fact.feature != feature) continue;
    for (const Value& name : key_parts(fact)) names.insert(name.text());
  }
  return names;
}

std::string type_word(const Schema& schema, const Shape& shape) {
  if (shape.is(Shape::Kind::List)) return type_word(schema, shape.item()) + "[]";
  if (shape.is(Shape::Kind::Reference)) return schema.taxonomy_of(shape) != nullptr ? "enum" : "record";
  if (!shape.is(Shape::Kind::Scalar)) return shape.is(Shape::Kind::Map) ? "map" : "any";
  const std::string text = describe(shape.scalar);
  return text.substr(0, text.find_first_of("( "));
}

std::string attributes_of(const Schema& schema, const Type& record) {
  const std::set<std::string> primary = fields_of(record, Feature::PrimaryKey);
  const std::set<std::string> foreign = fields_of(record, Feature::ForeignKey);
  std::string text;
  for (const Element& element : record.elements) {
    std::string name = to_identifier(element.name);
    if (is_one_of(upper_case(name), {"PK", "FK", "UK"})) name += '_';  // Mermaid's marks of keys
    std::vector<std::string> keys;
    if (primary.contains(element.name)) keys.emplace_back("PK");
    if (foreign.contains(element.name)) keys.emplace_back("FK");
    text += fmt::format("    {} {}{}{}\n", type_word(schema, element.shape), name,
                        keys.empty() ? "" : " " + join(keys, ", "),
                        name == element.name ? "" : fmt::format(" \"{}\"", label(element.name)));
  }
  return text;
}

std::string relationships_of(const Schema& schema, TypeId id) {
  std::string text;
  for (const Element& element : schema.types[id].elements) {
    walk(element.shape, [&](const Shape& shape) {
      if (schema.record_of(shape) == nullptr) return;
      const bool is_always = element.required && !element.shape.nullable;
      text += fmt::format("  T{} ||--{} T{} : \"{}\"\n", id,
                          element.shape.is_container() ? "o{"
                          : is_always                  ? "||"
                                                       : "o|",
                          shape.target, label(element.name));
    });
  }
  for (const Fact& fact : schema.types[id].facts) {
    if (fact.feature != Feature::ForeignKey) continue;
    text += fmt::format("  T{} }}o..o| T{} : \"{}\"\n", id, ForeignKey(fact).target(),
                        label(join(ForeignKey(fact).from().texts(), ", ")));
  }
  return text;
}

}  // namespace

std::optional<std::size_t> Flowchart::node(const std::string& estate, const std::string& subject) {
  if (const auto found = numbers_.find({estate, subject}); found != numbers_.end()) return found->second;
  is_cut_ |= numbers_.size() >= most_nodes_;
  if (is_cut_) return std::nullopt;
  const std::size_t number = numbers_.size();
  numbers_[{estate, subject}] = number;
  nodes_ += fmt::format("  n{}[\"{}<br>{}\"]\n", number, label(subject), label(estate.substr(0, estate.find(':'))));
  return number;
}

bool Flowchart::add_arrow(const Subject& from, const Subject& to, Step step) {
  const std::optional<std::size_t> tail = node(from.first, from.second);
  const std::optional<std::size_t> head = node(to.first, to.second);
  const char* line = step == Step::SameAs ? "-.-" : step == Step::Filter ? "-->|filter|" : "-->";
  if (tail && head) arrows_.insert(fmt::format("  n{} {} n{}\n", *tail, line, *head));
  return tail && head;
}

void Flowchart::add(const std::string& estate, const std::string& start, const Reach& reach,
                    Network::Direction direction) {
  for (const Reached& reached : reach.nodes) {
    if (reached.only_holds) continue;
    const Reached* before = reached.from == Reached::kStart ? nullptr : &reach.nodes[reached.from];
    Subject from = before == nullptr ? Subject(estate, start) : Subject(before->estate, before->subject);
    Subject to(reached.estate, reached.subject);
    node(from.first, from.second);  // the nearer one is numbered first
    if (direction == Network::Direction::Upstream && reached.step != Step::SameAs) std::swap(from, to);
    if (!add_arrow(from, to, reached.step)) return;
  }
  is_cut_ |= reach.is_cut;
}

std::string Flowchart::text() const { return "flowchart LR\n" + nodes_ + join({arrows_.begin(), arrows_.end()}, ""); }

std::string entity_diagram(const Schema& schema) {
  std::string entities = "erDiagram\n";
  std::string relationships;
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    const Type& type = schema.types[id];
    if (!type.is(Type::Kind::Record)) continue;
    entities += fmt::format("  T{}[\"{}\"] {{\n{}  }}\n", id, label(type.path), attributes_of(schema, type));
    relationships += relationships_of(schema, id);
  }
  return entities + relationships;
}

}  // namespace coremodels::mermaid
