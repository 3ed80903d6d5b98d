#pragma once

#include <string>
#include <vector>

#include "core/model/estate.hpp"

namespace coremodels {

// Whether a change to the fact changes what data may arrive, or how it is read.
bool is_compared(const Fact& fact);
// The members of a fact whose value is a set, each in one spelling, sorted.
std::vector<std::string> members_of(const Value& list);

// A digest of each part of a normalised schema. Two parts have the same one when they say the same, whatever the
// order of their fields, branches and values, and whatever their types are called. Some are worked out only when they
// are asked for, so the schema must outlive this unchanged.
class Digests {
 public:
  explicit Digests(const Schema& schema) : Digests(schema, {}) {}
  // A record that is a dataset counts in others by its subject alone, so a change to it is not one to each of them.
  explicit Digests(const Estate& estate) : Digests(estate.schema, estate.datasets) {}

  std::string of(TypeId id) const { return deferred_[id] != nullptr ? compute(*deferred_[id]) : settled(id); }
  std::string of(const Shape& shape) const;
  std::string of(const Fact& fact) const;

 private:
  Digests(const Schema& schema, const std::vector<Dataset>& datasets);
  std::string of(const Facts& facts) const;
  const std::string& of_plain(const Shape& shape) const;
  std::string compute(const Type& type) const;
  const std::string& settled(TypeId id) const;

  struct Plain {
    Scalar scalar;
    bool nullable;
    std::string digest;
  };
  mutable std::vector<Plain> plain_;
  mutable std::vector<std::string> types_;
  mutable std::vector<std::pair<TypeId, const Type*>> cyclic_;  // still to be digested
  std::vector<std::string> subjects_;                           // empty for a type that counts by its content
  std::vector<const Type*> deferred_;
};

// 16 hex digits.
std::string fingerprint(const Estate& estate);
// The same, of an estate that comes in pieces.
class Fingerprint {
 public:
  void add(const Estate& piece);
  std::string finish();

 private:
  std::vector<std::string> parts_;
};

}  // namespace coremodels
