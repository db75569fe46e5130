//! Python's library, and packages that are as common.

use super::{
    HARMLESS, Known, PASSES, SHOWS, collections, commands, files, listings, special, takes, texts, value,
};
use crate::programs::code::machine::Arguments;
use crate::programs::code::value::{Shape, Value};

pub(super) fn find(name: &str) -> Option<Known> {
    let name = ["builtins.", "__builtins__.", "pathlib."]
        .iter()
        .fold(name, |name, it| name.strip_prefix(it).unwrap_or(name));
    match name.split_once('.') {
        Some(("Path", member)) => path(member),
        Some(("posixpath", member)) => os_path(member),
        Some(("os", member)) => member.strip_prefix("path.").map_or_else(|| os(member), os_path),
        Some(("logging", "getLogger")) => Some(HARMLESS.gives("logging")),
        Some(("logging", "debug" | "info" | "warning" | "error" | "critical" | "exception" | "log")) => {
            Some(SHOWS)
        }
        Some(("hashlib" | "hmac" | "time" | "datetime" | "math" | "random" | "uuid" | "platform", _)) => {
            Some(HARMLESS.gives("hashlib"))
        }
        Some(("string" | "itertools" | "collections" | "copy" | "difflib" | "html", _)) => Some(PASSES),
        Some(("connection", "write" | "send" | "sendall" | "request")) => Some(takes("*:send")),
        Some(("connection", _)) => Some(HARMLESS),
        _ => builtin(name).or_else(|| module(name)),
    }
}

fn builtin(name: &str) -> Option<Known> {
    Some(match name {
        "open" => special(files::open),
        "print" => special(files::print),
        "exit" | "quit" | "SystemExit" => SHOWS,
        "assert" => takes("test *:show"),
        "input" => special(|machine, _| machine.input()),
        "len" | "bool" | "int" | "float" | "range" | "isinstance" | "issubclass" | "hasattr" | "type"
        | "id" | "hash" | "dir" | "sum" | "any" | "all" | "abs" | "round" | "callable" | "ord" | "super" => {
            HARMLESS
        }
        "repr" | "ascii" | "format" | "min" | "max" | "vars" | "Exception" | "ValueError"
        | "RuntimeError" | "KeyError" | "TypeError" | "AssertionError" | "FileNotFoundError" | "OSError" => {
            PASSES
        }
        "str" => special(files::as_text),
        "chr" => special(texts::character),
        "bytes" | "bytearray" => special(texts::bytes),
        "reversed" => special(collections::reversed),
        "sorted" | "set" | "tuple" | "frozenset" | "iter" => special(collections::copy),
        "next" => special(collections::first),
        "enumerate" => special(collections::enumerate),
        "zip" => special(collections::zip),
        "map" => special(collections::map_over),
        "filter" => special(collections::filter_over),
        "exec" | "eval" => special(commands::evaluate),
        "compile" => special(|_, it| it.at(0)),
        "getattr" => special(commands::attribute),
        "__import__" => special(files::require),
        "__file__" => value(files::script),
        "__name__" => {
            value(|machine, _| Value::text(if machine.code.is_module { "module" } else { "__main__" }))
        }
        "import" => special(files::import),
        "Path" | "PurePath" | "PosixPath" | "PurePosixPath" => special(files::path),
        _ => return None,
    })
}

/// The path itself is the first argument.
fn path(member: &str) -> Option<Known> {
    Some(match member {
        "exists" | "is_file" | "is_dir" | "is_symlink" | "is_absolute" | "is_relative_to" | "stat"
        | "lstat" | "samefile" | "owner" | "match" => HARMLESS,
        "read_text" | "read_bytes" => takes("path:read"),
        "write_text" | "write_bytes" => takes("path:write data:data"),
        "open" => special(files::open),
        "touch" | "chmod" => takes("path:edit"),
        "mkdir" => takes("path:operand").like("mkdir -p --"),
        "unlink" => takes("path:operand").like("rm --"),
        "rmdir" => takes("path:operand").like("rmdir --"),
        "rename" | "replace" => takes("path:operand target:operand").like("mv -T --"),
        "copy" => special(files::copy_tree),
        "symlink_to" => special(|machine, it| files::link(machine, &Arguments::of([it.at(1), it.at(0)]))),
        "iterdir" => special(listings::entries),
        "glob" => special(listings::path_glob),
        "rglob" => special(listings::recursive_glob),
        "walk" => special(listings::walk),
        "cwd" => special(files::working_path),
        "home" => special(files::home_path),
        "joinpath" => special(files::path),
        "resolve" | "absolute" => special(files::absolute),
        "expanduser" => special(files::expand),
        "with_name" => special(files::with_name),
        "with_suffix" => special(files::with_suffix),
        "as_posix" => special(files::as_text),
        "relative_to" => takes("path:pass"),
        "path" => value(files::as_text),
        "parent" => value(files::parent),
        "parents" => value(files::parents),
        "name" => value(files::name),
        "stem" => value(files::stem),
        "suffix" => value(texts::extension),
        _ => return None,
    })
}

fn os_path(member: &str) -> Option<Known> {
    Some(match member {
        "exists" | "lexists" | "isfile" | "isdir" | "islink" | "isabs" | "getsize" | "getmtime"
        | "getctime" | "getatime" | "samefile" => HARMLESS,
        "join" => special(files::resolve),
        "abspath" | "realpath" => special(files::absolute),
        "normpath" => special(files::as_text),
        "expanduser" => special(files::expand),
        "expandvars" => special(files::expand_variables),
        "dirname" => special(files::parent),
        "basename" => special(files::name),
        "splitext" => special(files::split_extension),
        "relpath" | "split" | "commonpath" => takes("path:pass"),
        "sep" => value(|_, _| Value::text("/")),
        _ => return None,
    })
}

fn os(member: &str) -> Option<Known> {
    Some(match member {
        "stat" | "lstat" | "access" | "readlink" | "close" | "getpid" | "cpu_count" => HARMLESS,
        "open" | "fdopen" => special(files::open),
        "read" => takes("file:pass"),
        "write" => takes("file:stream data:data"),
        "chmod" | "chown" | "utime" | "truncate" => takes("path:edit"),
        "mkdir" | "makedirs" => takes("name:operand").like("mkdir -p --"),
        "remove" | "unlink" => takes("path:operand").like("rm --"),
        "rmdir" | "removedirs" => takes("path:operand").like("rmdir --"),
        "rename" | "renames" | "replace" => takes("src:operand dst:operand").like("mv -T --"),
        "symlink" => special(files::link),
        "link" => takes("src:operand dst:operand").like("ln -T --"),
        "chdir" => takes("path:enter"),
        "getcwd" => special(files::working_directory),
        "fspath" => special(files::as_text),
        "listdir" => special(listings::names),
        "scandir" => special(listings::entries),
        "walk" => special(listings::walk),
        "environ" | "environb" => value(files::environment),
        "getenv" => special(files::variable),
        "system" | "popen" => special(commands::shell),
        "execv" | "execvp" | "execve" | "execvpe" | "execl" | "execlp" => special(commands::replace_process),
        "sep" => value(|_, _| Value::text("/")),
        "curdir" => value(|_, _| Value::text(".")),
        "pardir" => value(|_, _| Value::text("..")),
        _ => return None,
    })
}

fn module(name: &str) -> Option<Known> {
    Some(match name {
        "sys.argv" => value(commands::arguments),
        "sys.stdin" => value(|machine, _| machine.input()),
        "sys.executable" => value(|_, _| Value::text("python3")),
        "sys.exit"
        | "sys.stdout.write"
        | "sys.stderr.write"
        | "sys.stdout.writelines"
        | "sys.stdout.buffer.write"
        | "pprint.pprint"
        | "pprint.pp"
        | "warnings.warn"
        | "rich.print"
        | "click.echo"
        | "typer.echo" => SHOWS,
        "sys.path.insert" | "sys.path.append" | "shutil.which" | "shutil.disk_usage" | "ast.parse" => {
            HARMLESS
        }
        "shutil.ignore_patterns" => special(|machine, it| machine.list(it.listed.clone(), true)),
        "filecmp.cmp" => takes("f1:read f2:read").then(|_, _| Shape::Data.into()),
        "runpy.run_module" => special(|machine, it| {
            machine.load(&it.at(0).map(|name| Shape::Text(name.replace('.', "/"))), false);
            Shape::Data.into()
        }),
        "runpy.run_path" => takes("path_name:run"),
        "io.open" | "codecs.open" | "gzip.open" | "bz2.open" | "lzma.open" | "io.FileIO" => {
            special(files::open)
        }
        "linecache.getline" | "linecache.getlines" => takes("path:read"),
        "shutil.copy" | "shutil.copy2" | "shutil.copyfile" => takes("src:operand dst:operand").like("cp --"),
        "shutil.copytree" => special(files::copy_tree),
        "shutil.copyfileobj" | "json.dump" | "yaml.dump" | "yaml.safe_dump" | "pickle.dump" | "toml.dump" => {
            special(files::dump)
        }
        "shutil.move" => takes("src:operand dst:operand").like("mv --"),
        "shutil.rmtree" | "send2trash.send2trash" => takes("path:operand").like("rm -r --"),
        "shutil.make_archive" => special(files::make_archive),
        "shutil.chown" => takes("path:edit"),
        "tarfile.open" | "zipfile.ZipFile" => special(files::archive),
        "archive.add" | "archive.write" => takes("name:operand").like("tar -cf -"),
        "contextlib.chdir" => takes("path:enter"),
        "glob.glob" | "glob.iglob" => special(listings::glob),
        "fnmatch.fnmatch" | "fnmatch.fnmatchcase" => special(texts::is_like),
        "tempfile.mkdtemp" | "tempfile.mktemp" | "tempfile.TemporaryDirectory" => special(files::temporary),
        "tempfile.NamedTemporaryFile" | "tempfile.TemporaryFile" => special(files::temporary_file),
        "tempfile.mkstemp" => special(|machine, it| {
            let name = files::temporary(machine, it);
            machine.list([name.clone(), name], true)
        }),
        "tempfile.gettempdir" => special(|_, _| Value::text("/tmp")),
        "subprocess.run"
        | "subprocess.call"
        | "subprocess.check_call"
        | "subprocess.check_output"
        | "subprocess.Popen"
        | "pty.spawn" => special(commands::program),
        "subprocess.getoutput" | "subprocess.getstatusoutput" | "asyncio.create_subprocess_shell" => {
            special(commands::shell)
        }
        "asyncio.create_subprocess_exec" => special(commands::words),
        "shlex.split" => special(collections::words),
        "shlex.quote" | "textwrap.dedent" => special(files::as_text),
        "importlib.import_module" => special(files::require),
        "dotenv.load_dotenv" => special(files::load_settings),
        "dotenv.dotenv_values" => special(files::settings),
        "dotenv.find_dotenv" => {
            special(|_, it| if it.listed.is_empty() { Value::text(".env") } else { it.at(0) })
        }
        "decouple.config" => special(|machine, it| {
            files::load_settings(machine, &Default::default());
            files::variable(machine, it)
        }),
        "dotenv.get_key" => takes("dotenv_path:read"),
        "dotenv.set_key" | "dotenv.unset_key" => takes("dotenv_path:edit"),
        "json.load"
        | "json.loads"
        | "json.dumps"
        | "yaml.safe_load"
        | "yaml.safe_load_all"
        | "yaml.load"
        | "tomllib.load"
        | "tomllib.loads"
        | "csv.reader"
        | "csv.DictReader"
        | "ast.literal_eval"
        | "textwrap.indent"
        | "textwrap.fill"
        | "pprint.pformat"
        | "io.StringIO"
        | "io.BytesIO"
        | "re.escape"
        | "base64.b64encode"
        | "base64.urlsafe_b64encode"
        | "binascii.hexlify"
        | "codecs.encode"
        | "urllib.parse.urlparse"
        | "urllib.parse.urlsplit"
        | "urllib.parse.quote"
        | "urllib.parse.urlencode" => takes("data:pass"),
        "csv.writer" | "csv.DictWriter" => special(|_, it| it.at(0)),
        "base64.b64decode"
        | "base64.urlsafe_b64decode"
        | "binascii.unhexlify"
        | "bytes.fromhex"
        | "codecs.decode" => special(texts::decode),
        "re.compile" => HARMLESS,
        "re.search" | "re.match" | "re.fullmatch" | "re.findall" | "re.finditer" | "re.split" | "re.sub"
        | "re.subn" => takes("pattern *:pass"),
        "argparse.ArgumentParser" | "argparse.add_subparsers" | "argparse.add_parser" => {
            HARMLESS.gives("argparse")
        }
        "argparse.add_argument" => takes("* default:mention"),
        "requests.get"
        | "requests.post"
        | "requests.put"
        | "requests.patch"
        | "httpx.get"
        | "httpx.post"
        | "httpx.put"
        | "urllib.request.urlopen"
        | "urllib.request.Request" => special(commands::request),
        "requests.Session" | "httpx.Client" => HARMLESS.gives("requests"),
        "socket.socket"
        | "socket.create_connection"
        | "http.client.HTTPConnection"
        | "http.client.HTTPSConnection" => HARMLESS.gives("connection"),
        _ => return None,
    })
}
