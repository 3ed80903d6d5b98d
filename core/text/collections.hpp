#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

namespace coremodels {

// What `convert`, a function or a member, gives for each item, in order.
template <class Result = void, class Items, class Convert>
auto collect(Items&& items, Convert convert) {
  using Given = std::remove_cvref_t<std::invoke_result_t<Convert&, decltype(*items.begin())>>;
  std::vector<std::conditional_t<std::is_void_v<Result>, Given, Result>> results;
  results.reserve(items.size());
  for (auto& item : items) results.emplace_back(std::invoke(convert, item));
  return results;
}

// The first item that is wanted, or null.
template <class Items, class Predicate>
auto* find_where(Items& items, Predicate wanted) {
  const auto found = std::find_if(items.begin(), items.end(), wanted);
  return found != items.end() ? &*found : nullptr;
}

// Whether each row of a table stands at the number of its enumerator.
constexpr bool is_indexed_by(const auto& rows, auto enumerator) {
  std::size_t at = 0;
  return std::all_of(rows.begin(), rows.end(),
                     [&](auto& row) { return static_cast<std::size_t>(row.*enumerator) == at++; });
}

}  // namespace coremodels
