//! sed, and the files and commands that its script names.

pub(super) mod flow;
mod output;
mod vouch;

use crate::programs::Reading;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::Argument;
use crate::text::{Text, TextBuf};

table! {
    "sed" => entry(
        "+gnu +vouched <text>/--expression,--file <read>...",
        "-n|--quiet|--silent -e|--expression= ^-f|--file=read -i|-I|--in-place=? -E|-r|--regexp-extended \
         ^-l|--line-length= -s|--separate -u|--unbuffered -z|--null-data|--zero-terminated --follow-symlinks \
         --posix --debug --sandbox",
    ).then(sed).provided(vouch::only_edits_text),
}

fn sed(reading: &mut Reading) {
    let suffix =
        take_bsd_suffix(reading).or_else(|| reading.value("--in-place")).map_or(Text::EMPTY, |it| it.text);
    for script in reading.values("--expression").into_iter().chain(reading.operands_for(Purpose::Text)) {
        apply_script(reading, script.text, script);
    }
    for file in reading.values("--file") {
        reading.script_texts(file.text).iter().for_each(|script| apply_script(reading, &script.text, file));
    }
    if !reading.has("--in-place") {
        return reading.print(output::output);
    }
    reading.meaning.output = Some(TextBuf::default());
    for file in reading.claim(Purpose::Read) {
        if reading.has("--follow-symlinks") {
            reading.apply(file, Purpose::Update);
        } else {
            reading.replace(file);
        }
        if suffix.contains('*') {
            reading.apply_to(suffix.replace('*', file.text), file, Purpose::Write);
        } else if !suffix.is_surely_empty() {
            reading.apply_to(file.text.to_owned() + suffix, file, Purpose::Write);
        }
    }
}

/// On BSD, `-i` takes the next word. No script starts with a dot, and an empty one is of no use.
fn take_bsd_suffix<'a>(reading: &mut Reading<'a>) -> Option<Argument<'a>> {
    let option = reading.line.options.iter().find(|it| it.name == "--in-place" && it.value.is_none())?;
    let [suffix, script, _, ..] = &mut reading.line.operands[..] else { return None };
    let is_suffix = suffix.text.is_surely_empty() || suffix.text.starts_with('.');
    if !is_suffix || suffix.purpose != Purpose::Text || suffix.word != option.words.end {
        return None;
    }
    script.purpose = Purpose::Text;
    Some(reading.line.operands.remove(0))
}

fn apply_script(reading: &mut Reading, script: &Text, source: Argument) {
    let mut script = Script { rest: script.coded() };
    while let Some(command) = script.next_command() {
        match script.operand(command) {
            Some((Purpose::Shell, "")) => reading.apply_to(Text::ANY, source, Purpose::Shell),
            Some((purpose, text)) => reading.apply_to(text, source, purpose),
            None => {}
        }
    }
}

/// What is left of a script.
struct Script<'a> {
    rest: &'a str,
}

impl<'a> Script<'a> {
    fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    /// Skips addresses and punctuation. An unknown part is taken for an address.
    fn next_command(&mut self) -> Option<char> {
        loop {
            match self.next_char()? {
                '/' => self.skip_part('/', true),
                '\\' => {
                    let delimiter = self.next_char()?;
                    self.skip_part(delimiter, true);
                }
                c if c.is_ascii_alphabetic() && !matches!(c, 'I' | 'M') || matches!(c, '#' | ':') => {
                    return Some(c);
                }
                _ => {}
            }
        }
    }

    /// Skips the rest of a command, and returns the file or shell command that it names.
    fn operand(&mut self, command: char) -> Option<(Purpose, &'a str)> {
        match command {
            'r' | 'R' => return Some((Purpose::Read, self.take_until(&['\n']))),
            'w' | 'W' => return Some((Purpose::Write, self.take_until(&['\n']))),
            'e' => return Some((Purpose::Shell, self.take_until(&['\n']))),
            's' | 'y' => return self.substitution(command == 's'),
            'a' | 'i' | 'c' => self.skip_part('\n', false),
            '#' => _ = self.take_until(&['\n']),
            ':' | 'b' | 't' | 'T' | 'v' => _ = self.take_until(&['\n', ';']),
            _ => {}
        }
        None
    }

    fn substitution(&mut self, has_pattern: bool) -> Option<(Purpose, &'a str)> {
        let delimiter = self.next_char().filter(|c| Text::new(&c.to_string()).is_known())?;
        self.skip_part(delimiter, has_pattern);
        self.skip_part(delimiter, false);
        // The flag `w` reads like the command.
        let flags = self.rest.find(|c: char| !"gpiImMe ".contains(c) && !c.is_ascii_digit());
        let (flags, rest) = self.rest.split_at(flags.unwrap_or(self.rest.len()));
        self.rest = rest;
        flags.contains('e').then_some((Purpose::Shell, ""))
    }

    /// Skips past a delimiter that is neither escaped nor, in a pattern, in brackets.
    fn skip_part(&mut self, delimiter: char, is_pattern: bool) {
        while let Some(c) = self.next_char().filter(|c| *c != delimiter) {
            match c {
                '\\' => _ = self.next_char(),
                '[' if is_pattern => self.skip_brackets(),
                _ => {}
            }
        }
    }

    fn skip_brackets(&mut self) {
        self.rest = self.rest.strip_prefix('^').unwrap_or(self.rest);
        self.rest = self.rest.strip_prefix(']').unwrap_or(self.rest);
        while let Some(c) = self.next_char().filter(|c| *c != ']') {
            if c == '[' && self.rest.starts_with([':', '.', '=']) {
                self.take_until(&[']']);
            }
        }
    }

    fn take_until(&mut self, ends: &[char]) -> &'a str {
        let (taken, rest) = self.rest.split_once(ends).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken.trim_start()
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check};

    #[test]
    fn a_script_is_text() {
        check(&[
            ("sed -n 1,5p a", "read a"),
            ("sed -n '…,…p' a", "read a"),
            (r"sed -e '/r x/d' a -e 's/w y/\/w z/g;y/er/wr/'", "read a"),
            ("sed 's/[/]w x/[/;s|[[:alpha:]|]|r|;\\,r x,I!d' a", "read a"),
            ("sed '1a\\\nread this\\\nwrite that\n$i write' a", "read a"),
            ("sed ':read;N;$!bread;# w x' a", "read a"),
            ("sed -f s a", "read s, read a"),
        ]);
    }

    #[test]
    fn a_script_may_name_files_and_commands() {
        check(&[
            ("sed '1{p;r b\n}' a", "read b, read a"),
            ("sed -n '/x/w b' a", "edit b, read a, b=written"),
            ("sed 's/x/y/gw b' a", "edit b, read a, b=written"),
            ("sed '1e cat b' a", "read a, shell [cat b]"),
            ("sed 's/^/cat /e' a", "read a, shell […]"),
        ]);
        Bench::new().with_input("R b").check(&[("sed -f - a", "read b, read a")]);
    }

    #[test]
    fn files_are_edited_in_place() {
        check(&[
            ("sed -Ei s/x/y/ a", "read a, edit a, a=written"),
            ("sed s/x/y/ a --in", "read a, edit a, a=written"),
            ("sed -i '' s/x/y/ a", "read a, edit a, a=written"),
            ("sed -i '' -e s/x/y/ a", "read a, edit a, a=written"),
            ("sed -i.bak s/x/y/ a", "read a, edit a, edit a.bak, a=written, a.bak=written"),
            ("sed -i .bak s/x/y/ a", "read a, edit a, edit a.bak, a=written, a.bak=written"),
        ]);
    }
}
