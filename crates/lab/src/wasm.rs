//! The interactive page as one file, which answers itself through WebAssembly.

use crate::interactive::{self, Form};
use crate::page;
use maud::{PreEscaped, html};

/// The page, given this crate as WebAssembly, compressed with gzip and then written in Base64.
pub fn standalone_page(wasm: &str) -> String {
    page::shell(html! {
        noscript { p.warning { "The controls need JavaScript, or the page of " code { "filterlab lab --serve" } "." } }
        (interactive::answer(&Form::default(), "").0)
        script #wasm type="text/plain" { (wasm.replace('\n', "")) }
        script { (PreEscaped(include_str!("interactive/ask_wasm.js"))) (PreEscaped(interactive::SCRIPT)) }
    })
}

#[cfg(target_family = "wasm")]
#[allow(unsafe_code)]
mod exports {
    use super::*;
    use std::cell::RefCell;

    thread_local! {
        /// The script writes a query string here, and reads the answer.
        static TEXT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    }

    /// Gives the text this length, and tells where it is.
    #[unsafe(no_mangle)]
    extern "C" fn make_room(length: usize) -> *mut u8 {
        TEXT.with_borrow_mut(|text| {
            text.resize(length, 0);
            text.as_mut_ptr()
        })
    }

    /// Replaces the text with its answer, and tells that one's length.
    #[unsafe(no_mangle)]
    extern "C" fn answer() -> usize {
        TEXT.with_borrow_mut(|text| {
            let (body, _) = interactive::answer(&Form::default(), &String::from_utf8_lossy(text));
            *text = body.into_string().into_bytes();
            text.len()
        })
    }
}
