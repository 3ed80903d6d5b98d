#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/transform/pipeline.hpp"

namespace coremodels {

// As the caller spelled it.
struct TransformRequest {
  std::string from;
  std::string to;
  std::string vendor;
  std::string source_vendor;
  std::string style = "exact";
  std::string target_version;
  Registration registration;
  std::vector<std::string> roots;
  std::string fail_on_loss;  // "", "data" or "any"
  std::vector<std::string> allowed_losses;
};

// A checked request, ready for any number of sources on any number of threads.
class Transformer {
 public:
  explicit Transformer(TransformRequest request);

  // Imports are looked for in `folders`.
  Conversion run(const Source& source, std::vector<std::filesystem::path> folders) const;
  // The records that trip --fail-on-loss.
  Ledger forbidden_losses(const Ledger& ledger) const;

  const Format* source() const { return source_; }  // null: told from each file
  const Format& target() const { return target_; }

 private:
  TransformRequest request_;
  const Format* source_;
  const Format& target_;
  EncodeOptions options_;
};

Value to_json(const Conversion& conversion, const Source& source);
std::string to_markdown(const Conversion& conversion, const Source& source, const Format& target);

}  // namespace coremodels
