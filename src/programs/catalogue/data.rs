//! Tools for JSON, YAML, XML and databases.

use crate::fs::Kind;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::vouch::usual;
use crate::programs::{Reading, mention};
use crate::text::Text;

const JQ: &str = "^-f|--from-file --arg=text,text --argjson=text,text --rawfile=text,read \
    --slurpfile=text,read --argfile=text,read --args --jsonargs --indent= ^-L|--library-path=metadata \
    -n|--null-input -r|--raw-output -c|--compact-output -s|--slurp -R|--raw-input -e|--exit-status \
    -j|--join-output -S|--sort-keys -C|--color-output -M|--monochrome-output -a|--ascii-output --tab \
    --stream --seq --raw-output0";

table! {
    "jq" | "gojq" | "jaq" => entry("+vouched <text> <read>...", JQ).then(jq).provided(usual::filter),
    // Two programs have this name: one in Go, and one in Python that wraps jq.
    "yq" => entry(
        "+vouched <text>/--expression <read>...",
        "-i|--inplace|--in-place -o|--output-format= -p|--input-format= -I|--indent= --expression= \
         --front-matter= -w|--width= -P|--prettyPrint -N|--no-doc -y|--yaml-output",
    ).and(JQ).then(yq).provided(usual::yq),
    "xq" | "tomlq" => entry(
        "<text>/--expression <read>...",
        "-i|--inplace|--in-place -o|--output-format= -p|--input-format= -I|--indent= --expression= \
         --front-matter= -w|--width=",
    ).and(JQ).then(yq),
    "xmllint" => entry(
        "+words +vouched <read>...",
        "-o|--output=write --xpath= ^--schema=read ^--relaxng=read ^--dtdvalid=read --encode= --pattern= \
         --noout --format --nonet",
    ),
    "xsltproc" => entry("+words <read>...", "-o|--output=write --param=text,text --stringparam=text,text"),
    "pandoc" =>
        entry("<read>...", "-o|--output=write -f|-r|--from= -t|-w|--to= -M|--metadata= -V|--variable="),
    "sqlite3" | "duckdb" => entry(
        "+words +version <mention> <code>...",
        "-init=read -cmd|-c=code -separator= -newline= -nullvalue= -readonly",
    ).then(sqlite),
    "psql" => entry(
        "+network +version <text>...",
        "-c|--command=code -f|--file=read -o|--output=write -L|--log-file=write -d|--dbname= -h|--host= \
         -p|--port= -U|--username= -v|--set|--variable= -F|--field-separator=",
    ),
    "pg_dump" => entry("<text>...", "-f|--file=write -F|--format= -d|--dbname= -h|--host= -U|--username="),
    "mysql" | "mariadb" | "mysqldump" => entry(
        "+network <text>...",
        "-e|--execute=code -h|--host= -u|--user= -P|--port= -p|--password=? -D|--database= \
         --defaults-file=read -r|--result-file=write",
    ),
    "mysqladmin" => entry("+network <text>...", "-h|--host= -u|--user= -P|--port= -p|--password=? -S|--socket="),
    "pg_restore" => entry("+network <input>...", "-c|--clean -d|--dbname= -h|--host= -p|--port= -U|--username="),
    "redis-cli" =>
        entry("+words +network <text>...", "--eval=read --rdb=write -h= -p= -s= -a|--pass= --user= -u= -n="),
    "alembic" => entry("<mention>...", "-c|--config=input -n|--name= -x="),
}

fn jq(reading: &mut Reading) {
    let strings = reading.line.options.iter().find(|it| it.name == "--args" || it.name == "--jsonargs");
    let first_string = strings.map_or(usize::MAX, |option| option.words.start);
    let (is_file, is_null) = (reading.has("--from-file"), reading.has("--null-input"));
    let filter = reading.line.operands.first().map_or(Text::EMPTY, |filter| filter.text);
    let ignores_files = is_null && !is_file && !filter.contains("input");
    for (index, operand) in reading.line.operands.iter_mut().enumerate() {
        match index {
            0 if is_file => operand.purpose = Purpose::Read,
            _ if operand.word > first_string || ignores_files => operand.purpose = Purpose::Text,
            _ => {}
        }
    }
}

fn yq(reading: &mut Reading) {
    let operands = &mut reading.line.operands;
    if operands.first().is_some_and(|first| first.text.is_one_of(&["e", "eval", "ea", "eval-all"])) {
        let command = operands.remove(0);
        operands.iter_mut().take(1).for_each(|expression| expression.purpose = command.purpose);
    }
    jq(reading);
    for expression in
        reading.operands_for(Purpose::Text).into_iter().take(1).chain(reading.values("--expression"))
    {
        if expression.text.contains("load") {
            reading.apply(expression, Purpose::Code);
        }
    }
    // The expression may be left out. `.env` could be either, and the program asks the disk too.
    if let Some(first) = reading.operands_for(Purpose::Text).first().filter(|_| !reading.has("--null-input"))
    {
        let is_alone = reading.line.operands.len() == 1 && reading.call.input.is_none();
        if is_alone && (!first.text.starts_with('.') || reading.kind(first.text) == Kind::File) {
            reading.repurpose(Purpose::Text, Purpose::Read);
        }
    }
    if reading.has("--inplace") {
        reading.repurpose(Purpose::Read, Purpose::Update);
    }
}

fn sqlite(reading: &mut Reading) {
    let arguments = reading.operands_for(Purpose::Code).into_iter().chain(reading.values("-cmd"));
    let arguments = arguments.map(|argument| (argument.text, Some(argument.word)));
    let scripts: Vec<_> = arguments.chain(reading.call.input.map(|input| (input, None))).collect();
    let mut statements =
        scripts.iter().flat_map(|(text, _)| text.split(';')).filter_map(|it| it.split_whitespace().next());
    let queries = ["select", ".tables", ".schema", ".dump"];
    if reading.has("-readonly")
        || statements.all(|first| queries.iter().any(|it| first.eq_ignore_ascii_case(it)))
    {
        reading.repurpose(Purpose::Mention, Purpose::Input);
    }
    mention::in_code(reading, reading.call.input.unwrap_or_default(), None);
    for (text, word) in scripts {
        // Dot commands, such as `.read FILE`, need no quotes.
        for (command, arguments) in text.lines().filter_map(|line| line.strip_prefix('.')?.split_once(' ')) {
            match command.coded() {
                "read" | "import" => mention::in_command(reading, arguments, word, false),
                "open" | "once" | "output" | "save" | "backup" | "shell" | "system" => {
                    mention::in_command(reading, arguments, word, true);
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn filters_are_text() {
        check(&[
            ("jq -r .env a", "read a"),
            ("jq --arg k v --rawfile r b . a", "read b, read a"),
            ("jq -rf p a", "read p, read a"),
            ("jq . a --args b", "read a"),
            ("jq -n . a", ""),
            ("jq -n inputs a", "read a"),
            ("yq eval -i .env=1 a", "read a, edit a, a=written"),
            ("yq -o json a.yml", "read a.yml"),
            (r#"yq '. * load("b")' a"#, "input b, read a"),
            ("sqlite3 a.db 'SELECT 1;'", "input a.db"),
            ("sqlite3 a.db 'select 1; drop table t'", "mention a.db"),
            ("sqlite3 -readonly a.db '.read b'", "input b, input a.db"),
        ]);
    }
}
