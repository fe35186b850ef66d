#ifndef PROFCONV_SYMBOLIZE_LLVM_HELPER_SYMBOLS_H_
#define PROFCONV_SYMBOLIZE_LLVM_HELPER_SYMBOLS_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "llvm/Object/ObjectFile.h"

namespace profconv::helper {

// The functions of a file by address. Mach-O and PE give symbols no size, and LLVM's symbolizer
// lets each reach to the next, over any stripped function between. Here it also ends where the
// file's other tables start a function.
class Symbols {
 public:
  struct Function {
    uint64_t start = 0;
    uint64_t limit = 0;
    std::vector<std::string> names;
  };

  void AddFile(const llvm::object::ObjectFile& file);
  void Add(uint64_t start, uint64_t limit, llvm::StringRef name);

  bool knows_starts() const { return !starts_.empty(); }

  // Without names if there is none.
  Function Find(uint64_t address) const;

 private:
  void AddDescriptors(const llvm::object::ObjectFile& elf);
  void AddUnwoundExports(const llvm::object::ObjectFile& pe);

  std::map<uint64_t, Function> functions_;
  std::set<uint64_t> starts_;
};

}  // namespace profconv::helper

#endif  // PROFCONV_SYMBOLIZE_LLVM_HELPER_SYMBOLS_H_
