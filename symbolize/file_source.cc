#include "symbolize/file_source.h"

#include <elf.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/mapping_traits.h"
#include "symbolize/native/binary_frames.h"

namespace profconv {
namespace {

bool IsClaimed(const ElfFile& file, const Profile& profile) {
  return std::any_of(profile.mappings.begin(), profile.mappings.end(), [&](const Mapping& mapping) {
    return BuildIdMatches(profile.strings[mapping.build_id], file.build_id()) ||
           HasNameOf(file, profile.strings[mapping.file]);
  });
}

bool IsProgram(const ElfFile& file) {
  return std::any_of(file.segments().begin(), file.segments().end(), [](const auto& segment) {
    return segment.is_code() && segment.address.value() >> 63 == 0;
  });
}

std::optional<ElfAddress> ToElfAddress(const Binary& binary, const Mapping* mapping,
                                       RuntimeAddress address) {
  // A program that is not position-independent runs where it was linked, whatever else is known.
  // A kernel does not.
  if (binary.file().type() == ET_EXEC && address.value() >> 63 == 0) {
    const ElfAddress same(address.value());
    for (const ElfFile::Segment& segment : binary.file().segments()) {
      if (segment.is_code() && same - segment.address < segment.memory_size) return same;
    }
  }
  if (mapping == nullptr || !mapping->Contains(address)) return std::nullopt;
  // The vdso is no file, and the offset recorded for it means nothing.
  const FileOffset start = IsVdso(binary.recorded_path()) ? FileOffset() : mapping->offset;
  return binary.ToElfAddress(start + (address - mapping->start), start,
                             mapping->limit - mapping->start);
}

Failure Explain(const Binary& binary, const std::string& damage, bool has_addresses) {
  const ElfFile& file = binary.file();
  constexpr char kPassBinary[] = "pass the profiled file with --binary";
  if (file.is_cut_short()) return {FailureKind::kDamaged, "the file is cut short", kPassBinary};
  if (!has_addresses && file.is_debug_only()) {
    return {FailureKind::kNotFound, "its debug file alone does not tell which code was mapped",
            kPassBinary};
  }
  if (!damage.empty()) return {FailureKind::kDamaged, damage, kPassBinary};
  const ElfFile* debug_file = binary.debug_file();
  if (!has_addresses || debug_file != nullptr || file.FindSectionOfType(SHT_SYMTAB) != nullptr) {
    return Uncovered();
  }
  const std::string& problem = binary.debug_file_problem();
  return {FailureKind::kNoSymbols,
          absl::StrCat("it is stripped", problem.empty() ? "" : ", and ", problem),
          "install its debug package, pass --debug-dir, or set DEBUGINFOD_URLS"};
}

// One address of one batch.
struct Question {
  ElfAddress address;
  uint32_t batch;
  uint32_t index;
};

void ResolveIn(const Binary& binary, absl::Span<Batch* const> batches, BinaryFinder& finder,
               const SourceContext& context) {
  std::vector<Question> questions;
  std::vector<bool> has_addresses(batches.size());
  for (uint32_t b = 0; b < batches.size(); ++b) {
    for (uint32_t i = 0; i < batches[b]->addresses.size(); ++i) {
      const auto address = ToElfAddress(binary, batches[b]->mapping, batches[b]->addresses[i]);
      if (!address) continue;
      questions.push_back({*address, b, i});
      has_addresses[b] = true;
    }
  }
  const auto by_address = [](const Question& a, const Question& b) {
    return a.address < b.address;
  };
  const bool was_sorted = std::is_sorted(questions.begin(), questions.end(), by_address);
  if (!was_sorted) std::stable_sort(questions.begin(), questions.end(), by_address);
  std::vector<ElfAddress> addresses;
  for (const Question& question : questions) {
    if (addresses.empty() || addresses.back() != question.address) {
      addresses.push_back(question.address);
    }
  }
  BinaryFrames found = ReadFrames(binary, addresses, context.options.demangle, finder.debug_files(),
                                  context.executor);
  found.damage = std::string(absl::StripPrefix(found.damage, binary.recorded_path() + ": "));
  if (!found.damage.empty() && found.answers.function_count() > 0) {
    context.diagnostics.Warning(Printable(absl::StrCat(
        binary.recorded_path(), ": lines and inlined frames may be missing: ", found.damage)));
    found.damage.clear();
  }
  for (size_t b = 0; b < batches.size(); ++b) {
    const bool is_guess = batches[b]->mapping == nullptr;
    if (!is_guess) batches[b]->failure = Explain(binary, found.damage, has_addresses[b]);
  }
  if (batches.size() == 1 && was_sorted && addresses.size() == batches[0]->addresses.size()) {
    batches[0]->answers = std::move(found.answers);
    return;
  }
  std::vector<Frame> frames;
  size_t at = 0;
  for (const Question& question : questions) {
    if (addresses[at] != question.address) ++at;
    found.answers.Get(at, frames);
    batches[question.batch]->answers.Set(question.index, frames);
  }
}

}  // namespace

FileSource::FileSource(const Profile& profile, BinaryFinder& finder)
    : profile_(profile), finder_(finder) {
  const bool main_is_open = profile.mappings.empty() || profile.mappings[0].build_id == 0;
  const std::vector<SharedElf>& given = finder.debug_files().given();
  const bool main_is_given =
      !profile.mappings.empty() && std::any_of(given.begin(), given.end(), [&](const auto& file) {
        return HasNameOf(*file, profile.strings[profile.mappings[0].file]);
      });
  for (const SharedElf& file : given) {
    const bool is_kernel = file->path() == finder.paths().vmlinux;
    if (is_kernel || !IsProgram(*file) || IsClaimed(*file, profile)) continue;
    // A list of libraries may well have one that the process never loaded.
    const bool can_be_main =
        !IsSharedLibrary(file->path()) ||
        (!profile.mappings.empty() && IsSharedLibrary(profile.strings[profile.mappings[0].file]));
    if (main_is_open && !main_is_given && can_be_main && main_program_ == nullptr) {
      main_program_ = file;
    } else if (!file->build_id().empty() || !file->is_debug_only()) {
      unused_.push_back(file);
    }
  }
}

FoundBinary FileSource::Find(const Mapping* mapping) const {
  if (mapping == nullptr) {
    return {main_program_ ? &finder_.Adopt(main_program_, main_program_->path()) : nullptr, {}};
  }
  const MappingKind kind = KindOf(profile_, *mapping);
  if ((kind == MappingKind::kFile || kind == MappingKind::kVdso) && !HasLoadAddress(*mapping)) {
    return {nullptr,
            {FailureKind::kNoSource, "the input does not say where it was loaded",
             "convert the recording itself with perf_to_profile"}};
  }
  const Mapping& first = profile_.mappings[0];
  const bool is_main = mapping->file == first.file && mapping->build_id == 0 &&
                       (kind == MappingKind::kFile || (mapping == &first && first.file == 0));
  if (is_main && main_program_ != nullptr) {
    return {&finder_.Adopt(main_program_, main_program_->path()), {}};
  }
  // Other producers give a build ID and no name.
  const bool is_file = kind == MappingKind::kFile || kind == MappingKind::kVdso ||
                       (mapping->file == 0 && mapping->build_id != 0);
  return is_file ? finder_.Find(RecordedFile::Of(profile_, *mapping)) : FoundBinary();
}

absl::Status FileSource::Resolve(const SourceContext& context, absl::Span<Batch> batches) {
  std::vector<std::pair<const Binary*, std::vector<Batch*>>> groups;
  for (Batch& batch : batches) {
    FoundBinary found = Find(batch.mapping);
    batch.failure = std::move(found.failure);
    if (found.binary == nullptr) continue;
    if (groups.empty() || groups.back().first != found.binary) groups.push_back({found.binary, {}});
    groups.back().second.push_back(&batch);
  }
  for (const auto& [binary, its_batches] : groups)
    ResolveIn(*binary, its_batches, finder_, context);
  return absl::OkStatus();
}

}  // namespace profconv
