//! The parts of an analysis as text for people, in which `…` stands for what is known only at run time.

use crate::alias::Roots;
use crate::{Analysis, Context, FileAccess, Invocation};

impl Invocation {
    /// Its words, with `…` for each unknown part.
    pub fn shown_words(&self) -> impl Iterator<Item = String> {
        self.words.iter().map(|word| word.display().into_owned())
    }

    /// The real directory that it runs in, with `…` for each unknown part.
    pub fn shown_directory(&self) -> String {
        self.directory.real.display().into_owned()
    }
}

impl FileAccess {
    /// The absolute path, with `…` for each unknown part.
    pub fn shown_path(&self) -> String {
        self.path.display().into_owned()
    }

    /// The invocation that it belongs to, as an index in [`Analysis::invocations`].
    pub fn invocation(&self) -> Option<usize> {
        self.invocation
    }
}

impl Analysis {
    /// Where links lead one of this analysis's files, if elsewhere, with `…` for each unknown part.
    pub fn shown_targets(&self, file: &FileAccess) -> impl Iterator<Item = String> {
        let targets = file.targets(&self.disk).into_iter().filter(|target| *target != file.path);
        targets.map(|target| target.display().into_owned())
    }

    /// The spellings of one of this analysis's files that rules match, the authored one first.
    pub fn spellings(&self, file: &FileAccess, context: &Context) -> impl Iterator<Item = String> + use<> {
        let spellings = Roots::new(context, &self.disk).spellings(file, &self.disk, &[]);
        let texts: Vec<_> = spellings.iter().map(|it| it.display().into_owned()).collect();
        texts.into_iter()
    }
}
