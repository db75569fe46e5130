//! Editors and pagers.

use crate::programs::entry::{Purpose, entry, table};
use crate::programs::{Reading, mention};
use crate::text::Text;

table! {
    "less" => entry(
        "+plus <read>...",
        "-o|--log-file=write -O|--LOG-FILE=write -k|--lesskey-file=read -T|--tag-file=read -p|--pattern= \
         -P|--prompt= -t|--tag= -b= -h= -j= -x= -y= -z=",
    ),
    "more" | "most" | "pg" | "pager" => entry("+plus <read>...", "-n|--lines="),
    "bat" | "batcat" => entry(
        "+vouched <read>...",
        "-l|--language= -r|--line-range= -H|--highlight-line= -m|--map-syntax= --style= --theme= --color= \
         --paging= --pager=shell --wrap= --tabs= --file-name= --terminal-width= --decorations= -p|--plain \
         -n|--number -A|--show-all -P|--no-paging",
    ),
    "glow" | "mdcat" | "delta" | "difft" | "hexyl" => entry("<input>...", ""),
    "man" => entry("<input>...", "-P|--pager=shell -M|--manpath= -S|-s|--sections= -L|--locale= -C=read"),
    "vi" | "vim" | "nvim" | "ex" | "view" | "vimdiff" | "gvim" => entry(
        "+plus <update>...",
        "-c= --cmd= -S=read -u=read -U=read -i= -t= -T= -q=read -w=write -W=write -R -M",
    ).then(vim),
    "ed" | "red" => entry("<update>", "-p|--prompt=").then(ed),
    "nano" | "pico" => entry(
        "+plus <update>.../--view <read>...",
        "-v|--view -f|--rcfile=read -T|--tabsize= -Y|--syntax= -r|--fill=",
    ),
    "emacs" | "emacsclient" => entry(
        "+plus +words <update>...",
        "-e|--eval|--execute=code -l|--load=read --script=read --insert=read -f|--funcall= -L|--directory=",
    ),
    "micro" | "hx" | "kak" | "joe" | "mcedit" | "sudoedit" => entry("+plus <update>...", ""),
    "code" | "cursor" | "subl" | "zed" | "open" | "xdg-open" => entry("<input>...", "-a= -b="),
}

fn vim(reading: &mut Reading) {
    if reading.line.name == "view" || reading.has_any(&["-R", "-M"]) {
        reading.repurpose(Purpose::Update, Purpose::Read);
    }
    let options = reading
        .line
        .options
        .iter()
        .filter(|it| matches!(&*it.name, "-c" | "--cmd") || it.name.starts_with('+'));
    let words = reading.call.words;
    let commands: Vec<_> = options
        .map(|it| (it.value.map_or(&*words[it.words.start], |it| it.text), it.words.end - 1))
        .collect();
    for (command, word) in commands {
        command.split('|').for_each(|command| editor_command(reading, command, Some(word)));
    }
    ed(reading);
}

fn ed(reading: &mut Reading) {
    reading.call.input.unwrap_or_default().lines().for_each(|command| editor_command(reading, command, None));
}

/// Notices the files of `:r FILE`, `:w FILE`, `:!COMMAND` and their like.
fn editor_command(reading: &mut Reading, command: &Text, word: Option<usize>) {
    let command = command.trim_start_matches(|c: char| "+:%$,. ".contains(c) || c.is_ascii_digit());
    let (name, arguments) = command.split_before(|c: char| !c.is_ascii_alphabetic());
    match name.known_start() {
        "r" | "read" | "so" | "source" => mention::in_command(reading, arguments, word, false),
        "" if !arguments.starts_with('!') => {}
        "" | "e" | "edit" | "w" | "W" | "wq" | "write" | "sav" | "saveas" => {
            mention::in_command(reading, arguments.trim_start_matches('!'), word, true);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check};

    #[test]
    fn pagers_read_and_editors_write() {
        check(&[
            ("less -p x +G a", "read a"),
            ("vim +3 a", "read a, edit a, a=written"),
            ("vim -R a", "read a"),
            ("vim -es -c 'r b' '+w! c|q'", "input b, mention c"),
            ("nano -v a", "read a"),
        ]);
        Bench::new()
            .with_input("1r b\ns/w x/y/\n!cat c\n")
            .check(&[("ed", "input b, mention cat, mention c")]);
    }
}
