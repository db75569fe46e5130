//! The libraries of Node, Bun and Deno, and packages that are as common.

use super::{
    HARMLESS, Known, PASSES, SHOWS, collections, commands, files, listings, special, takes, texts, value,
};
use crate::programs::code::machine::Arguments;
use crate::programs::code::value::Value;

/// A function is the same whether it waits, calls back or gives a promise.
pub(super) fn find(name: &str) -> Option<Known> {
    let name = ["node:", "globalThis.", "global."]
        .iter()
        .fold(name, |name, it| name.strip_prefix(it).unwrap_or(name));
    let name = name.strip_suffix("Sync").or(name.strip_suffix(".sync")).unwrap_or(name);
    let Some((module, member)) = name.split_once('.') else { return global(name) };
    let member = ["default.", "promises.", "posix."]
        .iter()
        .fold(member, |name, it| name.strip_prefix(it).unwrap_or(name));
    match (module, member) {
        ("fs" | "fs/promises" | "fs-extra" | "graceful-fs", _) => file_system(member),
        ("Deno", _) => deno(member).or_else(|| file_system(member)).or_else(|| process(member)),
        ("path" | "path/posix", _) => path(member),
        ("process", _) => process(member),
        ("console" | "assert", _) => Some(SHOWS),
        ("Math" | "Date" | "Number" | "hash", _) => Some(HARMLESS.gives("hash")),
        ("connection", "write" | "end" | "send") => Some(takes("*:send")),
        ("connection", _) => Some(HARMLESS),
        _ => other(module, member),
    }
}

fn global(name: &str) -> Option<Known> {
    Some(match name {
        "require" => special(files::require),
        "eval" => special(commands::evaluate),
        "Function" => {
            special(|machine, it| commands::evaluate(machine, &Arguments::of(it.listed.last().cloned())))
        }
        "__filename" => value(files::script),
        "__dirname" => value(files::script_directory),
        "Boolean" | "Number" | "parseInt" | "parseFloat" | "isNaN" | "Date" | "RegExp" | "setTimeout" => {
            HARMLESS
        }
        "Error" | "TypeError" | "encodeURIComponent" | "decodeURIComponent" | "btoa" | "structuredClone"
        | "URLSearchParams" | "Blob" => PASSES,
        "String" => special(files::as_text),
        "atob" => special(texts::decode),
        "Set" => special(collections::copy),
        "Map" => special(collections::dictionary),
        "URL" => special(files::url),
        "fetch" | "axios" => special(commands::request),
        "glob" | "fast-glob" | "globby" => special(listings::glob),
        "rimraf" | "del" => takes("path:operand").like("rm -r --"),
        "execa" | "cross-spawn" => special(commands::program),
        _ => return None,
    })
}

fn file_system(member: &str) -> Option<Known> {
    Some(match member {
        "exists" | "pathExists" | "stat" | "lstat" | "access" | "readlink" | "close" | "watch" => HARMLESS,
        "readFile" | "createReadStream" | "readJson" | "readJSON" | "readTextFile" => takes("path:read"),
        "appendFile" => special(files::append),
        "writeFile" | "outputFile" | "writeJson" | "writeJSON" | "writeTextFile" => special(files::write),
        "createWriteStream" => special(|machine, it| machine.open_to_write(&it.at(0))),
        "open" => special(files::open),
        "write" => takes("file:stream data:data"),
        "chmod" | "chown" | "utimes" | "truncate" | "ensureFile" => takes("path:edit"),
        "mkdir" | "mkdirp" | "ensureDir" => takes("path:operand").like("mkdir -p --"),
        "unlink" => takes("path:operand").like("rm --"),
        "rm" | "rmdir" => special(files::remove),
        "remove" | "emptyDir" => takes("path:operand").like("rm -r --"),
        "rename" | "move" => takes("from:operand to:operand").like("mv -T --"),
        "copyFile" => takes("from:operand to:operand").like("cp --"),
        "cp" | "copy" => special(files::copy_tree),
        "symlink" => special(files::link),
        "link" => takes("target:operand path:operand").like("ln -T --"),
        "readdir" => special(listings::names),
        "opendir" | "readDir" => special(listings::entries),
        "glob" => special(listings::glob),
        "realpath" => special(files::absolute),
        "mkdtemp" => takes("prefix:edit").then(files::temporary),
        "makeTempDir" | "makeTempFile" => special(files::temporary),
        _ => return None,
    })
}

fn path(member: &str) -> Option<Known> {
    Some(match member {
        "join" => special(files::join),
        "resolve" => special(files::absolute),
        "normalize" => special(files::as_text),
        "dirname" => special(files::parent),
        "basename" => special(files::name),
        "extname" => special(texts::extension),
        "relative" | "parse" => PASSES,
        "isAbsolute" => HARMLESS,
        "sep" => value(|_, _| Value::text("/")),
        _ => return None,
    })
}

fn process(member: &str) -> Option<Known> {
    Some(match member {
        "argv" => value(commands::arguments),
        "env" => value(files::environment),
        "stdin" => value(|machine, _| machine.input()),
        "execPath" => value(|_, _| Value::text("node")),
        "stdout.write" | "stderr.write" => SHOWS,
        "exit" => HARMLESS,
        "cwd" => special(files::working_directory),
        "chdir" => takes("path:enter"),
        "loadEnvFile" => special(files::load_settings),
        _ => return None,
    })
}

fn deno(member: &str) -> Option<Known> {
    Some(match member {
        "remove" => special(files::remove),
        "Command" => special(|machine, it| {
            let arguments = files::option(machine, it, "args");
            commands::program(machine, &Arguments::of([it.at(0), arguments, it.at(1)]))
        }),
        _ => return None,
    })
}

fn other(module: &str, member: &str) -> Option<Known> {
    Some(match (module, member) {
        ("child_process", "exec") | ("Bun" | "bun" | "zx", "$") | ("shelljs", "exec") => {
            special(commands::shell)
        }
        ("child_process", "spawn" | "execFile") | ("Bun", "spawn") | ("execa", "execa") => {
            special(commands::program)
        }
        ("child_process", "fork") | ("worker_threads", "Worker") => takes("path:run *:mention"),
        ("vm", "runInThisContext" | "runInNewContext" | "runInContext" | "Script") => {
            special(commands::evaluate)
        }
        ("Bun", "file") => special(files::path),
        ("Bun", "write") => special(files::write),
        ("Bun", "env" | "argv" | "stdin") => return process(member),
        ("Path", "text" | "json" | "bytes" | "arrayBuffer" | "stream") => takes("path:read"),
        ("Path", "exists" | "isDirectory" | "isFile" | "isSymbolicLink") => HARMLESS,
        ("Path", "delete" | "unlink") => takes("path:operand").like("rm --"),
        ("Path", "name") => value(files::name),
        ("Path", "parentPath" | "path") => value(files::parent),
        ("import", "meta.url" | "meta.filename") => value(files::script),
        ("import", "meta.dirname" | "meta.dir") => value(files::script_directory),
        ("import", "meta.env") => value(files::environment),
        ("url", "fileURLToPath" | "pathToFileURL") => special(files::url),
        ("module", "createRequire") => HARMLESS.gives("require"),
        ("util", "promisify") | ("Promise", "all" | "resolve") | ("Object", "freeze") => {
            special(|_, it| it.at(0))
        }
        ("os", "homedir") => special(files::home),
        ("os", "tmpdir") => special(|_, _| Value::text("/tmp")),
        ("dotenv" | "@dotenvx/dotenvx", "config") => special(files::load_settings),
        ("dotenv", "parse") | ("util", "parseEnv") => special(files::parse_settings),
        ("glob", "glob") | ("globby", "globby") => special(listings::glob),
        ("rimraf", "rimraf") => takes("path:operand").like("rm -r --"),
        ("JSON", "parse" | "stringify") | ("util", "inspect") | ("yaml" | "js-yaml", "parse" | "load") => {
            takes("data:pass")
        }
        ("util", "format") | ("Buffer", "concat") | ("readline", "createInterface") => PASSES,
        ("Buffer", "from") => {
            special(|machine, it| if it.listed.len() > 1 { texts::decode(machine, it) } else { it.at(0) })
        }
        ("String", "fromCharCode" | "fromCodePoint") => special(texts::character),
        ("Array", "isArray") | ("Buffer", "byteLength") | ("Object", "hasOwn") | ("require", "resolve") => {
            HARMLESS
        }
        ("crypto", "createHash" | "createHmac") => HARMLESS.gives("hash"),
        ("Array", "from") => special(collections::copy),
        ("Object", "keys") => special(collections::keys),
        ("Object", "values") => special(collections::values),
        ("Object", "entries") => special(collections::entries),
        ("Object", "fromEntries") => special(collections::dictionary),
        ("Object", "assign") => special(collections::extend),
        ("axios", "get" | "post" | "put" | "patch") | ("http" | "https", "get" | "request") => {
            special(commands::request)
        }
        ("net", "connect" | "createConnection") => HARMLESS.gives("connection"),
        _ => return None,
    })
}
