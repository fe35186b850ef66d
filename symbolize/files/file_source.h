#ifndef PROFCONV_SYMBOLIZE_FILES_FILE_SOURCE_H_
#define PROFCONV_SYMBOLIZE_FILES_FILE_SOURCE_H_

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "symbolize/files/profile_files.h"
#include "symbolize/source.h"

namespace profconv {

// Names the code of programs, libraries and the vdso.
class FileSource : public SymbolSource {
 public:
  explicit FileSource(const ProfileFiles& files) : files_(files) {}

  absl::Status Resolve(const SourceContext& context, absl::Span<Batch> batches) override;

 private:
  const ProfileFiles& files_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_FILES_FILE_SOURCE_H_
