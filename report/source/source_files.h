#ifndef PROFCONV_REPORT_SOURCE_SOURCE_FILES_H_
#define PROFCONV_REPORT_SOURCE_SOURCE_FILES_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/reason.h"
#include "profile/profile.h"
#include "symbolize/binary_store.h"

namespace profconv {

struct SourceOptions {
  // A path that starts with the folder `first` is looked for under `second`, before it is as it
  // stands. An empty `first` matches every path, and then its shorter endings are tried too.
  std::vector<std::pair<std::string, std::string>> maps;

  // For source that is to be passed on. A profile's paths are untrusted, so only files under the
  // working folder or a map's `second` are read, and none that is hidden or in a hidden folder.
  bool is_confined = false;

  // Let only an MD5 refuse a file. After a new checkout, every file is newer than the build.
  bool assumes_unchanged = false;
};

inline constexpr Reason kSourceMissing = {"source-missing"};   // Or outside of what may be read.
inline constexpr Reason kSourceInDoubt = {"source-in-doubt"};  // By its time or its length.
inline constexpr Reason kSourceDiffers = {"source-differs"};

struct SourceFile {
  std::string path;                // Where it was found.
  std::vector<std::string> lines;  // Valid UTF-8, without their ends. The first is line 1.
};

// Finds the source files that a profile names, and gives only those that can be the compiled ones:
// by the MD5 in the binary's DWARF 5, or else by being no newer than the binary and the profile.
class SourceFiles {
 public:
  static constexpr uint64_t kMaxBytes = uint64_t{32} << 20;  // Of one file.

  // The profile and the store must outlive this object. Without a store, no binary is consulted.
  SourceFiles(const Profile& profile, BinaryStore* binaries, SourceOptions options);
  ~SourceFiles();

  // `mapping` is one that holds code of the file, or kNoMapping. The result lives as long as this
  // object. An error names the paths that were tried.
  absl::StatusOr<const SourceFile*> Find(absl::string_view recorded_path, MappingId mapping);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace profconv

#endif  // PROFCONV_REPORT_SOURCE_SOURCE_FILES_H_
