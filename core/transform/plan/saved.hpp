#pragma once

#include <string>
#include <vector>

#include "core/transform/plan/catalogue.hpp"
#include "core/transform/plan/plan.hpp"

// The file of --save-plan. Users keep it, so a key is never renamed or given another meaning.
namespace coremodels {

struct SavedPlan {
  Plan operations;
  std::vector<std::string> roots;
  Value source;    // what `describe_source` gave; null for bare operations
  Value target;    // the stored form of the hint to map to, or null
  Value previous;  // the stored form of the hint that was the output's previous version, or null
};

Value to_json(const SavedPlan& plan);
SavedPlan read_saved_plan(const Source& file);

// The fingerprint, and each id's path and type.
Value describe_source(const Catalogue& source);
// Names what is missing, new or different.
void refuse_changed_source(const Value& saved, const Catalogue& source);

// All of a schema that a plan can be replayed against. A first run goes through this form too, so that both agree.
Value stored_form(const Schema& schema);
Schema schema_from(const Value& stored);

}  // namespace coremodels
