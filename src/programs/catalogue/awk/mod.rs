//! awk, and the files and commands that its program names.

pub(super) mod flow;
mod output;
mod vouch;

use std::collections::HashMap;

use crate::programs::entry::{Purpose, entry, table};
use crate::programs::escapes::unescaped;
use crate::programs::line::Argument;
use crate::programs::{Reading, mention};
use crate::text::{Piece, Text, TextBuf, text};

/// Tokens of the expression that names a file or a command.
const EXPRESSION: usize = 64;
/// Redirections and commands in one program, and bytes of a variable that names one.
const USES: usize = 256;
const VALUE_BYTES: usize = 4096;

table! {
    "awk" | "mawk" | "nawk" => entry(
        "+gnu +ordered +vouched <text>/--file,--source,--exec <read>...",
        "-F|--field-separator= -v|--assign= ^-f|--file=read ^-e|--source= ^-E|--exec=read! ^-i|--include= \
         ^-l|--load= ^-W= ^-o|--pretty-print=?write ^-p|--profile=?write ^-d|--dump-variables=?write",
    ).then(awk).provided(vouch::only_prints),
}

fn awk(reading: &mut Reading) {
    reading.print(output::output);
    let mut assignments = reading.values("--assign");
    for operand in reading.line.operands.iter_mut().filter(|operand| operand.purpose == Purpose::Read) {
        if operand.text.split_once('=').is_some_and(|(name, _)| name != "" && name.consists_of(is_in_name)) {
            assignments.push(*operand);
            operand.purpose = Purpose::Input;
        }
    }
    let sources = reading.operands_for(Purpose::Text).into_iter().chain(reading.values("--source"));
    reading.repurpose(Purpose::Input, Purpose::Text);
    let variables: Vec<_> =
        assignments.iter().filter_map(|assignment| assignment.text.coded().split_once('=')).collect();
    for source in sources {
        Program::new(source.text.coded(), &variables, source).apply(reading);
    }
    for source in reading.values("--file") {
        for script in reading.script_texts(source.text) {
            let program = Program::new(script.text.coded(), &variables, source);
            if script.is_on_disk { program.apply_definite(reading) } else { program.apply(reading) }
        }
    }
    for library in reading.values("--include") {
        match library.text.coded() {
            "inplace" | "inplace.awk" => reading.repurpose(Purpose::Read, Purpose::Update),
            _ => reading.apply(library, Purpose::Read),
        }
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    /// A name, a keyword or a number.
    Name(&'a str),
    String(&'a str),
    Symbol(char),
    /// A regular expression.
    Pattern(&'a str),
    /// `||` or `&&`.
    Other,
}

fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(c) = rest.chars().next() {
        let follows_value = match tokens.last() {
            Some(Token::Name(name)) => !matches!(*name, "print" | "printf" | "return" | "case"),
            last => matches!(last, Some(Token::String(_) | Token::Symbol(')' | ']' | '+'))),
        };
        let (token, length) = match c {
            ' ' | '\t' => (None, 1),
            '\\' if rest.starts_with("\\\n") => (None, 2),
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '"' => {
                let (text, length) = delimited(rest);
                (Some(Token::String(text)), length)
            }
            '/' if !follows_value => {
                let (text, length) = delimited(rest);
                (Some(Token::Pattern(text)), length)
            }
            _ if rest.starts_with("||") || rest.starts_with("&&") => (Some(Token::Other), 2),
            _ if rest.starts_with(">>") || rest.starts_with("|&") => (Some(Token::Symbol(c)), 2),
            _ if is_in_name(c) || matches!(Text::new(rest).split_first(), Some((Piece::Unknown(_), _))) => {
                let length = Text::new(rest).before(|c| !is_in_name(c)).size();
                (Some(Token::Name(&rest[..length])), length)
            }
            _ => (Some(Token::Symbol(c)), c.len_utf8()),
        };
        tokens.extend(token);
        rest = &rest[length..];
    }
    tokens
}

/// The contents of the string or regular expression at the start of `text`, and its whole length.
fn delimited(text: &str) -> (&str, usize) {
    let bytes = text.as_bytes();
    let (mut index, mut in_brackets) = (1, false);
    while let Some(&byte) = bytes.get(index) {
        match byte {
            b'\\' => index += 1,
            b'[' | b']' if bytes[0] == b'/' => in_brackets = byte == b'[',
            _ if byte == b'\n' || byte == bytes[0] && !in_brackets => return (&text[1..index], index + 1),
            _ => {}
        }
        index += 1;
    }
    (&text[1..], text.len())
}

struct Program<'a> {
    tokens: Vec<Token<'a>>,
    /// Those that get one value, on the command line or in the program.
    variables: HashMap<&'a str, &'a str>,
    /// The values on the command line.
    given: Vec<&'a str>,
    source: Argument<'a>,
}

impl<'a> Program<'a> {
    fn new(text: &'a str, given: &[(&'a str, &'a str)], source: Argument<'a>) -> Self {
        use Token::{Name, Symbol};
        let tokens = tokens(text);
        let mut values: HashMap<_, _> = given.iter().map(|(name, value)| (*name, Some(*value))).collect();
        for start in 0..tokens.len() {
            let (name, value) = match tokens[start..] {
                [Name(_), Symbol('='), Symbol('='), ..] => continue,
                [Name(name), Symbol('='), Token::String(value), Symbol(';' | '\n' | '}'), ..] => {
                    (name, Some(value))
                }
                [Name(name), Symbol('='), ..] | [Name("getline"), Name(name), ..] => (name, None),
                // `sub` changes its last argument.
                [Symbol(','), Name(name), Symbol(')'), ..] => (name, None),
                _ => continue,
            };
            values.entry(name).and_modify(|known| *known = None).or_insert(value);
        }
        let variables = values.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        Self { tokens, variables, given: given.iter().map(|(_, value)| *value).collect(), source }
    }

    fn apply(&self, reading: &mut Reading) {
        // Whether an unknown file is read, and whether one is written.
        let mut unknown_use = None;
        for (purpose, name) in self.uses() {
            // A field may name any file. A variable more likely holds one of the program's strings.
            let is_from_input =
                name.contains(Text::ANY) && (purpose == Purpose::Read || !name.contains(|_| true));
            if purpose == Purpose::Shell {
                reading
                    .run_shell(name.replace(Text::PATH, Text::ANY))
                    .environment
                    .push(("printed".into(), Some(Text::ANY.into())));
            } else if is_from_input || name.is_known() {
                reading.apply_to(&name, self.source, purpose);
            } else {
                let may_edit = purpose == Purpose::Write;
                mention::in_word(reading, Argument { text: &name, ..self.source }, may_edit);
                unknown_use = unknown_use.max(Some(may_edit));
            }
        }
        let Some(may_edit) = unknown_use else { return };
        let strings = self.tokens.iter().filter_map(|token| match token {
            Token::String(text) => Some(*text),
            _ => None,
        });
        let mut values: Vec<_> = strings.chain(self.given.iter().copied()).collect();
        values.sort_unstable();
        values.dedup();
        values.into_iter().for_each(|text| {
            mention::in_word(reading, Argument { text: Text::new(text), ..self.source }, may_edit)
        });
    }

    /// Of a program on disk, only the files and commands that it spells out count.
    fn apply_definite(&self, reading: &mut Reading) {
        for (purpose, name) in self.uses() {
            if purpose == Purpose::Shell {
                reading.run_shell(&name).from_disk = true;
            } else if name.is_known() {
                reading.apply_to(&name, self.source, purpose);
            }
        }
    }

    /// Each redirection and command, with the value that names it.
    fn uses(&self) -> Vec<(Purpose, TextBuf)> {
        let mut uses = Vec::new();
        let mut depth = 0_usize;
        // The keyword that a redirection would belong to, and its depth in parentheses.
        let mut statement = None;
        for (index, token) in self.tokens.iter().enumerate() {
            if uses.len() == USES {
                uses.push((Purpose::Shell, Text::ANY.to_owned()));
                break;
            }
            let after = &self.tokens[index + 1..];
            match (*token, statement) {
                (Token::Symbol('(' | '['), _) => depth += 1,
                (Token::Symbol(')' | ']'), _) => depth = depth.saturating_sub(1),
                (Token::Symbol('\n'), _) if index > 0 && self.tokens[index - 1] == Token::Symbol(',') => {}
                (Token::Symbol(';' | '\n' | '{' | '}'), _) => statement = None,
                (Token::Name(name @ ("print" | "printf" | "getline")), _) => statement = Some((name, depth)),
                (Token::Name("system"), _) if after.first() == Some(&Token::Symbol('(')) => {
                    uses.push((Purpose::Shell, self.value(expression(after[1..].iter(), '('))));
                }
                (Token::Name("ARGV"), _) => uses.push((Purpose::Read, Text::PATH.to_owned())),
                (Token::Symbol('|'), _) if after.first() == Some(&Token::Name("getline")) => {
                    let mut command = expression(self.tokens[..index].iter().rev(), ')');
                    command.reverse();
                    uses.push((Purpose::Shell, self.value(command)));
                }
                (Token::Symbol(symbol @ ('<' | '>' | '|')), Some((keyword, at))) if at == depth => {
                    let purpose = match (symbol, keyword == "getline") {
                        ('<', true) => Purpose::Read,
                        ('>', false) => Purpose::Write,
                        ('|', false) => Purpose::Shell,
                        _ => continue,
                    };
                    let name = self.value(expression(after.iter(), '('));
                    // The command reads what awk prints.
                    let is_piped = purpose == Purpose::Shell;
                    uses.push((
                        purpose,
                        if is_piped { text!("{{ {name}\n}} <<< \"$printed\"") } else { name },
                    ));
                }
                _ => {}
            }
        }
        uses
    }

    /// The value of strings and variables side by side.
    fn value(&self, expression: Vec<Token>) -> TextBuf {
        let hole = if expression.contains(&Token::Symbol('$')) { Text::ANY } else { Text::PATH };
        let is_call = |pair: &[Token]| matches!(pair, [Token::Name(_), Token::Symbol('(' | '[')]);
        if expression.len() == EXPRESSION || expression.windows(2).any(is_call) {
            return hole.to_owned();
        }
        let mut value = TextBuf::default();
        for token in expression {
            match token {
                Token::String(text) => value.push(unescaped(text)),
                Token::Name(name) if self.variables.get(name).is_some_and(|it| it.len() <= VALUE_BYTES) => {
                    value.push(self.variables[name])
                }
                Token::Symbol('(' | ')') => {}
                _ => value.extend((!value.ends_with(hole)).then_some(hole)),
            }
        }
        value
    }
}

/// The tokens up to the end of a concatenation, in either direction: `opening` says which.
fn expression<'a>(tokens: impl Iterator<Item = &'a Token<'a>>, opening: char) -> Vec<Token<'a>> {
    let mut depth = 0;
    let belongs = |token: &Token| {
        match *token {
            Token::Symbol(c @ ('(' | ')')) => depth += if c == opening { 1 } else { -1 },
            Token::Symbol('$' | '[' | ']') | Token::Name(_) | Token::String(_) => {}
            Token::Symbol(_) | Token::Pattern(_) | Token::Other => return depth > 0,
        }
        depth >= 0
    };
    tokens.copied().take_while(belongs).take(EXPRESSION).collect()
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn a_program_without_redirections_is_text() {
        check(&[
            ("awk -F= -v f=b '{print f}' x=c a", "read a"),
            (r#"awk '$1 > 2 && /"|>/ { print ($1 > 3), "b" } $2 < 4 || $3 / 2 > 1' a"#, "read a"),
            (r#"awk '{ print $1 / 2 # > "b"'"#, ""),
            ("awk -f p a", "read p, read a"),
            ("gawk -i inplace 1 a", "read a, edit a, a=written"),
        ]);
    }

    #[test]
    fn redirections_and_commands_are_found() {
        check(&[
            (r#"awk 'BEGIN { while ((getline l < "b") > 0) print l }'"#, "read b"),
            (r#"awk -v d=out '{ printf("%s", $0) >> d "/b" }'"#, "edit out/b, out/b=written"),
            (r#"awk 'BEGIN { f = "b"; getline < f }'"#, "read b"),
            (r#"awk -v f=a '{ f = "b"; getline < f }'"#, "input a, input b"),
            ("awk '{ getline line < $1 }'", "read …"),
            (r#"awk 'BEGIN { ARGV[ARGC++] = "b" } 1'"#, "input b"),
            (r#"awk '{ system("cat " $1) }'"#, "shell [cat …] printed=…"),
            (
                r#"awk '{ print | "sort -n"; "date" | getline d }'"#,
                "shell [{ sort -n\n} <<< \"$printed\"] printed=…, shell [date] printed=…",
            ),
        ]);
    }
}
