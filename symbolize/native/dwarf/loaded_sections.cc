#include "symbolize/native/dwarf/loaded_sections.h"

#include <elf.h>

#include <iterator>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "symbolize/native/dwarf/aranges.h"
#include "symbolize/native/elf/relocation.h"

namespace profconv::dwarf {
namespace {

// The largest first.
constexpr std::pair<const char*, absl::string_view Sections::*> kWanted[] = {
    {".debug_info", &Sections::info},         {".debug_str", &Sections::str},
    {".debug_line", &Sections::line},         {".debug_ranges", &Sections::ranges},
    {".debug_rnglists", &Sections::rnglists}, {".debug_abbrev", &Sections::abbrev},
    {".debug_addr", &Sections::addr},         {".debug_str_offsets", &Sections::str_offsets},
    {".debug_line_str", &Sections::line_str}, {".debug_aranges", &Sections::aranges},
};

// A .dwo file may have a section of the same name for each type unit, before that of its code.
const ElfFile::Section* LastSection(const ElfFile& file, const std::string& name) {
  const ElfFile::Section* found = file.FindSection(name);
  for (const ElfFile::Section& section : file.sections()) {
    if (section.name == name && !section.bytes.empty()) found = &section;
  }
  return found;
}

}  // namespace

LoadedSections::LoadedSections(const ElfFile& file, absl::string_view suffix, Executor& executor,
                               absl::Span<const ElfAddress> only_for)
    : data_(std::size(kWanted)), relocated_(data_.size()) {
  const auto keep_units = [&](SectionSieve& info) {
    const absl::StatusOr<SectionData> index =
        SectionData::Read(file, file.FindSection(".debug_aranges"));
    KeepUnitsOf(only_for, index.ok() ? index->bytes() : "", file.order(), info);
    lacks_units_ = true;
  };
  // In a module, nothing has its place before the relocations are applied.
  const bool may_lack_units = !only_for.empty() && file.type() != ET_REL;
  const auto load = [&](size_t i) -> absl::Status {
    const ElfFile::Section* section = LastSection(file, absl::StrCat(kWanted[i].first, suffix));
    const bool is_sifted = may_lack_units && kWanted[i].second == &Sections::info;
    ASSIGN_OR_RETURN(data_[i], is_sifted ? SectionData::Read(file, section, keep_units)
                                         : SectionData::Read(file, section));
    absl::string_view bytes = data_[i].bytes();
    if (const ElfFile::Section* table = section ? RelocationsOf(file, *section) : nullptr) {
      relocated_[i] = std::string(bytes);
      data_[i] = SectionData();
      RETURN_IF_ERROR(Relocate(file, *table, relocated_[i]));
      bytes = relocated_[i];
    }
    sections_.*kWanted[i].second = bytes;
    return absl::OkStatus();
  };
  std::vector<absl::Status> statuses(data_.size());
  executor.For(data_.size(), [&](size_t i) { statuses[i] = load(i); });
  sections_.order = file.order();
  for (const absl::Status& status : statuses) status_.Update(status);
}

}  // namespace profconv::dwarf
