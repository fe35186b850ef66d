#ifndef PROFCONV_LOAD_ADAPTERS_H_
#define PROFCONV_LOAD_ADAPTERS_H_

// From LoadOptions to the call of each converter.

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "load/readers.h"

namespace profconv {

using ReadFunction = absl::StatusOr<Profile>(Input&, BinaryStore&, Diagnostics&,
                                             const LoadOptions&);

// The formats that have options of their own.
ReadFunction ReadPprof, ReadLegacy, ReadHpctoolkit, ReadFolded, ReadPerfScript;

PerfOptions PerfOptionsOf(const LoadOptions& options);

bool AsksForLabel(const LoadOptions& options, absl::string_view key);

// Takes out the labels for threads that `options.labels`, if given, does not list.
absl::StatusOr<Profile> WithChosenLabels(absl::StatusOr<Profile> profile,
                                         const LoadOptions& options);

// For the formats that hold what perf recorded.
template <absl::StatusOr<Profile> (*Convert)(Input&, BinaryStore&, Diagnostics&,
                                             const PerfOptions&)>
absl::StatusOr<Profile> ReadRecording(Input& input, BinaryStore& binaries, Diagnostics& diagnostics,
                                      const LoadOptions& options) {
  return Convert(input, binaries, diagnostics, PerfOptionsOf(options));
}

// For all other formats.
template <absl::StatusOr<Profile> (*Convert)(Input&, Diagnostics&, const ReadOptions&)>
absl::StatusOr<Profile> Read(Input& input, BinaryStore& /*binaries*/, Diagnostics& diagnostics,
                             const LoadOptions& options) {
  const ReadOptions own = {options.threads, options.timeline, options.snapshot, options.type,
                           options.keep_arguments};
  return WithChosenLabels(Convert(input, diagnostics, own), options);
}

}  // namespace profconv

#endif  // PROFCONV_LOAD_ADAPTERS_H_
