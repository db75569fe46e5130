//! The paths that code may use, judged by its string literals: for the languages that are not parsed, and for
//! Python or JavaScript that cannot be followed.

use std::collections::{BTreeMap, BTreeSet};

use super::constants::with_constants;
use super::literals::{Literal, call_arguments, literals};
use super::{PATH_BYTES, in_command, paths, starts_like_command};
use crate::fs::Kind;
use crate::programs::escapes::unescaped;
use crate::programs::{Reading, Role, quoted};
use crate::text::{Hole, Text, TextBuf, text};

/// Parts of the names of functions, in lower case.
const WRITING: &str = "write appendfile unlink os.remove .remove_ removesync rmtree rmdir rmsync .rm( rm_ \
    rename os.replace chmod chown truncate mkdir makedirs shutil. copyfile cpsync .cp( fileutils touch \
    symlink .delete( save .to_ file_put o_wronly o_rdwr o_creat basicconfig inplace";
const RUNNING: &str = "system popen subprocess exec spawn passthru getoutput deno.command";
const BROWSING: &str =
    "dir walk glob path tree join rmsync cwd archive shutil. rename cpsync fileutils tarfile";
const OPENING: &str = "open( readfile read_text";
/// What comes before a path that is only read.
const READING: &str = "readFileSync( readFile( require( .read( .readlines( .foreach( readfile( readTextFile( Bun.file( file_get_contents( read_csv( \"<\" '<' \
    copy( copy2( copyfile( copytree( copyFileSync( cpSync(";
/// What comes before a path that is changed, and before a command.
const WRITERS: &str = "\">\" '>' \">>\" '>>' unlink unlinkSync writeFile writeFileSync rmSync File.write File.delete \
    rm_rf rm_r rmtree file_put_contents";
const RUNNERS: &str = "system exec execSync os.execute passthru popen qx %x";
/// What comes before the name of an environment variable.
const ENVIRONMENT: [&str; 7] =
    ["environ[", "environ.get(", "getenv(", "process.env.", "process.env[", "ENV{", "ENV["];
/// Lines of standard input that are taken for names of files.
const INPUT_LINES: usize = 64;
/// Commands of one piece of code that are followed.
const COMMANDS: usize = 64;
/// Literals that are joined into one path.
const JOINED: usize = 8;

fn has_any(code: &str, parts: &str) -> bool {
    parts.split_ascii_whitespace().any(|part| code.contains(part))
}

/// Whether some code plausibly changes files.
pub(in crate::programs) fn writes(code: &Text) -> bool {
    let code = code.coded();
    Habits::of(code, &literals(code)).writes
}

/// What some code plausibly does.
struct Habits {
    writes: bool,
    runs: bool,
    opens: bool,
    /// It uses directories, so a bare word that names one may be meant as a path.
    browses: bool,
    asks_for_home: bool,
}

impl Habits {
    fn of(code: &str, literals: &[Literal]) -> Self {
        let code = code.to_ascii_lowercase();
        let code = ["stdout.write", "stderr.write", "/.exec("]
            .iter()
            .fold(code, |code, harmless| code.replace(harmless, ""));
        let is_mode = |Literal { before, text, .. }: &Literal| {
            let is_letters = text.len() <= 3
                && text.contains(['w', 'a', 'x', '+'])
                && text.chars().all(|c| "rwaxbt+".contains(c));
            let is_argument = before.trim_end().ends_with([',', '=']) || before.ends_with(".open(");
            is_letters && is_argument || text.starts_with('>') || text.starts_with("+<")
        };
        Self {
            writes: has_any(&code, WRITING) || code.contains("open") && literals.iter().any(is_mode),
            runs: has_any(&code, RUNNING),
            opens: has_any(&code, OPENING),
            browses: has_any(&code, BROWSING),
            asks_for_home: code.contains("home") || code.contains("expanduser"),
        }
    }
}

/// Notices each string literal that may be a path, and the words of those that are run as commands.
pub(in crate::programs) fn in_code(reading: &mut Reading, code: &Text, word: Option<usize>) {
    let code = &*with_constants(code.coded());
    let literals = literals(code);
    let habits = Habits::of(code, &literals);
    let mut texts = BTreeMap::new();
    let mut note = |text: String, literal: &Literal| {
        let may_edit = (habits.writes || habits.runs) && !is_only_read(literal);
        // A bare name of a file that is not there yet would not pass for a path.
        let start = if may_edit && is_opened(literal) && !text.contains('/') { "./" } else { "" };
        *texts.entry([start, &text].concat()).or_default() |= may_edit;
    };
    for (index, literal) in literals.iter().enumerate().filter(|(_, it)| it.text.len() <= PATH_BYTES) {
        // The shell supplies the name, so this is as unresolved as `cat "$name"`.
        if is_opened(literal) && Text::new(literal.text).holes().any(Hole::may_be_empty) {
            let may_edit = habits.writes && !is_only_read(literal);
            reading.file(literal.text, word, if may_edit { Role::Edit } else { Role::Read });
        }
        if is_command(literal, &habits) {
            in_command(reading, Text::new(&unescaped(literal.text)), word, true);
        }
        if let Some(command) = plain_command(reading, code, &literals[index..]) {
            reading.run_shell(command).from_disk = true;
        }
        for (text, last) in joined(code, &literals[index..]).into_iter().filter(|(_, last)| !is_key(last)) {
            spellings(reading, &text, literal, &habits).into_iter().for_each(|text| note(text, last));
        }
    }
    call_arguments(code).filter(|it| !is_key(it)).for_each(|literal| note(literal.text.to_owned(), &literal));
    if habits.opens {
        texts.extend(outside_names(reading, code, word).into_iter().map(|name| (name, habits.writes)));
    }
    for (text, may_edit) in texts {
        let is_word =
            |path: &Text| !habits.browses && !path.contains('/') && reading.kind(path) == Kind::Directory;
        for path in
            paths(reading, Text::new(&text)).into_iter().filter(|path| !is_word(path)).collect::<Vec<_>>()
        {
            reading.file(&path, word, Role::Mention { may_edit });
        }
    }
}

/// In a script on disk, notices only the literals that are plainly opened or run.
pub(in crate::programs) fn in_script(reading: &mut Reading, code: &Text, word: Option<usize>) {
    let code = &*with_constants(code.coded());
    for literal in literals(code).iter().filter(|it| it.text.len() <= PATH_BYTES) {
        let text = TextBuf::from(unescaped(literal.text.trim_start_matches(['<', '>', '+', ' '])));
        let call = literal.before.trim_end_matches([' ', ',', '(']);
        let is_checked = ["existsSync", "statSync", "accessSync"].iter().any(|name| call.ends_with(name));
        let may_edit = literal.text.starts_with('>') || WRITERS.split(' ').any(|name| call.ends_with(name));
        if is_run(literal) && starts_like_command(&text) {
            in_command(reading, &text, word, false);
        } else if !is_checked
            && (may_edit || literal.text.starts_with('<') || is_opened(literal) || is_only_read(literal))
        {
            for path in paths(reading, &text) {
                reading.file(&path, word, Role::Mention { may_edit });
            }
        }
    }
}

/// What the code may take from its environment, and from standard input unless that is the code itself.
fn outside_names(reading: &Reading, code: &str, word: Option<usize>) -> Vec<String> {
    let uses = ENVIRONMENT.iter().flat_map(|start| code.split(start).skip(1));
    let names = uses.filter_map(|rest| {
        rest.trim_start_matches(['"', '\'']).split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()
    });
    let values = names.collect::<BTreeSet<_>>().into_iter().filter_map(|name| reading.variable(name));
    let input = reading.call.input.filter(|_| word.is_some()).unwrap_or_default();
    values.chain(input.lines().take(INPUT_LINES).map(Text::to_owned)).map(TextBuf::into_coded).collect()
}

/// A plain word that is a key, as in `{"secret": 1}` and `data["secret"]`.
fn is_key(literal: &Literal) -> bool {
    let subscripted = literal.before.strip_suffix('[').filter(|_| literal.after.starts_with(']'));
    let is_subscript =
        subscripted.is_some_and(|it| it.ends_with(|c: char| c.is_alphanumeric() || ")]".contains(c)));
    !literal.text.contains(['/', '.'])
        && (is_subscript || literal.after.starts_with(':') || literal.before.ends_with(".get("))
}

fn is_opened(literal: &Literal) -> bool {
    literal.text.starts_with('>')
        || ["open(", "Sync(", "File(", "Path(", "mkdir("].iter().any(|it| literal.before.ends_with(it))
}

fn is_only_read(literal: &Literal) -> bool {
    let after = literal.after.trim_start_matches([',', ' ']);
    let before = literal.before.trim_end_matches([',', ' ']);
    before.ends_with("open(")
        && [")", "'r'", "\"r\"", "'rb'", "\"rb\"", "encoding"].iter().any(|it| after.starts_with(it))
        || READING.split_ascii_whitespace().any(|it| before.ends_with(it))
        || after.starts_with(").read")
}

fn is_command(literal: &Literal, habits: &Habits) -> bool {
    let caller = literal.before.trim_end_matches(['(', ' ', 'f', '$']);
    let callers =
        ["system", "popen", "Popen", "exec", "execSync", "check_output", "getoutput", "qx", "%x", "qw", "%w"];

    callers.iter().any(|name| caller.ends_with(name)) && !caller.ends_with("/.exec")
        || (habits.runs || literal.quote == b'`' || literal.text.ends_with('|'))
            && starts_like_command(Text::new(literal.text))
}

/// The command that starts with the first literal, if the code plainly runs it: `system("a b")`, `system("a", "b")`
/// or backticks. What it interpolates is unknown, so only definite findings count.
fn plain_command(reading: &Reading, code: &str, literals: &[Literal]) -> Option<TextBuf> {
    let first = literals.first().filter(|_| reading.meaning.inner.len() < COMMANDS)?;
    let is_backticks = first.quote == b'`' && matches!(&*reading.line.name, "perl" | "ruby" | "php");
    (is_backticks || is_run(first)).then_some(())?;
    let follows = |pair: &&[Literal]| between(code, &pair[0], &pair[1]).trim() == ",";
    let more = literals.windows(2).take(JOINED).take_while(follows).map(|pair| Text::new(pair[1].text));
    let command = text!("{} {}", unescaped(first.text).replace("#{", "${"), quoted(more));
    starts_like_command(&command).then_some(command)
}

fn is_run(literal: &Literal) -> bool {
    let call = literal.before.trim_end_matches([' ', ',', '(']);
    RUNNERS.split(' ').any(|name| call.ends_with(name)) && !call.ends_with("/.exec")
}

/// The code from one literal to the next.
fn between<'a>(code: &'a str, last: &Literal, next: &Literal) -> &'a str {
    &code[code.len() - last.after.len()..next.before.len()]
}

/// The first literal, then what it gives with each that follows it in `join("a", "b")`, `Path("a") / "b"` or
/// `"a" + "b"`. Each comes with its last literal.
fn joined<'a>(code: &str, literals: &'a [Literal<'a>]) -> Vec<(String, &'a Literal<'a>)> {
    let Some(first) = literals.first() else { return Vec::new() };
    let mut texts = vec![(unescaped(first.text), first)];
    let call = first.before.bytes().rev().take(64).position(|byte| byte == b'(');
    let caller = call.map_or("", |distance| &first.before[..first.before.len() - distance - 1]);
    let is_in_join =
        ["join", "Path", "resolve", "joinpath", "catfile"].iter().any(|name| caller.ends_with(name))
            || first.before.ends_with("), ");
    for (last, next) in literals.iter().zip(&literals[1..]).take(JOINED) {
        let separator = match between(code, last, next).trim().trim_end_matches('f').trim_end() {
            "" | "+" | "." => "",
            "," if is_in_join => "/",
            "/" | ") /" | ")/" | ").joinpath(" => "/",
            _ => break,
        };
        let start = texts.last().map_or("", |(text, _)| text);
        texts.push(([start, separator, &unescaped(next.text)].concat(), next));
    }
    texts
}

/// The paths that a text may stand for, given that unknown text before it is likely a directory that the
/// code works in, or else home.
fn spellings(reading: &Reading, text: &str, literal: &Literal, habits: &Habits) -> Vec<String> {
    // Perl's `open` takes the mode and the path in one string.
    let text = without_interpolation(text.trim_start_matches(['<', '>', '+', ' ']));
    let is_appended = literal.before.trim_end().ends_with(['+', '.']);
    let relative = match text.strip_prefix(Text::NAME.coded()) {
        Some(rest) => rest.strip_prefix('/').unwrap_or_default(),
        None if is_appended => text.trim_start_matches('/'),
        None => &text,
    };
    if relative.split_once(Text::NAME.coded()).is_some_and(|(start, _)| !start.contains('/')) {
        return Vec::new();
    }
    let home =
        (habits.asks_for_home && relative.starts_with('.')).then(|| reading.variable("HOME")).flatten();
    let mut spellings = vec![relative.to_owned()];
    spellings.extend(home.map(|home| home.join_path(relative).into_coded()));
    spellings.extend((is_appended && text.starts_with('/')).then(|| text.clone()));
    spellings
}

/// Puts a mark for each `{x}`, `${x}`, `#{x}`, `$x` and `%s`.
fn without_interpolation(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['{', '$', '%']) {
        plain += rest[..start].trim_end_matches('#');
        plain.extend(Some(Text::NAME.coded()).filter(|hole| !plain.ends_with(hole)));
        let inside = &rest[start + 1..];
        rest = match rest.as_bytes()[start] {
            b'{' => inside.split_once('}').map_or("", |(_, after)| after),
            _ => inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_'),
        };
    }
    plain + rest
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, compare};
    use crate::programs::{FileUse, Role};

    /// Requires the mentions that hold a dot or a slash; `!` follows one that may be edited.
    #[track_caller]
    fn check(cases: &[(&str, &str)]) {
        compare(cases, |code| {
            let files = Bench::new().with_input(code).meaning("ruby -").files;
            let paths = files.iter().filter(|file| file.path.contains(['.', '/']));
            let shown = |FileUse { path, role, .. }: &FileUse| {
                format!("{path}{}", if *role == (Role::Mention { may_edit: true }) { "!" } else { "" })
            };
            paths.map(shown).collect::<Vec<_>>().join(" ")
        });
    }

    #[test]
    fn literals_are_paths_and_prose_is_not() {
        check(&[
            ("print(open('.env').read())", ".env"),
            (r#"print("never commit .env", ".", "/", "see 'a.b'")"#, ""),
            ("# don't read 'a.b'\nx = 7 // 2; f = 'c.d'", "c.d"),
            ("'''It's \"a.b\"\n'''; f = \"\\x2eenv\"", ".env"),
            (r#"s/"//; open(".env")"#, ".env"),
            (r#"print(f"{open('.env').read()}")"#, ".env"),
            ("open(F, '<.env'); open(G, q{a.b})", ".env a.b"),
        ]);
    }

    #[test]
    fn paths_are_put_together() {
        check(&[
            ("os.path.join('a', 'b')", "a/b"),
            ("Path('a') / 'b'", "a/b"),
            ("'a/' + 'b'", "a/ a/b"),
            ("print('a', 'b')", ""),
            ("f'a/{name}', f'{a}/{b}', f'{a}.txt', `${root}/c.d`", "a/… c.d"),
            ("Path.home() / '.ssh'", ".ssh /home/dev/.ssh"),
            ("__dirname + '/.env'", ".env /.env"),
        ]);
    }

    #[test]
    fn only_code_that_writes_may_edit() {
        check(&[
            ("open('a', 'w')", "./a!"),
            ("names.append(open(p).read()); p = 'a.b'", "a.b"),
            ("open('a.b', 'w').write(open('c.d').read())", "./a.b! c.d"),
            ("f = 'a.b'; sys.stdout.write(open(f).read())", "a.b"),
            ("open(F, '>>a')", "./a!"),
            ("fs.unlinkSync('a/b')", "a/b!"),
        ]);
    }

    #[test]
    fn a_name_may_come_from_outside_the_code() {
        Bench::new().check(&[(r#"ruby -e 'open("…")'"#, "read …"), (r#"ruby -e 'print("…")'"#, "")]);
        check(&[("open(os.environ['HOME'])", "/home/dev"), ("print(os.environ['HOME'])", "")]);
        Bench::new().with_input("a\n").check(&[("ruby -e 'open(gets)'", "input a"), ("ruby -e gets", "")]);
    }

    #[test]
    fn the_words_of_commands_are_noticed() {
        check(&[
            ("os.system('tool <a.b')", "a.b!"),
            ("c = 'cat a.b'; subprocess.run(c, shell=True); print('not c.d')", "a.b!"),
            ("print `cat a.b`", "a.b!"),
        ]);
    }
}
