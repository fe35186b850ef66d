#ifndef PROFCONV_SYMBOLIZE_BINARY_STORE_H_
#define PROFCONV_SYMBOLIZE_BINARY_STORE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/http_options.h"

namespace profconv {

// Where to look for the profiled code, beyond its recorded paths and the system's debug files.
struct SearchPaths {
  // With perf's cache in $HOME and the debuginfod settings filled in, as the filters have them.
  static SearchPaths FromEnvironment();

  // Binaries or debug files, matched by build ID, else by name. One that matches nothing is taken
  // for a main program without a build ID, if its code fits.
  std::vector<std::string> binaries;
  std::string symfs;                    // The root of the profiled machine or container.
  std::vector<std::string> debug_dirs;  // Folders, or archives such as `perf archive` writes.
  std::string kallsyms;
  std::string vmlinux;
  std::string jit_dir;  // Where perf-PID.map and jit-PID.dump files are, if they moved.
  std::string jit_map;  // The perf map for generated code whose process is not known.

  std::string perf_cache;                    // perf's build-ID cache.
  std::vector<std::string> debuginfod_urls;  // The only servers that are asked for files.
  std::string debuginfod_cache;              // If empty, downloads are kept in memory.
  HttpOptions debuginfod_http;
  uint64_t debuginfod_max_size = uint64_t{16} << 30;  // Of one file.
};

class BinaryFinder;
struct FoundBinary;
struct RecordedFile;

// Finds, verifies and opens the files that a profile refers to, each once. Unwinding and
// symbolizing share one store, and so may threads. It assumes that the files do not change while it
// lives.
class BinaryStore {
 public:
  explicit BinaryStore(SearchPaths paths = SearchPaths::FromEnvironment());
  ~BinaryStore();

  const SearchPaths& paths() const;

  // Whether all that paths() names can be used. Symbolize starts with this; call it to fail sooner.
  absl::Status CheckPaths();

  // Reads the running kernel's symbols, which is slow, so that Symbolize need not. It is meant for
  // a thread of its own.
  void PreloadKernelSymbols();

  // For the library's converters: the profiled file, verified. See locate/binary_finder.h.
  FoundBinary Find(const RecordedFile& recorded);

 private:
  friend BinaryFinder& FinderOf(BinaryStore& store);

  std::unique_ptr<BinaryFinder> finder_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_BINARY_STORE_H_
