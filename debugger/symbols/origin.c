#include "debugger/symbols/origin.h"

#include "debugger/mirror/names.h"

/* The JDK's packages beyond those of is_library_class. Other makers use them too, so they count
   only for a class that is not on the class path. */
static const char *const shared_jdk_packages[] = {"com.sun.", "org.w3c.dom.", "org.xml.sax.", NULL};

/* Runtimes, test runners, containers and libraries. Their place does not give them away when they
   start the program, have a loader of their own, or are packed into the program's jar. */
static const char *const framework_packages[] = {"ch.qos.logback.",
                                                 "clojure.",
                                                 "com.fasterxml.",
                                                 "com.google.",
                                                 "groovy.",
                                                 "io.netty.",
                                                 "io.vertx.",
                                                 "jakarta.",
                                                 "junit.",
                                                 "kotlin.",
                                                 "kotlinx.",
                                                 "net.bytebuddy.",
                                                 "org.apache.",
                                                 "org.assertj.",
                                                 "org.codehaus.groovy.",
                                                 "org.eclipse.jetty.",
                                                 "org.gradle.",
                                                 "org.hamcrest.",
                                                 "org.hibernate.",
                                                 "org.jacoco.",
                                                 "org.junit.",
                                                 "org.mockito.",
                                                 "org.opentest4j.",
                                                 "org.scalatest.",
                                                 "org.slf4j.",
                                                 "org.testng.",
                                                 "org.spockframework.",
                                                 "org.springframework.",
                                                 "reactor.",
                                                 "scala.",
                                                 "worker.org.gradle.",
                                                 NULL};

/* Tomcat compiles the program's pages into this package. */
static const char compiled_pages[] = "org.apache.jsp.";

/* What marks the name of a proxy or a mock, which lies in the package of the class it stands for.
 */
static const char *const generated_marks[] = {
    "$Proxy",      "$MockitoMock$", "$ByteBuddy$",      "$$Enhancer",
    "$$FastClass", "CGLIB$$",       "$HibernateProxy$", NULL};

static bool is_in_any(const char *name, const char *const *packages) {
    for (; *packages; packages++) {
        if (starts_with(name, *packages)) {
            return true;
        }
    }
    return false;
}

static bool is_framework(const char *name) {
    return is_in_any(name, framework_packages) && !starts_with(name, compiled_pages);
}

static bool is_generated(const char *name) {
    for (const char *const *mark = generated_marks; *mark; mark++) {
        if (strstr(name, *mark)) {
            return true;
        }
    }
    return false;
}

/* A jar that Maven or Gradle has just built, as of another module of the same project. */
static bool is_build_output(const char *jar) {
    const char *folder = path_parent(jar);
    const char *project = ends_with(folder, "/target")       ? path_parent(folder)
                          : ends_with(folder, "/build/libs") ? path_parent(path_parent(folder))
                                                             : NULL;
    return project && is_directory(scratch_format("%s/src", project));
}

/* The jar of the main class, unless a folder of classes comes first on the path: then the jar is a
   runner for those. Where a known framework starts the program, it is the first jar, unless the
   program has classes in a folder. */
static bool is_main_jar(ClassPath *path, const char *main_class, size_t archive) {
    size_t first = path->entries.items[0]->archive;
    const ClassFileEntry *main =
        main_class && !is_framework(main_class) ? class_path_entry(path, main_class) : NULL;
    return main ? main->archive == archive && path->archives.items[first].zip
                : !path->has_loose_classes && first == archive;
}

static bool is_programs_entry(ClassPath *path, const char *main_class,
                              const ClassFileEntry *entry) {
    const Archive *archive = &path->archives.items[entry->archive];
    if (!archive->zip || ends_with(entry->folder, "/classes/")) {
        return true;
    }
    return !is_framework(entry->name) &&
           (is_main_jar(path, main_class, entry->archive) || is_build_output(archive->path));
}

CodeOrigin origin_of_class(ClassPath *path, const char *main_class, const char *binary_name) {
    if (is_library_class(binary_name)) {
        return ORIGIN_JDK;
    }
    /* A lambda's hidden class goes with the class that made it. */
    const char *lambda = strstr(binary_name, "$$Lambda");
    const char *name = lambda ? scratch_copy(binary_name, lambda - binary_name) : binary_name;
    const ClassFileEntry *entry = class_path_entry(path, name);
    if (entry) {
        return is_programs_entry(path, main_class, entry) ? ORIGIN_PROGRAM : ORIGIN_DEPENDENCY;
    }
    if (is_in_any(name, shared_jdk_packages)) {
        return ORIGIN_JDK;
    }
    return is_framework(name) || is_generated(name) || path->has_nested_jars ? ORIGIN_DEPENDENCY
                                                                             : ORIGIN_PROGRAM;
}
