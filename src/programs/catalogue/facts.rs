//! Programs that print facts of a known shape.

use crate::programs::Reading;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::vouch::usual;
use crate::text::{Text, TextBuf, text};

/// A longer sequence is not worth following one number at a time.
const EXACT_SEQUENCE: i64 = 32;

table! {
    "date" => entry(
        "+gnu +vouched <text>...",
        "-d|--date= -f|--file=read -r|--reference=metadata ^-s|--set= -I|--iso-8601=? -R|--rfc-email \
         --rfc-3339= -u|--utc|--universal -j -v=",
    ).then(date).provided(usual::date),
    "seq" => entry("+gnu +ordered +vouched <text>...", "-f|--format= -s|--separator= -w|--equal-width")
        .then(|reading| reading.print(seq)),
    "expr" => entry("+raw +vouched <text>...", "").then(|reading| reading.print(expr)),
    "whoami" | "logname" => entry("+vouched", "").then(|reading| reading.print(user)),
    "id" => entry("+gnu +vouched <text>...", "-u|--user -g|--group -G|--groups -n|--name -r|--real")
        .then(|reading| reading.print(id)),
    "uname" | "hostname" =>
        entry("+vouched <text>...", "-a|--all -v|--kernel-version ^-F|--file=read -s -n -r -m -p -o -I")
        .then(machine).provided(usual::has_no_operands),
    "nproc" | "pgrep" | "pidof" => entry(
        "+vouched <text>...",
        "-a|--list-full -l|--list-name -d|--delimiter= -F|--pidfile=read -f|--full -x|--exact \
         -i|--ignore-case -c|--count -n|--newest -o|--oldest -u= -P= --all",
    ).then(numbers),
    "uuidgen" | "hostid" => entry("+vouched <text>...", "")
        .then(|reading| reading.print(|_| Some(Text::HEX.line()))),
    "printenv" => entry("+vouched <text>...", "-0|--null").then(|reading| reading.print(printenv))
        .provided(usual::printenv),
}

fn date(reading: &mut Reading) {
    // On BSD, `date -j -f FORMAT` takes a format and no file.
    if reading.has("-j") {
        reading
            .line
            .options
            .iter_mut()
            .flat_map(|it| &mut it.value)
            .for_each(|it| it.purpose = Purpose::Text);
    }
    reading.print(|reading| {
        let given =
            reading.line.operands.iter().find_map(|operand| operand.text.strip_prefix('+')).map(Text::coded);
        let format = match reading.last_of(&["--iso-8601", "--rfc-3339", "--rfc-email"]) {
            Some("--iso-8601") if reading.value("--iso-8601").is_none() => "%F",
            Some("--iso-8601") => "%FT%z",
            Some(_) => return None,
            None => given.or(reading.line.operands.is_empty().then_some("%a %b %d %T %Z %Y"))?,
        };
        Some(date_shape(format) + "\n")
    });
}

fn date_shape(format: &str) -> TextBuf {
    let mut shape = TextBuf::default();
    let mut letters = format.chars();
    while let Some(letter) = letters.next() {
        if letter != '%' {
            shape.push(letter.to_string());
            continue;
        }
        match letters.find(|c| !"-_^#:EO".contains(*c) && !c.is_ascii_digit()).unwrap_or('%') {
            '%' => shape.push("%"),
            'T' => shape.push(TextBuf::join([Text::NUMBER; 3], ":")),
            'R' => shape.push(TextBuf::join([Text::NUMBER; 2], ":")),
            'D' => shape.push(TextBuf::join([Text::NUMBER; 3], "/")),
            'a' | 'A' | 'b' | 'B' | 'h' | 'p' | 'P' | 'Z' => shape.push(Text::LETTERS),
            'z' => shape.extend([Text::NAME, Text::NUMBER]),
            c if "CdeFgGHIjklmMNqsSuUVwWyY".contains(c) => {
                shape.extend((!shape.ends_with(Text::NUMBER)).then_some(Text::NUMBER))
            }
            _ => shape.push(Text::ANY),
        }
    }
    shape
}

fn seq(reading: &Reading) -> Option<TextBuf> {
    if reading.has_any(&["--format", "--separator"]) {
        return None;
    }
    let words = &reading.call.words[1..];
    if words.iter().any(|word| word.contains('.')) {
        return Some(text!("{0}.{0}\n", Text::NUMBER));
    }
    let numbers: Option<Vec<i64>> = words.iter().map(|word| word.parse::<i32>().map(i64::from)).collect();
    let bounds = match numbers.as_deref() {
        Some(&[last]) => Some((1, 1, last)),
        Some(&[first, last]) => Some((first, 1, last)),
        Some(&[first, step, last]) if step != 0 => Some((first, step, last)),
        _ => None,
    };
    let Some((first, step, last)) =
        bounds.filter(|(first, step, last)| (last - first) / step < EXACT_SEQUENCE)
    else {
        return Some(Text::NUMBER.line());
    };
    let numbers =
        (0..).map(|index| first + index * step).take_while(|number| (last - number) * step.signum() >= 0);
    Some(numbers.map(|number| format!("{number}\n")).collect())
}

fn expr(reading: &Reading) -> Option<TextBuf> {
    let words = &reading.call.words[1..];
    let is_arithmetic = words.len() > 2
        && words
            .iter()
            .skip(1)
            .step_by(2)
            .all(|word| word.is_one_of(&["+", "-", "*", "/", "%", "=", "<", ">"]));
    (is_arithmetic || matches!(words, [first, _] if first == "length")).then(|| Text::NUMBER.line())
}

fn user(_: &Reading) -> Option<TextBuf> {
    Some(Text::LETTERS.line())
}

fn id(reading: &Reading) -> Option<TextBuf> {
    let shape = if reading.has("--name") { Text::LETTERS } else { Text::NUMBER };
    reading.has_any(&["--user", "--group"]).then(|| shape.line())
}

/// The dots in a version or a host name are ignored: they make neither `..` nor a hidden file.
fn machine(reading: &mut Reading) {
    let is_one_word = reading.line.options.len() < 2 && !reading.has_any(&["--all", "--kernel-version"]);
    reading.print(|_| is_one_word.then(|| Text::LETTERS.line()));
}

fn numbers(reading: &mut Reading) {
    let is_plain = !reading.has_any(&["--list-full", "--list-name", "--delimiter"]);
    reading.print(|_| is_plain.then(|| Text::NUMBER.line()));
}

fn printenv(reading: &Reading) -> Option<TextBuf> {
    match reading.operands()[..] {
        [name] if !reading.has("--null") => Some(reading.variable(name.text.known()?)? + "\n"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{check, check_output};

    #[test]
    fn facts_have_their_shape() {
        check_output(&[
            ("date +%Y%m%d-%T.log", "…-…:…:….log\n"),
            ("date +.env", ".env\n"),
            ("date …", "?"),
            ("seq 3", "1\n2\n3\n"),
            ("seq 2 -2 -2", "2\n0\n-2\n"),
            ("seq 3 1", ""),
            ("seq 1000", "…\n"),
            ("seq -f .env 1", "?"),
            ("expr … + 1", "…\n"),
            ("expr .env", "?"),
            ("id -u", "…\n"),
            ("pgrep -a x", "?"),
            ("printenv HOME", "/home/dev\n"),
        ]);
    }

    #[test]
    fn date_reads_a_file_of_dates() {
        check(&[("date -f a", "read a"), ("date -j -f %s 1", ""), ("date -r a", "metadata a")]);
    }
}
