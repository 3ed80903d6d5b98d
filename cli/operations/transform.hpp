#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/transform/ledger.hpp"
#include "core/transform/pipeline.hpp"

namespace coremodels {

// A further input, read once. Each conversion makes a Source of its own from it, because a Source is for one thread.
struct Text {
  std::string name;
  std::string content;
};

// As the caller spelled it.
struct TransformRequest {
  std::string from;
  std::string to;
  std::string vendor;
  std::string source_vendor;
  std::string encoding;  // of imports
  std::string style = "exact";
  std::string target_version;
  std::string package;
  std::string naming;
  std::string nested;
  Registration registration;
  std::vector<std::string> roots;
  std::string mapping;  // empty: whichever the other arguments imply
  std::optional<Text> hint;
  std::string hint_format;
  std::string hint_folder;  // that the hint was found in, where its imports may be outputs too
  std::optional<Text> guide;
  std::optional<Text> plan;
  bool case_sensitive = false;
  bool saves_plan = false;
  bool shows_plan = true;
  std::string model;
  std::string fail_on_loss;  // "", "data" or "any"
  std::vector<std::string> allowed_losses;
  DecodeContext::ReadFile read_import;  // null: from the disk
};

// One of several files that are converted as one model.
struct ModelFile {
  std::unique_ptr<Source> source;
  std::vector<std::filesystem::path> folders;  // of its imports
};

// What a request says of the output, checked.
EncodeOptions encode_options(const TransformRequest& request, const Format& target);

// A checked request, ready for any number of sources on any number of threads.
class Transformer {
 public:
  explicit Transformer(TransformRequest request);

  // Imports are looked for in `folders`, the last of which is the source's own.
  Conversion run(const Source& source, std::vector<std::filesystem::path> folders,
                 std::shared_ptr<Imports> imports = std::make_shared<Imports>()) const;
  Conversion run(const std::vector<ModelFile>& files, const std::string& name) const;
  Conversion run(Schema schema) const;
  // The records that trip --fail-on-loss.
  Ledger forbidden_losses(const Conversion& conversion) const;

  const Format* source() const { return source_; }  // null: told from each file
  const Format& target() const { return target_; }
  bool calls_out() const { return kind_ == Mapping::Kind::Ai; }

 private:
  DecodeContext context_for(const Format& format, std::vector<std::filesystem::path> folders,
                            std::shared_ptr<Imports> imports) const;
  Conversion map_and_convert(Schema schema, const Format* origin, const Source* source,
                             std::vector<std::filesystem::path> folders) const;
  Schema decode_hint(const Source& hint, const Format* known, DecodeContext& context) const;

  TransformRequest request_;
  const Format* source_;
  const Format& target_;
  EncodeOptions options_;
  Mapping::Kind kind_;
  anthropic::Settings ai_;
};

Value to_json(const Conversion& conversion, std::string_view source_name);
std::string to_markdown(const Conversion& conversion, std::string_view source_name, const Format& target);

}  // namespace coremodels
