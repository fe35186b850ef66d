/** Three threads wait in stand, and then the main one prints a line. */
public class Queue {
  static void stand() {
    while (true) java.util.concurrent.locks.LockSupport.park(); // The wait.
  }

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < 3; i++) {
      Thread thread = new Thread(Queue::stand, "in \"line\"");
      thread.start();
      while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
    }
    System.out.println("ready");
  }
}
