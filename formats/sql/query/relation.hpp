#pragma once

#include <memory>
#include <unordered_map>

#include "formats/sql/name_index.hpp"
#include "formats/sql/query/query.hpp"

// What the parts of a query stand for, once their names are bound.
namespace coremodels::sql::query {

void add_origins(Origins& to, const Origins& more);

class Relation;
using SharedRelation = std::shared_ptr<const Relation>;

// An expression, or a column of a relation.
struct Term : QueryColumn {
  enum class Form : std::uint8_t {
    Computed,
    Copy,     // of its one origin
    Literal,  // its type yields to that of another branch
    Null,
  };
  enum class Naming : std::uint8_t { None, ByType, ByFunction, Own };

  void make_computed(std::string_view new_type = "");
  // Makes it stand for either of the two, as the branches of a CASE or a UNION do.
  void merge(const Term& other);

  Form form = Form::Computed;
  Naming naming = Naming::None;
  bool is_aggregate = false;
  SharedRelation members{};  // of a row or a struct that the query makes, or of a list of them
};

class Relation {
 public:
  const std::vector<Term>& columns() const { return columns_; }
  // A name must not be changed through it.
  Term& edit(std::size_t at) { return columns_[at]; }
  void add(Term column);
  std::vector<Term> take_columns();
  void reserve(std::size_t more) {
    if (columns_.empty()) columns_.reserve(more);
  }
  std::optional<std::size_t> find(std::string_view name) const { return index_.find(name); }
  // Takes on what `other` says of columns that are not listed.
  void add_unlisted(const Relation& other);

  bool is_open = false;            // it has columns that are not listed
  std::vector<std::size_t> stars;  // the tables whose columns it has by `*`, sorted
  bool are_stars_alike = false;    // a column that is not listed comes from each of them, and not from just one
  Origins rest;                    // what else such a column is made from
  Origins filters;

 private:
  std::vector<Term> columns_;
  NameIndex index_;
};

// An item of FROM.
struct Range {
  bool shows(std::size_t column) const { return column >= is_merged.size() || !is_merged[column]; }

  SharedRelation relation;
  std::string alias{};
  std::string schema{};           // of a table that has no alias
  std::vector<bool> is_merged{};  // by USING, so that only a qualified name means the column
  bool is_hidden = false;         // from `*`, as the right side of a semi join is
};

// The names that a part of a query can see.
struct Scope {
  const Scope* outer = nullptr;
  std::unordered_map<std::string, SharedRelation> tables{};  // of WITH, in lower case
  std::vector<Range> ranges{};
  std::unordered_map<std::string, Origins> windows{};
  const Relation* aliases = nullptr;  // the select list so far
  bool prefers_aliases = false;       // as ORDER BY does
  Origins filters{};
};

}  // namespace coremodels::sql::query
