#pragma once

#include "connectors/live/definition.hpp"

// What a reply holds: records, the way to the next page, or an error that its status does not tell.
namespace coremodels::live {

// They point into the body.
std::vector<const Value*> records_of(const Endpoint& endpoint, const Value& body);
// By `x-airbyte-record-filter`.
bool is_served(const Endpoint& endpoint, const Value& record);
// The target of that relation in a `Link` header; or empty.
std::string link_to(std::string_view header, std::string_view relation);
// By `x-airbyte-meta-extractor`. What a reply lacks is left out.
Value meta_of(const Endpoint& endpoint, const Value& body, const std::string& link_header);
// Whether the operation seems to have further pages, judged by the names of its parameters and of its meta.
bool seems_paged(const Endpoint& endpoint, const Value& meta);
// Empty unless the body says that the call failed.
std::string failure_in(const Endpoint& endpoint, const Value& body, const Value& error_check);

}  // namespace coremodels::live
