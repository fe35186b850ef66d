#include "cli/flags/loader.h"

#include "base/status.h"
#include "cli/common/fatal_signals.h"
#include "cli/flags/filter_flags.h"
#include "cli/flags/format_flags.h"

namespace profconv::cli {
namespace {

// Before those for symbols, which is their order in the help.
Filter& WithFlags(Filter& filter, const std::vector<std::string>& formats, LoadOptions& options) {
  AddFormatFlags(filter.flags(), formats, options);
  AddFilterFlags(filter.flags(), options.filter);
  return filter;
}

}  // namespace

Loader::Loader(Filter& filter, const std::vector<std::string>& formats)
    : filter_(filter), symbols_(WithFlags(filter, formats, options_)) {}

absl::StatusOr<Profile> Loader::Load() {
  const std::string path = filter_.InputPath();
  RETURN_IF_ERROR(Prepare());
  return LoadPath(path, filter_.diagnostics(), /*is_alone=*/true);
}

absl::StatusOr<Loader::LoadFunction> Loader::ForEachOfMany() {
  RETURN_IF_ERROR(Prepare());
  return [this](const std::string& path, Diagnostics& diagnostics) {
    return LoadPath(path, diagnostics, /*is_alone=*/false);
  };
}

absl::Status Loader::Prepare() {
  if (const absl::Status fault = CheckFilterOptions(options_.filter); !fault.ok()) {
    filter_.UsageError(fault.message());
  }
  RETURN_IF_ERROR(symbols_.Check());
  const bool force = options_.symbols.force;
  ASSIGN_OR_RETURN(options_.symbols, symbols_.Options());
  options_.symbols.force = force;
  options_.threads = filter_.threads();
  if (!symbols_.enabled()) options_.naming = LoadOptions::Naming::kNone;
  return absl::OkStatus();
}

absl::StatusOr<Profile> Loader::LoadPath(const std::string& path, Diagnostics& diagnostics,
                                         bool is_alone) {
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  if (input.is_pipe()) OutlastOneInterrupt();
  ASSIGN_OR_RETURN(const Reader* reader, ChooseReader(input, options_));
  if (const std::string flag = FlagNotFor(filter_.flags(), *reader); !flag.empty()) {
    absl::Status misfit =
        BadInput(input.name(), "is ", reader->what, ", to which ", flag, " does not apply");
    if (is_alone) return misfit;
    diagnostics.Warning(misfit.message());
  }
  if (is_alone) reader_ = reader;
  LoadOptions options = options_;
  options.format = std::string(reader->name);
  return LoadProfile(input, symbols_.binaries(), diagnostics, options);
}

}  // namespace profconv::cli
