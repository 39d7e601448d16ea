# shellcheck shell=bash
# A job is NAME/job.sh. It names its Debian packages with `needs`, may prepare files in $work, and
# sets `arguments` to java's command line. Its standard output, and the files that it writes into
# $products, are the same on every run. A line "# until: 17" gives the last release whose HotSpot
# runs it.
# shellcheck disable=SC2034,SC2154

# load_job NAME [long]: leaves the packages that are not installed in $missing.
load_job() {
    job=$ROOT/tests/applications/$1 work=$scratch/$1 products=$scratch/$1/products missing=
    length=${2:-short}
    mkdir -p "$products"
    # shellcheck source=/dev/null
    source "$job/job.sh"
}

suits_release() {
    local last
    last=$(sed -n 's/^# until: //p' "$ROOT/tests/applications/$1/job.sh")
    ((RELEASE <= ${last:-RELEASE})) || ! echo "$1 is left out: it needs JDK $last" >&2
}

needs() {
    local package
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed ]] ||
            missing+=" $package"
    done
    [[ -z $missing ]]
}

# size SHORT LONG: one of them. The long form of a job takes HotSpot a few seconds.
size() {
    if [[ $length == long ]]; then echo "$2"; else echo "$1"; fi
}

# jars NAME...: a class path of Debian's jars. A name may be a pattern.
jars() {
    local name IFS=: paths=()
    for name; do
        mapfile -t -O "${#paths[@]}" paths < <(compgen -G "/usr/share/java/$name.jar")
    done
    echo "${paths[*]}"
}

# compile JAR...: compiles the job's Java sources into $work/classes, and sets $class_path.
compile() {
    class_path=$work/classes:$(jars "$@")
    "$JAVAC" -J-XX:TieredStopAtLevel=1 -g -nowarn -XDsuppressNotes -proc:none -encoding UTF-8 -cp "$class_path" \
        -d "$work/classes" "$job"/*.java
}
