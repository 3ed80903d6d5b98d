#pragma once

#include "formats/shex/syntax.hpp"

namespace coremodels::shex {

// ShExC 2.1, with EXTENDS and ABSTRACT.
Document parse(const Source& source);

}  // namespace coremodels::shex
