#include "symbolize/native/dwarf/split_units.h"

#include <algorithm>
#include <utility>

namespace profconv::dwarf {

struct SplitFile {
  std::unique_ptr<ElfFile> elf;
  std::optional<LoadedSections> sections;
  SectionData index;  // Of a package.
};

namespace {

std::shared_ptr<const SplitFile> OpenSplitFile(const std::string& path, Executor& executor) {
  absl::StatusOr<std::unique_ptr<ElfFile>> elf = ElfFile::Open(path);
  if (!elf.ok()) return nullptr;
  auto file = std::make_shared<SplitFile>();
  file->elf = *std::move(elf);
  file->sections.emplace(*file->elf, ".dwo", executor);
  absl::StatusOr<SectionData> index =
      SectionData::Read(*file->elf, file->elf->FindSection(".debug_cu_index"));
  if (index.ok()) file->index = *std::move(index);
  return file;
}

// The section that a column of a package's index stands for, or null if it is of no use here.
absl::string_view* SectionOfColumn(Sections& sections, uint32_t column, bool is_standard) {
  if (column == 1) return &sections.info;
  if (column == 3) return &sections.abbrev;
  if (column == 6) return &sections.str_offsets;
  return column == 8 && is_standard ? &sections.rnglists : nullptr;
}

// Narrows a package's sections to one unit's parts. The index is a hash table of IDs with a table
// of row numbers beside it, and then, by row and column, the parts' offsets and their sizes.
std::optional<Sections> PartsOf(const SplitFile& package, uint64_t id) {
  Sections sections = package.sections->get();
  ByteReader index(package.index.bytes(), sections.order);
  const bool is_standard = index.U32() != 2;  // GNU's version.
  const uint64_t columns = index.U32();
  const uint64_t rows = index.U32();
  const uint64_t slots = index.U32();
  const absl::string_view ids = index.Array(slots, 8);
  const absl::string_view row_numbers = index.Array(slots, 4);
  const absl::string_view kinds = index.Array(columns, 4);
  const absl::string_view offsets = index.Array(rows * columns, 4);
  const absl::string_view sizes = index.Array(rows * columns, 4);
  if (!index.ok()) return std::nullopt;
  const auto word = [&](absl::string_view table, uint64_t at) {
    return Load<uint32_t>(table.data() + 4 * at, sections.order);
  };
  for (uint64_t tries = 0, at = id; tries < slots; ++tries, at += id >> 32 | 1) {
    const uint64_t slot = at & (slots - 1);
    const uint64_t row = word(row_numbers, slot);
    if (row == 0 || row > rows) break;
    if (Load<uint64_t>(ids.data() + 8 * slot, sections.order) != id) continue;
    for (uint64_t column = 0; column < columns; ++column) {
      absl::string_view* section = SectionOfColumn(sections, word(kinds, column), is_standard);
      if (section == nullptr) continue;
      const uint64_t cell = (row - 1) * columns + column;
      *section = section->substr(std::min<size_t>(word(offsets, cell), section->size()),
                                 word(sizes, cell));
    }
    return sections;
  }
  return std::nullopt;
}

SplitUnit UnitIn(std::shared_ptr<const SplitFile> file, Sections sections, const Unit& skeleton) {
  // These stay in the binary, since the linker must relocate them.
  sections.addr = skeleton.sections().addr;
  sections.ranges = skeleton.sections().ranges;
  SplitUnit split = {std::move(file), std::make_unique<DwarfFile>(sections, nullptr, &skeleton)};
  for (size_t i = 0; i < split.units->unit_offsets().size(); ++i) {
    split.unit = split.units->unit(i);
    if (split.unit != nullptr && split.unit->dwo_id() == skeleton.dwo_id()) return split;
  }
  return {};
}

}  // namespace

SplitUnits::SplitUnits(const SplitPaths& paths, Executor& executor) : paths_(paths) {
  for (const std::string& path : paths.packages) {
    if (auto package = OpenSplitFile(path, executor)) packages_.push_back(std::move(package));
  }
}

SplitUnit SplitUnits::Find(const Unit& skeleton) const {
  if (!skeleton.dwo_id()) return {};
  for (const auto& package : packages_) {
    const std::optional<Sections> parts = PartsOf(*package, *skeleton.dwo_id());
    SplitUnit split = parts ? UnitIn(package, *parts, skeleton) : SplitUnit();
    if (split.unit != nullptr) return split;
  }
  if (!paths_.dwo) return {};
  Executor this_thread(1);  // Units already run in parallel.
  const Entry& root = skeleton.root();
  for (const std::string& path :
       paths_.dwo(skeleton.Text(root, kCompDir), skeleton.Text(root, kDwoName))) {
    const std::shared_ptr<const SplitFile> file = OpenSplitFile(path, this_thread);
    SplitUnit split = file ? UnitIn(file, file->sections->get(), skeleton) : SplitUnit();
    if (split.unit != nullptr) return split;
  }
  return {};
}

}  // namespace profconv::dwarf
