// A record as a shape with a triple expression.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/model/bounds.hpp"
#include "core/text/strings.hpp"
#include "formats/common/semantic/graphs.hpp"
#include "formats/shex/comments.hpp"
#include "formats/shex/facts.hpp"
#include "formats/shex/writer.hpp"

namespace coremodels::shex {
namespace {

using Level = Expression::Level;

// One member of a group.
struct Item {
  std::string code;
  std::string comment{};
};

// A comment of one line stands beside its constraint. A longer one stands above it, in a paragraph of its own.
std::string listing(const std::vector<Item>& items, std::string_view separator, const std::string& indent) {
  std::string text;
  for (const Item& item : items) {
    const bool is_last = &item == &items.back();
    const bool is_above = item.comment.find('\n') != std::string::npos;
    if (is_above) text += comment_lines(item.comment, indent);
    text += indent + item.code + (is_last ? "" : " " + std::string(separator));
    text += is_above ? (is_last ? "" : "\n") : value_comment({std::nullopt, item.comment});
    text += '\n';
  }
  return text;
}

std::string braced(const std::vector<Item>& items, std::string_view separator, const std::string& indent) {
  return items.empty() ? "{}" : fmt::format("{{\n{}{}}}", listing(items, separator, indent + "  "), indent);
}

}  // namespace

class Writer::BodyWriter {
 public:
  BodyWriter(Writer& writer, TypeId id)
      : writer_(writer),
        schema_(writer.schema_),
        tally_(writer.tally_),
        id_(id),
        record_(schema_.types[id]),
        body_(writer.bodies_[id]) {}

  Expression write(const std::string& indent) {
    std::string text = qualifiers();
    const Fact* layout = writer_.native(record_.facts, key::kLayout);
    text += layout != nullptr ? as_laid_out(layout->value, indent) : braced(in_order(indent + "  "), ";", indent);
    Expression shape = annotated({std::move(text)}, writer_.trailer_of(id_, class_), indent);
    if (!body_.narrowed.empty()) {
      const auto narrowed = collect<Item>(
          body_.narrowed, [&](const Field& field) { return constraint(*field.element, false, indent + "  "); });
      shape.text += (shape.level == Level::Annotated ? "\n" + indent : " ") + "AND " + braced(narrowed, ";", indent);
      shape.level = std::max(shape.level, Level::And);
    }
    return writer_.is_native_ ? writer_.with_conjuncts(std::move(shape), record_.facts, indent) : shape;
  }

 private:
  std::string qualifiers() {
    std::string text;
    for (const TypeId parent : body_.parents) text += "EXTENDS " + writer_.reference(parent) + " ";
    std::string extra;
    for (const Fact& fact : record_.facts) {
      if (fact.feature == Feature::OpenContent) tally_.keep_all(fact);
      if (!writer_.is_native_) continue;
      if (fact.key == key::kExtends) text += "EXTENDS " + writer_.undefined_reference(fact) + " ";
      if (fact.key == key::kExtra) extra += fact.value.text() + " ";
      const bool is_written = fact.feature != Feature::Unresolved || writer_.has_missing_import_;
      if (fact.key == key::kExtra || (fact.key == key::kGroup && is_written)) tally_.keep(fact);
    }
    return text + (has(record_.facts, Feature::OpenContent) ? "" : "CLOSED ") + (extra.empty() ? "" : "EXTRA " + extra);
  }

  void add_class(std::string_view cardinality, std::vector<Item>& items) {
    const std::vector<const Fact*> mappings = semantic::iri_mappings(record_.facts);
    if (mappings.empty()) return;
    class_ = mappings.front();
    tally_.keep(*class_);
    items.push_back(
        {fmt::format("a [{}]{}", writer_.notation_.prefixed(class_->value.text(), class_->key), cardinality)});
  }

  // The members of a choice stand together, where the first of them does.
  std::vector<Item> in_order(const std::string& indent) {
    std::map<std::pair<const Type*, std::string_view>, std::vector<const Element*>> members;
    for (const auto& [element, owner] : body_.listed) {
      if (!element->choice.empty()) members[{owner, element->choice}].push_back(element);
    }
    std::vector<Item> items;
    if (!writer_.is_native_) add_class(" ?", items);
    for (const auto& [element, owner] : body_.listed) {
      const auto group = members.find({owner, element->choice});
      if (group == members.end()) {
        items.push_back(constraint(*element, false, indent));
      } else if (group->second.front() == element) {
        items.push_back(one_of(choice_of(*owner, element->choice), group->second, indent));
      }
    }
    return items;
  }

  const Choice& choice_of(const Type& owner, std::string_view name) {
    if (!choices_.contains({&owner, name})) {
      for (const Choice& choice : owner.choices) choices_[{&owner, choice.name}] = &choice;
    }
    return *choices_.at({&owner, name});
  }

  Item one_of(const Choice& choice, const std::vector<const Element*>& members, const std::string& indent) {
    tally_.keep(choice);
    if (members.size() == 1) return constraint(*members.front(), choice.required, indent);
    auto items =
        collect<Item>(members, [&](const Element* member) { return constraint(*member, true, indent + "  "); });
    std::vector<std::string> trailer = writer_.trailers_.write(choice.facts);
    if (!choice.invented) trailer.insert(trailer.begin(), writer_.trailers_.name(choice.name));
    const std::string group =
        fmt::format("(\n{}{}){}", listing(items, "|", indent + "  "), indent, choice.required ? "" : " ?");
    return {annotated({group}, trailer, indent).text};
  }

  std::string as_laid_out(const Value& layout, const std::string& indent) {
    for (const Choice& choice : record_.choices) tally_.keep_all(choice);
    std::vector<const Element*> added;
    for (const Field& field : body_.listed) {
      const Fact* place = writer_.native(field.element->facts, key::kPlace);
      if (place == nullptr || !slots_.try_emplace(place->value["slot"].text(), field.element).second)
        added.push_back(field.element);
    }
    // The braces group what stands between them.
    const bool is_bare = layout["join"].is_string() && layout["suffix"].text().empty() && label_of(layout).empty() &&
                         (added.empty() || layout["join"].is_text(";"));
    std::vector<Item> items;
    if (!is_bare) add_part(layout, indent + "  ", items);
    for (std::size_t at = 0; is_bare && at < layout["items"].items().size(); ++at) {
      add_part(layout["items"].items()[at], indent + "  ", items);
    }
    for (const Element* element : added) items.push_back(constraint(*element, false, indent + "  "));
    return braced(items, is_bare ? layout["join"].text() : ";", indent);
  }

  // A label is for inclusions, and an expression that is written out for each of them would define it twice.
  std::string label_of(const Value& part) const {
    return writer_.keeps_inclusions_ && part["label"].is_string() ? "$" + part["label"].text() + " " : "";
  }

  void add_part(const Value& part, const std::string& indent, std::vector<Item>& items) {
    const std::vector<Value>& inside = part["items"].items();
    if (part.is_number()) {
      const auto found = slots_.find(part.text());
      if (found != slots_.end()) items.push_back(constraint(*found->second, false, indent));
    } else if (part["class"].is_string()) {
      add_class(part["class"].text(), items);
    } else if (part["include"].is_null()) {
      std::vector<Item> members;
      for (const Value& member : inside) add_part(member, indent + "  ", members);
      if (members.empty()) return;
      items.push_back({fmt::format("{}(\n{}{}){}", label_of(part), listing(members, part["join"].text(), indent + "  "),
                                   indent, part["suffix"].text())});
    } else if (inside.empty() ? writer_.has_missing_import_ : writer_.keeps_inclusions_) {
      keep_included(part);
      items.push_back({"&" + part["include"].text()});
    } else if (!inside.empty()) {
      add_part(inside.front(), indent, items);
    }
  }

  void keep_included(const Value& part) {
    if (const auto found = slots_.find(part.text()); part.is_number() && found != slots_.end())
      tally_.keep_all(*found->second);
    for (const Value& member : part["items"].items()) keep_included(member);
  }

  // `is_chosen`: the element is written as present, since the group around it says when it is.
  Item constraint(const Element& element, bool is_chosen, const std::string& indent) {
    const Fact* inverse = writer_.native(element.facts, key::kInverse);
    const Fact* identity = writer_.native(element.facts, key::kIdentity);
    const Fact* place = writer_.native(element.facts, key::kPlace);
    const std::vector<const Fact*> mappings = semantic::iri_mappings(element.facts);
    const bool has_own_iri =
        identity == nullptr || (inverse == nullptr && semantic::is_absolute_iri(Identity::of(*identity).iri));
    const Fact* mapping = has_own_iri && !mappings.empty() ? mappings.front() : nullptr;
    const Fact* comment = writer_.comment_among(element.facts);
    for (const Fact* written : {inverse, mapping, comment}) {
      if (written != nullptr) tally_.keep(*written);
    }
    const std::string iri = mapping != nullptr    ? mapping->value.text()
                            : identity != nullptr ? Identity::of(*identity).iri
                                                  : writer_.predicates_.at(element.name);
    std::string code = (place != nullptr ? label_of(place->value) : "") + (inverse != nullptr ? "^" : "");
    code += mapping != nullptr && iri != kRdfType ? writer_.notation_.prefixed(iri, mapping->key)
                                                  : writer_.notation_.predicate(iri);
    code = counted(code, element, is_chosen, indent);

    std::vector<std::string> trailer = writer_.trailers_.write(element.facts, {mapping, comment});
    if (!element.invented && !writer_.reads_back_as(element.name, element.facts, iri)) {
      trailer.insert(trailer.begin(), writer_.trailers_.name(element.name));
    }
    code = annotated({std::move(code)}, trailer, indent).text;
    return {needs_group(element, is_chosen) ? "(" + code + ") ?" : code,
            comment != nullptr ? comment->value.text() : ""};
  }

  static std::int64_t least_items(const Element& element) {
    return least_count(element.shape.facts, Feature::MinItems).value_or(0);
  }

  // For a list that has no value or several.
  bool needs_group(const Element& element, bool is_chosen) const {
    return !writer_.is_native_ && !is_chosen && least_items(element) > 1 && cardinality_of(element).least == 0;
  }

  std::string counted(const std::string& predicate, const Element& element, bool is_chosen, const std::string& indent) {
    Cardinality count = cardinality_of(element);
    semantic::account_for_arcs(schema_, element, tally_);
    if (count.most > 0 && (is_chosen || needs_group(element, is_chosen)))
      count.least = std::max<std::int64_t>(least_items(element), 1);
    const Fact* place = writer_.native(element.facts, key::kPlace);
    const Value* spelled = place != nullptr ? place->value.find("cardinality") : nullptr;
    const bool is_forbidden = count.most == 0 && element.shape.is(Shape::Kind::Never);
    const std::string value =
        is_forbidden ? "." : writer_.value(element.value_shape(), indent).as_operand_of(Level::Annotated);
    return predicate + " " + value + (spelled != nullptr ? spelled->text() : to_text(count));
  }

  Writer& writer_;
  const Schema& schema_;
  Tally& tally_;
  TypeId id_;
  const Type& record_;
  const Body& body_;
  const Fact* class_ = nullptr;  // the mapping that is written as `a [...]`
  std::unordered_map<std::string_view, const Element*> slots_;
  std::map<std::pair<const Type*, std::string_view>, const Choice*> choices_;
};

Expression Writer::record(TypeId id, const std::string& indent) { return BodyWriter(*this, id).write(indent); }

}  // namespace coremodels::shex
