//! What sed prints for its standard input, if its script only substitutes, prints and deletes.

use super::Script;
use crate::limits;
use crate::programs::Reading;
use crate::programs::entry::Purpose;
use crate::programs::walkers::{Expression, Flavor, has_only};
use crate::text::{Text, TextBuf};

/// Commands of a script that is worked out.
const COMMANDS: usize = 32;

struct Instruction {
    /// A pattern, and whether lines must match it.
    address: Option<(Expression, bool)>,
    action: Action,
}

enum Action {
    Print,
    Delete,
    Number,
    Substitute(Substitution),
}

struct Substitution {
    pattern: Expression,
    /// As the `regex` crate reads it.
    replacement: String,
    /// The characters that it brings into a line.
    brings: String,
    is_global: bool,
    prints: bool,
    /// It removes all from this character on, as `s/:.*//` does.
    cuts_at: Option<char>,
}

pub(super) fn output(reading: &Reading) -> Option<TextBuf> {
    if !has_only(reading, &["--quiet", "--expression", "--regexp-extended"]) {
        return None;
    }
    let scripts = [reading.values("--expression"), reading.operands_for(Purpose::Text)].concat();
    let text = TextBuf::join(scripts.iter().map(|script| script.text), "\n");
    let flavor = if reading.has("--regexp-extended") { Flavor::Extended } else { Flavor::Basic };
    let commands = Script { rest: text.known()? }.commands(flavor)?;
    let is_quiet = reading.has("--quiet");
    if is_quiet && commands.iter().all(|command| matches!(command.action, Action::Number)) {
        return Some(Text::NUMBER.line());
    }
    (reading.files_or_input() == ["-"]).then(|| reading.each_line(|line| run(&commands, line, is_quiet)))?
}

fn run(commands: &[Instruction], line: &Text, is_quiet: bool) -> Option<TextBuf> {
    let (mut line, mut output) = (line.to_owned(), TextBuf::default());
    for Instruction { address, action } in commands {
        let applies = match address {
            Some((pattern, wanted)) if line.is_known() => Some(pattern.test(&line)? == *wanted),
            Some(_) => None,
            None => Some(true),
        };
        match action {
            _ if applies == Some(false) => {}
            Action::Delete if applies.is_some() => return Some(output),
            Action::Delete => {}
            Action::Print => output.push(line.line()),
            Action::Number => output.push(Text::NUMBER.line()),
            Action::Substitute(substitution) => {
                let prints = substitution.prints && substitution.pattern.test(&line) != Some(false);
                line = substitution.apply(&line)?;
                output.extend(prints.then(|| line.line()));
            }
        }
    }
    output.extend((!is_quiet).then_some(line + "\n"));
    Some(output)
}

impl Substitution {
    fn apply(&self, line: &Text) -> Option<TextBuf> {
        if let Some((start, _)) = self.cuts_at.and_then(|end| line.known_start().split_once(end)) {
            return Some(start.into());
        }
        let Some(line) = line.known() else { return Some((line.to_owned() + &self.brings).any_part()) };
        let fits = (line.len() + 1).saturating_mul(self.replacement.len()) <= limits::TEXT_BYTES;
        fits.then(|| self.pattern.replace(line, &self.replacement, self.is_global).map(TextBuf::from))?
    }
}

impl<'a> Script<'a> {
    fn commands(&mut self, flavor: Flavor) -> Option<Vec<Instruction>> {
        let mut commands = Vec::new();
        while commands.len() <= COMMANDS {
            self.rest = self.rest.trim_start_matches([' ', ';', '\n']);
            if self.rest.is_empty() {
                return Some(commands);
            }
            let mut address = None;
            if self.take_if('/') {
                address = Some((self.pattern('/', flavor)?, !self.take_if('!')));
            }
            let action = match self.next_char()? {
                'p' => Action::Print,
                'd' => Action::Delete,
                '=' => Action::Number,
                's' => Action::Substitute(self.whole_substitution(flavor)?),
                _ => return None,
            };
            commands.push(Instruction { address, action });
        }
        None
    }

    pub(super) fn take_if(&mut self, wanted: char) -> bool {
        self.rest.starts_with(wanted) && self.next_char().is_some()
    }

    pub(super) fn part(&mut self, delimiter: char, is_pattern: bool) -> Option<&'a str> {
        let start = self.rest;
        self.skip_part(delimiter, is_pattern);
        start[..start.len() - self.rest.len()].strip_suffix(delimiter)
    }

    /// An empty pattern repeats the last. Of alternatives, sed takes the longest and `regex` the first.
    fn pattern(&mut self, delimiter: char, flavor: Flavor) -> Option<Expression> {
        let pattern = self.part(delimiter, true).filter(|it| !it.is_empty() && !it.contains('|'))?;
        Some(Expression::new([Text::new(pattern)], flavor, false))
    }

    fn whole_substitution(&mut self, flavor: Flavor) -> Option<Substitution> {
        let delimiter = self.next_char().filter(|c| "/|#,:@!%_~=".contains(*c))?;
        let cuts = |c: &char| {
            [".*", ".*$"].iter().any(|all| self.rest.starts_with(&format!("{c}{all}{delimiter}{delimiter}")))
        };
        let cuts_at = [':', ' ', ',', '='].into_iter().find(cuts);
        let pattern = self.pattern(delimiter, flavor)?;
        let (replacement, brings) = replacement(self.part(delimiter, false)?)?;
        let flags = self.take_until(&[';', '\n']).trim_end();
        let (is_global, prints) = (flags.contains('g'), flags.contains('p'));
        let is_plain = flags.chars().all(|c| matches!(c, 'g' | 'p'));
        is_plain.then_some(Substitution { pattern, replacement, brings, is_global, prints, cuts_at })
    }
}

/// A replacement for the `regex` crate, and its own characters.
pub(super) fn replacement(text: &str) -> Option<(String, String)> {
    let (mut template, mut own) = (String::new(), String::new());
    let mut chars = text.chars();
    while let Some(first) = chars.next() {
        match if first == '\\' { (true, chars.next()?) } else { (false, first) } {
            (false, '&') => template += "${0}",
            (true, group @ '0'..='9') => template.extend(['$', '{', group, '}']),
            (true, c) if c.is_alphabetic() || c == '\n' => return None,
            (_, c) => {
                template.extend((c == '$').then_some('$').into_iter().chain([c]));
                own.push(c);
            }
        }
    }
    Some((template, own))
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check_filter};
    use crate::text::Text;

    const NUMBER: &Text = Text::NUMBER;

    #[test]
    fn output_is_what_sed_prints() {
        check_filter(
            "./a/b.rs\nc d.txt\n\nxaax\n",
            &[
                r"sed 's|^\./||'",
                r"sed -e 's/\.rs$/.txt/' -e 's/[^/]*\///; s/ /$/g'",
                r"sed -E 's/(.*)\.([a-z]+)/\2:&:\1\&/'",
                r"sed -n 's/a\{2\}/-/p; /txt/p'",
                r"sed '/a/!d'",
                r"sed '/^$/d;/b/s/a/b/'",
            ],
        );
    }

    #[test]
    fn what_is_not_worked_out_is_unknown_or_a_shape() {
        let cases =
            [(r"sed 's/a\|ab//'", "?"), (r"sed 's/a/\U&/'", "?"), ("sed s/a/b/2", "?"), ("sed G", "?")];
        Bench::new().with_input("ab\n").check_output(&cases);
        let cases = [("sed s/-//g", "…\n"), ("sed -n /a/= b", "…\n"), ("sed s/a/b/ c", "?")];
        Bench::new().with_input(&format!("v{NUMBER}\n")).check_output(&cases);
    }
}
