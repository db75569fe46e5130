//! The names that commands also go by.

use super::program;
use crate::effects::{Likeness, Synonym};
use crate::programs::line::Line;
use crate::text::{Text, TextBuf};

/// Programs that are installed under their version too, as `python3.12` is.
const VERSIONED: &str = "python pypy pip node php ruby perl lua terraform kubectl helm psql mysql gradle";

/// The rewrites of a program, between semicolons. `a|b c = x y` says that `PROGRAM a c` and `PROGRAM b c` are
/// `x y`; `~` in place of `=` says that another tool does the same job. `$` is the last word that had choices, or
/// else the last.
fn rewrites(program: &str) -> &'static str {
    match program {
        "python3" | "py" | "pypy" => "= python",
        "pip3" => "= pip",
        "py.test" => "= pytest",
        "uv" => "pip ~ pip",
        "django-admin" | "django" => "= manage.py",
        "nodejs" => "= node",
        "npm" => {
            "i|in|ins|inst|insta|instal|isnt|isnta|isntal|isntall|add = npm install; \
             un|unlink|remove|rm|r = npm uninstall; up|upgrade|udpate = npm update; \
             clean-install|ic|install-clean|isntall-clean = npm ci; run-script|rum|urn = npm run; t|tst = npm test; \
             x = npm exec; ln = npm link; c = npm config; create|innit = npm init; adduser|add-user = npm login; \
             pub|publ|publi|publis = npm publish; test|start|stop|restart ~ npm run $"
        }
        "pnpm" => {
            "i = pnpm install; rm|un|uninstall = pnpm remove; up|upgrade = pnpm update; t|tst = pnpm test; \
             run-script = pnpm run; run ~ npm run; publish|unpublish|deprecate ~ npm $"
        }
        "yarn" => "run ~ npm run; publish ~ npm $; npm publish ~ npm $",
        "yarnpkg" => "= yarn",
        "bun" => "i = bun install; a = bun add; rm = bun remove; run ~ npm run; publish ~ npm $",
        "cargo" => {
            "b = cargo build; c = cargo check; d = cargo doc; r = cargo run; t = cargo test; rm = cargo remove; \
             sqlx = sqlx"
        }
        "bundler" => "= bundle",
        "rake" => "~ rails",
        "sail" => "artisan|art = artisan",
        "symfony" => "console = console",
        "mvnw" => "= mvn",
        "gradlew" => "= gradle",
        "gmake" => "= make",
        "dotnet-ef" => "= dotnet ef",
        "apt" => "~ apt-get",
        "apt-get" => "~ apt",
        "yum" => "~ dnf",
        "dnf" => "~ yum",
        "brew" => "rm|remove|uninstal = brew uninstall",
        "mamba" | "micromamba" => "~ conda",
        "git" => "stage = git add",
        "hub" => "~ git",
        "gh" => "pr|issue|release|repo|gist new = gh $ create",
        "docker" => {
            "container rm|remove = docker rm; container ls|list|ps = docker ps; \
             container run|exec|create|start|stop|restart|kill|cp|logs|attach|commit = docker $; \
             image rm|remove = docker rmi; image ls|list = docker images; \
             image|buildx|builder build = docker build; image push|pull|tag|save|load = docker $; \
             volume remove = docker volume rm; stack remove|down = docker stack rm"
        }
        "docker-compose" => "= docker compose",
        "podman-compose" => "~ docker compose",
        "podman" | "nerdctl" | "finch" => "~ docker",
        "oc" | "kubecolor" => "~ kubectl",
        "k3s" | "microk8s" | "minikube" => "kubectl = kubectl",
        "helm" => "delete|del|un = helm uninstall",
        "tofu" | "terragrunt" => "~ terraform",
        "pulumi" => "down|dn = pulumi destroy; update = pulumi up",
        "gcloud" => "alpha|beta = gcloud",
        "aws-cdk" => "= cdk",
        "sls" => "= serverless",
        "flyctl" => "= fly",
        "fly" => {
            "app = fly apps; volume|vol = fly volumes; machines|m = fly machine; \
             apps delete|remove|rm = fly apps destroy"
        }
        "vc" => "= vercel",
        "vercel" => "rm = vercel remove; projects = vercel project",
        "ntl" | "netlify-cli" => "= netlify",
        "firebase-tools" => "= firebase",
        "neon" => "= neonctl",
        "sequelize-cli" => "= sequelize",
        "typeorm-ts-node-commonjs" | "typeorm-ts-node-esm" => "= typeorm",
        "mariadb" => "= mysql",
        "mariadb-admin" => "= mysqladmin",
        "mongo" => "= mongosh",
        "valkey-cli" | "keydb-cli" => "~ redis-cli",
        "kafka-topics.sh" => "= kafka-topics",
        "mke2fs" | "mkdosfs" | "mkntfs" | "newfs" => "= mkfs",
        "telinit" => "= init",
        "ncat" | "netcat" => "= nc",
        "fdfind" => "= fd",
        "batcat" => "= bat",
        "egrep" => "= grep -E",
        "fgrep" => "= grep -F",
        "gawk" | "mawk" | "nawk" => "= awk",
        "gsed" => "= sed",
        "ggrep" => "= grep",
        "gfind" => "= find",
        "gtar" => "= tar",
        "grm" => "= rm",
        _ => "",
    }
}

pub(super) fn has_rewrites(program: &str) -> bool {
    !rewrites(program).is_empty()
}

pub(super) fn rewritten(words: &[TextBuf]) -> Vec<Synonym> {
    let mut positional = None;
    let rewrites = rewrites(program(words)).split_terminator(';').filter_map(|rewrite| {
        let (from, to) = rewrite.split_once(['=', '~'])?;
        let fits = |(choices, word): (&str, &TextBuf)| choices.split('|').any(|choice| *word == choice);
        // Most calls are turned away before their line is parsed.
        from.split_whitespace().all(|choices| words.iter().any(|word| fits((choices, word)))).then_some(())?;
        let count = from.split_whitespace().count();
        let named = match count {
            0 => &[][..],
            _ => positional.get_or_insert_with(|| Line::parse(words).positional()).get(1..=count)?,
        };
        from.split_whitespace().zip(named.iter().map(|at| &words[*at])).all(fits).then_some(())?;
        let own_words = to.split_whitespace().take_while(|word| *word != "$").count();
        let likeness = if rewrite.contains('~') { Likeness::Kin(own_words) } else { Likeness::Same };
        Some(Synonym::new(replaced(words, named, from, to), likeness))
    });
    rewrites.collect()
}

/// Puts `to` in place of the program and of the words at `named`. Options stay where they are.
fn replaced(words: &[TextBuf], named: &[usize], from: &str, to: &str) -> Vec<TextBuf> {
    let with_choices = from.split_whitespace().zip(named).filter(|(choices, _)| choices.contains('|'));
    let kept = with_choices.map(|(_, at)| at).last().or(named.last()).map_or(Text::EMPTY, |at| &words[*at]);
    let mut new = to.split_whitespace().map(|word| if word == "$" { kept.to_owned() } else { word.into() });
    let last = named.last().copied().unwrap_or(0);
    let mut line: Vec<_> = new.next().into_iter().collect();
    line.extend((1..last).filter(|at| !named.contains(at)).map(|at| words[at].clone()));
    line.extend(new.chain(words[last + 1..].iter().cloned()));
    line
}

/// `prisma` for `prisma@6`, `ruff` for `ruff==0.5`, `python` for `python3.12`, `mkfs` for `mkfs.ext4`, and a
/// package's program for its script.
pub(super) fn without_version(words: &[TextBuf]) -> Option<Vec<TextBuf>> {
    let first = words.first()?;
    let name = first.base_name();
    let numbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    let bare = match first.rsplit_once('@').or_else(|| first.split_once("==")) {
        Some((package, version)) if !package.is_surely_empty() && !version.contains('/') => package,
        _ if first.starts_with("npm:") => first.trim_start_matches("npm:"),
        _ if first.contains("node_modules/") && name.ends_with("js") => name.rsplit_once('.')?.0,
        _ if numbered != name && VERSIONED.split(' ').any(|program| numbered == program) => numbered,
        _ if name.starts_with("mkfs.") || name.starts_with("newfs_") => Text::new("mkfs"),
        _ => return None,
    };
    Some([bare.to_owned()].into_iter().chain(words[1..].iter().cloned()).collect())
}
