#include "symbolize/files/profiled_code.h"

#include <elf.h>

#include <algorithm>
#include <utility>

#include "base/concurrency/executor.h"
#include "base/io/file.h"
#include "base/status.h"
#include "profile/mapping_traits.h"
#include "symbolize/files/back_ends.h"
#include "symbolize/files/linked_address.h"
#include "symbolize/jit/jitdump.h"
#include "symbolize/native/binary_frames.h"
#include "symbolize/native/elf/function_starts.h"
#include "symbolize/native/elf/symbols.h"

namespace profconv {
namespace {

constexpr uint64_t kLargestFunction = uint64_t{4} << 20;

absl::string_view ProcessorOf(uint32_t machine, ByteOrder order) {
  const bool is_big = order == ByteOrder::kBig;
  switch (machine) {
      // clang-format off
    case EM_X86_64: return "x86_64";
    case EM_386: return "i386";
    case EM_AARCH64: return "aarch64";
    case EM_PPC64: return is_big ? "powerpc64" : "powerpc64le";
    case EM_RISCV: return "riscv64";
    case EM_S390: return "s390x";
    default: return "";
      // clang-format on
  }
}

struct Code {
  absl::string_view processor;
  ElfAddress start;
  absl::string_view bytes;
};

Code InElf(const Binary& binary, ElfAddress address) {
  const ElfFile& file = binary.file();
  const ElfAddress addresses[] = {address};
  SymbolMatcher matcher(addresses);
  if (binary.debug_file() != nullptr) matcher.Add(*binary.debug_file());
  matcher.Add(file);
  SymbolMatcher::Match symbol = matcher.Matches()[0];
  if (symbol.name.empty() || symbol.is_label) {
    // Without a symbol the end is unknown, so the code goes on a little past the address.
    constexpr uint64_t kMore = 256;
    symbol.start = FunctionStarts(file).AtOrBefore(address).value_or(address);
    symbol.size = address - symbol.start + kMore;
  }
  return {ProcessorOf(file.machine(), file.order()), symbol.start,
          file.is_debug_only() ? "" : file.BytesAt(symbol.start).substr(0, symbol.size)};
}

absl::StatusOr<Code> InForeign(const FoundBinary& found, ElfAddress address) {
  ASSIGN_OR_RETURN(const LlvmFrames read, ReadWithLlvm(LlvmFileOf(found), {}, {address}));
  const LlvmFrames::Symbol& symbol = read.symbols[0];
  const ForeignFile::Image& image = *found.image;
  for (const ForeignFile::Code& section : image.code) {
    const uint64_t into = symbol.start.value() - image.base - section.from_base;
    if (symbol.names.empty() || image.is_debug_only || into >= section.size ||
        section.offset + into > image.bytes.size())
      continue;
    return Code{image.processor, symbol.start,
                image.bytes.substr(section.offset + into, symbol.limit - symbol.start)};
  }
  return Code();
}

absl::StatusOr<ProfiledCode::Function> Decode(const Code& code, RuntimeAddress start) {
  if (code.bytes.empty() || code.bytes.size() > kLargestFunction) {
    return absl::NotFoundError("the file does not tell where the function's code is");
  }
  if (code.processor.empty()) return absl::UnimplementedError("the processor is not supported");
  ProfiledCode::Function function = {start, start + code.bytes.size()};
  ASSIGN_OR_RETURN(function.instructions,
                   Disassemble(code.processor, code.start.value(), code.bytes));
  return function;
}

}  // namespace

ProfiledCode::ProfiledCode(const Profile& profile, BinaryStore& binaries)
    : profile_(profile), files_(profile, FinderOf(binaries)) {}

FoundBinary ProfiledCode::Find(MappingId mapping) const {
  return mapping == kNoMapping ? FoundBinary() : files_.Find(&profile_.mappings[mapping]);
}

std::string ProfiledCode::PathOf(MappingId mapping) const {
  const FoundBinary found = Find(mapping);
  return found ? found.file.path() : "";
}

std::optional<std::string> ProfiledCode::SourceChecksum(const Location& location,
                                                        absl::string_view path) const {
  const FoundBinary found = Find(location.mapping);
  if (found.binary == nullptr) return std::nullopt;
  const auto address = LinkedAddress(found, &profile_.mappings[location.mapping], location.address);
  if (!address) return std::nullopt;
  Executor executor(1);
  const BinaryFrames read = ReadFrames(*found.binary, {*address}, DemangleStyle::kNone,
                                       files_.finder().debug_files(), executor);
  const auto md5 = read.source_md5s.find(path);
  return md5 != read.source_md5s.end() ? std::optional(md5->second) : std::nullopt;
}

absl::StatusOr<ProfiledCode::Function> ProfiledCode::Disassemble(LocationId id) const {
  const Location& location = profile_.locations[id];
  if (location.mapping == kNoMapping) return absl::NotFoundError("the profile has no addresses");
  const Mapping& mapping = profile_.mappings[location.mapping];
  if (const auto pid = JitMappingPid(profile_.strings[mapping.file])) return FromJitDump(id, *pid);
  const FoundBinary found = Find(location.mapping);
  const auto address = found ? LinkedAddress(found, &mapping, location.address) : std::nullopt;
  if (!address) {
    return Because(
        found.failure.cause,
        absl::NotFoundError(absl::StrCat(
            profile_.strings[mapping.file], ": ",
            found.failure.problem.empty() ? "no file has its code" : found.failure.problem)));
  }
  ASSIGN_OR_RETURN(const Code code, found.binary != nullptr ? InElf(*found.binary, *address)
                                                            : InForeign(found, *address));
  return Decode(code, location.address - (*address - code.start));
}

absl::StatusOr<ProfiledCode::Function> ProfiledCode::FromJitDump(LocationId id, int64_t pid) const {
  const RuntimeAddress address = profile_.locations[id].address;
  const absl::Span<const Line> lines = profile_.locations.lines(id);
  for (const auto& [its_pid, path] : profile_.origin.jit_dumps) {
    if (its_pid != pid || lines.empty()) continue;
    ASSIGN_OR_RETURN(const std::unique_ptr<MappedFile> file, MappedFile::Open(path));
    const JitDump dump = JitDump::Parse(file->bytes()).value_or(JitDump());
    const absl::string_view name =
        profile_.strings[profile_.functions[lines.back().function].system_name];
    const JitDump::Code* match = nullptr;
    for (const JitDump::Code& code : dump.codes) {
      if (address - code.start >= code.size || code.name != name) continue;
      if (match != nullptr && (match->start != code.start || match->bytes != code.bytes)) {
        return absl::NotFoundError("it was compiled more than once to the same place");
      }
      match = &code;
    }
    if (match == nullptr) continue;
    return Decode(
        {ProcessorOf(dump.machine, dump.order), ElfAddress(match->start.value()), match->bytes},
        match->start);
  }
  return absl::NotFoundError("generated code is only in the jitdump of the recording itself");
}

}  // namespace profconv
