#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/schema.hpp"
#include "core/transform/context.hpp"

namespace coremodels {

class Tally;
struct Evolution;

struct Vendor {
  std::string_view name;
  std::string_view title;
};

// One row of the table of formats.
struct Format {
  std::string_view name;
  std::string_view alias{};
  std::string_view title;
  std::span<const std::string_view> extensions;  // the first is written
  std::span<const Vendor> vendors{};             // the first is the default
  std::span<const std::string_view> versions{};  // for --target-version
  std::string_view holds;

  // Whether a file with no telling extension is of this format. `tree` is null unless it is JSON or YAML.
  bool (*recognises)(const Source& source, const Value& tree) = nullptr;
  Schema (*decode)(const Source&, DecodeContext&) = nullptr;
  // The shared passes that bring any schema within what the format can say.
  void (*lower)(Schema&, const EncodeOptions&, Tally&) = nullptr;
  // A JSON format returns its document, and any other its text as a string.
  Value (*encode)(const Schema&, const EncodeOptions&, Tally&) = nullptr;
  bool is_json = false;
  bool reads_xml = false;  // which may declare another encoding than UTF-8
  // A hint in this format is the output's previous version, which the encoder stays compatible with.
  bool follows_previous = false;
  // How two versions pair and what a change weighs, where that is not as usual.
  const Evolution* evolution = nullptr;
};

}  // namespace coremodels
