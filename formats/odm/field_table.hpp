#pragma once

#include "core/model/schema.hpp"
#include "formats/odm/markdown.hpp"

// The table of an object's fields: Field, Description and Practice, in any order and letter case.
namespace coremodels::odm {

// Outside the section of an object, only a column of practices shows that a table is one.
bool is_field_table(const Block& table, bool is_in_object);

// Adds the fields that `record` lacks, and gives the others the description that they lack.
void read_field_table(const Block& table, Type& record);

}  // namespace coremodels::odm
