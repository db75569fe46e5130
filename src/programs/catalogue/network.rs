//! Programs that talk to other machines. Commands and paths on the other side are text.

use crate::programs::entry::{Purpose, entry, table};
use crate::programs::escapes::unescaped;
use crate::programs::line::Argument;
use crate::programs::{Reading, mention};
use crate::text::{Text, TextBuf};

table! {
    "curl" => entry(
        "+gnu +network +version <text>...",
        "-s|--silent -S|--show-error -L|--location -f|--fail -i|--include -I|--head -k|--insecure \
         -v|--verbose -G|--get -g|--globoff -N|--no-buffer -X|--request= -H|--header= --proxy-header= \
         -o|--output= -O|--remote-name --remote-name-all -J|--remote-header-name --output-dir= \
         -w|--write-out= -d|--data|--data-ascii= --data-binary= --data-raw= --data-urlencode= --json= \
         --url-query= --variable= -F|--form= --form-string= -T|--upload-file= -K|--config=read --url= \
         -b|--cookie= -c|--cookie-jar=write -D|--dump-header=write --trace=write --trace-ascii=write \
         --stderr=write --libcurl=write --etag-save=write --etag-compare=read -n|--netrc --netrc-file=read \
         -E|--cert=input --key=read --cacert=read --capath=metadata -u|--user= -A|--user-agent= \
         -e|--referer= -x|--proxy= -U|--proxy-user= -m|--max-time= --connect-timeout= --retry= \
         --retry-delay= --retry-max-time= --max-redirs= -r|--range= -C|--continue-at= -z|--time-cond= \
         -Q|--quote= -y|--speed-time= -Y|--speed-limit= --resolve= --noproxy= --proto= \
         --unix-socket=metadata --alt-svc=update --hsts=update --crlfile=read --pubkey=read \
         --proxy-cacert=read --max-filesize= -P= -t=",
    ).then(curl),
    "wget" => entry(
        "+gnu +network +version <text>...",
        "-O|--output-document=write -o|--output-file=write -a|--append-output=write -P|--directory-prefix= \
         -i|--input-file=read --config=read --post-file=read --body-file=read --post-data= --body-data= \
         --load-cookies=read --save-cookies=write --certificate=read --private-key=read \
         --ca-certificate=read --header= --method= --user= --password= -U|--user-agent= -t|--tries= \
         -T|--timeout= -w|--wait= -l|--level= -e|--execute=mention -A|--accept= -R|--reject= -B|--base= -n= \
         -q|--quiet -c|--continue -r|--recursive --spider --rejected-log=write --warc-file=write -Q|--quota= \
         -D|--domains= -I= -X=",
    ).then(wget),
    "http" | "https" | "xh" =>
        entry("+network <text>...", "-o|--output=write -a|--auth= --cert=read --cert-key=read").then(httpie),
    "ssh" | "sftp" | "mosh" => entry(
        "+network <text> <text>...",
        "-i=read -F=read -E=write -b=input -o= -p= -P= -l= -L= -R= -D= -J= -S= -W= -c= -m= -e= -B= -O= -Q= \
         -w=",
    ).then(ssh),
    "nc" | "ncat" | "netcat" | "telnet" =>
        entry("+network <text>...", "-c|--sh-exec|-e|--exec=shell -o|--output=write -w= -p="),
    "socat" => entry("+words +network <mention>...", ""),
    "yt-dlp" | "youtube-dl" => entry(
        "<text>...",
        "-o|--output=mention -P|--paths=mention -a|--batch-file=read --cookies=update \
         --config-locations=read --exec=shell -f|--format=",
    ),
    "aws" => entry(
        "+subcommands +inherited +network +version",
        "--profile= --region= --output= --query= --endpoint-url=",
    ),
    "aws s3" => entry("+subcommands +inherited", "--exclude= --include= --acl= --recursive"),
    "aws *" => entry("<text>...", "--body=read").then(aws),
    "mail" | "mailx" | "mutt" => entry("+network <text>...", "-a|-A|--attach=input -s|--subject="),
}

fn curl(reading: &mut Reading) {
    for option in reading.line.options.clone() {
        let Some(value) = option.value else { continue };
        match sent_file(&option.name, value.text) {
            Some(path) if option.name == "--upload-file" => {
                alternatives(path).iter().for_each(|path| reading.apply_to(path, value, Purpose::Read));
            }
            // `name=@a,b` sends two files.
            Some(_) if option.name == "--form" && value.text.contains(',') && !value.text.contains('"') => {
                let files = value.text.split_once(['@', '<']).unwrap_or_default().1.split(',');
                files.for_each(|path| reading.apply_to(path.before(';'), value, Purpose::Read));
            }
            Some(path) => reading.apply_to(path, value, Purpose::Read),
            None => {}
        }
    }
    for config in reading.values("--config") {
        mention::in_command(reading, &reading.supplied_text(config.text), Some(config.word), true);
    }
    let directory = reading.value("--output-dir").map_or(Text::EMPTY, |directory| directory.text);
    for output in reading.values("--output").into_iter().filter(|output| output.text != "-") {
        reading.apply_to(directory.join_path(output.text), output, Purpose::Write);
    }
    for url in reading.operands().into_iter().chain(reading.values("--url")) {
        if let Some(path) = local_path(url.text) {
            let purpose = if reading.has("--upload-file") { Purpose::Write } else { Purpose::Read };
            alternatives(&path).iter().for_each(|path| reading.apply_to(path, url, purpose));
        }
        if reading.has_any(&["--remote-name", "--remote-name-all"]) {
            download(reading, directory, url);
        }
    }
}

/// The file that the value of one of curl's options names.
fn sent_file<'a>(option: &str, value: &'a Text) -> Option<&'a Text> {
    match option {
        "--data" | "--data-binary" | "--json" | "--header" | "--proxy-header" | "--write-out" => {
            value.strip_prefix('@')
        }
        "--data-urlencode" | "--url-query" | "--variable" => {
            value.split_once('@').filter(|(name, _)| !name.contains('=')).map(|(_, path)| path)
        }
        "--form" => Some(value.split_once('=')?.1.strip_prefix(['@', '<'])?.before(';').trim_matches('"')),
        "--cookie" => Some(value).filter(|value| !value.contains('=') && value.is_known()),
        "--upload-file" => Some(value),
        _ => None,
    }
}

/// The path of a `file:` URL.
fn local_path(url: &Text) -> Option<TextBuf> {
    let (_, rest) = url.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let path = match rest.strip_prefix("//") {
        Some(rest) if rest.contains('/') => rest.split_before('/').1,
        other => other.unwrap_or(rest),
    };
    Some(unescaped(path.before(['?', '#']).replace('\\', "\\\\").replace('%', "\\x").coded()).into())
}

/// Expands one `{a,b}`, as curl does. Further sets and ranges are unknown.
fn alternatives(pattern: &Text) -> Vec<TextBuf> {
    let widened = |text: TextBuf| match text.split_once(['{', '[']) {
        Some((start, rest)) if rest.contains(['}', ']']) => {
            start.to_owned() + Text::PATH + rest.after_last(['}', ']'])
        }
        _ => text,
    };
    let set = pattern.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?)));
    match set.filter(|_| pattern.size() < 1024) {
        Some((start, (set, end))) => {
            set.split(',').map(|item| widened(start.to_owned() + item + end)).collect()
        }
        None => vec![widened(pattern.to_owned())],
    }
}

/// Writes the file that takes its name from a URL.
fn download(reading: &mut Reading, directory: &Text, url: Argument) {
    let address = url.text.before(['?', '#']);
    let name = address
        .split_once("://")
        .map_or(address, |(_, rest)| rest)
        .rsplit_once('/')
        .map_or(Text::EMPTY, |(_, name)| name);
    if url.text.is_known() || !name.is_surely_empty() {
        let name = if name.is_surely_empty() {
            "index.html".into()
        } else {
            name.fill(|hole| hole.may_leave().then_some(Text::NAME))
        };
        reading.apply_to(directory.join_path(&name), url, Purpose::Write);
    }
}

fn wget(reading: &mut Reading) {
    if !reading.has_any(&["--output-document", "--spider"]) {
        let directory = reading.value("--directory-prefix").map_or(Text::EMPTY, |directory| directory.text);
        reading.operands().into_iter().for_each(|url| download(reading, directory, url));
    }
}

/// `field@FILE`, `field=@FILE` and `@FILE` send files.
fn httpie(reading: &mut Reading) {
    for item in reading.operands() {
        let file = item
            .text
            .split_once('@')
            .filter(|(field, _)| !field.trim_end_matches(['=', ':']).contains(['=', ':']));
        file.into_iter().for_each(|(_, path)| reading.apply_to(path, item, Purpose::Read));
    }
}

fn ssh(reading: &mut Reading) {
    // What follows the first word of the remote command is not for ssh.
    if let Some(command) = reading.line.operands.get(1).map(|command| command.word) {
        reading.line.options.retain(|option| option.words.start < command);
    }
    for option in reading.values("-o") {
        let Some((key, value)) = option.text.split_once(['=', ' ']) else { continue };
        match key.to_ascii_lowercase().coded() {
            "proxycommand" | "localcommand" if value != "none" => {
                reading.apply_to(value, option, Purpose::Shell)
            }
            "identityfile" | "certificatefile" => reading.apply_to(value, option, Purpose::Input),
            _ => {}
        }
    }
}

fn aws(reading: &mut Reading) {
    for operand in reading.operands() {
        let path = operand.text.strip_prefix("file://").or_else(|| operand.text.strip_prefix("fileb://"));
        path.into_iter().for_each(|path| reading.apply_to(path, operand, Purpose::Read));
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn curl_sends_and_saves_files() {
        check(&[
            ("curl -sSL -H 'A: b' -d x=@a -u b --data-raw @c https://h/.env …", ""),
            (
                "curl -d @a --data-urlencode n@b -F 'f=@c;type=x' -F 'g=<d' h",
                "read a, read b, read c, read d",
            ),
            ("curl -d@a -T '{b,c}' -K d h", "read a, read b, read c, read d"),
            ("curl FILE://localhost/a/%2eenv 'file:/b/[1-2]'", "read /a/.env, read /b/…"),
            ("curl -T a file:///b", "read a, edit /b, /b=written"),
            ("curl -so a --output-dir d h", "edit d/a, d/a=written"),
            ("curl -O 'https://h/x/a?b'", "edit a, a=written"),
        ]);
    }

    #[test]
    fn the_other_side_is_text() {
        check(&[
            ("wget -qO- --post-file=a h", "read a"),
            ("wget -P d https://h/a", "edit d/a, d/a=written"),
            ("ssh -i k h -p 2 grep -i .env", "read k"),
            ("ssh -o 'ProxyCommand=cat a' h", "shell [cat a]"),
            ("http POST https://u@h a=b@c f@d", "read d"),
            ("aws s3 cp --recursive d s3://b/.env", "read d/**"),
            ("aws secretsmanager get --id secret --input file://a", "read a"),
        ]);
    }
}
