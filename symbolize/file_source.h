#ifndef PROFCONV_SYMBOLIZE_FILE_SOURCE_H_
#define PROFCONV_SYMBOLIZE_FILE_SOURCE_H_

#include "profile/profile.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/source.h"

namespace profconv {

// Names the code of programs, libraries and the vdso.
class FileSource : public SymbolSource {
 public:
  FileSource(const Profile& profile, BinaryFinder& finder);

  absl::Status Resolve(const SourceContext& context, absl::Span<Batch> batches) override;

  // The binary behind one of the profile's mappings, or behind the locations without any. Where it
  // has neither a binary nor a failure, the memory is no file's.
  FoundBinary Find(const Mapping* mapping) const;

  // The files that the user gave, and that belong to nothing in the profile.
  const std::vector<SharedElf>& unused() const { return unused_; }

 private:
  const Profile& profile_;
  BinaryFinder& finder_;
  SharedElf main_program_;  // A given file that matches nothing by build ID or name.
  std::vector<SharedElf> unused_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_FILE_SOURCE_H_
