//! What the clients of databases are told to do, by an option, an operand, a file or standard input.

use super::sql::{self, Flavor};
use super::{program, reading};
use crate::effects::{Deed, Likeness, Synonym};
use crate::programs::{Call, Reading};
use crate::text::{Text, TextBuf};

/// Files that one text is followed into.
const INCLUDES: usize = 16;

/// Where a client takes its statements from, besides standard input.
struct Client {
    /// The subcommand that does so.
    phrase: &'static str,
    /// Options, by their names in the catalogue or else by each spelling.
    text: &'static str,
    file: &'static str,
    /// The operands from this one on are statements.
    operands: Option<usize>,
    language: Language,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Sql(Flavor),
    /// SQL on the file that the first operand names.
    SqlOnFile,
    Redis,
    Other,
}

fn client(program: &str) -> Option<Client> {
    let sql = |phrase, text, file| Client { phrase, text, file, operands: None, language: STANDARD };
    let in_operand = |phrase, first| Client { operands: Some(first), ..sql(phrase, "", "") };
    Some(match program {
        "psql" | "pgcli" | "usql" => sql("", "-c|--command", "-f|--file"),
        "mysql" | "mycli" | "mysqlsh" => {
            Client { language: Language::Sql(Flavor::MySql), ..sql("", "-e|--execute", "") }
        }
        "sqlite3" | "duckdb" | "litecli" => {
            Client { operands: Some(1), language: Language::SqlOnFile, ..sql("", "-cmd|-e", "-init") }
        }
        "sqlcmd" => sql("", "-Q|-q", "-i"),
        "cqlsh" | "trino" | "presto" | "spark-sql" | "beeline" | "hive" => {
            sql("", "-e|--execute", "-f|--file")
        }
        "clickhouse-client" | "clickhouse" => sql("", "-q|--query", "--queries-file"),
        "snowsql" | "snow" => sql("", "-q|--query", "-f|--filename"),
        "sqlplus" => sql("", "", ""),
        "cockroach" => sql("sql", "-e|--execute", "-f|--file"),
        "wrangler" => sql("d1 execute", "--command", "--file"),
        "prisma" => sql("db execute", "", "--file"),
        "heroku" => sql("pg:psql", "-c|--command", "-f|--file"),
        "fly" => sql("postgres connect", "-c|--command", ""),
        "manage.py" => sql("dbshell", "", ""),
        "rails" => sql("dbconsole", "", ""),
        "bq" => in_operand("query", 0),
        "wp" | "supabase" => in_operand("db query", 0),
        "turso" => in_operand("db shell", 1),
        "redis-cli" => Client { language: Language::Redis, ..sql("", "", "") },
        "mongosh" => Client { language: Language::Other, ..sql("", "", "") },
        _ => return None,
    })
}

const STANDARD: Language = Language::Sql(Flavor::Standard);

pub(super) fn add(call: &Call, all: &mut Vec<Synonym>) {
    let Some(client) = client(program(call.words)) else { return };
    let reading = reading(call);
    let Some(operands) = reading.line.after(client.phrase) else { return };
    let operands: Vec<&Text> = operands.into_iter().map(|at| &*call.words[at]).collect();
    let input = call.input.filter(|input| input.as_hole().is_none() && call.input_file.is_none());
    if let Some(input) = input {
        let words = call.words.iter().cloned().chain([input.trim().to_owned()]).collect();
        all.push(Synonym::new(words, Likeness::Deed));
    }
    let flavor = match client.language {
        Language::Sql(flavor) => flavor,
        Language::SqlOnFile if operands.first().is_some_and(|file| is_lasting(&reading, file)) => {
            Flavor::Standard
        }
        Language::Redis => return all.extend(redis(&operands, input)),
        Language::SqlOnFile | Language::Other => return,
    };
    let in_operands = client.operands.and_then(|first| operands.get(first..)).unwrap_or_default();
    let texts = reading.line.values_of(client.text).chain(in_operands.iter().copied()).chain(input);
    let files =
        reading.line.values_of(client.file).chain(call.input_file).map(|file| contents(&reading, file));
    for text in texts.map(Text::to_owned).chain(files) {
        let included: Vec<_> = included(&text).take(INCLUDES).map(|file| contents(&reading, file)).collect();
        let changes = [text].into_iter().chain(included).flat_map(|text| sql::changes(&text, flavor));
        all.extend(changes.map(|change| Deed::Sql.of(change)));
    }
}

/// The files that a client is told to take more statements from.
fn included(text: &Text) -> impl Iterator<Item = &Text> {
    text.split(['\n', ';']).filter_map(|line| {
        let (directive, file) = line.trim().split_once(' ')?;
        let includes = ["\\i", "\\ir", "\\include", "\\.", "source", ".read"];
        includes
            .iter()
            .any(|it| directive.eq_ignore_ascii_case(it))
            .then(|| file.trim_matches([' ', '\'', '"']))
    })
}

/// Whether a database in a file is there to stay.
fn is_lasting(reading: &Reading, file: &Text) -> bool {
    let is_temporary = ["/tmp/", "/var/folders/"].iter().any(|directory| file.starts_with(directory));
    let is_in_memory = file.contains(":memory:") || file.is_surely_empty();
    !is_in_memory && !is_temporary && !reading.has("-readonly")
}

/// The standard input of a call, for a command on another system, which cannot open the file that it is.
pub(crate) fn whole_input(call: &Call) -> Option<TextBuf> {
    let of_file = call.input_file.map(|file| contents(&Reading::new(call), file));
    of_file.filter(|text| !text.is_surely_empty()).or(call.input.map(Text::to_owned))
}

/// What the request has written into a file, or else what is on disk. Only a script is opened, so that no
/// other file's contents can reach a verdict.
fn contents(reading: &Reading, path: &Text) -> TextBuf {
    if ![".sql", ".cql", ".sh"].iter().any(|extension| path.ends_with(extension)) {
        return reading.supplied_text(path);
    }
    TextBuf::join(reading.script_texts(path).into_iter().map(|script| script.text), "\n")
}

/// Each command without the client's options. Redis ignores the case of their names.
fn redis(operands: &[&Text], input: Option<&Text>) -> Vec<Synonym> {
    let lines = input.into_iter().flat_map(Text::lines).map(|line| line.split_whitespace().collect());
    let commands = [operands.to_vec()].into_iter().chain(lines).filter_map(|words: Vec<&Text>| {
        let (name, arguments) = words.split_first()?;
        let start = ["redis-cli".into(), name.known()?.to_ascii_uppercase().into()].into_iter();
        let words = start.chain(arguments.iter().map(|word| (*word).to_owned())).collect();
        Some(Synonym::new(words, Likeness::Same))
    });
    commands.collect()
}
