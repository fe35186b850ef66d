#include "symbolize/files/back_ends.h"

#include <elf.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "symbolize/demangle/demangle.h"
#include "symbolize/demangle/printed_names.h"
#include "symbolize/native/binary_frames.h"
#include "symbolize/native/folded_code.h"
#include "symbolize/reasons.h"

namespace profconv {
namespace {

using Addresses = absl::Span<const ElfAddress>;

LlvmFile WholeFile(const ElfFile& file) { return {file.path(), file.bytes(), file.bytes()}; }

LlvmFile ImageOf(const ForeignFile& file, const ForeignFile::Image* image) {
  return {file.path(), file.bytes(), image != nullptr ? image->bytes : file.bytes()};
}

bool HasDescriptors(const ElfFile& file) {
  return file.machine() == EM_PPC64 && file.FindSection(".opd") != nullptr;
}

bool HasDwarf(const Binary& binary) {
  return binary.debug_file() != nullptr && profconv::HasDwarf(*binary.debug_file());
}

SharedForeign FindGsym(const FoundBinary& found, DebugFiles& debug_files, std::string& problem) {
  return debug_files.FindGsym(found.file.path(), found.build_id(), found.recorded_path, problem);
}

Failure Stripped(const std::string& problem) {
  return {FailureKind::kNoSymbols,
          absl::StrCat("it is stripped", problem.empty() ? "" : ", and ", problem), "",
          kNoDebugFile};
}

FileFrames ReadElf(const Binary& binary, Addresses addresses, const BackEnd::Context& context,
                   const DwarfReader& other_reader) {
  BinaryFrames read = ReadFrames(binary, addresses, context.style, context.debug_files,
                                 context.executor, other_reader);
  FileFrames result = {std::move(read.answers), Uncovered()};
  if (!read.damage.empty()) {
    Failure& told = result.answers.function_count() > 0 ? result.loss : result.failure;
    told = {FailureKind::kDamaged, std::move(read.damage), "",
            read.lacks_file ? kNoSplitDwarf : Reason()};
  } else if (binary.debug_file() == nullptr &&
             binary.file().FindSectionOfType(SHT_SYMTAB) == nullptr) {
    result.failure = Stripped(binary.debug_file_problem());
  }
  if (binary.file().is_cut_short()) {
    result.failure = {FailureKind::kDamaged, "the file is cut short", "", kNoBinary};
  }
  return result;
}

class Builtin final : public BackEnd {
 public:
  FileFrames Read(const FoundBinary& found, Addresses addresses,
                  const Context& context) const override {
    if (found.binary == nullptr || HasDescriptors(found.binary->file())) {
      return {{}, {FailureKind::kNoSource, "only LLVM reads it", "", kNeedsLlvm}};
    }
    return ReadElf(*found.binary, addresses, context, nullptr);
  }
};

class Llvm final : public BackEnd {
 public:
  FileFrames Read(const FoundBinary& found, Addresses addresses,
                  const Context& context) const override {
    const Binary* elf = found.binary;
    std::string problem;
    SharedForeign debug_file;
    LlvmFile debug_info;
    if (elf != nullptr && HasDwarf(*elf)) {
      debug_info = WholeFile(*elf->debug_file());
    } else if (elf == nullptr && found.image->has_debug_info) {
      debug_info = ImageOf(*found.foreign, found.image);
    } else {
      if (elf == nullptr) {
        debug_file = context.debug_files.FindDebugFile(*found.foreign, *found.image,
                                                       found.recorded_path, problem);
      }
      if (debug_file == nullptr) debug_file = FindGsym(found, context.debug_files, problem);
      if (debug_file != nullptr)
        debug_info = ImageOf(*debug_file, debug_file->FindImage(found.build_id()));
    }
    // Stubs, Go's table and the symbols themselves are the same to both back ends.
    if (elf != nullptr && debug_file == nullptr && !HasDescriptors(elf->file())) {
      return ReadElf(*elf, addresses, context, ReadDwarf);
    }

    FileFrames result;
    absl::StatusOr<LlvmFrames> read = ReadWithLlvm(LlvmFileOf(found), debug_info, addresses);
    if (absl::IsDataLoss(read.status()) && !debug_info.part.empty()) {
      result.loss = {FailureKind::kDamaged, absl::StrCat(debug_info.path, " is damaged")};
      read = ReadWithLlvm(LlvmFileOf(found), {}, addresses);
    }
    context.debug_files.files().NoteShortage(read.status());
    if (!read.ok()) {
      return {{},
              {FailureKind::kDamaged, std::string(read.status().message()), "",
               HasReason(read.status(), kNoLlvm) ? kNoLlvm : Reason()}};
    }
    for (size_t i = 0; i < addresses.size(); ++i) Answer(*read, i, context.style, result.answers);
    result.failure = debug_info.part.empty() ? Stripped(problem) : Uncovered();
    if (result.answers.function_count() == 0 && !result.loss.problem.empty()) {
      result.failure = std::exchange(result.loss, {});
    }
    return result;
  }

 private:
  static absl::StatusOr<Answers> ReadDwarf(const ElfFile& file, Addresses addresses) {
    ASSIGN_OR_RETURN(LlvmFrames read, ReadWithLlvm({}, WholeFile(file), addresses));
    return std::move(read.frames);
  }

  static void Answer(const LlvmFrames& read, size_t index, DemangleStyle style, Answers& answers) {
    const std::vector<std::string>& symbols = read.symbols[index].names;
    if (symbols.size() > 1) {
      std::vector<SymbolMatcher::Alias> aliases;
      aliases.reserve(symbols.size());
      for (const std::string& name : symbols) aliases.push_back({name, false});
      const std::string folded = FoldedName(aliases, /*linker_folds=*/true);
      if (!folded.empty()) return answers.Set(index, Frame{folded});
    }
    std::vector<Frame> frames;
    read.frames.Get(index, frames);
    if (frames.empty()) frames.emplace_back();
    // A PDB has only readable names for its functions, and decorated ones for its symbols.
    absl::string_view& outermost = frames.back().system_name;
    if (!symbols.empty() &&
        (outermost.empty() || (!TryDemangle(outermost, DemangleStyle::kShort) &&
                               TryDemangle(symbols[0], DemangleStyle::kShort)))) {
      outermost = symbols[0];
      frames.back().name = {};
    }
    if (outermost.empty()) return;
    std::vector<std::string> names(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
      if (!frames[i].name.empty()) continue;
      names[i] = ShortenCppName(frames[i].system_name, style);
      if (names[i] != frames[i].system_name && !TryDemangle(frames[i].system_name, style))
        frames[i].name = names[i];
    }
    answers.Set(index, frames);
  }
};

}  // namespace

const BackEnd& BackEnd::For(const FoundBinary& found, Symbolizer wanted, DebugFiles& debug_files) {
  static constexpr Builtin kBuiltin;
  static constexpr Llvm kLlvm;
  if (wanted == Symbolizer::kBuiltin || (found.binary != nullptr && found.file.is_damaged()))
    return kBuiltin;
  if (wanted == Symbolizer::kLlvm || found.binary == nullptr ||
      HasDescriptors(found.binary->file()))
    return kLlvm;
  std::string unused;
  if (FindGsym(found, debug_files, unused) != nullptr && !HasDwarf(*found.binary)) return kLlvm;
  return kBuiltin;
}

LlvmFile LlvmFileOf(const FoundBinary& found) {
  if (found.binary != nullptr) return WholeFile(found.binary->file());
  return found.foreign->format() == ForeignFile::Format::kPdb
             ? LlvmFile()
             : ImageOf(*found.foreign, found.image);
}

}  // namespace profconv
