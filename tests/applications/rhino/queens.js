function* placements(size, placed) {
    if (placed.length === size) {
        yield placed;
        return;
    }
    for (let column = 0; column < size; column++) {
        if (placed.every((other, row) => other !== column && Math.abs(other - column) !== placed.length - row)) {
            yield* placements(size, placed.concat(column));
        }
    }
}

var boards = new java.util.TreeSet();
for (var board of placements(Number(arguments[0]), [])) {
    boards.add(JSON.stringify(board).replace(/\D/g, ""));
}
var thread = new java.lang.Thread(() => print(boards.size(), boards.first(), boards.last()));
thread.start();
thread.join();
try {
    java.lang.Integer.parseInt("eight");
} catch (failure) {
    print(failure.javaException);
}
