// Needs no library, so that it links for any system.
namespace shop {

volatile int total;

[[gnu::always_inline]] inline void Add(int n) { total = total + n; }

[[gnu::noinline]] void Pay(int n) { Add(n); }

}  // namespace shop

extern "C" void start() { shop::Pay(shop::total); }
