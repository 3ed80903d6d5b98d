#include "formats/avro/resolution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "formats/avro/types.hpp"

namespace coremodels::avro {
namespace {

using Side = Obstacle::Side;
using Kind = Obstacle::Kind;

// Any other alias only gives a name to a top level that has none.
bool is_named(const Type& type) { return !type.is(Type::Kind::Alias) || fixed_size(type.aliased); }

// Besides null.
std::vector<const Shape*> branches_of(const Shape& shape) {
  if (!shape.is(Shape::Kind::Union) && !shape.is(Shape::Kind::Never)) return {&shape};
  std::vector<const Shape*> branches;
  branches.reserve(shape.members.size());
  for (const Shape& branch : shape.members) branches.push_back(&branch);
  return branches;
}

std::string listed(std::vector<std::string> names) {
  constexpr std::size_t kMostListed = 10;
  const std::size_t count = names.size();
  names.resize(std::min(count, kMostListed));
  return join(names, ", ") + (count > kMostListed ? fmt::format(" and {} more", count - kMostListed) : "");
}

std::string spelling_of(const Schema& schema, const Shape& shape);

std::string spelling_of_branch(const Schema& schema, const Shape& branch) {
  if (branch.is(Shape::Kind::Reference)) return schema.types[branch.target].qualified_name();
  const std::string slot(union_slot(branch, Style::Exact));
  return branch.is_container() ? slot + " of " + spelling_of(schema, branch.item()) : slot;
}

std::string spelling_of(const Schema& schema, const Shape& shape) {
  std::vector<std::string> names(shape.nullable ? 1 : 0, "null");
  for (const Shape* branch : branches_of(shape)) names.push_back(spelling_of_branch(schema, *branch));
  return names.size() == 1 ? names.front() : "[" + listed(names) + "]";
}

// The types that can read one of this name, in order of preference.
std::vector<std::string_view> readers_of(std::string_view written) {
  if (written == "int") return {"int", "long", "float", "double"};
  if (written == "long") return {"long", "float", "double"};
  if (written == "float") return {"float", "double"};
  if (written == "string") return {"string", "bytes"};
  if (written == "bytes") return {"bytes", "string"};
  return {written};
}

std::vector<std::string> aliases_in(const Facts& facts) {
  const Fact* aliases = find(facts, Feature::Aliases);
  return aliases != nullptr ? aliases->value.texts() : std::vector<std::string>{};
}

// The reader's named types that stand in one place.
class Candidates {
 public:
  void add(const Type& type) {
    by_full_name_.try_emplace(key(type, type.qualified_name()), &type);
    by_name_.try_emplace(key(type, type.name), &type);
    for (const std::string& alias : aliases_in(type.facts)) {
      by_alias_.try_emplace(key(type, alias.substr(alias.starts_with('.') ? 1 : 0)), &type);
      if (alias.find('.') == std::string::npos) by_alias_.try_emplace(key(type, type.scope + "." + alias), &type);
    }
  }

  const Type* match(const Type& written) const {
    const std::string full_name = key(written, written.qualified_name());
    if (const auto found = by_full_name_.find(full_name); found != by_full_name_.end()) return found->second;
    if (const auto found = by_alias_.find(full_name); found != by_alias_.end()) return found->second;
    const auto found = by_name_.find(key(written, written.name));
    return found != by_name_.end() ? found->second : nullptr;
  }

 private:
  static std::string key(const Type& type, const std::string& name) {
    return fmt::format("{} {}", static_cast<int>(type.kind), name);
  }

  std::unordered_map<std::string, const Type*> by_full_name_;
  std::unordered_map<std::string, const Type*> by_alias_;
  std::unordered_map<std::string, const Type*> by_name_;
};

// The type of the data as a whole; none if the schema is a collection of types that it does not all reach.
std::optional<Shape> top_level_of(const Schema& schema) {
  std::vector<TypeId> starts;
  Shape top;
  if (schema.root) {
    const Type& root = schema.types[starts.emplace_back(*schema.root)];
    top = is_named(root) ? Shape::reference(*schema.root, root.where) : root.aliased;
  } else if (const Fact* list = find(schema.facts, Feature::Spelling, kTopLevel)) {
    top = Shape::any_of(list->shapes, list->where);
    for (const Shape& branch : list->shapes) starts.push_back(branch.target);
  } else {
    return std::nullopt;
  }
  const std::vector<bool> reached = reachable_from(schema, starts, false);
  for (TypeId id = 0; id < reached.size(); ++id) {
    if (!reached[id] && !schema.types[id].imported) return std::nullopt;
  }
  return top;
}

std::string lacking_symbols(const Type& read, const Type& written) {
  std::set<std::string_view> symbols;
  for (const Term& term : read.terms) symbols.insert(term.name);
  const Fact* fallback = find(read.facts, Feature::NativeNote, "default");
  if (fallback != nullptr && symbols.contains(fallback->value.text())) return "";
  std::vector<std::string> lacking;
  for (const Term& term : written.terms) {
    if (!symbols.contains(term.name)) lacking.push_back(term.name);
  }
  return listed(lacking);
}

class Resolver {
 public:
  Resolver(const Schema& reader, const Schema& writer, bool trusts_defaults)
      : reader_(reader), writer_(writer), trusts_defaults_(trusts_defaults) {}

  std::vector<Obstacle> run() && {
    const std::optional<Shape> read = top_level_of(reader_);
    const std::optional<Shape> written = top_level_of(writer_);
    const auto root_of = [](const Schema& schema) { return Side{schema.root ? &schema.types[*schema.root] : nullptr}; };
    read&& written ? resolve_shapes(root_of(reader_), *read, root_of(writer_), *written) : pair_by_name();
    for (; !pending_.empty(); pending_.pop_front()) resolve_records(*pending_.front().first, *pending_.front().second);
    return std::move(obstacles_);
  }

 private:
  using Pair = std::pair<const Type*, const Type*>;  // the reader's, and the writer's

  // A type that another one uses is missed there if it is gone, and an enum or a fixed is compared there.
  void pair_by_name() {
    Candidates candidates;
    for (const Type& type : reader_.types) candidates.add(type);
    std::vector<bool> is_used(writer_.types.size());
    for (TypeId id = 0; id < is_used.size(); ++id) {
      for (const TypeId target : references_of(writer_.types[id])) is_used[target] = is_used[target] || target != id;
    }
    for (TypeId id = 0; id < is_used.size(); ++id) {
      const Type& written = writer_.types[id];
      if (written.imported || (is_used[id] && !written.is(Type::Kind::Record))) continue;
      const Type* read = candidates.match(written);
      if (read == nullptr && !is_used[id]) obstacles_.push_back({Kind::Unpaired, {}, {&written}});
      if (read != nullptr) resolve_named({read}, *read, {&written}, written);
    }
  }

  void resolve_shapes(const Side& reader, const Shape& read, const Side& writer, const Shape& written) {
    Candidates named;
    std::map<std::string_view, const Shape*> unnamed;
    for (const Shape* branch : branches_of(read)) {
      if (branch->is(Shape::Kind::Reference)) named.add(reader_.types[branch->target]);
      if (!branch->is(Shape::Kind::Reference)) unnamed[union_slot(*branch, Style::Exact)] = branch;
    }
    std::vector<const Shape*> unmatched;
    for (const Shape* branch : branches_of(written)) {
      if (branch->is(Shape::Kind::Reference)) {
        const Type& type = writer_.types[branch->target];
        if (const Type* match = named.match(type)) {
          resolve_named(reader, *match, writer, type);
        } else if (writer.field == nullptr && (writer.owner == nullptr || writer.owner == &type)) {
          obstacles_.push_back({Kind::TopLevel, reader, {&type}});
        } else {
          unmatched.push_back(branch);
        }
        continue;
      }
      const std::vector<std::string_view> slots = readers_of(union_slot(*branch, Style::Exact));
      const auto slot = std::find_if(slots.begin(), slots.end(), [&](auto name) { return unnamed.contains(name); });
      if (slot == slots.end()) {
        unmatched.push_back(branch);
      } else if (branch->is_container()) {
        resolve_shapes(reader, unnamed[*slot]->item(), writer, branch->item());
      }
    }
    if (unmatched.empty() && (read.nullable || !written.nullable)) return;
    std::vector<std::string> lacking(written.nullable && !read.nullable ? 1 : 0, "null");
    for (const Shape* branch : unmatched) lacking.push_back(spelling_of_branch(writer_, *branch));
    obstacles_.push_back({kind_of_mismatch(branches_of(read), unmatched),
                          {reader.owner, reader.field, spelling_of(reader_, read)},
                          {writer.owner, writer.field, spelling_of(writer_, written)},
                          listed(lacking)});
  }

  Kind kind_of_mismatch(const std::vector<const Shape*>& read, const std::vector<const Shape*>& unmatched) const {
    if (unmatched.empty()) return Kind::Null;
    if (unmatched.size() > 1 || read.size() != 1) return Kind::Type;
    const Shape& written = *unmatched.front();
    if (written.is(Shape::Kind::Reference)) {
      return reader_.target_of(*read.front(), writer_.types[written.target].kind) != nullptr ? Kind::Name : Kind::Type;
    }
    const std::vector<std::string_view> wider = readers_of(union_slot(*read.front(), Style::Exact));
    const bool narrows = std::find(wider.begin(), wider.end(), union_slot(written, Style::Exact)) != wider.end();
    return narrows ? Kind::Narrowing : Kind::Type;
  }

  void resolve_named(const Side& reader, const Type& read, const Side& writer, const Type& written) {
    const auto [entry, is_new] = met_.try_emplace({&read, &written});
    const auto side = [](const Side& place, const Type& type, std::string spelling) {
      return Side{place.owner != nullptr ? place.owner : &type, place.field, std::move(spelling)};
    };
    const auto size_of = [](const Type& type) {
      return fmt::format("fixed({})", fixed_size(type.aliased).value_or(0));
    };
    if (read.is(Type::Kind::Record)) {
      if (is_new) pending_.emplace_back(&read, &written);
    } else if (read.is(Type::Kind::Taxonomy)) {
      if (is_new) entry->second = lacking_symbols(read, written);
      if (entry->second.empty()) return;
      obstacles_.push_back(
          {Kind::Symbols, side(reader, read, read.name), side(writer, written, written.name), entry->second});
    } else if (size_of(read) != size_of(written)) {
      obstacles_.push_back({Kind::Size, side(reader, read, size_of(read)), side(writer, written, size_of(written))});
    } else if (!is_named(read) && is_new) {
      resolve_shapes({&read}, read.aliased, {&written}, written.aliased);
    }
  }

  void resolve_records(const Type& read, const Type& written) {
    std::unordered_map<std::string_view, const Element*> sources;
    for (const Element& field : written.elements) sources[field.name] = &field;
    for (const Element& field : read.elements) {
      auto source = sources.find(field.name);
      for (const std::string& alias : aliases_in(field.facts)) {
        if (source == sources.end()) source = sources.find(alias);
      }
      if (source != sources.end()) {
        resolve_shapes({&read, &field}, field.shape, {&written, source->second}, source->second->shape);
      } else if (!has(field.facts, Feature::Default) && !(trusts_defaults_ && has(field.facts, Feature::Unread))) {
        obstacles_.push_back({Kind::Field, {&read, &field, spelling_of(reader_, field.shape)}, {&written}});
      }
    }
  }

  const Schema& reader_;
  const Schema& writer_;
  bool trusts_defaults_;
  std::map<Pair, std::string> met_;  // for two enums, the symbols that the reader lacks
  std::deque<Pair> pending_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace

std::vector<Obstacle> resolve(const Schema& reader, const Schema& writer, bool trusts_defaults) {
  return Resolver(reader, writer, trusts_defaults).run();
}

}  // namespace coremodels::avro
