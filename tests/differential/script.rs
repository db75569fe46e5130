//! Scripts as trees of the grammar's productions: generated, written out and shrunk.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;

/// How much the analysis must know about a script.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// All that bash does is predicted in full, and nothing else is.
    Exact,
    /// All that bash does is predicted in full.
    Known,
    /// All that bash does is predicted or unresolved.
    Open,
}

#[derive(Debug, Clone)]
pub struct Script {
    pub text: String,
    /// The same, with a check before each change to the disk.
    pub guarded: String,
    pub level: Level,
    /// It changes directories or links.
    pub reshapes: bool,
    /// It has both globs and changes to the disk, which may fail. Such a glob gives every name that may exist.
    pub blurs_globs: bool,
}

impl Script {
    /// Whether its unknown words have the shapes that the analysis gives them. The hidden variables break the
    /// assumption that such a variable is one word, and a changed disk no longer shows what globs gave.
    pub fn has_shapes(&self) -> bool {
        !self.blurs_globs && !self.text.contains("$hidden")
    }
}

#[derive(Debug)]
struct Production {
    symbol: &'static str,
    weight: u32,
    tags: &'static str,
    /// Text and placeholders in turn, starting with text.
    parts: Vec<&'static str>,
}

static GRAMMAR: LazyLock<BTreeMap<&str, Vec<Production>>> = LazyLock::new(|| {
    let mut grammar = BTreeMap::<_, Vec<_>>::new();
    let mut symbol = "";
    for line in include_str!("grammar.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        match line.strip_prefix("    ") {
            Some(line) => grammar.entry(symbol).or_default().push(Production::parse(symbol, line)),
            None => symbol = line,
        }
    }
    grammar
});

impl Production {
    fn parse(symbol: &'static str, line: &'static str) -> Self {
        let (weight, text) = line.split_once(' ').unwrap();
        let is_tag = |word| ["known", "open", "glob", "reshape", "zsh", "bash"].contains(&word);
        let tagged = text.strip_prefix('[').and_then(|text| text.split_once("] "));
        let (tags, text) = tagged.filter(|(tags, _)| tags.split(' ').all(is_tag)).unwrap_or(("", text));
        Self { symbol, weight: weight.parse().unwrap(), tags, parts: text.split(['‹', '›']).collect() }
    }

    fn placeholders(&self) -> impl Iterator<Item = &'static str> {
        self.parts.iter().copied().skip(1).step_by(2)
    }

    fn symbols(&self) -> impl Iterator<Item = &'static str> {
        self.placeholders().filter(|name| *name != "id").map(|name| name.trim_start_matches(['\'', '!']))
    }

    fn level(&self) -> Level {
        match self.tags {
            tags if tags.contains("open") => Level::Open,
            tags if tags.contains("known") => Level::Known,
            _ => Level::Exact,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Node {
    production: &'static Production,
    children: Vec<Node>,
    is_zsh: bool,
}

impl Node {
    pub fn generate(seed: u64, is_zsh: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let level = [Level::Exact, Level::Exact, Level::Known, Level::Open][rng.usize(..4)];
        let fuel = rng.u32(10..70);
        Self::grow("script", (level, is_zsh), fuel, &mut rng)
    }

    /// `fuel` bounds the size: without any, each symbol is written in its first way.
    fn grow(symbol: &str, (level, is_zsh): (Level, bool), fuel: u32, rng: &mut Rng) -> Self {
        let fits =
            |it: &&Production| it.level() <= level && !it.tags.contains(if is_zsh { "bash" } else { "zsh" });
        let fitting = || GRAMMAR[symbol].iter().filter(fits);
        let mut weighted = fitting().flat_map(|it| std::iter::repeat_n(it, it.weight as usize));
        let total: usize = fitting().map(|production| production.weight as usize).sum();
        let production = weighted.nth(if fuel == 0 { 0 } else { rng.usize(..total) }).unwrap();
        let shares = production.symbols().count().max(1) as u32;
        let fuel = fuel.saturating_sub(1) * 3 / (shares + 2);
        Self {
            production,
            children: production.symbols().map(|it| Self::grow(it, (level, is_zsh), fuel, rng)).collect(),
            is_zsh,
        }
    }

    fn simplest(&self) -> Self {
        Self::grow(self.production.symbol, (Level::Open, self.is_zsh), 0, &mut Rng::with_seed(0))
    }

    pub fn script(&self) -> Script {
        let productions = || self.nodes().into_iter().map(|node| node.production);
        let has = |tag| productions().any(|production| production.tags.contains(tag));
        let changes = productions().flat_map(Production::placeholders).any(|name| name.starts_with('!'));
        let blurs_globs = changes && has("glob");
        let least = if self.is_zsh || blurs_globs || self.has_document_in_substitution() {
            Level::Open
        } else {
            Level::Exact
        };
        Script {
            text: self.write(false, &mut 0),
            guarded: self.write(true, &mut 0),
            level: productions().map(Production::level).fold(least, Level::max),
            reshapes: has("reshape"),
            blurs_globs,
        }
    }

    /// Bash 5.2 may lose a semicolon there, so the analysis leaves it open.
    fn has_document_in_substitution(&self) -> bool {
        let holds = |node: &Self, text: &str| node.production.parts.iter().any(|part| part.contains(text));
        let mut substitutions =
            self.nodes().into_iter().filter(|node| holds(node, "$(") || holds(node, "<("));
        substitutions.any(|outer| {
            outer.nodes().into_iter().skip(1).any(|node| holds(node, "<<E") || holds(node, "<<'E"))
        })
    }

    fn write(&self, guarded: bool, last_id: &mut u32) -> String {
        *last_id += u32::from(self.production.placeholders().any(|name| name == "id"));
        let (id, mut children) = (*last_id, self.children.iter());
        let (mut text, mut changed) = (String::new(), Vec::new());
        for (index, part) in self.production.parts.iter().enumerate() {
            let mut child = || children.next().unwrap().write(guarded, last_id);
            text += &match *part {
                _ if index % 2 == 0 => part.replace('⏎', "\n"),
                "id" => id.to_string(),
                _ if part.starts_with('\'') => format!("'{}'", child().replace('\'', r"'\''")),
                _ if part.starts_with('!') => {
                    let path = child();
                    changed.push(path.clone());
                    path
                }
                _ => child(),
            };
        }
        if changed.is_empty() {
            return text;
        }
        // Its last word leaves `$_` as it was.
        let guards = changed.iter().filter(|_| guarded).map(|path| format!("inside {path} \"$_\" || exit; "));
        format!("{{ {}{text}; }}", guards.collect::<String>())
    }

    /// This node and all below it.
    fn nodes(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::nodes)).collect()
    }

    /// A tree that still fails, but does not after any one more simplification.
    pub fn shrink(mut self, mut fails: impl FnMut(&Script) -> bool) -> Self {
        while let Some(simpler) = self.simplifications().into_iter().find(|tree| fails(&tree.script())) {
            self = simpler;
        }
        self
    }

    /// Each tree with one node replaced by the simplest of its symbol, or by a node below it.
    fn simplifications(&self) -> Vec<Self> {
        let symbol = self.production.symbol;
        let simplest = self.simplest();
        let below = self.nodes().into_iter().skip(1).filter(|node| node.fits(symbol)).cloned();
        let is_simplest = simplest.write(false, &mut 0) == self.write(false, &mut 0);
        let is_smaller = !is_simplest && simplest.nodes().len() <= self.nodes().len();
        let mut trees: Vec<_> = is_smaller.then_some(simplest).into_iter().chain(below).collect();
        for (index, child) in self.children.iter().enumerate() {
            for simpler in child.simplifications() {
                trees.push(self.clone());
                trees.last_mut().unwrap().children[index] = simpler;
            }
        }
        trees
    }

    fn fits(&self, symbol: &str) -> bool {
        let is_statement = |symbol| ["script", "list", "body", "step"].contains(&symbol);
        let own = self.production.symbol;
        own == symbol || is_statement(symbol) && (is_statement(own) || own == "command")
    }
}
