import static com.sun.jdi.request.StepRequest.*;

import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;

/** Replays how Eclipse, VS Code, IntelliJ and jdb launch, attach and work, on HotSpot and on Vitro. */
public final class Ides {
    private static final String[] LAUNCH_LINES = {
        "-agentlib:jdwp=transport=dt_socket,suspend=y,address=localhost:PORT -XX:+ShowCodeDetailsInExceptionMessages -javaagent:AGENT",
        "-agentlib:jdwp=transport=dt_socket,server=n,suspend=y,address=localhost:PORT @ARGUMENTS",
        (Runtime.version().feature() < 21 ? "-Xnoagent -Djava.compiler=NONE " : "") // which later HotSpots warn of
                + "-Xrunjdwp:transport=dt_socket,address=localhost:PORT,server=n,suspend=y",
        "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:PORT,suspend=y,server=n,quiet=y -javaagent:AGENT=file:settings",
        (Runtime.version().feature() < 25 ? "-Xdebug " : "") + "-Xrunjdwp:transport=dt_socket,address=localhost:PORT,suspend=y",
    };

    public static void main(String[] arguments) throws Exception {
        Path agent = Files.createTempFile("agent", ".jar");
        Path options = Files.writeString(Files.createTempFile("arguments", ""), "-Dfile.encoding=UTF-8\n");
        try {
            writeAgent(agent);
            for (String line : LAUNCH_LINES) {
                Debuggee.checkSameTranscript(launch(Debuggee.HOTSPOT, line, agent, options), launch(Debuggee.VITRO, line, agent, options));
            }
            swapsWhileRunning(agent);
        } finally {
            Files.delete(agent);
            Files.delete(options);
        }
        if (!Session.IS_ECLIPSE) {
            Debuggee.checkSameTranscript(attachByProcessId(Debuggee.HOTSPOT), attachByProcessId(Debuggee.VITRO));
        }
        Comparisons.compare("steps", Ides::stepsAsIntelliJ);
        Comparisons.compare("steps", Ides::stepsOverAsEclipse);
        Comparisons.compare("steps", Ides::breaksInALambda);
        Comparisons.compare("values", Ides::definesAHelperClass);
        Comparisons.compare("swaps", Ides::replacesHotCode);
        Comparisons.compare("values", Ides::nestsSuspensions);
    }

    /** Its class is on the debuggee's class path. */
    static void writeAgent(Path jar) throws Exception {
        Manifest manifest = new Manifest();
        Map.of("Manifest-Version", "1.0", "Premain-Class", "IdeAgent", "Can-Retransform-Classes", "true")
                .forEach(manifest.getMainAttributes()::putValue);
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    }

    /** The debugger listens, and the VM connects out. */
    static List<String> launch(String java, String line, Path agent, Path options) throws Exception {
        ListeningConnector connector = Session.JDI.listeningConnectors().get(0);
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("timeout").setValue("100000");
        if (Session.IS_ECLIPSE) {
            arguments.get("port").setValue("0");
        }
        String port = connector.startListening(arguments).replaceAll(".*:", "");
        String[] words = Arrays.stream(line.split(" ")).map(word -> word.replace("PORT", port)
                .replace("AGENT", agent.toString()).replace("ARGUMENTS", options.toString())).toArray(String[]::new);
        try (Session session = new Session(new Debuggee(java, "frames", words), connector.accept(arguments))) {
            connector.stopListening(arguments);
            session.load();
            session.note(session.subject.isInitialized(), session.runTo("square"));
            session.attempt(session.subject::sourceDebugExtension);
            session.attempt(session.vm.classesByName("java.lang.Throwable").get(0)::sourceDebugExtension);
            Debuggee.checkEqual(java.equals(Debuggee.VITRO), session.vm.name().equals("Vitro"));
            return session.finish();
        }
    }

    /** IntelliJ suspends nothing for a swap. Here its agent waits for a thread that has a class to report. */
    static void swapsWhileRunning(Path agent) throws Exception {
        Debuggee debuggee = new Debuggee(Debuggee.VITRO, "loadsDuringASwap", Debuggee.LISTENING, "-javaagent:" + agent);
        try (Session session = Session.attach(debuggee).load()) {
            session.runTo("loadsDuringASwap");
            session.resume();
            session.redefine("edited");
            Debuggee.check(session.finish().contains("status 0"), "a normal end");
        }
    }

    /** The connector asks the VM for its port, through the Attach API. */
    static List<String> attachByProcessId(String java) throws Exception {
        try (Debuggee debuggee = new Debuggee(java, "echo", Debuggee.LISTENING + ",suspend=n,quiet=y")) {
            Debuggee.checkEqual("ready", debuggee.readLine());
            AttachingConnector connector = Session.JDI.attachingConnectors().stream()
                    .filter(each -> each.name().equals("com.sun.jdi.ProcessAttach")).findFirst().orElseThrow();
            Map<String, Connector.Argument> arguments = connector.defaultArguments();
            arguments.get("pid").setValue(String.valueOf(debuggee.process.pid()));
            Session session = new Session(debuggee, connector.attach(arguments));
            session.subject = (ClassType) session.vm.classesByName("Subject").get(0);
            session.breakpoint("square").enable();
            debuggee.process.getOutputStream().write('x');
            debuggee.process.getOutputStream().close();
            session.note(session.next(), session.local("value"));
            return session.finish();
        }
    }

    /** One request with no count serves every step, and the stack is counted after each. */
    static void stepsAsIntelliJ(Session session) throws Exception {
        session.runTo("steps");
        StepRequest step = session.requests.createStepRequest(session.thread, STEP_LINE, STEP_INTO);
        List.of("java.*", "jdk.*", "sun.*").forEach(step::addClassExclusionFilter);
        step.enable();
        while (Comparisons.isStepping(session)) {
            Location at = ((StepEvent) session.next().iterator().next()).location();
            session.note(at.method().name(), at.lineNumber(), session.thread.frameCount());
        }
        session.requests.deleteEventRequest(step);
    }

    /** To show the result of the line's call, it waits for the entry and then steps out instead. */
    static void stepsOverAsEclipse(Session session) throws Exception {
        session.runTo("steps");
        MethodEntryRequest entry = session.requests.createMethodEntryRequest();
        entry.addThreadFilter(session.thread);
        StepRequest over = session.step(STEP_LINE, STEP_OVER);
        over.enable();
        session.note(session.once(entry));
        session.requests.deleteEventRequest(over);
        MethodExitRequest exit = session.requests.createMethodExitRequest();
        exit.addThreadFilter(session.thread);
        exit.addClassFilter(session.subject);
        session.step(STEP_LINE, STEP_OUT).enable();
        session.note(session.once(exit));
        session.note(session.next());
    }

    /** IntelliJ finds a lambda's method by its proxy, and the others by its name. */
    static void breaksInALambda(Session session) throws Exception {
        ClassPrepareRequest prepare = session.requests.createClassPrepareRequest();
        prepare.addClassFilter("Subject$$Lambda*");
        ReferenceType proxy = ((ClassPrepareEvent) session.once(prepare)).referenceType();
        Method apply = proxy.methodsByName("applyAsInt").get(0);
        session.note(proxy.signature().matches("LSubject\\$\\$Lambda(\\$\\d+)?\\.0x\\p{XDigit}+;"), apply.bytecodes().length);
        session.attempt(proxy::sourceName);
        session.attempt(apply::allLineLocations);
        Method body = session.subject.methods().stream().filter(each -> each.name().startsWith("lambda$steps")).findFirst().orElseThrow();
        session.once(session.requests.createBreakpointRequest(body.location()));
        session.note(session.thread.frames(0, 3));
    }

    /** For an expression that it has compiled. The constructor and defineClass are protected. */
    static void definesAHelperClass(Session session) throws Exception {
        VirtualMachine vm = session.vm;
        session.runTo("mix");
        ClassType loaders = (ClassType) vm.classesByName("java.security.SecureClassLoader").get(0);
        ObjectReference loader = loaders.newInstance(session.thread, loaders.concreteMethodByName("<init>", "()V"), List.of(), 0);
        loader.disableCollection();
        List<Value> bytes = new ArrayList<>();
        for (byte each : Files.readAllBytes(Debuggee.CLASSES.resolve("jdwp-grown/Editable.class"))) {
            bytes.add(vm.mirrorOf(each));
        }
        ArrayReference file = ((ArrayType) vm.classesByName("byte[]").get(0)).newInstance(bytes.size());
        file.disableCollection();
        file.setValues(bytes);
        Method define = loaders.concreteMethodByName("defineClass", "(Ljava/lang/String;[BII)Ljava/lang/Class;");
        ClassObjectReference defined = (ClassObjectReference) loader.invokeMethod(session.thread, define,
                List.of(vm.mirrorOf("Editable"), file, vm.mirrorOf(0), vm.mirrorOf(bytes.size())), ClassType.INVOKE_SINGLE_THREADED);
        session.note(defined.reflectedType(), defined.reflectedType().classLoader().equals(loader));
    }

    /** Eclipse and VS Code pop the frames of the edited class, swap it, and step back in. */
    static void replacesHotCode(Session session) throws Exception {
        session.runTo("swaps");
        ReferenceType editable = session.vm.classesByName("Editable").get(0);
        session.once(session.requests.createBreakpointRequest(editable.methodsByName("word").get(0).location()));
        session.thread.popFrames(session.thread.frame(1));
        session.redefine("edited");
        session.note(session.thread.frame(0), session.thread.frame(0).location().method().isObsolete());
        session.note(session.once(session.step(STEP_LINE, STEP_INTO)));
    }

    /** VS Code undoes a thread's own suspensions before it resumes all. Its memory view sees no roots. */
    static void nestsSuspensions(Session session) throws Exception {
        session.runTo("valuesEnd");
        session.thread.suspend();
        session.vm.suspend();
        session.note(session.thread.suspendCount(), ((ObjectReference) session.local("shape")).referringObjects(0));
        session.vm.resume();
        session.thread.resume();
        session.note(session.thread.suspendCount(), session.thread.frame(0));
    }
}
