//! Interpreters of other languages than the shell's.

use crate::programs::code::{interpret, run_script};
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::Argument;
use crate::programs::vouch::project;
use crate::programs::{Call, FileUse, Reading, describe, mention, tasks};
use crate::text::Text;

const SCRIPT: &str = "+ordered <read>/-e <mention>...";
const NODE: &str = "-e|--eval|-pe=code ^-p|--print -r|--require|--preload=input --import=input \
    ^--loader=input --env-file=read --env-file-if-exists=read --input-type= -C|--conditions= --title= --test \
    --run= -c|--check --test-name-pattern= --test-reporter= --test-reporter-destination=mention -v|--version \
    --watch --test-only --test-concurrency= --enable-source-maps --no-warnings --trace-warnings \
    --experimental-vm-modules --experimental-strip-types --experimental-test-coverage --max-old-space-size= \
    --expose-gc -T|--transpile-only --tsconfig=input";

table! {
    "python" | "pypy" => entry(
        "+ordered +project +version <read>/-c,-m <mention>...",
        "-c=code! -m=! -W= -X= -V|--version -u -B -O -I -E -s -q -b",
    ).then(python).acting(project::python),
    "ipython" | "py" => entry("+ordered <read>/-c,-m <mention>...", "-c=code! -m=! -W= -X=").then(python),
    "node" | "nodejs" => entry("+ordered +project +version <read>/--eval,--test,--run <mention>...", NODE)
        .then(node).provided(project::node),
    "tsx" | "ts-node" => entry("+ordered +project <read>/--eval,--test,--run <mention>...", NODE).then(node)
        .provided(project::node),
    "perl" => entry(
        "+ordered +version <read>/-e <mention>...",
        "-e|-E=code -i=? -n -p -a -l -w -s -c -T -0 -1 -2 -3 -4 -5 -6 -7 -F=? -I= -M|-m=? -C=? -x=? -d=? \
         -V=? -v|--version",
    ).then(perl),
    "ruby" => entry(
        "+ordered +project +version +stacks <read>/-e <mention>...",
        "-e=code ^-i=? ^-n ^-p ^-a -l -w -c -0 ^-F=? -I= ^-r=input -C=chdir -E= -W=? ^-x=? -v|--version",
    ).then(perl).provided(project::runs_a_file),
    "php" => entry(
        "+ordered +project +version <read>/--run,--file,--server <mention>...",
        "-r|--run=code -f|--file=read -B=code -R=code -E=code ^-c=read ^-d|--define= ^-S|--server= \
         -t=metadata -v|--version -l|--syntax-check",
    ).then(php).provided(project::runs_a_file),
    "lua" | "luajit" | "Rscript" | "julia" | "osascript" | "groovy" | "elixir" | "tclsh" | "expect"
    | "swift *" => entry(SCRIPT, "-e|-E|-c=code -l=").then(interpret),
    "swift" => entry("+subcommands +project +version", "^-e=code").provided(project::has_subcommand),
    "swift build" | "swift test" => entry(
        "+project <text>...",
        "-c|--configuration= --filter= --skip= --target= --product= --parallel --enable-code-coverage -v|--verbose",
    ),
    "pwsh" | "powershell" | "nu" => entry("+words <mention>...", "-c|-Command|-command= -File=read")
        .then(foreign_shell),
    "bun" => entry(
        "+subcommands +inherited +project +version",
        "--cwd=chdir -F|--filter= --config=read --bun --silent --if-present",
    ).and(NODE).then(bun).provided(project::has_subcommand),
    "bun run" => entry("+ordered +project <input> <mention>...", "").acting(project::shorthand),
    "bun *" => entry("+ordered +project <input> <mention>...", "").acting(project::shorthand),
    "bun test" => entry(
        "+project <input>...",
        "-t|--test-name-pattern= --timeout= --coverage --bail=? --only --todo --update-snapshots \
         --rerun-each= --reporter=",
    ),
    "bun build" => entry(
        "+project <input>...",
        "--outfile=build --outdir=build --target= --format= --external= --minify --sourcemap=? --compile \
         --splitting",
    ),
    "deno" => entry("+subcommands +inherited +project +version", "-c|--config=read --env-file=?read")
        .provided(project::has_subcommand),
    "deno eval" => entry("+ordered <code> <mention>...", "-p|--print").then(interpret),
    "deno run" => entry(
        "+ordered +project <read>/-e <mention>...",
        "-e=code -A|--allow-all --allow-read=? --allow-write=? --allow-env=? --allow-net=? --check=?",
    ).then(interpret).provided(|it| project::runs_a_file(it) && project::names_no_package(it)),
    "deno test" | "deno lint" | "deno fmt" | "deno check" | "deno bench" => entry(
        "+project <input>...",
        "-A|--allow-all --allow-read=? --allow-write=? --allow-env=? --allow-net=? --check=? --no-check \
         --filter= --coverage=?mention --parallel --fix -q|--quiet",
    ).provided(project::names_no_package),
    "deno task" => entry("+ordered +project <text> <mention>...", "").then(tasks::run_scripts)
        .provided(project::task),
    "java" => entry(
        "+ordered +words +project +version <input> <mention>...",
        "-cp|-classpath|--class-path=input -p|--module-path=input -version|--version -jar -ea",
    ).provided(project::java),
}

fn python(reading: &mut Reading) {
    let Some(module) = reading.value("-m") else { return interpret(reading) };
    let is_own_word = reading.call.words[module.word] == module.text;
    match module.text.coded() {
        "pip" | "pytest" | "mypy" | "ruff" | "black" | "isort" | "flake8" | "pylint" | "venv"
        | "json.tool" | "py_compile" | "unittest" | "base64" | "gzip" | "zipfile" | "tarfile"
            if is_own_word =>
        {
            // The module takes its arguments as a program of its name does.
            let meaning = describe(&Call { words: &reading.call.words[module.word..], ..*reading.call });
            let shifted = |file: FileUse| FileUse { word: file.word.map(|word| word + module.word), ..file };
            reading.meaning.files.extend(meaning.files.into_iter().map(shifted));
            reading.meaning.changes.extend(meaning.changes);
            reading.claim(Purpose::Mention);
        }
        "cProfile" | "profile" | "pdb" | "trace" | "coverage" | "debugpy" | "pyinstrument" => {
            if let Some(script) = reading.operands().into_iter().find(|it| it.text.ends_with(".py")) {
                run_argument(reading, script.text, script.word);
            }
        }
        _ => run_argument(reading, &module.text.replace('.', "/"), module.word),
    }
}

/// Follows the script that a word names, with the words after it.
fn run_argument(reading: &mut Reading, path: &Text, word: usize) {
    run_script(reading, path, Some(word), &reading.call.words[word + 1..]);
}

fn php(reading: &mut Reading) {
    match reading.value("--file") {
        Some(script) => run_argument(reading, script.text, script.word),
        None => interpret(reading),
    }
}

fn node(reading: &mut Reading) {
    if reading.has("--run") {
        return tasks::run_scripts(reading);
    } else if reading.has("--check") {
        return;
    }
    let preloaded = ["--require", "--import"].map(|option| reading.values(option));
    for module in preloaded.iter().flatten().filter(|module| module.text.starts_with(['.', '/'])) {
        run_script(reading, module.text, Some(module.word), &[]);
    }
    if reading.has("--print") && !reading.has("--eval") {
        reading.repurpose(Purpose::Read, Purpose::Code);
    }
    interpret(reading);
}

fn bun(reading: &mut Reading) {
    if reading.has("--print") && !reading.has("--eval") {
        // The code was taken for a subcommand or for a file.
        let first =
            reading.line.subcommand.first().copied().or(reading.line.operands.first().map(|it| it.word));
        let code =
            first.map(|word| Argument { text: &reading.call.words[word], word, purpose: Purpose::Code });
        reading.line.operands.retain(|operand| Some(operand.word) != first);
        reading.line.operands.extend(code);
    } else if !reading.has("--eval") {
        tasks::run_scripts(reading);
    }
    let is_script =
        |first: &Argument| first.purpose == Purpose::Code || first.text == "-" || first.text.contains('.');
    let takes_script = !matches!(&*reading.line.name, "bun test" | "bun build" | "bun add" | "bun x");
    if reading.line.name == "bun -"
        || takes_script && reading.line.operands.first().map_or(reading.line.name == "bun", is_script)
    {
        interpret(reading);
    }
}

/// With `-n` or `-p`, the operands are files to go through.
fn perl(reading: &mut Reading) {
    if reading.has("-c") && !reading.has("-e") {
        return;
    }
    if reading.has("-i") {
        let suffix = reading.value("-i").map_or(Text::EMPTY, |suffix| suffix.text);
        for file in reading.claim(Purpose::Mention) {
            reading.replace(file);
            if !suffix.is_surely_empty() {
                reading.apply_to(file.text.to_owned() + suffix, file, Purpose::Write);
            }
        }
    }
    interpret(reading);
    if reading.has_any(&["-n", "-p", "-a", "-F"]) {
        reading.repurpose(Purpose::Mention, Purpose::Read);
        reading.repurpose(Purpose::Input, Purpose::Read);
    }
}

fn foreign_shell(reading: &mut Reading) {
    for command in reading.values("-c") {
        mention::in_command(reading, command.text, Some(command.word), true);
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::reading::written;
    use crate::programs::testing::{Bench, check};

    #[test]
    fn scripts_are_read_and_code_is_looked_into() {
        check(&[
            ("python3.12 -u -W ignore s.py -c a", "read s.py, mention a"),
            (r#"python -Bc 'open("a")' -m b"#, "read a, input b"),
            ("python -m json.tool --indent 2 a", "read a"),
            ("python -m pytest -k x a", "input a"),
            ("python -m tool a", "mention a"),
            (r#"node --env-file a -pe 'f("b")'"#, "mention b, read a"),
            (r#"node -p 'f("b")'"#, "mention b"),
            (r#"bun -e 'f("b")'"#, "mention b"),
            ("bun src/a.ts --out b", "input src/a.ts, mention b"),
            (r#"php -r 'unlink("a");'"#, "mention a"),
            ("perl -lane print a", "read a"),
            ("perl -0777 -pi.bak -e s/x/y/ a", "read a, edit a, edit a.bak, a=written, a.bak=written"),
        ]);
    }

    #[test]
    fn code_may_come_from_standard_input_or_from_the_command_itself() {
        let bench = Bench::new().with_input("open('a')");
        bench.check(&[
            ("python", "read a"),
            ("node -", "input a"),
            ("python s.py", "read s.py"),
            ("python -c 1", ""),
        ]);
        bench.disk.record(&bench.directory.join("s.py"), written(Some("open('b')".as_ref())));
        bench.check(&[("python s.py", "read b, read s.py")]);
    }
}
