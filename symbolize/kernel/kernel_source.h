#ifndef PROFCONV_SYMBOLIZE_KERNEL_KERNEL_SOURCE_H_
#define PROFCONV_SYMBOLIZE_KERNEL_KERNEL_SOURCE_H_

#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "profile/profile.h"
#include "symbolize/kernel/kallsyms_files.h"
#include "symbolize/kernel/symbol_list.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/source.h"

namespace profconv {

// Names the code of the kernel, its modules and BPF programs.
class KernelSource : public SymbolSource {
 public:
  KernelSource(const Profile& profile, BinaryFinder& finder);
  ~KernelSource() override { finder_.kallsyms().ForgetModules(); }

  absl::Status Resolve(const SourceContext& context, absl::Span<Batch> batches) override;

 private:
  absl::Status ResolveKernel(const SourceContext& context, Batch& batch);
  absl::Status FromLists(const SourceContext& context, Batch& batch);
  absl::StatusOr<SymbolList> ListForModules();

  const Profile& profile_;
  BinaryFinder& finder_;
  const std::vector<const Mapping*> kernels_;

  std::once_flag for_modules_once_;
  absl::StatusOr<SymbolList> for_modules_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_KERNEL_KERNEL_SOURCE_H_
