// A program of a few kilobytes with inlining, methods, a cold part and calls through the PLT.

extern "C" void Report(long value);

namespace shop {

volatile long stock;

template <typename T>
struct Cart {
  __attribute__((always_inline)) T Price(T count) const { return count * unit + stock; }
  __attribute__((noinline)) T Total(T count) const;
  T unit;
};

template <typename T>
T Cart<T>::Total(T count) const {
  T sum = 0;
  for (T i = 0; i < count; ++i) {
    sum += Price(i);
    if (__builtin_expect(sum == 99, 0)) Report(Price(sum));
  }
  return sum;
}

long Sell(long count) {
  // A frame of unknown size needs a frame pointer, and an aligned one an expression.
  auto* room = static_cast<char*>(__builtin_alloca(count));
  alignas(64) const Cart<long> cart = {reinterpret_cast<long>(room)};
  return cart.Total(count) + cart.Price(count);
}

}  // namespace shop
