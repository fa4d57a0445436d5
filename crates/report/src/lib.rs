//! Charts, pages and tables from filterlab results.
