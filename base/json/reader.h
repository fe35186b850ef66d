#ifndef PROFCONV_BASE_JSON_READER_H_
#define PROFCONV_BASE_JSON_READER_H_

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/input.h"
#include "base/json/pattern.h"

namespace profconv::json {

// Streams JSON documents through a Pattern. It holds only a few thousand tokens at a time.
//
// It takes what producers write beyond the standard: a comma before a closing bracket, NaN and
// Infinity, and half of a surrogate pair, which becomes U+FFFD.
class Reader {
 public:
  static constexpr size_t kMaxDepth = size_t{1} << 20;

  // With more than one thread (0 is one for each core), a pattern's functions may be called on
  // another than the caller's, though one at a time.
  Reader(Input& input, int threads);

  // `text` must outlive the reader. `name` is for messages.
  Reader(absl::string_view text, absl::string_view name);

  ~Reader();

  // Reads the next document. An error names the input and the byte. Its code is kDataLoss if the
  // text is cut short or is no longer JSON there; what the pattern was given before that is sound.
  absl::Status Read(const Pattern& root);

  // The same for an input's only document: more text after it is damage.
  absl::Status ReadLast(const Pattern& root);

  // Whether only white space is left.
  bool AtEnd();

  // After an error: whether the text merely ended, inside the outermost array and between its
  // items.
  bool lacks_only_last_bracket() const;

  // For a pattern's functions: ends Read with the error "NAME: PROBLEM at byte N".
  void Fail(absl::string_view problem);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// For probes: those of `paths` that the start of a document has. A path is keys joined by "/", with
// "*" for the items of an array, such as "nodes/*/id".
absl::flat_hash_set<absl::string_view> FindPaths(absl::string_view head,
                                                 std::initializer_list<absl::string_view> paths);

}  // namespace profconv::json

#endif  // PROFCONV_BASE_JSON_READER_H_
