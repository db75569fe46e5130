//! Shells, and programs that hand text to one.

use crate::programs::entry::{Purpose, entry, table};
use crate::programs::vouch::usual;
use crate::programs::{Reading, Run, Script, mention};
use crate::text::{TextBuf, text};

table! {
    "sh" | "bash" | "dash" => entry(
        "+ordered +plus +vouched <text>...",
        "-c|--command -s -n|--noexec -l|--login -o= ^-O= +o= ^+O= ^--rcfile|--init-file=read -e -f -u ^-a -P \
         -x --noprofile --norc -v",
    ).then(shell).acting(usual::shell),
    "zsh" => entry(
        "+ordered +plus +version <text>...",
        "-c|--command -s -n|--noexec -l|--login -o= -O= +o= +O= --rcfile|--init-file=read -e -f -u -a -P -x",
    ).then(shell),
    "ash" | "ksh" | "mksh" | "rbash" | "fish" | "csh" | "tcsh" => entry(
        "+ordered +plus <text>...",
        "-c|--command -s -n|--noexec -l|--login -o= -O= +o= +O= --rcfile|--init-file=read -e -f -u -a -P -x",
    ).then(shell),
    "su" | "runuser" => entry(
        "<text>...",
        "-c|--command|--session-command=shell -s|--shell= -g|--group= -G|--supp-group= -u|--user= -l|--login \
         -w|--whitelist-environment=",
    ).then(su),
    "sg" => entry("<text> <shell>", "-c"),
    "script" => entry(
        "<write> <command>",
        "-c|--command=shell -O|--log-out=write -I|--log-in=write -B|--log-io=write -T|--log-timing=write \
         -t|--timing=?write -E|--echo= -m|--logging-format= -o|--output-limit= -q|--quiet -e|--return \
         -f|--flush -a|--append",
    ).then(or_shell),
    "watch" => entry("+gnu <command>", "-n|--interval= -d|--differences=? -q|--equexit= -x|--exec")
        .then(watch),
    "hyperfine" => entry(
        "<shell>...",
        "-w|--warmup= -r|--runs= -m|--min-runs= -M|--max-runs= -p|--prepare=shell -s|--setup=shell \
         -c|--cleanup=shell -n|--command-name= -S|--shell= -u|--time-unit= -L|--parameter-list=text,text \
         -P|--parameter-scan=text,text,text --style= --input=read --output=mention --export-json=write \
         --export-csv=write --export-markdown=write",
    ),
    "at" | "batch" => entry("<text>...", "-f=read -q= -t=").then(script_on_input),
    "tmux" => entry("+subcommands +vouched", "-c=shell ^-f=read -L= ^-S=metadata ^-T="),
    "tmux new-session" | "tmux new" | "tmux new-window" | "tmux neww" | "tmux split-window" | "tmux splitw"
    | "tmux respawn-pane" | "tmux run-shell" | "tmux run" =>
        entry("<command>", "-c=chdir -e= -F= -l= -n= -p= -s= -t= -x= -y=").then(tmux_command),
    "tmux send-keys" | "tmux send" => entry("<text>...", "-t= -N= -c=").then(typed_keys),
    "tmux load-buffer" | "tmux loadb" | "tmux source-file" | "tmux source" => entry("<read>...", "-b= -t="),
    "tmux save-buffer" | "tmux saveb" => entry("<write>", "-b="),
    "tmux *" => entry("<text>...", "-t= -F="),
    "tmux ls" | "tmux list-sessions" | "tmux list-windows" | "tmux list-panes" | "tmux has-session" =>
        entry("+vouched <text>...", "-a -t=").provided(usual::has_no_operands),
    "screen" => entry(
        "<command>/-X,-r,-x,-ls <text>...",
        "-S= -c=read -p= -t= -Logfile=write -X -r -x -ls -d -m -D -L",
    ),
}

fn shell(reading: &mut Reading) {
    let mut operands = reading.operands();
    if operands.first().is_some_and(|first| first.text == "-") {
        operands.remove(0);
    }
    let mut arguments: Vec<_> = operands.iter().map(|operand| operand.text.to_owned()).collect();
    let program = || reading.call.words[0].clone();
    let script = match operands.first() {
        None if reading.has("--command") => return,
        Some(_) if reading.has("--command") => Script::Text(arguments.remove(0)),
        Some(file) if reading.has("--noexec") => return reading.apply(*file, Purpose::Read),
        Some(file) if !reading.has("-s") => Script::File(file.text.to_owned()),
        _ if reading.call.input.is_none() || reading.has("--noexec") => return,
        _ => {
            arguments.insert(0, program());
            Script::StandardInput
        }
    };
    if arguments.is_empty() {
        arguments.push(program());
    }
    reading.meaning.output = Some(TextBuf::default());
    if reading.has("-i") {
        start_interactive(reading, matches!(script, Script::StandardInput));
    }
    reading.run(Run::Shell { script, arguments, options: options(reading), zsh: reading.line.name == "zsh" });
}

/// The options that the shell starts with, by their names in `set -o`.
fn options(reading: &Reading) -> Vec<String> {
    let is_zsh = reading.line.name == "zsh";
    let options = reading.line.options.iter().filter_map(|option| match &*option.name {
        "-o" | "-O" => Some(option.value?.text.coded().to_owned()),
        "+o" if is_zsh => Some(format!("no{}", option.value?.text.coded())),
        flag => option_of_flag(flag, is_zsh).map(str::to_owned),
    });
    let system = matches!(&*reading.line.name, "sh" | "dash").then(|| "sh".to_owned());
    options.chain(system).collect()
}

fn option_of_flag(flag: &str, is_zsh: bool) -> Option<&str> {
    Some(match flag {
        "-e" => "errexit",
        "-a" => "allexport",
        "-v" => "verbose",
        "-x" => "xtrace",
        "--command" | "--login" | "--no-rcs" | "--noexec" | "-s" | "-i" | "-d" | "-u" => return None,
        "-f" if is_zsh => return None,
        // Zsh has a flag for most of its options. Under a name that no option has, it counts as not followed.
        _ if is_zsh => flag.trim_start_matches('-'),
        "-f" => "noglob",
        "-E" => "errtrace",
        "-T" => "functrace",
        "-r" | "--restricted" => "restricted",
        "-P" => "physical",
        "-k" => "keyword",
        "+B" => "nobraceexpand",
        "--posix" => "posix",
        _ => return None,
    })
}

/// An interactive shell runs a start-up file that it is given, and code around each prompt.
fn start_interactive(reading: &mut Reading, prompts: bool) {
    if let Some(file) =
        reading.value("--rcfile").map(|it| it.text.to_owned()).or_else(|| reading.variable("ENV"))
    {
        let (script, arguments) = (Script::File(file), Vec::new());
        reading.run(Run::Shell { script, arguments, options: Vec::new(), zsh: false });
    }
    if prompts {
        let shown = ["PS0", "PS1", "PS2"].into_iter().filter_map(|name| reading.variable(name));
        let codes: Vec<_> =
            shown.map(|it| text!(": \"{it}\"")).chain(reading.variable("PROMPT_COMMAND")).collect();
        codes.iter().for_each(|code| _ = reading.run_shell(code));
    }
}

/// Runs the commands on standard input, if there is any.
pub(super) fn script_on_input(reading: &mut Reading) {
    if reading.call.input.is_some() {
        let arguments = vec!["sh".into()];
        reading.run(Run::Shell { script: Script::StandardInput, arguments, options: Vec::new(), zsh: false });
    }
}

/// Without a command, the program starts a shell.
pub(super) fn or_shell(reading: &mut Reading) {
    if reading.command().is_none() && !reading.has("--command") {
        script_on_input(reading);
    }
}

fn su(reading: &mut Reading) {
    match reading.line.operands.first() {
        Some(first) if reading.has("--user") => _ = reading.run_words(first.word..reading.call.words.len()),
        _ => or_shell(reading),
    }
}

/// Runs the words of the command, joined by spaces, in a shell.
pub(super) fn run_joined(reading: &mut Reading) {
    let words: Vec<_> = reading.claim(Purpose::Command).iter().map(|word| word.text).collect();
    if !words.is_empty() {
        reading.run_shell(TextBuf::join(words, " "));
    }
}

fn watch(reading: &mut Reading) {
    if !reading.has("--exec") {
        run_joined(reading);
    }
}

fn tmux_command(reading: &mut Reading) {
    if reading.line.operands.len() == 1 {
        run_joined(reading);
    }
}

/// The keys may go to a shell or to anything else, so only what starts like a command is taken for one.
fn typed_keys(reading: &mut Reading) {
    for keys in reading.operands() {
        if mention::starts_like_command(keys.text) {
            mention::in_command(reading, keys.text, Some(keys.word), true);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check};

    #[test]
    fn a_shell_runs_text_a_file_or_its_input() {
        check(&[
            ("bash -euo pipefail -c 'cat a' name b", "shell [cat a] b +errexit +pipefail"),
            ("/bin/sh -c -x -- 'cat a'", "shell [cat a] +xtrace +sh"),
            ("bash +o posix +e -O dotglob -lc ls", "shell [ls] +dotglob"),
            ("bash --norc s.sh -c a", "script s.sh -c a"),
            ("bash -n s.sh", "read s.sh"),
            ("bash --version", ""),
        ]);
        Bench::new().with_input("ls").check(&[
            ("sh", "script - +sh"),
            ("bash -s -- a", "script - a"),
            ("su", "script -"),
        ]);
    }

    #[test]
    fn other_programs_hand_text_to_a_shell() {
        check(&[
            ("su - root -c 'cat a'", "shell [cat a]"),
            ("runuser -u x -- cat a", "run [cat|a]"),
            ("script -qc 'cat a' log", "edit log, log=written, shell [cat a]"),
            ("watch -n 1 cat a '|' wc", "shell [cat a | wc]"),
            ("watch -x cat a", "run [cat|a]"),
            ("tmux new -d -s x -c d 'cat a'", "in d, shell [cat a] in d"),
            ("tmux send-keys -t x 'cat a' Enter", "mention cat, mention a"),
            ("tmux send-keys -t x 'please leave a' Enter", ""),
        ]);
    }
}
