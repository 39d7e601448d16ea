#include "vm/launcher/help.h"

#include <string.h>

#include "protocol/support/jdk_home.h"

const char help_text[] =
    "Usage: vitro [options] CLASS [arguments]\n"
    "       vitro [options] -jar FILE [arguments]\n"
    "       vitro [options] -m MODULE[/CLASS] [arguments]\n"
    "       vitro [options] FILE.java [arguments]\n"
    "\n"
    "Runs a Java program on Vitro " VITRO_VERSION ", a JVM you can see into.\n"
    "It takes java's command line; `vitro -help` lists the standard options.\n"
    "\n"
    "Program:\n"
    "  -cp PATH, -p PATH         class path, module path\n"
    "  -DNAME=VALUE              set a system property\n"
    "  -ea, -da                  turn assertions on or off\n"
    "  -javaagent:JAR[=OPTIONS]  start a Java agent\n"
    "  @FILE                     read more arguments from a file\n"
    "\n"
    "Memory:\n"
    "  -XssSIZE                  stack of each thread (1m)\n"
    "  -XmsSIZE, -XmxSIZE        initial and largest heap\n"
    "  -XmnSIZE                  young generation\n"
    "  -XX:MaxMetaspaceSize=SIZE class metadata\n"
    "  -XX:NewRatio=2  -XX:SurvivorRatio=8  -XX:MaxTenuringThreshold=15\n"
    "\n"
    "Execution:\n"
    "  -Xint, -Xcomp             only interpret; compile at the first call\n"
    "  -verbose:gc, -verbose:class\n"
    "\n"
    "Debugging:\n"
    "  -agentlib:jdwp=OPTIONS    serve JDWP, as in\n"
    "                            transport=dt_socket,server=y,suspend=n,address=5005\n"
    "  -XX:DumpOn=WHAT           overflow (default), oom, uncaught, CLASS or none\n"
    "  -XX:DumpPath=FILE_OR_DIR  where post-mortem dumps go\n"
    "  -XX:DumpLimit=N           dumps of caught errors in one process (4)\n"
    "  -XX:+DumpFullHeap         put the whole heap in a dump\n"
    "\n"
    "  --jdk-home                print a JAVA_HOME whose java is Vitro\n"
    "  --help, --version\n"
    "\n"
    "VITRO_OPTIONS holds more options, and JAVA_HOME picks the JDK: " JDK_RELEASES_TEXT ".\n"
    "See vitro(1) and vdb(1).\n";

bool help_is_wanted(int count, char **arguments) {
    return count < 2 || strcmp(arguments[1], "--help") == 0 || strcmp(arguments[1], "-h") == 0;
}
