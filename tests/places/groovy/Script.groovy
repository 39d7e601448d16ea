package gro

class Acc {
    int total
    def add(int n, int k = 1) {
        def scaled = n * k
        [1, 2].each { first -> total += first }.each { second -> total += scaled }
        for (int i = 0; i < 2; i++) {
            total += i
        }
        return total
    }
}
def a = new Acc()
println a.add(2)
println "done"
