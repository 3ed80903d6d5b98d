#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "core/model/schema.hpp"
#include "core/text/calendar.hpp"

// What the types of a system really hold. The model has one `timestamp` and one `string`; MySQL's ends in 2038, and
// Postgres's takes no U+0000. A domain is worked out from its format's row for each conversion, and is never stored.
namespace coremodels {

class Tally;
struct EncodeOptions;
struct Format;

// Values that nearly every field of a type takes, or none does: a set of these bits.
using EdgeValues = std::uint8_t;
namespace edge_value {
constexpr EdgeValues kNul = 1;
constexpr EdgeValues kNan = 2;
constexpr EdgeValues kInfinity = 4;
constexpr EdgeValues kMinusInfinity = 8;
constexpr EdgeValues kFarYears = 16;  // before 1, or past 9999
constexpr EdgeValues kInfinities = kInfinity | kMinusInfinity;
constexpr EdgeValues kNonFinite = kNan | kInfinities;
}  // namespace edge_value

// Whole seconds since midnight, or since 1970. Both ends are in it.
struct Period {
  bool operator==(const Period&) const = default;
  bool covers(const Period& other) const { return first <= other.first && other.last <= last; }

  std::int64_t first;
  std::int64_t last;
};
constexpr Period kOneDay{0, kSecondsPerDay - 1};
constexpr Period kFourDigitYears{-62'135'596'800, 253'402'300'799};
constexpr Period kNanosecondsIn64Bits{-9'223'372'036, 9'223'372'035};

// A limit on the size of text or bytes.
struct Capacity {
  enum class Unit : std::uint8_t { Characters, Bytes, Utf16 };  // text is counted in the bytes of UTF-8

  bool operator==(const Capacity&) const = default;

  std::int64_t most;
  Unit unit;
};

// A character set that lacks some of Unicode.
struct Repertoire {
  std::string_view name;
  char32_t complete_to;        // it has each character up to this one
  char32_t last;               // and none past this one
  std::string_view pattern{};  // of the texts in it, if that is known
};

struct ValueDomain {
  // What the model's scalar says, and no more.
  static ValueDomain of(const Scalar& scalar);

  Primitive kind = Primitive::String;
  EdgeValues edges = 0;
  bool orders_nan = false;         // above all numbers, so that it passes a minimum
  bool has_any_precision = false;  // of seconds, where the scalar states none
  Period period = kFourDigitYears;
  std::optional<Scalar> numbers{};  // those that a float is held to, or that a boolean may be
  std::optional<Capacity> capacity{};
  const Repertoire* repertoire = nullptr;
  bool ignores_case = false;  // when it compares two texts
};

class DomainTally;

// A format's row.
struct Domains {
  // For a format whose scalars tell all.
  ValueDomain (*of)(const Scalar& scalar) = nullptr;
  // For any other: gives each shape of a source its domain.
  void (*survey)(const Schema& source, const Format& target, const EncodeOptions& options, Tally& tally) = nullptr;
  // Before that: adds the parts of a domain that the model can say as facts, which any target then carries or reports.
  void (*state)(Schema& source, const Format& target, const EncodeOptions& options) = nullptr;
};
// The key of such a fact. The source does not spell it, so a saved plan does not rest on it.
constexpr std::string_view kOfDomain = "domain";

// The domains on the two sides of one conversion. Of a side that has no row, nothing is known and nothing is said.
class DomainTally {
 public:
  DomainTally() = default;
  DomainTally(const Domains* source, const Domains* target) : source_(source), target_(target) {}

  // For a survey. Many shapes have one domain, which is added once.
  std::uint32_t add(const ValueDomain& domain);
  void assign(const Shape& shape, std::uint32_t domain);

  std::optional<ValueDomain> of_source(const Shape& shape) const;
  std::optional<ValueDomain> of_target(const Scalar& written) const;

  // In the source, a list or map that is not required may be null, which is not the same as empty.
  bool has_null_containers = false;
  // The constraints that the survey has made a part of a domain. The target gets that in their place.
  std::unordered_set<NodeId> absorbed;

 private:
  const Domains* source_ = nullptr;
  const Domains* target_ = nullptr;
  std::vector<ValueDomain> surveyed_;
  std::vector<std::uint32_t> place_;  // by node id: one more than its index there
};

// The limit of a domain, if a value of the shape can reach it.
std::optional<Capacity> binding_capacity(const Shape& shape, const ValueDomain& domain);
// Whether the shape lets in a character that the domain lacks.
bool has_binding_repertoire(const Shape& shape, const ValueDomain& domain);

// The one rule: a record for each way in which `source`, the domain of the shape, differs from `written`, that of the
// target's type `name`. An encoder that enforces a part of the difference first narrows `written` by it.
void account_for_domain(const Shape& shape, const ValueDomain& source, const ValueDomain& written,
                        std::string_view name, Tally& tally);
// The same, where both domains are as the rows have them.
void account_for_domain(const Shape& shape, const Scalar& written, std::string_view name, Tally& tally);

// "NaN or Infinity": for messages.
std::string describe(EdgeValues edges);
// "65535 bytes"
std::string describe(const Capacity& capacity);
// "1970-01-01 00:00:01", "-838:59:59"
std::string spell_second(std::int64_t second, Primitive kind);

}  // namespace coremodels
