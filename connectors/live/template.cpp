#include "connectors/live/template.hpp"

#include "core/text/strings.hpp"

namespace coremodels::live {

std::string fill_in(std::string_view text, std::string_view open, std::string_view close,
                    const std::function<std::string(const std::string& name)>& fill) {
  std::string filled;
  for (std::size_t start = text.find(open); start != std::string_view::npos; start = text.find(open)) {
    const std::size_t name = start + open.size();
    const std::size_t end = text.find(close, name);
    if (end == std::string_view::npos) break;
    filled.append(text.substr(0, start)).append(fill(std::string(trim(text.substr(name, end - name)))));
    text.remove_prefix(end + close.size());
  }
  return filled.append(text);
}

}  // namespace coremodels::live
