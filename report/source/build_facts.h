#ifndef PROFCONV_REPORT_SOURCE_BUILD_FACTS_H_
#define PROFCONV_REPORT_SOURCE_BUILD_FACTS_H_

#include <cstdint>
#include <ctime>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "profile/profile.h"
#include "symbolize/binary_store.h"
#include "symbolize/files/profiled_code.h"

namespace profconv {

// What a profile and its binaries tell of the source files as they were compiled. A `path` is as
// the profile has it, and a `mapping` may be kNoMapping.
class BuildFacts {
 public:
  // Both must outlive this object. `binaries` may be null.
  BuildFacts(const Profile& profile, BinaryStore* binaries);

  // Whether it is later than the binary's time or the profile's, as far as those are known.
  bool IsLaterThanBuild(const timespec& modified, MappingId mapping) const;

  // Whether `content` has the MD5 that the binary states. Nothing if that states none.
  std::optional<bool> HasChecksum(absl::string_view content, absl::string_view path,
                                  MappingId mapping) const;

  // The highest line number of the file that the profile has.
  int64_t LastLine(absl::string_view path) const;

 private:
  struct File {
    int64_t last_line = 0;
    absl::flat_hash_map<MappingId, RuntimeAddress> some_code;
  };

  const Profile& profile_;
  std::optional<ProfiledCode> code_;
  absl::flat_hash_map<absl::string_view, File> files_;
};

}  // namespace profconv

#endif  // PROFCONV_REPORT_SOURCE_BUILD_FACTS_H_
