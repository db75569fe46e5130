//! Programs that read files and print text.

use crate::commands::entry::{entry, table};

table! {
    "cat" => entry("+gnu <read>...", "-n|--number -b|--number-nonblank -s|--squeeze-blank -A|--show-all"),
    "sort" => entry("+gnu <read>...", "-o|--output=write -k|--key= -t|--field-separator= -u|--unique"),
}

#[cfg(test)]
mod tests {
    use crate::commands::testing::check;

    #[test]
    fn files_are_told_from_text() {
        check(&[("cat -n a - b", "read a, read b"), ("sort a -uk2 --out b", "edit b, read a, b=written")]);
    }
}
