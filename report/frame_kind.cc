#include "report/frame_kind.h"

#include "absl/strings/match.h"
#include "profile/mapping_traits.h"

namespace profconv {
namespace {

FrameKind KindOfCode(const Profile& profile, MappingId mapping) {
  switch (KindOf(profile, profile.mappings[mapping])) {
    case MappingKind::kKernel:
    case MappingKind::kKernelModule:
    case MappingKind::kBpf:
    case MappingKind::kGuestKernel:
      return FrameKind::kKernel;
    case MappingKind::kJit:
      return FrameKind::kJit;
    default:
      // `perf inject --jit` makes a file of each generated function.
      return absl::StartsWith(BinaryName(profile, mapping), "jitted-") ? FrameKind::kJit
                                                                       : FrameKind::kNative;
  }
}

// Folded stacks have no mappings, but may have FlameGraph's suffixes. async-profiler adds two, for
// the JVM's interpreter and its first compiler.
FrameKind KindOfName(absl::string_view name) {
  if (absl::EndsWith(name, "_[i]")) return FrameKind::kInlined;
  if (absl::EndsWith(name, "_[k]")) return FrameKind::kKernel;
  for (const char* suffix : {"_[j]", "_[0]", "_[1]"}) {
    if (absl::EndsWith(name, suffix)) return FrameKind::kJit;
  }
  return FrameKind::kNative;
}

}  // namespace

FrameKinds::FrameKinds(const Profile& profile, const StackTable& stacks) {
  for (MappingId id = 0; id < profile.mappings.size(); ++id) {
    by_mapping_.push_back(KindOfCode(profile, id));
  }
  for (StringId id = 0; id < stacks.names().size(); ++id) {
    by_name_.push_back(KindOfName(stacks.names()[id]));
  }
}

FrameKind FrameKinds::Of(const StackFrame& frame) const {
  if (frame.is_inlined) return FrameKind::kInlined;
  FrameKind kind = by_name_[frame.name];
  if (kind == FrameKind::kNative && frame.mapping != kNoMapping) kind = by_mapping_[frame.mapping];
  return kind == FrameKind::kNative && !frame.has_symbol ? FrameKind::kUnnamed : kind;
}

absl::string_view Heading(const Profile& profile, absl::string_view title) {
  if (!title.empty()) return title;
  const bool has_program =
      !profile.mappings.empty() && KindOf(profile, profile.mappings[0]) == MappingKind::kFile;
  return has_program ? BinaryName(profile, 0) : "Flame graph";
}

}  // namespace profconv
