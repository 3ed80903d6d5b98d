#pragma once

#include "core/model/schema.hpp"

namespace coremodels::odm {

bool is_cdisc(const Source& source);
// The metadata of ODM-XML 1.3 or 2.0. What is recorded about subjects and users is passed over by the XML parser.
Schema read_cdisc(const Source& source);

}  // namespace coremodels::odm
