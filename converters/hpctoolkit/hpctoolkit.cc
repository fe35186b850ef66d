#include "converters/hpctoolkit/hpctoolkit.h"

#include <iterator>
#include <memory>

#include "base/path.h"
#include "base/status.h"
#include "converters/hpctoolkit/folder.h"
#include "converters/hpctoolkit/open.h"
#include "converters/hpctoolkit/samples/samples.h"

namespace profconv {
namespace {

using hpctoolkit::Folder;

// In the order of HpctoolkitLabel.
constexpr absl::string_view kLabelKeys[] = {"rank",       "thread",      "node",      "core",
                                            "gpu_device", "gpu_context", "gpu_stream"};

absl::StatusOr<Profile> Convert(Input& main_file, const Folder& folder, const std::string& name,
                                Diagnostics& diagnostics, const HpctoolkitOptions& options) {
  ASSIGN_OR_RETURN(const std::unique_ptr<hpctoolkit::Database> database,
                   hpctoolkit::OpenDatabase(main_file, folder, diagnostics));
  return hpctoolkit::ReadSamples(*database, folder, name, options, diagnostics);
}

// The directory of a main file. A stream has none, nor has a file in one that cannot be listed.
Folder FolderAround(const Input& main_file) {
  const std::string& path = main_file.path();
  if (path.empty()) return {};
  return Folder::OnDisk(std::string(FolderPrefix(path))).value_or(Folder());
}

}  // namespace

absl::string_view HpctoolkitLabelKey(HpctoolkitLabel label) {
  return kLabelKeys[static_cast<size_t>(label)];
}

std::optional<HpctoolkitLabel> HpctoolkitLabelFromKey(absl::string_view key) {
  for (size_t i = 0; i < std::size(kLabelKeys); ++i) {
    if (kLabelKeys[i] == key) return static_cast<HpctoolkitLabel>(i);
  }
  return std::nullopt;
}

absl::StatusOr<Profile> ConvertHpctoolkit(Input& input, Diagnostics& diagnostics,
                                          const HpctoolkitOptions& options) {
  if (!input.is_directory()) {
    return Convert(input, FolderAround(input), input.name(), diagnostics, options);
  }
  if (input.path().empty()) return BadInput(input.name(), "is a directory; give its path");
  ASSIGN_OR_RETURN(const Folder folder, Folder::OnDisk(input.path()));
  ASSIGN_OR_RETURN(Input main_file, hpctoolkit::OpenMainFile(folder, input.name()));
  return Convert(main_file, folder, input.name(), diagnostics, options);
}

absl::StatusOr<Profile> ConvertHpctoolkitFiles(const std::map<std::string, std::string>& files,
                                               Diagnostics& diagnostics,
                                               const HpctoolkitOptions& options) {
  const std::string name = "the database";
  const Folder folder = Folder::InMemory(files);
  ASSIGN_OR_RETURN(Input main_file, hpctoolkit::OpenMainFile(folder, name));
  return Convert(main_file, folder, name, diagnostics, options);
}

}  // namespace profconv
