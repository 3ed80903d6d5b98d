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
struct Domains;
struct Evolution;
class Renaming;

struct Vendor {
  std::string_view name;
  std::string_view title;
};

enum class Case : std::uint8_t { Snake, Camel, Pascal };

// How a format is written by those who know it, for --naming and --package.
struct Idiom {
  Case types = Case::Pascal;
  Case fields = Case::Camel;
  bool has_packages = false;
  std::string_view kin{};  // another format whose spellings the encoder takes for its own
  // Gives the format's own facts the new names. Without it, a schema that is renamed is detached.
  void (*follow)(Schema&, const Renaming&) = nullptr;
  // Makes a schema of this format one of none, where `forget_format` would lose too much.
  void (*detach)(Schema&) = nullptr;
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
  bool reads_bytes = false;  // that are not UTF-8: XML may declare another encoding, and a dump have binary rows
  // A hint in this format is the output's previous version, which the encoder stays compatible with.
  bool follows_previous = false;
  // How two versions pair and what a change weighs, where that is not as usual.
  const Evolution* evolution = nullptr;
  // What its types really hold. Null where that depends on a system that it only describes.
  const Domains* domains = nullptr;
  Idiom idiom{};
};

}  // namespace coremodels
