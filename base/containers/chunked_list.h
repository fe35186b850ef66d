#ifndef PROFCONV_BASE_CONTAINERS_CHUNKED_LIST_H_
#define PROFCONV_BASE_CONTAINERS_CHUNKED_LIST_H_

#include <cstddef>
#include <vector>

namespace profconv {

// A list of millions of items. Unlike a vector it copies nothing as it grows and gives memory back
// as it shrinks. Unlike a deque, whose chunks are tiny, it finds an item with one load from memory.
template <typename T>
class ChunkedList {
 public:
  size_t size() const { return size_; }

  T& operator[](size_t index) { return chunks_[index / kChunkSize][index % kChunkSize]; }

  void Add(const T& item) {
    if (size_++ % kChunkSize == 0) chunks_.emplace_back().reserve(kChunkSize);
    chunks_.back().push_back(item);
  }

  void RemoveLast() {
    chunks_.back().pop_back();
    if (--size_ % kChunkSize == 0) chunks_.pop_back();
  }

 private:
  static constexpr size_t kChunkSize = size_t{1} << 15;

  std::vector<std::vector<T>> chunks_;
  size_t size_ = 0;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_CONTAINERS_CHUNKED_LIST_H_
