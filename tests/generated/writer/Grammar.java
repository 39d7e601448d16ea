package writer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The forms of expressions and simple statements. <name> stands for a form of that name or type. */
final class Grammar {
    /** A line gives a name and then its forms, between semicolons. A class's first form needs no variable. */
    private static final String TEXT = """
            int: (<int> <operator> <int>); (<int> <operator> <int>); (<int> <shift> <int>); (<int> <division> <divisor>)
            int: (-<int>); (~<int>); ((<narrow>) <int>); ((int) <long>); ((int) <float>); ((int) <double>); (<boolean> ? 1 : 0)
            int: <Base>.value; <Base>.next.value; <Base>.further().value; <Base>.tiny; <Base>.letter; <Base>.small; <Base>.shared
            int: <Left>.left.value; <Right>.right; <Numbers>.first; <Pair>.count(); <Pair>.second().next.value; total; Lazy.number
            int: <Base>.step(<int>); <Base>.divide(<divisor>); <Shape>.area(); <Shape>.twice(); <IntUnaryOperator>.applyAsInt(<int>)
            int: <int[]>[<index>]; <byte[]>[<index>]; <char[]>[<index>]; <short[]>[<index>]; <int[][]>[<index>][<index>]
            int: <int[]>.length; <byte[]>.length; <Object[]>.length; <Base[]>[<index>].next.value; <Shape[]>[<index>].area()
            int: <Integer>.intValue(); <Integer>.compareTo(0); <String>.length(); <String>.charAt(<index>); <String>.indexOf(<int>); <String>.compareTo(<String>)
            int: Math.<extreme>(<int>, <int>); Math.abs(<int>); Integer.<count>(<int>); Long.<count>(<long>); Integer.reverseBytes(<int>)
            int: Integer.rotateLeft(<int>, <int>); Long.compare(<long>, <long>); Double.compare(<double>, <double>); Math.floorMod(<int>, <divisor>)
            int: Objects.checkIndex(<index>, <int[]>.length); addToValue(<Base>, <int>); stepByHandle(<Base>, <int>); Outcome.summary(<Object>)
            int: (<Base>.value++); (<int[]>[<index>] += <int>); Arrays.mismatch(<int[]>, <int[]>); Math.addExact(<int>, <int>)
            long: (<long> <operator> <long>); (<long> <shift> <int>); (<long> <division> <divisor>); (<long> <division> (<long> | 1))
            long: (-<long>); ((long) <int>); ((long) <float>); ((long) <double>); <Base>.wide; <long[]>[<index>]; <Long>.longValue()
            long: Math.<extreme>(<long>, <long>); Math.abs(<long>); Math.multiplyHigh(<long>, <long>); Long.rotateRight(<long>, <int>)
            float: (<float> <real> <float>); (-<float>); ((float) <int>); ((float) <long>); ((float) <double>); <Base>.single
            float: <float[]>[<index>]; Math.<extreme>(<float>, <float>); Math.abs(<float>)
            double: (<double> <real> <double>); (-<double>); ((double) <int>); ((double) <long>); ((double) <float>); <Base>.real
            double: <double[]>[<index>]; Math.<extreme>(<double>, <double>); Math.<function>(<double>)
            boolean: (<int> <order> <int>); (<int> <order> <int>); (<index> <order> <index>); (<long> <order> <long>); (<int> % 2 == 0)
            boolean: (<float> <order> <float>); (<double> <order> <double>); (!<boolean>); (<boolean> && <boolean>); (<boolean> || <boolean>)
            boolean: (<Object> == <Object>); (<Object> == null); (<Base> != null); (<Object> instanceof <class>); <class>.class.isInstance(<Object>)
            boolean: (<Object>.getClass() == <class>.class); <Object>.getClass().isArray(); <Base>.flag; <boolean[]>[<index>]
            boolean: <String>.equals(<Object>); swapNext(<Base>, <Base>, <Base>); (Integer.compareUnsigned(<int>, <int>) <order> 0)
            Object: anything; <Base>.any; <Object[]>[<index>]; <Pair>.first(); <Base>; <int[]>; <Integer>; <Shape>; <Object[]>
            Base: CONSTANT; <Base>.next; <Base>.next; <Base[]>[<index>]; <Left>.left; <Pair>.second(); <Shape>.base(); <Base>.copy(); current
            Base: new Base(); <Left>; <Right>; nextByHandle(<Base>); Base.class.cast(<Base>.any); ((Base) <Object[]>[<index>])
            Left: new Left(); <Left[]>[<index>]; <Leaf>; ((Left) <Base>.any)
            Right: new Right()
            Leaf: new Leaf(); ((Leaf) <Base>.any)
            Numbers: new Numbers(); <Numbers[]>[<index>]
            Shape: <Left>; <Numbers>; <Shape[]>[<index>]
            Pair: PAIR; new Pair(<Object>, <Base>, <int>)
            String: "a constant of some length"; ("sixteen letters and " + <int>)
            Integer: Integer.valueOf(<int>)
            Long: Long.valueOf(<long>)
            IntUnaryOperator: adder(<Base>); <lambda>
            int[]: <Base>.ints; TABLE; (new int[<length>]); <int[][]>[<index>]; <int[]>.clone(); Arrays.copyOf(<int[]>, <length>)
            long[]: (new long[<length>])
            byte[]: (new byte[<length>])
            boolean[]: (new boolean[<length>])
            char[]: (new char[<length>]); <String>.toCharArray()
            short[]: (new short[<length>])
            float[]: (new float[<length>])
            double[]: (new double[<length>])
            Object[]: <Base[]>; <Shape[]>; filled(new Object[<length>], <Base>); Arrays.copyOf(<Object[]>, <length>)
            Base[]: <Base>.children; <Left[]>
            Left[]: filled(new Left[<length>], <Left>)
            Numbers[]: filled(new Numbers[<length>], new Numbers())
            Shape[]: <Left[]>; <Numbers[]>
            int[][]: (new int[16][<length>])
            effect: <Base>.value = <int>; <Base>.next = <Base>; <Base>.any = <Object>; <Base>.wide += <long>; <Base>.real = <double>
            effect: <Base>.single = <float>; <Base>.tiny += <int>; <Base>.letter -= <int>; <Base>.flag = <boolean>; <Base>.shared = <int>
            effect: <Base>.ints = <int[]>; <Left>.left = <Base>; total += <int>; current = <Base>; anything = <Object>
            effect: <int[]>[<index>] = <int>; <long[]>[<index>] = <long>; <byte[]>[<index>] += <int>; <char[]>[<index>] ^= <int>
            effect: <short[]>[<index>] -= <int>; <boolean[]>[<index>] = <boolean>; <float[]>[<index>] = <float>; <double[]>[<index>] = <double>
            effect: <Object[]>[<index>] = <Object>; <Object[]>[<index>] = <Leaf>; <Base[]>[<index>] = <Base>; <int[][]>[<index>] = <int[]>
            effect: System.arraycopy(<int[]>, <index>, <int[]>, <index>, 3); System.arraycopy(<Object[]>, <index>, <Object[]>, <index>, 2)
            effect: Arrays.fill(<int[]>, <int>); Arrays.fill(<byte[]>, 1, <index>, (byte) <int>); setElement(<int[]>, <index>, <int>)
            write of <Base>.value: <Base>.value = <int>; addToValue(<Base>, 3); <Base>.step(5); total += Lazy.number
            write of <Base>.next.value: <Base>.next = <Base>; swapNext(<Base>, <Base>.next, <Base>); <Base>.value++
            write of <int[]>[1]: <int[]>[<index>]++; setElement(<int[]>, 1, <int>); Arrays.fill(<int[]>, <int>); System.arraycopy(<int[]>, 0, <int[]>, 1, 2)
            length: 16; 33; (16 + (<int> & 7)); (16 + <int> % 20)
            divisor: 2; 3; 7; 8; -1; -4; 1000; 0x40000000; Integer.MAX_VALUE; Integer.MIN_VALUE; (<int> | 1); <int>
            operator: +; +; -; *; &; |; ^
            shift: <<; >>; >>>
            division: /; %
            real: +; -; *; /; %
            order: <; <=; >; >=; ==; !=
            narrow: byte; char; short
            extreme: min; max
            count: bitCount; numberOfLeadingZeros; numberOfTrailingZeros
            function: abs; sqrt; floor; ceil; rint
            int constant: 0; 1; 2; 3; 5; 8; 31; 32; 255; 256; (-1); (-128); 65535; 0x12345678; Integer.MAX_VALUE; Integer.MIN_VALUE
            long constant: 0L; 1L; 7L; 64L; (-1L); 0xffffffffL; 0x80000000L; (1L << 40); Long.MAX_VALUE; Long.MIN_VALUE
            float constant: 0f; (-0f); 1f; 0.1f; 3e9f; Float.NaN; Float.MIN_VALUE; Float.NEGATIVE_INFINITY
            double constant: 0d; (-0d); 1d; 2d; 0.1; (-1e19); Double.NaN; Double.MAX_VALUE; Double.POSITIVE_INFINITY
            boolean constant: true; never; (!never); (small > 3); (small != 2)
            """;

    private static final Map<String, List<String>> FORMS = new HashMap<>();

    static {
        for (String line : TEXT.split("\n")) {
            String[] parts = line.split(": ", 2);
            FORMS.computeIfAbsent(parts[0], name -> new java.util.ArrayList<>()).addAll(List.of(parts[1].split("; ")));
        }
    }

    static List<String> formsOf(String name) {
        return FORMS.get(name);
    }
}
