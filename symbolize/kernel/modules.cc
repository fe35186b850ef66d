#include "symbolize/kernel/modules.h"

#include <elf.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/io/file.h"
#include "base/path.h"
#include "symbolize/kernel/reasons.h"
#include "symbolize/native/binary_frames.h"

namespace profconv {
namespace {

// "/lib/modules/R/snd-pcm.ko.xz" and "[snd_pcm]" are both "snd_pcm".
std::string ModuleName(absl::string_view file) {
  file = BaseName(file);
  if (absl::ConsumePrefix(&file, "[")) absl::ConsumeSuffix(&file, "]");
  return absl::StrReplaceAll(file.substr(0, file.find(".ko")), {{"-", "_"}});
}

SharedElf OpenModule(const std::string& path) {
  if (absl::EndsWith(path, ".ko")) return OpenElfOrNull(path);
  absl::StatusOr<std::string> bytes = ReadRegularFile(path);
  if (bytes.ok()) bytes = Decompress(*bytes, path);
  if (!bytes.ok()) return nullptr;
  absl::StatusOr<std::unique_ptr<ElfFile>> file = ElfFile::FromBytes(*std::move(bytes), path);
  return file.ok() ? *std::move(file) : nullptr;
}

class Module {
 public:
  Module(const SourceContext& context, BinaryFinder& finder, Batch& batch)
      : context_(context),
        finder_(finder),
        batch_(batch),
        recorded_(RecordedFile::Of(context.profile, *batch.mapping)),
        name_(ModuleName(recorded_.path)) {}

  void Resolve(const SymbolList& list) {
    FromList(list);
    // Where all have names, only lines are left to gain, and no server is asked for those.
    const bool needs_names = !batch_.answers.HasAll(batch_.addresses.size());
    SharedElf file = FindDebugFile();
    if (file == nullptr && needs_names) file = FindInstalled();
    if (file != nullptr && (needs_names || HasDwarf(*file))) FromFile(file);
  }

 private:
  void FromList(const SymbolList& list) {
    const std::string loaded_id =
        BuildIdInNotesFile(absl::StrCat("/sys/module/", name_, "/notes/.note.gnu.build-id"));
    const bool can_compare = !recorded_.build_id.empty() && !loaded_id.empty();
    const bool is_loaded = can_compare && BuildIdMatches(recorded_.build_id, loaded_id);
    // Its own build ID vouches for the running kernel's list, whatever kernel the profile has.
    const SharedKallsyms symbols =
        list.symbols == nullptr && is_loaded ? finder_.kallsyms().Live() : list.symbols;
    batch_.failure = list.failure;
    if (symbols == nullptr || symbols->empty()) return;
    batch_.failure = {FailureKind::kNotFound, "kallsyms does not list the profiled module", "",
                      kNoModuleFile};
    if (symbols->is_cut_short()) batch_.failure = list.failure;
    const std::optional<RuntimeAddress> first = symbols->StartOf(name_);
    if (name_.empty() || !first) return;
    const Mapping& mapping = *batch_.mapping;
    // Where the module was loaded again, its first function is still on its first page.
    constexpr uint64_t kPage = 4096;
    uint64_t shift = first->value() / kPage * kPage - mapping.start.value() / kPage * kPage;
    if (list.shift == 0U && mapping.Contains(*first)) shift = 0;
    if (shift != 0 && !HasLoadAddress(mapping)) return;
    if (list.is_live && (can_compare ? !is_loaded : shift != 0)) return;
    batch_.failure = Uncovered();
    for (size_t i = 0; i < batch_.addresses.size(); ++i) {
      const std::optional<Kallsyms::Symbol> symbol = symbols->Find(batch_.addresses[i] + shift);
      if (symbol && symbol->module == name_) batch_.answers.Set(i, Frame{symbol->name});
    }
  }

  bool IsRight(const SharedElf& file, bool is_named_by_user) const {
    return file != nullptr && file->type() == ET_REL &&
           (recorded_.build_id.empty() ? is_named_by_user
                                       : BuildIdMatches(recorded_.build_id, file->build_id()));
  }

  // From the places that are quick to search, and likely to have DWARF.
  SharedElf FindDebugFile() const {
    DebugFiles& files = finder_.debug_files();
    std::vector<SharedElf> found;
    for (const SharedElf& file : files.given()) {
      if (IsRight(file, ModuleName(file->path()) == name_)) found.push_back(file);
    }
    const auto offer = [&](SharedElf file) {
      if (IsRight(file, false)) found.push_back(std::move(file));
    };
    if (!recorded_.build_id.empty()) {
      for (const std::string& path : files.places().OfModule(recorded_.build_id, recorded_.path)) {
        offer(OpenElfOrNull(path));
      }
      offer(files.FindByBuildId(recorded_.build_id, name_ + ".ko"));
    }
    const auto best = std::find_if(found.begin(), found.end(),
                                   [](const SharedElf& file) { return HasDwarf(*file); });
    return best != found.end() ? *best : found.empty() ? nullptr : found[0];
  }

  SharedElf FindInstalled() const {
    if (const std::string& symfs = finder_.paths().symfs; !symfs.empty()) {
      SharedElf file = OpenModule(PathInRoot(symfs, recorded_.path));
      if (IsRight(file, true)) return file;
    }
    if (recorded_.build_id.empty()) return nullptr;
    SharedElf file = OpenModule(recorded_.path);
    if (!IsRight(file, false) && batch_.answers.function_count() == 0) {
      file = finder_.debug_files().Download(recorded_.build_id, Debuginfod::Kind::kDebugInfo);
    }
    return IsRight(file, false) ? file : nullptr;
  }

  void FromFile(const SharedElf& file) {
    const Mapping& mapping = *batch_.mapping;
    if (!HasLoadAddress(mapping)) return;
    std::vector<ElfAddress> addresses;
    addresses.reserve(batch_.addresses.size());
    for (const RuntimeAddress address : batch_.addresses) {
      // Those outside the module must not break the order.
      const uint64_t offset = std::min(address - mapping.start, ElfFile::kMaxModuleSize);
      addresses.push_back(address < mapping.start ? ElfAddress() : ElfFile::kModuleStart + offset);
    }
    const BinaryFrames found =
        ReadFrames(finder_.Adopt(file, recorded_.path), addresses, context_.options.demangle,
                   finder_.debug_files(), context_.executor);
    batch_.answers = Combine(batch_.answers, found.answers);
    batch_.failure = Uncovered();
  }

  // The list shows where the kernel put the code. For a file that is only worked out, so its frames
  // count where the list agrees or is silent.
  Answers Combine(const Answers& from_list, const Answers& from_file) const {
    Answers combined;
    std::vector<Frame> listed;
    std::vector<Frame> frames;
    for (size_t i = 0; i < batch_.addresses.size(); ++i) {
      from_list.Get(i, listed);
      from_file.Get(i, frames);
      const bool agrees =
          listed.empty() || (!frames.empty() && frames.back().system_name == listed[0].system_name);
      combined.Set(i, agrees ? frames : listed);
    }
    return combined;
  }

  const SourceContext& context_;
  BinaryFinder& finder_;
  Batch& batch_;
  const RecordedFile recorded_;
  const std::string name_;
};

}  // namespace

void ResolveModule(const SourceContext& context, const SymbolList& list, BinaryFinder& finder,
                   Batch& batch) {
  Module(context, finder, batch).Resolve(list);
}

}  // namespace profconv
