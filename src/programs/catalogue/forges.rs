//! The clients of GitHub and GitLab, and issue trackers. Titles, bodies and queries are text.

use crate::programs::Reading;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::vouch::forges;

table! {
    "gh" => entry(
        "+subcommands +inherited +vouched",
        "-R|--repo= -t|--title= -b|--body= -F|--body-file=read -q|--jq= --json= --template= -l|--label= \
         -a|--assignee= -B|--base= -H|--head= -L|--limit= -S|--search= --state= --help",
    ).provided(forges::stays_on_github),
    "gh pr" | "gh issue" | "gh repo" | "gh release" | "gh run" | "gh workflow" | "gh auth" =>
        entry("+subcommands +vouched", ""),
    "gh gist" | "gh secret" | "gh variable" | "gh ssh-key" | "gh gpg-key" => entry("+subcommands", ""),
    "gh *" | "gh pr *" | "gh issue *" | "gh repo *" | "gh release *" | "gh run *" | "gh workflow *"
    | "gh gist *" | "gh secret *" | "gh variable *" => entry("+network <text>...", ""),
    "gh auth *" => entry("<text>...", ""),
    "gh pr merge" => entry("+network <text>", "-m|--merge -s|--squash -r|--rebase -d|--delete-branch"),
    "gh api" => entry(
        "+queries <text>...",
        "-X|--method= -F|--field= -f|--raw-field= -H|--header= ^--input=read -p|--preview= ^--hostname= \
         --cache= --paginate --slurp -i|--include --silent",
    ).then(fields).provided(forges::only_asks),
    "gh workflow run" => entry(
        "+network <text>...",
        "-X|--method= -F|--field= -f|--raw-field= -H|--header= --input=read -p|--preview= --hostname= \
         --cache=",
    ).then(fields),
    "gh release create" | "gh release upload" | "gh release edit" => entry(
        "+network <text> <read>...",
        "-n|--notes= -F|--notes-file=read --target= --discussion-category=",
    ).then(assets),
    "gh release download" | "gh run download" =>
        entry("<text>", "-D|--dir=inside -O|--output=write -p|--pattern= -n|--name="),
    "gh gist create" | "gh gist new" | "gh ssh-key add" | "gh gpg-key add" =>
        entry("<read>...", "-d|--desc= -f|--filename= --type="),
    "gh gist edit" => entry("<text> <read>", "-a|--add=read -d|--desc= -f|--filename="),
    "gh secret set" | "gh variable set" => entry("<text>", "-f|--env-file=read -e|--env= -o|--org="),
    "gh repo clone" => entry("<text> <build> <text>...", "-u|--upstream-remote-name="),
    "gh search" | "gh label" | "gh cache" | "gh ruleset" => entry("+subcommands +vouched", ""),
    "gh pr view" | "gh issue view" | "gh repo view" | "gh release view" | "gh workflow view" =>
        entry("+queries <text>...", "-c|--comments --branch= -y|--yaml"),
    "gh pr diff" => entry("+queries <text>...", "--patch --name-only --color="),
    "gh pr checks" | "gh pr status" | "gh issue status" =>
        entry("+queries <text>...", "--watch --required --fail-fast -i|--interval="),
    "gh pr list" | "gh issue list" | "gh repo list" | "gh release list" | "gh workflow list"
    | "gh label list" | "gh cache list" | "gh ruleset list" | "gh status" =>
        entry("+queries <text>...", "-s|--state= -A|--author= -d|--draft --milestone= --mention= --all \
            --exclude-drafts --exclude-pre-releases"),
    "gh run list" => entry(
        "+queries <text>...",
        "-a|--all -b|--branch= -w|--workflow= -s|--status= -c|--commit= -e|--event= -u|--user= --created=",
    ),
    "gh run view" | "gh run watch" => entry(
        "+queries <text>...",
        "--log --log-failed -j|--job= --attempt= --exit-status -v|--verbose -i|--interval= --compact",
    ),
    "gh search code" | "gh search commits" | "gh search issues" | "gh search prs"
    | "gh search repos" => entry(
        "+queries <text>...",
        "--owner= --author= --language= --filename= --extension= --sort= --order= --merged",
    ),
    "gh auth status" => entry("+queries <text>...", "^-t|--show-token -a|--active"),
    "gh search *" | "gh label *" | "gh cache *" | "gh ruleset *" => entry("+network <text>...", ""),
    "glab" =>
        entry("+network <text>...", "-t|--title= -d|--description= -m|--message= --input=read -F|--field=")
        .then(fields),
    "bd" => entry("<text>...", "-f|--file=read --body-file=read -i|--input=input -o|--output=mention"),
}

/// `key=@FILE` sends a file.
fn fields(reading: &mut Reading) {
    for field in reading.values("--field") {
        let path = field.text.split_once('=').and_then(|(_, value)| value.strip_prefix('@'));
        reading.apply_to(path.unwrap_or_default(), field, Purpose::Read);
    }
}

/// An asset may be followed by `#LABEL`.
fn assets(reading: &mut Reading) {
    for asset in &mut reading.line.operands {
        asset.text = asset.text.before('#');
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn only_files_that_are_sent_are_read() {
        check(&[
            ("gh pr create -t .env --body …", ""),
            ("gh issue comment 1 -F a", "read a"),
            ("gh api repos/o/r/contents/.env -f x=@a -F y=@b --jq .env", "read b"),
            ("gh gist create -d x a", "read a"),
            ("gh release upload v1 'a#label'", "read a"),
            ("gh secret set -f a", "read a"),
        ]);
    }
}
