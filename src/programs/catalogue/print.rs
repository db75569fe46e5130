//! What bash's `echo` and `printf` print.

use crate::limits;
use crate::programs::Reading;
use crate::programs::entry::{entry, table};
use crate::programs::escapes::{self, Escapes};
use crate::programs::vouch::usual;
use crate::text::{Text, TextBuf};

table! {
    "echo" => entry("+raw +vouched <text>...", "")
        .then(|reading| reading.print(|it| Some(echo(&it.call.words[1..])))),
    "printf" => entry("+raw +vouched <text>...", "").then(|reading| reading.print(printf))
        .provided(usual::printf),
}

fn echo(words: &[TextBuf]) -> TextBuf {
    let is_option = |word: &&TextBuf| {
        word.strip_prefix('-').is_some_and(|rest| rest != "" && rest.consists_of(|c| "neE".contains(c)))
    };
    let (options, operands) = words.split_at(words.iter().take_while(is_option).count());
    let options = TextBuf::from_iter(options).into_coded();
    let mut output = TextBuf::join(operands, " ").into_coded();
    let mut goes_on = true;
    if options.rfind('e') > options.rfind('E') {
        goes_on = escapes::decode(&std::mem::take(&mut output), Escapes::Echo, &mut output);
    }
    output.extend((goes_on && !options.contains('n')).then_some('\n'));
    output.into()
}

fn printf(reading: &Reading) -> Option<TextBuf> {
    let words = &reading.call.words[1..];
    let (format, arguments) = words.strip_prefix(&["--".into()]).unwrap_or(words).split_first()?;
    // An unknown part of the format may hold conversions, which take arguments.
    if !arguments.is_empty() && format.holes().any(|hole| hole.may_hold('%')) {
        return None;
    }
    let mut printer = Printer { arguments: arguments.iter(), output: String::new() };
    for _ in 0..=limits::TEXT_BYTES / format.size().max(1) {
        let before = printer.arguments.len();
        if !printer.round(format.coded())? || [0, before].contains(&printer.arguments.len()) {
            return Some(printer.output.into());
        }
    }
    None
}

struct Printer<'a> {
    arguments: std::slice::Iter<'a, TextBuf>,
    output: String,
}

/// What stands between `%` and the conversion's letter.
struct Layout<'a> {
    flags: &'a str,
    width: i64,
    precision: Option<usize>,
}

impl<'a> Printer<'a> {
    /// Goes through the format once. `Some(false)` if the output has ended, `None` if it is unknown.
    fn round(&mut self, mut format: &str) -> Option<bool> {
        while let Some((plain, conversion)) = format.split_once('%') {
            escapes::decode(plain, Escapes::Format, &mut self.output);
            format = conversion;
            let layout = self.layout(&mut format)?;
            let mut letters = format.trim_start_matches(['h', 'l', 'j', 'z', 't', 'L']).chars();
            if !self.convert(letters.next()?, &layout)? {
                return Some(false);
            }
            format = letters.as_str();
        }
        Some(escapes::decode(format, Escapes::Format, &mut self.output))
    }

    fn argument(&mut self) -> &'a str {
        self.arguments.next().map_or("", |argument| argument.coded())
    }

    fn layout<'f>(&mut self, format: &mut &'f str) -> Option<Layout<'f>> {
        let (flags, rest) = format.split_at(format.find(|c| !"-+ #0'".contains(c))?);
        *format = rest;
        let width = self.number(format)?;
        let mut precision = None;
        if let Some(rest) = format.strip_prefix('.') {
            *format = rest;
            precision = usize::try_from(self.number(format)?).ok();
        }
        Some(Layout { flags, width, precision })
    }

    /// A width or a precision.
    fn number(&mut self, format: &mut &str) -> Option<i64> {
        let end = if format.starts_with('*') { 1 } else { format.find(|c: char| !c.is_ascii_digit())? };
        let (digits, rest) = format.split_at(end);
        *format = rest;
        let digits = if digits == "*" { self.argument() } else { digits };
        let number = if digits.is_empty() { 0 } else { digits.parse::<i32>().ok()?.into() };
        (i64::abs(number) <= limits::TEXT_BYTES as i64).then_some(number)
    }

    fn convert(&mut self, letter: char, layout: &Layout) -> Option<bool> {
        let mut goes_on = true;
        let mut text = String::new();
        match letter {
            '%' => text.push('%'),
            's' => text = cut(self.argument(), layout.precision)?,
            'c' => text = cut(&format!("{}\0", self.argument()), Some(1))?,
            'q' => text = quoted(self.argument())?,
            'b' => {
                goes_on = escapes::decode(self.argument(), Escapes::Argument, &mut text);
                text = cut(&text, layout.precision)?;
            }
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' => text = integer(self.argument(), letter, layout),
            'f' | 'F' | 'e' | 'E' | 'g' | 'G' => {
                self.argument();
                text += Text::NAME.coded();
            }
            _ => return None,
        }
        let padding = " ".repeat((layout.width.unsigned_abs() as usize).saturating_sub(text.len()));
        let is_left = layout.flags.contains('-') || layout.width < 0;
        self.output.extend(if is_left { [text, padding] } else { [padding, text] });
        (self.output.len() <= limits::TEXT_BYTES).then_some(goes_on)
    }
}

fn cut(text: &str, bytes: Option<usize>) -> Option<String> {
    match bytes {
        Some(_) if !Text::new(text).is_known() => Some(Text::ANY.to_string()),
        Some(bytes) => text.get(..bytes.min(text.len())).map(ToOwned::to_owned),
        None => Some(text.to_owned()),
    }
}

fn quoted(text: &str) -> Option<String> {
    if text.is_empty() {
        return Some("''".to_owned());
    }
    let mut quoted = String::new();
    for (index, c) in text.char_indices() {
        let is_special = " !\"$&'()*,;<>?[\\]^`{|}".contains(c) || index == 0 && "#~".contains(c);
        quoted.extend(is_special.then_some('\\').into_iter().chain([c]));
    }
    (!text.contains(char::is_control)).then_some(quoted)
}

fn integer(argument: &str, letter: char, layout: &Layout) -> String {
    let is_plain = !layout.flags.contains(['+', ' ', '#']) && (argument == "0" || !argument.starts_with('0'));
    let number = if argument.is_empty() { Some(0) } else { argument.parse::<u32>().ok() };
    let Some(number) = number.filter(|_| is_plain) else {
        return if is_plain && !matches!(letter, 'x' | 'X') { Text::NUMBER } else { Text::NAME }.to_string();
    };
    let digits = match letter {
        'o' => format!("{number:o}"),
        'x' => format!("{number:x}"),
        'X' => format!("{number:X}"),
        _ => number.to_string(),
    };
    let is_filled = layout.flags.contains('0') && !layout.flags.contains('-');
    let least = layout.precision.or(usize::try_from(layout.width).ok().filter(|_| is_filled)).unwrap_or(0);
    "0".repeat(least.saturating_sub(digits.len())) + &digits
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use crate::programs::testing::{Bench, check_output};

    #[test]
    fn output_is_what_bash_prints() {
        for command in [
            r"echo a  'b\n' -n",
            r"echo -n -e 'a\tb\x41\0101\101\q\\' c",
            r"echo -e 'a\cb' c",
            r"echo -eE 'a\n' -- -",
            r"echo -nx a",
            r"printf '%s/%s\n' a b c",
            r"printf -- '\056\x65nv %% \c \'",
            r"printf 'a\n' b",
            r"printf '%5s|%-5s|%.2s|%*s|%c' a b cde 3 f gh",
            r"printf '%03d %d %x %o %.3d %ld' 7 '' 255 8 5 1",
            r"printf '%b %b|%s' '\0101\101' 'x\cy' z",
            r"printf '%q ' 'a b' '' '~a' 'a#=:$'",
            r"printf 'cl\303\251 \xc3\xa9'",
        ] {
            let real = Command::new("bash").args(["-c", command]).output().unwrap().stdout;
            assert_eq!(
                Bench::new().meaning(command).output,
                String::from_utf8(real).ok().map(Into::into),
                "{command}"
            );
        }
    }

    #[test]
    fn unknown_parts_stay_in_place() {
        check_output(&[
            ("echo a/… b", "a/… b\n"),
            ("printf 'a/%s-%d.log' … …", "a/…-….log"),
            ("printf a…", "a…"),
            ("printf … a", "?"),
            ("printf %999999999s a", "?"),
        ]);
    }

    #[test]
    fn an_escape_cannot_forge_a_mark() {
        for command in [r"printf '\ufdd5'", r"printf '\xef\xb7\x95'"] {
            assert!(!Bench::new().meaning(command).output.unwrap().contains(crate::text::Text::NUMBER));
        }
    }
}
