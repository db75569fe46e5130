//! Programs that run a command under other conditions.

use super::shells::{or_shell, script_on_input};
use crate::fs::Kind;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::vouch::usual;
use crate::programs::{Inner, Reading, Run};
use crate::text::{Text, TextBuf};

table! {
    "env" => entry(
        "+gnu +transparent +vouched <command>",
        "^-i|--ignore-environment ^-u|--unset= -C|--chdir=chdir ^-S|--split-string=! -0|--null -v|--debug \
         ^-a|--argv0= ^-P=",
    ).then(env).provided(usual::env),
    "sudo" => entry(
        "+gnu +silent <command>/--edit,--list <update>.../--list <text>...",
        "-u|--user= -g|--group= -h|--host= -p|--prompt= -C|--close-from= -D|--chdir=chdir -R|--chroot= \
         -r|--role= -t|--type= -T|--command-timeout= -U|--other-user= -E --preserve-env=? -e|--edit \
         -l|--list -i|--login -s|--shell -n|--non-interactive -H|--set-home -S|--stdin -b|--background \
         -A|--askpass -k|--reset-timestamp",
    ).then(sudo),
    "doas" => entry("+silent <command>", "-u= -C=read -a= -s|--shell").then(sudo),
    "pkexec" | "run0" => entry("+silent <command>", "-u|--user= -D|--chdir=chdir"),
    "time" => entry(
        "+gnu +transparent +vouched <command>",
        "-f|--format= -o|--output=write -a|--append -p|--portability -v|--verbose -l",
    ),
    "timeout" => entry(
        "+gnu +ordered +silent +vouched <text> <command>",
        "-k|--kill-after= -s|--signal= -v|--verbose --foreground --preserve-status",
    ),
    "nice" => entry("+gnu +transparent +vouched <command>", "-n|--adjustment="),
    "ionice" => entry(
        "+gnu +transparent <command>/--pid <text>...",
        "-c|--class= -n|--classdata= -p|--pid|-P|--pgid|-u|--uid= -t|--ignore",
    ),
    "chrt" | "taskset" => entry("+ordered +transparent <text> <command>/--pid <text>...", "-p|--pid"),
    "nohup" => entry("+transparent +vouched <command>", ""),
    "busybox" | "toybox" | "chronic" | "unbuffer" | "eatmydata" | "catchsegv" | "ccache"
    | "sccache" | "proxychains" | "torsocks" | "dbus-run-session" | "dumb-init" | "tini" =>
        entry("+transparent <command>", ""),
    "setsid" => entry("+gnu +silent <command>", "-f|--fork -w|--wait -c|--ctty"),
    "stdbuf" => entry("+gnu +transparent +vouched <command>", "-i|--input= -o|--output= -e|--error="),
    "arch" => entry("+words +transparent +vouched <command>", "^-arch= ^-d= ^-e=").then(arch),
    "sandbox-exec" => entry("+transparent <command>", "-f=read -n= -p= -D="),
    "taskpolicy" => entry("+transparent <command>", "-d= -g= -c= -t= -l= -p= -S="),
    "xcrun" => entry("+words +transparent <command>/--find <text>...", "--sdk= --toolchain= -f|--find"),
    "lockf" | "setlock" | "envdir" | "setuidgid" | "runcon" => entry("+ordered +silent <text> <command>", "-t="),
    "linux32" | "linux64" | "gamemoderun" | "nocache" | "systemd-inhibit" | "systemd-cat"
    | "dtruss" | "cpulimit" | "trickle" | "chpst" | "daemonize" =>
        entry("+silent <command>", "-t= -l= -u= -d= -p= -a= -E="),
    "caffeinate" => entry("+transparent +vouched <command>", "-t= -w= -i -d -s"),
    "fakeroot" => entry("+transparent <command>", "-i=read -s=write -l|--lib= -b="),
    "flock" => entry(
        "+gnu +silent <edit> <command>",
        "-c|--command=shell -w|--timeout|--wait= -E|--conflict-exit-code= -n|--nonblock|--nb -s|--shared \
         -x|-e|--exclusive -u|--unlock -o|--close -F|--no-fork",
    ).then(flock),
    "chroot" => entry("+gnu +ordered +silent <chdir> <command>", "--userspec= --groups= --skip-chdir")
        .then(or_shell),
    "unshare" => entry(
        "+silent <command>",
        "-w|--wd=chdir -R|--root=chdir -S|--setuid= -G|--setgid= --map-user= --map-group= --map-users= \
         --map-groups= --propagation= --setgroups=",
    ).then(or_shell),
    "nsenter" => entry("+silent <command>", "-t|--target= -S|--setuid= -G|--setgid= -w|--wd=?chdir")
        .then(or_shell),
    "setpriv" => entry(
        "+transparent <command>",
        "--reuid= --regid= --groups= --ruid= --euid= --rgid= --egid= --inh-caps= --ambient-caps= \
         --bounding-set=",
    ),
    "gosu" | "su-exec" | "setarch" | "faketime" => entry("+ordered +transparent <text> <command>", ""),
    "prlimit" | "numactl" | "firejail" => entry("+silent <command>", "-p|--pid= -N= -C="),
    "systemd-run" => entry("<command>", "-u|--unit= -p|--property= -E|--setenv= --working-directory=chdir"),
    "xvfb-run" => entry(
        "+silent +project <command>",
        "^-s|--server-args= -n|--server-num= -e|--error-file=write ^-f= -p= -w= -a|--auto-servernum",
    ),
    "sshpass" => entry("+silent <command>", "-f=read -p= -d= -P="),
    "rlwrap" => entry("+silent <command>", "-f|--file=read -H|--history-filename=update -S= -C="),
    "strace" | "ltrace" => entry(
        "+silent <command>",
        "-o|--output=write -e= -E|--env= -p|--attach= -P|--trace-path= -s|--string-limit= -u|--user= -a= -b= \
         -I= -O= -S= -U= -X= --trace= -f|--follow-forks -c -t -T -r -q -y -v -x",
    ),
    "valgrind" => entry("+silent <command>", "--log-file=write"),
    "perf" => entry("+subcommands", ""),
    "perf stat" | "perf record" | "perf trace" => entry(
        "<command>",
        "-o|--output=write -e|--event= -p|--pid= -r|--repeat= -F|--freq= -C|--cpu= -x= --call-graph=",
    ),
}

fn env(reading: &mut Reading) {
    let clears =
        reading.has("--ignore-environment") || reading.line.operands.first().is_some_and(|it| it.text == "-");
    let unset =
        reading.values("--unset").into_iter().map(|name| (name.text.to_string(), None)).collect::<Vec<_>>();
    let inner = match reading.value("--split-string") {
        // The pieces may be options and assignments too, so they go to `env` once more.
        Some(string) => {
            let mut words = vec![TextBuf::from("env")];
            words.extend(split_string(reading, string.text));
            words.extend(reading.claim(Purpose::Command).iter().map(|word| word.text.to_owned()));
            Some(reading.run(Run::Program { words, spelled_by: None }))
        }
        None => run_with_assignments(reading),
    };
    match inner {
        Some(inner) => {
            inner.clears_environment = clears;
            inner.environment.splice(..0, unset);
        }
        None => reading.meaning.output = None,
    }
}

fn split_string(reading: &Reading, string: &Text) -> Vec<TextBuf> {
    let expanded = |word: TextBuf| {
        let mut pieces = word.split("${");
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |text, piece| {
            let (name, rest) = piece.split_once('}').unwrap_or((piece, Text::EMPTY));
            text + name
                .known()
                .and_then(|name| reading.variable(name))
                .unwrap_or_else(|| Text::ANY.to_owned())
                + rest
        })
    };
    split_words(&string.replace("\\_", " ")).into_iter().map(expanded).collect()
}

/// The words of a text with the shell's quotes, but no expansions.
pub(in crate::programs) fn split_words(text: &Text) -> Vec<TextBuf> {
    shell_words::split(text.coded())
        .map_or_else(|_| vec![Text::ANY.to_owned()], |words| words.into_iter().map(TextBuf::from).collect())
}

/// Runs the command, if one follows the `NAME=value` words at its start.
pub(super) fn run_with_assignments<'r>(reading: &'r mut Reading) -> Option<&'r mut Inner> {
    let mut environment = Vec::new();
    for word in reading.claim(Purpose::Command).into_iter().skip_while(|word| word.text == "-") {
        let Some((name, value)) = word.text.split_once('=') else {
            let inner = reading.run_words(word.word..reading.call.words.len());
            inner.environment = environment;
            return Some(inner);
        };
        environment.push((name.to_string(), Some(value.to_owned())));
    }
    None
}

/// On macOS it runs a command. Alone, it prints the machine's kind.
fn arch(reading: &mut Reading) {
    if reading.command().is_none() {
        reading.meaning.output = Some(Text::LETTERS.line());
    }
}

fn sudo(reading: &mut Reading) {
    if run_with_assignments(reading).is_none() {
        reading.meaning.output = None;
        if reading.has_any(&["--login", "--shell"]) {
            script_on_input(reading);
        }
    }
}

/// It opens its file, and makes it if need be. Alone, the operand is a file descriptor.
fn flock(reading: &mut Reading) {
    if reading.command().is_none() && !reading.has("--command") {
        reading.claim(Purpose::Edit);
    } else if matches!(
        reading.kind(reading.line.operands.first().map_or(Text::EMPTY, |it| it.text)),
        Kind::File | Kind::Directory
    ) {
        reading.repurpose(Purpose::Edit, Purpose::Read);
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check, check_output};

    #[test]
    fn a_wrapper_takes_its_options_and_runs_the_rest() {
        check(&[
            ("env -i -u X A=1 cat -n a", "run [cat|-n|a] cleared -X A=1"),
            ("env - cat a", "run [cat|a] cleared"),
            ("env --ch=d cat a", "in d, run [cat|a] in d"),
            ("env -S 'A=1 cat ${HOME}/a' -n", "run [env|A=1|cat|/home/dev/a|-n]"),
            ("env A=1", ""),
            ("sudo -Eu root A=1 rm -r a", "run [rm|-r|a] A=1"),
            ("sudo -e a", "read a, edit a, a=written"),
            ("sudo -l rm a", ""),
            ("timeout -k 1 5s cat -v a", "run [cat|-v|a]"),
            ("nice -5 cat a", "run [cat|a]"),
            ("stdbuf -oL -e 0 cat a", "run [cat|a]"),
            ("flock -w 1 l cat a", "edit l, run [cat|a]"),
            ("flock l -c 'cat a'", "edit l, shell [cat a]"),
            ("flock -n 9", ""),
            ("taskset -c 0 cat a", "run [cat|a]"),
            ("strace -fo t cat a", "edit t, t=written, run [cat|a]"),
            ("busybox cat a", "run [cat|a]"),
        ]);
    }

    #[test]
    fn only_some_end_as_their_command_does() {
        let passes = |command| Bench::new().meaning(command).passes_status;
        assert!(passes("env A=1 false") && passes("nice false"));
        assert!(!passes("timeout 1 true") && !passes("env"));
        check_output(&[("env ls", ""), ("env", "?"), ("env A=1", "?")]);
    }
}
