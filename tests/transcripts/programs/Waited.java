/** Drops objects whose monitors have been waited on, but for one of each class. */
public class Waited {
    static class Lock {}

    static class Member extends Thread {}

    static Object[] kept;

    static void use() throws InterruptedException {
        for (int i = 0; i < 10; i++) {
            Lock lock = new Lock();
            synchronized (lock) {
                lock.wait(1);
            }
            Member member = new Member();
            member.start();
            member.join();
            kept = new Object[] {lock, member};
        }
    }

    static void done() {}

    public static void main(String[] arguments) throws InterruptedException {
        use();
        done();
    }
}
