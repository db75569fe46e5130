//! What a secret looks like, whatever any policy says: in a variable's name, in a command, in a file.

mod excerpt;
mod harmless;
mod line;
mod mask;
mod names;
mod settings;

pub(crate) use excerpt::{Excerpt, Excerpts};
pub(crate) use harmless::{is_also_a_word, is_harmless_if_committed, test_of_harmlessness};
pub use mask::mask_secrets;
pub(crate) use names::is_secret_name;
pub use names::is_secret_variable;
pub(crate) use settings::{is_bare_data, is_credentials_file, is_settings_file, without_secrets};
