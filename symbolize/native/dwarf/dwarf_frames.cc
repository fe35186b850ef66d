#include "symbolize/native/dwarf/dwarf_frames.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "symbolize/native/dwarf/aranges.h"
#include "symbolize/native/dwarf/line_table.h"
#include "symbolize/native/dwarf/qualified_names.h"
#include "symbolize/native/dwarf/scopes.h"

namespace profconv::dwarf {
namespace {

constexpr uint32_t kNoUnit = UINT32_MAX;

// Real code is inlined a few dozen deep.
constexpr size_t kMaxFrames = 1024;

bool IsCppLanguage(uint64_t language) {
  constexpr uint64_t kDialects[] = {0x04, 0x11, 0x19, 0x1a, 0x21, 0x2a, 0x2b};
  return std::find(std::begin(kDialects), std::end(kDialects), language) != std::end(kDialects);
}

// For each address, the first unit that claims it.
class UnitMap {
 public:
  explicit UnitMap(absl::Span<const ElfAddress> addresses)
      : addresses_(addresses), units_(addresses.size(), kNoUnit), unclaimed_(addresses.size()) {}

  void Claim(uint32_t unit, ElfAddress start, ElfAddress limit) {
    size_t i = std::lower_bound(addresses_.begin(), addresses_.end(), start) - addresses_.begin();
    for (; i < addresses_.size() && addresses_[i] < limit; ++i) {
      unclaimed_ -= units_[i] == kNoUnit ? 1 : 0;
      units_[i] = std::min(units_[i], unit);
    }
  }

  bool is_complete() const { return unclaimed_ == 0; }
  uint32_t operator[](size_t index) const { return units_[index]; }

 private:
  absl::Span<const ElfAddress> addresses_;
  std::vector<uint32_t> units_;
  size_t unclaimed_;
};

// Gives for each unit whether .debug_aranges lists it.
std::vector<bool> ClaimByIndex(const DwarfFile& file, UnitMap& map) {
  const std::vector<uint64_t>& offsets = file.unit_offsets();
  std::vector<bool> is_listed(offsets.size());
  ForEachListedRange(file.sections().aranges, file.sections().order,
                     [&](uint64_t offset, ElfAddress start, ElfAddress limit) {
                       const size_t unit =
                           std::lower_bound(offsets.begin(), offsets.end(), offset) -
                           offsets.begin();
                       if (unit == offsets.size() || offsets[unit] != offset) return;
                       map.Claim(unit, start, limit);
                       is_listed[unit] = true;
                     });
  return is_listed;
}

// Clang writes no .debug_aranges, so its units must be asked. Gives false if one is damaged.
bool ClaimByRoots(const DwarfFile& file, const std::vector<bool>& is_listed, UnitMap& map) {
  bool ok = true;
  for (size_t i = 0; i < is_listed.size() && !map.is_complete(); ++i) {
    if (is_listed[i]) continue;
    const std::unique_ptr<Unit> unit = Unit::Open(file, file.unit_offsets()[i], /*root_only=*/true);
    ok &= unit != nullptr;
    if (unit == nullptr) continue;
    unit->ForEachRange(unit->root(),
                       [&](ElfAddress start, ElfAddress limit) { map.Claim(i, start, limit); });
  }
  return ok;
}

}  // namespace

struct DwarfFrames::Hit {
  uint32_t unit = 0;
  std::vector<ElfAddress> addresses;

  std::optional<LineTable> lines;
  std::vector<Position> positions;
  SplitUnit split;
  Scopes scopes;
  std::vector<std::string> names;  // By scope: see QualifiedNames.
  bool lacks_file = false;
  std::string problem;
};

DwarfFrames::DwarfFrames(const ElfFile& file, const ElfFile* supplement,
                         const SplitPaths& split_paths, absl::Span<const ElfAddress> addresses,
                         DemangleStyle style, Executor& executor)
    : path_(file.path()), style_(style) {
  Load(file, supplement, split_paths, addresses, /*whole=*/false, executor);
  // Link-time optimization and dwz make units refer to each other.
  if (sections_->lacks_units() && file_->missed_a_place())
    Load(file, supplement, split_paths, addresses, /*whole=*/true, executor);
}

void DwarfFrames::Load(const ElfFile& file, const ElfFile* supplement,
                       const SplitPaths& split_paths, absl::Span<const ElfAddress> addresses,
                       bool whole, Executor& executor) {
  hits_.clear();
  places_.assign(addresses.size(), {});
  lacks_file_ = false;
  executor.For(supplement != nullptr ? 2 : 1, [&](size_t i) {
    if (i == 0)
      sections_.emplace(file, "", executor, addresses.first(whole ? 0 : addresses.size()));
    if (i == 1) supplement_sections_.emplace(*supplement, "", executor);
  });
  absl::Status status = sections_->status();
  if (supplement != nullptr) {
    status.Update(supplement_sections_->status());
    supplement_.emplace(supplement_sections_->get(), nullptr, nullptr);
  }
  problem_ = std::string(status.message());
  file_.emplace(sections_->get(), supplement_ ? &*supplement_ : nullptr, nullptr);
  AssignToUnits(addresses);

  const SplitUnits split_units(split_paths, executor);
  executor.For(hits_.size(), [&](size_t i) { Read(hits_[i], split_units); });
  for (const Hit& hit : hits_) {
    if (!problem_.empty()) break;
    problem_ = hit.problem;
    lacks_file_ = hit.lacks_file;
  }
}

DwarfFrames::~DwarfFrames() = default;

void DwarfFrames::AssignToUnits(absl::Span<const ElfAddress> addresses) {
  UnitMap map(addresses);
  const bool ok = ClaimByRoots(*file_, ClaimByIndex(*file_, map), map) && file_->is_whole();
  if (!ok && problem_.empty()) problem_ = absl::StrCat(path_, ": .debug_info is damaged");
  std::vector<uint32_t> hit_of(file_->unit_offsets().size(), kNoUnit);
  for (size_t i = 0; i < addresses.size(); ++i) {
    if (map[i] == kNoUnit) continue;
    uint32_t& hit = hit_of[map[i]];
    if (hit == kNoUnit) {
      hit = hits_.size();
      hits_.emplace_back().unit = map[i];
    }
    places_[i] = {hit, static_cast<uint32_t>(hits_[hit].addresses.size())};
    hits_[hit].addresses.push_back(addresses[i]);
  }
}

void DwarfFrames::Read(Hit& hit, const SplitUnits& split_units) const {
  const Unit* unit = file_->unit(hit.unit);
  if (unit != nullptr) {
    hit.positions = hit.lines.emplace(*unit).Find(hit.addresses);
    if (!hit.lines->ok()) hit.problem = absl::StrCat(path_, ": .debug_line is damaged");
    if (unit->root().Has(kDwoName)) {
      hit.split = split_units.Find(*unit);
      if (hit.split.unit != nullptr) {
        unit = hit.split.unit;
      } else {
        hit.problem =
            absl::StrCat("no ", unit->Text(unit->root(), kDwoName), " of this build was found");
        hit.lacks_file = true;
      }
    }
    hit.scopes = FindScopes(*unit, hit.addresses);
    if (IsCppLanguage(unit->root().Number(kLanguage)) && style_ != DemangleStyle::kNone) {
      hit.names = QualifiedNames(hit.scopes.list, style_);
    }
  }
  if (unit == nullptr || hit.scopes.is_damaged) {
    hit.problem = absl::StrCat(path_, ": .debug_info is damaged in the unit at offset ",
                               file_->unit_offsets()[hit.unit]);
  }
}

void DwarfFrames::Get(size_t index, std::vector<Frame>& frames) {
  frames.clear();
  const Place place = places_[index];
  if (place.hit == kNoUnit || !hits_[place.hit].lines) return;
  Hit& hit = hits_[place.hit];
  Position position = hit.positions[place.index];
  const auto add = [&](const Scope& scope, absl::string_view name) {
    frames.push_back({scope.name, name, hit.lines->Path(position.file), scope.start_line,
                      position.line, position.column});
  };
  uint32_t at = hit.scopes.innermost[place.index];
  if (at == Scope::kNone && position.file != Position::kNoFile) add(Scope(), "");
  for (size_t depth = 0; at != Scope::kNone; ++depth) {
    if (depth > kMaxFrames) return frames.clear();
    const Scope& scope = hit.scopes.list[at];
    if (!scope.name.empty() || scope.caller == Scope::kNone) {
      add(scope, at < hit.names.size() ? absl::string_view(hit.names[at]) : "");
    }
    position = scope.call;
    at = scope.caller;
  }
}

void DwarfFrames::ForEachChecksum(LineTable::ChecksumVisitor visit) const {
  for (const Hit& hit : hits_) {
    if (hit.lines) hit.lines->ForEachChecksum(visit);
  }
}

}  // namespace profconv::dwarf
