#include "formats/protobuf/numbering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/model/facts/reservation.hpp"
#include "core/transform/plan/matching.hpp"
#include "formats/protobuf/features.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/previous_names.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/protobuf/reserved.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

const BuiltIn* built_in_of(const Shape& shape) {
  if (const Fact* spelled = find(shape.facts, Feature::Spelling, kTypeName))
    return find_built_in(spelled->value.text());
  const bool is_message =
      !shape.is(Shape::Kind::Scalar) || shape.is(Primitive::Timestamp) || shape.is(Primitive::Duration);
  return is_message ? nullptr : &built_in_for(shape);
}

// Two fields can read each other's bytes when this is equal.
std::string wire_form(const Schema& schema, const Shape& shape) {
  if (!is_single_type(shape)) {
    const bool is_map = shape.is(Shape::Kind::Map);
    return (is_map ? "map " + wire_form(schema, shape.members.front()) : "list") + " of " +
           wire_form(schema, shape.item());
  }
  const BuiltIn* built_in = built_in_of(shape);
  if (built_in == nullptr)
    return schema.taxonomy_of(shape) != nullptr || shape.is(Shape::Kind::Never) ? "varint" : "message";
  const std::string_view name = built_in->name;
  if (name.starts_with("int") || name.starts_with("uint") || name == "bool") return "varint";
  return name.starts_with("sint") ? "zigzag" : std::string(name == "string" ? "bytes" : name);
}

// No other format tells sint32 from int32, so a field stays with the encoding that it had.
void keep_encoding(const Shape& before, Shape& shape) {
  if (before.is_container() && before.kind == shape.kind) return keep_encoding(before.item(), shape.item());
  const BuiltIn* had = built_in_of(before);
  const BuiltIn* nearest = built_in_of(shape);
  if (had != nullptr && nearest != nullptr && had != nearest && had->scalar == nearest->scalar &&
      find(shape.facts, Feature::Spelling, kTypeName) == nullptr) {
    shape.facts.emplace_back(Feature::Spelling, had->name, Span{}, kEncoding);
  }
}

// The numbers and names of one message or enum.
class NumberAllocator {
 public:
  void reserve_all(const Facts& facts) {
    reserved_.add_all(facts);
    for (const auto& [to, from] : reserved_.ranges) {
      if (to < kLastFieldNumber) highest_ = std::max(highest_, to);
    }
  }

  void reserve(std::int64_t number, const std::string& name) {
    reserved_.add(number, number);
    reserved_.names.insert(name);
    if (number < kLastFieldNumber) highest_ = std::max(highest_, number);
  }

  bool is_used(std::int64_t number) const { return used_.contains(number); }
  bool is_free(std::int64_t number) const { return !is_used(number) && !reserved_.contains(number); }

  void use(std::int64_t number, const std::string& name) {
    used_.insert(number);
    highest_ = std::max(highest_, number);
    reserved_.names.erase(name);
    reserved_.release(number);
  }

  // The next after the highest that was ever used, unless all of those are reserved.
  std::int64_t fresh() const {
    const auto first_free_from = [&](std::int64_t number) {
      while (!is_free(number) || (number >= kFirstInternalNumber && number <= kLastInternalNumber)) {
        number = reserved_.next_free(number + 1);
      }
      return number;
    };
    const std::int64_t next = first_free_from(highest_ + 1);
    return next <= kLastFieldNumber ? next : first_free_from(1);
  }

  void write_reservations(Type& type) const {
    std::vector<Reservation> numbers;
    std::vector<Reservation> names;
    numbers.reserve(reserved_.ranges.size());
    names.reserve(reserved_.names.size());
    for (const auto& [last, first] : reserved_.ranges) numbers.push_back({.first = first, .last = last});
    for (const std::string& name : reserved_.names) names.push_back({.name = name});
    if (!numbers.empty()) type.facts.push_back(make_reserved(numbers, type.where));
    if (!names.empty()) type.facts.push_back(make_reserved(names, type.where));
  }

 private:
  std::set<std::int64_t> used_;
  std::int64_t highest_ = 0;
  Reserved reserved_;
};

class Numberer {
 public:
  Numberer(Schema& schema, const EncodeOptions& options, Tally& tally)
      : schema_(schema), options_(options), tally_(tally) {
    if (schema.format != kName && previous_ != nullptr) names_.emplace(schema, options);
  }

  void run() {
    const std::vector<const Type*> before = previous_types();
    if (previous_ != nullptr) follow_previous_names(schema_, before, options_, tally_);
    if (names_) names_.emplace(schema_, options_);
    for (TypeId id = 0; id < schema_.types.size(); ++id) {
      Type& type = schema_.types[id];
      const Type& was = before[id] != nullptr && before[id]->kind == type.kind ? *before[id] : none_;
      type.is(Type::Kind::Taxonomy) ? number(id, type.terms, was, was.terms)
                                    : number(id, type.elements, was, was.elements);
      if (schema_.format == kName && Features(type.facts)[kEnumType] == "CLOSED") continue;
      // The first value is the default, and must be 0.
      std::stable_partition(type.terms.begin(), type.terms.end(),
                            [](const Term& term) { return number_in(term.facts) == 0; });
    }
  }

 private:
  static constexpr MatchRules kByName{.by_meaning = false};

  std::vector<const Type*> previous_types() const {
    std::vector<const Type*> before(schema_.types.size());
    if (previous_ == nullptr) return before;
    std::vector<Candidate> now;
    std::vector<Candidate> then;
    now.reserve(schema_.types.size());
    then.reserve(previous_->types.size());
    for (const Type& type : schema_.types)
      now.push_back({names_ ? names_->types[now.size()].name : type.name, &type.facts, type.path});
    for (const Type& type : previous_->types) then.push_back({type.name, &type.facts, type.path});
    const std::vector<Match> matches = match(now, then, kByName);
    for (TypeId id = 0; id < before.size(); ++id) {
      if (matches[id].target) before[id] = &previous_->types[*matches[id].target];
    }
    return before;
  }

  bool can_follow(const Element& was, Element& field) const {
    keep_encoding(was.shape, field.shape);
    if (has_kept_encoding(field.shape) || wire_form(*previous_, was.shape) == wire_form(schema_, field.shape))
      return true;
    tally_.note(field, Cause::NumberDropped,
                fmt::format("The field cannot read what the previous version wrote, so it leaves the number {}.",
                            number_in(was.facts).value_or(0)));
    return false;
  }
  static bool can_follow(const Term& /*was*/, const Term& /*term*/) { return true; }

  static bool has_kept_encoding(const Shape& shape) {
    return find((shape.is_container() ? shape.item() : shape).facts, Feature::Spelling, kEncoding) != nullptr;
  }

  static void set_number(Facts& facts, std::int64_t number) {
    if (number_in(facts) == number) return;
    take(facts, Feature::Number);
    facts.emplace_back(Feature::Number, number, Span{});
  }

  template <class Member>
  void number(TypeId id, std::vector<Member>& members, const Type& was, const std::vector<Member>& old_members) {
    constexpr bool kIsEnum = std::is_same_v<Member, Term>;
    Type& type = schema_.types[id];
    const auto name_of = [&](std::size_t at) -> const std::string& {
      return names_ ? names_->types[id].members[at] : members[at].name;
    };
    NumberAllocator taken;
    taken.reserve_all(was.facts);
    std::vector<Candidate> now;
    std::vector<Candidate> then;
    std::set<std::string_view> old_names;
    for (const Member& member : old_members) {
      then.push_back({member.name, &member.facts});
      old_names.insert(member.name);
      const std::int64_t number = number_in(member.facts).value_or(0);
      if (number == 0) continue;  // an enum always has a value with it
      taken.reserve(number, member.name);
    }
    for (std::size_t at = 0; at < members.size() && !then.empty(); ++at) {
      const bool has_old_spelling = kIsEnum && old_names.contains(members[at].name) && !old_names.contains(name_of(at));
      now.push_back({has_old_spelling ? members[at].name : name_of(at), &members[at].facts});
    }
    taken.reserve_all(type.facts);
    tally_.settle_all(take(type.facts, Feature::Reserved));

    std::vector<bool> is_numbered(members.size());
    const bool may_repeat = schema_.format == kName && find(type.facts, Feature::NativeNote, "allow_alias") != nullptr;
    const auto give = [&](std::size_t at, std::int64_t number) {
      set_number(members[at].facts, number);
      taken.use(number, name_of(at));
      is_numbered[at] = true;
    };
    const std::vector<Match> matches = match(now, then, kByName);
    for (std::size_t at = 0; at < matches.size(); ++at) {
      if (!matches[at].target) continue;
      const Member& old_member = old_members[*matches[at].target];
      const std::int64_t number = number_in(old_member.facts).value_or(0);
      if ((may_repeat || !taken.is_used(number)) && can_follow(old_member, members[at])) give(at, number);
    }
    for (std::size_t at = 0; at < members.size(); ++at) {
      const std::optional<std::int64_t> own = kIsEnum && at == 0 && stands_for_unset(members[0].name)
                                                  ? number_in(members[0].facts).value_or(0)
                                                  : number_in(members[at].facts);
      if (!is_numbered[at] && own && (taken.is_free(*own) || (may_repeat && taken.is_used(*own)))) give(at, *own);
    }
    for (std::size_t at = 0; at < members.size(); ++at) {
      if (!is_numbered[at]) give(at, taken.fresh());
    }
    taken.write_reservations(type);
  }

  Schema& schema_;
  const EncodeOptions& options_;
  const Schema* previous_ = options_.previous;
  Tally& tally_;
  std::optional<Names> names_;
  const Type none_;
};

}  // namespace

void assign_numbers(Schema& schema, const EncodeOptions& options, Tally& tally) {
  Numberer(schema, options, tally).run();
}

}  // namespace coremodels::protobuf
