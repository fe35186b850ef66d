#ifndef PROFCONV_SYMBOLIZE_JIT_JIT_SOURCE_H_
#define PROFCONV_SYMBOLIZE_JIT_JIT_SOURCE_H_

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "profile/profile.h"
#include "symbolize/binary_store.h"
#include "symbolize/locate/recorded_file.h"
#include "symbolize/source.h"

namespace profconv {

// Names generated code from perf maps.
class JitSource : public SymbolSource {
 public:
  JitSource(const Profile& profile, const SearchPaths& paths);

  absl::Status Resolve(const SourceContext& context, absl::Span<Batch> batches) override;

 private:
  struct FoundMap {
    std::string path;
    std::string text;
  };

  bool IsLocal(const Mapping& mapping) const;
  // The user's places, and then if `is_local` those of this machine.
  std::vector<std::string> PathsFor(int64_t pid, absl::string_view recorded, bool is_local) const;
  // Sets `failure` if the process has no map.
  std::optional<FoundMap> FindMap(const Mapping& mapping, int64_t pid, Failure& failure) const;
  // Gives whether the process has a map.
  bool ResolveProcess(const SourceContext& context, int64_t pid, Batch& batch) const;
  // From the map of the process that a link names. Gives whether there is one.
  bool ResolveLinked(const SourceContext& context, bool shared, Batch& batch) const;
  absl::Status ResolveWithSoleMap(const SourceContext& context, Batch& batch);

  const Profile& profile_;
  const SearchPaths& paths_;
  const RecordedFiles recorded_;
  const absl::flat_hash_map<absl::string_view, int64_t> links_;
  size_t process_count_ = 0;  // Of those with generated code.

  // The map that the user gave for code whose process is unknown: --jit-map, or the only one in
  // --jit-dir or under --symfs. It is read once, since it may be a pipe.
  std::string sole_path_;
  std::once_flag sole_once_;
  absl::StatusOr<std::string> sole_text_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_JIT_JIT_SOURCE_H_
