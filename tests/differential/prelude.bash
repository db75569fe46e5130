# What every bash of the test reads first, through BASH_ENV. The analysis never sees it.

# Each line of the tape is the status of one call. Subshells share the place in it.
[[ -e /dev/fd/9 ]] || exec 9<"$RIG/tape"

either_way() {
    local status
    IFS= read -r -u 9 status || status=0
    return "$status"
}

take() {
    local file
    IFS= read -r file
    printf '%s\0' read 1 "$file" >>"$RIG/events"
    either_way
}

# The program of this name, without its fork. $PWD will do as long as no link changes.
[[ $RESHAPES ]] || probe() {
    if [[ ${PWD-} == /* && . -ef $PWD ]]; then
        # A newline would split the write, and let another process's event in.
        printf '%s\0' "$PWD" "$#" "${@//$'\n'/$'\1'}" >>"$RIG/events"
        either_way
    else
        command probe "$@"
    fi
}

# Whether a change to this path stays in the tree, whose directories hold a marker.
inside() {
    local place
    for place in . "${1%/*}/" "$1"; do
        if [[ -d $place && ! -e $place/.tree && ! -e $place/../.tree ]]; then
            printf '%s\0' outside 0 >>"$RIG/events"
            return 1
        fi
    done
}

# A script may loop for ever.
ulimit -t 2
