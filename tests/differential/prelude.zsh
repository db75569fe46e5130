# What every zsh of the test reads first, as its .zshenv: the same as prelude.bash.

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

[[ $RESHAPES ]] || probe() {
    if [[ ${PWD-} == /* && . -ef $PWD && "$*" != *$'\n'* ]]; then
        printf '%s\0' "$PWD" "$#" "$@" >>"$RIG/events"
        either_way
    else
        command probe "$@"
    fi
}

inside() {
    local place
    for place in . "${1%/*}/" "$1"; do
        if [[ -d $place && ! -e $place/.tree && ! -e $place/../.tree ]]; then
            printf '%s\0' outside 0 >>"$RIG/events"
            return 1
        fi
    done
}

ulimit -t 2
