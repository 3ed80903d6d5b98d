#pragma once

#include "formats/common/rdf/vocabulary.hpp"

// The conventions that communities have laid over schema.org's.
namespace coremodels::jsonld {

// Sage Bionetworks' data models, in which types, fields and enum values are all classes.
void read_sage_model(rdf::Reading& reading);
// Which fields a type has and which values a field, as the model now has them.
void write_sage_links(const Schema& schema, rdf::Document& document);

// BioThings' `$validation`: a JSON Schema on a class. It stays a native fact where it says more than is read.
void read_validations(Schema& schema);

}  // namespace coremodels::jsonld
