//! The statements of an SQL text that destroy or change something, each in a plain form.

use std::collections::HashSet;

use sqlparser::dialect::Dialect;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, Tokenizer};

use crate::text::{Text, TextBuf, text};

/// Tokens of a statement that are kept.
const SHOWN: usize = 24;
/// Blocks within blocks.
const DEPTH: usize = 4;

/// As much of the dialects as it takes to tell words from strings and comments. The library's own would
/// bring its whole parser into the program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Flavor {
    Standard,
    MySql,
}

impl Dialect for Flavor {
    fn is_identifier_start(&self, c: char) -> bool {
        c.is_ascii_alphabetic() || c == '_' || !c.is_ascii()
    }

    fn is_identifier_part(&self, c: char) -> bool {
        self.is_identifier_start(c) || c.is_ascii_digit()
    }

    fn supports_string_literal_backslash_escape(&self) -> bool {
        *self == Self::MySql
    }

    fn supports_string_escape_constant(&self) -> bool {
        *self == Self::Standard
    }

    fn supports_hash_comment(&self) -> bool {
        *self == Self::MySql
    }

    fn supports_multiline_comment_hints(&self) -> bool {
        *self == Self::MySql
    }
}

/// Keywords are in capitals, and strings are `?`. A `DELETE` of every row is a `TRUNCATE` too. What is rolled
/// back, or done to a table that the text has made itself, is left out.
pub(super) fn changes(sql: &Text, flavor: Flavor) -> Vec<TextBuf> {
    let mut script = Script { flavor, changes: Vec::new(), made: HashSet::new(), begun: None };
    script.read(sql.coded(), 0);
    let mut seen = HashSet::new();
    script.changes.retain(|change| seen.insert(change.clone()));
    script.changes
}

struct Script {
    flavor: Flavor,
    changes: Vec<TextBuf>,
    made: HashSet<String>,
    /// The number of changes before the open transaction.
    begun: Option<usize>,
}

impl Script {
    fn read(&mut self, sql: &str, depth: usize) {
        let sql = sql.trim_start_matches('\u{FEFF}').replace('\r', "\n");
        let sql: String = sql.split_inclusive('\n').map(without_directive).collect();
        let mut spans = Vec::new();
        // After an error, such as an open quote, a client runs nothing more. The tokens so far are kept.
        _ = Tokenizer::new(&self.flavor, &sql).tokenize_with_location_into_buf(&mut spans);
        let tokens = spans.into_iter().map(|span| span.token);
        let tokens: Vec<_> = tokens.filter(|token| !matches!(token, Token::Whitespace(_))).collect();
        for statement in tokens.split(|token| matches!(token, Token::SemiColon | Token::Backslash)) {
            self.statement(statement, depth);
        }
    }

    fn statement(&mut self, tokens: &[Token], depth: usize) {
        use Keyword::*;
        let is_change = |token: &Token| matches!(keyword(token), DROP | TRUNCATE | DELETE | ALTER | UPDATE);
        let has = |wanted: Keyword| tokens.iter().any(|token| keyword(token) == wanted);
        match tokens.first().map_or(NoKeyword, keyword) {
            BEGIN | START if depth == 0 && !tokens.iter().any(is_change) => {
                self.begun = Some(self.changes.len())
            }
            COMMIT | END if depth == 0 => self.begun = None,
            // MySQL commits a change of the schema at once.
            ROLLBACK if !has(TO) && self.flavor == Flavor::Standard => {
                self.changes.truncate(self.begun.take().unwrap_or(usize::MAX));
            }
            CREATE if !has(EXISTS) => self.made.extend(table(tokens)),
            DO if depth < DEPTH => {
                if let Some(Token::DollarQuotedString(block)) = tokens.get(1) {
                    self.read(&block.value, depth + 1);
                }
            }
            first @ (DROP | TRUNCATE | DELETE | ALTER | UPDATE | WITH | BEGIN | IF | EXPLAIN) => {
                if first == EXPLAIN && !has(ANALYZE) {
                    return;
                }
                // `WITH gone AS (DELETE ...) SELECT ...`
                let inner =
                    enclosed(tokens).filter(|inner| first == WITH && inner.first().is_some_and(is_change));
                let own = outermost(tokens).find(|(_, token)| is_change(token)).map(|(at, _)| &tokens[at..]);
                inner.chain(own).for_each(|change| self.change(change));
            }
            _ => {}
        }
    }

    fn change(&mut self, tokens: &[Token]) {
        let name = table(tokens);
        if name.as_ref().is_some_and(|name| self.made.contains(name)) && !tokens.contains(&Token::Comma) {
            return;
        }
        self.changes.push(TextBuf::join(tokens.iter().take(SHOWN).map(plain), " ").replace(" . ", "."));
        let name = name.unwrap_or_default();
        self.changes.extend(match tokens.first().map(keyword) {
            Some(Keyword::DELETE) if !is_narrowed(tokens) => Some(text!("TRUNCATE {name}")),
            Some(Keyword::ALTER) => {
                dropped_column(tokens).map(|it| text!("ALTER TABLE {name} DROP COLUMN {it}"))
            }
            _ => None,
        });
    }
}

/// A client's own commands, such as `\c app`, `.mode csv` and `GO`, end with their line.
fn without_directive(line: &str) -> &str {
    let is_directive = line.trim_start().starts_with('\\') || line.starts_with('.');
    if is_directive || line.trim().eq_ignore_ascii_case("go") { ";\n" } else { line }
}

fn keyword(token: &Token) -> Keyword {
    match token {
        Token::Word(word) => word.keyword,
        _ => Keyword::NoKeyword,
    }
}

/// The tokens outside all parentheses, with their indexes.
fn outermost(tokens: &[Token]) -> impl Iterator<Item = (usize, &Token)> {
    let mut depth = 0_usize;
    tokens.iter().enumerate().filter(move |(_, token)| {
        depth += usize::from(**token == Token::LParen);
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(**token == Token::RParen));
        is_outside
    })
}

/// What each outermost pair of parentheses holds.
fn enclosed(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let outside: Vec<_> = outermost(tokens).map(|(at, _)| at).chain([tokens.len()]).collect();
    let gaps: Vec<_> = outside.windows(2).filter_map(|pair| tokens.get(pair[0] + 2..pair[1] - 1)).collect();
    gaps.into_iter()
}

/// The word `COLUMN` may be left out.
fn dropped_column(tokens: &[Token]) -> Option<TextBuf> {
    use Keyword::*;
    let names_other = |token: &Token| {
        let others = [CONSTRAINT, INDEX, KEY, PRIMARY, FOREIGN, CHECK, NOT, DEFAULT, IDENTITY, PARTITION];
        others.contains(&keyword(token)) || plain(token).eq_ignore_ascii_case("expression")
    };
    let is_table = tokens.get(1).map(keyword) == Some(TABLE);
    let pairs = tokens.windows(2).enumerate();
    let (at, _) =
        pairs.filter(|_| is_table).find(|(_, pair)| keyword(&pair[0]) == DROP && !names_other(&pair[1]))?;
    tokens[at + 1..].iter().find(|token| !matches!(keyword(token), COLUMN | IF | EXISTS)).map(plain)
}

/// The table that a statement is about, with its schema.
fn table(tokens: &[Token]) -> Option<String> {
    use Keyword::*;
    let is_lead = |token: &&Token| matches!(keyword(token), TABLE | FROM | TRUNCATE | IF | EXISTS | ONLY);
    let start = tokens.iter().take(4).position(|token| is_lead(&token))?;
    let mut rest = tokens[start..].iter().skip_while(is_lead);
    let mut name = String::new();
    while let Some(Token::Word(word)) = rest.next() {
        name += &word.value.to_lowercase();
        if rest.next() != Some(&Token::Period) {
            return Some(name);
        }
        name.push('.');
    }
    None
}

/// Whether a `DELETE` may spare some rows. A hole after the table may be such a clause.
fn is_narrowed(tokens: &[Token]) -> bool {
    use Keyword::*;
    let is_clause = |(at, token): &(usize, &Token)| {
        matches!(keyword(token), WHERE | LIMIT | JOIN | TOP) || *at > 2 && plain(token).as_hole().is_some()
    };
    outermost(tokens).find(is_clause).is_some_and(|(at, _)| {
        let clause = TextBuf::join(tokens[at..].iter().take(SHOWN).map(plain), " ");
        !["WHERE TRUE", "WHERE 1", "WHERE 1 = 1"].iter().any(|always| clause == *always)
    })
}

fn plain(token: &Token) -> TextBuf {
    match token {
        Token::Word(word) if word.keyword != Keyword::NoKeyword => word.value.to_ascii_uppercase().into(),
        Token::Word(word) => word.value.replace(' ', "_").into(),
        Token::Number(number, _) => number.as_str().into(),
        Token::Comma | Token::Period | Token::Eq | Token::LParen | Token::RParen => token.to_string().into(),
        _ => "?".into(),
    }
}
