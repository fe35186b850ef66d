#include "converters/perf/order/deferred_chains.h"

#include <cstring>
#include <memory>

#include "converters/perf/format/sample.h"

namespace profconv::perf {
namespace {

constexpr size_t kMarkerAndCookieSize = 16;

// Load swaps bytes if it must, and so it also gives a value in the file's order.
template <typename T>
void Store(T value, ByteOrder order, char* at) {
  value = Load<T>(reinterpret_cast<const char*>(&value), order);
  std::memcpy(at, &value, sizeof value);
}

}  // namespace

bool DeferredChains::TakeSample(const Event& event, const Record& record) {
  Sample sample;
  if (!DecodeSample(event, record.bytes.begin(), sample) ||
      sample.callchain.size() < kMarkerAndCookieSize) {
    return false;
  }
  ByteReader end(sample.callchain.substr(sample.callchain.size() - kMarkerAndCookieSize),
                 event.order);
  if (end.U64() != kChainUserDeferred) return false;
  const uint64_t cookie = end.U64();
  const size_t start = sample.callchain.data() - record.bytes.data();
  Waiting waiting = {&event, record.misc, std::string(record.bytes), start,
                     start + sample.callchain.size()};
  for (const auto* chains : {&chains_, &last_round_chains_}) {
    const auto chain = chains->find(cookie);
    if (chain == chains->end()) continue;
    Join(waiting, chain->second);
    return true;
  }
  waiting_[cookie].push_back(std::move(waiting));
  return true;
}

void DeferredChains::AddChain(const Event& event, const Record& record) {
  ByteReader body = record.Body(event.order);
  const uint64_t cookie = body.U64();
  const absl::string_view chain = body.Array(body.U64(), 8);
  if (const auto samples = waiting_.extract(cookie)) {
    for (const Waiting& sample : samples.mapped()) Join(sample, chain);
  }
  chains_[cookie] = std::string(chain);
}

void DeferredChains::EndRound() { last_round_chains_ = std::exchange(chains_, {}); }

void DeferredChains::Finish() {
  for (const auto& [cookie, samples] : std::exchange(waiting_, {})) {
    for (const Waiting& sample : samples) Join(sample, {});
  }
  chains_.clear();
  last_round_chains_.clear();
}

void DeferredChains::Join(const Waiting& sample, absl::string_view user_chain) {
  const ByteOrder order = sample.event->order;
  user_chain = user_chain.substr(0, (UINT16_MAX - sample.bytes.size()) / 8 * 8);
  auto joined = std::make_shared<std::string>(sample.bytes);
  joined->replace(sample.chain_end - 8, 8, user_chain.data(), user_chain.size());
  char* bytes = joined->data();
  Store<uint64_t>(kChainUser, order, bytes + sample.chain_end - kMarkerAndCookieSize);
  Store<uint64_t>((sample.chain_end - sample.chain_start + user_chain.size()) / 8 - 1, order,
                  bytes + sample.chain_start - 8);
  Store<uint16_t>(joined->size(), order, bytes + 6);
  emit_(*sample.event, {kRecordSample, sample.misc, *joined}, joined);
}

}  // namespace profconv::perf
