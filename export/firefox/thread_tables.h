#ifndef PROFCONV_EXPORT_FIREFOX_THREAD_TABLES_H_
#define PROFCONV_EXPORT_FIREFOX_THREAD_TABLES_H_

#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/json/writer.h"
#include "report/flame/stack_tree.h"
#include "report/frame_kind.h"
#include "report/stacks.h"

namespace profconv::firefox {

// In the order of meta.categories.
enum Category : int { kOther, kUser, kKernel, kJit };

// The tables of stacks, frames, functions and strings that each thread has of its own.
class ThreadTables {
 public:
  // `library_of` has, for each mapping, its place in `libs`.
  ThreadTables(const Profile& profile, const StackTable& stacks,
               const std::vector<int32_t>& library_of);

  // The row of a sample's stack.
  int32_t Add(size_t sample);
  // Writes the tables as members of the open object, and empties them for the next thread.
  void Flush(json::Writer& out);

 private:
  // Gives each distinct key a row.
  template <typename Key>
  struct Table {
    int32_t Add(const Key& key) {
      const auto [entry, is_new] = rows.try_emplace(key, keys.size());
      if (is_new) keys.push_back(key);
      return entry->second;
    }

    absl::flat_hash_map<Key, int32_t> rows;
    std::vector<Key> keys;
  };
  using Frame = std::tuple<int32_t, int64_t, int32_t, int32_t,
                           int32_t>;  // Function, line, category, depth, symbol.
  using Func = std::tuple<int32_t, int32_t, int32_t, int64_t>;  // Name, file, resource, line.
  using Named = std::pair<int32_t, int32_t>;                    // Library, name.
  struct Tables {
    Table<Frame> frames;
    Table<Func> functions;
    Table<Named> resources;
    Table<Named> symbols;
    // Each text has one address, which is quicker to compare than it is.
    Table<std::pair<const char*, size_t>> strings;
  };

  int32_t AddText(absl::string_view text) {
    return tables_.strings.Add({text.data(), text.size()});
  }
  int32_t AddFrame(FrameId id);

  const StackTable& stacks_;
  const std::vector<int32_t>& library_of_;
  const FrameKinds kinds_;
  Tables tables_;
  flame::StackTree tree_;  // Its keys are rows of frames. The root has no row, and the rest follow.
  // The rows of this thread's samples, where the stamp is this thread's.
  struct Known {
    uint32_t stamp = 0;
    int32_t row = 0;
  };
  uint32_t stamp_ = 1;
  std::vector<Known> known_samples_;
};

}  // namespace profconv::firefox

#endif  // PROFCONV_EXPORT_FIREFOX_THREAD_TABLES_H_
