#pragma once

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

// Records as the nodes of a graph, where a field is a set of arcs: there is no null, no order, no map and no key.
namespace coremodels::semantic {

// Whether the source format describes graphs too, so that its lists are sets already.
bool is_about_graphs(const Schema& schema);

// Leaves records with their parents, enums and named scalars. A field holds one value or a list of single values.
void lower_to_graph(Schema& schema, Tally& tally);

// For an element that is written with all its limits on the number of values: tells the tally what else changes.
void account_for_arcs(const Schema& schema, const Element& element, Tally& tally);

}  // namespace coremodels::semantic
