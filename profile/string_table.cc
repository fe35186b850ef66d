#include "profile/string_table.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/containers/hash_index.h"
#include "base/text.h"

namespace profconv {

struct StringTable::Storage {
  StringId InternValid(absl::string_view text) {
    const auto next = static_cast<StringId>(strings.size());
    const StringId id = index.FindOrAdd(HashBytes(0, text.data(), text.size()), next,
                                        [&](StringId other) { return strings[other] == text; });
    if (id == next) strings.push_back(Keep(text));
    return id;
  }

  absl::string_view Keep(absl::string_view text) {
    if (blocks.empty() || blocks.back().capacity() - blocks.back().size() < text.size()) {
      const size_t usual = size_t{4096} << std::min<size_t>(blocks.size(), 8);
      blocks.emplace_back().reserve(std::max(usual, text.size()));
    }
    std::vector<char>& block = blocks.back();
    block.insert(block.end(), text.begin(), text.end());
    return {block.data() + block.size() - text.size(), text.size()};
  }

  std::vector<std::vector<char>> blocks;  // None grows past its capacity, so text never moves.
  std::vector<absl::string_view> strings;
  HashIndex index;
};

StringTable::StringTable() : storage_(std::make_unique<Storage>()) { storage_->InternValid(""); }

StringTable::StringTable(const StringTable& other) : StringTable() {
  for (const absl::string_view text : other.storage_->strings) storage_->InternValid(text);
}

StringTable& StringTable::operator=(const StringTable& other) { return *this = StringTable(other); }
StringTable::StringTable(StringTable&&) noexcept = default;
StringTable& StringTable::operator=(StringTable&&) noexcept = default;
StringTable::~StringTable() = default;

StringId StringTable::Intern(absl::string_view text) {
  return IsValidUtf8(text) ? storage_->InternValid(text) : storage_->InternValid(ToValidUtf8(text));
}

absl::string_view StringTable::operator[](StringId id) const { return storage_->strings[id]; }

size_t StringTable::size() const { return storage_->strings.size(); }

}  // namespace profconv
