#include "symbolize/files/back_ends.h"

#include <elf.h>

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "symbolize/native/binary_frames.h"
#include "symbolize/reasons.h"

namespace profconv {

FileFrames FramesAt(const FoundBinary& found, absl::Span<const ElfAddress> addresses,
                    const SymbolizeOptions& options, DebugFiles& debug_files, Executor& executor) {
  if (found.binary == nullptr) return {{}, {FailureKind::kNoSource, "it is not an ELF file"}};
  const Binary& binary = *found.binary;
  BinaryFrames read = ReadFrames(binary, addresses, options.demangle, debug_files, executor);
  FileFrames result = {std::move(read.answers), Uncovered()};
  if (!read.damage.empty()) {
    Failure& told = result.answers.function_count() > 0 ? result.loss : result.failure;
    told = {FailureKind::kDamaged, std::move(read.damage), "",
            read.lacks_file ? kNoSplitDwarf : Reason()};
  } else if (binary.debug_file() == nullptr &&
             binary.file().FindSectionOfType(SHT_SYMTAB) == nullptr) {
    const std::string& problem = binary.debug_file_problem();
    result.failure = {FailureKind::kNoSymbols,
                      absl::StrCat("it is stripped", problem.empty() ? "" : ", and ", problem), "",
                      kNoDebugFile};
  }
  if (binary.file().is_cut_short()) {
    result.failure = {FailureKind::kDamaged, "the file is cut short", "", kNoBinary};
  }
  return result;
}

}  // namespace profconv
