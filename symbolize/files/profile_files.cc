#include "symbolize/files/profile_files.h"

#include <elf.h>

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/text.h"
#include "profile/mapping_traits.h"
#include "symbolize/files/linked_address.h"
#include "symbolize/reasons.h"

namespace profconv {
namespace {

// Not a kernel, a GSYM file, or a package of split DWARF.
bool HasUserCode(const ObjectFile& file) {
  if (file.elf == nullptr) return !file.is_gsym();
  const std::vector<ElfFile::Segment>& segments = file.elf->segments();
  return std::any_of(segments.begin(), segments.end(), [](const ElfFile::Segment& segment) {
    return segment.is_code() && segment.address.value() >> 63 == 0;
  });
}

absl::flat_hash_set<StringId> FindSharedIds(const Profile& profile) {
  absl::flat_hash_set<StringId> shared;
  absl::flat_hash_map<StringId, absl::string_view> name_of;
  for (const Mapping& mapping : profile.mappings) {
    if (mapping.build_id == 0 || KindOf(profile, mapping) != MappingKind::kFile) continue;
    const absl::string_view name = BinaryName(profile.strings[mapping.file]);
    if (name_of.emplace(mapping.build_id, name).first->second != name) {
      shared.insert(mapping.build_id);
    }
  }
  return shared;
}

}  // namespace

ProfileFiles::ProfileFiles(const Profile& profile, BinaryFinder& finder)
    : profile_(profile), finder_(finder), recorded_(profile), shared_ids_(FindSharedIds(profile)) {
  ChooseMainProgram();
}

bool ProfileFiles::IsClaimed(const ObjectFile& file) const {
  return std::any_of(profile_.mappings.begin(), profile_.mappings.end(), [&](const Mapping& one) {
    return file.HasId(profile_.strings[one.build_id]) || file.HasNameOf(profile_.strings[one.file]);
  });
}

bool ProfileFiles::IsOfMainProgram(const Mapping& mapping) const {
  const Mapping& first = profile_.mappings[0];
  return mapping.file == first.file && mapping.build_id == 0 &&
         (KindOf(profile_, mapping) == MappingKind::kFile ||
          (&mapping == &first && first.file == 0));
}

bool ProfileFiles::FitsMainProgram(const ObjectFile& file) const {
  // A mapping without a name is a converter's stand-in for a missing memory map.
  if (profile_.mappings.empty() || profile_.mappings[0].file == 0) return true;
  for (MappingId id = 0; id < profile_.mappings.size(); ++id) {
    const Mapping& mapping = profile_.mappings[id];
    if (!IsOfMainProgram(mapping)) continue;
    const RecordedFile recorded = recorded_.Of(mapping);
    const FoundBinary found = finder_.Adopt(file, recorded, Evidence::kLayout);
    if (recorded.size != 0) {
      if (found.FitsExactly(recorded)) return true;
      continue;
    }
    // With no size to compare, all its addresses must at least be code.
    for (LocationId at = 0; at < profile_.locations.size(); ++at) {
      const Location& location = profile_.locations[at];
      if (location.mapping == id && !LinkedAddress(found, &mapping, location.address)) return false;
    }
    return true;
  }
  return false;
}

const char* ProfileFiles::WhatSpeaksAgainst(const ObjectFile& file) const {
  static constexpr char kUnrelated[] = "nothing in the profile has its build ID or its name";
  if (main_program_) return kUnrelated;
  if (profile_.mappings.empty()) return IsSharedLibrary(file.path()) ? kUnrelated : nullptr;
  const Mapping& first = profile_.mappings[0];
  // A list of libraries may well have one that the process never loaded.
  if (!IsOfMainProgram(first) ||
      (IsSharedLibrary(file.path()) && !IsSharedLibrary(profile_.strings[first.file]))) {
    return kUnrelated;
  }
  if (first.file != 0) {
    const FoundBinary known = finder_.Find(recorded_.Of(first));
    if (known && known.evidence >= Evidence::kInode && !AreOfOneBuild(known.file, file)) {
      return kUnrelated;
    }
  }
  return FitsMainProgram(file) ? nullptr
                               : "nothing in the profile has its build ID or its name, and its "
                                 "code does not fit the main program's";
}

void ProfileFiles::ChooseMainProgram() {
  const std::vector<ObjectFile>& given = finder_.debug_files().all_given();
  std::vector<const ObjectFile*> claimed;
  for (const ObjectFile& file : given) {
    if (IsClaimed(file)) claimed.push_back(&file);
  }
  for (const ObjectFile& file : given) {
    if (file.path() == finder_.paths().vmlinux || !HasUserCode(file)) continue;
    // The debug file of one that is used is used too, under whatever name.
    const auto is_its_own = [&](const ObjectFile* other) {
      return other == &file || (!file.ids().empty() && other->HasId(file.ids()[0]));
    };
    if (std::any_of(claimed.begin(), claimed.end(), is_its_own)) continue;
    const char* why = WhatSpeaksAgainst(file);
    if (why == nullptr) {
      main_program_ = file;
      claimed.push_back(&file);
    } else if (!file.ids().empty() || !file.is_debug_only()) {
      unused_.push_back({file.path(), why});
    }
  }
}

FoundBinary ProfileFiles::Find(const Mapping* mapping) const {
  if (mapping == nullptr) {
    return main_program_
               ? finder_.Adopt(main_program_, {main_program_.path()}, Evidence::kUsersWord)
               : FoundBinary();
  }
  const MappingKind kind = KindOf(profile_, *mapping);
  const bool is_named_file = kind == MappingKind::kFile || kind == MappingKind::kVdso;
  if (is_named_file && !HasLoadAddress(*mapping)) {
    return {
        nullptr,
        {FailureKind::kNoSource, "the input does not say where it was loaded", "", kNoLoadAddress}};
  }
  // Other producers give a build ID and no name.
  const bool is_file = is_named_file || (mapping->file == 0 && mapping->build_id != 0);
  const bool is_given = main_program_ && IsOfMainProgram(*mapping);
  if (!is_file && !is_given) return {};
  RecordedFile recorded = recorded_.Of(*mapping);
  if (is_given) {
    recorded.path = main_program_.path();
    FoundBinary found = finder_.Adopt(main_program_, recorded, Evidence::kLayout);
    if (mapping->file == 0 || found.Fits(recorded)) return found;
    recorded = recorded_.Of(*mapping);
  }
  FoundBinary found = finder_.Find(recorded);
  // Copies under other names share an ID rightly, and then their code has the same size.
  if (found && shared_ids_.contains(mapping->build_id) && !found.file.HasNameOf(recorded.path) &&
      !found.FitsExactly(recorded)) {
    return {nullptr,
            {FailureKind::kWrongFile, "another file of the profile has the same build ID", "",
             kNoBinary}};
  }
  return found;
}

void ProfileFiles::WarnOfUnused(Diagnostics& diagnostics) const {
  for (const auto& [path, why] : unused_) {
    diagnostics.Warning(Printable(absl::StrCat(path, ": not used, since ", why)));
  }
}

}  // namespace profconv
