#include "formats/sql/query/relation.hpp"

#include <algorithm>

namespace coremodels::sql::query {
namespace {

template <class Item>
void unite(std::vector<Item>& to, const std::vector<Item>& more) {
  if (more.empty()) return;
  if (to.empty() || to.back() < more.front()) {
    to.insert(to.end(), more.begin(), more.end());
  } else if (more.size() == 1) {
    const auto place = std::lower_bound(to.begin(), to.end(), more.front());
    if (*place != more.front()) to.insert(place, more.front());
  } else {
    std::vector<Item> all;
    std::set_union(to.begin(), to.end(), more.begin(), more.end(), std::back_inserter(all));
    to = std::move(all);
  }
}

// A string may be a value of any type, and a whole number of any numeric one.
bool yields_to(const Term& literal, const Term& other) {
  return literal.form == Term::Form::Literal && other.form != Term::Form::Literal && literal.type != "numeric";
}

}  // namespace

void add_origins(Origins& to, const Origins& more) { unite(to, more); }

void Term::make_computed(std::string_view new_type) {
  type = new_type;
  typed_as.reset();
  cast = {};
  form = Form::Computed;
}

void Term::merge(const Term& other) {
  add_origins(origins, other.origins);
  is_aggregate |= other.is_aggregate;
  if (other.form != Form::Null) members = form == Form::Null ? other.members : nullptr;
  if (form == Form::Null) {
    std::tie(type, typed_as, cast, form) = std::tie(other.type, other.typed_as, other.cast, other.form);
  } else if (yields_to(*this, other) || yields_to(other, *this)) {
    const std::string& firm = form == Form::Literal ? other.type : type;
    make_computed(firm.find("[]") == std::string::npos ? firm.substr(0, firm.find('(')) : "");
  } else if (other.form != Form::Null && !is_same_name(type, other.type)) {
    make_computed();
  }
  if (form == Form::Copy && origins.size() != 1) form = Form::Computed;
}

void Relation::add(Term column) {
  index_.add(column.name, columns_.size());
  columns_.push_back(std::move(column));
}

std::vector<Term> Relation::take_columns() {
  index_ = {};
  return std::exchange(columns_, {});
}

void Relation::add_unlisted(const Relation& other) {
  if (other.is_open) are_stars_alike = !is_open && other.are_stars_alike;
  is_open |= other.is_open;
  unite(stars, other.stars);
  unite(rest, other.rest);
}

}  // namespace coremodels::sql::query
