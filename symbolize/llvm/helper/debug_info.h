#ifndef PROFCONV_SYMBOLIZE_LLVM_HELPER_DEBUG_INFO_H_
#define PROFCONV_SYMBOLIZE_LLVM_HELPER_DEBUG_INFO_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "llvm/Support/MemoryBufferRef.h"
#include "symbolize/llvm/helper/symbols.h"

namespace profconv::helper {

struct Frame {
  std::string name;
  std::string file;
  uint64_t start_line = 0;
  uint64_t line = 0;
  uint64_t column = 0;
  std::string qualified = {};  // With its scopes, where `name` lacks them.
};

// DWARF in any container, a PDB, or a GSYM file. Nothing is searched for, but split DWARF.
class DebugInfo {
 public:
  // Null if the file cannot be read. Its symbols are added to `symbols`. `base` is the linked
  // address of the image, which a PDB does not know. The bytes must outlive the result.
  static std::unique_ptr<DebugInfo> Open(llvm::MemoryBufferRef file, uint64_t base,
                                         Symbols& symbols);

  virtual ~DebugInfo() = default;

  // Innermost first.
  virtual std::vector<Frame> FramesAt(uint64_t address) = 0;
};

}  // namespace profconv::helper

#endif  // PROFCONV_SYMBOLIZE_LLVM_HELPER_DEBUG_INFO_H_
