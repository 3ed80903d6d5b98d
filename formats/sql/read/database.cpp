#include "formats/sql/read/database.hpp"

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/read/binary_rows.hpp"
#include "formats/sql/read/script.hpp"

namespace coremodels::sql {

Database::Database(const Source& source, DecodeContext& context) {
  const Source& script = as_text(source, context);
  if (trim(script.text()).empty()) throw InputError({&script, 0}, "The file is empty.");
  if (migrations::is_manifest(script)) {
    run_.emplace(script, context);
    return;
  }
  catalog_.emplace(context.vendor.empty() ? detect_grammar(script) : Grammar{&dialect_of(context.vendor)});
  run_script({script, script.text(), context}, *catalog_);
}

}  // namespace coremodels::sql
