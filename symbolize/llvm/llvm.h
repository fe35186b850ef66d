#ifndef PROFCONV_SYMBOLIZE_LLVM_LLVM_H_
#define PROFCONV_SYMBOLIZE_LLVM_LLVM_H_

// LLVM's readers and its disassembler. Each call runs a helper program, which loads LLVM's shared
// library; where that is missing, the error has the reason kNoLlvm. Threads may call them at once.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/address.h"
#include "symbolize/answers.h"

namespace profconv {

// A verified file, or one image of a fat one. `part` lies in `whole`, and is empty for no file.
struct LlvmFile {
  absl::string_view path;
  absl::string_view whole;
  absl::string_view part;
};

struct LlvmFrames {
  struct Symbol {
    ElfAddress start;
    ElfAddress limit;
    std::vector<std::string> names;  // Empty if no symbol covers the address.
  };

  // Both by index into the addresses. A frame may lack a name.
  Answers frames;
  std::vector<Symbol> symbols;
};

// `binary` gives symbols, and `debug_file` lines and inlined frames too: it has DWARF, or is a PDB
// or a GSYM file. A file that LLVM cannot read is kDataLoss.
absl::StatusOr<LlvmFrames> ReadWithLlvm(const LlvmFile& binary, const LlvmFile& debug_file,
                                        absl::Span<const ElfAddress> addresses);

struct MachineInstruction {
  uint64_t address = 0;
  uint64_t size = 0;
  std::string text;  // "addq %rax, %rbx". Empty for bytes that are no instruction.
};

// `processor` is as LLVM calls it: "x86_64".
absl::StatusOr<std::vector<MachineInstruction>> Disassemble(absl::string_view processor,
                                                            uint64_t address,
                                                            absl::string_view code);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LLVM_LLVM_H_
