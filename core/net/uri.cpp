#include "core/net/uri.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/parse_query.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <boost/url/url.hpp>

#include "core/text/strings.hpp"

namespace coremodels {

std::optional<std::string> resolved_uri(std::string_view reference, std::string_view base) {
  const auto relative = boost::urls::parse_uri_reference(reference);
  const auto from = boost::urls::parse_uri(base);
  boost::urls::url result;
  if (!relative || !from || !boost::urls::resolve(*from, *relative, result)) return std::nullopt;
  // Boost keeps the steps that lead above the root, which the RFC drops.
  std::string_view path = result.encoded_path();
  const std::size_t size = path.size();
  while (path.starts_with("/../")) path.remove_prefix(3);
  if (path.size() < size) result.set_encoded_path(std::string(path));
  return std::string(result.buffer());
}

std::string percent_encoded(std::string_view text) { return boost::urls::encode(text, boost::urls::unreserved_chars); }

std::optional<std::vector<std::pair<std::string, std::string>>> query_parameters(std::string_view query) {
  const auto parsed = boost::urls::parse_query(query);
  if (!parsed) return std::nullopt;
  const auto plain = [](std::string_view text) { return percent_decoded(replace_all(text, "+", " ")); };
  std::vector<std::pair<std::string, std::string>> parameters;
  for (const auto& parameter : *parsed) {
    if (!parameter.key.empty() || parameter.has_value)
      parameters.emplace_back(plain(parameter.key), plain(parameter.value));
  }
  return parameters;
}

}  // namespace coremodels
