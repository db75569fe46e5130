//! Programs that read files and print text.

use crate::programs::entry::{Purpose, entry, table};
use crate::programs::vouch::usual;
use crate::programs::{Reading, Role};
use crate::text::{Text, TextBuf, text};

const ENDS: &str = "-n|--lines= -c|--bytes= -q|--quiet|--silent -v|--verbose -z|--zero-terminated -#";

table! {
    "cat" => entry(
        "+gnu +vouched <read>...",
        "-A|--show-all -b|--number-nonblank -E|--show-ends -n|--number -s|--squeeze-blank -T|--show-tabs \
         -v|--show-nonprinting -u -e -t",
    ).then(cat),
    "head" => entry("+gnu +vouched <read>...", ENDS).then(|reading| reading.meaning.leaves_input = true),
    "tail" => entry(
        "+gnu +plus +vouched <read>...",
        "-f -F --follow=? --retry --pid= -s|--sleep-interval= --max-unchanged-stats= -r",
    ).and(ENDS),
    "wc" => entry(
        "+gnu +vouched <read>...",
        "-c|--bytes -m|--chars -l|--lines -w|--words -L|--max-line-length --files0-from=read --total=",
    ).then(wc),
    "sort" => entry(
        "+gnu +vouched <read>...",
        "-o|--output=write -k|--key= -t|--field-separator= -S|--buffer-size= \
         ^-T|--temporary-directory=metadata --files0-from=read --random-source=read --compress-program=shell \
         --batch-size= --parallel= --sort= -u|--unique -r|--reverse -n|--numeric-sort \
         -h|--human-numeric-sort -V|--version-sort -f|--ignore-case -g|--general-numeric-sort \
         -M|--month-sort -R|--random-sort -b|--ignore-leading-blanks -s|--stable -d|--dictionary-order \
         -i|--ignore-nonprinting -m|--merge -z|--zero-terminated -c --check=? --version -C --debug",
    ).then(listed_files),
    "uniq" => entry(
        "+gnu +vouched <read> <write>",
        "-c|--count -d|--repeated -D --all-repeated=? --group=? -f|--skip-fields= -s|--skip-chars= \
         -w|--check-chars= -i|--ignore-case -u|--unique -z|--zero-terminated",
    ),
    "cut" => entry(
        "+gnu +vouched <read>...",
        "-b|--bytes= -c|--characters= -d|--delimiter= -f|--fields= --output-delimiter= --complement \
         -s|--only-delimited -z|--zero-terminated -n -w",
    ),
    "tr" => entry(
        "+gnu +ordered +vouched <text>...",
        "-c|-C|--complement -d|--delete -s|--squeeze-repeats -t|--truncate-set1",
    ),
    "nl" => entry(
        "+gnu +vouched <read>...",
        "-b|--body-numbering= -d|--section-delimiter= -f|--footer-numbering= -h|--header-numbering= \
         -i|--line-increment= -l|--join-blank-lines= -n|--number-format= -s|--number-separator= \
         -v|--starting-line-number= -w|--number-width= -p|--no-renumber",
    ),
    "tac" => entry("+gnu +vouched <read>...", "-s|--separator= -b|--before -r|--regex"),
    "shuf" => entry(
        "+gnu +vouched <read>/--echo <text>...",
        "-e|--echo -i|--input-range= -n|--head-count= -o|--output=write --random-source=read -r|--repeat \
         -z|--zero-terminated",
    ),
    "paste" => entry("+gnu +vouched <read>...", "-d|--delimiters= -s|--serial -z|--zero-terminated"),
    "join" => entry("+gnu +vouched <read>...", "-a= -e= -j= -o= -t= -v= -1= -2= -i|--ignore-case"),
    "comm" => entry(
        "+gnu +vouched <read>...",
        "--output-delimiter= -1 -2 -3 -# --check-order --nocheck-order --total",
    ),
    "cmp" => entry(
        "+gnu +vouched <read> <read> <text>...",
        "-i|--ignore-initial= -n|--bytes= -s|--quiet|--silent -l|--verbose -b|--print-bytes",
    ),
    "sdiff" => entry(
        "<read>...",
        "-o|--output=write -w|--width= -I|--ignore-matching-lines= --tabsize= --diff-program=shell",
    ),
    "diff3" => entry("<read>...", "-L|--label= --diff-program=shell"),
    "diffstat" => entry(
        "+vouched <read>...",
        "-o=write -e=write -p= -w= -f= -n= -N= -r= ^-D=metadata ^-S=metadata -s -l -t",
    ),
    "fold" => entry("+gnu +vouched <read>...", "-w|--width= -s|--spaces -b|--bytes"),
    "fmt" => entry(
        "+gnu +vouched <read>...",
        "-w|--width= -g|--goal= -p|--prefix= -# -s|--split-only -u --uniform-spacing",
    ),
    "expand" | "unexpand" => entry("+gnu +vouched <read>...", "-t|--tabs= -i|--initial -a|--all"),
    "pr" => entry(
        "+plus <read>...",
        "-h|--header= -l|--length= -o|--indent= -w|--width= -W|--page-width= -D|--date-format= \
         -N|--first-line-number= --columns= --pages= -e=? -i=? -n=? -s=? -S=?",
    ),
    "ptx" => entry(
        "<read>...",
        "-b|--break-file=read -i|--ignore-file=read -o|--only-file=read -F= -M= -S= -W= -g= -w=",
    ),
    "column" => entry(
        "+vouched <read>...",
        "-s|--separator= -o|--output-separator= -c|--output-width= -N|--table-columns= -R|--table-right= \
         -H|--table-hide= -l|--table-columns-limit= -t|--table ^-n= -O= -E= -T= -W= -r= -i= -p= \
         -x|--fillrows -J|--json",
    ),
    "numfmt" => entry(
        "+vouched <text>...",
        "--to= --from= --field= --suffix= --padding= --format= --round= --header=?",
    ),
    "factor" | "yes" => entry("+vouched <text>...", ""),
    "col" | "colrm" | "envsubst" | "pbcopy" | "pbpaste" | "ts" => entry("<text>...", ""),
    "rev" | "tsort" | "sum" => entry("+vouched <read>...", ""),
    "ul" | "colcrt" | "pv" | "lolcat" | "dc" => entry("<read>...", ""),
    "bc" => entry("+vouched <read>...", "-e|--expression= -f|--file=read -l|--mathlib -q --quiet").then(bc),
    "m4" => entry("<read>...", "-D|--define= -U|--undefine= -I|--include=metadata"),
    "look" => entry("<text> <read>", "-t|--terminate="),
    "od" => entry(
        "+gnu +vouched <read>...",
        "-A|--address-radix= -j|--skip-bytes= -N|--read-bytes= -S= --strings=? -t|--format= -w|--width=? \
         --endian= -a -b -c -d -o -x -v|--output-duplicates",
    ),
    "hexdump" | "hd" => entry(
        "+vouched <read>...",
        "-e|--format= -f|--format-file=read -n|--length= -s|--skip= -C|--canonical -b -c -d -o -x \
         -v|--no-squeezing",
    ),
    "xxd" => entry(
        "+vouched <read> <write>",
        "-c|-cols= -g|-groupsize= -l|-len= -o|-offset= -s|-seek= -n|-name= -R= -p|-ps|-plain|-postscript \
         -r|-revert -i|-include -b|-bits -a|-autoskip -u -e",
    ).then(xxd).provided(usual::values_are_plain),
    "strings" => entry(
        "+vouched <read>...",
        "-n|--bytes= -t|--radix= -e|--encoding= -T|--target= -s|--output-separator= -U|--unicode= -a|--all \
         -f|--print-file-name -#",
    ).provided(usual::has_no_option_file),
    "file" => entry(
        "+vouched <read>...",
        "-m|--magic-file=read ^-f|--files-from=read -e|--exclude= -F|--separator= -P|--parameter= -b|--brief \
         -L|--dereference -h|--no-dereference -i|--mime -I --mime-type --mime-encoding -k|--keep-going",
    ).then(file),
    // On macOS, `-i` and `-o` name files.
    "base64" | "base32" | "basenc" => entry(
        "+gnu +vouched <read>...",
        "-d|-D|--decode -w|--wrap= -b|--break= -i|--ignore-garbage --input=read -o|--output=write",
    ),
    "iconv" => entry(
        "+gnu +vouched <read>...",
        "-f|--from-code= -t|--to-code= -o|--output=write -c -l|--list -s|--silent",
    ),
    "md5sum" | "sha1sum" | "sha224sum" | "sha256sum" | "sha384sum" | "sha512sum" | "b2sum"
    | "b3sum" | "shasum" | "cksum" => entry(
        "+gnu +vouched <read>...",
        "^-c|--check -b|--binary -t|--text -a|--algorithm= -l|--length= -z|--zero --tag --quiet --status",
    ).then(checksum),
    "md5" => entry("+vouched <read>...", "-s= -c= -q -r").then(checksum),
    "pdftotext" => entry("+words <read> <write>", "-f= -l= -r= -x= -y= -W= -H= -enc= -eol= -opw= -upw="),
    "xclip" => entry("+words <read>...", "-selection|-sel= -t|-target= -d|-display= -l|-loops="),
}

fn cat(reading: &mut Reading) {
    let is_plain = reading.line.options.iter().all(|option| option.name == "-u");
    match reading.files_or_input()[..] {
        _ if !is_plain => {}
        [file] if file.is_one_of(&["-", "/dev/stdin"]) => {
            reading.print(|it| it.call.input.map(ToOwned::to_owned))
        }
        [file] if file == "/proc/sys/kernel/random/uuid" => reading.print(|_| Some(Text::HEX.line())),
        [file] => {
            // Only a list of names may hold the lines of several versions at once.
            reading.print(|it| it.written_text(file).filter(|text| text.first_listing().is_some()));
            reading.meaning.copies = file.is_known().then(|| file.to_owned());
        }
        _ => {}
    }
}

/// Reads the files that standard input or a file lists.
fn listed_files(reading: &mut Reading) {
    let Some(list) = reading.value("--files0-from").or_else(|| reading.value("--files-from")) else { return };
    let names = Some(reading.supplied_text(list.text)).filter(|names| !names.is_surely_empty());
    for name in names.unwrap_or_else(|| Text::ANY.to_owned()).split(['\0', '\n']) {
        reading.apply_to(name, list, Purpose::Read);
    }
}

fn file(reading: &mut Reading) {
    listed_files(reading);
    let follows = reading.has("--dereference") || reading.variable("POSIXLY_CORRECT").is_some();
    for operand in reading.claim(Purpose::Read) {
        let is_named = !follows && reading.is_link(operand.text);
        reading.apply(operand, if is_named { Purpose::Metadata } else { Purpose::Read });
    }
}

/// Plain arithmetic gives a number. Its decimal point makes neither `..` nor a name that a rule protects.
fn bc(reading: &mut Reading) {
    let is_plain =
        |input: &Text| !input.contains('"') && !input.contains(Text::ANY) && !input.contains("base");
    let has_program = !reading.line.operands.is_empty() || reading.has_any(&["--expression", "--file"]);
    reading.print(|it| (!has_program && is_plain(it.call.input?)).then(|| Text::NUMBER.line()));
}

fn xxd(reading: &mut Reading) {
    reading.print(|it| (it.has("-p") && !it.has("-r")).then(|| Text::HEX.line()));
}

fn wc(reading: &mut Reading) {
    listed_files(reading);
    reading.print(|reading| {
        let counts = match reading.line.options.len() {
            _ if reading.has_any(&["--files0-from", "--total"]) => return None,
            0 => TextBuf::join([Text::NUMBER; 3], " "),
            options => TextBuf::join(vec![Text::NUMBER; options], " "),
        };
        let mut lines: TextBuf =
            reading.operands().iter().map(|file| text!("{counts} {}\n", file.text)).collect();
        match reading.operands()[..] {
            [] => lines = text!("{counts}\n"),
            [file] if file.text.is_known() => {}
            _ => lines.push(text!("{counts} total\n")),
        }
        Some(lines)
    });
}

fn checksum(reading: &mut Reading) {
    if reading.has("--check") {
        for list in reading.files_or_input() {
            for (_, name) in reading.supplied_text(list).lines().filter_map(|line| line.split_once(' ')) {
                reading.file(name.trim_start_matches([' ', '*']), None, Role::Read);
            }
        }
    }
    reading.print(|reading| {
        if reading.has("-q") || reading.line.name == "md5" && reading.line.operands.is_empty() {
            return Some(Text::HEX.line());
        }
        let is_plain = reading.line.options.iter().all(|option| option.name == "--algorithm")
            && !matches!(&*reading.line.name, "cksum" | "md5");
        is_plain
            .then(|| reading.files_or_input().iter().map(|name| text!("{}  {name}\n", Text::HEX)).collect())
    });
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check, check_output};

    #[test]
    fn files_are_told_from_text() {
        check(&[
            ("cat -n a - b", "read a, read b"),
            ("sort a -uk2 --out b", "edit b, read a, b=written"),
            ("tail -n +1 -f a", "read a"),
            ("tail +2 a", "read a"),
            ("head -… a", "read a"),
            ("cut -d . -f 2 a", "read a"),
            ("uniq -f 1 a b", "read a, edit b, b=written"),
            ("shuf -e a b", ""),
            ("xxd -ps -l 4 a", "read a"),
            ("base64 -i a -o b", "edit b, read a, b=written"),
            ("wc --files0-from=a", "read …, read a"),
        ]);
        Bench::new().with_input("a\0b\0").check(&[("wc --files0-from=-", "read a, read b")]);
        Bench::new().with_input("00  a\n").check(&[("md5sum -c", "read a")]);
    }

    #[test]
    fn output_has_its_shape() {
        check_output(&[("wc -l", "…\n"), ("wc -l a", "… a\n"), ("sha256sum a", "…  a\n"), ("cat a", "?")]);
        Bench::new().with_input("a\n").check_output(&[("cat", "a\n"), ("cat -", "a\n"), ("cat -n", "?")]);
    }
}
