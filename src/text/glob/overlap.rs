//! Whether a pattern and a partly known text have any string in common.

use super::{Glob, Set, Token};
use crate::text::unknown;

/// Pairs of positions past which the answer is "may match" without a search.
const SEARCH_SIZE: usize = 1 << 22;

/// A token that takes at most one character at a time.
#[derive(Clone, Copy)]
enum Step<'a> {
    Char(char),
    One(&'a Set),
    Run(&'a Set),
    Optional(usize),
}

impl Glob {
    /// Whether the text matches for some value of its unknown marks.
    pub fn may_match(&self, text: &str) -> bool {
        if unknown::is_known(text) {
            return self.matches(text);
        }
        let text = Self::of_text(&self.fold(text));
        let (a, b) = (self.prefix(), text.prefix());
        (a.starts_with(b) || b.starts_with(a)) && overlap(&steps(self), &steps(&text))
    }
}

fn steps(glob: &Glob) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for token in &glob.tokens {
        match token {
            Token::Literal(text) => steps.extend(text.chars().map(Step::Char)),
            Token::One(set) => steps.push(Step::One(set)),
            Token::Run(set) => steps.push(Step::Run(set)),
            // What is optional holds no literal, so it has as many steps as tokens.
            Token::Optional(count) => steps.push(Step::Optional(*count)),
            Token::Group(..) => steps.push(Step::Run(&Set::Any)),
        }
    }
    steps
}

fn overlap(a: &[Step], b: &[Step]) -> bool {
    let width = b.len() + 1;
    let Some(size) = (a.len() + 1).checked_mul(width).filter(|size| *size <= SEARCH_SIZE) else {
        return true;
    };
    let mut seen = vec![false; size];
    let mut pending = vec![(0, 0)];
    while let Some((i, j)) = pending.pop() {
        if (i, j) == (a.len(), b.len()) {
            return true;
        }
        if seen.get_mut(i * width + j).is_none_or(|seen| std::mem::replace(seen, true)) {
            continue;
        }
        pending.extend(skips(a.get(i)).map(|count| (i + count, j)));
        pending.extend(skips(b.get(j)).map(|count| (i, j + count)));
        if let (Some(x), Some(y)) = (a.get(i), b.get(j))
            && share_a_character(*x, *y)
        {
            let moves = |step: &Step| usize::from(!matches!(step, Step::Run(_)));
            pending.push((i + moves(x), j + moves(y)));
        }
    }
    false
}

/// How far a step can move on without taking a character.
fn skips(step: Option<&Step>) -> impl Iterator<Item = usize> + use<> {
    let counts = match step {
        Some(Step::Run(_)) => [Some(1), None],
        Some(Step::Optional(count)) => [Some(1), Some(count + 1)],
        _ => [None, None],
    };
    counts.into_iter().flatten()
}

fn share_a_character(a: Step, b: Step) -> bool {
    match (a, b) {
        (Step::Optional(_), _) | (_, Step::Optional(_)) => false,
        (Step::Char(a), Step::Char(b)) => a == b,
        (Step::Char(c), Step::One(set) | Step::Run(set))
        | (Step::One(set) | Step::Run(set), Step::Char(c)) => set.holds(c),
        (Step::One(a) | Step::Run(a), Step::One(b) | Step::Run(b)) => {
            let named = match a {
                Set::Ranges { ranges, .. } => ranges.as_slice(),
                _ => &[],
            };
            (' '..='~').chain(named.iter().map(|(low, _)| *low)).any(|c| a.holds(c) && b.holds(c))
        }
    }
}
