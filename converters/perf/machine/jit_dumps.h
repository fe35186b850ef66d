#ifndef PROFCONV_CONVERTERS_PERF_MACHINE_JIT_DUMPS_H_
#define PROFCONV_CONVERTERS_PERF_MACHINE_JIT_DUMPS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "converters/perf/format/header.h"
#include "converters/perf/machine/jit_code.h"
#include "converters/perf/machine/placement.h"
#include "symbolize/binary_store.h"

namespace profconv::perf {

// Whether a process maps a file of this name to tell the recording where its jitdump is.
bool IsJitDumpPath(absl::string_view path);

// Finds and reads the jitdumps that a recording announces.
class JitDumps {
 public:
  // `input_path` may be empty. Dumps are also looked for beside it.
  JitDumps(const Header& header, const SearchPaths& paths, std::string input_path)
      : header_(header), paths_(paths), input_path_(std::move(input_path)) {}

  // The code of the process that made this mmap at this time, and has this JIT memory. Null if its
  // dump cannot be used.
  const JitCode* Open(const Mmap& mmap, const Placement& memory, uint64_t time,
                      Placements& placements);

  // Each pid, and the path of the dump that was used for it.
  const std::vector<std::pair<uint32_t, std::string>>& used() const { return used_; }

  void Report(Diagnostics& diagnostics) const;

 private:
  std::vector<std::string> Candidates(absl::string_view path, uint32_t pid) const;
  bool ConvertTimes(JitDump& dump, uint64_t mapped_at) const;

  const Header& header_;
  const SearchPaths& paths_;
  std::string input_path_;
  // By pid, path and inode.
  std::map<std::tuple<uint32_t, std::string, uint64_t>, std::unique_ptr<JitCode>> opened_;
  std::vector<std::string> problems_;
  std::vector<std::pair<uint32_t, std::string>> used_;
  bool lacks_clock_ = false;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_MACHINE_JIT_DUMPS_H_
