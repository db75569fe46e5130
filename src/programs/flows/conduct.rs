//! What each program does with what it is handed.

use super::{Handed, environment, filters, search, transfers};
use crate::programs::Reading;

#[derive(Clone, Copy)]
pub(super) enum Conduct {
    /// It prints or writes whole lines of its files or input.
    Passes,
    /// It prints or writes them changed, and its words too.
    Rewrites,
    /// It prints its words, and any file that it is given.
    Echoes,
    /// All that comes out is a count, a hash or a status.
    Reduces,
    /// Nothing comes out: they are its settings, its keys, or code that it builds or runs.
    Uses,
    /// Its files and its input leave the machine.
    Sends,
    /// That depends on its options.
    Own(fn(&mut Reading, &Handed)),
}

/// By the name of an entry, such as `git add`, or failing that of its parent.
pub(super) fn of(name: &str) -> Option<Conduct> {
    listed(name).or_else(|| of(name.rsplit_once(' ')?.0))
}

fn listed(name: &str) -> Option<Conduct> {
    use Conduct::{Echoes, Own, Passes, Reduces, Rewrites, Sends, Uses};
    Some(match name {
        "sort" | "tac" | "less" | "more" | "most" | "pager" | "sponge" | "pv" | "strings" => Passes,
        "cat" | "nl" | "head" | "tail" | "uniq" => Own(filters::whole_lines),
        "tee" => Own(filters::tee),
        "grep" | "egrep" | "fgrep" | "rgrep" | "ggrep" | "zgrep" | "zegrep" | "zfgrep" | "bzgrep" | "xzgrep"
        | "zstdgrep" | "rg" | "rga" | "ag" | "ack" | "ack-grep" | "git grep" => Own(search::search),
        "cut" => Own(filters::cut),
        "tr" => Own(filters::translate),
        "sed" => Own(|reading, handed| filters::script(reading, handed, crate::programs::catalogue::sed_sieves)),
        "awk" | "mawk" | "nawk" => {
            Own(|reading, handed| filters::script(reading, handed, crate::programs::catalogue::awk_sieves))
        }
        "jq" | "gojq" | "jaq" | "yq" | "xq" | "tomlq" => Own(filters::query),
        "diff" | "colordiff" | "cmp" => Own(filters::compare),
        "echo" | "printf" => Own(filters::echo),
        "xargs" | "gxargs" | "parallel" => Own(filters::arguments),
        "shuf" | "paste" | "join" | "comm" | "sdiff" | "diff3" | "fold" | "fmt" | "expand" | "unexpand"
        | "pr" | "ptx" | "column" | "col" | "colrm" | "ts" | "rev" | "tsort" | "ul" | "lolcat" | "m4" | "look"
        | "od" | "hexdump" | "hd" | "xxd" | "hexyl" | "base64" | "base32" | "basenc" | "iconv" | "numfmt" | "bc"
        | "dc" | "dd" | "split" | "csplit" | "bat" | "batcat" | "glow" | "mdcat" | "delta" | "difft" | "man"
        | "json.tool" | "xmllint" | "pandoc" | "git show" | "git log" | "git blame" | "git cat-file" => Rewrites,
        "git diff" => Own(filters::changes),
        "vi" | "vim" | "nvim" | "ex" | "ed" | "nano" | "pico" | "emacs" | "micro" | "hx" | "kak" | "joe" => {
            Own(filters::editor)
        }
        "gzip" | "gunzip" | "pigz" | "bzip2" | "bunzip2" | "xz" | "unxz" | "zstd" | "unzstd" | "brotli" | "dos2unix"
        | "unix2dos" => Own(|reading, handed| filters::edit_in_place(reading, &handed.data(reading), &[])),
        "print" | "yes" | "seq" | "expr" | "basename" | "dirname" | "date" | "figlet" | "cowsay" | "say" | "notify-send" => Echoes,
        "wc" | "file" | "sum" | "cksum" | "md5" | "md5sum" | "sha1sum" | "sha224sum" | "sha256sum" | "sha384sum"
        | "sha512sum" | "b2sum" | "b3sum" | "shasum" | "cloc" | "tokei" | "diffstat" | "size" | "ldd" => Reduces,

        "cp" | "ditto" | "gcp" | "mv" | "gmv" | "git mv" | "install" | "ln" | "link" | "scp" | "rsync" => Own(transfers::copy),
        "tar" | "gtar" | "bsdtar" | "zip" | "7z" | "7za" | "7zr" | "7zz" | "cpio" | "ar" | "git archive" | "jar"
        | "hdiutil create" | "mkisofs" | "genisoimage" | "xorrisofs" | "mksquashfs" => {
            Own(transfers::pack)
        }
        "git add" | "git stage" | "git commit" | "git stash" | "git update-index" | "git hash-object" | "git tag"
        | "git notes" => Own(transfers::commit),
        "curl" | "wget" | "http" | "https" | "xh" => Own(transfers::request),
        "ssh" | "sftp" | "mosh" => Own(transfers::remote_shell),
        "dig" | "host" | "nslookup" | "ping" => Own(|reading, _| transfers::smuggle(reading)),
        "gh" | "glab" => Own(transfers::publish),
        "nc" | "ncat" | "netcat" | "telnet" | "socat" | "mail" | "mailx" | "mutt" | "sendmail" | "logger" | "aws s3"
        | "aws s3api" | "docker cp" | "docker container cp" | "docker compose cp" | "kubectl cp" | "gsutil"
        | "rclone" | "gcloud storage" | "s3cmd" | "s5cmd" | "mc" | "b2" | "azcopy" | "az storage" | "restic" | "borg"
        | "kopia" | "netlify deploy" | "wrangler pages" | "hf upload" | "huggingface-cli upload" => Sends,
        "openssl" | "gpg" | "age" | "sops" => Own(transfers::cipher),

        "env" | "printenv" => Own(environment::print),
        "envsubst" => Own(environment::substitute),
        "make" => Own(environment::of_make),
        "ps" => Own(environment::of_processes),
        "dotenv" | "dotenv-cli" | "dotenvx" | "env-cmd" | "direnv" => Own(environment::of_project),
        "docker" | "kubectl" | "helm" => Own(environment::of_containers),
        "python" | "pypy" | "ipython" | "py" | "node" | "nodejs" | "tsx" | "ts-node" | "bun" | "deno" | "perl"
        | "ruby" | "php" | "lua" | "luajit" | "Rscript" | "julia" | "java" => Own(environment::interpret),

        // Keys and logins
        "autossh" | "ssh-add" | "ssh-keygen" | "ssh-copy-id" | "ssh-agent" | "sshpass" | "keytool" | "gh auth" | "gh secret"
        | "gh ssh-key" | "gh gpg-key" | "git credential" | "ansible" | "ansible-playbook" | "ansible-vault" | "aws"
        | "gcloud" | "az" | "terraform" | "tofu" | "pulumi" | "vercel" | "netlify" | "wrangler" | "fly" | "flyctl"
        | "heroku" | "supabase" | "firebase" | "vault" | "op" | "doppler" | "security" | "pass" | "chpasswd"
        // Servers, clients and runners
        | "psql" | "pg_dump" | "mysql" | "mariadb" | "mysqldump" | "redis-cli" | "mongosh" | "nginx" | "uvicorn"
        | "gunicorn" | "hypercorn" | "flask" | "fastapi" | "celery" | "honcho" | "foreman" | "overmind" | "pm2"
        | "nodemon" | "act" | "next" | "vite" | "prisma" | "serve" | "http-server" | "uv" | "pip"
        // Builds, tests and checks
        | "ninja" | "cmake" | "just" | "task" | "cargo build" | "cargo test" | "go" | "gcc" | "g++" | "cc"
        | "c++" | "clang" | "clang++" | "rustc" | "javac" | "tsc" | "pytest" | "py.test" | "jest" | "vitest" | "mocha"
        | "playwright" | "eslint" | "mypy" | "pyright" | "npm test" | "npm install" | "npm ci" | "npm publish"
        // They change a file or show it to the user, and print none of it.
        | "chattr" | "chflags" | "flock" | "code" | "cursor" | "subl" | "zed" | "open" | "xdg-open" | "git checkout"
        | "git restore" | "git rm" | "git check-ignore" | "git status" | "git fetch" | "git pull" | "git push"
        | "git clone" | "trash" | "trash-put" | "unlink" | "rm" | "mkdir" | "touch" | "chmod" | "ls" | "stat" | "test"
        | "[" | "sleep" | "true" | "false" | "bash" | "sh" | "zsh" | "dash" => Uses,
        _ => return None,
    })
}
