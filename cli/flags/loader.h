#ifndef PROFCONV_CLI_FLAGS_LOADER_H_
#define PROFCONV_CLI_FLAGS_LOADER_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/common/filter.h"
#include "cli/flags/symbol_flags.h"
#include "load/readers.h"

namespace profconv::cli {

// How a filter gets its input: the flags for formats, symbols and filtering, and LoadProfile.
class Loader {
 public:
  using LoadFunction =
      std::function<absl::StatusOr<Profile>(const std::string& path, Diagnostics&)>;

  // Declares the flags, so a filter declares its own first. A converter lists its `formats`.
  explicit Loader(Filter& filter, const std::vector<std::string>& formats = {});

  // A filter may add what it needs, such as `timeline`, until it first loads.
  LoadOptions& options() { return options_; }

  // The rest is for after the command line is parsed.

  // The one argument, or else standard input.
  absl::StatusOr<Profile> Load();

  // That of what Load gave.
  const Reader& reader() const { return *reader_; }

  // The files that naming found, for a report that reads them too.
  BinaryStore& binaries() { return symbols_.binaries(); }

  // For a filter of several inputs. Threads may share the function, each with its own Diagnostics.
  absl::StatusOr<LoadFunction> ForEachOfMany();

 private:
  absl::Status Prepare();
  absl::StatusOr<Profile> LoadPath(const std::string& path, Diagnostics& diagnostics,
                                   bool is_alone);

  Filter& filter_;
  LoadOptions options_;
  SymbolFlags symbols_;
  const Reader* reader_ = nullptr;
};

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_FLAGS_LOADER_H_
