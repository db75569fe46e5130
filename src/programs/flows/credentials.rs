//! Commands that print credentials: from a store of their own, or with the whole environment.

use super::{Inlet, Outlet};
use crate::programs::Reading;
use crate::text::glob::{Glob, Syntax};
use crate::text::{Text, TextBuf};

/// The forms of a program's call that print one, apart by `;`. A form is its subcommands in order, then `+WORD`
/// for a word that must be there and `!WORD` for one that must not. Each is a list of wildcards, apart by `|`.
fn forms(program: &str) -> &'static str {
    match program {
        "gh" => "auth token; auth status +-t|--show-token; auth git-credential get; config get oauth_token",
        "glab" => "auth status +-t|--show-token; config get token; variable get|export; token create|rotate",
        "git" => "credential fill; credential-* get",
        "aws" => {
            "configure get *secret_access_key|*session_token; configure export-credentials; \
             secretsmanager get-secret-value|batch-get-secret-value; ssm get-parameter* +--with-decryption; \
             sts get-session-token|get-federation-token|assume-role*; sso get-role-credentials; \
             ecr|ecr-public get-login*|get-authorization-token; codeartifact get-authorization-token; eks get-token; \
             iam create-access-key; rds generate-db-auth-token; kms decrypt"
        }
        "gcloud" => {
            "auth print-*-token; auth application-default print-access-token; secrets versions access; \
             config config-helper; services api-keys get-key-string"
        }
        "az" => {
            "account get-access-token; keyvault secret show; acr credential show; ad sp create-for-rbac; \
             ad sp|app credential reset; storage account keys list; storage account show-connection-string"
        }
        "kubectl" | "oc" => {
            "config view +--raw*|--flatten; create token; whoami +-t|--show-token; \
             get secret|secrets|secret/*|secrets/* +-o*|--output*|--template* !name|wide|*=name|*=wide|-oname|-owide"
        }
        "security" => "find-*-password +-[wg]*|-*[wg]; dump-keychain +-d; export",
        "secret-tool" => "lookup|search",
        "keyring" => "get",
        "pass" | "gopass" => {
            "[a-zA-Z]* !-c|--clip|ls|list|find|search|init|insert|add|edit|generate|rm|mv|cp|git|sync|version"
        }
        "op" => {
            "read; item get +--reveal|--fields*|--field*|--format*|--otp; document get; inject !-o|--out-file"
        }
        "bw" => "get password|item|notes|totp; list items; export; unlock",
        "lpass" => "show",
        "vault" | "bao" => "kv get; read; print token; token create|lookup",
        "doppler" => "secrets !--only-names|set|delete|upload|notes; configure get token",
        "infisical" => "secrets !set|delete; export",
        "sops" => "+-d|--decrypt|decrypt !-i|--in-place|--output",
        "ansible-vault" => "view; decrypt +-|--output=-",
        "gpg" | "gpg2" => "+--export-secret-*keys !-o|--output",
        "terraform" | "tofu" => "state pull; output +-json|*password*|*secret*|*token|*_key; show +-json",
        "pulumi" => "+--show-secrets",
        "heroku" => "auth:token; config|config:get; run env|printenv; pg:credentials:url; redis:credentials",
        "fly" | "flyctl" => "auth token; tokens create",
        "railway" => "variables !--set",
        "netlify" => "env:get; env:list +--plain|--json",
        "npm" | "pnpm" | "yarn" => "token create; config get *_auth*|*AuthToken",
        "hf" | "wrangler" | "doctl" => "auth token",
        "firebase" => "login:ci; functions:secrets:access",
        "chamber" => "read|export|env",
        "cloudflared" => "tunnel token",
        "stripe" => "config +--list",
        "rails" => "credentials:show",
        _ if program.starts_with("docker-credential-") || program.starts_with("git-credential-") => "get",
        _ => "",
    }
}

/// The forms that print the environment, as `env` does.
fn environment_forms(program: &str) -> &'static str {
    match program {
        "npm" | "pnpm" | "yarn" => "run|run-script env",
        "tmux" => "show-environment|showenv",
        "systemctl" => "show-environment",
        "launchctl" => "export",
        "php" => "-i|--info",
        _ => "",
    }
}

pub(super) fn print(reading: &mut Reading) {
    let Some((program, words)) = reading.call.words.split_first() else { return };
    let program = program.base_name().coded();
    for (forms, inlet) in
        [(forms(program), Inlet::Credentials(true)), (environment_forms(program), Inlet::Environment)]
    {
        if forms.split_terminator(';').any(|form| fits(form, words))
            && !words.iter().any(|it| it.is_one_of(&["--help", "help"]))
        {
            reading.flow_through([inlet], &[], &[Outlet::Output]);
        }
    }
}

fn fits(form: &str, words: &[TextBuf]) -> bool {
    let is = |choices: &str, word: &Text| {
        choices.split('|').any(|choice| Glob::new(choice, Syntax::Shell).matches(word.coded()))
    };
    let mut next = 0;
    form.split_whitespace().all(|item| match item.split_at(1) {
        ("+", choices) => words.iter().any(|word| is(choices, word)),
        ("!", choices) => !words.iter().any(|word| is(choices, word)),
        _ => {
            // Options may come between the subcommands, each with a value.
            let is_passed =
                |at: usize| words[at].starts_with('-') || at > next && words[at - 1].starts_with('-');
            let found = (next..words.len()).find(|at| is(item, &words[*at]) || !is_passed(*at));
            found.filter(|at| is(item, &words[*at])).map(|at| next = at + 1).is_some()
        }
    })
}
