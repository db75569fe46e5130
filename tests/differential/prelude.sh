# shellcheck shell=bash
# What every shell of the test reads first, through BASH_ENV or as its .zshenv. The analysis never sees it.

# Each line of the tape is the status of one call. Subshells share the place in it.
[[ -e /dev/fd/9 ]] || exec 9<"$RIG/tape"

either_way() {
    local code
    IFS= read -r -u 9 code || code=0
    return "$code"
}

take() {
    local file
    IFS= read -r file
    printf '%s\0' read 1 "$file" >>"$RIG/events"
    either_way
}

# The program of this name, without its fork. $PWD will do as long as no link changes.
[[ $RESHAPES ]] || probe() {
    # A newline would split the write, and let another process's event in.
    if [[ ${PWD-} == /* && . -ef $PWD && "$*" != *$'\n'* ]]; then
        printf '%s\0' "$PWD" "$#" "$@" >>"$RIG/events"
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
