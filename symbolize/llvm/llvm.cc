#include "symbolize/llvm/llvm.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/io/file.h"
#include "base/io/run_program.h"
#include "base/io/shared_library.h"
#include "base/status.h"
#include "symbolize/llvm/helper/wire.h"
#include "symbolize/reasons.h"

namespace profconv {
namespace wire {
extern const char kProgram[];
extern const unsigned long kProgramSize;  // NOLINT(google-runtime-int): as it is generated.
}  // namespace wire

namespace {

constexpr char kName[] = "LLVM's reader";

// This Abseil's string_view may be a class of its own.
std::string_view Std(absl::string_view text) { return {text.data(), text.size()}; }
absl::string_view TakeText(wire::Reader& reader) {
  const std::string_view text = reader.Text();
  return {text.data(), text.size()};
}

absl::StatusOr<std::string> Ask(absl::string_view request) {
  const UniqueFd program(memfd_create("profconv-llvm", MFD_CLOEXEC));
  if (!program.valid()) return FileError(kName, errno);
  RETURN_IF_ERROR(WriteAll(program.get(), kName, {wire::kProgram, wire::kProgramSize}));
  // It is in no folder, so it cannot find the libraries that came with this program.
  absl::StatusOr<std::string> reply = RunProgram({absl::StrCat("/proc/self/fd/", program.get())},
                                                 request, {"LD_LIBRARY_PATH=" + LibraryPath()});
  if (absl::IsNotFound(reply.status())) {
    return Because(kNoLlvm, absl::NotFoundError("it takes LLVM, which cannot be loaded"));
  }
  return absl::IsUnknown(reply.status()) ? absl::DataLossError("LLVM cannot read it") : reply;
}

// What was unpacked or downloaded is at no path.
void PutFile(const LlvmFile& file, std::string& request) {
  struct stat facts = {};
  const bool is_stored = stat(std::string(file.path).c_str(), &facts) == 0 &&
                         static_cast<uint64_t>(facts.st_size) == file.whole.size();
  wire::Put(request, Std(file.path));
  wire::Put(request, file.part.empty() ? 0 : file.part.data() - file.whole.data());
  wire::Put(request, file.part.size());
  wire::Put(request, Std(is_stored ? "" : file.part));
}

}  // namespace

absl::StatusOr<LlvmFrames> ReadWithLlvm(const LlvmFile& binary, const LlvmFile& debug_file,
                                        absl::Span<const ElfAddress> addresses) {
  std::string request;
  wire::Put(request, "frames");
  PutFile(binary, request);
  PutFile(debug_file, request);
  for (const ElfAddress address : addresses) wire::Put(request, address.value());
  ASSIGN_OR_RETURN(const std::string bytes, Ask(request));
  wire::Reader reply(bytes);
  LlvmFrames result;
  std::vector<Frame> frames;
  for (size_t i = 0; i < addresses.size(); ++i) {
    LlvmFrames::Symbol& symbol = result.symbols.emplace_back();
    symbol.start = ElfAddress(reply.Number());
    symbol.limit = ElfAddress(reply.Number());
    for (uint64_t left = reply.Number(); left > 0 && !reply.empty(); --left)
      symbol.names.emplace_back(reply.Text());
    frames.clear();
    for (uint64_t left = reply.Number(); left > 0 && !reply.empty(); --left) {
      Frame& frame = frames.emplace_back();
      frame.name = TakeText(reply);
      frame.system_name = TakeText(reply);
      frame.file = TakeText(reply);
      for (int64_t* number : {&frame.start_line, &frame.line, &frame.column})
        *number = static_cast<int64_t>(reply.Number());
      if (frame.system_name.empty() && left > 1) frames.pop_back();
    }
    result.frames.Set(i, frames);
  }
  return result;
}

absl::StatusOr<std::vector<MachineInstruction>> Disassemble(absl::string_view processor,
                                                            uint64_t address,
                                                            absl::string_view code) {
  std::string request;
  wire::Put(request, "disassemble");
  wire::Put(request, Std(processor));
  wire::Put(request, address);
  wire::Put(request, Std(code));
  ASSIGN_OR_RETURN(const std::string bytes, Ask(request));
  std::vector<MachineInstruction> instructions;
  for (wire::Reader reply(bytes); !reply.empty(); address += instructions.back().size) {
    const uint64_t size = reply.Number();
    const auto words = absl::StrSplit(TakeText(reply), absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
    instructions.push_back({address, size, absl::StrJoin(words, " ")});
  }
  return instructions;
}

}  // namespace profconv
