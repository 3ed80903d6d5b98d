#include "formats/sql/query/relation.hpp"

#include <algorithm>

namespace coremodels::sql::query {
namespace {

std::size_t folded_hash(std::string_view name) {
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(to_lower(letter))) * 0x100000001B3;
  return hash ^ (hash >> 32U);
}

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

bool is_same_name(std::string_view one, std::string_view other) {
  return std::equal(one.begin(), one.end(), other.begin(), other.end(),
                    [](char a, char b) { return to_lower(a) == to_lower(b); });
}

void Term::make_computed(std::string_view new_type) {
  type = new_type;
  typed_as.reset();
  cast = {};
  form = Form::Computed;
}

void Term::merge(const Term& other) {
  add_origins(origins, other.origins);
  is_aggregate |= other.is_aggregate;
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

void Relation::index(std::size_t at) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = folded_hash(columns_[at].name) & mask;
  for (; slots_[slot] != 0; slot = (slot + 1) & mask) {
    if (columns_[slots_[slot] - 1].name == columns_[at].name) return;
  }
  slots_[slot] = static_cast<std::uint32_t>(at + 1);
}

void Relation::add(Term column) {
  constexpr std::size_t kFewestSlots = 64;
  columns_.push_back(std::move(column));
  if (2 * columns_.size() <= slots_.size()) return index(columns_.size() - 1);
  slots_.assign(std::max(kFewestSlots, 4 * slots_.size()), 0);
  for (std::size_t at = 0; at < columns_.size(); ++at) index(at);
}

std::vector<Term> Relation::take_columns() {
  slots_.clear();
  return std::exchange(columns_, {});
}

std::optional<std::size_t> Relation::find(std::string_view name) const {
  if (slots_.empty()) return std::nullopt;
  const std::size_t mask = slots_.size() - 1;
  std::optional<std::size_t> found;
  for (std::size_t slot = folded_hash(name) & mask; slots_[slot] != 0; slot = (slot + 1) & mask) {
    const std::size_t at = slots_[slot] - 1;
    if (columns_[at].name == name) return at;
    if (!found && is_same_name(columns_[at].name, name)) found = at;
  }
  return found;
}

void Relation::add_unlisted(const Relation& other) {
  if (other.is_open) are_stars_alike = !is_open && other.are_stars_alike;
  is_open |= other.is_open;
  unite(stars, other.stars);
  unite(rest, other.rest);
}

}  // namespace coremodels::sql::query
