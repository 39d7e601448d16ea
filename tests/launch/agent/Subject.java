class Subject {
    static int calls;

    static String text() {
        calls++;
        return "red one";
    }
}
