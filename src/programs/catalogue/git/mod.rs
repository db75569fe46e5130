//! git. Messages, refs and patterns are text; what it does to work is in [`changes`].
//! The subcommands that walk the working tree are in [`tracked`].

mod changes;
mod lines;
mod paths;
pub(super) mod tracked;
mod values;
mod vouch;

use std::path::{Path, PathBuf};

use super::patch::{Stripping, apply_diff};
use crate::effects::Fate;
use crate::fs::Change;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::vouch::usual;
use crate::programs::{Inner, Reading, Role, walkers};
use crate::text::Text;

const HISTORY: &str = "-p|-u|--patch -s|--no-patch -U|--unified=? --stat=? --numstat --shortstat --name-only \
    --name-status --raw --quiet --no-index --cached|--staged --output=write -O=read -S= -G= -L= -I= -M=? \
    -C=? -B=? -n|--max-count= --skip= --grep= --author= --committer= --since|--after= --until|--before= \
    --format|--pretty=? --date= --diff-filter= --word-diff=? --cc -z -# --oneline --graph --all --branches=? \
    --tags=? --remotes=? --decorate=? --no-decorate --abbrev-commit --abbrev=? --no-abbrev --first-parent \
    --merges --no-merges --reverse --follow --left-right --left-only --right-only --cherry-pick \
    --cherry-mark --cherry --boundary --ancestry-path --full-history --simplify-by-decoration --topo-order \
    --date-order --parents --children --source --not --no-walk=? --count --objects --max-parents=? \
    --min-parents=? -g|--walk-reflogs -i|--regexp-ignore-case -E|--extended-regexp -F|--fixed-strings \
    -P|--perl-regexp --all-match --invert-grep --pickaxe-all --pickaxe-regex --find-object= --relative-date \
    --notes=? --no-notes --color=? --no-color --color-words=? --color-moved=? --summary --compact-summary \
    --dirstat=? --check --exit-code --relative=? --merge-base --no-renames --find-renames=? --find-copies=? \
    --no-ext-diff --no-textconv --no-prefix --binary --full-index --minimal --patience --histogram \
    --diff-algorithm= --submodule=? --ignore-submodules=? -w|--ignore-all-space -b|--ignore-space-change \
    --ignore-blank-lines --ignore-space-at-eol --ignore-cr-at-eol -W|--function-context -a|--text -R -m -c \
    -r --root --no-commit-id --stat-width= --stat-count= --full-diff --author-date-order --since-as-filter= \
    --src-prefix= --dst-prefix= --inter-hunk-context= --word-diff-regex= --patch-with-stat --ours --theirs \
    --diff-merges= --exclude= --glob= --reflog --use-mailmap --show-pulls --timestamp";
const MESSAGE: &str = "-m|--message= -F|--file=read -q|--quiet -v|--verbose -e|--edit -S|--gpg-sign=?";

table! {
    "git" => entry(
        "+subcommands +git +stacks",
        "-C=chdir -c= ^--git-dir=metadata ^--work-tree=metadata ^--namespace= ^--config-env= ^--exec-path=? \
         ^-p|--paginate -P|--no-pager --no-optional-locks",
    ).then(any_subcommand).provided(vouch::settings_are_harmless),
    "git diff" | "git diff-index" | "git diff-files" | "git diff-tree" => entry("+git <text>...", HISTORY)
        .then(paths::diff),
    "git difftool" => entry("<text>...", "-x|--extcmd=shell -t|--tool=").and(HISTORY).then(paths::diff),
    "git show" => entry("+git <text>...", HISTORY).then(paths::diff),
    "git log" | "git whatchanged" => entry("+git <text>...", HISTORY).then(paths::log),
    "git reflog" => entry("+git <text>...", HISTORY).then(paths::log).provided(vouch::reflog),
    "git format-patch" => entry("<text>...", "-o|--output-directory=inside").and(HISTORY).then(paths::diff),
    "git cat-file" => entry("+git <text>...", "-p -t -s -e --batch=? --batch-check=? --batch-all-objects")
        .then(paths::cat_file),
    "git blame" | "git annotate" => entry(
        "+git <text>...",
        "-L= -S=read --contents=read --ignore-revs-file=read --date= -w -s -e -l -n -f -b -c -M=? -C=? -p \
         --porcelain --line-porcelain --show-email -t --since= --root --abbrev=?",
    ).then(paths::blame),
    "git status" => entry(
        "+git <text>...",
        "-s|--short -b|--branch -u|--untracked-files=? --porcelain=? --long --ignored=? \
         --ignore-submodules=? --show-stash --ahead-behind --no-renames -v --verbose -z",
    ).then(lines::status),
    "git commit" => entry(
        "+gnu +commits <text>...",
        "-a|--all ^-n|--no-verify -s|--signoff -t|--template=read -C|--reuse-message= -c|--reedit-message= \
         --amend --author= --date= --fixup= --squash= --trailer= --cleanup= ^--pathspec-from-file=read \
         ^-p|--patch -u|--untracked-files=? --allow-empty --no-edit --dry-run --no-gpg-sign --reset-author \
         -o|--only",
    ).and(MESSAGE).then(paths::commit),
    "git tag" => entry(
        "+gnu +git <text>...",
        "-a|--annotate ^-d|--delete ^-f|--force -l|--list ^-s|--sign ^-u|--local-user= -n=? --sort= \
         --format= --contains --merged --no-merged --points-at",
    ).and(MESSAGE).acting(vouch::tag),
    "git merge" => entry(
        "+commits <text>...",
        "^-s|--strategy= -X|--strategy-option= ^-f|--force --ff --no-ff --ff-only --squash --no-commit \
         --no-edit --continue --autostash --no-stat",
    ).and(MESSAGE),
    "git notes" | "git commit-tree" => entry("<text>...", "-s|--strategy= -X|--strategy-option= -f|--force")
        .and(MESSAGE),
    "git push" => entry(
        "+gnu +network <text>...",
        "-f|--force --force-with-lease=? --force-if-includes -u|--set-upstream -d|--delete -n|--dry-run \
         -q|--quiet -v|--verbose -o|--push-option= --all|--branches --tags --follow-tags --mirror --prune \
         --atomic --no-verify --repo= --receive-pack|--exec=shell",
    ),
    "git fetch" | "git ls-remote" => entry(
        "+fetches <text>...",
        "^-f|--force -p|--prune -t|--tags -q|--quiet -r|--rebase=? --depth= --upload-pack=shell --all \
         --no-tags --unshallow --dry-run -v|--verbose --heads --refs --symref --exit-code",
    ).provided(vouch::names_a_remote),
    "git pull" => entry(
        "+commits <text>...",
        "^-f|--force -p|--prune -t|--tags -q|--quiet -r|--rebase=? --depth= --upload-pack=shell --ff-only \
         --ff --no-ff --no-rebase --no-edit --autostash --no-tags -v|--verbose",
    ).provided(vouch::names_a_remote),
    "git reset" => entry(
        "+gnu +stages <text>...",
        "^--hard --soft --mixed ^--merge ^--keep -q|--quiet ^-p|--patch ^--pathspec-from-file=read",
    ).then(paths::name_pathspecs),
    "git branch" => entry(
        "+gnu +git <text>...",
        "-d|--delete ^-D|--delete+--force -m|--move ^-M|--move+--force -c|--copy ^-C|--copy+--force \
         ^-f|--force -a|--all -r|--remotes -l|--list -v|--verbose -u|--set-upstream-to= --show-current \
         --merged --contains --no-merged --no-contains --points-at= --sort= --format= --color=? --no-color \
         --no-column -i|--ignore-case -q --quiet --track=? --no-track --unset-upstream",
    ).then(values::names).acting(vouch::branch),
    "git checkout" => entry(
        "+gnu +stages <text>...",
        "-b= ^-B= ^--orphan= ^-f|--force -q|--quiet ^-p|--patch -t|--track=? -d|--detach ^-m|--merge \
         ^--pathspec-from-file=read --no-track",
    ).then(paths::checkout).provided(vouch::checks_out_a_branch),
    "git switch" => entry(
        "+stages <text>...",
        "-c|--create= ^-C|--force-create= ^-f|--force|--discard-changes -d|--detach -q|--quiet -t|--track=? \
         --no-track",
    ),
    "git restore" => entry(
        "+gnu +stages <text>...",
        "-s|--source= -S|--staged ^-W|--worktree ^-p|--patch -q|--quiet ^--pathspec-from-file=read",
    ).then(paths::restore).provided(|it| it.has("--staged")),
    "git stash" => entry(
        "+git <text>...",
        "-u|--include-untracked ^-a|--all -k|--keep-index -p|--patch --index --staged --stat=? --name-only \
         --name-status --oneline --date= --format|--pretty=? -# --numstat",
    ).and(MESSAGE).then(paths::stash).acting(vouch::stash),
    "git rebase" => entry(
        "+commits <text>...",
        "-x|--exec=shell ^-i|--interactive --onto= ^-s|--strategy= -X|--strategy-option= --continue \
         --autostash --autosquash --update-refs --keep-base -q|--quiet",
    ),
    "git apply" => entry(
        "+git <read>...",
        "-p= -C= ^--directory= --exclude= --include= --whitespace= \
         --check|--stat|--numstat|--summary|--cached -R|--reverse ^-3|--3way -v --verbose",
    ).then(apply).provided(vouch::only_checks),
    "git am" => entry(
        "<read>...",
        "-p= -C= --directory= --exclude= --include= --whitespace= \
         --check|--stat|--numstat|--summary|--cached -R|--reverse -3|--3way",
    ).then(apply),
    "git clone" => entry(
        "+network <input> <text>",
        "-b|--branch= -o|--origin= -c|--config= -j|--jobs= -u|--upload-pack=shell --depth= --filter= \
         --reference=input --template=input --separate-git-dir=build --shallow-since= -q|--quiet \
         --bare|--mirror",
    ).then(clone),
    "git init" => entry(
        "<text>",
        "-b|--initial-branch= --template=input --separate-git-dir=build --object-format=",
    ).then(init),
    "git remote" => entry("+subcommands +git", "-v|--verbose").then(values::names),
    "git worktree" | "git submodule" => entry("+subcommands +git", ""),
    "git bisect" | "git bundle" => entry("+subcommands", ""),
    "git worktree add" => entry(
        "+stages <build> <text>",
        "-b= ^-B= --reason= ^-f|--force -d|--detach -q --quiet --track --no-track",
    ).then(worktree),
    "git worktree remove" => entry("<remove>", "-f|--force").then(remove_worktree),
    "git worktree move" =>
        entry("<remove> <build>", "-f|--force").then(|it| it.apply_all(Purpose::Remove, Fate::Moved)),
    "git submodule update" | "git submodule deinit" => entry("<text>...", "-f|--force -j|--jobs= --depth="),
    "git read-tree" => entry("<text>...", "--reset -u"),
    "git update-ref" => entry("<text>...", "-d -m= --stdin"),
    "git bisect run" => entry("<command>", ""),
    "git submodule foreach" => entry("<command>", "--recursive -q|--quiet").then(in_each_submodule),
    "git bundle create" => entry("<build> <text>...", ""),
    "git archive" =>
        entry("<text> <input>...", "-o|--output=build --format= --prefix= --remote= --add-file=read"),
    "git config" => entry(
        "+gnu +git <text>...",
        "^-f|--file= -l|--list ^-e|--edit --get|--get-all|--get-regexp ^--unset|--unset-all -t|--type= \
         --default= --global --local --system --show-origin --show-scope --name-only --bool",
    ).then(config).provided(vouch::config),
    "git hash-object" => entry("+git <read>...", "-t= ^-w ^--path= --stdin").then(hash_object),
    "git update-index" => entry("<text>.../--add <read>...", "--add --chmod= --cacheinfo="),
    "git ls-tree" => entry(
        "+git <text>...",
        "-r -z --name-only|--name-status -d -t -l|--long --full-tree --full-name --abbrev=?",
    ).then(paths::ls_tree),
    "git checkout-index" => entry("<mention>...", "--prefix=inside -a|--all -f|--force"),
    "git interpret-trailers" => entry("<read>.../--in-place <update>...", "--trailer= --in-place"),
    "git merge-file" => entry("<update>/--stdout <read>...", "-p|--stdout -L="),
    "git filter-branch" => entry(
        "<text>...",
        "-f|--force --tree-filter=shell --index-filter=shell --msg-filter=shell --env-filter=shell",
    ),
    "git rev-parse" => entry(
        "+git <text>...",
        "--short=? --abbrev-ref=? --git-path= --path-format= --verify -q --quiet --show-toplevel \
         --show-prefix --show-cdup --git-dir --git-common-dir --absolute-git-dir --is-inside-work-tree \
         --is-inside-git-dir --is-bare-repository --is-shallow-repository --symbolic --symbolic-full-name \
         --show-superproject-working-tree --all",
    ).then(values::rev_parse),
    "git merge-base" => entry("+git +answers <text>...", "-a|--all --is-ancestor --fork-point --octopus")
        .then(values::hash),
    "git write-tree" => entry("<text>...", "").then(values::hash),
    "git rev-list" => entry("+git <text>...", HISTORY).then(values::rev_list),
    "git describe" => entry(
        "+git +answers <text>...",
        "--tags --all --always --long --contains --exact-match --first-parent --dirty=? --abbrev=? --match= \
         --exclude=",
    ).then(values::reference),
    "git symbolic-ref" => entry("+git +answers <text>...", "--short -q --quiet").then(values::reference)
        .provided(usual::has_one_operand),
    "git shortlog" => entry(
        "+git <text>...",
        "-f|--force -# -s|--summary -n|--numbered -e|--email --all --no-merges --since|--after= \
         --until|--before= --author= --format=?",
    ),
    "git check-ignore" | "git check-attr" =>
        entry("+git <text>...", "^-f|--force -v|--verbose -q|--quiet -n|--non-matching -a|--all --no-index"),
    "git show-ref" | "git for-each-ref" | "git name-rev" | "git cherry" | "git range-diff" => entry(
        "+git <text>...",
        "^-f|--force -v -q|--quiet --head --heads --tags --verify --hash=? --name-only --format= --sort= \
         --count= --points-at= --merged --no-merged --contains",
    ).then(values::names),
    "git fsck" => entry(
        "+git <text>...",
        "^-f|--force --full --connectivity-only --dangling --no-dangling --unreachable --no-reflogs \
         --no-progress",
    ),
    "git cherry-pick" | "git revert" => entry(
        "+commits <text>...",
        "^-f|--force -n|--no-commit -x -m|--mainline= -s|--signoff --no-edit --continue",
    ),
    "git merge-tree" | "git sparse-checkout" | "git gc" | "git help" | "git lfs"
    | "git remote *" | "git worktree *" | "git bisect *" => entry("<text>...", "-f|--force"),
    "git count-objects" => entry("+git <text>...", "-v|--verbose -H|--human-readable"),
    "git show-branch" | "git check-ref-format" | "git var" => entry("+git <text>...", "-a|--all -r|--remotes --branch"),
    "git version" => entry("+vouched <text>...", ""),
    "git remote get-url" => entry("+git <text>...", "--push --all"),
    "git remote show" => entry("+fetches <text>...", "-n").provided(vouch::names_a_remote),
    "git worktree list" => entry("+git <text>...", "--porcelain -v|--verbose -z"),
    "git submodule status" => entry("+git <text>...", "--cached --recursive"),
}

fn any_subcommand(reading: &mut Reading) {
    configured_commands(reading);
    changes::record(reading);
}

/// Git refuses to remove a work tree that has changes, unless it is forced.
fn remove_worktree(reading: &mut Reading) {
    let fate = if reading.has("--force") { Fate::Removed } else { Fate::Moved };
    reading.with_fate(fate, walkers::remove_trees);
}

/// Without a submodule on disk, the command is still judged, where it stands.
fn in_each_submodule(reading: &mut Reading) {
    let disk = reading.call.view.disk;
    let below = |directory: &Path| disk.checkout(directory).map(|it| it.submodules()).unwrap_or_default();
    let mut tops = below(reading.directory().as_path());
    let mut entered = 0;
    while let Some(top) = tops.get(entered).filter(|_| reading.has("--recursive")) {
        tops.extend(below(top));
        entered += 1;
    }
    let first = reading.meaning.inner.len();
    super::shells::run_joined(reading);
    if let Some(inner) = reading.meaning.inner.get(first).filter(|_| !tops.is_empty()).cloned() {
        let inside = |top: &PathBuf| Inner {
            directory: Some(Text::from_os(top.as_os_str()).into_owned()),
            ..inner.clone()
        };
        reading.meaning.inner.splice(first.., tops.iter().map(inside));
    }
}

/// `-c` and the environment can make git run a command, or read more settings. A bare name, as in
/// `core.pager=cat`, names no file and is left out.
fn configured_commands(reading: &mut Reading) {
    crate::programs::tasks::run_alias(reading);
    for name in ["GIT_PAGER", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_SSH_COMMAND", "GIT_EXTERNAL_DIFF"] {
        if let Some(command) = reading.variable(name).filter(|command| command.contains(' ')) {
            // It is unset there, so that a git inside does not run it once more.
            reading.run_shell(&command).environment.push((name.to_owned(), None));
        }
    }
    for setting in reading.values("-c") {
        let Some((key, value)) = setting.text.split_once('=') else { continue };
        match key.after_last('.').to_ascii_lowercase().coded() {
            name if key.starts_with("alias.") && reading.line.name.strip_prefix("git ") == Some(name) => {}
            _ if value.starts_with('!') => {
                reading.apply_to(value.trim_start_matches('!'), setting, Purpose::Shell)
            }
            "pager" | "editor" | "sshcommand" | "fsmonitor" | "external" | "textconv"
                if value.contains(' ') =>
            {
                reading.apply_to(value, setting, Purpose::Shell);
            }
            "excludesfile" | "attributesfile" => reading.apply_to(value, setting, Purpose::Read),
            "path" | "template" => reading.apply_to(value, setting, Purpose::Input),
            _ => {}
        }
    }
}

fn hash_object(reading: &mut Reading) {
    if reading.has("--stdin-paths") {
        reading.call.input.unwrap_or_default().lines().for_each(|path| reading.file(path, None, Role::Read));
    }
    values::hash(reading);
}

fn apply(reading: &mut Reading) {
    let components = reading.value("-p").and_then(|count| count.text.parse()).or(Some(1));
    let directory = reading.value("--directory").map_or(Text::EMPTY, |directory| directory.text);
    if !reading.has("--check") {
        for file in reading.files_or_input() {
            apply_diff(reading, file, Stripping { components, directory }, false);
        }
    }
}

fn clone(reading: &mut Reading) {
    let operands = reading.operands();
    let Some(&last) = operands.last() else { return };
    let name = last.text.base_name().after_last(':').trim_end_matches(".git");
    let directory = if operands.len() > 1 { last.text } else { name };
    if operands[0].text.contains(':') {
        reading.claim(Purpose::Input);
    }
    // The name of an unknown repository is no more likely to be protected than any other new name.
    if operands.len() > 1 || directory.is_known() {
        reading.change(directory, Change::Directory);
        reading.apply_to(directory, last, Purpose::Build);
    }
}

fn init(reading: &mut Reading) {
    let directory = reading.line.operands.first().copied();
    let repository = directory.map_or(Text::EMPTY, |directory| directory.text).join_path(".git");
    if let Some(directory) = directory {
        reading.change(directory.text, Change::Directory);
    }
    reading.file(&repository, directory.map(|directory| directory.word), Role::Edit);
    reading.change(&repository, Change::Directory);
}

fn worktree(reading: &mut Reading) {
    reading
        .operands_for(Purpose::Build)
        .iter()
        .for_each(|directory| reading.change(directory.text, Change::Directory));
}

fn config(reading: &mut Reading) {
    crate::programs::tasks::note_alias(reading);
    let operands = reading.operands();
    let only_reads = reading.has_any(&["--get", "--list"])
        || operands.first().is_some_and(|first| first.text.is_one_of(&["get", "list"]))
        || operands.len() < 2 && !reading.has_any(&["--unset", "--edit"]);
    for file in reading.values("--file") {
        reading.apply(file, if only_reads { Purpose::Read } else { Purpose::Update });
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn messages_refs_and_patterns_are_text() {
        check(&[
            ("git commit -am .env --author …", ""),
            ("git -c user.name=a -C d -C e commit -F m", "in d/e, read m"),
            ("git push -u origin secret/a", ""),
            ("git log --grep .env -S .env --oneline -- .env", "metadata .env"),
            ("git check-ignore -v .env", ""),
            ("git -c core.pager=cat status .env", "metadata .env"),
        ]);
    }

    #[test]
    fn files_and_commands_are_found() {
        check(&[
            ("git hash-object -w a", "read a"),
            ("git config -f a --list", "read a"),
            ("git config -f a k v", "read a, edit a, a=written"),
            ("git clone --depth 1 git@h:o/r.git", "edit r, r=directory, r=built"),
            ("git init d", "edit d/.git, d=directory, d/.git=directory"),
            ("git worktree add -b x d main", "edit d, d=directory, d=built"),
            ("git -c 'alias.x=!cat' x a", r#"mention a, shell [cat "$@"] a in /ws"#),
            ("git -c 'alias.p=push -f' p a", "mention a, run [git|push|-f|a]"),
            ("git rebase -x 'cat a' main", "shell [cat a]"),
            ("git bisect run cat a", "run [cat|a]"),
        ]);
    }
}
