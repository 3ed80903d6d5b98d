#pragma once

#include <memory>
#include <utility>

#include "cli/operations/report.hpp"
#include "core/graph/store.hpp"

namespace coremodels {

// What an operation that changes the graph answers. The change waits for `commit`, so that a surface can deliver the
// report first, and leave the graph as it was if that fails.
class [[nodiscard]] Write {
 public:
  // With no store there is nothing to change.
  explicit Write(Report report, std::unique_ptr<Store> store = nullptr)
      : report_(std::move(report)), store_(std::move(store)) {
    if (store_) store_->prepare();
  }

  const Report& report() const { return report_; }
  bool changes_graph() const { return store_ != nullptr; }
  Report commit() {
    if (store_) std::exchange(store_, nullptr)->commit();
    return std::move(report_);
  }

 private:
  Report report_;
  std::unique_ptr<Store> store_;
};

}  // namespace coremodels
