#pragma once

#include <string>
#include <unordered_map>

#include "formats/odm/definition.hpp"

// The values of ODM-XML: ItemDef and CodeList.
namespace coremodels::odm {

// What an ItemDef can refer to, by OID.
struct ItemReferences {
  const Schema& schema;
  const std::unordered_map<std::string, TypeId>& code_lists;
  const std::unordered_map<std::string, std::string>& units;
};

// Gives the element its shape and its facts.
void read_item(Definition& item, const ItemReferences& references, Element& element);

// Codes that are text make a taxonomy. Numbers stay numbers, and what each stands for is the description.
void read_code_list(Definition& list, Type& type);

// Any value, in place of what `oid` would name.
Shape undefined(std::string_view what, const std::string& oid, Span where);

}  // namespace coremodels::odm
