package world;

/** One generated class. */
public interface Case {
    long call(Inputs inputs);
}
