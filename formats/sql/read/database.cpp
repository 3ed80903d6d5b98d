#include "formats/sql/read/database.hpp"

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/read/binary_rows.hpp"
#include "formats/sql/read/script.hpp"

namespace coremodels::sql {

Database::Database(const Source& file, DecodeContext& context) {
  const Source& source = as_text(file, context);
  if (trim(source.text()).empty()) throw InputError({&source, 0}, "The file is empty.");
  if (migrations::is_manifest(source)) {
    run_.emplace(source, context);
    return;
  }
  catalog_.emplace(context.vendor.empty() ? detect_grammar(source) : Grammar{&dialect_of(context.vendor)});
  run_script({source, source.text(), context}, *catalog_);
}

}  // namespace coremodels::sql
