//! The conditions on which a tool is taken to run the project's own code, and no other.

use super::Conduct;
use super::variables::setting_variable;
use crate::fs::Kind;
use crate::programs::Reading;
use crate::programs::entry::Purpose;
use crate::programs::line::Argument;
use crate::text::{Text, TextBuf, text};

/// A task or a script with one of these words in its name is meant to act beyond the workspace.
const OUTWARD: &str = "deploy undeploy publish release install uninstall push upload destroy provision";
/// These say that it acts on a database or a live system, unless it is a build or a check.
const LIVE: &str = "db migrate seed drop flush wipe purge rollback truncate prod production staging tinker shell \
    dbshell loaddata";
/// Names of scripts that are neither a package manager's own subcommand nor a program of the system.
const SCRIPTS: &str = "build test tests lint format fmt check typecheck type types dev start preview coverage e2e \
    bench compile generate codegen validate verify clean";
/// Tools that package managers run by their bare name.
const PACKAGE_TOOLS: &str =
    "tsc eslint prettier biome jest vitest mocha playwright vite next turbo tsx nx ng vue-tsc";
/// Modules that take their arguments as the program of that name does.
const PYTHON_TOOLS: &str = "pytest unittest mypy pyright ruff black isort flake8 pylint pyflakes py_compile \
    compileall coverage tox nox venv pip doctest build bandit pycodestyle pydocstyle";
/// What `json.tool` may import. Python looks in the working directory first.
const JSON_IMPORTS: &str = "json _json argparse re sre_compile sre_parse sre_constants enum functools collections \
    operator keyword reprlib itertools copyreg types warnings gettext locale shutil fnmatch zlib bz2 _bz2 lzma _lzma \
    _compression compression pathlib urllib ipaddress contextlib importlib runpy pkgutil heapq weakref glob grp \
    pwd math _colorize dataclasses inspect typing copy textwrap";
const SOURCE_FOLDERS: &str = "src app lib scripts tools tests";
const PHASES: &str = "build test check verify validate compile assemble package clean lint detekt ktlint spotless \
    jar tasks classes dependencies projects checkstyle jacoco";
/// Goals of well-known plugins of Maven.
const GOALS: &str =
    "dependency:tree dependency:analyze spotless:check spotless:apply checkstyle:check jacoco:report";

fn lists(list: &str, name: &Text) -> bool {
    list.split_ascii_whitespace().any(|item| name == item)
}

fn first<'a>(reading: &Reading<'a>) -> Option<&'a Text> {
    reading.line.operands.first().map(|operand| operand.text)
}

fn starts_with(reading: &Reading, verbs: &[&str]) -> bool {
    first(reading).is_some_and(|verb| verb.is_one_of(verbs))
}

/// Also true of a name that is unknown.
pub(super) fn leads_outward(name: &Text) -> bool {
    let name = name.to_ascii_lowercase();
    let has_any = |list| name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| lists(list, word));
    let is_build = ["build", "lint", "check"].iter().any(|start| name.starts_with(*start));
    let is_test = name.starts_with("test") || name.contains("test.") || name.contains("spec.");
    !name.is_known() || !is_test && (has_any(OUTWARD) || !is_build && has_any(LIVE))
}

/// Whether a script's first argument tells it to act beyond the workspace, as in `setup.py install`.
pub(super) fn is_outward_verb(word: &Text) -> bool {
    !word.starts_with('-')
        && word.consists_of(|c| c.is_ascii_lowercase() || ":_-".contains(c))
        && leads_outward(word)
}

pub(in crate::programs) fn has_subcommand(reading: &Reading) -> bool {
    !reading.line.parents.is_empty()
}

pub(in crate::programs) fn runs_a_command(reading: &Reading) -> bool {
    reading.command().is_some()
}

/// Without a file, an interpreter runs its standard input.
pub(in crate::programs) fn runs_a_file(reading: &Reading) -> bool {
    !reading.operands_for(Purpose::Read).is_empty()
}

/// The first operand names a task, as does each that follows `:::`. The others are its arguments.
pub(in crate::programs) fn task(reading: &Reading) -> bool {
    let later =
        reading.line.operands.windows(2).filter(|pair| pair[0].text == ":::").map(|pair| pair[1].text);
    !first(reading).into_iter().chain(later).any(leads_outward)
}

/// Each operand names a target, or sets a variable, which may be a command.
pub(in crate::programs) fn targets(reading: &Reading) -> bool {
    reading.line.operands.iter().all(|operand| match operand.text.split_once('=') {
        Some((name, value)) => {
            value.consists_of(|c| c.is_ascii_alphanumeric()) && setting_variable(name, value, true).is_none()
        }
        None => !leads_outward(operand.text),
    })
}

/// Options may follow a recipe, and its arguments are pasted into shell text.
pub(in crate::programs) fn recipes(reading: &Reading) -> bool {
    let is_plain = |text: &Text| text.consists_of(|c| c.is_ascii_alphanumeric() || "_-.:/=".contains(c));
    let before_separator = reading.line.operands.iter().take_while(|operand| operand.text != "--");
    targets(reading)
        && reading.line.operands.iter().all(|operand| is_plain(operand.text))
        && !before_separator.into_iter().any(|operand| operand.text.starts_with('-'))
}

/// `pnpm lint` runs a script. Under another name it may run a subcommand, or any program at all.
pub(in crate::programs) fn shorthand(reading: &Reading) -> Option<Conduct> {
    let line = &reading.line;
    let subcommand = line.subcommand.last().copied().filter(|word| reading.call.words[*word] != "run");
    let Some(mut word) = subcommand.or(line.operands.first().map(|operand| operand.word)) else {
        return Some(Conduct::Project);
    };
    // The name of a member, or `run`, comes before the script's.
    if matches!(&*line.name, "yarn workspace" | "yarn workspaces") {
        let mut rest = line.operands.iter().skip(1).skip_while(|it| it.text == "run");
        word = rest.next().filter(|_| line.name == "yarn workspace" || starts_with(reading, &["run"]))?.word;
    }
    let name = &reading.call.words[word];
    if lists(PACKAGE_TOOLS, name) {
        return Some(Conduct::Like { word, by_project: true });
    }
    let is_file = line.name.starts_with("bun") && name.after_last('.').is_one_of(&["js", "mjs", "ts", "tsx"]);
    let is_script = lists(SCRIPTS, name.before('-')) && name != "type" || name.contains(':');
    ((is_file || is_script) && !leads_outward(name.base_name())).then_some(Conduct::Task { word })
}

/// `npx` downloads a tool that the project has not installed.
pub(in crate::programs) fn is_installed(reading: &Reading) -> bool {
    let Some(name) = first(reading).filter(|name| name.is_known() && !name.contains(['/', '@', ':'])) else {
        return false;
    };
    // npm takes its own options from anywhere before `--`.
    let is_open = reading.line.name.starts_with("npm") && reading.line.separator != Some(0);
    if is_open
        && reading.line.operands.iter().any(|operand| operand.text.starts_with('-') && operand.text != "--")
    {
        return false;
    }
    let mut above = reading.directory().upwards();
    reading.has("--no-install")
        || above.any(|it| reading.kind(text!("{it}/node_modules/.bin/{name}")) == Kind::File)
}

/// An operand before `--` names a tool to download.
pub(in crate::programs) fn names_no_tool(reading: &Reading) -> bool {
    reading.line.separator == Some(0)
}

pub(in crate::programs) fn has_only_passed_operands(reading: &Reading) -> bool {
    let environments = [reading.values("-e"), reading.values("--session")].concat();
    (reading.line.operands.is_empty() || reading.line.separator == Some(0))
        && !environments.iter().any(|name| leads_outward(name.text))
}

/// `npm:x` and `jsr:x` are downloaded.
pub(in crate::programs) fn names_no_package(reading: &Reading) -> bool {
    !reading.line.operands.iter().any(|operand| operand.text.contains(':'))
}

/// What rtk hands on unchanged. It reads the arguments of other programs in its own way.
pub(in crate::programs) fn proxy(reading: &Reading) -> bool {
    let is_plain = |word: &TextBuf| word.consists_of(|c| c.is_ascii_alphanumeric() || "_-.:/".contains(c));
    let programs =
        "git gh ls wc npm npx pnpm bun cargo go golangci-lint pytest ruff mypy tsc vitest prettier proxy";
    match first(reading) {
        // These join their words into shell text.
        Some(verb) if verb.is_one_of(&["test", "err"]) => reading.call.words.iter().all(is_plain),
        verb => verb.is_some_and(|verb| lists(programs, verb)),
    }
}

pub(in crate::programs) fn python(reading: &Reading) -> Option<Conduct> {
    // The category of a warning is imported, and other settings name modules or paths.
    let is_plain = |it: &Argument| {
        it.text.is_one_of(&["error", "ignore", "default", "always", "dev", "utf8", "faulthandler"])
    };
    if !reading.values("-W").iter().chain(&reading.values("-X")).all(is_plain) {
        return None;
    }
    let Some(module) = reading.value("-m") else {
        return (runs_a_file(reading) || reading.has("-c")).then_some(Conduct::Project);
    };
    let is_here = |name: &Text| {
        [text!("{name}"), text!("{name}.py"), text!("{name}.pyc")]
            .iter()
            .any(|it| reading.kind(it) != Kind::Missing)
    };
    let like = |by_project| {
        (reading.call.words[module.word] == module.text)
            .then_some(Conduct::Like { word: module.word, by_project })
    };
    if module.text == "json.tool" {
        return like(JSON_IMPORTS.split_ascii_whitespace().any(|name| is_here(Text::new(name))));
    }
    if lists(PYTHON_TOOLS, module.text) {
        return like(true);
    }
    // A folder without this file loses to the standard library's module of its name.
    let top = module.text.before('.');
    let inner =
        (top != module.text && lists(SOURCE_FOLDERS, top)).then(|| module.text.replace('.', "/") + ".py");
    let mut files = [text!("{top}.py"), text!("{top}/__init__.py")].into_iter().chain(inner);
    let is_outward = leads_outward(module.text) || first(reading).is_some_and(is_outward_verb);
    (files.any(|it| reading.kind(it) == Kind::File) && !is_outward).then_some(Conduct::Project)
}

pub(in crate::programs) fn node(reading: &Reading) -> bool {
    let runs_task = reading.value("--run").is_some_and(|name| !leads_outward(name.text));
    runs_a_file(reading) || runs_task || reading.has_any(&["--test", "--eval"])
}

/// `-p NAME` loads any module as a plugin.
pub(in crate::programs) fn pytest(reading: &Reading) -> bool {
    reading.values("-p").iter().all(|plugin| plugin.text.starts_with("no:"))
}

pub(in crate::programs) fn coverage(reading: &Reading) -> bool {
    if reading.has("-m") { starts_with(reading, &["pytest", "unittest"]) } else { first(reading).is_some() }
}

pub(in crate::programs) fn test_runner(reading: &Reading) -> bool {
    reading.line.name != "playwright" || starts_with(reading, &["test"])
}

pub(in crate::programs) fn linter(reading: &Reading) -> bool {
    reading.line.name != "biome" || starts_with(reading, &["check", "lint", "format", "ci"])
}

pub(in crate::programs) fn formatter(reading: &Reading) -> Option<Conduct> {
    Some(if reading.has("--write") { Conduct::Project } else { Conduct::Plain })
}

/// A definition may name a compiler or a script to run.
pub(in crate::programs) fn cmake(reading: &Reading) -> bool {
    let is_choice = |value: &Text| {
        value.consists_of(|c| c.is_ascii_digit())
            || lists("on off true false debug release relwithdebinfo minsizerel", &value.to_ascii_lowercase())
    };
    reading.values("-D").iter().all(|it| it.text.split_once('=').is_some_and(|(_, value)| is_choice(value)))
        && !reading.values("--target").iter().any(|target| leads_outward(target.text))
        && reading.line.separator.is_none()
}

/// Flags of rustc that only set the level of a lint. Others name a linker.
pub(super) fn are_lint_flags<'a>(mut words: impl Iterator<Item = &'a Text>) -> bool {
    words.all(|word| {
        let is_level = ["-A", "-W", "-D", "--allow", "--warn", "--deny", "--no-deps"]
            .iter()
            .any(|it| word.starts_with(*it));
        word.is_known() && (is_level || !word.starts_with(['-', '@']))
    })
}

pub(in crate::programs) fn clippy(reading: &Reading) -> bool {
    are_lint_flags(reading.line.operands.iter().map(|operand| operand.text))
}

/// It imports any module that it is given, and calls any function there.
pub(in crate::programs) fn unittest(reading: &Reading) -> bool {
    reading.line.operands.iter().map(|operand| operand.text).all(|name| {
        let top = name.before(['.', '/']);
        name == "discover" || top.starts_with("test") || top == "" || reading.kind(top) != Kind::Missing
    })
}

/// A class is the project's if it comes from a jar, a source file or a class path, and is not the JDK's own.
pub(in crate::programs) fn java(reading: &Reading) -> bool {
    first(reading).is_some_and(|main| {
        let is_jdks = ["com.sun.", "sun.", "jdk."].iter().any(|start| main.starts_with(*start));
        !is_jdks
            && !main.starts_with('@')
            && (reading.has_any(&["-jar", "--class-path"]) || main.ends_with(".java"))
    })
}

/// An operand such as `/p:NAME=VALUE` sets a property of the build, which may be a command.
pub(in crate::programs) fn sets_no_property(reading: &Reading) -> bool {
    !reading.line.operands.iter().any(|it| it.text.contains(':') && it.text.starts_with(['/', '-']))
}

/// Each operand, and each value of `--target`, names a task.
pub(in crate::programs) fn tasks(reading: &Reading) -> bool {
    targets(reading) && !reading.values("--target").iter().any(|it| leads_outward(it.text))
}

/// Its operands are among the verbs that check or build.
pub(in crate::programs) fn checks(reading: &Reading) -> bool {
    let verbs = "test check build compile lint analyze run sync eunit ct runtest fmt report";
    reading.line.operands.first().is_none_or(|verb| lists(verbs, verb.text.after_last('.')))
        && !reading.line.operands.iter().any(|operand| leads_outward(operand.text))
}

/// What follows `--` would be options of another program.
pub(in crate::programs) fn passes_no_option(reading: &Reading) -> bool {
    !reading.line.operands.iter().any(|operand| operand.text.starts_with('-'))
}

pub(in crate::programs) fn fetches_what_is_declared(reading: &Reading) -> bool {
    reading.line.operands.len() == 1 && starts_with(reading, &["get"])
}

pub(in crate::programs) fn nextest(reading: &Reading) -> bool {
    starts_with(reading, &["run", "list"])
}

/// `NAME@VERSION` is downloaded, and the linker's other flags name programs.
pub(in crate::programs) fn go(reading: &Reading) -> bool {
    let is_harmless = |flag: &Text| !flag.contains('-') || !flag.contains("ext") && flag.is_known();
    !reading.line.operands.iter().any(|operand| operand.text.contains('@'))
        && reading.values("-ldflags").iter().all(|flags| flags.text.split_whitespace().all(is_harmless))
}

pub(in crate::programs) fn go_run(reading: &Reading) -> bool {
    first(reading)
        .is_some_and(|it| (it.starts_with('.') || it.ends_with(".go")) && !leads_outward(it.base_name()))
}

pub(in crate::programs) fn go_mod(reading: &Reading) -> bool {
    starts_with(reading, &["why"])
        || reading.line.operands.len() == 1
            && starts_with(reading, &["tidy", "download", "verify", "graph", "vendor"])
}

/// Without `-o`, a report in HTML opens a browser.
pub(in crate::programs) fn go_tool(reading: &Reading) -> bool {
    starts_with(reading, &["cover"]) && reading.has_any(&["-func", "-o"])
}

pub(in crate::programs) fn golangci(reading: &Reading) -> bool {
    starts_with(reading, &["run", "fmt", "linters", "version", "cache", "config"])
}

/// Each operand is a phase of the build, perhaps of one module: `test`, `:app:testDebug`. A plugin's goal
/// may do anything.
pub(in crate::programs) fn lifecycle(reading: &Reading) -> bool {
    reading.line.operands.iter().all(|operand| {
        let name = operand.text.after_last(':');
        let is_plain = operand.text.consists_of(|c| c.is_ascii_alphanumeric() || "_-:".contains(c));
        let lowered = name.to_ascii_lowercase();
        let is_outward =
            ["publish", "deploy", "upload", "install", "push"].iter().any(|it| lowered.contains(*it));
        lists(GOALS, operand.text)
            || is_plain && !is_outward && lists(PHASES, name.before(|c: char| !c.is_ascii_lowercase()))
    })
}

/// A goal with a colon names a plugin, which is downloaded.
pub(in crate::programs) fn maven(reading: &Reading) -> bool {
    let is_choice = |it: &Text| {
        it.before('=').is_one_of(&[
            "test",
            "it.test",
            "skipTests",
            "skipITs",
            "maven.test.skip",
            "failIfNoTests",
            "surefire.failIfNoSpecifiedTests",
        ])
    };
    lifecycle(reading)
        && reading.line.operands.iter().all(|goal| lists(GOALS, goal.text) || !goal.text.contains(':'))
        && reading.values("-D").iter().all(|it| is_choice(it.text))
}
