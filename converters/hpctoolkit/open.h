#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_OPEN_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_OPEN_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/hpctoolkit/database.h"
#include "converters/hpctoolkit/folder.h"

namespace profconv::hpctoolkit {

// Opens the meta.db or experiment.xml in a folder. `name` is the folder's, for messages.
absl::StatusOr<Input> OpenMainFile(const Folder& folder, absl::string_view name);

// `folder` has the other files, and must outlive the result.
absl::StatusOr<std::unique_ptr<Database>> OpenDatabase(Input& main_file, const Folder& folder,
                                                       Diagnostics& diagnostics);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_OPEN_H_
