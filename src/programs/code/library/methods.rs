//! The operators, and the methods of text and collections. The receiver is the first argument.

use super::{HARMLESS, Known, PASSES, collections, special, takes, texts};

pub(super) fn operator(name: &str) -> Option<Known> {
    Some(match name {
        "text" => special(texts::concatenate),
        "+" | "|" => special(texts::add),
        "/" => special(texts::divide),
        "%" => special(texts::percent),
        "*" => PASSES,
        "<" => HARMLESS,
        "==" => special(texts::equals),
        "in" => special(texts::is_in),
        "!" => special(|_, it| it.at(0).condition().negated().into()),
        "||" => special(texts::either),
        "[:]" => special(collections::slice),
        "list" => special(collections::copy),
        "dict" => special(collections::dictionary),
        "flatten" => special(collections::flatten),
        _ => return None,
    })
}

/// Whether a method puts its arguments into its receiver.
pub(in crate::programs::code) fn stores(name: &str) -> bool {
    matches!(
        name,
        "append"
            | "push"
            | "add"
            | "extend"
            | "update"
            | "insert"
            | "unshift"
            | "splice"
            | "set"
            | "setdefault"
    )
}

pub(in crate::programs::code) fn method(name: &str) -> Option<Known> {
    Some(match name {
        "startswith" | "startsWith" => special(texts::starts_with).anywhere(),
        "endswith" | "endsWith" => special(texts::ends_with).anywhere(),
        "includes" | "has" => special(texts::includes).anywhere(),
        "test" => special(texts::matches),
        "replace" | "replaceAll" => special(texts::replace).anywhere(),
        "format" => special(texts::format).anywhere(),
        "join" => special(texts::join).anywhere(),
        "split" => special(texts::split).anywhere(),
        "partition" => special(texts::partition).anywhere(),
        "strip" | "trim" | "lstrip" | "rstrip" | "trimStart" | "trimEnd" => special(texts::strip).anywhere(),
        "lower" | "toLowerCase" => special(texts::lower).anywhere(),
        "encode" | "decode" | "toString" | "copy" | "valueOf" => special(|_, it| it.at(0)).anywhere(),
        "concat" => special(texts::add),
        "slice" | "substring" => special(collections::slice).anywhere(),
        "count" | "index" | "rindex" | "rfind" | "indexOf" | "lastIndexOf" | "isdigit" | "isalpha"
        | "isspace" | "close" | "flush" | "seek" | "tell" | "hasOwnProperty" | "localeCompare"
        | "isDirectory" | "isFile" | "setEncoding" | "discard" => HARMLESS.anywhere(),
        "removeprefix" => {
            special(|machine, it| texts::without(machine, it, |text, start| text.strip_prefix(start)))
                .anywhere()
        }
        "removesuffix" => {
            special(|machine, it| texts::without(machine, it, |text, end| text.strip_suffix(end))).anywhere()
        }
        "rsplit" | "rpartition" => special(texts::pieces).anywhere(),
        "splitlines" | "readlines" | "readline" | "upper" | "toUpperCase" | "ljust" | "rjust"
        | "padStart" | "padEnd" | "group" | "groups" => takes("text:pass").anywhere(),
        "read" | "match" | "matchAll" | "search" | "findall" | "finditer" | "exec" | "remove" | "delete" => {
            takes("text:pass")
        }
        "sub" | "subn" => takes("pattern *:pass"),
        "write" | "writelines" | "end" | "writerow" | "writerows" => takes("file:stream text:data"),
        "pipe" => special(|machine, it| {
            machine.write(&it.at(1), &it.at(0));
            it.at(1)
        }),
        "get" | "at" | "pop" | "shift" => special(collections::get),
        "keys" => special(collections::keys).anywhere(),
        "values" => special(collections::values).anywhere(),
        "items" | "entries" => special(collections::entries).anywhere(),
        "append" | "push" | "add" => special(collections::append),
        "extend" | "update" => special(collections::extend),
        "insert" | "unshift" | "splice" | "set" | "setdefault" => special(collections::insert),
        "sort" | "toSorted" => special(collections::copy),
        "reverse" | "toReversed" => special(collections::reversed),
        "flat" => special(collections::flatten),
        "map" | "forEach" | "flatMap" => special(collections::map),
        "some" | "every" | "findIndex" => special(collections::test_each),
        "filter" => special(collections::filter),
        "find" => special(collections::find),
        "then" => special(collections::then).anywhere(),
        _ => return None,
    })
}
