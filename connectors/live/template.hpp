#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace coremodels::live {

// The text, with what `fill` gives for each name between the two marks. What it gives is not read again.
std::string fill_in(std::string_view text, std::string_view open, std::string_view close,
                    const std::function<std::string(const std::string& name)>& fill);

}  // namespace coremodels::live
