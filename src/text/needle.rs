//! What can be looked for in a text. It stands in for `str`'s own pattern trait, which is not stable.

use std::ops::Range;

use super::{Text, TextBuf, unknown};

/// A string, a character, some characters or a test of a character. It is found among known characters only.
pub(crate) trait Needle: Copy {
    /// How many bytes it takes at the start of `coded`, if it is there.
    fn at_start(self, coded: &str) -> Option<usize>;
    fn at_end(self, coded: &str) -> Option<usize>;
    fn first_in(self, coded: &str) -> Option<Range<usize>>;
    fn last_in(self, coded: &str) -> Option<Range<usize>>;
}

macro_rules! needles {
    ($([$($generics:tt)*] $type:ty, |$it:ident| $pattern:expr;)*) => {$(
        impl<$($generics)*> Needle for $type {
            fn at_start(self, coded: &str) -> Option<usize> {
                let $it = self;
                Some(coded.len() - coded.strip_prefix($pattern)?.len())
            }

            fn at_end(self, coded: &str) -> Option<usize> {
                let $it = self;
                Some(coded.len() - coded.strip_suffix($pattern)?.len())
            }

            fn first_in(self, coded: &str) -> Option<Range<usize>> {
                let $it = self;
                coded.match_indices($pattern).next().map(|(start, found)| start..start + found.len())
            }

            fn last_in(self, coded: &str) -> Option<Range<usize>> {
                let $it = self;
                coded.rmatch_indices($pattern).next().map(|(start, found)| start..start + found.len())
            }
        }
    )*};
}

needles! {
    [] char, |it| it;
    [] &str, |it| it;
    [] &&str, |it| *it;
    [] &Text, |it| it.coded();
    [] &TextBuf, |it| it.coded();
    [const N: usize] [char; N], |it| it;
    [F: Fn(char) -> bool + Copy] F, |it| |c| !unknown::is_mark(c) && it(c);
}
