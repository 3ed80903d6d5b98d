#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

// A stream, table, model or DAG: a record whose `path` is its subject.
struct Dataset {
  TypeId type = 0;
  bool declares_fields = true;  // otherwise its fields are unknown, which is not the same as none
  std::string evidence{};       // the optional artifact without which it would not be known, if any
};

// How a dataset reads a field of another. Both fields are the rest of a subject.
struct ColumnEdge {
  enum class Kind : std::uint8_t {
    Value,    // `to` is made from it
    Copy,     // likewise, by a `*` and never by its name. From `*` to `*`: each field that is not known
    Filter,   // it decides which rows there are
    Mention,  // it is named, and does neither
    Missing,  // it is named, and is surely not there
  };

  bool gives_value() const { return kind <= Kind::Copy; }
  auto operator<=>(const ColumnEdge&) const = default;

  Kind kind;
  std::string from;
  std::string to{};
};

// An edge, column by column.
struct Trace {
  bool operator==(const Trace&) const = default;

  std::vector<ColumnEdge> columns;  // sorted
  bool is_complete = false;         // otherwise any field may feed any other
};
std::shared_ptr<const Trace> make_trace(std::vector<ColumnEdge> columns, bool is_complete);

struct Edge {
  bool is_traced() const { return trace != nullptr && trace->is_complete; }
  const std::vector<ColumnEdge>& columns() const;

  std::string from;  // subjects, upstream first; one may name what is no dataset of the estate
  std::string to;
  std::string evidence{};  // as a dataset's
  std::shared_ptr<const Trace> trace{};
  std::string owner{};  // of `to`, where that is no dataset
  auto operator<=>(const Edge& other) const { return std::tie(from, to) <=> std::tie(other.from, other.to); }
  bool operator==(const Edge& other) const { return from == other.from && to == other.to; }
};

// One vendor's artifacts, normalised, in the model that conversions use.
struct Estate {
  const Type& type_of(const Dataset& dataset) const { return schema.types[dataset.type]; }

  Schema schema;
  std::vector<Dataset> datasets;
  std::vector<Edge> lineage;
  std::set<std::string> evidence;  // of a fresh reading: a dataset or edge that rests on any other is not shown gone
};

using DatasetsBySubject = std::unordered_map<std::string_view, TypeId>;
DatasetsBySubject datasets_by_subject(const Estate& estate);

// The estate as a schema to convert: each foreign key refers to its dataset, or is unread if that is not there.
Schema to_schema(Estate estate);

// A name as one part of a subject: in double quotes if it holds a dot, a quote or `*`.
std::string subject_part(std::string_view name);
std::string field_subject(std::string_view owner, std::string_view field_name);

// Copies types from one schema into another, each once, with all that they reach. A nested type's path becomes the
// subject of the first field that uses it.
class Graft {
 public:
  Graft(const Schema& from, Schema& into) : from_(from), into_(into) {}
  // Takes the types out of `from`.
  Graft(Schema&& from, Schema& into) : from_(from), spent_(&from), into_(into) {}

  // References to `id` are to refer to `existing`, and nothing is copied for them.
  void identify(TypeId id, TypeId existing) { copies_[id] = existing; }
  std::optional<TypeId> copy_of(TypeId id) const;
  // Makes the type that `id` was identified with a copy of it.
  void overwrite(TypeId id);
  TypeId copy_type(TypeId id, const std::string& subject);
  Element copy_element(Element element, std::string_view owner_subject);
  Fact copy_fact(Fact fact, std::string_view owner_subject);

 private:
  TypeId enqueue(TypeId id, const std::string& subject);
  void redirect(auto& node, const std::string& subject);
  void drain();

  const Schema& from_;
  Schema* spent_ = nullptr;
  Schema& into_;
  std::unordered_map<TypeId, TypeId> copies_;
  std::vector<TypeId> unfinished_;
};

}  // namespace coremodels
