#pragma once

#include <array>
#include <functional>

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

// Model-to-model passes. Each writes its own ledger records; what one merely removes is reported as lost.
namespace coremodels::lowering {

// What a target can say itself, so that `normalise` and `reduce_to_records` leave it in the schema.
struct Supported {
  bool inheritance = false;     // Extends facts
  bool scalar_aliases = false;  // named aliases of a scalar, or of another such alias
  bool open_records = false;    // OpenContent facts that allow anything
};

// Inlines aliases, merges intersections and parents into records, and flattens unions. The fields of a record's
// alternatives become optional fields of it. No constraint is removed, so two schemas can be compared in this form.
// An alias that is recursive or large stays.
void normalise(Schema& schema, Tally& tally, Supported supported = {});

// For a target that has only closed records, enums, lists, maps and unions. After it no alias is left, no fact holds
// a shape except a foreign key, and no union holds a union or the same branch twice.
void reduce_to_records(Schema& schema, Tally& tally, Supported supported = {});

// Gives `shape` a record of its own, with the one field `value`.
void wrap(Schema& schema, Tally& tally, Shape& shape, std::string name);

// Wraps each list item, map value and union branch that the target cannot put directly inside its container.
using NeedsWrapper = std::function<bool(const Shape& container, const Shape& inner)>;
void wrap_nested(Schema& schema, Tally& tally, const NeedsWrapper& needs_wrapper);

// Turns an element whose shape is a union into one optional element a branch, bound by a choice.
void split_unions(Schema& schema, Tally& tally, const std::function<bool(const Shape&)>& wanted);

// Each record becomes a table: a nested record a foreign key, a list or map of records a child table, a list of
// references a table of links. What is left in a column is a scalar, a taxonomy, or a shape with no record in it.
void make_tables(Schema& schema, Tally& tally);

// An enum that no field has would otherwise be nowhere in a script.
void give_unused_enums_a_table(Schema& schema, Tally& tally);

// Moves the columns that do not fit into further tables with the same key. `share_of_row` is the part of each of the
// target's limits that a column uses, from 0 to 1.
using RowShares = std::array<double, 3>;
using ShareOfRow = std::function<RowShares(const Element& column, bool is_key)>;
void split_wide_tables(Schema& schema, Tally& tally, const ShareOfRow& share_of_row);

}  // namespace coremodels::lowering
