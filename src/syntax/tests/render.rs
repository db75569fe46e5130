//! The notation of `grammar-tests/`, which its README explains.

use crate::effects::{Cause, Span};
use crate::syntax::*;

/// Writes the IR as text, and collects its spans on the way.
#[derive(Default)]
pub(super) struct Renderer {
    pub spans: Vec<Span>,
}

impl Renderer {
    pub fn statements(&mut self, list: &List) -> Vec<String> {
        list.iter().map(|statement| self.statement(statement)).collect()
    }

    fn list(&mut self, list: &List) -> String {
        format!("{{{}}}", self.statements(list).join("; "))
    }

    fn statement(&mut self, statement: &Statement) -> String {
        let mut text = self.pipeline(&statement.first);
        for (connector, pipeline) in &statement.rest {
            text += if *connector == Connector::And { " && " } else { " || " };
            text += &self.pipeline(pipeline);
        }
        text + flag(statement.background, " &")
    }

    fn pipeline(&mut self, Pipeline { negated, time, stages }: &Pipeline) -> String {
        self.spans.extend(time.clone());
        let mut text = stages.iter().map(|stage| self.command(stage)).collect::<Vec<_>>().join(" | ");
        if stages.len() != 1 {
            text = format!("pipe({text})");
        }
        format!("{}{}{text}", flag(time.is_some(), "time "), flag(*negated, "not "))
    }

    fn command(&mut self, command: &Command) -> String {
        self.spans.push(command.span.clone());
        let mut items = self.command_kind(&command.kind);
        items.extend(command.redirects.iter().map(|redirect| self.redirect(redirect)));
        format!("[{}]", items.join(" "))
    }

    fn command_kind(&mut self, kind: &CommandKind) -> Vec<String> {
        let text = match kind {
            CommandKind::Simple { assignments, arguments } => {
                let mut items: Vec<_> = assignments.iter().map(|each| self.assignment(each)).collect();
                items.extend(arguments.iter().map(|argument| match argument {
                    Argument::Word(word) => self.word(word),
                    Argument::Assignment(assignment) => self.assignment(assignment),
                }));
                return items;
            }
            CommandKind::Group(list) => format!("GROUP {}", self.list(list)),
            CommandKind::Subshell(list) => format!("SUBSHELL {}", self.list(list)),
            CommandKind::If { branches, otherwise } => {
                let mut branch =
                    |(test, body): &_| format!("IF {} THEN {}", self.list(test), self.list(body));
                let mut items: Vec<_> = branches.iter().map(&mut branch).collect();
                items.extend(otherwise.iter().map(|list| format!("ELSE {}", self.list(list))));
                return items;
            }
            CommandKind::While { until, condition, body } => {
                let keyword = if *until { "UNTIL" } else { "WHILE" };
                format!("{keyword} {} DO {}", self.list(condition), self.list(body))
            }
            CommandKind::For { select, name, words, body } => {
                let keyword = if *select { "SELECT" } else { "FOR" };
                let words = words.as_ref().map(|words| format!(" IN ({})", self.words(words)));
                format!("{keyword} {name}{} DO {}", words.unwrap_or_default(), self.list(body))
            }
            CommandKind::ArithmeticFor { start, condition, step, body } => {
                let header = [start, condition, step].map(|word| self.word(word)).join("; ");
                format!("FOR ({header}) DO {}", self.list(body))
            }
            CommandKind::Case { subject, arms } => {
                let mut items = vec![format!("CASE {}", self.word(subject))];
                for CaseArm { patterns, body, end } in arms {
                    items.push(format!("({}) {} {end:?}", self.words(patterns), self.list(body)));
                }
                return items;
            }
            CommandKind::Function { name, body } => format!("FUNCTION {name} {}", self.command(body)),
            CommandKind::Coprocess { name, body } => {
                format!("COPROC {} {}", name.as_deref().unwrap_or("-"), self.command(body))
            }
            CommandKind::Arithmetic(word) => format!("ARITHMETIC {}", self.word(word)),
            CommandKind::Test(test) => format!("TEST {}", self.test(test)),
            CommandKind::Unparsed(cause) => unparsed(*cause),
        };
        vec![text]
    }

    fn test(&mut self, test: &Test) -> String {
        let mut each =
            |tests: &[Test]| tests.iter().map(|test| self.test(test)).collect::<Vec<_>>().join(" ");
        match test {
            Test::All(tests) => format!("all({})", each(tests)),
            Test::Any(tests) => format!("any({})", each(tests)),
            Test::Not(test) => format!("not{}", self.test(test)),
            Test::Unary(operator, word) => format!("({operator} {})", self.word(word)),
            Test::Binary(left, operator, right) => {
                format!("({} {operator} {})", self.word(left), self.word(right))
            }
        }
    }

    fn assignment(&mut self, Assignment { name, index, append, value, span }: &Assignment) -> String {
        self.spans.push(span.clone());
        let value = match value {
            Assigned::Scalar(word) => self.word(word),
            Assigned::Array(elements) => {
                let mut element = |(index, word): &(Option<Word>, Word)| self.index(index) + &self.word(word);
                format!("array({})", elements.iter().map(&mut element).collect::<Vec<_>>().join(" "))
            }
        };
        format!("{}({name}{} {value})", if *append { "append" } else { "set" }, self.index(index))
    }

    fn index(&mut self, index: &Option<Word>) -> String {
        index.as_ref().map(|index| format!("[{}]", self.word(index))).unwrap_or_default()
    }

    fn redirect(&mut self, Redirect { descriptor, operator, target, span }: &Redirect) -> String {
        self.spans.push(span.clone());
        let descriptor = match descriptor {
            Descriptor::Default => String::new(),
            Descriptor::Number(number) => format!("{number}:"),
            Descriptor::Variable(name) => format!("{name}:"),
        };
        format!("{descriptor}{operator:?}({})", self.word(target))
    }

    fn words(&mut self, words: &[Word]) -> String {
        words.iter().map(|word| self.word(word)).collect::<Vec<_>>().join(" ")
    }

    pub fn word(&mut self, word: &Word) -> String {
        self.spans.push(word.span.clone());
        if word.parts.is_empty() {
            return "nothing".into();
        }
        word.parts.iter().map(|part| self.part(part)).collect()
    }

    fn part(&mut self, part: &Part) -> String {
        match part {
            Part::Bare(text) => text.replace(' ', "␣").escape_debug().to_string(),
            Part::Quoted(text) => format!("{text:?}"),
            Part::Expansion { kind, quoted, span } => {
                self.spans.push(span.clone());
                let quote = flag(*quoted, "\"");
                format!("‹{quote}{}{quote}›", self.expansion(kind))
            }
        }
    }

    fn expansion(&mut self, expansion: &Expansion) -> String {
        match expansion {
            Expansion::Parameter(Parameter { name, index, indirect, operator, .. }) => {
                format!("${}{name}{}{}", flag(*indirect, "!"), self.index(index), self.operator(operator))
            }
            Expansion::Command(list) => format!("run {}", self.list(list)),
            Expansion::Backticks(text) => format!("backticks {text:?}"),
            Expansion::Process { writes: true, body } => format!("into {}", self.list(body)),
            Expansion::Process { writes: false, body } => format!("from {}", self.list(body)),
            Expansion::Arithmetic(word) => format!("arithmetic {}", self.word(word)),
            Expansion::Invalid(word) => format!("invalid {}", self.word(word)),
            Expansion::Unparsed(cause) => unparsed(*cause),
        }
    }

    fn operator(&mut self, operator: &Operator) -> String {
        match operator {
            Operator::Value => String::new(),
            Operator::Length | Operator::Keys | Operator::Names => format!(" {operator:?}"),
            Operator::Fallback { kind, colon, word } => {
                format!(" {}{kind:?} {}", flag(*colon, ":"), self.word(word))
            }
            Operator::Trim { suffix, longest, pattern } => {
                let end = if *suffix { "Suffix" } else { "Prefix" };
                format!(" Trim{}{end} {}", flag(*longest, "Longest"), self.word(pattern))
            }
            Operator::Replace { place, pattern, with } => {
                format!(" Replace{place:?} {} {}", self.word(pattern), self.word(with))
            }
            Operator::Slice { offset, length } => {
                let offset = self.word(offset);
                let length = length.as_ref().map(|length| format!(" {}", self.word(length)));
                format!(" Slice {offset}{}", length.unwrap_or_default())
            }
            Operator::Case { upper, all, pattern } => {
                format!(
                    " {}{} {}",
                    if *upper { "Upper" } else { "Lower" },
                    flag(*all, "All"),
                    self.word(pattern)
                )
            }
            Operator::Modify(letters) => format!(" Modify {letters}"),
            Operator::Transform(letter) => format!(" Transform {letter}"),
        }
    }
}

fn unparsed(cause: Cause) -> String {
    format!("UNPARSED {cause:?}")
}

fn flag(set: bool, text: &str) -> &str {
    if set { text } else { "" }
}
