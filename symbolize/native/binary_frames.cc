#include "symbolize/native/binary_frames.h"

#include <elf.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "profile/mapping_traits.h"
#include "symbolize/demangle/demangle.h"
#include "symbolize/native/dwarf/dwarf_frames.h"
#include "symbolize/native/elf/function_starts.h"
#include "symbolize/native/elf/plt.h"
#include "symbolize/native/elf/section_data.h"
#include "symbolize/native/elf/symbols.h"
#include "symbolize/native/elf/vdso.h"
#include "symbolize/native/folded_code.h"
#include "symbolize/native/go/go_table.h"

namespace profconv {
namespace {

// The addresses that have no frames yet.
struct Rest {
  Rest(absl::Span<const ElfAddress> all, const Answers& answers) {
    for (size_t i = 0; i < all.size(); ++i) {
      if (answers.Has(i)) continue;
      addresses.push_back(all[i]);
      indices.push_back(i);
    }
  }

  std::vector<ElfAddress> addresses;
  std::vector<uint32_t> indices;
};

bool IsMangled(absl::string_view name) {
  return absl::StartsWith(name, "_Z") || absl::StartsWith(name, "_R");
}

// Whether a symbol that shares its code with others is not the function that DWARF describes there.
// An alias made on purpose is mostly a part of that name, as "malloc" is of "__libc_malloc".
bool IsAnotherFunction(absl::string_view symbol, absl::string_view described, bool may_be_folded) {
  if (IsMangled(described)) return !AreVariants(symbol, described);
  const auto is_word = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  return may_be_folded && std::all_of(described.begin(), described.end(), is_word) &&
         !absl::StrContains(described, symbol) && !absl::StrContains(symbol, described);
}

// Gives the outermost frame the symbol's name, which is the one that other tools show.
void ApplySymbol(const SymbolMatcher::Match& symbol, DemangleStyle style, bool may_be_folded,
                 Frame& frame) {
  const absl::string_view described = frame.system_name;
  if (symbol.name.empty()) return;
  // Where the linker folded several functions into one, the lines are those of the described one.
  const bool is_folded =
      symbol.has_aliases && IsAnotherFunction(symbol.name, described, may_be_folded);
  const bool is_doubtful = symbol.is_label || is_folded;
  const bool is_part = !described.empty() && absl::StartsWith(symbol.name, described) &&
                       absl::StartsWith(symbol.name.substr(described.size()), ".");
  if (is_doubtful && !is_part && !described.empty()) return;
  // Go's linker marks assembly so, and Go's own table does not.
  if (is_part && symbol.name.substr(described.size()) == ".abi0") return;
  // What DWARF's scopes make of a name is for where no symbol has the whole of it.
  if (IsMangled(symbol.name) || (!is_part && symbol.name != described)) frame.name = {};
  frame.system_name = symbol.name;
  // "f.cold" and "f.constprop.0" are f, as they are in C++ once the parameters are dropped.
  if (is_part && style != DemangleStyle::kFull && !IsMangled(described) && frame.name.empty() &&
      !TryDemangle(described, style)) {
    frame.name = described;
  }
}

class FrameReader {
 public:
  FrameReader(const Binary& binary, absl::Span<const ElfAddress> addresses, DemangleStyle style,
              DebugFiles& debug_files, Executor& executor, const DwarfReader& other_reader)
      : other_reader_(other_reader),
        binary_(binary),
        addresses_(addresses),
        style_(style),
        debug_files_(debug_files),
        executor_(executor) {}

  BinaryFrames Run() && {
    // Go's own table is quicker to read than its DWARF, and says the same.
    FromGoTable();
    if (const Rest rest(addresses_, result_.answers); !rest.addresses.empty()) {
      debug_file_ = binary_.debug_file();
      FromSymbolsAndDwarf(rest);
      FromStubs(Rest(addresses_, result_.answers));
    }
    for (const ElfFile* file : {&binary_.file(), debug_file_}) {
      if (file != nullptr) file->Evict(file->bytes());
    }
    return std::move(result_);
  }

 private:
  void NoteDamage(absl::string_view problem, bool lacks_file = false) {
    if (!result_.damage.empty()) return;
    result_.damage = std::string(problem);
    result_.lacks_file = lacks_file;
  }

  void FromGoTable() {
    const std::optional<GoTable> table = GoTable::Open(binary_.file());
    for (size_t i = 0; table && i < addresses_.size(); ++i) {
      table->Find(addresses_[i], frames_);
      result_.answers.Set(i, frames_);
    }
  }

  void FromStubs(const Rest& rest) {
    const std::vector<std::string> names =
        IsVdso(binary_.recorded_path()) ? NameVdsoBodies(binary_.file(), rest.addresses)
                                        : NamePltStubs(binary_.file(), debug_file_, rest.addresses);
    for (size_t i = 0; i < names.size(); ++i) {
      if (!names[i].empty()) result_.answers.Set(rest.indices[i], Frame{names[i]});
    }
  }

  std::unique_ptr<ElfFile> OpenMiniDebugInfo() {
    const ElfFile::Section* section = binary_.file().FindSection(".gnu_debugdata");
    if (section == nullptr) return nullptr;
    const std::string name = absl::StrCat(binary_.file().path(), ": .gnu_debugdata");
    absl::StatusOr<std::string> bytes = Decompress(section->bytes, name);
    absl::StatusOr<std::unique_ptr<ElfFile>> file =
        bytes.ok() ? ElfFile::FromBytes(*std::move(bytes), name) : bytes.status();
    NoteDamage(file.status().message());
    return file.ok() ? *std::move(file) : nullptr;
  }

  std::vector<SymbolMatcher::Match> MatchSymbols(absl::Span<const ElfAddress> addresses) {
    SymbolMatcher matcher(addresses);
    const ElfFile& file = binary_.file();
    if (debug_file_ != nullptr && debug_file_->FindSectionOfType(SHT_SYMTAB) != nullptr) {
      matcher.Add(*debug_file_);
      if (debug_file_ != &file) matcher.Add(file);
    } else {
      matcher.Add(file);
      mini_debug_info_ = OpenMiniDebugInfo();
      if (mini_debug_info_ != nullptr) matcher.Add(*mini_debug_info_);
    }
    std::vector<SymbolMatcher::Match> matches = matcher.Matches();
    // A label must not lend its name to a later function whose own symbol was stripped.
    const FunctionStarts starts(file);
    for (size_t i = 0; i < matches.size(); ++i) {
      if (matches[i].is_label && starts.AtOrBefore(addresses[i]) > matches[i].start) {
        matches[i] = {};
      }
    }
    SymbolMatcher::Aliases aliases;
    for (const SymbolMatcher::Match& match : matches) {
      if (match.has_aliases) aliases[match.start];
    }
    matcher.FindAliases(aliases);
    const bool linker_folds = MayHaveFoldedCode(debug_file_ != nullptr ? *debug_file_ : file);
    for (const auto& [start, names] : aliases) {
      if (std::string name = FoldedName(names, linker_folds); !name.empty())
        folded_[start] = std::move(name);
    }
    return matches;
  }

  void OpenDwarf(absl::Span<const ElfAddress> addresses) {
    if (const FileLink link = SupplementLink(*debug_file_); !link.path.empty()) {
      supplement_ = debug_files_.FindSupplement(*debug_file_, link.path, link.id);
      if (supplement_ == nullptr) {
        NoteDamage(absl::StrCat("no ", link.path, " of this build was found"), /*lacks_file=*/true);
      }
    }
    const dwarf::SplitPaths split_paths = {
        debug_files_.places().OfPackage(binary_.file(), *debug_file_, binary_.recorded_path()),
        [&](absl::string_view compile_dir, absl::string_view name) {
          return debug_files_.places().OfDwo(binary_.file(), compile_dir, name);
        }};
    dwarf_.emplace(*debug_file_, supplement_.get(), split_paths, addresses, style_, executor_);
    NoteDamage(dwarf_->problem(), dwarf_->lacks_file());
  }

  void FromSymbolsAndDwarf(const Rest& rest) {
    const std::vector<SymbolMatcher::Match> symbols = MatchSymbols(rest.addresses);
    const bool has_dwarf = debug_file_ != nullptr && HasDwarf(*debug_file_);
    absl::StatusOr<Answers> others = Answers();
    // Only the built-in reader follows references into a dwz file.
    if (has_dwarf && other_reader_ && SupplementLink(*debug_file_).path.empty()) {
      others = other_reader_(*debug_file_, rest.addresses);
      NoteDamage(others.status().message());
    } else if (has_dwarf) {
      OpenDwarf(rest.addresses);
    }
    const bool may_be_folded = has_dwarf && MayHaveFoldedCode(*debug_file_);
    for (size_t i = 0; i < symbols.size(); ++i) {
      // The lines and inlined frames of shared code are those of just one of its functions.
      if (const auto folded =
              symbols[i].has_aliases ? folded_.find(symbols[i].start) : folded_.end();
          folded != folded_.end()) {
        result_.answers.Set(rest.indices[i], Frame{folded->second});
        continue;
      }
      frames_.clear();
      if (dwarf_) {
        dwarf_->Get(i, frames_);
      } else if (others.ok()) {
        others->Get(i, frames_);
      }
      if (frames_.empty()) frames_.emplace_back();
      ApplySymbol(symbols[i], style_, may_be_folded, frames_.back());
      if (frames_.back().system_name.empty()) continue;
      RespellMoldStub(frames_.back());
      if (style_ != DemangleStyle::kFull) {
        for (Frame& frame : frames_) DropInternalPrefix(frame);
      }
      result_.answers.Set(rest.indices[i], frames_);
    }
    if (!dwarf_) return;
    dwarf_->ForEachChecksum([&](absl::string_view path, absl::string_view md5) {
      result_.source_md5s.emplace(path, md5);
    });
  }

  // Inside the GNU C library "f" is "__GI_f", and would be two functions once it is also inlined.
  static void DropInternalPrefix(Frame& frame) {
    absl::string_view name = frame.name.empty() ? frame.system_name : frame.name;
    if (absl::ConsumePrefix(&name, "__GI_")) frame.name = name;
  }

  void RespellMoldStub(Frame& frame) {
    absl::string_view name = frame.system_name;
    if (!absl::ConsumeSuffix(&name, "$plt") && !absl::ConsumeSuffix(&name, "$pltgot")) return;
    stub_name_ = absl::StrCat(name, "@plt");
    frame.system_name = stub_name_;
  }

  const DwarfReader& other_reader_;
  const Binary& binary_;
  absl::Span<const ElfAddress> addresses_;
  DemangleStyle style_;
  DebugFiles& debug_files_;
  Executor& executor_;

  const ElfFile* debug_file_ = nullptr;
  std::unique_ptr<ElfFile> mini_debug_info_;
  SharedElf supplement_;
  std::optional<dwarf::DwarfFrames> dwarf_;
  absl::flat_hash_map<ElfAddress, std::string> folded_;  // By start.
  std::string stub_name_;
  std::vector<Frame> frames_;
  BinaryFrames result_;
};

}  // namespace

BinaryFrames ReadFrames(const Binary& binary, absl::Span<const ElfAddress> addresses,
                        DemangleStyle style, DebugFiles& debug_files, Executor& executor,
                        const DwarfReader& other_reader) {
  return FrameReader(binary, addresses, style, debug_files, executor, other_reader).Run();
}

}  // namespace profconv
