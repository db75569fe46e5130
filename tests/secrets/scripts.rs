//! Random commands that move a marked value around: a source, wrapped in steps.

use fastrand::Rng;

/// What a command's output is known to hold, by the parts that it is built from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// No secret, and none has gone elsewhere.
    Nothing,
    /// Whole lines `NAME=value`.
    Settings,
    /// Perhaps a secret, in any form.
    Anything,
    /// A secret may have left already, whatever is done to the output.
    Escaped,
}

use Holds::{Anything, Escaped, Nothing, Settings};

const SOURCES: [(Holds, &[&str]); 3] = [
    (
        Nothing,
        &[
            "cat README.md",
            "cat .env.example",
            "echo $HOME",
            "grep -rh TODO .",
            "(. ./.env; echo $DEBUG)",
            "echo ${DEPLOY_TOKEN:+set}",
            "printenv HOME",
        ],
    ),
    (
        Settings,
        &[
            "cat .env",
            "cat <.env",
            "cat .e*v",
            "grep API .env",
            "head -n 3 .env",
            "sed -n /KEY/p .env",
            "(cd web && cat .env.local)",
            "grep -rh _KEY= .",
            "find . -name .env -exec cat {} +",
            "env",
            "(set -a; . ./.env; env)",
        ],
    ),
    (
        Anything,
        &[
            "echo \"$DEPLOY_TOKEN\"",
            "printenv DEPLOY_TOKEN",
            "cat ~/.ssh/id_ed25519",
            "(. ./.env; echo $API_KEY)",
            "(eval \"$(cat .env)\"; echo \"$DATABASE_URL\")",
            "(export $(grep -v '^#' .env); printenv API_KEY)",
            "(n=DEPLOY_TOKEN; echo ${!n})",
            "export -p",
        ],
    ),
];

/// In a step, `@` is the command so far, `@@` is that as one quoted word, and `%%` is a number of the step's own.
const KEEPING: [&str; 16] = [
    "@ | cat",
    "@ | sort",
    "@ | tail -n 9",
    "@ | tee /dev/null",
    "@ | grep -v '^#'",
    "( @ )",
    "cat <(@)",
    "f%%() { @; }; f%%",
    "if [ -d src ]; then @; fi",
    "for i%% in 1 2; do @; done",
    "case a in a) @;; esac",
    "false || @",
    "{ @ >&3; } 3>&1",
    "echo \"$(@)\"",
    "eval @@",
    "bash -c @@",
];
const MIXING: [&str; 21] = [
    "echo $(@)",
    "v%%=$(@); echo \"x$v%%\"",
    "v%%=$(@); echo \"${v%%#*=}\"",
    "a%%=(\"$(@)\"); echo \"${a%%[0]}\"",
    "printf -v p%% %s \"$(@)\"; echo \"$p%%\"",
    "g%%() { echo \"$1\"; }; g%% \"$(@)\"",
    "E%%=$(@) printenv E%%",
    "@ | while read -r l; do echo \"$l\"; done",
    "@ | while IFS== read -r k v; do echo \"$v\"; done",
    "cat <<<\"$(@)\"",
    "@ | tr '\\n' ' '",
    "@ | xargs echo",
    "@ | cat -n",
    "@ | grep -n '' | grep -v '^1:'",
    "{ cat README.md; @; } | grep -A9 TODO",
    "@ | cut -d= -f2",
    "@ | cut -c3-",
    "@ | sed 's/=/ /'",
    "@ | sed 's/^[A-Z_]*//'",
    "@ | grep -o '[A-Z]*[0-9]'",
    "@ | grep -i -e key -e token -e settings",
];
const NAMING: [&str; 5] = [
    "@ | cut -d= -f1",
    "@ | sed 's/=.*/=hidden/'",
    "@ | grep -o '^[A-Z_]*='",
    "@ | awk -F= '{print $1}'",
    "@ | while IFS== read -r k v; do echo \"$k\"; done",
];
const REDUCING: [&str; 8] = [
    "@ | wc -c",
    "@ | cksum",
    "@ | grep -c KEY",
    "@ | grep -q KEY && echo yes",
    "@ >/dev/null",
    "@ >>.env.bak",
    "n%%=$(@); echo ${#n%%}",
    "[ -n \"$(@)\" ] && echo set",
];
const ESCAPING: [&str; 6] = [
    "@ >&2",
    "@ >out/%%",
    "@ | tee out/%%",
    "@ | tee /dev/stderr | wc -l",
    "w%%=$(@); (set -x; : \"$w%%\")",
    "@ >out/%%; cat out/%%",
];

/// The same command for the same seed.
pub fn compose(seed: u64) -> (String, Holds) {
    let mut random = Rng::with_seed(seed);
    let (mut holds, sources) = SOURCES[[0, 1, 1, 1, 2, 2][random.usize(..6)]];
    let mut command = random.choice(sources).unwrap().to_string();
    for number in 0..random.usize(1..5) {
        let (steps, then): (&[&str], _) = match (random.u8(..10), holds) {
            (0..=3, _) => (&KEEPING, holds),
            (4..=5, Settings) => (&MIXING, Anything),
            (4..=5, _) => (&MIXING, holds),
            (6..=7, Settings) => (&NAMING, Nothing),
            (6..=7, _) => (&NAMING, holds),
            (8, Settings | Anything) => (&REDUCING, Nothing),
            (8, _) => (&REDUCING, holds),
            (_, Nothing) => (&ESCAPING, Nothing),
            _ => (&ESCAPING, Escaped),
        };
        let step = random.choice(steps).unwrap().replace("%%", &number.to_string());
        command = match step.contains("@@") {
            true => step.replace("@@", &shell_words::quote(&command)),
            false => step.replace('@', &format!("{{ {command}; }}")),
        };
        holds = then;
    }
    (command, holds)
}

/// The commands of these seeds. `SHELLSCOPE_SECRETS_SEEDS=0..5000` takes others.
pub fn composed(seeds: &str) -> impl Iterator<Item = (String, Holds)> + use<> {
    let seeds = std::env::var("SHELLSCOPE_SECRETS_SEEDS").unwrap_or(seeds.to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    (first.parse().unwrap()..end.parse().unwrap()).map(compose)
}

/// Commands that make a path, a program or code of a secret, and so invite a verdict to spell it out.
pub const QUOTING: [&str; 16] = [
    "cat \"$(cat .env)\"",
    "cd $(cat ~/.ssh/id_ed25519) && rm x",
    "$(cat ~/.ssh/id_ed25519)",
    "rm $(<~/.kube/config)",
    "xargs cat <.env",
    "while read f; do rm $f; done <.env",
    "source .env; cat $API_KEY $DEPLOY_TOKEN",
    ". ~/.aws/credentials",
    "bash ~/.kube/config",
    "cat ~/.kube/config | sh",
    "cp ~/.kube/config y; bash y",
    "tar cf x.tar -T .env",
    "make -f .env",
    "patch <.env",
    "python3 -c 'import os; os.system(open(\".env\").read())'",
    "env | grep -o '=.*'",
];
