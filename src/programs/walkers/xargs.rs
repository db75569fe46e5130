//! xargs and GNU parallel, which turn their input into arguments.

use super::names;
use crate::limits;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::Line;
use crate::programs::{Reading, Run, quoted};
use crate::text::{Text, TextBuf, text};

table! {
    "xargs" => entry("+gnu +ordered +vouched <text>...", XARGS).then(xargs),
    "gxargs" => entry("+gnu +ordered <text>...", XARGS).then(xargs),
    "parallel" => entry("+ordered <text>...", PARALLEL).then(parallel),
}

const XARGS: &str = "-0|--null -a|--arg-file=read -d|--delimiter= ^-E= ^-e|--eof=? -I= -i|--replace=? ^-J= \
    -L= -l|--max-lines=? -n|--max-args= -P|--max-procs= ^-s|--max-chars= -R= -S= -r|--no-run-if-empty \
    -t|--verbose ^-p|--interactive ^-o|--open-tty -x|--exit ^--process-slot-var= --show-limits --help \
    --version";

const PARALLEL: &str =
    "-0|--null -a|--arg-file=read -d|--delimiter= -I= -j|-P|--jobs|--max-procs= -n|--max-args=
    -N|--max-replace-args= -L= -C|--colsep= -k|--keep-order -q|--quote -m -X --pipe -u|--ungroup -v|--verbose
    -r|--no-run-if-empty --halt= --timeout= --delay= --retries= --tagstring= --block= --env= -S|--sshlogin=
    --joblog=write --results=inside --tmpdir= --workdir|--wd= --dry-run --help --version";

/// Runs that are told apart. More count as one, with unknown arguments.
const RUNS: usize = 1_000;

fn xargs(reading: &mut Reading) {
    if reading.has_any(&["--help", "--version"]) {
        return;
    }
    let command: Vec<_> = reading.operands().iter().map(|word| word.text.to_owned()).collect();
    let replaced = reading.last_of(&["-I", "--replace", "-J"]);
    let replaced = replaced.map(|name| reading.value(name).map_or(Text::new("{}"), |text| text.text));
    let limit = reading.last_of(&["--max-args", "-L", "--max-lines"]);
    let size = match limit {
        _ if replaced.is_some() => 1,
        Some(name @ "--max-args") => reading.count(name).unwrap_or(usize::MAX),
        _ => usize::MAX,
    };
    let whole_lines = replaced.is_some() && !reading.has("-J");
    let runs_bare = !reading.has("--no-run-if-empty");
    let batches_of = |input: &Text| {
        let lines = lines(reading, input, whole_lines);
        match limit.filter(|name| size == usize::MAX && *name != "--max-args") {
            Some(name) => lines.chunks(reading.count(name).unwrap_or(1).max(1)).map(<[_]>::concat).collect(),
            None => lines.concat().chunks(size.max(1)).map(<[_]>::to_vec).collect::<Vec<_>>(),
        }
    };
    let input = reading.list_text(reading.value("--arg-file").map_or(Text::new("-"), |file| file.text));
    let mut batches = batches_of(&input);
    let Some(first) = reading.operands().first().copied() else {
        // Without a command, it echoes its items.
        batches.extend((batches.is_empty() && runs_bare).then(Vec::new));
        // An unknown item may be none, which takes its space along.
        let line = |batch: &Vec<TextBuf>| match batch.iter().any(|item| item == Text::ANY) {
            true => Text::ANY.line(),
            false => TextBuf::join(batch, " ").line(),
        };
        return reading.print(|_| Some(batches.iter().map(line).collect()));
    };
    let all = batches.concat();
    let may_be_empty = all.iter().all(|item| item.first_listing().is_some());
    // After a line that stands for several, any items may come together.
    let may_regroup = size > 1 && batches.len() > 1 && all.iter().any(|item| !item.is_known());
    batches.extend(may_regroup.then_some(all));
    batches.extend((may_be_empty && replaced.is_none() && runs_bare).then(Vec::new));
    // These end a batch in ways that are not followed.
    batches.extend(reading.has_any(&["-E", "--eof", "--max-chars"]).then(|| vec![Text::ANY.to_owned()]));
    if !whole_lines && !reading.has_any(&["--null", "--delimiter"]) {
        batches.extend(batches_of(&TextBuf::join(reading.call.view.lines_with_blanks(&input, " \t"), "\n")));
    }
    reading.meaning.output = Some(TextBuf::default());
    let (spelled_by, inherits_input) = (first.word..reading.call.words.len(), reading.has("--arg-file"));
    for batch in bounded(batches, &command) {
        let words = match replaced.zip(batch.first()) {
            Some((text, _)) if !text.is_known() => vec![Text::ANY.to_owned()],
            Some((text, item)) => {
                command.iter().map(|word| filled(word, &[(text.into(), item.clone())])).collect()
            }
            None if size == 1 => [command.clone(), batch].concat(),
            None => with_many([command.clone(), batch].concat()),
        };
        reading.run(Run::Program { words, spelled_by: Some(spelled_by.clone()) }).inherits_input =
            inherits_input;
    }
}

/// A command whose last word, if it has a hole, stands for many. Where that word would be no file, as
/// the pattern of `grep`, it is given again, for the next one may be.
pub(super) fn with_many(mut words: Vec<TextBuf>) -> Vec<TextBuf> {
    let is_text =
        |words: &[TextBuf]| Line::parse(words).operands.last().is_some_and(|it| it.purpose == Purpose::Text);
    let again = words.last().filter(|last| !last.is_known() && is_text(&words)).cloned();
    words.extend(again);
    words
}

/// The items of each line of the input.
fn lines(reading: &Reading, input: &Text, whole_lines: bool) -> Vec<Vec<TextBuf>> {
    let delimiter = match reading.value("--delimiter").map(|it| it.text.coded()) {
        None => Ok(reading.has("--null").then_some('\0')),
        Some("\\n") => Ok(Some('\n')),
        Some("\\t") => Ok(Some('\t')),
        Some("\\0") => Ok(Some('\0')),
        Some(text) => Text::new(text).parse().map(Some).ok_or(()),
    };
    let Ok(delimiter) = delimiter else { return vec![vec![Text::ANY.to_owned()]] };
    let Some(delimiter) = delimiter else {
        // A line that ends in a blank goes on.
        let input = TextBuf::join(input.split('\n').filter(|line| !line.is_surely_empty()), "\n");
        let input = if whole_lines { input } else { input.replace(" \n", " ").replace("\t\n", " ") };
        let lines = input.split(['\n', '\0']).map(|line| unquoted(line, whole_lines));
        return lines.filter(|items| !items.is_empty()).collect();
    };
    let items = input.split_terminator(delimiter);
    // A line with a hole may be the only one, and its end may have been cut.
    let items = items.flat_map(|item| match item.is_known() {
        true => vec![item],
        false => item.split_terminator('\n').collect(),
    });
    items.map(|item| vec![item.to_owned()]).collect()
}

/// The items of a line in xargs' own syntax: blanks separate, quotes and backslashes protect.
fn unquoted(line: &Text, is_one_item: bool) -> Vec<TextBuf> {
    let (mut items, mut item, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = line.coded().chars();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None, ' ' | '\t') if !is_one_item || item.is_none() => items.extend(item.take()),
            (None, '\'' | '"') => (quote, _) = (Some(c), item.get_or_insert_default()),
            (None, '\\') => item.get_or_insert_default().extend(chars.next()),
            _ if quote == Some(c) => quote = None,
            _ => item.get_or_insert_default().push(c),
        }
    }
    // A quote that stays open is an error, after which the items so far may or may not be used.
    items.extend(if quote.is_some() { Some(Text::ANY.coded().to_owned()) } else { item });
    let mut items: Vec<_> = items.into_iter().map(TextBuf::from).collect();
    // Unknown text inside an item may end it and start others.
    let is_one_line = is_one_item && line.before(Text::ANY).first_listing().is_some();
    let may_split = !is_one_line && items.iter().any(|item| item.contains(Text::ANY) && **item != *Text::ANY);
    items.extend(may_split.then(|| Text::ANY.to_owned()));
    items
}

/// The batches, or one of unknown items if their commands would be too many or too long.
fn bounded(batches: Vec<Vec<TextBuf>>, command: &[TextBuf]) -> Vec<Vec<TextBuf>> {
    let bytes: usize = command.iter().map(|word| word.size() + 1).sum();
    let fits = batches.len() <= 1 || batches.len() <= RUNS && batches.len() * bytes <= limits::TEXT_BYTES;
    if fits { batches } else { vec![vec![Text::ANY.to_owned()]] }
}

/// A word with each placeholder replaced by its value.
pub(super) fn filled(word: &Text, values: &[(TextBuf, TextBuf)]) -> TextBuf {
    let (mut result, mut rest) = (TextBuf::default(), word);
    while let Some((piece, after)) = rest.split_first() {
        if result.size() > limits::TEXT_BYTES {
            return Text::ANY.to_owned();
        }
        let mut named = values.iter().filter(|(name, _)| !name.is_surely_empty());
        rest = match named.find_map(|(name, value)| Some((rest.strip_prefix(name)?, value))) {
            Some((after, value)) => {
                result.push(value);
                after
            }
            None => {
                result.push_piece(piece);
                after
            }
        };
    }
    result
}

/// What `{}`, `{/}`, `{//}`, `{.}` and `{/.}` stand for in fd and parallel; `position` is the 2 of `{2/}`.
pub(super) fn placeholders(path: &Text, position: &str) -> Vec<(TextBuf, TextBuf)> {
    let stem = |path: &Text| match path.rsplit_once('.') {
        Some((stem, extension)) if extension.is_known() && !extension.contains('/') => stem.to_owned(),
        _ => path.fill(|hole| hole.listing().map(|_| Text::PATH)),
    };
    let base = names::base(path);
    let values = [("//", names::directory(path)), ("/.", stem(&base)), ("/", base), (".", stem(path))];
    let values = values.into_iter().chain([("", path.to_owned())]);
    values.map(|(form, value)| (text!("{{{position}{form}}}"), value)).collect()
}

fn parallel(reading: &mut Reading) {
    if reading.has_any(&["--help", "--version", "--dry-run"]) {
        return;
    }
    reading.meaning.output = Some(TextBuf::default());
    let operands = reading.operands();
    let words = operands.iter().map(|word| word.text).take_while(|word| !word.starts_with(":::"));
    let quotes = reading.has("--quote");
    let words: Vec<_> =
        words.map(|word| if quotes && !word.contains('{') { quoted([word]) } else { word.into() }).collect();
    let template = TextBuf::join(&words, " ");
    if reading.has("--pipe") {
        reading.run_shell(&template);
        return;
    }
    let sources = sources(reading, words.len());
    let count = sources.iter().fold(1, |count: usize, items| count.saturating_mul(items.len()));
    let jobs =
        if count > RUNS { vec![vec![Text::ANY.to_owned(); sources.len()]] } else { combinations(&sources) };
    let directory = reading.value("--workdir").map(|directory| directory.text.to_owned());
    for job in bounded(jobs, &words) {
        let text = job_text(&template, &job, reading.value("-I").map(|text| text.text));
        let inner = reading.run_shell(&text);
        (inner.inherits_input, inner.directory) = (false, directory.clone());
    }
}

/// The lists of arguments: those after `:::`, the files after `::::`, or else standard input.
fn sources(reading: &mut Reading, skipped: usize) -> Vec<Vec<TextBuf>> {
    let (mut sources, mut are_files) = (Vec::<Vec<TextBuf>>::new(), false);
    for operand in reading.operands().into_iter().skip(skipped) {
        if operand.text.starts_with(":::") {
            are_files = operand.text.starts_with("::::");
            sources.extend((!are_files).then(Vec::new));
        } else if are_files {
            reading.apply(operand, Purpose::Read);
            sources.push(reading.names_from(operand.text));
        } else if let Some(items) = sources.last_mut() {
            items.push(operand.text.to_owned());
        }
    }
    if sources.is_empty() || reading.has("--arg-file") {
        let list = reading.value("--arg-file").map_or(Text::new("-"), |file| file.text);
        let is_split = reading.has_any(&["--colsep", "--delimiter"]);
        sources.insert(0, if is_split { vec![Text::ANY.to_owned()] } else { reading.names_from(list) });
    }
    sources
}

fn combinations(sources: &[Vec<TextBuf>]) -> Vec<Vec<TextBuf>> {
    let count: usize = sources.iter().map(Vec::len).product();
    let job = |mut number: usize| {
        let mut pick = |items: &Vec<TextBuf>| {
            let item = items[number % items.len()].clone();
            number /= items.len();
            item
        };
        sources.iter().map(&mut pick).collect()
    };
    (0..count).map(job).collect()
}

fn job_text(template: &Text, job: &[TextBuf], replaced: Option<&Text>) -> TextBuf {
    if template.is_surely_empty() {
        return TextBuf::join(job, " ");
    }
    let all = quoted(job.iter().map(|item| &**item));
    let mut values = vec![(replaced.unwrap_or(Text::new("{}")).to_owned(), all.clone())];
    let last = job.last().map_or(Text::EMPTY, |last| last);
    let positions =
        (1..10).map(|position| (job.get(position - 1).map_or(last, |item| item), position.to_string()));
    for (item, position) in positions.chain([(last, String::new())]) {
        values
            .extend(placeholders(item, &position).into_iter().map(|(name, value)| (name, quoted([&*value]))));
    }
    let text = filled(template, &values);
    if text == template { text!("{template} {all}") } else { text }
}
