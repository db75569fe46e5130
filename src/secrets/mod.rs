//! What a secret looks like, whatever any policy says: in a variable's name, in a command, in a file.

mod mask;
mod names;

pub use mask::mask_secrets;
pub use names::is_secret_variable;
