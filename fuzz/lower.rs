//! Any text lowers to the IR, with every span on whole characters of that text.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    for span in shellscope::lowered_spans(text) {
        assert!(text.get(span.clone()).is_some(), "{span:?} is no part of {text:?}");
    }
});
