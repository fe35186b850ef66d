public class Shop {
  static volatile long total;

  static void pay() {
    for (int i = 0; i < 1_000_000; i++) total += i;
  }

  public static void main(String[] words) {
    for (long end = System.nanoTime() + 1_500_000_000L; System.nanoTime() < end; ) pay();
  }
}
